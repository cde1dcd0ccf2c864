//! One subschema as the rules see it, and the running of a rule on it.

use super::composition::forecast::cost_of_dropping;
use super::{Finding, Kind, Rule, Safety, Scope};
use crate::provider::{Construct, Objection, Purpose, Standard};
use crate::rewrite::{Goal, PresenceChecks, is_check};
use crate::schema::place::{Place, Role};
use crate::schema::spelling::misspellings;
use crate::schema::vocabulary::{COMPOSITION, CONSTRAINTS, LITERALS};
use crate::schema::{Schema, Types, literal};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Node, Span};

pub struct Site<'a> {
    pub schema: &'a Schema<'a>,
    pub standard: Standard,
    pub goal: Goal,
    pub node: &'a Node,
    pub place: &'a Place,
    pub keywords: Keywords,
    pub declared: Option<Types>,
    /// The types that this subschema alone gives its value: declared, or about to be. Empty where
    /// it shares that job with other subschemas.
    pub shaped: Types,
}

/// Collects one rule's findings at one site.
pub struct Report<'a> {
    rule: &'static Rule,
    site: &'a Site<'a>,
    findings: &'a mut Vec<Finding>,
}

impl Report<'_> {
    /// The finding is kept only if the provider's table objects to the construct, and gets its severity from there.
    pub fn add(&mut self, at: Span, construct: Construct, kind: Kind) -> &mut Finding {
        self.add_by(at, self.site.standard.objection(construct), kind)
    }

    pub fn add_by(&mut self, at: Span, objection: Option<Objection>, kind: Kind) -> &mut Finding {
        self.findings.push_mut(Finding {
            severity: objection.map_or(self.rule.severity, |objection| objection.severity),
            site: self.site.node.span,
            subject: self.site.place.subject(),
            objection,
            ..Finding::of_kind(self.rule, at, kind)
        })
    }
}

impl<'a> Site<'a> {
    pub fn new(schema: &'a Schema<'a>, standard: Standard, goal: Goal, node: &'a Node, place: &'a Place) -> Self {
        let keywords = node.keywords();
        let declared = if keywords.has(Type) { Types::declared(node) } else { None };
        let is_malformed = keywords.has(Properties) && !node.get(Properties).is_some_and(Node::is_object);
        let shaped = if place.role != Role::Whole || keywords.has_any(COMPOSITION) || is_malformed {
            None
        } else if keywords.has(Type) {
            declared
        } else {
            inferred_types(node)
        };
        Self { schema, standard, goal, node, place, keywords, declared, shaped: shaped.unwrap_or(Types::empty()) }
    }

    pub fn objects_to(&self, construct: Construct) -> bool {
        self.standard.objects_to(construct)
    }

    /// Whether the request says `strict: true`, so that the model must already write every property.
    pub fn is_declared_strict(&self) -> bool {
        self.standard.is_strict && matches!(self.standard.purpose, Purpose::Answer | Purpose::Tool)
    }

    pub fn is_tool_root(&self) -> bool {
        self.place.is_root() && matches!(self.standard.purpose, Purpose::Tool | Purpose::McpTool)
    }

    /// Whether leaving these keywords to the codec would drop a check.
    pub fn has_check_among(&self, keywords: Keywords) -> bool {
        self.node.members_in(keywords).any(|member| is_check(self.schema, self.node, self.node, member))
    }

    /// Whether making a property nullable here might drop a check.
    pub fn checks_presence(&self) -> bool {
        !PresenceChecks::of(self.schema, self.node).is_empty()
    }

    /// Whether the subschema is the schema of a property.
    pub fn is_property(&self) -> bool {
        self.place.holder == Some(Properties)
    }

    /// Adds the rule's findings here, with their safety and severity settled.
    pub fn run(&self, rule: &'static Rule, findings: &mut Vec<Finding>) {
        let Some(check) = rule.check.as_ref().filter(|check| self.is_in(check.scope)) else { return };
        let before = findings.len();
        (check.run)(self, &mut Report { rule, site: self, findings });
        if findings.len() > before {
            findings.extract_if(before.., |finding| finding.objection.is_none()).for_each(drop);
            findings[before..].iter_mut().for_each(|finding| self.settle_fix(finding));
        }
    }

    pub fn is_in(&self, scope: Scope) -> bool {
        match scope {
            Scope::Everywhere => true,
            Scope::Sent => self.place.role != Role::Condition,
            Scope::Own => self.place.role != Role::Condition && !self.keywords.has(Ref),
        }
    }

    fn settle_fix(&self, finding: &mut Finding) {
        finding.fix.take_if(|_| self.goal == Goal::Report);
        let Some(fix) = &mut finding.fix else { return };
        if finding.kind.leaves_no_value() && !fix.is_safe() {
            fix.may_cost(cost_of_dropping(self.standard));
        }
        if fix.safety == Safety::WhenAlone {
            // An MCP server validates arguments against its own schema, and would reject the nulls.
            let is_alone = !self.place.shared && self.standard.purpose != Purpose::McpTool;
            // A fix could do the opposite of what a misspelt constraint was meant to say.
            let is_as_meant =
                !self.keywords.has(Other) || !misspellings(self.node).any(|(_, meant)| CONSTRAINTS.has(meant));
            fix.safety = if is_alone && is_as_meant { Safety::Always } else { Safety::Never };
        }
    }
}

/// The types of an untyped subschema, from its values or else from its keywords.
pub fn inferred_types(node: &Node) -> Option<Types> {
    if node.keywords().has_any(LITERALS) {
        return Some(literal::values(node).map(Types::of_value).collect());
    }
    Types::suggested_by(node.keywords())
}

/// The types that a rewrite should take the subschema to have.
pub fn own_types(node: &Node) -> Types {
    Types::declared(node).or_else(|| inferred_types(node)).unwrap_or(Types::all())
}

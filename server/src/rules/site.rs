//! One subschema as the rules see it, and the running of a rule on it.

use super::{Detail, Finding, Report, Rule, Safety, Scope};
use crate::profile::Profile;
use crate::schema::envelope::Purpose;
use crate::schema::place::{Place, Role};
use crate::schema::spelling::misspellings;
use crate::schema::vocabulary::{COMPOSITION, CONSTRAINTS, LITERALS};
use crate::schema::{Schema, Types, literal};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Node};

/// Which rules a schema is held to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Only those that hold without strict mode.
    Lax,
    Strict,
    /// Strict, on the way to a provider schema: rules also report what passes as it stands but
    /// would stand in the way of another rewrite.
    Thorough,
}

pub struct Site<'a> {
    pub schema: &'a Schema<'a>,
    pub profile: &'static Profile,
    pub mode: Mode,
    detail: Detail,
    pub node: &'a Node,
    pub place: &'a Place,
    pub keywords: Keywords,
    pub declared: Option<Types>,
    /// The types that this subschema alone gives its value: declared, or about to be. Empty where
    /// it shares that job with other subschemas.
    pub shaped: Types,
}

impl<'a> Site<'a> {
    pub fn new(schema: &'a Schema<'a>, mode: Mode, detail: Detail, node: &'a Node, place: &'a Place) -> Self {
        let keywords = node.keywords();
        let declared = if keywords.has(Type) { Types::declared(node) } else { None };
        let is_malformed = keywords.has(Properties) && !node.get(Properties).is_some_and(Node::is_object);
        let shaped = match () {
            () if place.role != Role::Whole || keywords.has_any(COMPOSITION) || is_malformed => None,
            () if keywords.has(Type) => declared,
            () => inferred_types(node),
        };
        Self {
            schema,
            profile: schema.profile,
            mode,
            detail,
            node,
            place,
            keywords,
            declared,
            shaped: shaped.unwrap_or(Types::empty()),
        }
    }

    pub fn is_strict(&self) -> bool {
        self.mode != Mode::Lax
    }

    pub fn is_thorough(&self) -> bool {
        self.mode == Mode::Thorough
    }

    /// Whether anybody will ask what a fix does. Nobody does where every fix is applied.
    pub fn needs_forecast(&self) -> bool {
        self.detail != Detail::Messages && !self.is_thorough()
    }

    /// Whether anybody will read a finding that has no fix.
    pub fn needs_words(&self) -> bool {
        self.detail != Detail::Fixes
    }

    /// Whether the request says `strict: true`, so that the model must already write every property.
    pub fn is_declared_strict(&self) -> bool {
        self.is_strict() && matches!(self.schema.purpose, Purpose::Format | Purpose::Tool)
    }

    pub fn is_tool_root(&self) -> bool {
        self.place.is_root() && matches!(self.schema.purpose, Purpose::Tool | Purpose::McpTool)
    }

    /// Adds the rule's findings here, with their safety and severity settled.
    pub fn run(&self, rule: &'static Rule, findings: &mut Vec<Finding>) {
        let Some(check) = rule.check.as_ref().filter(|check| self.is_in(check.scope)) else { return };
        let before = findings.len();
        (check.run)(self, &mut Report { rule, site: self.node.span, detail: self.detail, findings });
        for finding in &mut findings[before..] {
            self.settle(finding);
        }
    }

    fn is_in(&self, scope: Scope) -> bool {
        let is_sent = self.place.role != Role::Condition;
        // Whatever stands beside `$ref` is one finding, not one for each keyword.
        let is_own = is_sent && !self.keywords.has(Ref);
        match scope {
            Scope::Everywhere => true,
            Scope::References => self.is_strict(),
            Scope::Sent => self.is_strict() && is_sent,
            Scope::Strict => self.is_strict() && is_own,
            Scope::StrictOrRoot => (self.is_strict() || self.place.is_root()) && is_own,
            Scope::AnyMode => is_own,
        }
    }

    fn settle(&self, finding: &mut Finding) {
        // The reports of refusals without strict mode are all about tools.
        finding.warning_if(!self.is_strict() && self.schema.purpose == Purpose::Format);
        if self.detail == Detail::Messages {
            finding.fix = None;
        } else if let Some(fix) = &mut finding.fix
            && fix.safety == Safety::WhenAlone
        {
            // An MCP server validates arguments against its own schema, and would reject the nulls.
            let is_alone = !self.place.shared && self.schema.purpose != Purpose::McpTool;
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

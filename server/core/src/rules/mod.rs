//! The rules. Each file has a rule's manual, how to see its constructs, and how to write them away. Whether a
//! construct is a fault, and how grave, is for the provider's table to say.

mod arrays;
pub mod budgets;
mod checker;
mod composition;
pub mod document;
pub mod envelope;
mod finding;
mod fix;
mod joins;
mod keywords;
pub mod kind;
pub mod manual;
mod objects;
pub mod project;
mod references;
pub mod repeats;
mod root;
mod schedule;
mod site;
mod values;
mod wording;

pub use checker::{check_document, check_schema, faults_without_meaning, sort, within};
pub use finding::{Finding, FindingKey};
pub use fix::{Action, Effect, Fix, Rewrite, Safety};
pub use keywords::misspelt_keyword::RULE as MISSPELT_KEYWORD;
pub use kind::Kind;
pub use objects::map_object::RULE as MAP_OBJECT;
pub use objects::optional_property::make_nullable;
pub use references::target::{hoists, rule_for};
pub use schedule::RuleSet;
pub use site::{Report, Site, own_types};

use crate::provider::Construct;
pub use crate::provider::Severity;
pub use crate::rewrite::Goal;
use crate::schema::Types;
use crate::syntax::{Keyword, Keywords};

pub struct Rule {
    pub code: &'static str,
    /// The usual one, as the manual lists it.
    pub severity: Severity,
    pub summary: &'static str,
    /// Markdown. It feeds `explain`, hovers and the rule reference.
    pub manual: &'static str,
    /// What it reports. Their rows give its evidence, and it is skipped where a table objects to none.
    pub constructs: &'static [Construct],
    /// `None` for a rule about something other than one subschema.
    pub check: Option<Check>,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// A rule's check, and when it is worth running: any one trigger is enough.
pub struct Check {
    scope: Scope,
    keywords: Keywords,
    types: Types,
    when_untyped: bool,
    at_root: bool,
    run: fn(&Site<'_>, &mut Report<'_>),
}

#[derive(Clone, Copy)]
pub enum Scope {
    /// Inside conditions too.
    Everywhere,
    /// On what the provider would see.
    Sent,
    /// The same, but not beside `$ref`: whatever stands there is one finding, not one for each keyword.
    Own,
}

impl Check {
    const fn new(scope: Scope, run: fn(&Site<'_>, &mut Report<'_>)) -> Self {
        Self { scope, keywords: Keywords::NONE, types: Types::empty(), when_untyped: false, at_root: false, run }
    }

    const fn on(self, keywords: &[Keyword]) -> Self {
        self.on_any(Keywords::of(keywords))
    }

    const fn on_any(self, keywords: Keywords) -> Self {
        Self { keywords, ..self }
    }

    const fn on_types(self, types: Types) -> Self {
        Self { types, ..self }
    }

    const fn when_untyped(self) -> Self {
        Self { when_untyped: true, ..self }
    }

    const fn at_root(self) -> Self {
        Self { at_root: true, ..self }
    }
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    schedule::SUBSCHEMA_RULES
        .into_iter()
        .chain(budgets::TOTALS)
        .chain(envelope::RULES)
        .chain(document::RULES)
        .chain(project::RULES)
}

pub fn named(code: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.code == code)
}

/// Whether the rule's rewrite merges descriptions of one value.
pub fn merges(rule: &Rule) -> bool {
    use composition::{all_of, one_of, union_siblings};
    [&all_of::RULE, &one_of::RULE, &union_siblings::RULE, &references::ref_siblings::RULE, &root::root_ref::RULE]
        .contains(&rule)
}

/// Whether the rule's fix can change a shape although its effect is `Exact` or `Loosens`. A merge can find that no
/// value is valid, and then an optional property becomes null.
pub fn may_reshape(rule: &Rule) -> bool {
    merges(rule) || *rule == values::missing_type::RULE
}

/// Whether the rule reports a slip of the author's, which matters in a source schema too.
pub fn reports_slip(rule: &Rule) -> bool {
    use composition::{contradictory_parts, union_type_conflict};
    [
        &values::unsatisfiable::RULE,
        &keywords::inapplicable_keyword::RULE,
        &union_type_conflict::RULE,
        &contradictory_parts::RULE,
    ]
    .contains(&rule)
}

/// What every rule's file needs.
mod prelude {
    pub(super) use super::Severity::{Error, Warning};
    pub(super) use super::{Check, Effect, Fix, Goal, Kind, Report, Rule, Scope, Site, own_types};
    pub(super) use crate::provider::Construct;
    pub(super) use crate::rewrite::Rewriter;
    pub(super) use crate::schema::vocabulary::*;
    pub(super) use crate::schema::{Types, build, shape};
    pub(super) use crate::syntax::Keyword::{self, *};
    pub(super) use crate::syntax::{Keywords, Member, Node, Quoted, Span};
}

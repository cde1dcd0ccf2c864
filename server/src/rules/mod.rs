//! The rules. Each has its manual, its check and its rewrite in one place.

mod arrays;
mod checker;
mod composition;
pub mod document;
pub mod envelope;
mod evidence;
mod finding;
mod keywords;
pub mod limits;
pub mod manual;
mod objects;
pub mod project;
mod references;
mod root;
mod schedule;
mod site;
mod values;

pub use checker::{check_document, check_schema, faults_without_meaning, sort, within};
use evidence::Evidence;
pub use finding::{Action, Detail, Effect, Finding, Fix, Report, Rewrite, Safety, Severity};
pub use objects::map_object::RULE as MAP_OBJECT;
pub use objects::optional_property::make_nullable;
pub use references::target::rule_for;
pub use schedule::RuleSet;
pub use site::{Mode, Site, own_types};

use crate::schema::Types;
use crate::syntax::{Keyword, Keywords};

pub struct Rule {
    pub code: &'static str,
    /// The usual one. The manual says when a finding gets less.
    pub severity: Severity,
    pub summary: &'static str,
    /// Markdown. It feeds `explain`, hovers and the rule reference.
    pub manual: &'static str,
    pub evidence: &'static [Evidence],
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
    /// In any mode, inside conditions too.
    Everywhere,
    /// In strict mode, inside conditions too.
    References,
    /// In strict mode, on what the provider would see.
    Sent,
    /// Like `Sent`, but not beside `$ref`.
    Strict,
    /// Like `Strict`, and at the root in any mode.
    StrictOrRoot,
    /// Like `Strict`, in any mode.
    AnyMode,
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
        .chain(limits::TOTALS)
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

/// Whether the rule's fix can change a shape whatever its effect, which names only the gravest thing
/// that it does. A merge can find that nothing is valid, which reshapes what stands around it.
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
    pub(super) use super::{Check, Effect, Fix, Report, Rule, Scope, Site, evidence, own_types};
    pub(super) use crate::rewrite::Rewriter;
    pub(super) use crate::schema::vocabulary::*;
    pub(super) use crate::schema::{Types, build, shape};
    pub(super) use crate::syntax::Keyword::{self, *};
    pub(super) use crate::syntax::{Keywords, Member, Node, Quoted, Span};
}

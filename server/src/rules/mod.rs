//! The rules. Each has its manual, its check and its rewrite in one place.

mod arrays;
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

pub use finding::{Action, Effect, Finding, Fix, Report, Rewrite, Safety, Severity};
pub use keywords::misspelt_keyword::closest;
pub use objects::map_object::RULE as MAP_OBJECT;
pub use objects::optional_property::make_nullable;
pub use references::target::rule_for;
pub use schedule::RuleSet;
pub use site::{Mode, Site, own_types};

use crate::profile::Profile;
use crate::schema::envelope::{Contents, Found};
use crate::schema::place::{Place, Role, Surroundings};
use crate::schema::walk;
use crate::schema::{Schema, Size, Types};
use crate::syntax::{Document, Keyword, Keywords, Node, Span};
use evidence::Evidence;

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

/// Whether the rule reports a slip of the author's, which matters in a source schema too.
pub fn reports_slip(rule: &Rule) -> bool {
    [&values::unsatisfiable::RULE, &keywords::inapplicable_keyword::RULE, &composition::union_type_conflict::RULE]
        .contains(&rule)
}

impl Found<'_> {
    pub fn mode(&self) -> Mode {
        if self.is_strict() { Mode::Strict } else { Mode::Lax }
    }
}

/// Every finding in a document, in the order of the text.
pub fn check_document(document: &Document, contents: &Contents<'_>, profile: &'static Profile) -> Vec<Finding> {
    // Growing a list of findings copies them all, and a faulty schema has about this many.
    let mut findings = Vec::with_capacity((document.main.text.len() / 256).min(4096));
    document::check(&document.main, &mut findings);
    envelope::check(contents, profile, &mut findings);
    for found in contents.schemas() {
        check_schema(&Schema::new(document, found.root.clone(), found.purpose(), profile), found.mode(), &mut findings);
    }
    sort(&mut findings);
    // A YAML alias shows the same text to the rules more than once.
    if document.main.format == crate::syntax::Format::Yaml {
        let mut seen = rustc_hash::FxHashSet::default();
        findings.retain(|finding| seen.insert((finding.rule.code, finding.at)));
    }
    findings
}

/// Puts findings in the order of the text.
pub fn sort(findings: &mut [Finding]) {
    if !findings.is_sorted_by_key(|finding| finding.at.start) {
        findings.sort_by_cached_key(|finding| finding.at.start);
    }
}

/// The findings that start inside `extent`, out of a list in the order of the text.
pub fn within(findings: &[Finding], extent: Span) -> &[Finding] {
    let first_from = |offset: u32| findings.partition_point(|finding| finding.at.start < offset);
    &findings[first_from(extent.start)..first_from(extent.end)]
}

pub fn check_schema(schema: &Schema<'_>, mode: Mode, findings: &mut Vec<Finding>) {
    let mut checker = Checker { schema, mode, only: RuleSet::ALL, size: Size::default(), findings };
    checker.visit(&schema.root, Place::ROOT);
    for target in schema.references.outlying() {
        let holder = crate::syntax::pointer::to(&schema.root, target.span);
        checker.visit(target, Place::definition(holder.rsplit('/').next().unwrap_or_default()));
    }
    if mode != Mode::Lax {
        limits::check_totals(checker.size, schema, findings);
    }
}

/// The malformed constraints and lost references, which leave a schema with no meaning to keep.
pub fn faults_without_meaning(schema: &Schema<'_>) -> Vec<Finding> {
    use references::{dangling_ref, ref_cycle, target};
    let only =
        RuleSet::of(&[&keywords::invalid_keyword::RULE, &dangling_ref::RULE, &ref_cycle::RULE, &target::EXTERNAL_REF]);
    let mut findings = Vec::new();
    Checker { schema, mode: Mode::Strict, only, size: Size::default(), findings: &mut findings }
        .visit(&schema.root, Place::ROOT);
    findings.retain(|finding| finding.fix.is_none());
    findings
}

struct Checker<'a> {
    schema: &'a Schema<'a>,
    mode: Mode,
    only: RuleSet,
    size: Size,
    findings: &'a mut Vec<Finding>,
}

impl Checker<'_> {
    fn visit(&mut self, node: &Node, mut place: Place) {
        place.shared = place.shared || self.only == RuleSet::ALL && self.schema.is_shared(node);
        let site = Site::new(self.schema, self.mode, node, &place);
        site.triggered_rules().among(self.only).for_each(|rule| site.run(rule, self.findings));
        if place.role != Role::Condition {
            self.size.add(node);
        }
        if site.keywords.has_any(crate::schema::vocabulary::HOLDS_SUBSCHEMAS) {
            let surroundings = Surroundings::of(node, &place);
            walk::each_child(node, |slot, child| self.visit(child, surroundings.place_of(slot)));
        }
    }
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

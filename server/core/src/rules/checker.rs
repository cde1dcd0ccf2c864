//! Runs the rules over a document, in one walk of each schema.

use rustc_hash::FxHashSet;

use super::joins::Joins;
use super::{Finding, Goal, RuleSet, Site, budgets, document, envelope, keywords, references, repeats};
use crate::provider::{Contents, Profile, Standard};
use crate::schema::place::{Place, Role, Surroundings};
use crate::schema::vocabulary::HOLDS_SUBSCHEMAS;
use crate::schema::{Schema, Size, characters, walk};
use crate::syntax::{Document, Node, Notation, Span, pointer};

/// The findings in a document, in the order of the text. One that JSON Lines repeat is there once.
pub fn check_document(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    goal: Goal,
) -> Vec<Finding> {
    let mut findings = check_every_line(document, contents, profile, goal);
    repeats::fold(&document.main, &mut findings);
    findings
}

/// Like [`check_document`], with the repeats.
pub(super) fn check_every_line(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    goal: Goal,
) -> Vec<Finding> {
    // Growing a list of findings copies them all, and a faulty schema has about this many.
    let mut findings = Vec::with_capacity((document.main.text.len() / 256).min(4096));
    document::check(&document.main, &mut findings);
    envelope::check(contents, profile, &mut findings);
    for found in contents.schemas() {
        check_schema(&Schema::new(document, found.root.clone()), found.standard(profile), goal, &mut findings);
    }
    sort(&mut findings);
    // A YAML alias shows the same text to the rules more than once.
    if document.main.notation == Notation::Yaml {
        let mut seen = FxHashSet::default();
        findings.retain(|finding| seen.insert(finding.key()));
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

pub fn check_schema(schema: &Schema<'_>, standard: Standard, goal: Goal, findings: &mut Vec<Finding>) {
    // Bytes are quicker to count than characters, and there are never fewer.
    let mut size = Checker::new(schema, standard, goal, RuleSet::under(standard), str::len, findings).run();
    if size.characters > standard.largest_size().characters {
        size = Checker::new(schema, standard, Goal::Report, RuleSet::NONE, characters, findings).run();
    }
    budgets::check_totals(size, schema, standard, findings);
}

/// The malformed constraints and lost references, which leave a schema with no meaning to keep.
pub fn faults_without_meaning(schema: &Schema<'_>, standard: Standard) -> Vec<Finding> {
    use references::{dangling_ref, ref_cycle, target};
    let only =
        RuleSet::of(&[&keywords::invalid_keyword::RULE, &dangling_ref::RULE, &ref_cycle::RULE, &target::EXTERNAL_REF]);
    let mut findings = Vec::new();
    Checker::new(schema, standard, Goal::Choose, only, str::len, &mut findings).visit(&schema.root, Place::ROOT);
    findings.retain(|finding| finding.fix.is_none());
    findings
}

struct Checker<'a, L> {
    schema: &'a Schema<'a>,
    standard: Standard,
    goal: Goal,
    only: RuleSet,
    length: L,
    size: Size,
    joins: Joins,
    findings: &'a mut Vec<Finding>,
}

impl<'a, L: Fn(&str) -> usize> Checker<'a, L> {
    fn new(
        schema: &'a Schema<'a>,
        standard: Standard,
        goal: Goal,
        only: RuleSet,
        length: L,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        Self { schema, standard, goal, only, length, size: Size::default(), joins: Joins::default(), findings }
    }

    /// Returns the size of what the provider would see.
    fn run(mut self) -> Size {
        let schema = self.schema;
        self.visit(&schema.root, Place::ROOT);
        for target in schema.references.outlying() {
            let holder = pointer::to(&schema.root, target.span);
            self.visit(target, Place::definition(holder.rsplit('/').next().unwrap_or_default()));
        }
        self.joins.forecast(schema, self.standard, self.findings);
        self.size
    }

    fn visit(&mut self, node: &Node, mut place: Place) {
        place.shared = place.shared || self.goal == Goal::Choose && self.schema.is_shared(node);
        let site = Site::new(self.schema, self.standard, self.goal, node, &place);
        let before = self.findings.len();
        site.triggered_rules().among(self.only).for_each(|rule| site.run(rule, self.findings));
        self.joins.note(&site, self.findings, before);
        if place.role != Role::Condition {
            self.size.add(node, &self.length);
        }
        if site.keywords.has_any(HOLDS_SUBSCHEMAS) {
            let surroundings = Surroundings::of(node, &place);
            walk::each_child(node, |slot, child| self.visit(child, surroundings.place_of(slot)));
        }
    }
}

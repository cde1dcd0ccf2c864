//! The provider schema: every fix, and then nothing that is not known to pass.

use super::{Normalized, Reshape, Residual, RootIsNever, Selection, normalize, outcome};
use crate::profile::Profile;
use crate::rewrite::Plan;
use crate::rules::{self, Detail, Finding, Mode, Severity};
use crate::schema::envelope::Found;
use crate::schema::vocabulary::{DEFINITIONS, KNOWN_TO_PASS};
use crate::schema::{Schema, definitions, usage, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Document, Keywords, Member, Node};

pub struct Conversion {
    pub provider: Node,
    pub plan: Plan,
    /// The source with every reference leading to a root definition, other files' included.
    bundled: Node,
    pub reshapes: Vec<Reshape>,
    pub residuals: Vec<Residual>,
}

impl Conversion {
    /// Fails with the findings that no rewrite mends.
    pub fn of(document: &Document, found: &Found<'_>, profile: &'static Profile) -> Result<Self, Vec<Finding>> {
        let schema = Schema::new(document, found.root.clone(), found.purpose(), profile);
        let Normalized { base: bundled, root: mut provider, plan, left_errors } =
            normalize(&schema, Mode::Strict, &Selection::Conversion).map_err(|never| explain_never(&schema, never))?;
        keep_what_passes(&mut provider);
        wrap_reference_cycles(&schema, &mut provider);
        let rebased = (bundled.id() != schema.root.id()).then(|| schema.with_root(bundled.clone()));
        let source = rebased.as_ref().unwrap_or(&schema);
        // What only a residual check holds must make sense too, since the codec will validate with it.
        let mut obstacles = rules::faults_without_meaning(source);
        if !obstacles.is_empty() {
            obstacles = rules::faults_without_meaning(&schema.with_root(used_part(&bundled)));
        }
        if obstacles.is_empty() && left_errors {
            rules::check_schema(&schema.with_root(provider.clone()), Mode::Strict, Detail::Messages, &mut obstacles);
            obstacles.retain(|finding| finding.severity == Severity::Error);
        }
        if !obstacles.is_empty() {
            obstacles.sort_by_key(|finding| finding.at);
            obstacles.dedup_by_key(|finding| finding.at);
            return Err(obstacles);
        }
        let steps = outcome::steps(&plan, &provider);
        let (reshapes, residuals) = (outcome::reshapes(&steps), outcome::residuals(&steps, Some(source)));
        Ok(Self { provider, plan, bundled, reshapes, residuals })
    }

    /// The source that values are validated with: it has only regular references, and no unused definition.
    pub fn source(&self) -> Node {
        used_part(&self.bundled)
    }
}

/// Says that there is no provider schema, at the contradiction that is the cause.
fn explain_never(schema: &Schema<'_>, RootIsNever { cause }: RootIsNever) -> Vec<Finding> {
    let cause = cause.or(schema.root.span);
    let mut findings = Vec::new();
    rules::check_schema(schema, Mode::Strict, Detail::Messages, &mut findings);
    findings.retain(|finding| finding.leaves_no_value);
    // A branch is contradicted by what stands beside its union, so the finding may be on a subschema around it.
    let around = findings.iter().filter(|finding| finding.site.contains(cause)).min_by_key(|it| it.site.range().len());
    let named = around.or_else(|| findings.iter().find(|finding| cause.contains(finding.site)));
    let (at, reason) = named.map_or((cause, "the constraints that apply here contradict each other"), |finding| {
        (finding.at, &*finding.message)
    });
    let message = format!("no value can satisfy the root, so there is no provider schema: {reason}");
    vec![Finding::new(&rules::project::UNCONVERTIBLE, at, message)]
}

fn used_part(root: &Node) -> Node {
    let mut root = root.clone();
    usage::drop_nested_definitions(&mut root);
    usage::drop_unreachable(&mut root);
    root
}

fn keep_what_passes(root: &mut Node) {
    const UNKNOWN: Keywords = Keywords::ALL.except(KNOWN_TO_PASS);
    root.take(UNKNOWN.except(DEFINITIONS));
    walk::each_child_mut(root, |_, child| keep_known(child));
    usage::drop_unreachable(root);

    fn keep_known(node: &mut Node) {
        node.take(UNKNOWN);
        walk::each_child_mut(node, |_, child| keep_known(child));
        // The annotations that this wrapper was for are gone.
        if let ([_], [only]) = (node.members(), node.list(AnyOf))
            && only.has(Ref)
        {
            // The codec needs the steps of both, or else one to stand for the other.
            if node.tag != 0 && only.tag != 0 {
                return;
            }
            (node.value, node.tag) = (only.value.clone(), node.tag.max(only.tag));
        }
    }
}

/// A union or a merge of nothing but itself can come down to references that lead only to each other.
/// Those are refused and cannot be followed, so one of each cycle becomes a union again.
fn wrap_reference_cycles(source: &Schema<'_>, provider: &mut Node) {
    if !definitions(provider).any(|(_, definition)| definition.value.has(Ref)) {
        return;
    }
    let references = source.with_root(provider.clone()).references;
    usage::update_definitions(provider, |_, body| {
        if references.starts_cycle(body) {
            *body = Node::object([Member::new(AnyOf, Node::array([body.clone()]))]);
        }
    });
}

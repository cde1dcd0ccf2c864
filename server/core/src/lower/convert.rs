//! The provider schema: every fix, and then nothing that is not known to pass.

use super::{Lowered, Reshape, Residual, RootIsNever, Selection, hoist, lower, outcome};

use crate::provider::{Found, Profile, Standard};
use crate::rewrite::Plan;
use crate::rules::{self, Finding, Goal, Severity};
use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::{Schema, definitions, usage, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Document, Keywords, Member, Node, Span};

pub struct Conversion {
    pub profile: &'static Profile,
    pub provider: Node,
    pub plan: Plan,
    /// The source with every reference leading to a root definition, other files' included.
    bundled: Node,
    pub reshapes: Vec<Reshape>,
    pub residuals: Vec<Residual>,
    /// The keys of the optional properties that no value satisfies, and that an answer can only leave out.
    pub emptied: Vec<Span>,
}

impl Conversion {
    /// Fails with the findings that no rewrite mends.
    pub fn of(document: &Document, found: &Found<'_>, profile: &'static Profile) -> Result<Self, Vec<Finding>> {
        let (schema, standard) = (Schema::new(document, found.root.clone()), found.strict_standard(profile));
        let Lowered { base: bundled, root: mut provider, plan, left_errors, .. } =
            lower(&schema, standard, &Selection::Conversion)
                .map_err(|never| explain_never(&schema, standard, never))?;
        keep_what_passes(&mut provider, profile, &plan);
        wrap_reference_cycles(&schema, &mut provider);
        let rebased = (!bundled.is(&schema.root)).then(|| schema.with_root(bundled.clone()));
        let source = rebased.as_ref().unwrap_or(&schema);
        // What only a residual check holds must make sense too, since the codec will validate with it.
        let mut obstacles = rules::faults_without_meaning(source, standard);
        if !obstacles.is_empty() {
            obstacles = rules::faults_without_meaning(&schema.with_root(used_part(&bundled)), standard);
        }
        if obstacles.is_empty() && left_errors {
            rules::check_schema(&schema.with_root(provider.clone()), standard, Goal::Report, &mut obstacles);
            obstacles.retain(|finding| finding.severity == Severity::Error);
        }
        if !obstacles.is_empty() {
            obstacles.sort_by_key(|finding| finding.at);
            obstacles.dedup_by_key(|finding| finding.at);
            return Err(obstacles);
        }
        let steps = outcome::steps(&plan, &provider);
        let (reshapes, residuals) = (outcome::reshapes(&steps), outcome::residuals(&steps, Some(source)));
        let emptied = outcome::emptied(&steps, document);
        Ok(Self { profile, provider, plan, bundled, reshapes, residuals, emptied })
    }

    /// The source that values are validated with: it has only regular references, and no unused definition.
    pub fn source(&self) -> Node {
        used_part(&self.bundled)
    }
}

/// Says that there is no provider schema, at the contradiction that is the cause.
fn explain_never(schema: &Schema<'_>, standard: Standard, RootIsNever { cause }: RootIsNever) -> Vec<Finding> {
    let cause = cause.or(schema.root.span);
    // The rules see what other files hold only once it is copied in.
    let references = schema.references.irregular_targets().into_iter().map(|(reference, _)| reference).collect();
    let bundled = hoist::hoist(schema, &references).map(|root| schema.with_root(root));
    let schema = bundled.as_ref().unwrap_or(schema);
    let mut findings = Vec::new();
    rules::check_schema(schema, standard, Goal::Report, &mut findings);
    findings.retain(|finding| finding.kind.leaves_no_value());
    // A branch is contradicted by what stands beside its union, so the finding may be on a subschema around it.
    let around = findings.iter().filter(|finding| finding.site.contains(cause)).min_by_key(|it| it.site.range().len());
    let named = around.or_else(|| findings.iter().find(|finding| cause.contains(finding.site)));
    let at = named.map_or(cause, |finding| finding.at);
    let reason = named.map_or("the constraints that apply here contradict each other".to_owned(), Finding::message);
    let message = format!("no value can satisfy the root, so there is no provider schema: {reason}");
    vec![Finding::new(&rules::project::UNCONVERTIBLE, at, message)]
}

fn used_part(root: &Node) -> Node {
    let mut root = root.clone();
    usage::drop_nested_definitions(&mut root);
    usage::drop_unreachable(&mut root);
    root
}

fn keep_what_passes(root: &mut Node, profile: &Profile, plan: &Plan) {
    let unknown = Keywords::ALL.except(profile.sent);
    root.take(unknown.except(DEFINITIONS));
    walk::each_child_mut(root, |_, child| keep_known(child, unknown, plan));
    usage::drop_unreachable(root);
}

fn keep_known(node: &mut Node, unknown: Keywords, plan: &Plan) {
    node.take(unknown);
    walk::each_child_mut(node, |_, child| keep_known(child, unknown, plan));
    // `{"$comment": …, "anyOf": [{"$ref": …}]}` has lost what it was wrapped for, and becomes `{"$ref": …}`.
    if let ([_], [only]) = (node.members(), node.list(AnyOf))
        && only.has(Ref)
    {
        let only = only.clone();
        plan.replace_unless_both_have_steps(node, only);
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

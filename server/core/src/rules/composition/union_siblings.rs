use super::branches::{union_keyword, with_each_branch};
use super::forecast::Forecast;
use crate::rewrite::merge_options;
use crate::rules::prelude::*;
use crate::rules::root::root_union::is_reported_as_root;
use crate::rules::values::mixed_enum::is_mixed;
use crate::schema::merge::{Failure, Options, laid_over};

pub static RULE: Rule = Rule {
    code: "union-siblings",
    severity: Error,
    summary: "Keywords beside `anyOf` leave it or its branches incomplete",
    manual: r#"
Strict mode holds a union's own schema and each of its branches to all the rules, one at a time. Properties beside the
union, with branches that only add to them, make each side incomplete; closing each side alone would leave no valid value.

The fix moves the keywords into every branch. Where that would copy more than 4,000 values, the union becomes a residual
check instead.
"#,
    constructs: &[Construct::UnionSiblings],
    check: Some(Check::new(Scope::Own, check).on(&[AnyOf])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let has_earlier_rewrite = is_reported_as_root(site) || site.keywords.has(OneOf) || site.keywords.has(AllOf);
    let Some(union) = site.node.member(AnyOf).filter(|_| !has_earlier_rewrite) else { return };
    // In `{"type": "string", "anyOf": [{"$ref": …}]}`, the target may be about to get another type.
    let hides_a_type =
        || site.goal.fixes_all() && site.keywords.has(Type) && !union.value.elements().iter().all(keeps_its_type);
    if !shape::is_tangled_union(site.node) && !hides_a_type() {
        return;
    }
    let at = if is_complete(site.node) {
        union.value.elements().iter().find(|branch| !is_complete(branch)).map(|branch| branch.span)
    } else {
        Some(union.key_span)
    };
    // Even where both sides pass, the codec could not undo a reshape on each.
    if let Some(at) = at.or(site.goal.fixes_all().then_some(union.key_span)) {
        report.add(at, Construct::UnionSiblings, Kind::UnionSiblings).fix(distribution_fix(site));
    }
}

/// Whether a branch says `type` now, and still will after its own rewrites.
fn keeps_its_type(branch: &Node) -> bool {
    branch.has(Type)
        && !branch.keywords().has_any(REFERENCES.with(AllOf))
        && !is_mixed(branch)
        && !shape::is_tangled_union(branch)
        && shape::branches(branch).iter().all(keeps_its_type)
}

fn is_complete(node: &Node) -> bool {
    let Some(types) = Types::declared(node) else { return node.keywords().has_any(COMPOSITION) };
    let is_full_object = || {
        node.has(Properties)
            && shape::is_closed(node)
            && shape::optional_properties(node).next().is_none()
            && shape::undeclared_required(node).next().is_none()
    };
    (!types.contains(Types::OBJECT) || is_full_object())
        && (!types.contains(Types::ARRAY) || node.get(Items).is_some_and(Node::is_object))
}

pub(super) fn distribution_fix(site: &Site<'_>) -> Option<Fix> {
    let Some(branches) = with_each_branch(site.node) else {
        return Some(Fix::new(Effect::Loosens, "Move the union into the description", distribute));
    };

    let options = Options { keeps_reference: true, ..merge_options(site.standard, site.place) };
    Some(Forecast::of(site, branches, options)?.fix("Move the keywords into each branch", distribute))
}

pub(super) fn distribute(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let union = union_keyword(node);
    let has_budget = rewriter.budget > 0 || !rewriter.goal.fixes_all();
    let options = Options { keeps_reference: true, ..rewriter.merge_options() };
    let merge_all = |branches: Vec<Node>| -> Result<Vec<_>, Failure> {
        branches.iter().map(|branch| rewriter.try_merge(branch, options)).collect()
    };
    let merged = match with_each_branch(node).filter(|_| has_budget).map(merge_all) {
        Some(Ok(merged)) => merged,
        Some(Err(Failure::UnresolvedReference)) => return,
        Some(Err(Failure::OverBudget)) if !rewriter.may_leave_to_codec() => return,
        Some(Err(Failure::OverBudget)) | None => return rewriter.omit(node, Keywords::of(&[union])),
    };
    node.take(CONSTRAINTS.without(union));
    let Some(branches) = node.get_mut(union) else { return };
    for (branch, mut merged) in branches.elements_mut().iter_mut().zip(merged) {
        if merged.node.is_object() {
            merged.node = laid_over(merged.node.members().to_vec(), branch);
        } else if build::is_never(&merged.node) {
            rewriter.plan.ruled_out.push(branch.span);
        }
        *branch = rewriter.with_omissions(merged);
    }
}

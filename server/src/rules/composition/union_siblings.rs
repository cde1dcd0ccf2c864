use super::forecast::Forecast;
use crate::rules::prelude::*;
use crate::rules::values::mixed_enum::is_mixed;
use crate::schema::merge::{Failure, Inline, laid_over};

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
    evidence: &[evidence::GUIDE, evidence::UNTYPED],
    check: Some(Check::new(Scope::Strict, check).on(&[AnyOf])),
};

const MOST_COPIED: usize = 4000;

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(union) = site
        .node
        .member(AnyOf)
        .filter(|_| !site.place.is_root() && !site.keywords.has_any(Keywords::of(&[OneOf, AllOf])))
    else {
        return;
    };
    // A target may be about to get a type of its own, which the one beside the union could contradict.
    let hides_a_type =
        || site.is_thorough() && site.keywords.has(Type) && !union.value.elements().iter().all(keeps_its_type);
    if !shape::is_tangled_union(site.node) && !hides_a_type() {
        return;
    }
    let at = if is_complete(site.node) {
        union.value.elements().iter().find(|branch| !is_complete(branch)).map(|branch| branch.span)
    } else {
        Some(union.key_span)
    };
    // Even where both sides pass, the codec could not undo a reshape on each.
    if let Some(at) = at.or(site.is_thorough().then_some(union.key_span)) {
        let message = format_args!(
            "{} is described partly beside `anyOf` and partly in its branches: make each branch complete by itself",
            site.place
        );
        report.add(at, message).fix(distribution_fix(site));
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

fn union_keyword(node: &Node) -> Keyword {
    if node.has(AnyOf) { AnyOf } else { OneOf }
}

/// The constraints beside the union, unless there are too many to copy into each branch.
fn siblings(node: &Node) -> Option<Node> {
    let keywords = CONSTRAINTS.except(Keywords::of(&[union_keyword(node)]));
    let siblings = Node::object(node.members_in(keywords).cloned());
    let size = siblings.size();
    (size <= 8 || size * shape::branches(node).len().saturating_sub(1) <= MOST_COPIED).then_some(siblings)
}

fn with_branch(siblings: &Node, branch: &Node) -> Node {
    let mut both = siblings.clone();
    let parts = siblings.list(AllOf).iter().chain([branch]).cloned();
    both.remove(AllOf);
    both.push(Member::new(AllOf, Node::array(parts)));
    both
}

pub(super) fn distribution_fix(site: &Site<'_>) -> Option<Fix> {
    let Some(siblings) = siblings(site.node) else {
        return Some(Fix::new(Effect::Loosens, "Move the union into the description", distribute));
    };
    let branches = shape::branches(site.node).iter().map(|branch| with_branch(&siblings, branch));
    Some(Forecast::of(site, branches, Inline::IfNeeded)?.fix("Move the keywords into each branch", distribute))
}

pub(super) fn distribute(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let union = union_keyword(node);
    let has_budget = rewriter.budget > 0 || !rewriter.thorough;
    let merge_all = |siblings: Node| -> Result<Vec<_>, Failure> {
        shape::branches(node)
            .iter()
            .map(|branch| rewriter.try_merge(&with_branch(&siblings, branch), Inline::IfNeeded))
            .collect()
    };
    let merged = match siblings(node).filter(|_| has_budget).map(merge_all) {
        Some(Ok(merged)) => merged,
        Some(Err(Failure::UnresolvedReference)) => return,
        Some(Err(Failure::OverBudget)) if !rewriter.thorough && rewriter.budget == 0 => return,
        Some(Err(Failure::OverBudget)) | None => return rewriter.omit(node, Keywords::of(&[union])),
    };
    node.take(CONSTRAINTS.except(Keywords::of(&[union])));
    let Some(branches) = node.get_mut(union) else { return };
    for (branch, mut merged) in branches.elements_mut().iter_mut().zip(merged) {
        if merged.node.is_object() {
            merged.node = laid_over(merged.node.members().to_vec(), branch);
        }
        *branch = rewriter.with_omissions(merged);
    }
}

use super::union_siblings::{distribute, distribution_fix};
use crate::rewrite::{Cause, Step, note};
use crate::rules::prelude::*;
use crate::rules::root::root_union::is_reported_as_root;

pub static RULE: Rule = Rule {
    code: "one-of",
    severity: Error,
    summary: "`oneOf` is refused",
    manual: r#"
Strict mode refuses `oneOf`, though the guide does not say so. Pydantic and Zod both write it for a discriminated union.

The fix writes `anyOf`. That is exact where no value can match two branches, because their types, values or a required
tag differ. Otherwise "exactly one" becomes a residual check.
"#,
    constructs: &[Construct::OneOf],
    check: Some(Check::new(Scope::Own, check).on(&[OneOf])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(one_of) =
        site.node.member(OneOf).filter(|member| !member.value.elements().is_empty() && !is_reported_as_root(site))
    else {
        return;
    };
    let effect = if site.goal == Goal::Choose && site.schema.has_disjoint_branches(site.node) {
        Effect::Exact
    } else {
        Effect::Loosens
    };
    let mut fix = Some(Fix::new(effect, "Change `oneOf` to `anyOf`", rewrite));
    if shape::is_tangled_union(site.node) {
        let title = "Change `oneOf` to `anyOf`, with the keywords beside it in each branch";
        fix = distribution_fix(site).map(|distribution| distribution.retitled(title, rewrite).costing_at_least(effect));
        // Beside `anyOf`, it moves into each branch and is merged only there.
        fix = fix.map(|fix| fix.may_cost_if(Effect::Loosens, site.keywords.has(AnyOf)));
    }
    report.add(one_of.key_span, Construct::OneOf, Kind::OneOf).fix(fix);
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    // Beside `anyOf`, the `oneOf` moves into each branch, and is rewritten there.
    if !node.has(AnyOf) {
        let is_disjoint = rewriter.schema.has_disjoint_branches(node);
        let Some(union) = node.member_mut(OneOf) else { return };
        union.rename(AnyOf.name());
        if !is_disjoint {
            let (origin, count) = (union.key_span, union.value.elements().len());
            let check = format!("matches exactly one of its {count} alternatives");
            note(node, &check);
            rewriter.plan.record(node, Step::Residual { origin, check: check.into(), cause: Cause::Weakened });
        }
    }
    if shape::is_tangled_union(node) {
        distribute(rewriter, node, &[]);
    }
}

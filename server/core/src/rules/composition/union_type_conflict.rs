use super::union_siblings::distribution_fix;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "union-type-conflict",
    severity: Warning,
    summary: "`type` rules out a branch of the `anyOf` beside it",
    manual: r#"
A value must satisfy both `type` and the union. The API accepts a schema in which they contradict each other, and has
been seen to return an empty, incomplete response for it.

The fix drops the branches that the type rules out. The branches are more often what was meant, so the first code action
removes `type`.
"#,
    constructs: &[Construct::UnionTypeConflict],
    check: Some(Check::new(Scope::Own, check).on(&[AnyOf])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let (Some(types), Some(declared)) = (site.declared, site.node.member(Type)) else { return };
    let conflict = site.node.list(AnyOf).iter().find(|branch| !site.schema.possible_types(branch).intersects(types));
    if let Some(branch) = conflict.filter(|_| !site.place.is_root()) {
        report
            .add(declared.key_span, Construct::UnionTypeConflict, Kind::UnionTypeConflict { types })
            .related(Some(branch.span), "no value of that type matches this branch")
            .fix(distribution_fix(site))
            .suggest(Fix::new(Effect::Loosens, "Remove `type`", |_, node, _| drop(node.remove(Type))))
            .prefer_suggestion_if(true);
    }
}

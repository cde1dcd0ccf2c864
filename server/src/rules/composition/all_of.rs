use super::forecast::merge_fix;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "all-of",
    severity: Error,
    summary: "`allOf` is refused",
    manual: r#"
Strict mode refuses `allOf`, even with one member. Closing the members one by one would not help: each would forbid the
properties of the others.

The fix merges the members by rules that keep their meaning: the tightest bounds, the common types and enum values,
joined descriptions, and each property held to what every member says about it. A closed member still forbids the
properties of its siblings. What has no such rule, such as a second pattern, becomes a residual check.
"#,
    evidence: &[evidence::GUIDE, evidence::PROBE],
    check: Some(Check::new(Scope::StrictOrRoot, check).on(&[AllOf])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(all_of) = site.node.member(AllOf).filter(|member| !member.value.elements().is_empty()) else { return };
    let is_structure =
        |part: &&Node| part.keywords().has_any(PROPERTY_SCHEMAS.and(ITEM_SCHEMAS).and(UNIONS).with(Required));
    let has_structure =
        all_of.value.elements().iter().any(|member| site.schema.conjuncts(member).iter().any(is_structure));
    let (holding, advice) = if has_structure {
        ("structure", "merge its members into one schema")
    } else {
        ("only constraints", "write them side by side")
    };

    report
        .add(
            all_of.key_span,
            format_args!("{} has an `allOf` that holds {holding}, and the API refuses `allOf`: {advice}", site.place),
        )
        .api_error("'allOf' is not permitted")
        .fix(merge_fix(site, "Merge the members of `allOf`"));
}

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

Older Zod writes an intersection as closed members, which forbid each other's properties. For those, a code action merges
the members as if they were open, and closes the result. Where the exact merge would leave no valid
value, that is the only fix.
"#,
    constructs: &[Construct::AllOf, Construct::RootAllOf],
    check: Some(Check::new(Scope::Own, check).on(&[AllOf])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(all_of) = site.node.member(AllOf).filter(|member| !member.value.elements().is_empty()) else { return };
    let is_structure =
        |part: &&Node| part.keywords().has_any(PROPERTY_SCHEMAS.union(ITEM_SCHEMAS).union(UNIONS).with(Required));
    let has_structure =
        all_of.value.elements().iter().any(|member| site.schema.conjuncts(member).iter().any(is_structure));
    let construct = if site.place.is_root() { Construct::RootAllOf } else { Construct::AllOf };
    let forbid_each_other = has_structure && forbids_a_sibling(site);
    // The exact merge would erase what the author plainly meant to keep. Only a conversion, which leaves the source
    // as it is, goes ahead with it.
    let are_closed =
        all_of.value.elements().iter().all(|member| site.schema.conjuncts(member).into_iter().any(shape::is_closed));
    let would_erase = forbid_each_other
        && are_closed
        && site.goal != Goal::Convert
        && !build::is_pending_merge(site.node)
        && site.schema.contradiction(&[site.node]).is_some();
    let as_meant = || Fix::new(Effect::Loosens, "Merge the members into one object with all their properties", join);
    report
        .add(all_of.key_span, construct, Kind::AllOf { has_structure, forbid_each_other })
        .fix(merge_fix(site, "Merge the members of `allOf`").filter(|_| !would_erase))
        .suggest(forbid_each_other.then(as_meant))
        .prefer_suggestion_if(true);
}

/// Whether a closed member lacks a property that another declares.
fn forbids_a_sibling(site: &Site<'_>) -> bool {
    let parts = site.schema.conjuncts(site.node);
    parts.iter().filter(|part| shape::is_closed(part)).any(|closed| {
        let is_declared = shape::name_set(shape::declared_names(closed));
        parts.iter().flat_map(|part| shape::declared_names(part)).any(|name| !is_declared(name))
    })
}

fn join(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Ok(merged) = rewriter.schema.merge_as_if_open(node, rewriter.merge_options()) {
        *node = rewriter.with_omissions(merged);
        if node.is_object() {
            build::close(node);
        }
    }
}

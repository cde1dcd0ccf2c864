use crate::rules::composition::forecast::merge_fix;
use crate::rules::kind::Siblings;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "ref-siblings",
    severity: Error,
    summary: "A keyword stands beside `$ref`",
    manual: r#"
Strict mode wants `$ref` alone in its object. Even `description`, `title` or `default` beside it is refused.

The fix keeps annotations by putting the reference in a one-branch `anyOf`. Constraints are merged with a copy of the
target, as for `all-of`. Drafts 4 to 7 ignore constraints beside `$ref`, so there they are dropped.
"#,
    constructs: &[Construct::RefSiblings],
    check: Some(Check::new(Scope::Sent, check).on(&[Ref])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_reported_as_root = site.place.is_root() && site.objects_to(Construct::TypedRootRef);
    let has_siblings = site.node.members().len() > 1 && !is_reported_as_root;
    let Some(reference) = site.node.member(Ref).filter(|_| has_siblings) else { return };
    let (siblings, fix) = if !site.keywords.has_any(CONSTRAINTS.without(Ref)) {
        (Siblings::Annotations, Some(Fix::new(Effect::Exact, "Wrap the reference in `anyOf`", set_apart)))
    } else if site.schema.dialect.ignores_ref_siblings() {
        (Siblings::IgnoredConstraints, Some(Fix::new(Effect::Exact, "Drop the ignored constraints", set_apart)))
    } else {
        (Siblings::Constraints, merge_fix(site, "Merge the target into this schema"))
    };
    let mut members = site.node.members().iter().filter(|member| member.keyword != Ref);
    let keys = members.clone().take(5).map(|member| member.key.clone()).collect();
    report
        .add(reference.key_span, Construct::RefSiblings, Kind::RefSiblings { keys, siblings })
        .related(members.next().map(|member| member.key_span), "beside the reference")
        .fix(fix);
}

fn set_apart(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Some(reference) = node.member(Ref).cloned() {
        build::replace_with_reference(node, reference);
    }
}

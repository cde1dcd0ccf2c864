use crate::rules::composition::forecast::merge_fix;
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
    evidence: &[evidence::REF_SIBLINGS],
    check: Some(Check::new(Scope::Sent, check).on(&[Ref])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(reference) = site.node.member(Ref).filter(|_| site.node.members().len() > 1 && !site.place.is_root())
    else {
        return;
    };
    let siblings = || site.node.members().iter().filter(|member| member.keyword != Ref).take(5);
    let names = std::fmt::from_fn(|out| {
        let separators = std::iter::once("").chain(std::iter::repeat(", "));
        separators.zip(siblings()).try_for_each(|(separator, member)| write!(out, "{separator}{}", Quoted(&member.key)))
    });
    let has_constraints = site.keywords.has_any(CONSTRAINTS.except(Keywords::of(&[Ref])));
    let (advice, fix) = if has_constraints && !site.schema.dialect.ignores_ref_siblings() {
        ("merge them with the target", merge_fix(site, "Merge the target into this schema"))
    } else if has_constraints {
        (
            "drop the constraints, which this draft ignores there",
            Some(Fix::new(Effect::Exact, "Drop the ignored constraints", set_apart)),
        )
    } else {
        (
            "put the reference in a one-branch `anyOf`",
            Some(Fix::new(Effect::Exact, "Wrap the reference in `anyOf`", set_apart)),
        )
    };
    let first = siblings().next().map_or("", |member| &member.key);
    report
        .add(
            reference.key_span,
            format_args!("{} has {names} beside `$ref`, which strict mode refuses: {advice}", site.place),
        )
        .api_error_on(first, &["$ref cannot have keywords {'", "'}"])
        .related(siblings().next().map(|member| member.key_span), "beside the reference")
        .fix(fix);
}

fn set_apart(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Some(reference) = node.member(Ref).cloned() {
        build::replace_with_reference(node, reference);
    }
}

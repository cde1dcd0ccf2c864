use rustc_hash::FxHashSet;

use crate::rules::prelude::*;
use crate::schema::literal;

pub static RULE: Rule = Rule {
    code: "enum-mismatch",
    severity: Error,
    summary: "An `enum` or `const` value breaks its own schema",
    manual: r#"
The API validates each listed value against the keywords beside it, so it refuses `"4"` in an enum of integers, or null
where the type excludes it. Such a value was never valid, so the fix drops it. Where the type rules it out, the first
code action widens the type instead.
"#,
    constructs: &[Construct::EnumMismatch],
    check: Some(Check::new(Scope::Own, check).on_any(LITERALS)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let broken = |value| literal::broken_keyword(site.node, value).map(|keyword| (value, keyword));
    let mismatches: Vec<_> = literal::values(site.node).filter_map(broken).collect();
    let leaves_none = mismatches.len() >= site.node.list(Enum).len() || site.node.get(Const).and_then(broken).is_some();
    for (value, keyword) in mismatches {
        let is_meant_by_flag = value.is_null() && site.node.get(Nullable).is_some_and(Node::is_true);
        let fix = if is_meant_by_flag {
            Fix::new(Effect::Exact, "Add null to the type", |rewriter, node, _| rewriter.schema.respell_nullable(node))
        } else if leaves_none {
            super::never_fix()
        } else {
            Fix::new(Effect::Exact, "Remove the value", remove)
        };
        let kind = Kind::EnumMismatch { value: value.compact(), keyword, leaves_none };
        report
            .add(value.span, Construct::EnumMismatch, kind)
            .related(site.node.member(keyword).map(|member| member.key_span), "ruled out here")
            .fix(fix)
            .suggest((keyword == Type).then(|| Fix::new(Effect::Loosens, "Widen the type to fit the values", widen)))
            .prefer_suggestion_if(!is_meant_by_flag);
    }
}

fn remove(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let chosen: FxHashSet<_> = chosen.iter().collect();
    let means_null = node.get(Nullable).is_some_and(Node::is_true);
    if let Some(values) = node.get_mut(Enum) {
        values.edit_elements(|values| {
            values.retain(|value| !chosen.contains(&value.span) || means_null && value.is_null())
        });
    }
}

fn widen(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let types = literal::values(node).map(Types::of_value).collect();
    build::set_types(node, types);
}

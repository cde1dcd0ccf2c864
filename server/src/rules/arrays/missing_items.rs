use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "missing-items",
    severity: Error,
    summary: "An array has no `items`",
    manual: r#"
The API refuses an array without `items`, for tools even without strict mode. The fix allows any JSON value as an item:
in strict mode by a recursive definition, and otherwise by `{}`. Giving the real item type is nearly always better.
"#,
    evidence: &[evidence::PROBE, evidence::LAX_ITEMS],
    check: Some(Check::new(Scope::AnyMode, check).on_types(Types::ARRAY)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_tuple = site.is_strict() && site.schema.tuple(site.node).is_some();
    if site.keywords.has(Items) || is_tuple || !site.is_strict() && site.declared.is_none() {
        return;
    }
    let effect = if site.is_strict() { Effect::Reshapes } else { Effect::Exact };
    report
        .add(
            site.node.span,
            format_args!("{} is an array without `items`, which the API refuses: say what its items are", site.place),
        )
        .api_error("array schema missing items")
        .fix(Fix::new(effect, "Allow any JSON value as an item", |_, node, _| {
            node.set_after(Keywords::of(&[Type]), Items, build::any_value())
        }));
}

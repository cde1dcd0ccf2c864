use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "missing-items",
    severity: Error,
    summary: "An array has no `items`",
    manual: r#"
The API refuses an array without `items`, for tools even without strict mode. The fix allows any JSON value as an item:
in strict mode by a recursive definition, and otherwise by `{}`. Giving the real item type is nearly always better.
"#,
    constructs: &[Construct::MissingItems],
    check: Some(Check::new(Scope::Own, check).on_types(Types::ARRAY)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    // Where a subschema needs no type, `{}` will do for the items, and only a declared array needs even that.
    let needs_types = site.objects_to(Construct::MissingType);
    let is_reported_as_tuple = site.objects_to(Construct::PrefixItems) && site.schema.tuple(site.node).is_some();
    if site.keywords.has(Items) || is_reported_as_tuple || !needs_types && site.declared.is_none() {
        return;
    }
    let effect = if needs_types { Effect::Reshapes } else { Effect::Exact };
    report.add(site.node.span, Construct::MissingItems, Kind::MissingItems).fix(Fix::new(
        effect,
        "Allow any JSON value as an item",
        |_, node, _| node.set_after(Keywords::of(&[Type]), Items, build::any_value()),
    ));
}

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "openapi-nullable",
    severity: Warning,
    summary: "OpenAPI's `nullable: true` may be ignored",
    manual: r#"
`nullable` is OpenAPI's keyword, not JSON Schema's. The API accepts it, but reports show it being ignored, so the
model has to invent a value where it should write null. The fix adds `"null"` to the type, or a null branch.
"#,
    constructs: &[Construct::OpenApiNullable],
    check: Some(Check::new(Scope::Sent, check).on(&[Nullable])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(flag) = site.node.member(Nullable).filter(|flag| flag.value.is_true()) else { return };
    let excludes_null = site.declared.is_some_and(|types| !types.contains(Types::NULL));
    // Null in an enum whose type excludes it is an error with the same fix.
    if excludes_null && site.node.list(Enum).iter().any(Node::is_null) && site.objects_to(Construct::EnumMismatch) {
        return;
    }
    let fix = Fix::new(Effect::Exact, "Allow null in JSON Schema's own words", |rewriter, node, _| {
        rewriter.schema.respell_nullable(node)
    });
    // A root that admits null is refused, so there the fix would trade a warning for an error.
    let is_root_of_objects = site.place.is_root() && site.objects_to(Construct::RootOfOtherType);
    report.add(flag.key_span, Construct::OpenApiNullable, Kind::OpenApiNullable).fix(fix.unsafe_if(is_root_of_objects));
}

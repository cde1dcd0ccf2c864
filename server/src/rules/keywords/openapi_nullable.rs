use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "openapi-nullable",
    severity: Warning,
    summary: "OpenAPI's `nullable: true` may be ignored",
    manual: r#"
`nullable` is OpenAPI's keyword, not JSON Schema's. The API accepts it, but reports show it being ignored, so the
model has to invent a value where it should write null. The fix adds `"null"` to the type, or a null branch.
"#,
    evidence: &[evidence::NULLABLE],
    check: Some(Check::new(Scope::Sent, check).on(&[Nullable])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(flag) = site.node.member(Nullable).filter(|flag| flag.value.is_true()) else { return };
    // Null in an enum whose type excludes it is an error with the same fix.
    if site.declared.is_some_and(|types| !types.contains(Types::NULL)) && site.node.list(Enum).iter().any(Node::is_null)
    {
        return;
    }
    let fix = Fix::new(Effect::Exact, "Allow null in JSON Schema's own words", |rewriter, node, _| {
        rewriter.schema.respell_nullable(node)
    });
    report
        .add(
            flag.key_span,
            format_args!("{} has `nullable: true`, which the API may ignore: add \"null\" to its type", site.place),
        )
        // A root that admits null is refused, so this fix would trade a warning for an error.
        .fix(fix.unsafe_if(site.place.is_root()));
}

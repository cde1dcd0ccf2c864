use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "nullable-enum",
    severity: Warning,
    summary: "The type allows null but the enum does not",
    manual: r#"
`"type": ["string", "null"]` beside an enum without null is accepted, but by JSON Schema's rules null is still invalid.
A code action adds null to the enum. It is a guess, so `--fix` and `convert` never apply it.
"#,
    constructs: &[Construct::NullableEnum],
    check: Some(Check::new(Scope::Own, check).on(&[Enum])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_nullable = site.declared.is_some_and(|types| types.contains(Types::NULL));
    if is_nullable
        && let Some(values) = site.node.member(Enum)
        && !values.value.elements().iter().any(Node::is_null)
    {
        report
            .add(values.key_span, Construct::NullableEnum, Kind::NullableEnum)
            .related(site.node.member(Type).map(|member| member.key_span), "null is allowed here")
            .suggest(Fix::new(Effect::Exact, "Add null to the enum", add_null));
    }
}

fn add_null(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Some(values) = node.get_mut(Enum) {
        values.edit_elements(|values| values.push(Node::null()));
    }
}

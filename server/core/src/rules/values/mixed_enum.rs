use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "mixed-enum",
    severity: Warning,
    summary: "An enum holds values of several types",
    manual: r#"
One report has the API refusing an enum such as `["auto", 0]`. Null beside one other type is fine. The fix writes an
`anyOf` with one enum for each type.
"#,
    constructs: &[Construct::MixedEnum],
    check: Some(Check::new(Scope::Own, check).on(&[Enum])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    if !site.shaped.is_empty()
        && is_mixed(site.node)
        && let Some(values) = site.node.member(Enum)
    {
        report.add(values.key_span, Construct::MixedEnum, Kind::MixedEnum).fix(Fix::new(
            Effect::Exact,
            "Split the enum by type",
            split,
        ));
    }
}

fn listed_types(node: &Node) -> Types {
    Types::declared(node).map_or(Types::empty(), |declared| declared & Types::of_values(node.list(Enum)))
}

pub fn is_mixed(node: &Node) -> bool {
    node.get(Type).is_some_and(Node::is_array) && (listed_types(node) - Types::NULL).each().count() > 1
}

pub(super) fn split(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    build::split_by_type(node, listed_types(node));
}

use super::map_object::is_map;
use super::undeclared_required::declare_required;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "open-object",
    severity: Error,
    summary: "An object lacks `additionalProperties: false`",
    manual: r#"
Every object must forbid undeclared keys. The fix adds `"additionalProperties": false`. Every answer is then still a
valid value, so it is a safe fix unless something else, such as `allOf` or a condition, judges the same object.
"#,
    evidence: &[evidence::GUIDE, evidence::PROBE],
    check: Some(Check::new(Scope::Strict, check).on_types(Types::OBJECT)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_closed_otherwise =
        site.keywords.has(UnevaluatedProperties) && !site.schema.dialect.unknown_keywords().has(UnevaluatedProperties);
    if site.keywords.has(AdditionalProperties) || is_closed_otherwise || is_map(site) {
        return;
    }
    let needs_more = site.keywords.has_any(LITERALS) || shape::undeclared_required(site.node).next().is_some();
    report
        .add(
            site.node.span,
            format_args!(
                "{} allows undeclared keys, which strict mode refuses: add `\"additionalProperties\": false`",
                site.place
            ),
        )
        .api_error("'additionalProperties' is required to be supplied and to be false")
        .fix(Fix::new(
            if needs_more { Effect::Reshapes } else { Effect::Narrows },
            "Add `\"additionalProperties\": false`",
            rewrite,
        ));
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    // Closing must not forbid a key that the schema asks for in another way.
    if node.keywords().has_any(LITERALS) {
        return rewriter.omit_values(node);
    }
    declare_required(rewriter, node, &[]);
    rewriter.declare_conditional_properties(node, &node.clone());
    build::close(node);
}

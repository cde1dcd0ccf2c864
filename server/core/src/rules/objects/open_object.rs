use super::is_map;
use super::undeclared_required::declare_required;
use crate::rewrite::conditional_properties;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "open-object",
    severity: Error,
    summary: "An object lacks `additionalProperties: false`",
    manual: r#"
Every object must forbid undeclared keys. The fix adds `"additionalProperties": false`. Every answer is then still a
valid value, so it is a safe fix unless something else, such as `allOf` or a condition, judges the same object.
"#,
    constructs: &[Construct::OpenObject],
    check: Some(Check::new(Scope::Own, check).on_types(Types::OBJECT)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_closed_otherwise =
        site.keywords.has(UnevaluatedProperties) && !site.schema.dialect.unknown_keywords().has(UnevaluatedProperties);
    if site.keywords.has(AdditionalProperties) || is_closed_otherwise || is_map(site) {
        return;
    }
    // Closing must not forbid a key that the schema asks for in another way, so such a key is declared first.
    let is_declared = shape::name_set(shape::declared_names(site.node));
    let has_conditional_key = || conditional_properties(site.schema, site.node).keys().any(|name| !is_declared(name));
    let declares_more = shape::undeclared_required(site.node).next().is_some();
    let effect = if declares_more || site.keywords.has_any(LITERALS) { Effect::Reshapes } else { Effect::Narrows };
    let declares_optional = site.keywords.has_any(IN_PLACE.union(DEPENDENCIES)) && has_conditional_key();
    let fix = Fix::new(effect, "Add `\"additionalProperties\": false`", rewrite)
        .may_cost_if(Effect::Reshapes, declares_optional)
        .may_cost_if(Effect::Loosens, declares_optional && site.checks_presence())
        .may_cost_if(Effect::Loosens, site.keywords.has_any(LITERALS));
    report.add(site.node.span, Construct::OpenObject, Kind::OpenObject).fix(fix);
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if node.keywords().has_any(LITERALS) {
        return rewriter.omit_values(node);
    }
    declare_required(rewriter, node, &[]);
    rewriter.declare_conditional_properties(node, &node.clone());
    build::close(node);
}

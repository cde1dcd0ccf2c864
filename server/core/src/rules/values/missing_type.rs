use super::mixed_enum;
use crate::rules::prelude::*;
use crate::schema::place::Role;

pub static RULE: Rule = Rule {
    code: "missing-type",
    severity: Error,
    summary: "A schema has no `type`",
    manual: r#"
Every schema needs `type`, `anyOf` or `$ref`, even one with `enum` or `const`. So strict mode has no way to say "any
value".

The fix takes the type from the values or from the other keywords. With nothing to go on, it refers to one recursive
definition of a JSON value, in which an object is a list of key/value pairs. Giving the real type is nearly always better.
"#,
    constructs: &[Construct::MissingType],
    check: Some(Check::new(Scope::Own, check).when_untyped()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let node = site.node;
    if !node.is_object() || site.keywords.has_any(COMPOSITION) || site.place.role != Role::Whole || site.place.is_root()
    {
        return;
    }
    let types = own_types(node);
    let lists_values = site.keywords.has_any(LITERALS);
    let fix = if types.is_all() {
        if super::is_covered_by_parent(site) && build::is_unconstrained(node) {
            return;
        }
        super::any_value_fix(node)
    } else if types.is_empty() {
        super::never_fix()
    } else {
        Fix::new(if lists_values { Effect::Exact } else { Effect::Narrows }, "Add the type", add_type)
    };
    report.add(node.span, Construct::MissingType, Kind::MissingType { types, lists_values }).fix(fix);
}

fn add_type(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    build::set_types(node, own_types(node));
    if mixed_enum::is_mixed(node) {
        mixed_enum::split(rewriter, node, &[]);
    }
}

use crate::rules::prelude::*;
use crate::schema::place::Role;

pub static RULE: Rule = Rule {
    code: "boolean-schema",
    severity: Error,
    summary: "`true` or `false` stands for a schema",
    manual: r#"
Strict mode refuses a boolean as `items`. Reports disagree about a boolean as a property's schema, so elsewhere it gets
a warning.

The fix turns `true` into a reference to a definition of any JSON value. `false` moves upward: an optional property
becomes `{"type": "null"}`, a branch of a union goes, and an array can only be empty.
"#,
    constructs: &[Construct::BooleanItems, Construct::BooleanSchema],
    check: Some(Check::new(Scope::Own, check).when_untyped()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let node = site.node;
    if !node.is_bool() || build::is_never(node) || site.place.role != Role::Whole || super::is_covered_by_parent(site) {
        return;
    }
    let construct = if site.place.holder == Some(Items) { Construct::BooleanItems } else { Construct::BooleanSchema };
    let fix = if node.is_true() { super::any_value_fix(node) } else { super::never_fix() };
    report.add(node.span, construct, Kind::BooleanSchema { allows_all: node.is_true() }).fix(fix);
}

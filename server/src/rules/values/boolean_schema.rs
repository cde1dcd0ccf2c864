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
    evidence: &[evidence::PROXY, evidence::NODE_SDK],
    check: Some(Check::new(Scope::Strict, check).when_untyped()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let node = site.node;
    if !node.is_bool() || build::is_never(node) || site.place.role != Role::Whole || super::is_covered_by_parent(site) {
        return;
    }
    let (advice, fix) =
        if node.is_true() { ("give it a type", super::any_value_fix(node)) } else { ("remove it", super::never_fix()) };
    report
        .add(
            node.span,
            format_args!("the schema of {} is `{node}`, but strict mode needs an object: {advice}", site.place),
        )
        .api_error("array schema items is not an object")
        .warning_if(site.place.holder != Some(Items))
        .contradiction_if(node.is_false())
        .fix(fix);
}

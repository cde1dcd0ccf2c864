use crate::rules::prelude::*;
use crate::schema::Dialect;

pub static RULE: Rule = Rule {
    code: "boolean-bound",
    severity: Error,
    summary: "`exclusiveMinimum` or `exclusiveMaximum` is a draft 4 flag",
    manual: r#"
Draft 4 writes an exclusive bound as `"minimum": 0, "exclusiveMinimum": true`. The API reads every schema as a modern
one, where that is `"exclusiveMinimum": 0`.

The fix respells the bound. Draft 4 has no such spelling, so in a file that declares draft 4 it respells them all and
raises `$schema` to draft 6.
"#,
    constructs: &[Construct::BooleanBound],
    check: Some(Check::new(Scope::Everywhere, check).on(&[ExclusiveMinimum, ExclusiveMaximum])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_flag =
        |member: &&Member| matches!(member.keyword, ExclusiveMinimum | ExclusiveMaximum) && member.value.is_bool();
    for member in site.node.members().iter().filter(is_flag) {
        let fix =
            Fix::new(Effect::Exact, "Write the bound as a number", |_, node, _| Dialect::respell_boolean_bounds(node));
        report
            .add(member.key_span, Construct::BooleanBound, Kind::BooleanBound { keyword: member.keyword })
            .fix(fix.unsafe_if(site.schema.raising_changes_meaning()));
    }
}

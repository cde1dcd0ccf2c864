use crate::rewrite::is_check;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "unsupported-format",
    severity: Error,
    summary: "A `format` is not one of the nine that strict mode knows",
    manual: r#"
Strict mode knows `date-time`, `time`, `date`, `duration`, `email`, `hostname`, `ipv4`, `ipv6` and `uuid`, and refuses
any other format on a string, `uri` included. Fine-tuned models know none. There is no report on a format on another
type, such as `int32`, so that gets a warning.

The fix moves a string's format into `description`. A format that JSON Schema defines becomes a residual check.
"#,
    constructs: &[Construct::UnknownFormat, Construct::FormatOnOtherType],
    check: Some(Check::new(Scope::Own, check).on(&[Format])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some((member, format)) = site.node.member(Format).and_then(|member| Some((member, member.value.as_str()?)))
    else {
        return;
    };
    let is_on_string = site.declared.unwrap_or_else(|| site.schema.intended_types(site.node)).contains(Types::STRING);
    let is_known = site.standard.profile.formats.contains(&format);
    if is_known && (is_on_string || site.declared.is_none()) {
        return;
    }
    let (construct, fix) = if is_on_string {
        let effect = if is_check(site.schema, site.node, site.node, member) { Effect::Loosens } else { Effect::Exact };
        (Construct::UnknownFormat, Fix::new(effect, "Move the format into the description", move_to_description))
    } else {
        let fix = Fix::new(Effect::Exact, "Remove the format", |_, node, _| drop(node.remove(Format)));
        (Construct::FormatOnOtherType, fix)
    };
    report.add(member.key_span, construct, Kind::UnsupportedFormat { format: format.into(), is_on_string }).fix(fix);
}

fn move_to_description(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    rewriter.omit(node, Keywords::of(&[Format]));
}

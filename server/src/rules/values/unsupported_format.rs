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
    evidence: &[evidence::GUIDE, evidence::URI_FORMAT],
    check: Some(Check::new(Scope::Strict, check).on(&[Format])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some((member, format)) = site.node.member(Format).and_then(|member| Some((member, member.value.as_str()?)))
    else {
        return;
    };
    let is_on_string = site.declared.unwrap_or_else(|| site.schema.intended_types(site.node)).contains(Types::STRING);
    let is_known = site.profile.formats.contains(&format);
    if is_known && (is_on_string || site.declared.is_none()) {
        return;
    }
    let is_refused = is_on_string || site.profile.refused.has(Format);
    let (advice, fix) = if is_on_string {
        let effect = if is_check(site.schema, site.node, site.node, member) { Effect::Loosens } else { Effect::Exact };
        (
            "say it in `description` instead",
            Fix::new(effect, "Move the format into the description", move_to_description),
        )
    } else {
        ("remove it", Fix::new(Effect::Exact, "Remove the format", |_, node, _| drop(node.remove(Format))))
    };
    let verb = if is_refused { "refuses" } else { "may refuse on anything but a string" };
    report
        .add(
            member.key_span,
            format_args!(
                "{} has the format {}, which {} {verb}: {advice}",
                site.place,
                Quoted(format),
                site.profile.refuser
            ),
        )
        .api_error_on(format, &["'", "' is not a valid format"])
        .warning_if(!is_refused)
        .fix(fix);
}

fn move_to_description(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    rewriter.omit(node, Keywords::of(&[Format]));
}

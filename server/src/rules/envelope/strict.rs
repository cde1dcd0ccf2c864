//! The `strict` flag.

use rustc_hash::FxHashSet;

use super::parameter::Parameter;
use super::shapes::{stray_schema, wrong};
use super::{changes, exact_fix, noun};
use crate::rules::Severity::Hint;
use crate::rules::prelude::*;
use crate::rules::{Action, Finding};
use crate::schema::envelope::Holder;
use crate::schema::envelope::openai::{Api, Kind};
use crate::schema::walk;

pub static STRICT_OMITTED: Rule = Rule {
    code: "strict-omitted",
    severity: Warning,
    summary: "A format or a tool does not say `strict`",
    manual: r#"
Without `"strict": true` the schema only guides the model, and only the rules that hold in any mode are checked. For a
format that is rarely what was meant, so it gets a warning.

Responses makes a tool strict if it can. Its optional properties then become mandatory, and the model invents values for
them, so a tool that has any gets a warning. Any other tool gets a hint: Chat Completions takes it as not strict. Write
`"strict": false` to say that you mean it.
"#,
    evidence: &[evidence::SPECIFICATION, evidence::FUNCTION_GUIDE, evidence::INVENTED_ARGUMENTS],
    check: None,
};

pub static MISSING_PARAMETERS: Rule = Rule {
    code: "missing-parameters",
    severity: Warning,
    summary: "A strict Chat Completions tool has no `parameters`",
    manual: r#"
A tool that takes no arguments may omit `parameters`, but with `"strict": true` that has been refused. The fix adds an
empty closed object, which says the same.
"#,
    evidence: &[evidence::NO_PARAMETERS],
    check: None,
};

pub(super) fn check(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    if !matches!(holder.openai.kind, Kind::JsonSchema | Kind::Function) {
        return;
    }
    match holder.node.entry("strict") {
        Some(member) if !holder.takes_strict => report_unknown(holder, member, findings),
        Some(member) if member.value.is_true() => check_parameters(holder, member, findings),
        Some(member) if member.value.is_false() => {}
        Some(Member { value, .. }) if !value.is_null() => {
            let message = format!("`strict` holds {}, but needs true or false", Quoted(&value.to_string()));
            wrong(findings, value.span, message).api_finds_wrong_type(Parameter::field(holder, "strict"));
        }
        _ => report_omitted(holder, findings),
    }
}

fn report_unknown(holder: &Holder<'_>, flag: &Member, findings: &mut Vec<Finding>) {
    let (owner, is_refused) = match holder.openai.api {
        Some(Api::Realtime) => (format!("a Realtime {}", noun(holder)), true),
        Some(Api::Agents) => (format!("an agent's {}", noun(holder)), false),
        _ => ("an entry of `functions`, unlike one of `tools`,".to_owned(), false),
    };
    wrong(findings, flag.key_span, format!("{owner} has no `strict`: remove it"))
        .api_does_not_know(Parameter::field(holder, "strict"))
        .warning_if(!is_refused)
        .fix(exact_fix("Remove `strict`", changes::remove_strict).unsafe_if(!is_refused));
}

/// The API that reads the holder, by its place or else by its shape.
fn likely_api(holder: &Holder<'_>) -> Api {
    let is_flat = !holder.is_nested() && holder.outer.has(Type);
    holder.openai.api.unwrap_or(if is_flat { Api::Responses } else { Api::Chat })
}

fn check_parameters(holder: &Holder<'_>, flag: &Member, findings: &mut Vec<Finding>) {
    let takes_no_arguments = holder.is_tool() && holder.schema().is_none() && stray_schema(holder).is_none();
    if takes_no_arguments && likely_api(holder) == Api::Chat {
        let message = "a strict tool without `parameters` may be refused: add an empty closed object";
        findings
            .push_mut(Finding::new(&MISSING_PARAMETERS, flag.key_span, message.to_owned()))
            .fix(exact_fix("Add empty `parameters`", changes::add_empty_parameters));
    }
}

fn report_omitted(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    let Some(schema) = holder.schema().filter(|_| holder.takes_strict) else { return };
    let at = holder.node.field("name").unwrap_or(holder.node).span;
    let may_become_strict = holder.is_tool() && likely_api(holder) == Api::Responses;
    if may_become_strict && let Some(optional) = first_optional(&schema.value) {
        let message = format!(
            "this tool does not say `strict`, so Responses may make optional properties such as {} mandatory, and the \
             model then invents values: add `\"strict\": false`, or `true` and make them nullable",
            Quoted(&optional.key)
        );
        findings
            .push_mut(Finding::new(&STRICT_OMITTED, at, message))
            .related(Some(optional.key_span), "this is optional")
            .suggest(exact_fix("Add `\"strict\": false`", changes::make_lax));
        return;
    }
    let consequence =
        if may_become_strict { "Responses may or may not enforce its schema" } else { "its schema is not enforced" };
    let message = format!("this {} does not say `strict`, so {consequence}: add `\"strict\": true`", noun(holder));
    let stray = holder.outer.entry("strict").filter(|_| holder.is_nested()).map(|member| member.key_span);
    let finding = findings.push_mut(Finding::new(&STRICT_OMITTED, at, message));
    finding.related(stray, "`strict` is not read here").suggest(Fix::by(
        Effect::Narrows,
        "Add `\"strict\": true`",
        Action::Envelope(changes::make_strict),
    ));
    if holder.is_tool() && stray.is_none() {
        finding.severity = Hint;
    }
}

fn first_optional(schema: &Node) -> Option<&Member> {
    let mut first = None;
    walk::each_node(schema, &mut |node| {
        if first.is_none() && node.has(Properties) {
            let required: FxHashSet<&str> = node.list(Required).iter().filter_map(Node::as_str).collect();
            first = node.table(Properties).iter().find(|property| !required.contains(&*property.key));
        }
    });
    first
}

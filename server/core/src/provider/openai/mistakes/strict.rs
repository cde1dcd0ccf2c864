//! The `strict` flag.

use super::prelude::*;
use super::shapes::stray_schema;
use crate::provider::Severity;
use crate::provider::openai::changes;
use crate::schema::{shape, walk};

pub(super) fn check(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    if !matches!(holder.kind, Kind::AnswerFormat | Kind::Function) {
        return;
    }
    match holder.node.entry("strict") {
        Some(member) if !holder.takes_strict() => report_unknown(holder, member, mistakes),
        Some(member) if member.value.is_true() => check_parameters(holder, member, mistakes),
        Some(member) if member.value.is_false() => {}
        Some(Member { value, .. }) if !value.is_null() => {
            let problem = format!("`strict` holds {}, but needs true or false", Quoted(&value.to_string()));
            wrong(mistakes, value.span, problem).api_finds_wrong_type(Parameter::field(holder, "strict"));
        }
        _ => report_omitted(holder, mistakes),
    }
}

fn report_unknown(holder: &Placed<'_>, flag: &Member, mistakes: &mut Vec<Mistake>) {
    let (owner, is_refused) = match holder.placement.api {
        Some(Api::Realtime) => (format!("a Realtime {}", noun(holder)), true),
        Some(Api::Agents) => (format!("an agent's {}", noun(holder)), false),
        _ => ("an entry of `functions`, unlike one of `tools`,".to_owned(), false),
    };
    wrong(mistakes, flag.key_span, format!("{owner} has no `strict`"))
        .advise("remove it")
        .api_does_not_know(Parameter::field(holder, "strict"))
        .warning_if(!is_refused)
        .fix(EnvelopeFix::new("Remove `strict`", changes::remove_strict).unsafe_if(!is_refused));
}

/// The API that reads the holder, by its place or else by its shape.
fn likely_api(holder: &Placed<'_>) -> Api {
    let is_flat = !holder.is_nested() && holder.outer.has(Type);
    holder.placement.api.unwrap_or(if is_flat { Api::Responses } else { Api::Chat })
}

fn check_parameters(holder: &Placed<'_>, flag: &Member, mistakes: &mut Vec<Mistake>) {
    let takes_no_arguments = holder.is_tool() && holder.schema().is_none() && stray_schema(holder).is_none();
    if takes_no_arguments && likely_api(holder) == Api::Chat {
        let problem = "a strict tool without `parameters` may be refused";
        mistakes
            .push_mut(Mistake::new(Construct::MissingParameters, flag.key_span, problem))
            .advise("add an empty closed object")
            .fix(EnvelopeFix::new("Add empty `parameters`", changes::add_empty_parameters));
    }
}

fn report_omitted(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    let Some(schema) = holder.schema().filter(|_| holder.takes_strict()) else { return };
    let at = holder.node.field("name").unwrap_or(holder.node).span;
    let may_become_strict = holder.is_tool() && likely_api(holder) == Api::Responses;
    if may_become_strict && let Some(optional) = first_optional(&schema.value) {
        let problem = format!(
            "this tool does not say `strict`, so Responses may make optional properties such as {} mandatory, and the \
             model then invents values",
            Quoted(&optional.key)
        );
        mistakes
            .push_mut(Mistake::new(Construct::StrictOmitted, at, problem))
            .advise("add `\"strict\": false`, or `true` and make them nullable")
            .related(Some(optional.key_span), "this is optional")
            .suggest(EnvelopeFix::new("Add `\"strict\": false`", changes::make_lax));
        return;
    }
    let consequence =
        if may_become_strict { "Responses may or may not enforce its schema" } else { "its schema is not enforced" };
    let problem = format!("this {} does not say `strict`, so {consequence}", noun(holder));
    let stray = holder.outer.entry("strict").filter(|_| holder.is_nested()).map(|member| member.key_span);
    let mistake = mistakes
        .push_mut(Mistake::new(Construct::StrictOmitted, at, problem))
        .advise("add `\"strict\": true`")
        .related(stray, "`strict` is not read here")
        .suggest(EnvelopeFix::new("Add `\"strict\": true`", changes::make_strict));
    if holder.is_tool() && stray.is_none() {
        mistake.severity = Severity::Hint;
    }
}

fn first_optional(schema: &Node) -> Option<&Member> {
    let mut first = None;
    walk::each_node(schema, &mut |node| first = first.or_else(|| shape::optional_properties(node).next()));
    first
}

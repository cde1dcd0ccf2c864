//! The fields of a format or a tool, and how they are nested.

use super::changes::{self, FORMAT_FIELDS};
use super::parameter::Parameter;
use super::{exact_fix, noun};
use crate::rules::Finding;
use crate::rules::prelude::*;
use crate::schema::envelope::Holder;
use crate::schema::envelope::openai::{Api, Kind};
use crate::schema::sniff;

pub static WRONG_ENVELOPE: Rule = Rule {
    code: "wrong-envelope",
    severity: Error,
    summary: "A request, a format or a tool does not have its API's shape",
    manual: r#"
Chat Completions takes a format in `response_format`, nested under `json_schema`, and nests a tool under `function`.
Responses takes it in `text.format`, and wants `name`, `schema` or `parameters`, and `strict` directly beside `type`. Each
refuses the other's shape, and the fix moves the fields.

The rule also reports a format or a tool with no `type` or a wrong one, a format with no `schema` or with an unknown key,
a namespace outside Responses or with no description, a `strict` that is no boolean, and `strict` on a Realtime tool.

Two cases are warnings, since no refusal is known: `strict` in other places where the SDK's types have none, such as the
legacy `functions`, and a function whose schema is under another key than `parameters`.
"#,
    evidence: &[evidence::SPECIFICATION, evidence::FORMAT_SHAPE],
    check: None,
};

pub(super) fn wrong(findings: &mut Vec<Finding>, at: Span, message: String) -> &mut Finding {
    findings.push_mut(Finding::new(&WRONG_ENVELOPE, at, message))
}

/// Whether there is enough of a format or a tool to check its fields.
pub(super) fn check_presence(holder: &Holder<'_>, findings: &mut Vec<Finding>) -> bool {
    let (noun, key, placement) = (noun(holder), holder.openai.kind.key(), holder.openai);
    let lacks_body =
        !holder.is_nested() && holder.outer.members().iter().all(|member| member.keyword == Type || member.key == key);
    if placement.api == Some(Api::Chat) && lacks_body {
        let message = format!("the {noun} is empty: add {}, with a name and a schema", Quoted(key));
        wrong(findings, holder.outer.span, message).api_misses(Parameter::outer(holder).then(key));
        return false;
    }
    let is_bare_schema = holder.is_nested() && holder.schema().is_none() && sniff::is_schema(holder.node);
    if placement.kind == Kind::JsonSchema && is_bare_schema && !placement.is_foreign {
        let message = "`json_schema` holds the schema itself: put it under `schema`, beside `name` and `strict`";
        wrong(findings, holder.node.span, message.to_owned());
        return false;
    }
    true
}

pub(super) fn check(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    match holder.openai.kind {
        _ if holder.openai.is_foreign => {}
        Kind::Mcp => check_mcp_tool(holder, findings),
        Kind::ToolSearch => {}
        Kind::Custom => check_nesting(holder, findings),
        Kind::Function => {
            check_type(holder, findings);
            check_nesting(holder, findings);
            check_schema_key(holder, findings);
        }
        Kind::JsonSchema => {
            check_type(holder, findings);
            check_nesting(holder, findings);
            check_format_fields(holder, findings);
        }
    }
}

fn check_mcp_tool(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    let placement = holder.openai;
    if placement.is_in_request && placement.has_openai_model && placement.needs_type {
        let kind = if placement.api == Some(Api::Chat) { "chat-tool" } else { "tool" };
        let message =
            format!("a request does not take an MCP tool: `schema-lsp convert --as {kind}` makes a function of it");
        wrong(findings, holder.outer.span, message).api_misses(Parameter::outer(holder).then("type"));
    }
}

fn has_own_type(holder: &Holder<'_>) -> bool {
    holder.outer.text(Type) == Some(holder.openai.kind.key())
}

fn check_type(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    if !holder.openai.needs_type || has_own_type(holder) {
        return;
    }
    let (noun, key) = (noun(holder), holder.openai.kind.key());
    let must_nest = holder.openai.api == Some(Api::Chat) && !holder.is_nested();
    let change = match (holder.is_tool(), must_nest) {
        (true, true) => changes::add_function_type_and_nest,
        (true, false) => changes::add_function_type,
        (false, true) => changes::add_format_type_and_nest,
        (false, false) => changes::add_format_type,
    };
    let nesting = if must_nest { format!(", and move the other fields into `{key}`") } else { String::new() };
    let fix = exact_fix(format!("Write `\"type\": \"{key}\"`{nesting}"), change);
    match holder.outer.get(Type) {
        None => {
            let message = format!("the {noun} has no `type`: add `\"type\": \"{key}\"`{nesting}");
            wrong(findings, holder.outer.span, message).api_misses(Parameter::outer(holder).then("type")).fix(fix)
        }
        Some(written) => {
            let written_type = Quoted(&written.to_string()).to_string();
            let message = format!("a {noun} like this cannot have the type {written_type}: write `\"{key}\"`{nesting}");
            wrong(findings, written.span, message).suggest(fix)
        }
    };
}

fn check_nesting(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    let Some(api) = holder.openai.api.filter(|_| !holder.openai.is_misplaced) else { return };
    let (noun, key) = (noun(holder), holder.openai.kind.key());
    match (api, holder.outer.entry(key).filter(|_| holder.is_nested())) {
        // Without its type, the finding about that one says to nest it.
        (Api::Chat, None) if has_own_type(holder) => {
            let message = format!(
                "this {noun} is flat as for Responses, but the request is for Chat Completions: \
                 move its fields into `{key}`"
            );
            wrong(findings, holder.outer.span, message)
                .api_misses(Parameter::outer(holder).then(key))
                .fix(exact_fix(format!("Move the fields into `{key}`"), changes::nest));
        }
        (Api::Chat, _) | (_, None) => {}
        (Api::LegacyFunctions, Some(nested)) => {
            let message = "`functions` takes only a name, a description and parameters: move this tool to `tools`";
            wrong(findings, nested.key_span, message.to_owned()).api_misses(Parameter::outer(holder).then("name"));
        }
        (_, Some(nested)) => {
            let message = format!(
                "this {noun} is nested as for Chat Completions, but the request is for {}: \
                 move the fields of `{key}` up beside `type`",
                api.name()
            );
            wrong(findings, nested.key_span, message)
                .api_misses(Parameter::outer(holder).then("name"))
                .fix(exact_fix("Move the fields up beside `type`", changes::flatten));
        }
    }
}

/// The member that was meant as a function's `parameters`.
pub fn stray_schema<'d>(holder: &Holder<'d>) -> Option<&'d Member> {
    let keys = ["parameters", "input_schema", "inputSchema", "schema", "arguments", "params"];
    let mut members = holder.node.members().iter().chain(holder.outer.members());
    members.find(|member| holder.schema().is_none() && keys.contains(&&*member.key) && member.value.is_object())
}

fn check_schema_key(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    if let Some(stray) = stray_schema(holder) {
        let message = format!("{} is not read here: put the schema in `parameters`, beside `name`", Quoted(&stray.key));
        wrong(findings, stray.key_span, message).warning_if(true);
    }
}

fn check_format_fields(holder: &Holder<'_>, findings: &mut Vec<Finding>) {
    let is_field = |member: &Member| FORMAT_FIELDS.contains(&&*member.key);
    if holder.schema().is_none() {
        wrong(findings, holder.node.span, "the format has no schema: add `schema`".to_owned())
            .api_misses(Parameter::field(holder, "schema"));
    }
    let is_type_in_place = |member: &Member| member.keyword == Type && !holder.is_nested();
    for member in holder.node.members().iter().filter(|member| !is_field(member) && !is_type_in_place(member)) {
        unknown_key(member, Parameter::field(holder, &member.key), findings);
    }
    let is_own = |member: &Member| member.keyword == Type || member.key == "json_schema";
    // Flattening a format puts what stands beside `json_schema` in its right place.
    let stays_nested = matches!(holder.openai.api, None | Some(Api::Chat));
    for member in holder.outer.members().iter().filter(|member| holder.is_nested() && !is_own(member)) {
        let parameter = Parameter::outer(holder).then(&member.key);
        if !is_field(member) {
            unknown_key(member, parameter, findings);
        } else if stays_nested {
            wrong(
                findings,
                member.key_span,
                format!("{} belongs inside `json_schema`: move it there", Quoted(&member.key)),
            )
            .api_does_not_know(parameter)
            .suggest(exact_fix("Move it into `json_schema`", changes::move_fields_in));
        }
    }
}

pub(super) fn unknown_key(member: &Member, parameter: Parameter, findings: &mut Vec<Finding>) {
    wrong(findings, member.key_span, format!("this format has no field {}: remove it", Quoted(&member.key)))
        .api_does_not_know(parameter);
}

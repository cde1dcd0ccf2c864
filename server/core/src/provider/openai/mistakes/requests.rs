//! What a request holds around its formats and tools.

use super::names;
use super::prelude::*;
use super::shapes::unknown_key;
use crate::provider::openai::changes;
use crate::provider::openai::envelope::{Envelopes, Misplaced, Placement};
use crate::schema::sniff;

const MOST_TOOLS: usize = 128;

pub(super) fn check(envelopes: &Envelopes<'_>, mistakes: &mut Vec<Mistake>) {
    for misplaced in &envelopes.misplaced {
        report_misplaced(misplaced, mistakes);
    }
    for &(member, parameter) in &envelopes.malformed {
        report_malformed(member, parameter, mistakes);
    }
    for &(format, placement) in &envelopes.other_formats {
        check_other_format(format, placement, mistakes);
    }
    for &(namespace, placement) in &envelopes.namespaces {
        check_namespace(namespace, placement, mistakes);
    }
    for &(list, placement) in &envelopes.tool_lists {
        check_tool_count(list, placement, mistakes);
    }
}

fn report_misplaced(&Misplaced { request, member, api }: &Misplaced<'_>, mistakes: &mut Vec<Mistake>) {
    let key = &*member.key;
    let mistake = wrong(mistakes, member.key_span, format!("a request for {} has no `{key}`", api.name()));
    mistake.site = request.span;
    mistake.advise(match (key, api) {
        ("functions", _) => "list them in `tools`, each with `\"type\": \"function\"`",
        (_, Api::Realtime) => "it takes no format, so use a function tool",
        (_, Api::Responses | Api::Agents) => "put the format in `text.format`",
        (_, Api::Chat | Api::LegacyFunctions) => "put the format in `response_format`",
    });
    let text_has_room = request.field("text").is_none_or(|text| text.is_object() && text.field("format").is_none());
    let is_only_format = member.value.members().len() == 1 && request.field("response_format").is_none();
    // The API is only inferred from the other fields, and the mistake could be in those.
    let guessed = |title, change| EnvelopeFix::new(title, change).unsafe_if(true);
    match (key, api) {
        ("response_format", Api::Responses) => {
            let fix = guessed("Move the format to `text.format`", changes::move_format_to_text);
            mistake.fix(text_has_room.then_some(fix)).api_error(
                "Unsupported parameter: 'response_format'. In the Responses API, this parameter has moved to 'text.format'",
            );
        }
        ("text", Api::Chat) => {
            let fix = guessed("Move the format to `response_format`", changes::move_format_from_text);
            mistake.fix(is_only_format.then_some(fix));
        }
        _ => {}
    }
}

fn report_malformed(member: &Member, parameter: &str, mistakes: &mut Vec<Mistake>) {
    let problem = match parameter {
        "text" => {
            wrong(mistakes, member.key_span, "`text` holds a format's fields").advise("move them into `text.format`");
            return;
        }
        "tools" => "`tools` holds an object, but needs a list of tools".to_owned(),
        _ => format!("`{parameter}` holds a string, but needs an object with a `type`"),
    };
    wrong(mistakes, member.value.span, problem).api_finds_wrong_type(Parameter::named(parameter));
}

fn check_other_format(format: &Node, placement: Placement<'_>, mistakes: &mut Vec<Mistake>) {
    const TYPES: &str = "write `json_schema`, `json_object` or `text`";
    let parameter = || Parameter::of(format, placement);
    let Some(kind) = format.get(Type) else {
        wrong(mistakes, format.span, "the format has no `type`").advise(TYPES).api_misses(parameter().then("type"));
        return;
    };
    if kind.as_str() == Some("json_object") {
        mistakes
            .push_mut(Mistake::new(Construct::JsonMode, kind.span, "`json_object` mode promises only valid JSON"))
            .advise("use a strict `json_schema` format to get the fields too");
        for member in format.members().iter().filter(|member| placement.is_in_request && member.keyword != Type) {
            unknown_key(member, parameter().then(&member.key), mistakes);
        }
    } else if sniff::is_schema(format) {
        wrong(mistakes, kind.span, "this is a schema where a format belongs")
            .advise("`schema-lsp convert --as` puts a format around it");
    } else {
        wrong(mistakes, kind.span, format!("a format cannot have the type {}", Quoted(&kind.to_string())))
            .advise(TYPES);
    }
}

fn check_namespace(namespace: &Node, placement: Placement<'_>, mistakes: &mut Vec<Mistake>) {
    let parameter = |key| Parameter::of(namespace, placement).then(key);
    if let Some(api) = placement.api.filter(|&api| api != Api::Responses) {
        let problem = format!("only Responses has namespaces, and this request is for {}", api.name());
        wrong(mistakes, namespace.span, problem).advise("list the tools directly");
        return;
    }
    names::check_name(namespace, "namespace", names::OF_TOOLS, || parameter("name"), mistakes);
    if !namespace.has(Description) {
        wrong(mistakes, namespace.span, "the namespace has no description")
            .advise("add `description`")
            .api_misses(parameter("description"));
    }
}

fn check_tool_count(list: &Node, placement: Placement<'_>, mistakes: &mut Vec<Mistake>) {
    let tools = list.elements();
    // A client chooses which of an MCP server's tools to send.
    let is_mcp_listing = || tools.iter().all(|tool| tool.field("inputSchema").is_some());
    if tools.len() <= MOST_TOOLS || placement.is_foreign || is_mcp_listing() {
        return;
    }
    let is_for_chat = match placement.api {
        Some(api) => matches!(api, Api::Chat | Api::LegacyFunctions),
        None => tools.iter().any(|tool| tool.field("function").is_some() || !tool.has(Type)),
    };
    let key = if placement.api == Some(Api::LegacyFunctions) { "functions" } else { "tools" };
    let problem = format!("there are {} tools, over the limit of {MOST_TOOLS}", tools.len());
    mistakes
        .push_mut(Mistake::new(Construct::TooManyTools, list.span, problem))
        .advise("send fewer in one request")
        .api_finds_invalid(Parameter::named(key), "array too long")
        .warning_if(!is_for_chat);
}

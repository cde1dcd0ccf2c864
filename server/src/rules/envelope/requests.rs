//! What a request holds around its formats and tools.

use super::parameter::Parameter;
use super::shapes::{unknown_key, wrong};
use super::{changes, exact_fix, names};
use crate::profile::Profile;
use crate::rules::Finding;
use crate::rules::Severity::Hint;
use crate::rules::prelude::*;
use crate::schema::envelope::openai::{Api, Misplaced, Placement, Surroundings};
use crate::schema::sniff;

pub static JSON_MODE: Rule = Rule {
    code: "json-mode",
    severity: Hint,
    summary: "A request uses `json_object` mode",
    manual: r#"
JSON mode promises only that the answer parses. A `json_schema` format with `"strict": true` also promises its fields
and their types.
"#,
    evidence: &[evidence::GUIDE],
    check: None,
};

pub static TOO_MANY_TOOLS: Rule = Rule {
    code: "too-many-tools",
    severity: Error,
    summary: "A request has more than 128 tools",
    manual: r#"
Chat Completions refuses more than 128 tools. It is not confirmed that the other APIs do, so there it is a warning.
"#,
    evidence: &[evidence::SPECIFICATION],
    check: None,
};

pub(super) fn check(surroundings: &Surroundings<'_>, profile: &Profile, findings: &mut Vec<Finding>) {
    for misplaced in &surroundings.misplaced {
        report_misplaced(misplaced, findings);
    }
    for &(member, parameter) in &surroundings.malformed {
        report_malformed(member, parameter, findings);
    }
    for &(format, placement) in &surroundings.other_formats {
        check_other_format(format, placement, findings);
    }
    for &(namespace, placement) in &surroundings.namespaces {
        check_namespace(namespace, placement, profile, findings);
    }
    for &(list, placement) in &surroundings.tool_lists {
        check_tool_count(list, placement, profile, findings);
    }
}

fn report_misplaced(&Misplaced { request, member, api }: &Misplaced<'_>, findings: &mut Vec<Finding>) {
    let key = &*member.key;
    let advice = match (key, api) {
        ("functions", _) => "list them in `tools`, each with `\"type\": \"function\"`",
        (_, Api::Realtime) => "it takes no format, so use a function tool",
        (_, Api::Responses | Api::Agents) => "put the format in `text.format`",
        (_, Api::Chat | Api::LegacyFunctions) => "put the format in `response_format`",
    };
    let finding = wrong(findings, member.key_span, format!("a request for {} has no `{key}`: {advice}", api.name()));
    finding.site = request.span;
    let text_has_room = request.field("text").is_none_or(|text| text.is_object() && text.field("format").is_none());
    let is_only_format = member.value.members().len() == 1 && request.field("response_format").is_none();
    // These are unsafe because the API is only inferred from the other fields, and the mistake could be in those.
    match (key, api) {
        ("response_format", Api::Responses) => {
            let fix = exact_fix("Move the format to `text.format`", changes::move_format_to_text).unsafe_if(true);
            finding.fix(text_has_room.then_some(fix)).api_error(
                "Unsupported parameter: 'response_format'. In the Responses API, this parameter has moved to 'text.format'",
            );
        }
        ("text", Api::Chat) => {
            let fix = exact_fix("Move the format to `response_format`", changes::move_format_from_text).unsafe_if(true);
            finding.fix(is_only_format.then_some(fix));
        }
        _ => {}
    }
}

fn report_malformed(member: &Member, parameter: &str, findings: &mut Vec<Finding>) {
    let message = match parameter {
        "text" => {
            wrong(findings, member.key_span, "`text` holds a format's fields: move them into `text.format`".to_owned());
            return;
        }
        "tools" => "`tools` holds an object, but needs a list of tools".to_owned(),
        _ => format!("`{parameter}` holds a string, but needs an object with a `type`"),
    };
    wrong(findings, member.value.span, message).api_finds_wrong_type(Parameter::named(parameter));
}

fn check_other_format(format: &Node, placement: Placement<'_>, findings: &mut Vec<Finding>) {
    let parameter = || Parameter::of(format, placement);
    let Some(kind) = format.get(Type) else {
        wrong(
            findings,
            format.span,
            "the format has no `type`: write `json_schema`, `json_object` or `text`".to_owned(),
        )
        .api_misses(parameter().then("type"));
        return;
    };
    if kind.as_str() != Some("json_object") {
        let message = if sniff::is_schema(format) {
            "this is a schema where a format belongs: `schema-lsp convert --as` puts a format around it".to_owned()
        } else {
            format!(
                "a format cannot have the type {}: write `json_schema`, `json_object` or `text`",
                Quoted(&kind.to_string())
            )
        };
        wrong(findings, kind.span, message);
        return;
    }
    let message =
        "`json_object` mode promises only valid JSON: use a strict `json_schema` format to get the fields too";
    findings.push(Finding::new(&JSON_MODE, kind.span, message.to_owned()));
    for member in format.members().iter().filter(|member| placement.is_in_request && member.keyword != Type) {
        unknown_key(member, parameter().then(&member.key), findings);
    }
}

fn check_namespace(namespace: &Node, placement: Placement<'_>, profile: &Profile, findings: &mut Vec<Finding>) {
    let parameter = |key| Parameter::of(namespace, placement).then(key);
    if let Some(api) = placement.api.filter(|&api| api != Api::Responses) {
        let message =
            format!("only Responses has namespaces, and this request is for {}: list the tools directly", api.name());
        wrong(findings, namespace.span, message);
        return;
    }
    let lengths = [profile.limits.documented_tool_name, profile.limits.tool_name];
    names::check_name(namespace, "namespace", lengths, || parameter("name"), findings);
    if !namespace.has(Description) {
        wrong(findings, namespace.span, "the namespace has no description: add `description`".to_owned())
            .api_misses(parameter("description"));
    }
}

fn check_tool_count(list: &Node, placement: Placement<'_>, profile: &Profile, findings: &mut Vec<Finding>) {
    let (tools, limit) = (list.elements(), profile.limits.tools);
    // A client chooses which of an MCP server's tools to send.
    if tools.len() <= limit || placement.is_foreign || tools.iter().all(|tool| tool.field("inputSchema").is_some()) {
        return;
    }
    let is_for_chat = match placement.api {
        Some(api) => matches!(api, Api::Chat | Api::LegacyFunctions),
        None => tools.iter().any(|tool| tool.field("function").is_some() || !tool.has(Type)),
    };
    let key = if placement.api == Some(Api::LegacyFunctions) { "functions" } else { "tools" };
    let message = format!("there are {} tools, over the limit of {limit}: send fewer in one request", tools.len());
    findings
        .push_mut(Finding::new(&TOO_MANY_TOOLS, list.span, message))
        .api_finds_invalid(Parameter::named(key), "array too long")
        .warning_if(!is_for_chat);
}

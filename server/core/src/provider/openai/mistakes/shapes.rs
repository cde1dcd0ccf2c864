//! The fields of a format or a tool, and how they are nested.

use super::prelude::*;
use crate::provider::Holder;
use crate::provider::openai::changes::{self, FORMAT_FIELDS};
use crate::provider::openai::envelope::misspelt_type_key;
use crate::schema::sniff;
use crate::schema::spelling::is_one_keystroke_from;
use crate::schema::vocabulary::DEFINITIONS;

/// Whether there is enough of a format or a tool to check its fields.
pub(super) fn check_presence(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) -> bool {
    let (key, placement) = (key_of(holder.kind), holder.placement);
    let lacks_body =
        !holder.is_nested() && holder.outer.members().iter().all(|member| member.keyword == Type || member.key == key);
    if placement.api == Some(Api::Chat) && lacks_body {
        wrong(mistakes, holder.outer.span, format!("the {} is empty", noun(holder)))
            .advise(format!("add {}, with a name and a schema", Quoted(key)))
            .api_misses(Parameter::outer(holder).then(key));
        return false;
    }
    let is_bare_schema = holder.is_nested() && holder.schema().is_none() && sniff::is_schema(holder.node);
    if holder.kind == Kind::AnswerFormat && is_bare_schema && !placement.is_foreign {
        wrong(mistakes, holder.node.span, "`json_schema` holds the schema itself")
            .advise("put it under `schema`, beside `name` and `strict`");
        return false;
    }
    true
}

pub(super) fn check(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    match holder.kind {
        _ if holder.placement.is_foreign => {}
        Kind::Mcp => check_mcp_tool(holder, mistakes),
        Kind::ToolSearch => {}
        Kind::Custom => check_nesting(holder, mistakes),
        Kind::Function => {
            check_type(holder, mistakes);
            check_nesting(holder, mistakes);
            check_schema_key(holder, mistakes);
        }
        Kind::AnswerFormat => {
            check_type(holder, mistakes);
            check_nesting(holder, mistakes);
            check_format_fields(holder, mistakes);
        }
    }
}

fn check_mcp_tool(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    let placement = holder.placement;
    if placement.is_in_request && placement.has_openai_model && placement.needs_type {
        let kind = if placement.api == Some(Api::Chat) { "chat-tool" } else { "tool" };
        wrong(mistakes, holder.outer.span, "a request does not take an MCP tool")
            .advise(format!("`schema-lsp convert --as {kind}` makes a function of it"))
            .api_misses(Parameter::outer(holder).then("type"));
    }
}

fn has_own_type(holder: &Placed<'_>) -> bool {
    holder.outer.text(Type) == Some(key_of(holder.kind))
}

fn check_type(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    if !holder.placement.needs_type || has_own_type(holder) {
        return;
    }
    let (noun, key) = (noun(holder), key_of(holder.kind));
    let must_nest = holder.placement.api == Some(Api::Chat) && !holder.is_nested();
    let change = match (holder.is_tool(), must_nest) {
        (true, true) => changes::add_function_type_and_nest,
        (true, false) => changes::add_function_type,
        (false, true) => changes::add_format_type_and_nest,
        (false, false) => changes::add_format_type,
    };
    let nesting = if must_nest { format!(", and move the other fields into `{key}`") } else { String::new() };
    let fix = EnvelopeFix::new(format!("Write `\"type\": \"{key}\"`{nesting}"), change);
    match holder.outer.get(Type) {
        None if let Some(member) = misspelt_type_key(holder.outer) => {
            wrong(mistakes, member.key_span, format!("the {noun} has no `type`, but has {}", Quoted(&member.key)))
                .advise("did you mean `type`?")
                .api_misses(Parameter::outer(holder).then("type"))
                .suggest(EnvelopeFix::new("Change it to `type`", changes::respell_type_key))
        }
        None => wrong(mistakes, holder.outer.span, format!("the {noun} has no `type`"))
            .advise(format!("add `\"type\": \"{key}\"`{nesting}"))
            .api_misses(Parameter::outer(holder).then("type"))
            .fix(fix),
        Some(written) => {
            let problem = format!("a {noun} like this cannot have the type {}", Quoted(&written.to_string()));
            wrong(mistakes, written.span, problem).advise(format!("write `\"{key}\"`{nesting}")).suggest(fix)
        }
    };
}

fn check_nesting(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    let Some(api) = holder.placement.api.filter(|_| !holder.placement.is_misplaced) else { return };
    let (noun, key) = (noun(holder), key_of(holder.kind));
    match (api, holder.outer.entry(key).filter(|_| holder.is_nested())) {
        // Without its type, the finding about that one says to nest it.
        (Api::Chat, None) if has_own_type(holder) => {
            let problem = format!("this {noun} is flat as for Responses, but the request is for Chat Completions");
            wrong(mistakes, holder.outer.span, problem)
                .advise(format!("move its fields into `{key}`"))
                .api_misses(Parameter::outer(holder).then(key))
                .fix(EnvelopeFix::new(format!("Move the fields into `{key}`"), changes::nest));
        }
        (Api::Chat, _) | (_, None) => {}
        (Api::LegacyFunctions, Some(nested)) => {
            wrong(mistakes, nested.key_span, "`functions` takes only a name, a description and parameters")
                .advise("move this tool to `tools`")
                .api_misses(Parameter::outer(holder).then("name"));
        }
        (_, Some(nested)) => {
            let problem =
                format!("this {noun} is nested as for Chat Completions, but the request is for {}", api.name());
            let clash = clashing_field(holder);
            wrong(mistakes, nested.key_span, problem)
                .advise(format!("move the fields of `{key}` up beside `type`"))
                .api_misses(Parameter::outer(holder).then("name"))
                .related(clash.map(|member| member.key_span), "this differs from the nested one: keep one of the two")
                .fix(clash.is_none().then(|| EnvelopeFix::new("Move the fields up beside `type`", changes::flatten)));
        }
    }
}

/// A field beside `type` that would be lost if the nested ones moved up.
fn clashing_field<'d>(holder: &Holder<'d>) -> Option<&'d Member> {
    let differs = |member: &&Member| holder.node.field(&member.key).is_some_and(|nested| *nested != member.value);
    holder.outer.members().iter().filter(|member| member.keyword != Type).find(differs)
}

/// The member that was meant as a function's `parameters`, or as a format's `schema`.
pub fn stray_schema<'d>(holder: &Holder<'d>) -> Option<&'d Member> {
    let keys = ["parameters", "input_schema", "inputSchema", "schema", "arguments", "params"];
    let mut members = holder.node.members().iter().chain(holder.outer.members());
    let is_for_schema = |key: &str| keys.contains(&key) || is_one_keystroke_from(key, "parameters");
    members.find(|member| holder.schema().is_none() && member.value.is_object() && is_for_schema(&member.key))
}

fn check_schema_key(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    if let Some(stray) = stray_schema(holder) {
        wrong(mistakes, stray.key_span, format!("{} is not read here", Quoted(&stray.key)))
            .advise("put the schema in `parameters`, beside `name`")
            .warning_if(true);
    }
}

fn check_format_fields(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    let is_field = |member: &Member| FORMAT_FIELDS.contains(&&*member.key);
    let stray = stray_schema(holder).filter(|stray| !is_field(stray)).map(|stray| stray.key_span);
    if holder.schema().is_none() && stray.is_none() {
        wrong(mistakes, holder.node.span, "the format has no schema")
            .advise("add `schema`")
            .api_misses(Parameter::field(holder, "schema"));
    }
    let unknown = |member: &Member, parameter, mistakes: &mut Vec<Mistake>| {
        let mistake = unknown_key(member, parameter, mistakes);
        if stray == Some(member.key_span) {
            mistake.advise("put the schema in `schema`, beside `name`");
        } else if DEFINITIONS.has(member.keyword) || matches!(member.keyword, Properties | Required) {
            mistake.advise("move it into `schema`");
        }
    };
    let is_type_in_place = |member: &Member| member.keyword == Type && !holder.is_nested();
    for member in holder.node.members().iter().filter(|member| !is_field(member) && !is_type_in_place(member)) {
        unknown(member, Parameter::field(holder, &member.key), mistakes);
    }
    let is_own = |member: &Member| member.keyword == Type || member.key == "json_schema";
    // Flattening a format puts what stands beside `json_schema` in its right place.
    let stays_nested = matches!(holder.placement.api, None | Some(Api::Chat));
    for member in holder.outer.members().iter().filter(|member| holder.is_nested() && !is_own(member)) {
        let parameter = Parameter::outer(holder).then(&member.key);
        if !is_field(member) {
            unknown(member, parameter, mistakes);
        } else if stays_nested {
            wrong(mistakes, member.key_span, format!("{} belongs inside `json_schema`", Quoted(&member.key)))
                .advise("move it there")
                .api_does_not_know(parameter)
                .suggest(EnvelopeFix::new("Move it into `json_schema`", changes::move_fields_in));
        }
    }
}

pub(super) fn unknown_key<'m>(
    member: &Member,
    parameter: Parameter,
    mistakes: &'m mut Vec<Mistake>,
) -> &'m mut Mistake {
    wrong(mistakes, member.key_span, format!("this format has no field {}", Quoted(&member.key)))
        .advise("remove it")
        .api_does_not_know(parameter)
}

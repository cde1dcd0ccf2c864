//! `@openai/agents`.

use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::{ContentEncoding, Format};
use schema_lsp_core::syntax::Node;

use super::{is_json_schema, openai};
use crate::eval::{Call, Value};
use crate::generators::literal;
use crate::generators::repairs::{self, Repair};
use crate::generators::zod::{self, Options};
use crate::project::{Package, Version};
use crate::reader::Reader;
use crate::sdks::literals::Api;
use crate::sdks::request::client_provider;
use crate::sdks::{
    Channel, Payload, Provider, Sdk, generates_nothing, options_of, text_option, tools_in, variable_name,
};

pub const SDK: Sdk = Sdk {
    words: &["@openai/agents"],
    names: &["tool", "handoff", "Agent", "create", "RealtimeAgent", "asTool"],
    read,
    generate: generates_nothing,
};

const AGENTS: Package = Package::node("@openai/agents");
const TOOL_REPAIRS: [Repair; 5] = [
    Repair::InlineRoot,
    Repair::CloseDeclared,
    Repair::Drop(&[ContentEncoding]),
    Repair::DropIf(Format, |format| format.starts_with("base64")),
    Repair::DropNullDefault,
];

fn is_ours(value: Value<'_>) -> bool {
    value.package().is_some_and(|package| package.starts_with("@openai/agents"))
}

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if !is_ours(call.callee) {
        return;
    }
    if matches!(name, "tool" | "handoff" | "asTool") {
        return send_tool(reader, Provider::OpenAi, call);
    }
    let options = options_of(reader, call, 0);
    let provider = Provider::of_options(reader, reader.field(options, "model"), |model| provider_of(reader, model))
        .unwrap_or(Provider::OpenAi);
    let channel = Channel { via: "Agent", provider };
    for output in
        reader.choices(reader.field(options, "outputType")).into_iter().filter(|output| output.text().is_none())
    {
        if let Value::Object(_) = output {
            channel.literal(reader, output, false, Api::Any);
            continue;
        }
        let schema = repairs::apply(
            reader,
            generated(reader, output),
            &[Repair::InlineRoot, Repair::RequireNullable, Repair::DropNullDefault],
        );
        // Where `openai` would throw, it is sent with `strict: false`.
        let is_lax = walk::any_node(&schema, |node| {
            openai::refused(node).is_some() || repairs::optional_properties(node).next().is_some()
        });
        let is_whole = !walk::any_node(&schema, |node| reader.notes_of(node).any(|note| note.hides_something()));
        channel.format(
            reader,
            Payload::new(schema, (is_lax || is_whole).then_some(!is_lax))
                .listed_as(variable_name(options, Some("outputType"))),
        );
    }
    // A tool is listed where it is made, so an agent only matters where it is not OpenAI's.
    for (_, tool) in tools_in(
        reader,
        options
            .get("tools")
            .filter(|_| provider != Provider::OpenAi)
            .map_or(Value::Absent, |it| reader.force(it.value)),
    ) {
        tool.as_call()
            .filter(|call| is_ours(call.callee))
            .into_iter()
            .for_each(|tool| send_tool(reader, provider, tool));
    }
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Provider {
    match model.as_call().filter(|call| call.callee.package().is_some()) {
        Some(call) if call.callee.name().is_some_and(|name| name.starts_with("OpenAI")) => {
            let name = reader.positional(call.arguments, 1);
            Provider::of_options(reader, reader.positional(call.arguments, 0), |client| {
                client_provider(reader, client, name)
            })
            .unwrap_or(Provider::OpenAi)
        }
        Some(_) => Provider::Unknown,
        None => {
            Some(Provider::of_name(model)).filter(|&provider| provider != Provider::Unknown).unwrap_or(Provider::OpenAi)
        }
    }
}

fn generated<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> Node {
    if is_json_schema(value) {
        literal::json(reader, value, reader.site)
    } else {
        zod::schema(reader, value, reader.site, Options { tags_as_any_of: true, ..Options::OUTPUT })
    }
}

fn send_tool<'a>(reader: &Reader<'_, 'a>, provider: Provider, call: Call<'a>) {
    let Some(via @ ("tool" | "handoff" | "asTool")) = call.callee.name() else { return };
    let options = options_of(reader, call, usize::from(via == "handoff"));
    let strict = reader.flag(reader.field(options, "strict"), Some(true));
    for parameters in reader.choices(reader.field(options, if via == "handoff" { "inputType" } else { "parameters" })) {
        let mut schema = generated(reader, parameters);
        if strict == Some(true) {
            let has_optional = walk::any_node(&schema, |node| repairs::optional_properties(node).next().is_some());
            let requires = if !has_optional || reader.has(AGENTS, Version(0, 4, 0)) {
                Repair::RequireAll
            } else {
                Repair::RequireNullable
            };
            schema = repairs::apply(reader, repairs::apply(reader, schema, &TOOL_REPAIRS), &[Repair::Close, requires]);
        }
        // The SDK cleans the name.
        Channel { via, provider }.tool(
            reader,
            call.place,
            Payload::new(schema, strict).listed_as(text_option(reader, options, "name").map(|(name, _)| name)),
        );
    }
}

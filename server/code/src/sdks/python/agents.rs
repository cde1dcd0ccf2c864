//! The OpenAI Agents SDK.

use schema_lsp_core::syntax::Keyword::Type;
use schema_lsp_core::syntax::Node;

use super::Decorated;
use crate::eval::{Call, Value};
use crate::generators::pydantic::{self, ClassKind};
use crate::generators::repairs::{self, OnRecursion, Repair};
use crate::generators::{literal, wrapped};
use crate::project::{Package, Version};
use crate::reader::{Gap, Reader};
use crate::sdks::request::client_provider;
use crate::sdks::{Channel, Payload, Provider, Sdk, text_option, tools_in};

pub const SDK: Sdk = Sdk {
    title: "the Agents SDK",
    words: &[
        "function_tool",
        "FunctionTool",
        "output_type",
        "input_type",
        "as_tool",
        "agents.decorators",
        "AgentOutputSchema",
    ],
    names: &[
        "function_tool",
        "tool",
        "FunctionTool",
        "Agent",
        "SandboxAgent",
        "RealtimeAgent",
        "clone",
        "handoff",
        "realtime_handoff",
        "as_tool",
        "AgentOutputSchema",
    ],
    read,
    generate,
};

const AGENTS: Package = Package::python("openai-agents");
const THROWS: Repair = Repair::ThrowIf("the Agents SDK", |node| {
    repairs::is_map(node).then_some("a dict with free-form keys, unless strict mode is off")
});

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if !call.callee.is_from("agents") && (name != "as_tool" || call.arguments.get("parameters").is_none()) {
        return;
    }
    let by_default = Channel { via: name, provider: Provider::OpenAi };
    match name {
        "Agent" | "SandboxAgent" | "RealtimeAgent" | "clone" => {
            let model = call.arguments.get("model").map(|model| reader.force(model.value));
            let model = model
                .or_else(|| Some(reader.field(crate::sdks::constructor_of(call.callee)?.arguments, "model")))
                .unwrap_or(Value::Absent);
            let provider =
                Provider::of_options(reader, model, |model| provider_of(reader, model)).unwrap_or(Provider::OpenAi);
            for output in reader.choices(reader.field(call.arguments, "output_type")) {
                send_output(reader, Channel { via: "Agent", provider }, output, call);
            }
            // A tool is listed where it is made, so an agent only matters where it is not OpenAI's.
            for (_, tool) in tools_in(
                reader,
                call.arguments
                    .get("tools")
                    .filter(|_| provider != Provider::OpenAi)
                    .map_or(Value::Absent, |it| reader.force(it.value)),
            ) {
                tool.as_call().into_iter().for_each(|tool| send_tool(reader, provider, tool));
            }
        }
        "AgentOutputSchema" => send_output(
            reader,
            by_default,
            reader.term(call.callee, crate::eval::Step::Call(call.arguments), call.place),
            call,
        ),
        "handoff" | "realtime_handoff" | "as_tool" => {
            let key = if name == "as_tool" { "parameters" } else { "input_type" };
            for input in reader.choices(call.arguments.get(key).map_or(Value::Absent, |it| reader.force(it.value))) {
                let payload = strict_if(reader, pydantic::schema(reader, input, call.place), Some(true));
                by_default.tool(reader, call.place, payload.listed_as(pydantic::name_of(reader, input)));
            }
        }
        _ => send_tool(reader, Provider::OpenAi, call),
    }
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Provider {
    match model.as_call().filter(|call| call.callee.is_from("agents")) {
        Some(call) if call.callee.name().is_some_and(|name| name.starts_with("OpenAI")) => {
            let (name, client) =
                (reader.argument(call.arguments, 0, "model"), reader.argument(call.arguments, 1, "openai_client"));
            Provider::of_options(reader, client, |client| client_provider(reader, client, name))
                .unwrap_or(Provider::OpenAi)
        }
        Some(call) => Provider::of_names(reader, reader.argument(call.arguments, 0, "model")),
        None if matches!(model, Value::Instance(_)) => Provider::Unknown,
        // A name that is not known goes to the default provider.
        None => {
            Some(Provider::of_name(model)).filter(|&provider| provider != Provider::Unknown).unwrap_or(Provider::OpenAi)
        }
    }
}

fn send_tool<'a>(reader: &Reader<'_, 'a>, provider: Provider, call: Call<'a>) {
    if call.callee.is("agents", "FunctionTool") {
        let schema = literal::json(reader, reader.argument(call.arguments, 2, "params_json_schema"), call.place);
        let payload =
            strict_if(reader, schema, reader.flag(reader.field(call.arguments, "strict_json_schema"), Some(true)));
        let (name, place) = text_option(reader, call.arguments, "name").unzip();
        return Channel { via: "FunctionTool", provider }.tool(
            reader,
            call.place,
            payload.named(name, place.unwrap_or(call.place)),
        );
    }
    let Some(tool) = Decorated::of(reader, call)
        .filter(|tool| tool.decorator.is("agents", "function_tool") || tool.decorator.is("agents", "tool"))
    else {
        return;
    };
    let schema = tool.signature_after_context(reader, &["RunContextWrapper", "ToolContext"], false);
    let (name, place) = tool.name(reader, "name_override");
    let payload = strict_if(reader, schema, reader.flag(reader.field(tool.options, "strict_mode"), Some(true)));
    Channel { via: "function_tool", provider }.tool(reader, call.place, payload.named(name, place));
}

fn send_output<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, output: Value<'a>, call: Call<'a>) {
    let wrapper = output.as_call().filter(|call| call.callee.is("agents", "AgentOutputSchema"));
    let strict = wrapper
        .map_or(Some(true), |call| reader.flag(reader.argument(call.arguments, 1, "strict_json_schema"), Some(true)));
    let output =
        wrapper.map_or(output, |call| reader.settled(reader.argument(call.arguments, 0, "output_type"), Gap::Schema));
    if output.is("builtins", "str") || output.is_nothing() {
        return;
    }
    let schema = pydantic::schema(reader, output, call.place);
    let is_object = match pydantic::class_kind(reader, output) {
        Some(ClassKind::Model | ClassKind::TypedDict) => true,
        Some(ClassKind::RootModel) => schema.text(Type) == Some("object"),
        _ => reader.is_stand_in(&schema),
    };
    let payload = strict_if(reader, if is_object { schema } else { wrapped("response", schema) }, strict);
    channel.send(reader, payload.listed_as(pydantic::name_of(reader, output)), wrapper.map(|call| call.place), false);
}

fn strict_if<'a>(reader: &Reader<'_, 'a>, schema: Node, strict: Option<bool>) -> Payload<'a> {
    Payload::new(if strict == Some(true) { repaired(reader, schema) } else { schema }, strict)
}

fn repaired(reader: &Reader<'_, '_>, mut schema: Node) -> Node {
    if schema.is_object() && (schema.members().is_empty() || schema.field("properties").is_some() && !schema.has(Type))
    {
        schema.set(Type, "object");
    }
    let common = [
        THROWS,
        Repair::Close,
        Repair::RequireAll,
        Repair::DropNullDefault,
        Repair::InlineDescribedRefs(OnRecursion::Wrap),
    ];
    let schema = repairs::apply(reader, schema, &common);
    let schema = if schema.members().len() == 2 {
        repairs::apply(reader, schema, &[Repair::DeclareNothing, Repair::RequireAll])
    } else {
        schema
    };
    let has_one_of = schema_lsp_core::schema::walk::any_node(&schema, |node| node.field("oneOf").is_some());
    if has_one_of && reader.has(AGENTS, Version(0, 4, 0)) {
        repairs::apply(reader, schema, &[Repair::OneOfAsAnyOf])
    } else {
        schema
    }
}

fn generate<'a>(reader: &Reader<'_, 'a>, _: &'a str, call: Call<'a>) -> Option<Node> {
    call.callee
        .is("agents", "ensure_strict_json_schema")
        .then(|| repaired(reader, literal::json(reader, reader.argument(call.arguments, 0, "schema"), call.place)))
}

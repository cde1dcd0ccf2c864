//! Pydantic AI.

use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::*;
use schema_lsp_core::syntax::Node;

use super::{Decorated, is_context, named_by_class};
use crate::eval::{Call, Value};
use crate::generators::repairs::{self, Repair};
use crate::generators::{pydantic, wrapped};
use crate::reader::{Gap, Reader};
use crate::sdks::request::client_provider;
use crate::sdks::{Channel, Payload, Provider, Sdk, constructor_of, first_option, generates_nothing, tools_in};

pub const SDK: Sdk = Sdk {
    title: "pydantic-ai",
    words: &["pydantic_ai", "output_type", "result_type", "tool_plain"],
    names: &["Agent", "tool", "tool_plain", "Tool", "run", "run_sync", "run_stream"],
    read,
    generate: generates_nothing,
};

const FORMATS: [&str; 9] = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const MOVED_TO_DESCRIPTION: &[schema_lsp_core::syntax::Keyword] =
    &[PatternProperties, PropertyNames, MinProperties, MaxProperties, UniqueItems];
const STRICT_REPAIRS: [Repair; 9] = [
    Repair::Drop(&[DefaultValue]),
    Repair::Drop(MOVED_TO_DESCRIPTION),
    Repair::DropIf(Format, |format| !FORMATS.contains(&format)),
    Repair::DropIf(Pattern, repairs::has_lookaround),
    Repair::OneOfAsAnyOf,
    Repair::DeclareNothing,
    Repair::CloseAll,
    Repair::RequireAll,
    Repair::ThrowIf("Pydantic AI", |node| {
        (repairs::is_tuple(node) || has_untyped_items(node)).then_some("a tuple or an untyped list with `strict=True`")
    }),
];

fn has_untyped_items(node: &Node) -> bool {
    node.get(Items)
        .is_some_and(|items| [Type, Ref, AnyOf, OneOf, Enum, Const].iter().all(|&keyword| !items.has(keyword)))
}

/// Whether a subschema keeps Pydantic AI from turning strict mode on by itself.
fn is_unfit(node: &Node) -> bool {
    let has_keyword = [DefaultValue, OneOf, MinLength, MaxLength]
        .iter()
        .chain(MOVED_TO_DESCRIPTION)
        .any(|&keyword| node.has(keyword));
    let has_value = node.text(Format).is_some_and(|format| !FORMATS.contains(&format))
        || node.text(Pattern).is_some_and(repairs::has_lookaround);
    let is_loose = repairs::is_object(node)
        && (repairs::is_map(node) || !node.has(Required) || repairs::optional_properties(node).next().is_some());
    has_keyword || has_value || is_loose || repairs::is_tuple(node) || has_untyped_items(node)
}

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if !call.callee.is_from("pydantic_ai") {
        return;
    }
    let agent = if name == "Agent" {
        Some(call)
    } else {
        constructor_of(call.callee).filter(|it| it.callee.name() == Some("Agent"))
    };
    let model = call
        .arguments
        .get("model")
        .map(|it| reader.force(it.value))
        .or(agent.map(|agent| reader.argument(agent.arguments, 0, "model")));
    let provider = model
        .and_then(|model| Provider::of_options(reader, model, |model| provider_of(reader, model)))
        .unwrap_or(Provider::Unknown);
    let channel = Channel { via: "pydantic_ai", provider };
    if !matches!(name, "Agent" | "run" | "run_sync" | "run_stream") {
        return Decorated::of(reader, call).into_iter().for_each(|tool| send_tool(reader, channel, tool));
    }
    reader
        .choices(first_option(reader, call.arguments, &["output_type", "result_type"]))
        .into_iter()
        .for_each(|output| send_output(reader, channel, output, None));
    for (_, tool) in tools_in(reader, call.arguments.get("tools").map_or(Value::Absent, |it| reader.force(it.value))) {
        let place = tool.place().unwrap_or(call.place);
        match (tool, tool.as_call()) {
            (Value::Function(_), _) => send_tool(
                reader,
                channel,
                Decorated { decorator: Value::Absent, options: reader.collection(&[], place), function: tool, place },
            ),
            (_, Some(made)) if made.callee.is("pydantic_ai", "Tool") => {
                Decorated::of(reader, made).into_iter().for_each(|tool| send_tool(reader, channel, tool))
            }
            _ if tool.package().is_none() => channel.unread_tools(reader, tool),
            _ => {}
        }
    }
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Provider {
    let Some(call) = model.as_call().filter(|call| call.callee.is_from("pydantic_ai")) else {
        return Provider::of_name(model);
    };
    if !call.callee.name().is_some_and(|name| name.starts_with("OpenAI")) {
        return if call.callee.name() == Some("FallbackModel") { Provider::Unknown } else { Provider::Other };
    }
    let (name, server) = (
        reader.argument(call.arguments, 0, "model_name"),
        reader.settled(reader.field(call.arguments, "provider"), Gap::Setting),
    );
    match (server.as_call(), server.text()) {
        (Some(made), _) if let Some(client) = made.arguments.get("openai_client") => {
            client_provider(reader, reader.force(client.value), name)
        }
        (Some(made), _) if matches!(made.callee.name(), Some("OpenAIProvider" | "AzureProvider")) => {
            Provider::of_client(reader, Some(made.arguments), name)
        }
        (_, Some("openai" | "azure")) => Provider::of_client(reader, None, name),
        _ if server.is_nothing() => Provider::of_client(reader, Some(call.arguments), name),
        _ => Provider::Unknown,
    }
}

/// `marker` is the `NativeOutput` or `ToolOutput` around it.
fn send_output<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, output: Value<'a>, marker: Option<Call<'a>>) {
    let own_marker = output.as_call().filter(|call| call.callee.is_from("pydantic_ai") && marker.is_none());
    let members = match (output, own_marker) {
        (_, Some(call)) if matches!(call.callee.name(), Some("NativeOutput" | "ToolOutput")) => {
            reader.choices(reader.positional(call.arguments, 0))
        }
        (_, Some(_)) => return,
        (Value::List(list), _) => list.items.iter().flat_map(|item| reader.choices(reader.force(item.value))).collect(),
        _ => pydantic::union_members(reader, output),
    };
    if !matches!(members[..], [only] if only.identity() == output.identity()) {
        return members.into_iter().for_each(|member| send_output(reader, channel, member, own_marker.or(marker)));
    }
    if output.is_nothing() || output.is("builtins", "str") || output.is_from("pydantic_ai") {
        return;
    }
    let schema = match output {
        Value::Function(closure) => {
            pydantic::signature(reader, closure, |_, annotation| is_context(reader, annotation, &["RunContext"]))
        }
        _ => pydantic::schema(reader, output, reader.site),
    };
    let schema = repairs::apply(reader, schema, &[Repair::InlineRoot]);
    let is_root_model = pydantic::class_kind(reader, output) == Some(pydantic::ClassKind::RootModel);
    let schema = match schema.text(Type) {
        _ if schema.has(Properties) || reader.is_stand_in(&schema) => schema,
        Some(kind) if is_root_model && kind != "object" => reader.throws(
            "Pydantic AI takes only a `RootModel` of an object, and throws: pass the type inside it".to_owned(),
        ),
        _ => wrapped("response", schema),
    };
    let is_tool = marker.is_none_or(|marker| marker.callee.name() != Some("NativeOutput"));
    let payload =
        prepared(reader, schema, marker.map_or(Value::Absent, |marker| reader.field(marker.arguments, "strict")));
    // Only a native output of one type, with no name given, goes under the type's.
    let has_own_name = !is_tool
        && marker.is_some_and(|marker| {
            marker.arguments.get("name").is_none()
                && marker.arguments.is_whole()
                && reader.positional(marker.arguments, 0).identity() == output.identity()
        });
    let payload = if has_own_name {
        named_by_class(reader, payload, output)
    } else {
        payload.listed_as(pydantic::name_of(reader, output))
    };
    channel.send(reader, payload, None, is_tool);
}

fn send_tool<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, tool: Decorated<'a>) {
    let takes_context = tool.decorator.name() == Some("tool");
    let mut schema = tool.signature_after_context(reader, &["RunContext"], takes_context);
    // Even a `Field(…)` with no default counts as one.
    let parameters = tool.closure(reader).map_or(&[][..], |it| &it.frame.module[it.function].parameters);
    let has_default =
        |name: &Node| parameters.iter().any(|it| it.default.is_some() && name.as_str() == Some(it.name.as_str()));
    if schema.list(Required).iter().any(has_default) {
        let required: Vec<Node> = schema.list(Required).iter().filter(|name| !has_default(name)).cloned().collect();
        schema.set(Required, Node::array(required));
    }
    let (name, place) = tool.name(reader, "name");
    channel.tool(reader, tool.place, prepared(reader, schema, reader.field(tool.options, "strict")).named(name, place));
}

fn prepared<'a>(reader: &Reader<'_, 'a>, schema: Node, asked: Value<'a>) -> Payload<'a> {
    let strict = match reader.settled(asked, Gap::Setting) {
        Value::Absent | Value::Null if walk::any_node(&schema, is_unfit) => Some(false),
        Value::Absent | Value::Null => {
            (!walk::any_node(&schema, |node| reader.notes_of(node).any(|note| note.hides_something()))).then_some(true)
        }
        asked => reader.flag(asked, None),
    };
    let schema = if strict == Some(true) { repairs::apply(reader, schema, &STRICT_REPAIRS) } else { schema };
    Payload::new(repairs::apply(reader, schema, &[Repair::WrapDescribedRef]), strict)
}

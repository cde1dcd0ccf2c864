//! MCP servers.

use crate::eval::{Call, Value};
use crate::generators::repairs::{self, Repair};
use crate::generators::zod::{self, Options};
use crate::generators::{literal, object};
use crate::reader::{Gap, Reader};
use crate::sdks::{Channel, Payload, Provider, Sdk, generates_nothing, options_of};

pub const SDK: Sdk = Sdk {
    title: "the MCP SDK",
    words: &["registerTool", "registerAppTool", ".tool("],
    names: &["registerTool", "registerToolTask", "registerAppTool", "tool"],
    read,
    generate: generates_nothing,
};

fn read<'a>(reader: &Reader<'_, 'a>, method: &'a str, mut call: Call<'a>) {
    // This one takes the server first.
    if method == "registerAppTool" {
        call.arguments = reader.collection(call.arguments.items.get(1..).unwrap_or_default(), call.place);
    }
    let argument = |index| reader.settled(reader.positional(call.arguments, index), Gap::Schema);
    // As in `createMcpHandler((server) => …)`, where nothing tells the server's class.
    let is_likely = || {
        call.callee.cause().is_some()
            && call.arguments.items.len() > 2
            && call.place.module.text.to_ascii_lowercase().contains("mcp")
    };
    if !call.callee.is_from("@modelcontextprotocol") && !is_likely() {
        return;
    }
    let shape = match method {
        "registerTool" | "registerToolTask" | "registerAppTool" => {
            reader.field(options_of(reader, call, 1), "inputSchema")
        }
        // The description is optional, and so are the shape and the annotations before the handler.
        _ => {
            let between: Vec<Value<'a>> = (1..call.arguments.items.len().saturating_sub(1)).map(argument).collect();
            let is_annotations = |value: &Value<'a>| matches!(value, Value::Object(all) if all.items.iter().any(|it| matches!(reader.force(it.value), Value::Bool(_) | Value::Text(_))));
            let described = between.len() > 1 && !matches!(between[0], Value::Object(_)) && !zod::is_zod(between[0])
                || between.first().is_some_and(|it| it.opening().is_some());
            between
                .into_iter()
                .skip(usize::from(described))
                .find(|value| !is_annotations(value))
                .unwrap_or(Value::Absent)
        }
    };
    let nothing = || object([("type", "object".into()), ("properties", object([]))]);
    let mut schemas: Vec<_> = reader
        .choices(shape)
        .into_iter()
        .map(|shape| match shape {
            Value::Object(schema) if reader.field(schema, "type").text().is_some() => {
                literal::json(reader, shape, call.place)
            }
            _ => repairs::apply(
                reader,
                zod::schema(reader, shape, call.place, Options { is_draft_7: true, ..Options::INPUT }),
                &[Repair::InlineRoot],
            ),
        })
        .collect();
    schemas.extend(schemas.is_empty().then(nothing));
    for schema in schemas {
        let place = call.arguments.items.first().map_or(call.place, |name| name.place);
        Channel { via: "MCP", provider: Provider::Any }.mcp_tool(
            reader,
            call.place,
            Payload::new(schema, None).named(argument(0).text(), place),
        );
    }
}

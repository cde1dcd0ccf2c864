//! MCP servers: the official SDK, and FastMCP.

use super::{Decorated, is_context};
use crate::eval::{Call, Value};
use crate::generators::literal;
use crate::reader::Reader;
use crate::sdks::{Channel, Payload, Provider, Sdk, first_option, generates_nothing, text_option};

pub const SDK: Sdk = Sdk {
    title: "the MCP SDK",
    words: &[".tool(", ".tool\n", ".tool\r", "add_tool"],
    names: &["tool", "add_tool", "Tool"],
    read,
    generate: generates_nothing,
};

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    let is_ours = |value: Value<'a>| value.is_from("mcp") || value.is_from("fastmcp");
    let channel = Channel { via: "MCP", provider: Provider::Any };
    if name == "Tool" && is_ours(call.callee) {
        let schema = literal::json(
            reader,
            first_option(reader, call.arguments, &["inputSchema", "input_schema", "parameters"]),
            call.place,
        );
        let (name, place) = text_option(reader, call.arguments, "name").unzip();
        return channel.mcp_tool(
            reader,
            call.place,
            Payload::new(schema, None).named(name, place.unwrap_or(call.place)),
        );
    }
    let Some(tool) = Decorated::of(reader, call).filter(|_| name != "Tool") else { return };
    // As in `def register(mcp):`, where nothing tells the server's class.
    let is_called_so = || {
        call.place
            .module
            .text
            .get(call.place.span.range())
            .is_some_and(|text| text.split('(').next().is_some_and(|it| it.contains("mcp")))
    };
    if !is_ours(tool.decorator) && (tool.decorator.cause().is_none() || !is_called_so()) {
        return;
    }
    let (name, place) = tool.name(reader, "name");
    let schema = tool.signature(reader, |_, annotation| is_context(reader, annotation, &["Context"]));
    channel.mcp_tool(reader, call.place, Payload::new(schema, None).named(name, place));
}

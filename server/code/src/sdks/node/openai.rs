//! `openai`, and the schemas that Zod's own functions generate for a literal.

use schema_lsp_core::syntax::Keyword::*;
use schema_lsp_core::syntax::Node;

use crate::eval::{Call, Place, Value};
use crate::generators::repairs::{self, Repair};
use crate::generators::zod::{self, Options};
use crate::project::{Package, Version};
use crate::reader::{Gap, Reader};
use crate::sdks::literals::Api;
use crate::sdks::request::Request;
use crate::sdks::{Channel, Payload, Provider, Sdk, options_of, text_option};

pub const SDK: Sdk = Sdk {
    title: "the OpenAI SDK",
    words: &[
        "openai/helpers",
        "completions.",
        "completions\n",
        "responses.",
        "responses\n",
        "assistants.",
        "zodResponseFormat",
        "zodTextFormat",
        "zodFunction",
    ],
    names: &[
        "create",
        "parse",
        "stream",
        "runTools",
        "zodTextFormat",
        "zodResponseFormat",
        "zodFunction",
        "zodResponsesFunction",
        "standardTextFormat",
        "standardResponseFormat",
        "standardFunction",
        "standardResponsesFunction",
    ],
    read,
    generate,
};

const OPENAI: Package = Package::node("openai");
const SDK_NAME: &str = "the OpenAI SDK";

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if let Some(node) = helper(reader, name, call) {
        return Channel { via: name, provider: Provider::OpenAi }.envelope(
            reader,
            node,
            call.place,
            name.ends_with("Function"),
            Api::Any,
        );
    }
    let Some(request) = Request::of(reader, call) else { return };
    request
        .formats(reader)
        .into_iter()
        .for_each(|format| request.channel().literal(reader, format, false, request.api));
    request.send_tools(reader, |_| request.method == "runTools");
}

fn generate<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) -> Option<Node> {
    let first = reader.positional(call.arguments, 0);
    let is_function = call.callee.imported_name().is_some();
    let options = options_of(reader, call, usize::from(is_function));
    // Other options change the schema in ways that are not followed.
    let has_only =
        |known: &[&str]| options.items.iter().all(|option| option.name().is_some_and(|name| known.contains(&name)));
    match name {
        "toJSONSchema" if (zod::is_zod(call.callee) || !is_function) && has_only(&["io", "target"]) => {
            let schema = if is_function { first } else { call.callee.as_attribute()?.0 };
            let is_input = text_option(reader, options, "io").is_some_and(|(side, _)| side == "input");
            Some(zod::schema(reader, schema, call.place, Options { is_input, ..Options::OUTPUT }))
        }
        "zodToJsonSchema" | "zod-to-json-schema"
            if call.callee.is_from("zod-to-json-schema") && has_only(&["$refStrategy"]) =>
        {
            let is_readable = zod::is_third_version(reader, first, call.place) || first.cause().is_some();
            let points_at_repeats = options.items.is_empty();
            is_readable.then(|| zod::schema(reader, first, call.place, Options { points_at_repeats, ..Options::INPUT }))
        }
        _ => helper(reader, name, call),
    }
}

/// A format or a tool from `openai/helpers`.
fn helper<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) -> Option<Node> {
    let shape = name.strip_prefix("zod").or(name.strip_prefix("standard")).filter(|_| call.callee.is_from("openai"))?;
    let (is_tool, is_nested) = (shape.ends_with("Function"), matches!(shape, "Function" | "ResponseFormat"));
    let (schema, own_name) = if is_tool {
        let options = options_of(reader, call, 0);
        (reader.field(options, "parameters"), text_option(reader, options, "name"))
    } else {
        (
            reader.positional(call.arguments, 0),
            reader.positional(call.arguments, 1).text().zip(call.arguments.items.get(1).map(|it| it.place)),
        )
    };
    let schema = strict_schema(reader, reader.settled(schema, Gap::Schema), call.place, name.starts_with("standard"));
    let (own_name, place) = own_name.unzip();
    let payload = Payload::new(schema, Some(true)).named(own_name, place.unwrap_or(call.place));
    (shape != "RealtimeFunction")
        .then(|| payload.in_envelope(reader, if is_tool { "function" } else { "json_schema" }, is_nested))
}

/// What the SDK makes of a Zod schema. What it throws on is left for the rules to find, which name the field.
pub(super) fn strict_schema<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>, is_input: bool) -> Node {
    if matches!(value, Value::Object(_)) {
        return reader.unread(value, place, "it is not known to be a Zod schema");
    }
    let is_third = zod::is_third_version(reader, value, place);
    let refuses_effects =
        (is_third && reader.has(OPENAI, Version(7, 6, 0)) && reader.depends_on(OPENAI)).then_some(SDK_NAME);
    let schema = zod::schema(
        reader,
        value,
        place,
        Options {
            is_input,
            tags_as_any_of: true,
            refuses_effects,
            omits_any_items: refuses_effects.is_none(),
            ..Options::OUTPUT
        },
    );
    if !is_third && zod::is_zod(value) && !reader.has(OPENAI, Version(6, 7, 0)) {
        return reader.throws("the OpenAI SDK misreads a Zod 4 schema, and sends one that the API refuses".to_owned());
    }
    let has_optional =
        schema_lsp_core::schema::walk::any_node(&schema, |node| repairs::optional_properties(node).next().is_some());
    let requires = if has_optional && !reader.has(OPENAI, Version(5, 0, 0)) {
        Repair::RequireAll
    } else {
        Repair::RequireNullable
    };
    let schema =
        repairs::apply(reader, schema, &[Repair::InlineRoot, Repair::Close, requires, Repair::DropNullDefault]);
    let throws = schema_lsp_core::schema::walk::any_node(&schema, |node| refused(node).is_some());
    if throws && reader.has(OPENAI, if is_third { Version(7, 6, 0) } else { Version(6, 49, 0) }) {
        repairs::apply(reader, schema, &[Repair::ThrowIf(SDK_NAME, refused)])
    } else {
        schema
    }
}

/// What the SDK throws on in a subschema, apart from an optional property.
pub(super) fn refused(node: &Node) -> Option<&'static str> {
    let cases = [
        (repairs::is_map(node), "a record or a loose object"),
        (repairs::is_tuple(node), "a tuple"),
        (node.has(ContentEncoding), "`.base64()`"),
        (node.has(Not), "`z.never()`"),
        (node.list(AllOf).len() > 1, "an intersection, and on several patterns for one string"),
    ];
    cases.into_iter().find_map(|(applies, what)| applies.then_some(what))
}

//! `@openai/agents`.

use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::{ContentEncoding, Format, OneOf, Pattern};
use schema_lsp_core::syntax::Node;

use super::{is_json_schema, openai};
use crate::eval::{Call, Value};
use crate::generators::literal;
use crate::generators::repairs::{self, Repair};
use crate::generators::zod::{self, Options};
use crate::project::{Package, Version};
use crate::reader::{Note, Reader};
use crate::sdks::literals::Api;
use crate::sdks::request::client_provider;
use crate::sdks::{
    Channel, Payload, Provider, Sdk, generates_nothing, options_of, text_option, tools_in, variable_name,
};

pub const SDK: Sdk = Sdk {
    title: "the Agents SDK",
    words: &["@openai/agents"],
    names: &["tool", "handoff", "Agent", "create", "RealtimeAgent", "asTool"],
    read,
    generate: generates_nothing,
};

const AGENTS: Package = Package::node("@openai/agents");
const SDK_NAME: &str = "the Agents SDK";
/// What the fallback throws on is not known of older versions.
const MEASURED: Version = Version(0, 20, 0);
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
        let (schema, conversion) = generated(reader, output);
        let is_whole = !walk::any_node(&schema, |node| reader.notes_of(node).any(|note| note.hides_something()));
        let payload = match conversion {
            Conversion::Helper => Payload::new(schema, is_whole.then_some(true)),
            Conversion::Fallback => Payload::new(schema, Some(false)),
            Conversion::Other => Payload::new(repaired(reader, schema), is_whole.then_some(true)),
        };
        channel.format(reader, payload.listed_as(variable_name(options, Some("outputType"))));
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

/// What made a schema.
enum Conversion {
    /// That of `openai`.
    Helper,
    /// The SDK's own, for an object that the helper throws on.
    Fallback,
    Other,
}

fn generated<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> (Node, Conversion) {
    if is_json_schema(value) {
        return (literal::json(reader, value, reader.site), Conversion::Other);
    }
    let options = Options { tags_as_any_of: true, omits_any_items: false, ..Options::OUTPUT };
    let generate = |options| zod::schema(reader, value, reader.site, options);
    if zod::is_no_object(reader, value, reader.site) {
        let mut schema = generate(Options { is_input: true, ..options });
        if repairs::is_object(&schema)
            && zod::is_third_version(reader, value, reader.site)
            && reader.has(AGENTS, MEASURED)
        {
            schema = reader.throws(format!(
                "{SDK_NAME} takes only a `z.object()` of Zod 3, with nothing around it: check the rest after parsing"
            ));
        }
        return (schema, Conversion::Other);
    }
    let schema = repairs::apply(
        reader,
        generate(Options { refuses_effects: Some(SDK_NAME), ..options }),
        &[Repair::InlineRoot, Repair::RequireNullable, Repair::DropNullDefault],
    );
    let throws = |node: &Node| reader.notes_of(node).any(|note| matches!(note, Note::Throws { .. }));
    let is_refused = |node: &Node| {
        throws(node)
            || node.has(OneOf)
            || openai::refused(node).is_some()
            || repairs::optional_properties(node).next().is_some()
    };
    if !walk::any_node(&schema, is_refused) {
        // What was not read may bring on the fallback, which sends no checks.
        let is_open = walk::any_node(&schema, |node| reader.is_stand_in(node));
        let dropped: &[Repair] = if is_open { &[Repair::Drop(&[Format, Pattern])] } else { &[] };
        return (repairs::apply(reader, schema, dropped), Conversion::Helper);
    }
    let plain = generate(Options { plain_for: Some(SDK_NAME), ..options });
    if walk::any_node(&plain, throws) && !reader.has(AGENTS, MEASURED) {
        let dropped = [Repair::InlineRoot, Repair::Drop(&[Format, Pattern]), Repair::WrapDescribedRef];
        return (repairs::apply(reader, generate(options), &dropped), Conversion::Fallback);
    }
    (plain, Conversion::Fallback)
}

fn repaired(reader: &Reader<'_, '_>, schema: Node) -> Node {
    let has_optional = walk::any_node(&schema, |node| repairs::optional_properties(node).next().is_some());
    let requires = if !has_optional || reader.has(AGENTS, Version(0, 4, 0)) {
        Repair::RequireAll
    } else {
        Repair::RequireNullable
    };
    repairs::apply(reader, repairs::apply(reader, schema, &TOOL_REPAIRS), &[Repair::Close, requires])
}

fn send_tool<'a>(reader: &Reader<'_, 'a>, provider: Provider, call: Call<'a>) {
    let Some(via @ ("tool" | "handoff" | "asTool")) = call.callee.name() else { return };
    let options = options_of(reader, call, usize::from(via == "handoff"));
    let strict = reader.flag(reader.field(options, "strict"), Some(true));
    for parameters in reader.choices(reader.field(options, if via == "handoff" { "inputType" } else { "parameters" })) {
        let schema = match strict {
            Some(true) => repaired(reader, generated(reader, parameters).0),
            Some(false) if zod::is_zod(parameters) && !is_json_schema(parameters) => reader.throws(format!(
                "{SDK_NAME} takes Zod parameters only in strict mode, and throws: remove `strict: false`, or pass JSON Schema"
            )),
            _ => generated(reader, parameters).0,
        };
        // The SDK cleans the name.
        Channel { via, provider }.tool(
            reader,
            call.place,
            Payload::new(schema, strict).listed_as(text_option(reader, options, "name").map(|(name, _)| name)),
        );
    }
}

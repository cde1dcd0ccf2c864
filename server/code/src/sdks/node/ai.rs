//! The AI SDK, with `@ai-sdk/openai`.

use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::{Pattern, PropertyNames, Ref};
use schema_lsp_core::syntax::Node;

use crate::eval::{Call, Collection, Item, Lazy, Value};
use crate::generators::repairs::{self, Repair};
use crate::generators::zod::{self, Options};
use crate::generators::{literal, object, wrapped};
use crate::project::{Package, Version};
use crate::reader::{Gap, Reader};
use crate::sdks::{
    Channel, Payload, Provider, Sdk, as_options, constructor_of, first_option, generates_nothing, options_of,
    text_option, tools_in, variable_name,
};

pub const SDK: Sdk = Sdk {
    title: "the AI SDK",
    words: &["\"ai\"", "'ai'", "generateObject", "streamObject", "generateText", "streamText", "streamUI"],
    names: &[
        "generateObject",
        "streamObject",
        "generateText",
        "streamText",
        "streamUI",
        "ToolLoopAgent",
        "WorkflowAgent",
        "Experimental_Agent",
        "Agent",
        "tool",
        "dynamicTool",
        "object",
        "array",
    ],
    read,
    generate: generates_nothing,
};

const AI: Package = Package::node("ai");
const ADAPTER: Package = Package::node("@ai-sdk/openai");
const DROPPED_BY_ADAPTER: [Repair; 2] =
    [Repair::Drop(&[PropertyNames]), Repair::DropIf(Pattern, repairs::has_lookaround)];

fn is_ours(value: Value<'_>) -> bool {
    value.is_from("ai") || value.is_from("@ai-sdk")
}

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if !is_ours(call.callee) || call.callee.imported_name().is_none() {
        return;
    }
    let whole = reader.term(call.callee, crate::eval::Step::Call(call.arguments), call.place);
    let options = options_of(reader, call, 0);
    // No model is known for what is only made here.
    let alone = Channel { via: name, provider: Provider::Unknown };
    match name {
        "tool" | "dynamicTool" => {
            let is_for_openai = options.get("strict").is_some();
            return send_tool(
                reader,
                Channel {
                    provider: if is_for_openai {
                        alone.provider.or_by_adapter(reader, ADAPTER)
                    } else {
                        alone.provider
                    },
                    ..alone
                },
                None,
                whole,
                None,
            );
        }
        "object" | "array" => return send_output(reader, Channel { via: "Output", ..alone }, whole, None),
        _ => {}
    }
    let provider = Provider::of_options(reader, reader.field(options, "model"), |model| provider_of(reader, model))
        .unwrap_or(Provider::Unknown);
    let channel = Channel { via: name, provider };
    let setting = |key| {
        let all = as_options(
            reader,
            first_option(reader, options, &["providerOptions", "experimental_providerMetadata"]),
            call.place,
        );
        reader.field(as_options(reader, first_option(reader, all, &["openai", "azure"]), call.place), key)
    };
    let is_sixth = provider == Provider::Other || reader.has(AI, Version(6, 0, 0));
    let strict = if provider == Provider::Other {
        None
    } else {
        reader.flag(
            setting("strictJsonSchema"),
            Some(is_sixth).filter(|_| !has_own_settings(reader.field(options, "model"))),
        )
    };
    if name.ends_with("Object") {
        let given = reader.field(options, "schema");
        let schemas = reader.choices(given);
        // The call is for a schema, even where nothing shows which.
        if schemas.is_empty() && given.cause().is_some() {
            channel.format(reader, Payload::new(reader.unread(given, call.place, ""), strict));
        }
        for schema in schemas {
            let is_list = text_option(reader, options, "output").is_some_and(|(kind, _)| kind == "array");
            channel.format(
                reader,
                payload(reader, schema, is_list, strict, options, "schemaName")
                    .or_listed_as(variable_name(options, Some("schema"))),
            );
        }
        return;
    }
    for output in reader.choices(first_option(reader, options, &["output", "experimental_output"])) {
        send_output(reader, channel, output, strict);
    }
    for (key, tool) in tools_in(reader, reader.field(options, "tools")) {
        send_tool(reader, channel, key, tool, (!is_sixth).then_some(strict));
    }
}

/// Whether a middleware may give the model's requests options of its own.
fn has_own_settings(model: Value<'_>) -> bool {
    let makers = model.options().filter_map(constructor_of);
    let mut wrappers = makers.filter(|maker| {
        maker.callee.name().is_some_and(|name| name.ends_with("wrapLanguageModel") || name == "customProvider")
    });
    wrappers.any(|maker| {
        ["defaultSettingsMiddleware", "transformParams"].iter().any(|sign| maker.place.module.text.contains(sign))
    })
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Provider {
    let of_all =
        |inner| Provider::of_options(reader, inner, |inner| provider_of(reader, inner)).unwrap_or(Provider::Unknown);
    let (Some(call), Some(maker)) = (model.as_call(), constructor_of(model)) else {
        // A name goes to a gateway, whose flags are its own.
        return if model.opening().is_some() {
            Provider::Other
        } else {
            Provider::Unknown.or_by_adapter(reader, ADAPTER)
        };
    };
    let (name, settings) = (reader.positional(call.arguments, 0), || options_of(reader, maker, 0));
    match maker.callee.name().unwrap_or_default() {
        "wrapLanguageModel" | "experimental_wrapLanguageModel" => of_all(reader.field(settings(), "model")),
        "customProvider" => {
            of_all(reader.index(reader.field(settings(), "languageModels"), Lazy::Done(name), call.place))
        }
        "createProviderRegistry" => Provider::of_names(reader, name),
        "createOpenAI" => Provider::of_client(reader, Some(settings()), name),
        _ if model.is_from("@ai-sdk/openai") || model.is_from("@ai-sdk/azure") => {
            Provider::of_client(reader, None, name)
        }
        _ if model.package().is_some() => Provider::Other,
        _ => Provider::Unknown.or_by_adapter(reader, ADAPTER),
    }
}

fn send_output<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, output: Value<'a>, strict: Option<bool>) {
    let Some(call) = output.as_call().filter(|call| is_ours(call.callee)) else {
        return channel.format(
            reader,
            Payload::new(reader.unread(output, reader.site, "it is not known to be an output"), strict),
        );
    };
    let options = options_of(reader, call, 0);
    let key = if call.callee.name() == Some("array") { "element" } else { "schema" };
    for schema in reader.choices(reader.field(options, key)) {
        let payload = payload(reader, schema, key == "element", strict, options, "name")
            .or_listed_as(variable_name(options, Some(key)));
        channel.send(reader, payload, Some(call.place), false);
    }
}

/// `by_request` is the request's setting, in the versions where that counts for tools too.
fn send_tool<'a>(
    reader: &Reader<'_, 'a>,
    channel: Channel<'_>,
    key: Option<&'a Item<'a>>,
    tool: Value<'a>,
    by_request: Option<Option<bool>>,
) {
    let (options, place) = match (tool, tool.as_call()) {
        (Value::Object(options), _) => (options, options.place),
        (_, Some(call))
            if is_ours(call.callee) && matches!(call.callee.imported_name(), Some("tool" | "dynamicTool")) =>
        {
            (options_of(reader, call, 0), call.place)
        }
        // A provider's own tool.
        _ if is_ours(tool) && !tool.is_from("@ai-sdk/mcp") => return,
        _ => return channel.unread_tools(reader, tool),
    };
    let strict = by_request.unwrap_or_else(|| reader.flag(reader.field(options, "strict"), Some(false)));
    for schema in reader.choices(first_option(reader, options, &["inputSchema", "parameters"])) {
        let payload = Payload::new(schema_of(reader, schema, true), strict);
        channel.tool(reader, place, payload.named(key.and_then(Item::name), key.map_or(place, |key| key.place)));
    }
}

fn payload<'a>(
    reader: &Reader<'_, 'a>,
    schema: Value<'a>,
    is_list: bool,
    strict: Option<bool>,
    options: &'a Collection<'a>,
    name_key: &str,
) -> Payload<'a> {
    let mut node = schema_of(reader, schema, false);
    if is_list {
        // Version 6 leaves them inside the element, where no reference finds them.
        let stay =
            node.field("$defs").is_some() && reader.has(AI, Version(6, 0, 0)) && !reader.has(AI, Version(7, 0, 0));
        let definitions = if stay { Vec::new() } else { node.take(schema_lsp_core::schema::vocabulary::DEFINITIONS) };
        node = wrapped("elements", object([("type", "array".into()), ("items", node)]));
        crate::generators::put(&mut node, "additionalProperties", false);
        crate::generators::put_all(&mut node, definitions);
    }
    let (name, place) = text_option(reader, options, name_key).unzip();
    Payload::new(node, strict).named(name, place.unwrap_or(options.place))
}

fn schema_of<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, is_tool: bool) -> Node {
    let helper = value.as_call().filter(|call| is_ours(call.callee));
    let inner = helper.map_or(value, |call| reader.settled(reader.positional(call.arguments, 0), Gap::Schema));
    let schema = match (helper.and_then(|call| call.callee.name()), inner) {
        (Some("jsonSchema"), _) => literal::json(reader, inner, reader.site),
        (_, Value::Object(_)) => reader.unread(inner, reader.site, "it is not known to be a Zod schema"),
        _ => {
            let cuts_recursion = helper.is_none_or(|call| call.arguments.items.len() < 2);
            let options = Options { cuts_recursion, is_draft_7: true, ..Options::INPUT };
            let mut schema = zod::schema(reader, inner, reader.site, options);
            // The adapter unwraps references only in a format.
            if is_tool && walk::any_node(&schema, |node| node.has(Ref)) && !reader.has(AI, Version(7, 0, 0)) {
                schema = zod::schema(reader, inner, reader.site, Options { wraps_references: true, ..options });
            }
            repairs::apply(reader, schema, &[Repair::Close])
        }
    };
    let has_dropped = walk::any_node(&schema, |node| {
        node.has(PropertyNames) || node.text(Pattern).is_some_and(repairs::has_lookaround)
    });
    if has_dropped && reader.has(ADAPTER, Version(4, 0, 0)) {
        repairs::apply(reader, schema, &DROPPED_BY_ADAPTER)
    } else {
        schema
    }
}

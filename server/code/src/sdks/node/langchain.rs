//! LangChain, with `@langchain/openai`.

use schema_lsp_core::syntax::Node;

use super::is_json_schema;
use crate::eval::{Call, Value};
use crate::generators::literal;
use crate::generators::repairs::{self, Repair};
use crate::generators::zod::{self, Options};
use crate::project::{Package, Version};
use crate::reader::{Gap, Reader};
use crate::sdks::literals::Api;
use crate::sdks::{
    Channel, Payload, Provider, Sdk, constructor_of, first_option, generates_nothing, options_of, text_option,
    tools_in, variable_name,
};

pub const SDK: Sdk = Sdk {
    title: "LangChain",
    words: &["withStructuredOutput", "bindTools", "langchain"],
    names: &["withStructuredOutput", "bindTools", "tool", "DynamicStructuredTool", "createAgent", "createReactAgent"],
    read,
    generate: generates_nothing,
};

const ADAPTER: Package = Package::node("@langchain/openai");

fn is_ours(value: Value<'_>) -> bool {
    value.is_from("@langchain") || value.is_from("langchain")
}

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    let channel = |model| {
        let provider =
            Provider::of_options(reader, model, |model| provider_of(reader, model)).unwrap_or(Provider::Unknown);
        Channel { via: name, provider: provider.or_by_adapter(reader, ADAPTER) }
    };
    let (model, first) =
        (call.callee.as_attribute().map_or(Value::Absent, |(model, _)| model), reader.positional(call.arguments, 0));
    let options = options_of(reader, call, 1);
    let settings = constructor_of(model).map(|constructor| options_of(reader, constructor, 0));
    let by_model = || {
        settings
            .and_then(|settings| settings.get("supportsStrictToolCalling"))
            .map_or(Some(false), |it| reader.flag(reader.force(it.value), Some(false)))
    };
    let asked = || reader.flag(reader.field(options, "strict"), by_model());
    match name {
        "withStructuredOutput" => {
            let model_name =
                settings.and_then(|settings| first_option(reader, settings, &["model", "modelName"]).text());
            let is_old_model = model_name
                .is_some_and(|name| name == "gpt-4" || name.starts_with("gpt-4-") || name.starts_with("gpt-3"));
            let method = match reader.settled(reader.field(options, "method"), Gap::Setting) {
                Value::Absent if is_old_model => Some("functionCalling"),
                Value::Absent => reader.has(ADAPTER, Version(0, 4, 0)).then_some("jsonSchema"),
                method => method.text(),
            };
            for schema in reader.choices(first).into_iter().filter(|_| method != Some("jsonMode")) {
                let is_format = method == Some("jsonSchema");
                let strict = if is_format && !is_json_schema(schema) {
                    Some(true)
                } else {
                    asked().filter(|_| method.is_some())
                };
                let node =
                    match is_format && !is_json_schema(schema) && zod::is_third_version(reader, schema, call.place) {
                        true => repairs::apply(
                            reader,
                            zod::schema(reader, schema, call.place, Options::OUTPUT),
                            &[Repair::RequireNullable],
                        ),
                        false => schema_of(reader, schema, is_format),
                    };
                channel(model)
                    .format(reader, Payload::new(node, strict).listed_as(variable_name(call.arguments, None)));
            }
        }
        "bindTools" => {
            tools_in(reader, first).into_iter().for_each(|(_, tool)| send_tool(reader, channel(model), tool, asked()))
        }
        _ if !is_ours(call.callee) => {}
        "createAgent" | "createReactAgent" => {
            let options = options_of(reader, call, 0);
            let channel = channel(first_option(reader, options, &["model", "llm"]));
            tools_in(reader, reader.field(options, "tools"))
                .into_iter()
                .for_each(|(_, tool)| send_tool(reader, channel, tool, None));
            for format in reader.choices(reader.field(options, "responseFormat")) {
                let schema = format
                    .as_call()
                    .filter(|call| is_ours(call.callee))
                    .map_or(format, |strategy| reader.positional(strategy.arguments, 0));
                channel.format(reader, Payload::new(schema_of(reader, schema, false), None));
            }
        }
        _ => send_tool(
            reader,
            Channel { via: "tool", provider: Provider::Unknown },
            reader.term(call.callee, crate::eval::Step::Call(call.arguments), call.place),
            None,
        ),
    }
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Provider {
    let Some(constructor) = constructor_of(model).filter(|_| model.package().is_some()) else {
        return Provider::of_name(model);
    };
    match constructor.callee.name().unwrap_or_default() {
        "ChatOpenAI" | "AzureChatOpenAI" => {
            let (first, settings) = (reader.positional(constructor.arguments, 0), options_of(reader, constructor, 0));
            Provider::of_client(
                reader,
                Some(settings),
                if first.opening().is_some() { first } else { first_option(reader, settings, &["model", "modelName"]) },
            )
        }
        "initChatModel" => Provider::of_names(reader, reader.positional(constructor.arguments, 0)),
        class if class.starts_with("Chat") => Provider::Other,
        _ => Provider::Unknown,
    }
}

fn schema_of<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, is_format: bool) -> Node {
    if is_json_schema(value) {
        // It may be a function around the schema.
        let node = literal::json(reader, value, reader.site);
        return node
            .field("parameters")
            .or(node.field("schema"))
            .filter(|_| node.field("properties").is_none())
            .unwrap_or(&node)
            .clone();
    }
    let is_input = zod::is_third_version(reader, value, reader.site);
    let schema = zod::schema(
        reader,
        value,
        reader.site,
        Options {
            is_input,
            skips_transforms: true,
            points_at_repeats: true,
            merges_intersections: !is_format,
            ..Options::OUTPUT
        },
    );
    if is_input {
        schema
    } else {
        repairs::apply(reader, schema, &[Repair::CloseDeclared, Repair::WrapRefWithMetadata])
    }
}

fn send_tool<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, tool: Value<'a>, strict: Option<bool>) {
    let (options, place) = match (tool, tool.as_call()) {
        (Value::Object(options), _) if options.get("schema").is_some() => (options, options.place),
        (Value::Object(_), _) => return channel.literal(reader, tool, true, Api::Any),
        (_, Some(call)) if is_ours(call.callee) => {
            (options_of(reader, call, usize::from(call.callee.name() == Some("tool"))), call.place)
        }
        _ if tool.package().is_some() => return,
        _ => return channel.unread_tools(reader, tool),
    };
    let (name, name_place) = text_option(reader, options, "name").unzip();
    for schema in reader.choices(reader.field(options, "schema")) {
        let node = schema_of(reader, schema, false);
        // A tool that takes one text has its own schema.
        if node.text_field("type") != Some("string") || reader.is_stand_in(&node) {
            channel.tool(reader, place, Payload::new(node, strict).named(name, name_place.unwrap_or(place)));
        }
    }
}

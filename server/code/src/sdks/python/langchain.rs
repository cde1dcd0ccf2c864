//! LangChain, with `langchain-openai`.

use schema_lsp_core::syntax::Keyword::{Format, Properties, Title, Type};
use schema_lsp_core::syntax::Node;

use super::{Decorated, is_context, named_by_class, openai};
use crate::eval::{Call, Value};
use crate::generators::literal;
use crate::generators::pydantic::{self, ClassKind};
use crate::generators::repairs::{self, Repair};
use crate::project::{Package, Version};
use crate::reader::{Gap, Note, Reader};
use crate::sdks::{
    Channel, Payload, Provider, Sdk, constructor_of, first_option, generates_nothing, text_option, tools_in,
};

pub const SDK: Sdk = Sdk {
    title: "LangChain",
    words: &[
        "with_structured_output",
        "bind_tools",
        "create_agent",
        "create_react_agent",
        "langchain_core.tools",
        "langchain.tools",
    ],
    names: &[
        "with_structured_output",
        "bind_tools",
        "create_agent",
        "create_react_agent",
        "tool",
        "from_function",
        "StructuredTool",
    ],
    read,
    generate: generates_nothing,
};

const ADAPTER: Package = Package::python("langchain-openai");
const STRICT_REPAIRS: [Repair; 3] = [Repair::RequireAll, Repair::CloseAll, Repair::DropNullDefault];
/// LangChain generates a typed dict's schema with Pydantic 1.
const AS_PYDANTIC_1: [Repair; 2] =
    [Repair::SplitMixedEnum, Repair::DropIf(Format, |format| format.starts_with("uuid"))];

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    let option = |key| reader.field(call.arguments, key);
    let channel = |model| {
        let provider =
            Provider::of_options(reader, model, |model| provider_of(reader, model)).unwrap_or(Provider::Unknown);
        Channel { via: name, provider: provider.or_by_adapter(reader, ADAPTER) }
    };
    let model = call.callee.as_attribute().map_or(Value::Absent, |(model, _)| model);
    match name {
        "with_structured_output" => {
            for schema in reader.choices(reader.argument(call.arguments, 0, "schema")) {
                send_output(reader, channel(model), schema, model, call);
            }
        }
        "bind_tools" => {
            let strict = if call.arguments.get("response_format").is_some() {
                Some(true)
            } else {
                reader.flag(option("strict"), Some(false))
            };
            send_tools(reader, channel(model), reader.argument(call.arguments, 0, "tools"), strict);
        }
        _ if !is_ours(call.callee) => {}
        "create_agent" | "create_react_agent" => {
            let (channel, mut tools_are_strict) = (channel(reader.argument(call.arguments, 0, "model")), Some(false));
            for format in reader.choices(option("response_format")) {
                let strategy = format.as_call().filter(|call| is_ours(call.callee));
                let is_native = strategy.is_some_and(|call| call.callee.name() == Some("ProviderStrategy"));
                let strict = strategy
                    .filter(|_| is_native)
                    .map_or(Some(false), |call| reader.flag(reader.field(call.arguments, "strict"), Some(false)));
                // `ToolStrategy` sends no format, and older releases of the adapter leave the tools as they are.
                if name == "create_agent" && (is_native || strategy.is_none()) {
                    tools_are_strict =
                        Some(true).filter(|_| format.cause().is_none() && reader.has(ADAPTER, Version(1, 0, 0)));
                }
                let schema = strategy
                    .map_or(format, |call| reader.settled(reader.argument(call.arguments, 0, "schema"), Gap::Schema));
                let is_tool = name != "create_agent" || strategy.is_some() && !is_native;
                let members = pydantic::union_members(reader, schema);
                if is_native && members.len() > 1 {
                    channel.format(reader, no_class(reader, schema, strict));
                    continue;
                }
                for member in members.into_iter().filter(|member| !member.is_nothing()) {
                    let route = if is_tool { Route::AgentTool } else { Route::AgentFormat };
                    channel.format(reader, converted(reader, member, strict, route));
                }
            }
            send_tools(reader, channel, reader.argument(call.arguments, 1, "tools"), tools_are_strict);
        }
        // A tool that no model is found for.
        _ => send_tool(
            reader,
            Channel { via: "tool", provider: Provider::Unknown },
            reader.term(call.callee, crate::eval::Step::Call(call.arguments), call.place),
            None,
        ),
    }
}

fn is_ours(value: Value<'_>) -> bool {
    value.package().is_some_and(|package| package.starts_with("langchain") || package.starts_with("langgraph"))
}

fn model_name<'a>(reader: &Reader<'_, 'a>, constructor: Call<'a>) -> Value<'a> {
    let named = ["model", "model_name"].into_iter().find(|key| constructor.arguments.get(key).is_some());
    reader.argument(constructor.arguments, 0, named.unwrap_or("model"))
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Provider {
    let Some(constructor) = constructor_of(model).filter(|_| model.package().is_some()) else {
        return Provider::of_name(model);
    };
    match constructor.callee.name().unwrap_or_default() {
        "ChatOpenAI" | "AzureChatOpenAI" => {
            Provider::of_client(reader, Some(constructor.arguments), model_name(reader, constructor))
        }
        "init_chat_model" => match text_option(reader, constructor.arguments, "model_provider") {
            Some(("openai" | "azure_openai", _)) => {
                Provider::of_client(reader, Some(constructor.arguments), model_name(reader, constructor))
            }
            Some(_) => Provider::Other,
            None => Provider::of_names(reader, model_name(reader, constructor)),
        },
        class if class.starts_with("Chat") && !class.contains("LiteLLM") => Provider::Other,
        _ => Provider::Unknown,
    }
}

fn send_output<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, schema: Value<'a>, model: Value<'a>, call: Call<'a>) {
    let name = constructor_of(model).and_then(|constructor| model_name(reader, constructor).text());
    let is_old_model =
        name.is_some_and(|name| name == "gpt-4" || name.starts_with("gpt-4-") || name.starts_with("gpt-3"));
    let method = match reader.settled(reader.field(call.arguments, "method"), Gap::Setting) {
        Value::Absent | Value::Null if !reader.has(ADAPTER, Version(0, 3, 0)) => Some("function_calling"),
        Value::Absent | Value::Null => Some("json_schema"),
        method => method.text(),
    };
    let strict = reader.flag(reader.field(call.arguments, "strict"), Some(false));
    let is_model = matches!(pydantic::class_kind(reader, schema), Some(ClassKind::Model | ClassKind::RootModel));
    match method {
        Some("json_mode") => {}
        Some("json_schema") if is_model && !is_old_model => {
            channel.format(reader, openai::strict_model(reader, schema, call.place))
        }
        Some("json_schema") if !is_old_model && schema.cause().is_none() => {
            channel.format(reader, converted(reader, schema, strict, Route::Format))
        }
        _ => channel.send(
            reader,
            converted(reader, schema, strict.filter(|_| method.is_some() && schema.cause().is_none()), Route::Function),
            None,
            false,
        ),
    }
}

/// How a type or a dict gets into the request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    /// Through `convert_to_openai_function`.
    Function,
    /// The same, unless it is a format already.
    Format,
    /// As a tool's `args_schema`.
    Arguments,
    /// An agent generates the schema itself, and hands it on as a dict.
    AgentFormat,
    /// The same, under a name that the agent makes up if it has to.
    AgentTool,
}

fn converted<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, strict: Option<bool>, route: Route) -> Payload<'a> {
    if openai::is_type(reader, value) {
        return converted_type(reader, value, strict, route);
    }
    let node = literal::json(reader, value, reader.site);
    // A function, or a format, around the schema.
    let fields = node.field("function").or(node.field("json_schema")).unwrap_or(&node);
    let inner = ["parameters", "schema", "input_schema"]
        .iter()
        .find_map(|key| fields.field(key))
        .filter(|_| !fields.has(Properties));
    let own_strict = fields.field("strict").filter(|flag| flag.is_bool()).map(Node::is_true);
    let name = fields.text_field("name").or(node.text(Title)).map(str::to_owned);
    let schema = inner.unwrap_or(&node).clone();
    let is_format =
        matches!(route, Route::Format | Route::AgentFormat) && inner.is_some() && fields.field("schema").is_some();
    let is_nameless = node.text(Type) == Some("object")
        && !node.has(Title)
        && node.field("name").is_none()
        && inner.is_none()
        && reader.notes_of(&node).next().is_none();
    match own_strict {
        _ if is_nameless && !matches!(route, Route::Arguments | Route::AgentTool) => Payload::new(
            reader.throws("LangChain names a schema by its `title`, and throws without one: add it".to_owned()),
            strict,
        ),
        _ if is_format => Payload::new(schema, own_strict.or(fields.field("strict").is_none().then_some(false))),
        Some(true) if strict != Some(true) => Payload::new(schema, None),
        _ => repaired(reader, schema, strict),
    }
    .listed_as(name)
}

fn converted_type<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, strict: Option<bool>, route: Route) -> Payload<'a> {
    let kind = pydantic::class_kind(reader, value);
    if kind.is_none() && !matches!(value.unindexed(), Value::Class(_)) && route != Route::Arguments {
        return no_class(reader, value, strict);
    }
    let mut schema = if route == Route::Arguments {
        pydantic::copied_schema(reader, value, reader.site)
    } else {
        pydantic::schema(reader, value, reader.site)
    };
    let payload = match route {
        Route::AgentFormat if schema.field("$ref").is_some() => {
            let message = "LangChain finds no `title` in the schema of a model that holds itself, and throws: make it a field of another `BaseModel`";
            Payload::new(reader.throws(message.to_owned()), strict)
        }
        Route::AgentFormat if strict == Some(true) => {
            Payload::new(repairs::apply(reader, schema, &STRICT_REPAIRS), strict)
        }
        Route::AgentFormat => Payload::new(schema, strict),
        Route::Function | Route::Format if kind == Some(ClassKind::TypedDict) => {
            if has_not_required(reader, value) {
                let message = "LangChain cannot convert `NotRequired`, and throws: write `Annotated[X | None, None]`, or use a `BaseModel`";
                schema.push(reader.note(Note::Throws { message: message.to_owned(), hides: false }));
            }
            repaired(reader, repairs::apply(reader, schema, &AS_PYDANTIC_1), strict)
        }
        _ => repaired(reader, schema, strict),
    };
    if route == Route::Arguments {
        payload.listed_as(pydantic::name_of(reader, value))
    } else {
        named_by_class(reader, payload, value)
    }
}

fn no_class<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, strict: Option<bool>) -> Payload<'a> {
    let message = "LangChain takes a class or a dict here, and throws: make this type a field of a `BaseModel`";
    Payload::new(openai::throws_on_type(reader, value, message), strict).listed_as(pydantic::name_of(reader, value))
}

fn has_not_required<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> bool {
    let Value::Class(class) = value else { return false };
    let mut annotations = class.written().fields.iter().filter_map(|field| field.annotation);
    annotations.any(|annotation| reader.value(class.frame, annotation).imported_name() == Some("NotRequired"))
}

fn repaired<'a>(reader: &Reader<'_, 'a>, schema: Node, strict: Option<bool>) -> Payload<'a> {
    let schema = repairs::apply(reader, schema, &[Repair::InlineAllRefs]);
    Payload::new(if strict == Some(true) { repairs::apply(reader, schema, &STRICT_REPAIRS) } else { schema }, strict)
}

fn send_tools<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, tools: Value<'a>, strict: Option<bool>) {
    tools_in(reader, tools).into_iter().for_each(|(_, tool)| send_tool(reader, channel, tool, strict));
}

fn send_tool<'a>(reader: &Reader<'_, 'a>, channel: Channel<'_>, tool: Value<'a>, strict: Option<bool>) {
    let place = tool.place().unwrap_or(reader.site);
    let is_injected = |annotation: Value<'a>| {
        let metadata = pydantic::arguments_of(reader, annotation)
            .into_iter()
            .skip(1)
            .filter_map(|it| it.as_call().map_or(it, |call| call.callee).name());
        metadata.into_iter().any(|name| name.starts_with("Injected"))
            || is_context(
                reader,
                annotation,
                &[
                    "RunnableConfig",
                    "ToolRuntime",
                    "Callbacks",
                    "CallbackManagerForToolRun",
                    "AsyncCallbackManagerForToolRun",
                ],
            )
    };
    let (made, own_schema) = match (tool, tool.as_call()) {
        (Value::Function(_), _) => (
            Decorated { decorator: Value::Absent, options: reader.collection(&[], place), function: tool, place },
            Value::Absent,
        ),
        (Value::Instance(instance), _) => {
            let schema = reader.settled(reader.instance_attribute(instance, "args_schema", place), Gap::Setting);
            return channel.tool(
                reader,
                Value::Class(instance.class).place().unwrap_or(place),
                converted(reader, schema, strict, Route::Arguments),
            );
        }
        (Value::Object(fields), _)
            if ["function", "parameters", "properties", "input_schema"].iter().all(|key| fields.get(key).is_none()) =>
        {
            return;
        }
        _ if matches!(tool, Value::Object(_)) || openai::is_type(reader, tool) => {
            return channel.tool(reader, place, converted(reader, tool, strict, Route::Function));
        }
        (_, Some(call))
            if is_ours(call.callee) && matches!(call.callee.name(), Some("from_function" | "StructuredTool")) =>
        {
            let function = if call.arguments.get("coroutine").is_some() {
                first_option(reader, call.arguments, &["func", "coroutine"])
            } else {
                reader.argument(call.arguments, 0, "func")
            };
            (
                Decorated { decorator: call.callee, options: call.arguments, function, place },
                reader.field(call.arguments, "args_schema"),
            )
        }
        (_, Some(call)) if is_ours(call.callee) => {
            match Decorated::of(reader, call).filter(|made| made.decorator.name() == Some("tool")) {
                Some(made) => (made, reader.field(made.options, "args_schema")),
                None => return,
            }
        }
        // A library's own tool.
        _ if tool.package().is_some() => return,
        _ => return channel.unread_tools(reader, tool),
    };
    let (name, name_place) = made.name(reader, "name");
    let payload = match reader.settled(own_schema, Gap::Schema) {
        Value::Absent | Value::Null if let Value::Class(_) = made.function => {
            converted(reader, made.function, strict, Route::Arguments)
        }
        Value::Absent | Value::Null => {
            let is_hidden = |_, annotation| is_injected(annotation);
            let schema = match made.closure(reader) {
                Some(closure) => pydantic::copied_signature(reader, closure, is_hidden),
                None => made.signature(reader, is_hidden),
            };
            repaired(reader, schema, strict)
        }
        schema => converted(reader, schema, strict, Route::Arguments),
    };
    channel.tool(reader, place, payload.named(name, name_place));
}

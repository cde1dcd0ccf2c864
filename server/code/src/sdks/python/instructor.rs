//! instructor.

use schema_lsp_core::syntax::Keyword::Type;

use super::{named_by_class, openai};
use crate::eval::{Call, Place, Value};
use crate::generators::pydantic::{self, ClassKind};
use crate::generators::repairs::{self, OnRecursion, Repair};
use crate::generators::{object, wrapped};
use crate::project::{Package, Version};
use crate::reader::{Gap, Reader};
use crate::sdks::request::client_provider;
use crate::sdks::{Channel, Payload, Provider, Sdk, constructor_of, generates_nothing};
use schema_lsp_core::syntax::Node;

pub const SDK: Sdk = Sdk {
    title: "instructor",
    words: &["response_model"],
    names: &[
        "create",
        "create_partial",
        "create_iterable",
        "create_with_completion",
        "patch",
        "completion",
        "acompletion",
        "create_from_messages",
    ],
    read,
    generate: generates_nothing,
};

const INSTRUCTOR: Package = Package::python("instructor");
const THROWS: Repair = Repair::ThrowIf("instructor", |node| {
    (repairs::is_map(node) && node.field("properties").is_none()).then_some("a dict with free-form keys in strict mode")
});
const REPAIRS: [Repair; 6] = [
    Repair::CloseDeclared,
    THROWS,
    Repair::Close,
    Repair::RequireAll,
    Repair::DropNullDefault,
    Repair::InlineDescribedRefs(OnRecursion::Keep),
];

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    let maker = constructor_of(call.callee).filter(|_| call.callee.is_from("instructor"));
    // FastAPI's `app.patch(response_model=…)` is none of these.
    let is_given = call.arguments.get("response_model").is_some();
    if maker.is_none() && (!is_given || name == "patch") {
        return;
    }
    let provider = provider_of(reader, call, maker);
    let mode = maker.map(|maker| reader.settled(reader.field(maker.arguments, "mode"), Gap::Setting));
    let mode = mode.and_then(|mode| if mode.is_nothing() { Some("TOOLS") } else { mode.imported_name() });
    let asked = call.arguments.get("strict").map(|flag| reader.flag(reader.force(flag.value), None));
    let strict = match mode {
        None => None,
        Some(mode) if !reader.has(INSTRUCTOR, Version(1, 18, 0)) => {
            (!reader.has(INSTRUCTOR, Version(1, 12, 0))).then_some(mode == "TOOLS_STRICT")
        }
        Some("RESPONSES_TOOLS") => Some(true),
        Some("JSON_SCHEMA") => asked.unwrap_or(Some(true)),
        Some("TOOLS" | "TOOLS_STRICT") => asked.unwrap_or(Some(false)),
        Some(_) => Some(false),
    };
    // The other modes put the schema in the prompt, where nothing is refused.
    let is_tool = mode.is_some_and(|mode| mode.contains("TOOLS") || mode == "FUNCTIONS");
    let provider = if is_tool || mode == Some("JSON_SCHEMA") || provider == Provider::Other {
        provider
    } else {
        Provider::Unknown
    };
    for model in reader.choices(reader.field(call.arguments, "response_model")) {
        let is_wrapper = |value: Value<'a>| {
            value.is_from("instructor") && matches!(value.name(), Some("Partial" | "Maybe" | "IterableModel"))
        };
        let given = model;
        let model = match model.as_call().filter(|call| is_wrapper(call.callee)) {
            Some(call) => reader.positional(call.arguments, 0),
            None => {
                pydantic::arguments_of(reader, model).first().copied().filter(|_| is_wrapper(model)).unwrap_or(model)
            }
        };
        let schema = repairs::apply(reader, pydantic::schema(reader, model, call.place), &[Repair::InlineRoot]);
        let mut schema = match pydantic::class_kind(reader, model) {
            _ if reader.is_stand_in(&schema) => schema,
            Some(ClassKind::Dataclass | ClassKind::PydanticDataclass) if maker.is_some() => {
                reader.throws("instructor takes no dataclass, and throws: use a `BaseModel`".to_owned())
            }
            Some(ClassKind::RootModel) if given.identity() == model.identity() && name != "create_iterable" => schema,
            Some(_) if schema.text(Type) == Some("object") => schema,
            _ => wrapped("content", schema),
        };
        if strict == Some(true) {
            schema = match mode {
                Some("RESPONSES_TOOLS") => openai::repaired(reader, schema),
                _ if !reader.has(INSTRUCTOR, Version(1, 18, 0)) => openai::repaired(reader, schema),
                _ => repairs::apply(reader, schema, &REPAIRS),
            };
        }
        let payload = Payload::new(schema, strict);
        let payload = if given.identity() == model.identity() {
            named_by_class(reader, payload, model)
        } else {
            payload.listed_as(pydantic::name_of(reader, model))
        };
        Channel { via: "instructor", provider }.send(reader, payload, None, is_tool);
    }
}

fn provider_of<'a>(reader: &Reader<'_, 'a>, call: Call<'a>, maker: Option<Call<'a>>) -> Provider {
    let model = reader.field(call.arguments, "model");
    let Some(maker) = maker else { return client_provider(reader, call.callee, model) };
    match maker.callee.name().unwrap_or_default() {
        "from_provider" if maker.arguments.get("base_url").is_some() => Provider::Unknown,
        "from_provider" => Provider::of_names(reader, reader.argument(maker.arguments, 0, "model")),
        "from_litellm" => Provider::of_names(reader, model),
        "from_openai" | "patch" | "apatch" => {
            let client = reader.argument(maker.arguments, 0, "client");
            Provider::of_options(reader, client, |client| client_provider(reader, client, model))
                .unwrap_or_else(|| Provider::of_names(reader, model))
        }
        other if other.starts_with("from_") => Provider::Other,
        _ => Provider::of_names(reader, model),
    }
}

/// `Model.openai_schema`
pub fn function_of<'a>(reader: &Reader<'_, 'a>, model: Value<'a>, place: Place<'a>) -> Option<Node> {
    let name = pydantic::name_of(reader, model).filter(|_| pydantic::class_kind(reader, model).is_some())?;
    Some(object([("name", name.as_str().into()), ("parameters", pydantic::schema(reader, model, place))]))
}

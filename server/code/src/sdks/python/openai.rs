//! `openai`, and the schemas that Pydantic's own methods generate for a literal.

use rustc_hash::FxHashSet;
use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::*;
use schema_lsp_core::syntax::Node;

use crate::eval::{Call, Place, Value};
use crate::generators::pydantic::{self, ClassKind};
use crate::generators::repairs::{self, OnRecursion, Repair};
use crate::project::{Package, Version};
use crate::reader::{Gap, Reader};
use crate::sdks::literals::Api;
use crate::sdks::request::Request;
use crate::sdks::{Channel, Payload, Provider, Sdk, text_option};

pub const SDK: Sdk = Sdk {
    title: "the OpenAI SDK",
    words: &[
        "response_format",
        "text_format",
        "function_tool",
        "tools=",
        "tools =",
        "completions.create",
        "completions.parse",
        "responses.create",
        "responses.parse",
        ".stream(",
        "ChatCompletion.",
    ],
    names: &["create", "parse", "stream", "acreate", "pydantic_function_tool", "pydantic_responses_function_tool"],
    read,
    generate,
};

const OPENAI: Package = Package::python("openai");
const REPAIRS: [Repair; 4] =
    [Repair::Close, Repair::RequireAll, Repair::DropNullDefault, Repair::InlineDescribedRefs(OnRecursion::Throw)];

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if name.starts_with("pydantic_")
        && let Some(tool) = generate(reader, name, call)
    {
        return Channel { via: name, provider: Provider::OpenAi }.envelope(reader, tool, call.place, true, Api::Any);
    }
    let Some(request) = Request::of(reader, call) else { return };
    let (channel, parses) = (request.channel(), matches!(request.method, "parse" | "stream"));
    let models = if request.api == Api::Responses && parses {
        reader.choices(reader.field(request.options, "text_format"))
    } else {
        Vec::new()
    };
    let has_format = || matches!(reader.field(request.options, "text"), Value::Object(text) if matches!(reader.field(text, "format"), Value::Object(_)));
    // Where either may be left out, the two may never meet.
    let is_mixed = matches!(reader.field(request.options, "text_format").unindexed(), Value::Class(_)) && has_format();
    for model in models {
        let mut payload = strict_model(reader, model, call.place);
        if is_mixed {
            payload.schema = reader.throws(
                "the SDK takes `text_format` or a `format` in `text`, and throws on both: remove one".to_owned(),
            );
        }
        channel.format(reader, payload);
    }
    for format in request.formats(reader) {
        match (is_type(reader, format), request.api) {
            (true, Api::Chat) if parses => channel.format(reader, strict_model(reader, format, call.place)),
            (true, _) if pydantic::class_kind(reader, format).is_some() => {
                let schema =
                    reader.throws(format!("the SDK throws on a class given to `{}`: call `parse`", request.method));
                channel.format(reader, Payload::new(schema, Some(true)).listed_as(pydantic::name_of(reader, format)));
            }
            (false, Api::Chat) if parses && format.cause().is_some() => {
                channel.format(reader, strict_model(reader, format, call.place))
            }
            _ => channel.literal(reader, format, false, request.api),
        }
    }
    let is_helper =
        |tool: Value<'a>| tool.as_call().is_some_and(|call| call.callee.is("openai", "pydantic_function_tool"));
    request.send_tools(reader, |tool| parses && request.api == Api::Responses && is_helper(tool));
}

/// Whether it is a class or an annotation, and no dict.
pub(super) fn is_type<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> bool {
    let is_annotation =
        ["builtins", "typing"].iter().any(|package| value.is_from(package)) && value.imported_name().is_some();
    let is_union = pydantic::union_members(reader, value).len() > 1;
    matches!(value.unindexed(), Value::Class(_))
        || is_annotation
        || is_union
        || pydantic::class_kind(reader, value).is_some()
}

/// For a type that an SDK does not take. `a | b` may be no type at all, but two dicts that are merged.
pub(super) fn throws_on_type<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, message: &str) -> Node {
    let members = pydantic::union_members(reader, value);
    if members.len() > 1 && !members.into_iter().any(|member| is_type(reader, member)) {
        return reader.unread(value, reader.site, "it is computed when the program runs");
    }
    reader.throws(message.to_owned())
}

/// A model as the SDK's `parse` helpers send it.
pub(super) fn strict_model<'a>(reader: &Reader<'_, 'a>, model: Value<'a>, place: Place<'a>) -> Payload<'a> {
    let kind = pydantic::class_kind(reader, model);
    let name = pydantic::name_of(reader, model);
    let is_other_type = match kind {
        Some(kind) => !matches!(kind, ClassKind::Model | ClassKind::RootModel | ClassKind::PydanticDataclass),
        None => !matches!(model.unindexed(), Value::Class(_)) && is_type(reader, model),
    };
    if is_other_type {
        let message =
            "the SDK throws on a type that is no `BaseModel` or Pydantic dataclass: make it a field of a `BaseModel`";
        return Payload::new(throws_on_type(reader, model, message), Some(true)).listed_as(name);
    }
    let payload = Payload::new(repaired(reader, pydantic::schema(reader, model, place)), Some(true));
    if kind.is_some() { payload.named(name, model.place().unwrap_or(place)) } else { payload.listed_as(name) }
}

pub(super) fn repaired(reader: &Reader<'_, '_>, schema: Node) -> Node {
    let mut schema = repairs::apply(reader, schema, &REPAIRS);
    let whole = schema.clone();
    // Any keyword with a subschema that the SDK does not expect there stops it.
    let is_unexpected = |node: &Node| {
        [AdditionalProperties, PatternProperties, PropertyNames, PrefixItems]
            .iter()
            .any(|&it| node.get(it).is_some_and(Node::is_container))
    };
    if walk::any_node(&whole, |node| node.has(OneOf))
        && !walk::any_node(&whole, is_unexpected)
        && reader.has(OPENAI, Version(3, 75, 0))
    {
        walk::each_child_mut(&mut schema, |_, child| {
            walk::each_node_mut(child, &mut |node| {
                if has_distinct_tags(reader, node, &whole) {
                    node.rename(OneOf, AnyOf);
                }
            });
        });
    }
    schema
}

/// Each branch must be a definition with one text of its own as its tag.
fn has_distinct_tags(reader: &Reader<'_, '_>, union: &Node, root: &Node) -> bool {
    let Some(key) = union.field("discriminator").and_then(|it| it.text_field("propertyName")) else { return false };
    let mut tags = FxHashSet::default();
    let mut has_own_tag = |branch: &Node| {
        let target = branch
            .text(Ref)
            .and_then(|reference| repairs::target_of(root, reference))
            .map(|definition| &definition.value);
        let tag = target.and_then(|target| target.get(Properties)?.field(key));
        let is_unread = [Some(branch), target, tag].into_iter().flatten().any(|node| reader.is_stand_in(node));
        is_unread || tag.and_then(|tag| tag.text(Const)).is_some_and(|text| tags.insert(text.to_owned()))
    };
    union.list(OneOf).len() > 1 && union.list(OneOf).iter().all(&mut has_own_tag)
}

fn generate<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) -> Option<Node> {
    let model = || reader.settled(reader.argument(call.arguments, 0, "model"), Gap::Schema);
    let owner = call.callee.as_attribute().map(|(owner, _)| owner);
    let is_ours = call.callee.is_from("openai");
    match name {
        "pydantic_function_tool" | "pydantic_responses_function_tool" if is_ours => {
            let mut payload = strict_model(reader, model(), call.place);
            if let Some(own) = call.arguments.get("name") {
                payload = payload.named(text_option(reader, call.arguments, "name").map(|(name, _)| name), own.place);
            }
            Some(payload.in_envelope(reader, "function", name == "pydantic_function_tool"))
        }
        "type_to_response_format_param" if is_ours => {
            Some(strict_model(reader, model(), call.place).in_envelope(reader, "json_schema", true))
        }
        "to_strict_json_schema" if is_ours => Some(repaired(reader, pydantic::schema(reader, model(), call.place))),
        // Their arguments change the schema.
        "model_json_schema" | "schema" | "json_schema"
            if call.arguments.items.iter().all(|item| item.name() == Some("by_alias")) =>
        {
            let adapted = owner?
                .as_call()
                .filter(|adapter| adapter.callee.is("pydantic", "TypeAdapter"))
                .map(|adapter| reader.positional(adapter.arguments, 0));
            let is_model = pydantic::class_kind(reader, owner?).is_some() || name == "model_json_schema";
            Some(pydantic::schema(reader, adapted.or(owner.filter(|_| is_model))?, call.place))
        }
        _ => None,
    }
}

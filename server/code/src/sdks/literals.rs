//! Tools and formats that are written out as dicts or objects, in a request or far from any.

use schema_lsp_core::syntax::{Member, Node};

use super::{Channel, Provider, Sending};
use crate::eval::{Collection, Place, Value};
use crate::generators::{literal, object, put, put_all};
use crate::program::{Entry, ExprKind, Key, Language, Module};
use crate::reader::{Extent, Gap, Note, Reader};

pub(super) fn words(language: Language) -> &'static [&'static str] {
    match language {
        Language::Python => {
            &["\"parameters\"", "'parameters'", "parameters=", "inputSchema", "input_schema", "json_schema"]
        }
        Language::JavaScript => &[
            "\"parameters\"",
            "'parameters'",
            "parameters:",
            "parameters,",
            "parameters }",
            "parameters\n",
            "parameters\r",
            "inputSchema",
            "input_schema",
            "json_schema",
        ],
    }
}

/// The `via` of one that no request was found for.
pub const LITERAL: &str = "literal";
const SCHEMA_KEYS: [&str; 4] = ["parameters", "schema", "inputSchema", "input_schema"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Api {
    Chat,
    Responses,
    /// The envelope's shape is not held against any API's.
    Any,
}

/// Whether the keys of a literal, or the keywords of a call, could be those of a tool or a format.
pub fn is_tool_or_format(module: &Module, entries: &[Entry]) -> bool {
    let get = |wanted: &str| entries.iter().find(|entry| matches!(&entry.key, Key::Name(name) if name == wanted));
    let has = |key| get(key).is_some();
    match get("type").map(|entry| &module[entry.value].kind) {
        Some(ExprKind::Text(kind)) if kind == "function" => has("function") || has("parameters"),
        Some(ExprKind::Text(kind)) if kind == "json_schema" => has("json_schema") || has("schema"),
        Some(_) => false,
        None => {
            has("name")
                && (SCHEMA_KEYS.into_iter().any(|key| key != "schema" && has(key)) || has("schema") && has("strict"))
        }
    }
}

/// A literal on its own. A request that is found to send it knows better, and its reading replaces this one.
pub fn read_literal<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) {
    let Value::Object(outer) = value else { return };
    let fields = fields_of(reader, outer);
    let Some((key, schema)) = SCHEMA_KEYS.into_iter().find_map(|key| Some((key, reader.force(fields.get(key)?.value))))
    else {
        return;
    };
    let has_type = outer.get("type").is_some();
    let is_schema = |option: Value<'a>| match option {
        Value::Object(schema) => {
            schema.get("properties").is_some()
                || schema.get("type").is_some_and(|it| reader.force(it.value).text() == Some("object"))
        }
        _ => super::generated(reader, option).is_some(),
    };
    // Much else has a name and parameters.
    if !has_type && !schema.options().any(is_schema)
        || schema.options().all(|option| matches!(option, Value::List(_) | Value::Text(_) | Value::Null))
    {
        return;
    }
    if schema.options().any(|option| crate::generators::zod::is_zod(option) && !is_schema(option)) {
        return;
    }
    let is_served = || {
        ["ListTools", "list_tools", "tools/list", "Tool[]", ": Tool"]
            .iter()
            .any(|sign| outer.place.module.text.contains(sign))
    };
    let provider = match key {
        "inputSchema" if !has_type && is_served() => Provider::Any,
        "inputSchema" if !has_type => Provider::PerhapsOpenAi,
        "input_schema" => Provider::Other,
        "inputSchema" => Provider::Unknown,
        // Other providers and frameworks use these shapes too, but only OpenAI's have a name and `strict`.
        _ if fields.get("name").is_some() && fields.get("strict").is_some() => Provider::OpenAi,
        _ if has_type && fields.get("name").is_some() => Provider::PerhapsOpenAi,
        _ => Provider::Unknown,
    };
    let mut node = literal::json(reader, value, outer.place);
    if let Some(change) = reader.later_change(outer.place.module, outer.place.span) {
        put_all(&mut node, [reader.unread_note(change, outer.place, "", Extent::Anything)]);
        let unread = reader.unread(change, outer.place, "");
        let holder = if node.field("function").is_some() {
            node.field_mut("function")
        } else if node.field("json_schema").is_some() {
            node.field_mut("json_schema")
        } else {
            Some(&mut node)
        };
        holder.into_iter().for_each(|holder| put(holder, key, unread.clone()));
    }
    Channel { via: LITERAL, provider }.envelope(reader, node, outer.place, key != "schema", Api::Any);
}

/// The object with the name and the schema.
fn fields_of<'a>(reader: &Reader<'_, 'a>, outer: &'a Collection<'a>) -> &'a Collection<'a> {
    let nested =
        ["function", "json_schema"].into_iter().find_map(|key| outer.get(key)).map(|item| reader.force(item.value));
    if let Some(Value::Object(fields)) = nested { fields } else { outer }
}

impl Channel<'_> {
    /// A tool or a format that the program gives in the API's own shape.
    pub(super) fn literal<'a>(self, reader: &Reader<'_, 'a>, value: Value<'a>, is_tool: bool, api: Api) {
        if let Value::Object(outer) = value {
            let kind = reader.settled(reader.field(outer, "type"), Gap::Schema).text();
            if kind == Some("namespace") {
                return super::tools_in(reader, reader.field(outer, "tools"))
                    .into_iter()
                    .for_each(|(_, tool)| self.literal(reader, tool, true, Api::Any));
            }
            // Such as a web search, or `json_object`.
            let has_schema = ["function", "json_schema", "properties"]
                .iter()
                .chain(&SCHEMA_KEYS)
                .any(|key| outer.get(key).is_some());
            if !has_schema && kind.is_some_and(|kind| kind != "function" && kind != "json_schema")
                || outer.items.is_empty()
            {
                return;
            }
        }
        let place = value.place().unwrap_or(reader.site);
        let node = literal::json(reader, value, place);
        if node.is_object() {
            self.envelope(reader, node, place, is_tool, api);
        }
    }

    pub(super) fn envelope<'a>(
        self,
        reader: &Reader<'_, 'a>,
        mut node: Node,
        place: Place<'a>,
        is_tool: bool,
        api: Api,
    ) {
        let is_open = |node: &Node| {
            reader.notes_of(node).any(|note| matches!(note, Note::Unread { extent: Extent::Anything, .. }))
        };
        let nested = ["function", "json_schema"].into_iter().find(|key| node.field(key).is_some_and(Node::is_object));
        // Where nothing but the cause is known, the schema is what is unread.
        let is_known = node.members().iter().any(|member| member.key != crate::reader::NOTE_KEY);
        let origin = is_known.then_some(place);
        let is_outer_open = is_open(&node);
        let fields = match nested {
            Some(key) => node.field_mut(key).expect("it was found above"),
            None => &mut node,
        };
        let strict = match fields.field("strict") {
            Some(flag) if flag.is_bool() => Some(flag.is_true()),
            None if !is_open(fields) && !is_outer_open => Some(false),
            flag => flag.filter(|flag| flag.is_null()).map(|_| false),
        };
        if fields.field("strict").is_some_and(Node::is_object) {
            put(fields, "strict", false);
        }
        let name = fields.text_field("name").map(str::to_owned);
        if fields.field("name").is_some_and(is_open) {
            put(fields, "name", "unnamed");
        }
        node.span = node.span.or(reader.written(literal::opening(place), crate::reader::Words::Json));
        let (input, format_key) = if api == Api::Chat { ("messages", "response_format") } else { ("input", "text") };
        let document = match (api, is_tool) {
            (Api::Any, _) => node,
            (_, true) => object([("model", "gpt-".into()), (input, Node::array([])), ("tools", Node::array([node]))]),
            (_, false) => {
                let format = if api == Api::Chat { node } else { Node::object([Member::named("format", node)]) };
                object([("model", "gpt-".into()), (input, Node::array([])), (format_key, format)])
            }
        };
        reader.sendings.borrow_mut().push(Sending {
            sdk: None,
            via: self.via.to_owned(),
            provider: self.provider,
            strict,
            name,
            origin,
            is_tool,
            document,
        });
    }
}

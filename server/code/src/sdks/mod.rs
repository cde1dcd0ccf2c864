//! What each SDK sends, and how. One file has an SDK's entry points, defaults, repairs and throws.

mod literals;
mod node;
mod provider;
mod python;
mod request;

use schema_lsp_core::syntax::{Member, Node};

pub use literals::{LITERAL, is_tool_or_format, read_literal};
pub use provider::Provider;

use crate::eval::{Call, Collection, ItemKey, Place, Step, Term, Value};
use crate::generators::{object, put_all};
use crate::program::Language;
use crate::reader::{Gap, Reader, Words};

pub struct Sdk {
    /// It reads after "sent by".
    pub title: &'static str,
    /// A file with none of any SDK's words is not parsed.
    pub words: &'static [&'static str],
    /// The last names of its entry points.
    pub names: &'static [&'static str],
    /// It is offered every call of such a name, whoever's it is.
    pub read: for<'e, 'a> fn(&Reader<'e, 'a>, &'a str, Call<'a>),
    /// The JSON that a call of one of its helpers returns.
    pub generate: for<'e, 'a> fn(&Reader<'e, 'a>, &'a str, Call<'a>) -> Option<Node>,
}

pub fn of(language: Language) -> &'static [Sdk] {
    match language {
        Language::Python => &python::SDKS,
        Language::JavaScript => &node::SDKS,
    }
}

pub fn words(language: Language) -> impl Iterator<Item = &'static str> {
    of(language).iter().flat_map(|sdk| sdk.words).chain(literals::words(language)).copied()
}

fn generates_nothing<'a>(_: &Reader<'_, 'a>, _: &'a str, _: Call<'a>) -> Option<Node> {
    None
}

/// The JSON that a library makes, or a part of it, as in `zodResponseFormat(…).json_schema`.
pub fn generated<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> Option<Node> {
    let Value::Term(&Term { parent, step, place }) = value else { return None };
    let key = match step {
        Step::Attribute("openai_schema") => return python::instructor_function(reader, parent, place),
        Step::Attribute(key) => key,
        Step::Index(key) => reader.force(key).text()?,
        _ => {
            let call = value.as_call()?;
            let name = call.callee.name().or(call.callee.package())?;
            return of(place.module.language).iter().find_map(|sdk| (sdk.generate)(reader, name, call));
        }
    };
    let whole = generated(reader, parent)?;
    if reader.is_stand_in(&whole) { Some(whole) } else { whole.field(key).cloned() }
}

/// One schema on its way to a model.
pub struct Sending<'a> {
    /// The title of the SDK whose call it was read from.
    pub sdk: Option<&'static str>,
    pub via: String,
    pub provider: Provider,
    /// `None` where it is not known.
    pub strict: Option<bool>,
    pub name: Option<String>,
    /// Where the tool or the format is made, if that may be apart from the request.
    pub origin: Option<Place<'a>>,
    pub is_tool: bool,
    /// The schema in its envelope.
    pub document: Node,
}

/// How a call sends whatever it is given.
#[derive(Clone, Copy)]
struct Channel<'v> {
    via: &'v str,
    provider: Provider,
}

/// A schema with what an SDK puts around it.
struct Payload<'a> {
    schema: Node,
    strict: Option<bool>,
    /// With where it is written, if the SDK sends it as it is.
    name: Option<(String, Option<Place<'a>>)>,
}

impl<'a> Payload<'a> {
    fn new(schema: Node, strict: Option<bool>) -> Self {
        Self { schema, strict, name: None }
    }

    /// The name is checked, and a fault in it is shown at `place`.
    fn named(self, name: Option<impl Into<String>>, place: Place<'a>) -> Self {
        Self { name: name.map(|name| (name.into(), Some(place))), ..self }
    }

    /// The name is only for the list of sites.
    fn listed_as(self, name: Option<impl Into<String>>) -> Self {
        Self { name: name.map(|name| (name.into(), None)), ..self }
    }

    fn or_listed_as(self, name: Option<String>) -> Self {
        if self.name.is_some() { self } else { self.listed_as(name) }
    }

    /// `name`, `strict`, and the schema under `key`.
    fn fields(self, reader: &Reader<'_, 'a>, key: &str) -> Node {
        let name = match &self.name {
            Some((name, Some(place))) => {
                reader.member("name", crate::generators::literal::opening(*place), Words::Json, name.as_str().into())
            }
            _ => Member::named("name", "unnamed"),
        };
        Node::object([name, Member::named("strict", self.strict == Some(true)), Member::named(key, self.schema)])
    }

    fn in_envelope(self, reader: &Reader<'_, 'a>, kind: &str, is_nested: bool) -> Node {
        let fields = self.fields(reader, if kind == "function" { "parameters" } else { "schema" });
        let mut outer = object([("type", kind.into())]);
        put_all(&mut outer, if is_nested { vec![Member::named(kind, fields)] } else { fields.members().to_vec() });
        outer
    }
}

impl Channel<'_> {
    fn send<'a>(self, reader: &Reader<'_, 'a>, payload: Payload<'a>, origin: Option<Place<'a>>, is_tool: bool) {
        let (strict, name) = (payload.strict, payload.name.clone().map(|(name, _)| name));
        let document = payload.in_envelope(reader, if is_tool { "function" } else { "json_schema" }, false);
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

    fn format<'a>(self, reader: &Reader<'_, 'a>, payload: Payload<'a>) {
        self.send(reader, payload, None, false);
    }

    fn tool<'a>(self, reader: &Reader<'_, 'a>, origin: Place<'a>, payload: Payload<'a>) {
        self.send(reader, payload, Some(origin), true);
    }

    /// A tool of an MCP server, which has no `strict`.
    fn mcp_tool<'a>(self, reader: &Reader<'_, 'a>, origin: Place<'a>, payload: Payload<'a>) {
        let name = payload.name.clone().map(|(name, _)| name);
        let mut document = payload.fields(reader, "inputSchema");
        document.edit_members(|members| members.retain(|member| member.key != "strict"));
        let (via, provider) = (self.via.to_owned(), self.provider);
        reader.sendings.borrow_mut().push(Sending {
            sdk: None,
            via,
            provider,
            strict: Some(false),
            name,
            origin: Some(origin),
            is_tool: true,
            document,
        });
    }

    /// Lists tools that could not be read.
    fn unread_tools<'a>(self, reader: &Reader<'_, 'a>, value: Value<'a>) {
        let schema = reader.unread(value, reader.site, "it is not known to be a tool");
        self.send(reader, Payload::new(schema, None), None, true);
    }
}

/// Each tool in a list, or in an object by its key.
fn tools_in<'a>(reader: &Reader<'_, 'a>, tools: Value<'a>) -> Vec<(Option<&'a crate::eval::Item<'a>>, Value<'a>)> {
    let mut found = Vec::new();
    for choice in reader.choices(tools) {
        let (Value::List(all) | Value::Object(all)) = choice else {
            found.push((None, choice));
            continue;
        };
        for item in all.items {
            let key = (item.key != ItemKey::Spread).then_some(item);
            found.extend(
                reader
                    .choices(reader.force(item.value))
                    .into_iter()
                    .filter(|it| !matches!(it, Value::Bool(_)))
                    .map(|tool| (key, tool)),
            );
        }
    }
    found
}

/// The keywords of a Python call, or the object that a JavaScript call is given at `index`.
fn options_of<'a>(reader: &Reader<'_, 'a>, call: Call<'a>, index: usize) -> &'a Collection<'a> {
    if call.place.module.language == Language::Python {
        call.arguments
    } else {
        as_options(reader, reader.positional(call.arguments, index), call.place)
    }
}

fn as_options<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>) -> &'a Collection<'a> {
    match value {
        Value::Object(options) => options,
        _ => reader.joined([crate::eval::Item::spread(value, place)], true, place),
    }
}

/// A text among the options, with where its key is.
fn text_option<'a>(reader: &Reader<'_, 'a>, options: &'a Collection<'a>, key: &str) -> Option<(&'a str, Place<'a>)> {
    let item = options.get(key)?;
    Some((reader.settled(reader.force(item.value), Gap::Setting).text()?, item.place))
}

/// The first of the keys that is given, or else what a spread may give.
fn first_option<'a>(reader: &Reader<'_, 'a>, options: &'a Collection<'a>, keys: &[&str]) -> Value<'a> {
    reader.field(options, keys.iter().find(|key| options.get(key).is_some()).unwrap_or(&keys[0]))
}

/// The call that a chain starts with, such as `OpenAI()` in `OpenAI().responses.parse`.
fn constructor_of(value: Value<'_>) -> Option<Call<'_>> {
    value.chain().filter_map(Value::as_call).last()
}

/// The variable that an argument names, for the list of sites.
fn variable_name(options: &Collection<'_>, key: Option<&str>) -> Option<String> {
    let item = key.map_or(options.items.first(), |key| options.get(key))?;
    let crate::eval::Lazy::Pending(frame, expr) = item.value else { return None };
    if let crate::program::ExprKind::Name(name) = &frame.module[expr].kind { Some(name.to_string()) } else { None }
}

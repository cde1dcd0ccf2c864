//! The JSON Schema of a Zod schema: as Zod 4 generates it, or as the converters for Zod 3 do.

mod building;
mod checks;
mod composition;
mod formats;
mod model;

use std::rc::Rc;

use indexmap::IndexMap;
use schema_lsp_core::syntax::Keyword::{Ref, Type};
use schema_lsp_core::syntax::{Member, Node};

pub use building::is_zod;
use building::{Builder, plain};
use model::{Kind, Others, Schema, Shape, Wrapper, Zod};

use super::{literal, object, put, put_all, repairs, typed};
use crate::eval::{Place, Value};
use crate::project::Package;
use crate::reader::{Extent, Reader, Words};
use crate::{Language, advice};

pub const ZOD: Package = Package::node("zod");

/// How an SDK asks for the schema.
#[derive(Clone, Copy)]
pub struct Options {
    /// That of what `parse` takes, and not of what it returns.
    pub is_input: bool,
    /// A discriminated union is written as `anyOf`.
    pub tags_as_any_of: bool,
    /// A transform at the end is passed over.
    pub skips_transforms: bool,
    /// In Zod 3, recursion ends in `{}`.
    pub cuts_recursion: bool,
    /// The SDK, by its name, throws on all of Zod 3 that is more than JSON Schema.
    pub refuses_effects: Option<&'static str>,
    /// Where the schema is only checked. Elsewhere the formats come without Zod's own patterns.
    pub stands_in_for_patterns: bool,
}

impl Options {
    pub const OUTPUT: Self = Self {
        is_input: false,
        tags_as_any_of: false,
        skips_transforms: false,
        cuts_recursion: false,
        refuses_effects: None,
        stands_in_for_patterns: true,
    };
    pub const INPUT: Self = Self { is_input: true, ..Self::OUTPUT };
}

/// An object of schemas stands for `z.object()` of them.
pub fn schema<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>, options: Options) -> Node {
    let builder = Builder::new(reader);
    let root = match value {
        _ if matches!(value, Value::Object(_)) || value.name() == Some("shape") => {
            plain(Kind::Object(builder.shape(value, place)), is_third_version(reader, value, place), place)
        }
        _ => builder.schema(value, place),
    };
    let mut generator = Generator { reader, builder, options, open: Vec::new(), definitions: IndexMap::new() };
    let mut node = generator.node(&root);
    let definitions: Vec<Member> = generator.definitions.into_values().map(|(_, definition)| definition).collect();
    if !definitions.is_empty() {
        put(&mut node, "$defs", Node::object(definitions));
    }
    node.at(reader.written(literal::opening(root.place), Words::Zod))
}

pub fn is_third_version<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>) -> bool {
    let first = if let Value::Object(shape) = value {
        shape.items.first().map_or(value, |field| reader.force(field.value))
    } else {
        value.as_attribute().filter(|(_, name)| *name == "shape").map_or(value, |(owner, _)| owner)
    };
    Builder::new(reader).schema(first, place).is_third_version
}

struct Generator<'r, 'e, 'a> {
    reader: &'r Reader<'e, 'a>,
    builder: Builder<'r, 'e, 'a>,
    options: Options,
    /// The schemas that are being written, the root first.
    open: Vec<*const Zod<'a>>,
    /// Those that have an `id` or hold themselves.
    definitions: IndexMap<*const Zod<'a>, (Schema<'a>, Member)>,
}

impl<'a> Generator<'_, '_, 'a> {
    fn node(&mut self, schema: &Schema<'a>) -> Node {
        let (reader, address) = (self.reader, Rc::as_ptr(schema));
        let reference = |name: &str| object([("$ref", format!("#/$defs/{name}").as_str().into())]);
        let is_open = self.open.contains(&address);
        let id = schema.metadata.iter().rfind(|(key, _)| *key == "id").and_then(|(_, id)| id.text());
        if is_open && schema.is_third_version && self.options.cuts_recursion {
            return Node::object([]);
        }
        if self.open.first() == Some(&address) {
            return object([("$ref", "#".into())]);
        }
        if let Some((_, definition)) = self.definitions.get(&address) {
            return reference(&definition.key);
        }
        if is_open || id.is_some() && !self.open.is_empty() {
            let is_free = |id: &&str| {
                id.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
                    && self.definitions.values().all(|(_, other)| other.key != **id)
            };
            let name = id.filter(is_free).map_or_else(|| format!("__schema{}", self.definitions.len()), str::to_owned);
            self.definitions.insert(
                address,
                (schema.clone(), reader.member(&name, literal::opening(schema.place), Words::Zod, Node::null())),
            );
            if is_open {
                return reference(&name);
            }
        }
        self.open.push(address);
        let node = reader.nested(schema.place, || self.described(schema));
        self.open.pop();
        match self.definitions.get_mut(&address) {
            Some((_, definition)) => {
                definition.value = node;
                reference(&definition.key)
            }
            None => node,
        }
    }

    fn described(&mut self, schema: &Schema<'a>) -> Node {
        let mut node = match &schema.original {
            Some(original) => self.node(original),
            None => self.bare(schema),
        };
        for &(key, value) in schema.metadata.iter().filter(|(key, _)| *key != "id") {
            if schema.original.is_none() {
                repairs::wrap_reference(&mut node);
            }
            match key {
                "description" | "title" | "examples" | "example" | "default" => {
                    literal::put_detail(self.reader, &mut node, key, value, schema.place)
                }
                _ => put(&mut node, key, literal::json(self.reader, value, schema.place)),
            }
        }
        node
    }

    fn bare(&mut self, schema: &Schema<'a>) -> Node {
        let reader = self.reader;
        if let Some((sdk, what)) =
            self.options.refuses_effects.filter(|_| schema.is_third_version).zip(effect_of(&schema.kind))
        {
            return reader.throws(format!(
                "{sdk} throws on `{what}` in Zod 3: remove it from what is sent, and apply it after parsing"
            ));
        }
        let array = |items: Node| object([("type", "array".into()), ("items", items)]);
        match &schema.kind {
            Kind::Unread(value, reason) => reader.unread(*value, schema.place, reason),
            Kind::Special(name) => self.special(name, schema),
            Kind::Set(_) | Kind::Map(..) if !schema.is_third_version => {
                self.special(if let Kind::Set(_) = schema.kind { "set" } else { "map" }, schema)
            }
            Kind::Transform => reader.throws("a `.transform()` has no JSON Schema: apply it after parsing".to_owned()),
            Kind::String => self.string(schema),
            Kind::Number => {
                let mut node = typed(
                    if schema
                        .checks
                        .iter()
                        .any(|(check, _)| check.contains("int") || *check == "safe" && !schema.is_third_version)
                    {
                        "integer"
                    } else {
                        "number"
                    },
                );
                self.add_bounds(&mut node, schema, ["minimum", "maximum"]);
                node
            }
            Kind::Boolean => typed("boolean"),
            Kind::Null => typed("null"),
            Kind::Any => Node::object([]),
            Kind::Never => object([("not", Node::object([]))]),
            Kind::Json => {
                let map = object([
                    ("type", "object".into()),
                    ("propertyNames", typed("string")),
                    ("additionalProperties", true.into()),
                ]);
                object([(
                    "anyOf",
                    Node::array(["string", "number", "boolean", "null"].map(typed).into_iter().chain([map])),
                )])
            }
            Kind::Literal(values) | Kind::Enum(values) => self.listing(values, schema),
            Kind::Array(item) | Kind::Set(item) => {
                let mut node = array(self.node(item));
                self.add_bounds(&mut node, schema, ["minItems", "maxItems"]);
                if let Kind::Set(_) = schema.kind {
                    put(&mut node, "uniqueItems", true);
                }
                node
            }
            Kind::Map(key, value) => array(self.tuple(&[key.clone(), value.clone()], None)),
            Kind::Tuple(positions, rest) => self.tuple(positions, rest.as_ref()),
            Kind::Object(shape) => self.object(shape, schema),
            Kind::Record { keys, values, is_partial } => {
                self.record(keys.as_ref(), values, *is_partial || schema.is_third_version, schema)
            }
            Kind::Union(options, exclusion) => self.union(options, *exclusion, schema),
            Kind::Intersection(left, right) => self.intersection(left, right, schema),
            Kind::Wrapped(wrapper, inner) => self.wrapped(*wrapper, inner),
            Kind::Pipe(first, second) if schema.is_third_version && effect_of(&schema.kind) == Some(".pipe()") => {
                object([("allOf", Node::array([self.node(first), self.node(second)]))])
            }
            Kind::Pipe(first, second) => self.node(self.side_of(first, second)),
            Kind::Lazy(function, result) => self.node(&self.builder.resolved(*function, result, schema.place)),
        }
    }

    fn side_of<'s>(&self, first: &'s Schema<'a>, second: &'s Schema<'a>) -> &'s Schema<'a> {
        match (&first.kind, &second.kind) {
            (Kind::Transform, _) => second,
            (_, Kind::Transform) if self.options.skips_transforms || first.is_third_version => first,
            _ if self.options.is_input => first,
            _ => second,
        }
    }

    fn special(&self, name: &str, schema: &Zod<'a>) -> Node {
        match name {
            _ if !schema.is_third_version => self
                .reader
                .throws(format!("`z.{name}()` has no JSON Schema: {}", advice::for_fault(Language::JavaScript))),
            "date" => object([("type", "string".into()), ("format", "date-time".into())]),
            "bigint" => typed("integer"),
            "custom" | "instanceof" => Node::object([]),
            _ => self.reader.unread(Value::Absent, schema.place, "it is a schema of something that JSON cannot hold"),
        }
    }

    fn listing(&self, values: &[Value<'a>], schema: &Zod<'a>) -> Node {
        let mut seen = rustc_hash::FxHashSet::default();
        let known = values
            .iter()
            .filter(|value| seen.insert(value.identity()))
            .map(|&value| literal::data(self.reader, value).ok_or(value));
        let values: Vec<Node> = match known.collect() {
            Ok(values) => values,
            Err(value) => {
                return self.reader.unread(value, schema.place, "a value of it is computed when the program runs");
            }
        };
        let kind_of = |value: &Node| match value {
            _ if value.as_str().is_some() => "string",
            _ if value.is_bool() => "boolean",
            _ if value.is_null() => "null",
            _ if value.is_container() => "object",
            _ => "number",
        };
        let Some(first) = values.first() else { return object([("not", Node::object([]))]) };
        let mut node = if values.iter().all(|value| kind_of(value) == kind_of(first)) {
            typed(kind_of(first))
        } else {
            Node::object([])
        };
        match (&schema.kind, &values[..]) {
            (Kind::Literal(_), [only]) => put(&mut node, "const", only.clone()),
            _ => put(&mut node, "enum", Node::array(values)),
        }
        node
    }

    fn wrapped(&mut self, wrapper: Wrapper<'a>, inner: &Schema<'a>) -> Node {
        let mut node = self.node(inner);
        let default = match wrapper {
            Wrapper::Nullable => return composition::any_of(vec![node, typed("null")]),
            Wrapper::Default(value) => Some(value),
            Wrapper::Catch(value) => Some(value).filter(|_| !inner.is_third_version),
            Wrapper::Prefault(value) => Some(value).filter(|_| self.options.is_input),
            Wrapper::Readonly if !inner.is_third_version && !node.has(Ref) => {
                return {
                    put(&mut node, "readOnly", true);
                    node
                };
            }
            Wrapper::Optional | Wrapper::Required | Wrapper::Refined | Wrapper::Readonly => None,
        };
        if let Some(default) = default {
            let made = if let Value::Function(_) = default {
                self.reader.call(default, self.reader.collection(&[], inner.place), inner.place)
            } else {
                default
            };
            repairs::wrap_reference(&mut node);
            literal::put_detail(self.reader, &mut node, "default", made, inner.place);
        }
        node
    }

    /// Whether its key may be missing from an object.
    fn is_optional(&self, schema: &Schema<'a>, hops: usize) -> bool {
        let inner = |inner: &Schema<'a>| hops.checked_sub(1).is_some_and(|hops| self.is_optional(inner, hops));
        match &schema.kind {
            Kind::Wrapped(Wrapper::Optional, wrapped) => {
                // The converter in `openai` lets a default count wherever it stands.
                let has_default = matches!(wrapped.kind, Kind::Wrapped(Wrapper::Default(_), _));
                self.options.is_input || !schema.is_third_version || !has_default
            }
            Kind::Wrapped(Wrapper::Required, _) => false,
            Kind::Wrapped(Wrapper::Default(_) | Wrapper::Prefault(_), _) => self.options.is_input,
            Kind::Wrapped(Wrapper::Catch(_), _) if schema.is_third_version => self.options.is_input,
            Kind::Any => schema.is_third_version && self.options.is_input,
            Kind::Wrapped(_, wrapped) => inner(wrapped),
            Kind::Union(options, _) => options.iter().any(inner),
            Kind::Pipe(first, second) => inner(self.side_of(first, second)),
            Kind::Lazy(function, result) => inner(&self.builder.resolved(*function, result, schema.place)),
            _ => false,
        }
    }

    fn object(&mut self, shape: &Shape<'a>, schema: &Zod<'a>) -> Node {
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        for field in &shape.fields {
            let value = self.builder.field(field);
            required.extend((!self.is_optional(&value, 8)).then(|| Node::from(field.name)));
            properties.push(self.reader.member(field.name, field.place, Words::Zod, self.node(&value)));
        }
        let mut node = object([("type", "object".into()), ("properties", Node::object(properties))]);
        if !required.is_empty() {
            put(&mut node, "required", Node::array(required));
        }
        match &shape.others {
            // `convert` would take an open object with no properties for a map.
            Others::Stripped
                if self.options.is_input
                    && !schema.is_third_version
                    && (self.options.stands_in_for_patterns || !shape.fields.is_empty()) => {}
            Others::Kept(others) if !matches!(others.kind, Kind::Never) => {
                put(&mut node, "additionalProperties", self.node(others))
            }
            _ => put(&mut node, "additionalProperties", false),
        }
        let unread = shape.unread.map(|more| {
            self.reader.unread_note(
                more,
                schema.place,
                "its fields are computed when the program runs",
                Extent::Addition,
            )
        });
        put_all(&mut node, unread);
        node
    }

    fn record(&mut self, keys: Option<&Schema<'a>>, values: &Schema<'a>, is_partial: bool, schema: &Zod<'a>) -> Node {
        let mut node = typed("object");
        let mut names = keys.map_or_else(|| typed("string"), |keys| self.node(keys));
        if schema.is_third_version {
            names.remove(Type);
        }
        if let Some(listed) = names.field("enum").filter(|_| !is_partial && !self.is_optional(values, 8)) {
            put(&mut node, "required", listed.clone());
        }
        if !names.members().is_empty() {
            put(&mut node, "propertyNames", names);
        }
        put(&mut node, "additionalProperties", self.node(values));
        node
    }

    fn tuple(&mut self, positions: &[Schema<'a>], rest: Option<&Schema<'a>>) -> Node {
        let required = positions.iter().rposition(|position| !self.is_optional(position, 8)).map_or(0, |last| last + 1);
        let listed = Node::array(positions.iter().map(|position| self.node(position)).collect::<Vec<_>>());
        let mut node = object([("type", "array".into()), ("prefixItems", listed), ("minItems", required.into())]);
        match rest {
            Some(rest) => put(&mut node, "items", self.node(rest)),
            None => put(&mut node, "maxItems", positions.len()),
        }
        node
    }
}

/// How Zod 3 spells what JSON Schema cannot say.
fn effect_of(kind: &Kind<'_>) -> Option<&'static str> {
    match kind {
        Kind::Wrapped(Wrapper::Refined, _) => Some(".refine()"),
        Kind::Wrapped(Wrapper::Catch(_), _) => Some(".catch()"),
        Kind::Pipe(first, _) if matches!(first.kind, Kind::Transform) => Some("z.preprocess()"),
        Kind::Pipe(_, second) if matches!(second.kind, Kind::Transform) => Some(".transform()"),
        Kind::Pipe(..) => Some(".pipe()"),
        Kind::Special("date") => Some("z.date()"),
        Kind::Special("bigint") => Some("z.bigint()"),
        _ => None,
    }
}

//! The JSON Schema of a Zod schema: as Zod 4 generates it, or as the converters for Zod 3 do.

mod building;
mod checks;
mod composition;
mod formats;
mod model;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use schema_lsp_core::syntax::Keyword::{Ref, Type};
use schema_lsp_core::syntax::{Member, Node};

pub use building::is_zod;
use building::{Builder, plain};
use model::{Kind, Others, Schema, Shape, Wrapper, Zod};

use super::{literal, object, put, put_all, repairs, typed};
use crate::eval::{Place, Value};
use crate::project::{Package, Version};
use crate::reader::{Extent, Purpose, Reader, Words};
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
    /// The SDK, by its name, converts with code of its own, which knows few types and no checks.
    pub plain_for: Option<&'static str>,
    /// A tuple lists its positions under `items`, as it always does in Zod 3.
    pub is_draft_7: bool,
    /// In Zod 4, a reference inside another schema goes into an `allOf`.
    pub wraps_references: bool,
    /// In Zod 4, where its version can.
    pub merges_intersections: bool,
    /// In Zod 3, an array of `z.any()` has no `items`.
    pub omits_any_items: bool,
    /// In Zod 3, an object that comes again is a reference to where it came first.
    pub points_at_repeats: bool,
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
        plain_for: None,
        is_draft_7: false,
        wraps_references: false,
        merges_intersections: true,
        omits_any_items: true,
        points_at_repeats: false,
        stands_in_for_patterns: true,
    };
    pub const INPUT: Self = Self { is_input: true, ..Self::OUTPUT };
}

/// An object of schemas stands for `z.object()` of them.
pub fn schema<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>, options: Options) -> Node {
    let builder = Builder::new(reader);
    let stands_in_for_patterns = options.stands_in_for_patterns && reader.purpose != Purpose::Show;
    let options = Options { stands_in_for_patterns, ..options };
    let root = match value {
        _ if matches!(value, Value::Object(_)) || value.name() == Some("shape") => {
            plain(Kind::Object(builder.shape(value, place)), is_third_version(reader, value, place), place)
        }
        _ => builder.schema(value, place),
    };
    let mut generator = Generator {
        reader,
        builder,
        options,
        open: Vec::new(),
        definitions: IndexMap::new(),
        pointer: options.points_at_repeats.then(|| "#".to_owned()),
        first_places: FxHashMap::default(),
    };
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

/// Whether it is known to be some other schema than a `z.object()`, even one around an object.
pub fn is_no_object<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>) -> bool {
    !matches!(Builder::new(reader).schema(value, place).kind, Kind::Object(_) | Kind::Unread(..))
}

struct Generator<'r, 'e, 'a> {
    reader: &'r Reader<'e, 'a>,
    builder: Builder<'r, 'e, 'a>,
    options: Options,
    /// The schemas that are being written, the root first.
    open: Vec<*const Zod<'a>>,
    /// Those that have an `id` or hold themselves.
    definitions: IndexMap<*const Zod<'a>, (Schema<'a>, Member)>,
    /// Where the schema that is being written goes, if that is needed and known.
    pointer: Option<String>,
    first_places: FxHashMap<*const Zod<'a>, (Schema<'a>, String)>,
}

impl<'a> Generator<'_, '_, 'a> {
    fn node(&mut self, schema: &Schema<'a>) -> Node {
        let (reader, address) = (self.reader, Rc::as_ptr(schema));
        let reference = |name: &str| object([("$ref", format!("#/$defs/{name}").as_str().into())]);
        let is_open = self.open.contains(&address);
        let id = schema
            .metadata
            .iter()
            .rfind(|(key, _)| *key == "id")
            .and_then(|(_, id)| id.text())
            .filter(|_| self.options.plain_for.is_none());
        if is_open && schema.is_third_version && self.options.cuts_recursion {
            return Node::object([]);
        }
        if let Some((_, pointer)) = self.first_places.get(&address) {
            return object([("$ref", pointer.as_str().into())]);
        }
        if let Some(pointer) =
            self.pointer.as_ref().filter(|_| schema.is_third_version && matches!(schema.kind, Kind::Object(_)))
        {
            self.first_places.insert(address, (schema.clone(), pointer.clone()));
        }
        if let Some(sdk) = self.options.plain_for.filter(|_| is_open) {
            return beyond_plain(reader, sdk, "recursion");
        }
        if let Some((_, definition)) = self.definitions.get(&address) {
            return reference(&definition.key);
        }
        if self.open.first() == Some(&address) {
            return object([("$ref", "#".into())]);
        }
        let defines_root = || self.options.stands_in_for_patterns && reader.has(ZOD, Version(4, 5, 0));
        if is_open || id.is_some() && (!self.open.is_empty() || defines_root()) {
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
        let step = match schema.kind {
            Kind::Array(_) => Some("/items"),
            Kind::Wrapped(Wrapper::Nullable, _) => Some("/anyOf/0"),
            Kind::Object(_) | Kind::Wrapped(..) | Kind::Lazy(..) => Some(""),
            _ => None,
        };
        let node = reader.nested(schema.place, || self.below(step.as_slice(), |it| it.described(schema)));
        self.open.pop();
        match self.definitions.get_mut(&address) {
            Some((_, definition)) => {
                definition.value = node;
                reference(&definition.key)
            }
            None => node,
        }
    }

    /// Writes a schema that lies some steps further down. With no steps, its place is not known.
    fn below(&mut self, steps: &[&str], write: impl FnOnce(&mut Self) -> Node) -> Node {
        let inner = self.pointer.as_ref().filter(|_| !steps.is_empty()).map(|outer| outer.clone() + &steps.concat());
        let outer = std::mem::replace(&mut self.pointer, inner);
        let node = write(self);
        self.pointer = outer;
        node
    }

    fn described(&mut self, schema: &Schema<'a>) -> Node {
        let mut node = match &schema.original {
            Some(original) => self.inner(original),
            None => self.bare(schema),
        };
        for &(key, value) in schema
            .metadata
            .iter()
            .filter(|(key, _)| *key != "id" && (*key == "description" || self.options.plain_for.is_none()))
        {
            if schema.original.is_none() {
                self.make_room(&mut node, schema);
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

    /// The schema that another only adds to.
    fn inner(&mut self, schema: &Schema<'a>) -> Node {
        let node = self.node(schema);
        let wraps = self.options.wraps_references && !schema.is_third_version && node.has(Ref);
        if wraps { object([("allOf", Node::array([node]))]) } else { node }
    }

    /// Zod 4 writes keywords beside a reference. The converters for Zod 3 may have none at this place.
    fn make_room(&self, node: &mut Node, schema: &Zod<'a>) {
        if schema.is_third_version || !self.options.stands_in_for_patterns {
            repairs::wrap_reference(node);
        }
    }

    fn bare(&mut self, schema: &Schema<'a>) -> Node {
        let reader = self.reader;
        if let Some((sdk, what)) =
            self.options.refuses_effects.filter(|_| schema.is_third_version).zip(effect_of(schema))
        {
            return reader.throws(format!(
                "{sdk} throws on `{what}` in Zod 3: remove it from what is sent, and apply it after parsing"
            ));
        }
        if let Some((sdk, what)) = self.options.plain_for.zip(not_plain(schema)) {
            return beyond_plain(reader, sdk, what);
        }
        let array = |items: Node| object([("type", "array".into()), ("items", items)]);
        match &schema.kind {
            Kind::Unread(value, reason) => reader.unread(*value, schema.place, reason),
            Kind::Special(name) => self.special(name, schema),
            Kind::Set(_) | Kind::Map(..) if !schema.is_third_version => {
                self.special(if let Kind::Set(_) = schema.kind { "set" } else { "map" }, schema)
            }
            Kind::Transform => reader.throws("a `.transform()` has no JSON Schema: apply it after parsing".to_owned()),
            Kind::String if self.options.plain_for.is_some() => typed("string"),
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
            Kind::Any | Kind::Unknown => Node::object([]),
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
                let omits = schema.is_third_version
                    && self.options.omits_any_items
                    && self.options.stands_in_for_patterns
                    && matches!((&schema.kind, &item.kind), (Kind::Array(_), Kind::Any));
                let mut node = if omits { typed("array") } else { array(self.node(item)) };
                self.add_bounds(&mut node, schema, ["minItems", "maxItems"]);
                if let Kind::Set(_) = schema.kind {
                    put(&mut node, "uniqueItems", true);
                }
                node
            }
            Kind::Map(key, value) => array(self.tuple(&[key.clone(), value.clone()], None, schema)),
            Kind::Tuple(positions, rest) => self.tuple(positions, rest.as_ref(), schema),
            Kind::Object(shape) => self.object(shape, schema),
            Kind::Record { keys, values, is_partial } => {
                self.record(keys.as_ref(), values, *is_partial || schema.is_third_version, schema)
            }
            Kind::Union(options, exclusion) => self.union(options, *exclusion, schema),
            Kind::Intersection(left, right) => self.intersection(left, right, schema),
            Kind::Wrapped(wrapper, inner) => self.wrapped(*wrapper, inner),
            Kind::Pipe(first, second) if schema.is_third_version && effect_of(schema) == Some(".pipe()") => {
                object([("allOf", Node::array([self.node(first), self.node(second)]))])
            }
            Kind::Pipe(first, second) => self.inner(self.side_of(first, second)),
            Kind::Lazy(function, result) => self.inner(&self.builder.resolved(*function, result, schema.place)),
        }
    }

    fn side_of<'s>(&self, first: &'s Schema<'a>, second: &'s Schema<'a>) -> &'s Schema<'a> {
        match (&first.kind, &second.kind) {
            // What passes over a transform takes the first half of its pipe, which here is the transform.
            (Kind::Transform, _) if self.options.skips_transforms && !first.is_third_version => first,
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
        } else if (schema.is_third_version || self.options.plain_for.is_some()) && matches!(schema.kind, Kind::Enum(_))
        {
            object([("type", Node::array(["string".into(), "number".into()]))])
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
        let mut node = if let Wrapper::Nullable = wrapper { self.node(inner) } else { self.inner(inner) };
        let default = match wrapper {
            Wrapper::Nullable => return composition::any_of(vec![node, typed("null")]),
            Wrapper::Default(value) => Some(value),
            Wrapper::Catch(value) => Some(value).filter(|_| !inner.is_third_version),
            Wrapper::Prefault(value) => Some(value).filter(|_| self.options.is_input),
            Wrapper::Readonly if !inner.is_third_version && (self.options.stands_in_for_patterns || !node.has(Ref)) => {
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
            self.make_room(&mut node, inner);
            literal::put_detail(self.reader, &mut node, "default", made, inner.place);
        }
        node
    }

    /// Whether its key may be missing from an object.
    fn is_optional(&self, schema: &Schema<'a>, hops: usize) -> bool {
        let inner = |inner: &Schema<'a>| hops.checked_sub(1).is_some_and(|hops| self.is_optional(inner, hops));
        match &schema.kind {
            Kind::Wrapped(Wrapper::Optional, _) => true,
            Kind::Wrapped(Wrapper::Required, _) => false,
            Kind::Wrapped(Wrapper::Default(_) | Wrapper::Prefault(_), _) => self.options.is_input,
            Kind::Wrapped(Wrapper::Catch(_), _) if schema.is_third_version => self.options.is_input,
            Kind::Any | Kind::Unknown => schema.is_third_version && self.options.is_input,
            // These make a value of `undefined` too. A check might refuse that value.
            Kind::String | Kind::Boolean => self.options.is_input && matches!(schema.checks[..], [("coerce", _)]),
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
            let needs_no_escape = field.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let steps: &[&str] = if needs_no_escape { &["/properties/", field.name] } else { &[] };
            let node = self.below(steps, |it| it.node(&value));
            properties.push(self.reader.member(field.name, field.place, Words::Zod, node));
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
            Others::Kept(others) if !matches!(others.kind, Kind::Never) && self.options.plain_for.is_none() => {
                put(&mut node, "additionalProperties", self.below(&[], |it| it.node(others)))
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

    fn tuple(&mut self, positions: &[Schema<'a>], rest: Option<&Schema<'a>>, schema: &Zod<'a>) -> Node {
        let required = positions.iter().rposition(|position| !self.is_optional(position, 8)).map_or(0, |last| last + 1);
        let listed = Node::array(positions.iter().map(|position| self.node(position)).collect::<Vec<_>>());
        let is_checked = self.options.stands_in_for_patterns;
        let is_old =
            is_checked && (self.options.is_draft_7 || self.options.plain_for.is_some() || schema.is_third_version);
        let (first, others) = if is_old { ("items", "additionalItems") } else { ("prefixItems", "items") };
        let mut node = object([("type", "array".into()), (first, listed), ("minItems", required.into())]);
        match rest {
            Some(rest) => put(&mut node, others, self.node(rest)),
            None => put(&mut node, "maxItems", positions.len()),
        }
        if rest.is_none() && is_checked && !is_old && self.reader.has(ZOD, Version(4, 5, 0)) {
            put(&mut node, others, false);
        }
        node
    }
}

/// `.optional()` on what is not `.nullable()`.
fn is_bare_optional(schema: &Zod<'_>) -> bool {
    matches!(&schema.kind, Kind::Wrapped(Wrapper::Optional, inner) if !matches!(inner.kind, Kind::Wrapped(Wrapper::Nullable, _)))
}

/// What a converter of only the plain types throws on.
fn not_plain(schema: &Zod<'_>) -> Option<&'static str> {
    match &schema.kind {
        Kind::Any => Some("`z.any()`"),
        Kind::Unknown => Some("`z.unknown()`"),
        Kind::Null => Some("`z.null()`"),
        Kind::Never => Some("`z.never()`"),
        Kind::Json => Some("`z.json()`"),
        Kind::Lazy(..) => Some("`z.lazy()`"),
        Kind::Wrapped(Wrapper::Nullable, inner) if is_bare_optional(inner) => Some("`.optional().nullable()`"),
        Kind::Array(item) if is_bare_optional(item) => Some("`.optional()` in an array"),
        Kind::Union(options, _) if options.iter().any(|it| is_bare_optional(it)) => Some("`.optional()` in a union"),
        Kind::Pipe(..) if effect_of(schema) == Some(".pipe()") => Some("`.pipe()`"),
        Kind::Pipe(first, _) if !schema.is_third_version && matches!(first.kind, Kind::Transform) => {
            Some("`z.preprocess()`")
        }
        Kind::Set(_) | Kind::Map(..) | Kind::Special("date" | "bigint") if schema.is_third_version => {
            Some("a type that JSON cannot hold")
        }
        _ => None,
    }
}

fn beyond_plain(reader: &Reader<'_, '_>, sdk: &str, what: &str) -> Node {
    reader.throws(format!(
        "{sdk} cannot convert {what} in a schema that `openai` refuses, such as one with `.optional()` or `z.record()`, and throws: use a plainer type here, or replace those"
    ))
}

/// How Zod 3 spells what JSON Schema cannot say.
fn effect_of(schema: &Zod<'_>) -> Option<&'static str> {
    match &schema.kind {
        Kind::Wrapped(Wrapper::Refined, _) => Some(".refine()"),
        Kind::Wrapped(Wrapper::Catch(_), _) => Some(".catch()"),
        Kind::Wrapped(Wrapper::Default(_), inner) if matches!(inner.kind, Kind::Wrapped(Wrapper::Optional, _)) => {
            Some(".optional().default()")
        }
        Kind::Pipe(first, _) if matches!(first.kind, Kind::Transform) => Some("z.preprocess()"),
        Kind::Pipe(_, second) if matches!(second.kind, Kind::Transform) => Some(".transform()"),
        Kind::Pipe(..) => Some(".pipe()"),
        Kind::Special("date") => Some("z.date()"),
        Kind::Special("bigint") => Some("z.bigint()"),
        _ => schema.checks.iter().find_map(|(check, _)| match *check {
            "coerce" if matches!(schema.kind, Kind::Number) => Some("z.coerce.number()"),
            "trim" => Some(".trim()"),
            "toLowerCase" => Some(".toLowerCase()"),
            "toUpperCase" => Some(".toUpperCase()"),
            _ => None,
        }),
    }
}

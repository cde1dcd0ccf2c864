//! From the calls in a program to the schema that they build.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::model::*;
use super::{ZOD, formats};
use crate::eval::{Call, Collection, Identity, ItemKey, Place, Value};
use crate::limits::DEEPEST_EXPRESSION;
use crate::project::Version;
use crate::reader::{Gap, Reader};

const NOT_ZOD: &str = "it is not known to be a Zod schema";
const COMPUTED: &str = "it is computed when the program runs";

/// Whether the value comes from Zod, under any of its import paths.
pub fn is_zod(value: Value<'_>) -> bool {
    let is_reexported = || value.chain().any(|link| link.imported_name() == Some("z"));
    value.is_from("zod") || value.package().is_some() && is_reexported()
}

pub struct Builder<'r, 'e, 'a> {
    pub reader: &'r Reader<'e, 'a>,
    /// So that one value is one schema, which is how recursion is told.
    built: RefCell<FxHashMap<Identity<'a>, Schema<'a>>>,
    depth: std::cell::Cell<usize>,
}

impl<'r, 'e, 'a> Builder<'r, 'e, 'a> {
    pub fn new(reader: &'r Reader<'e, 'a>) -> Self {
        Self { reader, built: RefCell::default(), depth: Default::default() }
    }

    pub fn schema(&self, value: Value<'a>, place: Place<'a>) -> Schema<'a> {
        if let Some(known) = self.built.borrow().get(&value.identity()) {
            return known.clone();
        }
        self.depth.set(self.depth.get() + 1);
        let settled = self.reader.settled(value, Gap::Schema);
        let built = (self.depth.get() < DEEPEST_EXPRESSION).then(|| self.build(settled)).flatten();
        self.depth.set(self.depth.get() - 1);
        let schema =
            built.unwrap_or_else(|| plain(Kind::Unread(value, NOT_ZOD), false, value.place().unwrap_or(place)));
        self.built.borrow_mut().insert(value.identity(), schema.clone());
        schema
    }

    fn build(&self, value: Value<'a>) -> Option<Schema<'a>> {
        let place = value.place()?;
        let Some(call) = value.as_call() else {
            return match value.as_attribute()? {
                (array, "element") => self.method(
                    self.schema(array, place),
                    "unwrap",
                    Call { callee: value, arguments: self.reader.collection(&[], place), place },
                ),
                (shape, name) => {
                    Some(self.field(self.shape(shape, place).fields.iter().find(|field| field.name == name)?))
                }
            };
        };
        let (owner, name) = call.callee.as_attribute()?;
        if call.callee.imported_name().is_none() {
            return self.method(self.schema(owner, place), name, call);
        }
        let package = call.callee.package().filter(|_| is_zod(call.callee))?;
        let is_third_version = package.ends_with("v3")
            || !package.contains("v4") && !package.ends_with("mini") && !self.reader.has(ZOD, Version(4, 0, 0));
        self.function(name, call, is_third_version)
    }

    pub fn field(&self, field: &Field<'a>) -> Schema<'a> {
        let schema = self.schema(self.reader.force(field.schema), field.place);
        match field.is_optional {
            Some(true) => wrap(Wrapper::Optional, schema),
            Some(false) => wrap(Wrapper::Required, schema),
            None => schema,
        }
    }

    /// An object of schemas, or the `.shape` of an object's schema.
    pub fn shape(&self, value: Value<'a>, place: Place<'a>) -> Shape<'a> {
        let unread = Shape { unread: Some(value), ..Shape::default() };
        match self.reader.settled(value, Gap::Schema) {
            Value::Object(object) => {
                let mut shape = Shape::default();
                for run in object.items.chunk_by(|one, other| one.name().is_some() && other.name().is_some()) {
                    let field = |item: &crate::eval::Item<'a>| {
                        Some(Field { name: item.name()?, place: item.place, schema: item.value, is_optional: None })
                    };
                    shape.extend(match run[0].key {
                        ItemKey::Name(_) => {
                            Shape { fields: run.iter().filter_map(field).collect(), ..Shape::default() }
                        }
                        _ => self.shape(self.reader.force(run[0].value), run[0].place),
                    });
                }

                shape
            }
            Value::Absent if matches!(value, Value::Absent) => Shape::default(),
            other => match other
                .as_attribute()
                .filter(|(_, name)| *name == "shape")
                .map(|(owner, _)| self.schema(owner, place))
                .as_deref()
            {
                Some(Zod { kind: Kind::Object(shape), .. }) => Shape { others: Others::Stripped, ..shape.clone() },
                _ => unread,
            },
        }
    }

    /// The values in a list, in a TypeScript enum, or in the `.options` of a schema.
    fn values(&self, value: Value<'a>, place: Place<'a>) -> Option<Vec<Value<'a>>> {
        let list = match self.reader.settled(value, Gap::Schema) {
            Value::List(list) => list,
            Value::Object(object) => self.reader.values(object),
            other => match &self.schema(other.as_attribute().filter(|(_, name)| *name == "options")?.0, place).kind {
                Kind::Enum(values) => return Some(values.clone()),
                _ => return None,
            },
        };
        let parts = list.items.iter().map(|item| match (item.key, self.reader.force(item.value)) {
            (ItemKey::Spread, inner) => self.values(inner, item.place),
            (_, inner) => Some(vec![self.member_of_enum(inner, item.place)]),
        });
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }

    /// `"a"` for `Letters.enum.a`, and any other value as it is.
    pub fn member_of_enum(&self, value: Value<'a>, place: Place<'a>) -> Value<'a> {
        let Some(((owner, "enum" | "Enum" | "Values"), name)) =
            value.as_attribute().and_then(|(table, name)| Some((table.as_attribute()?, name)))
        else {
            return value;
        };
        let is_listed = matches!(&self.schema(owner, place).kind, Kind::Enum(values) if values.iter().any(|it| it.text() == Some(name)));
        if is_listed { Value::Text(name) } else { value }
    }

    fn schemas(&self, list: Value<'a>, place: Place<'a>) -> Option<Vec<Schema<'a>>> {
        let Value::List(items) = self.reader.settled(list, Gap::Schema) else {
            let union = self.schema(list.as_attribute().filter(|(_, name)| *name == "options")?.0, place);
            return if let Kind::Union(options, _) = &union.kind { Some(options.clone()) } else { None };
        };
        let parts = items.items.iter().map(|item| match (item.key, self.reader.force(item.value)) {
            (ItemKey::Spread, inner) => self.schemas(inner, item.place),
            (_, inner) => Some(vec![self.schema(inner, item.place)]),
        });
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }

    /// `z.name(…)`
    fn function(&self, name: &'a str, call: Call<'a>, is_third_version: bool) -> Option<Schema<'a>> {
        let (reader, place) = (self.reader, call.place);
        let argument = |index| reader.positional(call.arguments, index);
        let inner = |index| self.schema(argument(index), place);
        let new = |kind| plain(kind, is_third_version, place);
        let computed = |index| Kind::Unread(reader.derived(argument(index), place), COMPUTED);
        let is_schema = |index| argument(index).as_call().is_some() || argument(index).cause().is_some();
        let kind = match name {
            "string" => Kind::String,
            "number" => Kind::Number,
            "boolean" => Kind::Boolean,
            "null" => Kind::Null,
            "any" => Kind::Any,
            "unknown" => Kind::Unknown,
            "never" => Kind::Never,
            "json" => Kind::Json,
            "stringbool" => Kind::Pipe(new(Kind::String), new(Kind::Boolean)),
            "date" if call.callee.as_attribute()?.0.name() != Some("iso") => Kind::Special(name),
            "bigint" | "undefined" | "void" | "symbol" | "nan" | "function" | "custom" | "instanceof" => {
                Kind::Special(name)
            }
            "literal" if !matches!(argument(0), Value::List(_)) => {
                Kind::Literal(vec![self.member_of_enum(argument(0), place)])
            }
            "literal" => self.values(argument(0), place).map_or_else(|| computed(0), Kind::Literal),
            "enum" | "nativeEnum" => self.values(argument(0), place).map_or_else(|| computed(0), Kind::Enum),
            "array" => Kind::Array(inner(0)),
            "set" => Kind::Set(inner(0)),
            "map" => Kind::Map(inner(0), inner(1)),
            "tuple" => self
                .schemas(argument(0), place)
                .map_or_else(|| computed(0), |items| Kind::Tuple(items, is_schema(1).then(|| inner(1)))),
            "object" => Kind::Object(self.shape(argument(0), place)),
            "strictObject" => Kind::Object(Shape { others: Others::Refused, ..self.shape(argument(0), place) }),
            "looseObject" => {
                Kind::Object(Shape { others: Others::Kept(new(Kind::Any)), ..self.shape(argument(0), place) })
            }
            "record" | "partialRecord" if is_schema(1) => {
                Kind::Record { keys: Some(inner(0)), values: inner(1), is_partial: name != "record" }
            }
            "record" => Kind::Record { keys: None, values: inner(0), is_partial: false },
            "union" | "xor" | "discriminatedUnion" => {
                let (index, exclusion) = match name {
                    "union" => (0, Exclusion::None),
                    "xor" => (0, Exclusion::Xor),
                    _ => (1, Exclusion::ByTag),
                };
                self.schemas(argument(index), place)
                    .map_or_else(|| computed(index), |options| Kind::Union(options, exclusion))
            }
            "intersection" => Kind::Intersection(inner(0), inner(1)),
            "lazy" => Kind::Lazy(argument(0), Rc::default()),
            "transform" => Kind::Transform,
            "preprocess" => Kind::Pipe(new(Kind::Transform), inner(1)),
            "pipe" | "codec" => Kind::Pipe(inner(0), inner(1)),
            // These are methods too, with the schema as their first argument.
            "optional" | "nullable" | "nullish" | "nonoptional" | "readonly" | "_default" | "prefault" | "catch"
            | "keyof" | "extend" | "pick" | "omit" | "partial" | "required" => {
                let rest = reader.collection(call.arguments.items.get(1..)?, place);
                return self.method(inner(0), name.trim_start_matches('_'), Call { arguments: rest, ..call });
            }
            "int" | "int32" | "uint32" | "float32" | "float64" => return self.method(new(Kind::Number), name, call),
            _ if formats::of(name).is_some() => return self.method(new(Kind::String), name, call),
            _ => return None,
        };
        let mut schema = new(kind);
        if is_third_version && call.callee.as_attribute().is_some_and(|(owner, _)| owner.name() == Some("coerce")) {
            Rc::make_mut(&mut schema).checks.push(("coerce", Value::Absent));
        }
        // Zod 3 takes a description among a schema's options.
        match call
            .arguments
            .items
            .last()
            .filter(|_| is_third_version && !name.ends_with("bject"))
            .map(|last| reader.force(last.value))
        {
            Some(Value::Object(options)) if let Some(description) = options.get("description") => {
                Some(described(&schema, [("description", reader.force(description.value))]))
            }
            _ => Some(schema),
        }
    }

    /// `schema.name(…)`
    fn method(&self, schema: Schema<'a>, name: &'a str, call: Call<'a>) -> Option<Schema<'a>> {
        let (reader, place) = (self.reader, call.place);
        let first = || reader.positional(call.arguments, 0);
        let new = |kind| plain(kind, schema.is_third_version, place);
        // A copy has all but the `id`.
        let kept = || Zod {
            original: None,
            metadata: schema.metadata.iter().filter(|(key, _)| *key != "id").copied().collect(),
            ..(*schema).clone()
        };
        Some(match (name, &schema.kind) {
            ("optional" | "exactOptional", _) => wrap(Wrapper::Optional, schema),
            ("nullable", _) => wrap(Wrapper::Nullable, schema),
            ("nullish", _) => wrap(Wrapper::Optional, wrap(Wrapper::Nullable, schema)),
            ("nonoptional", _) => wrap(Wrapper::Required, schema),
            ("default", _) => wrap(Wrapper::Default(self.member_of_enum(first(), place)), schema),
            ("prefault", _) => wrap(Wrapper::Prefault(first()), schema),
            ("catch", _) => wrap(Wrapper::Catch(first()), schema),
            ("readonly", _) => wrap(Wrapper::Readonly, schema),
            ("describe", _) => described(&schema, [("description", first())]),
            ("meta", _) => {
                let Value::Object(metadata) = first() else { return None };
                described(
                    &schema,
                    metadata
                        .items
                        .iter()
                        .map(|item| Some((item.name()?, reader.force(item.value))))
                        .collect::<Option<Vec<_>>>()?,
                )
            }
            ("array", _) => new(Kind::Array(schema.clone())),
            ("or", _) => new(Kind::Union(vec![schema.clone(), self.schema(first(), place)], Exclusion::None)),
            ("and", _) => new(Kind::Intersection(schema.clone(), self.schema(first(), place))),
            ("transform", _) => new(Kind::Pipe(schema.clone(), new(Kind::Transform))),
            ("pipe", _) => new(Kind::Pipe(schema.clone(), self.schema(first(), place))),
            ("refine" | "superRefine", _) if schema.is_third_version => wrap(Wrapper::Refined, schema),
            ("trim" | "toLowerCase" | "toUpperCase", Kind::String) if schema.is_third_version => {
                let mut changed = kept();
                changed.checks.push((name, Value::Absent));
                Rc::new(changed)
            }
            (
                "refine" | "superRefine" | "overwrite" | "brand" | "openapi" | "trim" | "toLowerCase" | "toUpperCase"
                | "normalize" | "slugify" | "finite",
                _,
            ) => Rc::new(kept()),
            ("check", _) if matches!(first(), Value::Function(_)) => Rc::new(kept()),
            (
                "unwrap" | "removeDefault" | "removeCatch" | "innerType",
                Kind::Wrapped(_, inner) | Kind::Array(inner),
            ) => inner.clone(),
            (_, Kind::Unread(..)) => Rc::new(kept()),
            (_, Kind::Object(shape)) => return self.object_method(shape.clone(), name, call).map(new),
            ("rest", Kind::Tuple(items, _)) => new(Kind::Tuple(items.clone(), Some(self.schema(first(), place)))),
            ("extract" | "exclude", Kind::Enum(values)) => {
                let named = self.values(first(), place)?;
                let is_named = |value: &Value<'a>| named.iter().any(|other| other.identity() == value.identity());
                new(Kind::Enum(values.iter().filter(|value| is_named(value) == (name == "extract")).copied().collect()))
            }
            (_, Kind::String | Kind::Number | Kind::Array(_) | Kind::Set(_) | Kind::Special(_))
                if super::checks::is_check(name) =>
            {
                let mut checked = kept();
                checked.checks.push((name, first()));
                Rc::new(checked)
            }
            _ => return None,
        })
    }

    fn object_method(&self, mut shape: Shape<'a>, name: &str, call: Call<'a>) -> Option<Kind<'a>> {
        let (reader, place) = (self.reader, call.place);
        let first = reader.positional(call.arguments, 0);
        let mask: Option<&Collection<'a>> = match (name, first) {
            ("pick" | "omit" | "partial" | "required", Value::Object(mask)) if mask.is_whole() => Some(mask),
            ("pick" | "omit" | "partial" | "required", mask) if !matches!(mask, Value::Absent) => return None,
            _ => None,
        };
        let is_masked =
            |field: &Field<'a>| mask.is_none_or(|mask| reader.truth(reader.field(mask, field.name)) == Some(true));
        match name {
            "extend" | "safeExtend" | "augment" => shape.extend(self.shape(first, place)),
            "merge" => {
                let other = if let Kind::Object(other) = &self.schema(first, place).kind {
                    other.clone()
                } else {
                    Shape { unread: Some(first), ..Shape::default() }
                };
                shape.others = other.others.clone();
                shape.extend(other);
            }
            "pick" | "omit" => shape.fields.retain(|field| is_masked(field) == (name == "pick")),
            "partial" | "required" => shape
                .fields
                .iter_mut()
                .filter(|field| is_masked(field))
                .for_each(|field| field.is_optional = Some(name == "partial")),
            "strict" => shape.others = Others::Refused,
            "strip" => shape.others = Others::Stripped,
            "passthrough" | "loose" => shape.others = Others::Kept(plain(Kind::Any, false, place)),
            "catchall" => shape.others = Others::Kept(self.schema(first, place)),
            "keyof" if shape.unread.is_none() => {
                return Some(Kind::Enum(shape.fields.iter().map(|field| Value::Text(field.name)).collect()));
            }
            _ => return None,
        }
        Some(Kind::Object(shape))
    }

    /// What the function of a `z.lazy()` returns.
    pub fn resolved(
        &self,
        function: Value<'a>,
        result: &std::cell::OnceCell<Value<'a>>,
        place: Place<'a>,
    ) -> Schema<'a> {
        self.schema(
            *result.get_or_init(|| self.reader.call(function, self.reader.collection(&[], place), place)),
            place,
        )
    }
}

pub fn plain<'a>(kind: Kind<'a>, is_third_version: bool, place: Place<'a>) -> Schema<'a> {
    Rc::new(Zod { kind, checks: Vec::new(), metadata: Vec::new(), original: None, is_third_version, place })
}

fn wrap<'a>(wrapper: Wrapper<'a>, inner: Schema<'a>) -> Schema<'a> {
    plain(Kind::Wrapped(wrapper, inner.clone()), inner.is_third_version, inner.place)
}

fn described<'a>(schema: &Schema<'a>, added: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Schema<'a> {
    let mut copy = (**schema).clone();
    if copy.metadata.iter().any(|(key, _)| *key == "id") {
        (copy.original, copy.metadata) = (Some(schema.clone()), Vec::new());
    }
    copy.metadata.extend(added);
    Rc::new(copy)
}

//! Models, dataclasses, typed dicts and enums.

use indexmap::IndexMap;
use schema_lsp_core::syntax::Keyword::{Properties, Required, Title};
use schema_lsp_core::syntax::Node;

use super::annotations::{library_name, listing, tuple};
use super::fields::{Declared, FieldInfo};
use super::{Generator, Scope, arguments_of, name_of};
use crate::eval::{Call, ClassValue, Value};
use crate::generators::{literal, put};
use crate::program::Key;
use crate::reader::{Extent, Reader, Words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassKind {
    Model,
    RootModel,
    PydanticDataclass,
    Dataclass,
    TypedDict,
    NamedTuple,
    Enum,
}

/// With one of these, a class writes its own schema.
const HOOKS: [&str; 5] = [
    "model_json_schema",
    "__get_pydantic_json_schema__",
    "__get_pydantic_core_schema__",
    "__init_subclass__",
    "__pydantic_init_subclass__",
];

/// `None` for what is none of these, or not known to be.
pub fn class_kind<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>) -> Option<ClassKind> {
    let Value::Class(class) = annotation.unindexed() else {
        return annotation
            .as_call()
            .filter(|call| library_name(call.callee) == Some(("pydantic", "create_model")))
            .map(|_| ClassKind::Model);
    };
    let mut kind = None;
    for base in reader.ancestors(class).into_iter().filter(|base| !matches!(base.unindexed(), Value::Class(_))) {
        kind = kind.or(match library_name(base)? {
            ("pydantic", "BaseModel" | "GenericModel") | ("instructor", "OpenAISchema" | "ResponseSchema") => {
                Some(ClassKind::Model)
            }
            ("pydantic", "RootModel") => Some(ClassKind::RootModel),
            ("typing", "TypedDict") => Some(ClassKind::TypedDict),
            ("typing", "NamedTuple") => Some(ClassKind::NamedTuple),
            ("enum", "Enum" | "StrEnum" | "IntEnum") => Some(ClassKind::Enum),
            ("typing", "Generic") | ("abc", "ABC") | ("builtins", "object" | "str" | "int" | "float") => None,
            _ => return None,
        });
    }
    let decorators = class.written().decorators.iter().map(|&decorator| reader.value(class.frame, decorator));
    kind.or_else(|| {
        decorators.into_iter().find_map(|decorator| {
            match library_name(decorator.as_call().map_or(decorator, |call| call.callee))? {
                ("pydantic", "dataclass") => Some(ClassKind::PydanticDataclass),
                ("dataclasses", "dataclass") => Some(ClassKind::Dataclass),
                _ => None,
            }
        })
    })
}

/// What a class and its bases declare.
#[derive(Default)]
struct Body<'a> {
    fields: IndexMap<&'a str, Declared<'a>>,
    config: FieldInfo<'a>,
    /// The annotation of `__pydantic_extra__`.
    extras: Option<(Value<'a>, Scope<'a>)>,
    classes: usize,
}

impl<'a> Generator<'_, '_, 'a> {
    /// `written` is the class with its type arguments.
    pub(super) fn class(&mut self, class: &'a ClassValue<'a>, written: Value<'a>, outer: &Scope<'a>) -> Node {
        let (reader, place) = (self.reader, class.frame.at(class.written().name_span));
        let Some(kind) = class_kind(reader, written) else {
            let base = reader.library_base(class).filter(|base| base.cause().is_some());
            return reader.unread(
                base.unwrap_or(written),
                place,
                "it is not known to be a model, a dataclass, a typed dict or an enum",
            );
        };
        if HOOKS.iter().any(|hook| reader.class_member(class, hook, place).is_some()) {
            return reader.unread(written, place, "it has a method that changes its schema");
        }
        let scope = self.scope_of(class, written, outer);
        let arguments: Vec<String> = scope.variables.iter().map(|(_, schema)| schema.compact().to_string()).collect();
        let name = name_of(reader, written).unwrap_or_default();
        self.define((Value::Class(class).identity(), arguments.join(",")), &name, place, |generator, own| {
            let mut node = match kind {
                ClassKind::Enum => generator.enumeration(class),
                _ => {
                    let mut body = Body::default();
                    generator.gather(class, kind, &Scope { own: Some(own), ..scope }, &mut body);
                    generator.finish(body, kind, place)
                }
            };
            if kind != ClassKind::NamedTuple {
                title(&mut node, &name, class.written().docstring.as_deref());
            }
            node
        })
    }

    /// Binds the class's type variables.
    fn scope_of(&mut self, class: &'a ClassValue<'a>, written: Value<'a>, outer: &Scope<'a>) -> Scope<'a> {
        let reader = self.reader;
        let is_variable = |value: &Value<'a>| {
            matches!(value, Value::TypeParameter(_))
                || value.as_call().is_some_and(|call| call.callee.name() == Some("TypeVar"))
        };
        let mut bases: Vec<Value<'a>> = reader.bases(class).collect();
        bases.sort_by_key(|base| base.name() != Some("Generic"));
        let own = class.written().type_parameters.iter().map(|&parameter| reader.value(class.frame, parameter));
        let variables: indexmap::IndexSet<_> = own
            .chain(bases.into_iter().flat_map(|base| arguments_of(reader, base)))
            .filter(is_variable)
            .map(Value::identity)
            .collect();
        let schemas: Vec<Node> =
            arguments_of(reader, written).into_iter().map(|argument| self.annotation(argument, outer)).collect();
        Scope {
            place: class.frame.at(class.written().name_span),
            variables: variables.into_iter().zip(schemas).collect(),
            own: outer.own.clone(),
        }
    }

    fn enumeration(&self, class: &'a ClassValue<'a>) -> Node {
        let (reader, members) = (self.reader, self.reader.enum_members(class).map_or(&[][..], |members| members.items));
        let (mut values, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for (member, value) in members
            .iter()
            .map(|member| (member, reader.force(member.value)))
            .filter(|(_, value)| seen.insert(value.identity()))
        {
            match literal::data(reader, value) {
                Some(known) => values.push(known.at(reader.written(member.place, Words::Pydantic))),
                None => return reader.unread(value, member.place, "a value of it is computed when the program runs"),
            }
        }
        // `class Level(str, Enum)` makes texts of whatever its members are given.
        let has_base = |name| reader.ancestors(class).iter().any(|base| base.imported_name() == Some(name));
        if (has_base("str") || has_base("StrEnum")) && values.iter().any(|value| value.as_str().is_none()) {
            return reader.unread(Value::Class(class), reader.site, "a value of it is computed when the program runs");
        }
        let mut node = listing(values, false);
        if has_base("float") {
            put(&mut node, "type", "number");
        }
        node
    }

    fn gather(&mut self, class: &'a ClassValue<'a>, kind: ClassKind, scope: &Scope<'a>, body: &mut Body<'a>) {
        let (reader, frame, written) = (self.reader, class.frame, class.written());
        body.classes += 1;
        for base in reader.bases(class).collect::<Vec<_>>().into_iter().rev() {
            self.inherit(base, kind, scope, body);
        }
        let mut is_total = true;
        for argument in &written.arguments {
            match (&argument.key, reader.value(frame, argument.value)) {
                (Key::Name(name), value) if name == "total" => is_total = !matches!(value, Value::Bool(false)),
                (Key::Name(name), value) if name == "metaclass" => {
                    body.config.unread = Some(value).filter(|it| it.name() != Some("ABCMeta"))
                }
                (Key::Name(name), value) => body.config.said.push((name, value)),
                _ => {}
            }
        }
        for call in written.decorators.iter().filter_map(|&decorator| reader.value(frame, decorator).as_call()) {
            self.configure(
                if call.callee.name() == Some("with_config") {
                    reader.positional(call.arguments, 0)
                } else {
                    reader.field(call.arguments, "config")
                },
                body,
            );
        }
        for name in ["model_config", "__pydantic_config__", "Config"] {
            if let Some(variable) = frame.module.variable_in(written.body, name) {
                self.configure(reader.final_value(frame, variable, scope.place), body);
            }
        }
        for field in &written.fields {
            let annotation = match (field.name.as_str(), field.annotation, field.value) {
                ("__pydantic_extra__", Some(annotation), _) => reader.value(frame, annotation),
                ("__annotations__", _, Some(all)) if let Value::Object(all) = reader.value(frame, all) => {
                    reader.field(all, "__pydantic_extra__")
                }
                _ => continue,
            };
            body.extras = arguments_of(reader, annotation).get(1).map(|&values| (values, scope.clone()));
        }
        let is_private = |name: &str| {
            matches!(kind, ClassKind::Model | ClassKind::RootModel) && name.starts_with('_') || name == "model_config"
        };
        for field in written.fields.iter().filter(|field| !is_private(&field.name)) {
            let Some(annotation) = field.annotation else { continue };
            let declared = Declared {
                annotation: reader.value(frame, annotation),
                value: field.value.map(|value| reader.value(frame, value)),
                docstring: field.docstring.as_deref().map(|text| reader.keep_text(&cleaned(text))),
                may_be_absent: !is_total,
                scope: Scope { place: frame.at(field.span), ..scope.clone() },
            };
            body.fields.insert(&field.name, declared);
        }
    }

    fn inherit(&mut self, base: Value<'a>, kind: ClassKind, scope: &Scope<'a>, body: &mut Body<'a>) {
        match (base.unindexed(), arguments_of(self.reader, base).first()) {
            (Value::Class(parent), _) if body.classes < crate::limits::DEEPEST_SCHEMA => {
                let inner = self.scope_of(parent, base, scope);
                self.gather(parent, kind, &inner, body);
            }
            (_, Some(&annotation)) if base.name() == Some("RootModel") => {
                body.fields.insert(
                    "root",
                    Declared { annotation, value: None, docstring: None, may_be_absent: false, scope: scope.clone() },
                );
            }
            _ => {}
        }
    }

    /// `ConfigDict(…)`, a dict, or `class Config`.
    fn configure(&self, config: Value<'a>, body: &mut Body<'a>) {
        let reader = self.reader;
        match (config, config.as_call()) {
            (Value::Absent | Value::Null, _) => {}
            (Value::Object(settings), _) => body.config.add_arguments(reader, settings),
            (_, Some(call)) if call.callee.imported_name() == Some("ConfigDict") => {
                body.config.add_arguments(reader, call.arguments)
            }
            (Value::Class(class), _) if class.written().arguments.is_empty() => {
                let settings = class
                    .written()
                    .fields
                    .iter()
                    .filter_map(|field| Some((field.name.as_str(), reader.value(class.frame, field.value?))));
                body.config.said.extend(settings);
            }
            _ => body.config.unread = Some(config),
        }
    }

    fn finish(
        &mut self,
        Body { mut fields, config, extras, .. }: Body<'a>,
        kind: ClassKind,
        place: crate::eval::Place<'a>,
    ) -> Node {
        let reader = self.reader;
        if let Some(cause) = config.unread {
            return reader.unread(cause, place, "its config is computed when the program runs");
        }
        if !matches!(config.get("use_attribute_docstrings"), Some(Value::Bool(true))) {
            fields.values_mut().for_each(|field| field.docstring = None);
        }
        let mut node = self.object(fields, config.get("alias_generator"));
        match kind {
            ClassKind::RootModel => {
                let Some(root) = node.table(Properties).first() else { return Node::object([]) };
                node = root.value.clone().at(root.key_span);
                if node.text(Title) == Some("Root") {
                    node.remove(Title);
                }
            }
            ClassKind::NamedTuple => {
                node = tuple(
                    node.table(Properties).iter().map(|it| it.value.clone().at(it.key_span)).collect(),
                    node.list(Required).len(),
                )
            }
            _ => match config.get("extra").map(|extra| (extra.text().or(extra.imported_name()), extra)) {
                Some((Some("forbid"), _)) => put(&mut node, "additionalProperties", false),
                Some((Some("allow"), _)) => {
                    let values = extras.map(|(values, scope)| self.annotation(values, &scope));
                    put(
                        &mut node,
                        "additionalProperties",
                        values.filter(|it| !it.members().is_empty()).unwrap_or(true.into()),
                    );
                }
                Some((None, extra)) => node.push(reader.unread_note(
                    extra,
                    place,
                    "its config is computed when the program runs",
                    Extent::Subschema,
                )),
                _ => {}
            },
        }
        if let Some(own) = config.get("title") {
            literal::put_detail(reader, &mut node, "title", own, place);
        }
        self.with_extra(node, config.get("json_schema_extra"), place)
    }

    /// `create_model("Name", field=(type, default))`
    pub(super) fn created_model(&mut self, call: Call<'a>, written: Value<'a>) -> Node {
        let (reader, place) = (self.reader, literal::opening(call.place));
        let name = reader.positional(call.arguments, 0).text().unwrap_or("Model");
        self.define((written.identity(), String::new()), name, place, |generator, _| {
            let (mut body, base) = (Body::default(), reader.field(call.arguments, "__base__"));
            if !call.arguments.is_whole()
                || !base.is_nothing()
                    && base.name() != Some("BaseModel")
                    && !matches!(base, Value::Class(_) if class_kind(reader, base) == Some(ClassKind::Model))
            {
                return reader.unread(
                    reader.derived(base, call.place),
                    place,
                    "its fields are computed when the program runs",
                );
            }
            generator.inherit(base, ClassKind::Model, &Scope::at(place), &mut body);
            generator.configure(reader.field(call.arguments, "__config__"), &mut body);
            for (name, item) in call
                .arguments
                .items
                .iter()
                .filter_map(|item| Some((item.name().filter(|name| !name.starts_with('_'))?, item)))
            {
                let (annotation, value) = match reader.force(item.value) {
                    Value::List(pair) => (reader.positional(pair, 0), Some(reader.positional(pair, 1))),
                    alone => (alone, None),
                };
                body.fields.insert(
                    name,
                    Declared { annotation, value, docstring: None, may_be_absent: false, scope: Scope::at(item.place) },
                );
            }
            let mut node = generator.finish(body, ClassKind::Model, place);
            title(&mut node, name, reader.field(call.arguments, "__doc__").text());
            node
        })
    }
}

fn title(node: &mut Node, name: &str, docstring: Option<&str>) {
    if !node.has(Title) {
        put(node, "title", name);
    }
    if let Some(description) =
        docstring.map(cleaned).filter(|text| !text.is_empty() && node.field("description").is_none())
    {
        put(node, "description", description.as_str());
    }
}

/// A docstring without the indentation that its lines share, as `inspect.cleandoc` gives it.
fn cleaned(docstring: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = docstring.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines = docstring
        .lines()
        .enumerate()
        .map(|(index, line)| if index == 0 { line.trim_start() } else { &line[shared.min(indentation(line))..] });
    lines.collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

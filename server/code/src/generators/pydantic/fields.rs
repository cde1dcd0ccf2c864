//! `Field(…)`, `Annotated[…]`, and the object that fields make.

use schema_lsp_core::syntax::Keyword::{AnyOf, Ref, Title, Type};
use schema_lsp_core::syntax::{Member, Node};

use super::annotations::library_name;
use super::{Generator, Scope, arguments_of};
use crate::eval::{Closure, Collection, Place, Value};
use crate::generators::{literal, object, put, put_all};
use crate::program::ParameterKind;
use crate::reader::{Extent, Gap, Purpose, Reader, Words};

/// What is said about a type, under the names of `Field`'s arguments. A later entry wins.
#[derive(Clone, Default)]
pub(super) struct FieldInfo<'a> {
    pub said: Vec<(&'a str, Value<'a>)>,
    /// It is left out of the schema.
    pub is_hidden: bool,
    /// By `Required` and `NotRequired`.
    pub is_required: Option<bool>,
    /// Metadata that may do anything to the schema.
    pub unread: Option<Value<'a>>,
    pub replacement: Option<Value<'a>>,
}

impl<'a> FieldInfo<'a> {
    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        let (_, value) = self.said.iter().rfind(|(key, _)| *key == name)?;
        Some(*value)
            .filter(|value| if name == "default" { !matches!(value, Value::Ellipsis) } else { !value.is_nothing() })
    }

    pub fn add_arguments(&mut self, reader: &Reader<'_, 'a>, arguments: &'a Collection<'a>) {
        for item in arguments.items {
            match item.name() {
                Some(name) => self.said.push((name, reader.force(item.value))),
                None if !arguments.is_whole() => self.unread = Some(reader.force(item.value)),
                None => {}
            }
        }
    }

    /// What stands after `=`.
    pub fn add_value(&mut self, reader: &Reader<'_, 'a>, value: Value<'a>) {
        match value.as_call().and_then(|call| Some((library_name(call.callee)?, call.arguments))) {
            Some((("pydantic", "Field") | ("dataclasses", "field"), arguments)) => {
                self.said.extend(
                    Some(("default", reader.positional(arguments, 0))).filter(|(_, it)| !matches!(it, Value::Absent)),
                );
                self.add_arguments(reader, arguments);
            }
            Some((("pydantic", "PrivateAttr"), _)) => self.is_hidden = true,
            // Another library's field, or one that is picked when the program runs.
            _ if value.options().any(|it| {
                it.as_call().is_some_and(|call| call.callee.name().is_some_and(|name| name.ends_with("Field")))
            }) =>
            {
                self.unread = Some(value)
            }
            _ => self.said.push(("default", value)),
        }
    }

    fn add_metadata(&mut self, reader: &Reader<'_, 'a>, metadata: Value<'a>) {
        let call = metadata.as_call();
        let first = || {
            call.map_or(Value::Absent, |call| {
                call.arguments.items.first().map_or(Value::Absent, |it| reader.force(it.value))
            })
        };
        let Some((package, name)) = library_name(call.map_or(metadata, |call| call.callee)) else {
            // Pydantic passes over a text, and over a function such as a reducer.
            let is_inert =
                metadata.text().is_some() || matches!(metadata, Value::Function(_) | Value::Ellipsis | Value::Null);
            self.unread = self.unread.or((!is_inert).then_some(metadata));
            return;
        };
        match (package, name, call) {
            ("pydantic", "Field", _) => self.add_value(reader, metadata),
            ("pydantic", "StringConstraints", Some(call)) | ("annotated_types", "Interval", Some(call)) => {
                self.add_arguments(reader, call.arguments)
            }
            ("annotated_types", "Len", Some(call)) => {
                self.said.extend(
                    [(0, "min_length"), (1, "max_length")]
                        .map(|(at, name)| (name, reader.argument(call.arguments, at, name))),
                );
            }
            ("annotated_types", _, _) => {
                let keys = [
                    ("Ge", "ge"),
                    ("Gt", "gt"),
                    ("Le", "le"),
                    ("Lt", "lt"),
                    ("MinLen", "min_length"),
                    ("MaxLen", "max_length"),
                    ("MultipleOf", "multiple_of"),
                ];
                self.said.extend(keys.iter().find(|(class, _)| *class == name).map(|&(_, key)| (key, first())));
            }
            ("pydantic", "Discriminator", _) => self.said.push(("discriminator", first())),
            ("pydantic", "WithJsonSchema", Some(call))
                if reader.argument(call.arguments, 1, "mode").text() != Some("serialization") =>
            {
                (self.is_hidden, self.replacement) = (first().is_nothing(), Some(first()));
            }
            ("pydantic", "SkipJsonSchema", _) => self.is_hidden = true,
            ("pydantic", "BeforeValidator" | "AfterValidator" | "WrapValidator", Some(call))
                if call.arguments.items.len() == 1 => {}
            (
                "pydantic",
                "PlainSerializer" | "WrapSerializer" | "WithJsonSchema" | "Strict" | "Tag" | "FailFast"
                | "SkipValidation" | "AllowInfNan",
                _,
            ) => {}
            ("operator" | "langgraph", ..) | ("typing", "Doc", _) => {}
            _ => self.unread = Some(metadata),
        }
    }
}

/// One field of a class, or one parameter of a function.
#[derive(Clone)]
pub(super) struct Declared<'a> {
    pub annotation: Value<'a>,
    pub value: Option<Value<'a>>,
    pub docstring: Option<&'a str>,
    /// As a `TypedDict` with `total=False` has it.
    pub may_be_absent: bool,
    pub scope: Scope<'a>,
}

impl<'a> Generator<'_, '_, 'a> {
    /// The type inside `Annotated` and its like. What those say is added to `info`.
    pub(super) fn unwrap(&self, mut annotation: Value<'a>, info: &mut FieldInfo<'a>, scope: &Scope<'a>) -> Value<'a> {
        let mut layers = Vec::new();
        for _ in 0..crate::limits::DEEPEST_SCHEMA {
            if let Value::Quoted(&(_, spelt)) = annotation {
                annotation = self.reader.force(spelt);
                continue;
            }
            let arguments = arguments_of(self.reader, annotation);
            match library_name(annotation) {
                Some(("typing", "Annotated")) => layers.push(arguments.get(1..).unwrap_or_default().to_vec()),
                Some(("typing", "Required" | "NotRequired")) => {
                    info.is_required = Some(annotation.name() == Some("Required"))
                }
                Some(("typing", "ClassVar") | ("pydantic", "SkipJsonSchema") | ("dataclasses", "KW_ONLY")) => {
                    info.is_hidden = true
                }
                Some(
                    ("typing", "Final" | "ReadOnly")
                    | ("dataclasses", "InitVar")
                    | ("pydantic", "SerializeAsAny" | "SkipValidation" | "OnErrorOmit"),
                ) => {}
                _ => break,
            }
            annotation =
                arguments.first().copied().unwrap_or_else(|| self.reader.unknown(scope.place, "it has no type"));
        }
        layers.into_iter().rev().flatten().for_each(|metadata| info.add_metadata(self.reader, metadata));
        annotation
    }

    /// The type's schema with all that `info` adds to it.
    pub(super) fn described(&mut self, annotation: Value<'a>, info: &FieldInfo<'a>, scope: &Scope<'a>) -> Node {
        let reader = self.reader;
        if let Some(metadata) = info.unread {
            return reader.unread(metadata, scope.place, "it may change the field's schema");
        }
        let mut node = match (info.replacement, annotation) {
            (Some(replacement), _) => literal::json(reader, replacement, scope.place),
            (None, Value::Absent) => Node::object([]),
            (None, _) => self.bare(annotation, scope),
        };
        self.constrain(&mut node, info, scope);
        for (key, value) in
            ["title", "description", "examples", "default"].iter().filter_map(|key| Some((key, info.get(key)?)))
        {
            literal::put_detail(reader, &mut node, key, value, scope.place);
        }
        if info.get("deprecated").is_some_and(|flag| !matches!(flag, Value::Bool(false))) {
            put(&mut node, "deprecated", true);
        }
        self.with_extra(node, info.get("json_schema_extra"), scope.place)
    }

    pub(super) fn with_extra(&self, mut node: Node, extra: Option<Value<'a>>, place: Place<'a>) -> Node {
        match extra {
            Some(Value::Object(extra)) if extra.is_whole() => {
                for (name, item) in extra.items.iter().filter_map(|item| Some((item.name()?, item))) {
                    match (name, self.reader.force(item.value)) {
                        ("example" | "examples", value) => {
                            literal::put_detail(self.reader, &mut node, name, value, item.place)
                        }
                        (_, value) => put_all(
                            &mut node,
                            [self.reader.member(
                                name,
                                item.place,
                                Words::Json,
                                literal::json(self.reader, value, item.place),
                            )],
                        ),
                    }
                }
                node
            }
            Some(other) => self.reader.unread(other, place, "a function changes its schema"),
            None => node,
        }
    }

    /// `alias_of` is the config's alias generator.
    pub(super) fn object(
        &mut self,
        fields: impl IntoIterator<Item = (&'a str, Declared<'a>)>,
        alias_of: Option<Value<'a>>,
    ) -> Node {
        let (mut properties, mut required, mut notes) =
            (indexmap::IndexMap::new(), indexmap::IndexSet::new(), Vec::new());
        let is_copied = std::mem::take(&mut self.copies_next_object);
        for (name, field) in fields {
            let (reader, scope) = (self.reader, &field.scope);
            let mut info = FieldInfo {
                said: field.docstring.map(|text| ("description", Value::Text(text))).into_iter().collect(),
                ..FieldInfo::default()
            };
            let annotation = self.unwrap(field.annotation, &mut info, scope);
            field.value.into_iter().for_each(|value| info.add_value(reader, value));
            if is_copied {
                info.said.retain(|(key, _)| !matches!(*key, "discriminator" | "json_schema_extra"));
            }
            if info.is_hidden
                || matches!(info.get("init"), Some(Value::Bool(false)))
                    && field.value.is_some_and(|it| it.is_from("dataclasses"))
            {
                continue;
            }
            let key = self.key_of(name, &info, alias_of, scope.place).unwrap_or_else(|cause| {
                notes.push(reader.unread_note(
                    cause,
                    scope.place,
                    "its alias is computed when the program runs",
                    Extent::Detail,
                ));
                name.to_owned()
            });
            let mut schema = self.described(annotation, &info, scope);
            let is_reference = |node: &Node| {
                node.has(Ref)
                    || matches!(node.list(AnyOf), [only, null] if only.has(Ref) && null.text(Type) == Some("null"))
            };
            if schema.is_object() && !schema.has(Title) && !is_reference(&schema) {
                put(&mut schema, "title", title_of(&key).as_str());
            }
            let has_default = info.unread.is_none() && info.get("default").or(info.get("default_factory")).is_some();
            if info.is_required.unwrap_or(!field.may_be_absent && !has_default) {
                required.insert(key.clone());
            }
            let property = reader.member(&key, scope.place, Words::Pydantic, schema);
            properties.insert(key, property);
        }
        let mut node = object([("type", "object".into()), ("properties", Node::object(properties.into_values()))]);
        let required = (!required.is_empty())
            .then(|| Member::named("required", Node::array(required.iter().map(|key| key.as_str().into()))));
        put_all(&mut node, required.into_iter().chain(notes));
        node
    }

    fn key_of(
        &self,
        name: &'a str,
        info: &FieldInfo<'a>,
        alias_of: Option<Value<'a>>,
        place: Place<'a>,
    ) -> Result<String, Value<'a>> {
        let reader = self.reader;
        let alias = match (info.get("validation_alias").or(info.get("alias")), alias_of) {
            (Some(alias), _) => alias
                .as_call()
                .filter(|call| call.callee.name() == Some("AliasChoices"))
                .map_or(alias, |call| reader.positional(call.arguments, 0)),
            (None, Some(generator)) => match library_name(generator) {
                Some(("pydantic", style @ ("to_camel" | "to_pascal"))) if !name.contains(char::is_uppercase) => {
                    let pascal = title_of(name).replace(' ', "");
                    let first = pascal.chars().next().map_or(0, char::len_utf8);
                    return Ok(if style == "to_pascal" {
                        pascal
                    } else {
                        pascal[..first].to_lowercase() + &pascal[first..]
                    });
                }
                _ => reader.call(
                    generator,
                    reader.collection(&[crate::eval::Item::element(Value::Text(name), place)], place),
                    place,
                ),
            },
            (None, None) => Value::Text(name),
        };
        alias.text().map(str::to_owned).ok_or(alias)
    }

    pub(super) fn signature(&mut self, closure: &'a Closure<'a>, is_hidden: &dyn Fn(usize, Value<'a>) -> bool) -> Node {
        let (reader, frame) = (self.reader, closure.frame);
        let mut fields = Vec::new();
        for (position, parameter) in frame.module[closure.function].parameters.iter().enumerate() {
            let scope = Scope::at(frame.at(parameter.span));
            let written = parameter.annotation.map_or(Value::Absent, |annotation| reader.value(frame, annotation));
            let written = if let Value::Quoted(&(_, spelt)) = written { reader.force(spelt) } else { written };
            if is_hidden(position, written) {
                continue;
            }
            reader.wants(written, Gap::Schema);
            let container = |name, arguments: &[Value<'a>]| {
                let generic =
                    reader.term(Value::Package(crate::eval::BUILTINS), crate::eval::Step::Attribute(name), scope.place);
                let items: Vec<_> = arguments.iter().map(|&it| crate::eval::Item::element(it, scope.place)).collect();
                reader.index(
                    generic,
                    crate::eval::Lazy::Done(Value::List(reader.collection(&items, scope.place))),
                    scope.place,
                )
            };
            let (annotation, may_be_absent) = match parameter.kind {
                ParameterKind::OtherPositions => (container("list", &[written]), true),
                ParameterKind::OtherKeywords => (container("dict", &[Value::Absent, written]), true),
                ParameterKind::Positional | ParameterKind::KeywordOnly => (written, false),
            };
            let value = parameter.default.map(|default| reader.value(frame, default));
            // No rule depends on it.
            let written = (reader.purpose == Purpose::Show && !frame.module.is_notebook())
                .then(|| frame.module.parameter_description(closure.function, &parameter.name));
            let words =
                written.flatten().map(|span| Vec::from_iter(frame.module.text[span.range()].split_whitespace()));
            let docstring = words.map(|words| reader.keep_text(&words.join(" ")));
            fields.push((parameter.name.as_str(), Declared { annotation, value, docstring, may_be_absent, scope }));
        }
        self.object(fields, None)
    }
}

/// `str.title()`, with spaces for underscores.
pub(super) fn title_of(key: &str) -> String {
    let mut title = String::new();
    let mut follows_letter = false;
    for character in key.chars() {
        if follows_letter {
            title.extend(character.to_lowercase())
        } else {
            title.extend(character.to_uppercase())
        }
        follows_letter = character.is_lowercase() || character.is_uppercase();
    }
    title.replace('_', " ").trim().to_owned()
}

//! Annotations: containers, unions, literals and type variables.

use schema_lsp_core::schema::Types;
use schema_lsp_core::syntax::Keyword::{AnyOf, Pattern, Ref, Title, Type};
use schema_lsp_core::syntax::Node;

use super::fields::FieldInfo;
use super::{Generator, PYDANTIC, Scope, scalars};
use crate::eval::{Call, Step, Term, Value};
use crate::generators::{literal, object, put, typed};
use crate::project::Version;
use crate::reader::{Gap, Reader};

const NOT_KNOWN: &str = "it is a type whose schema is not known";

/// The first part of a library type's module, and its name. Aliases in other modules count as `typing`'s.
pub(super) fn library_name(annotation: Value<'_>) -> Option<(&str, &str)> {
    let (name, module) = (annotation.imported_name()?, annotation.package()?);
    let is_first_version = module.contains("v1") || annotation.chain().any(|link| link.name() == Some("v1"));
    let package = match module.split('.').next()? {
        "typing_extensions" | "collections" => "typing",
        other => other,
    };
    (!is_first_version).then_some((package, name))
}

/// `A` and `B` in `Generic[A, B]`.
pub fn arguments_of<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>) -> Vec<Value<'a>> {
    let Value::Term(&Term { step: Step::Index(index), .. }) = annotation else { return Vec::new() };
    match reader.force(index) {
        Value::List(list) => list
            .items
            .iter()
            .map(|item| {
                if list.is_whole() {
                    reader.force(item.value)
                } else {
                    reader.derived(reader.force(item.value), item.place)
                }
            })
            .collect(),
        only => vec![only],
    }
}

/// The members of a union, or else the type alone.
pub fn union_members<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>) -> Vec<Value<'a>> {
    let (mut members, mut pending) = (Vec::new(), vec![annotation]);
    // An alias may be a member of itself.
    let mut opened = rustc_hash::FxHashSet::default();
    while let Some(next) = pending.pop() {
        let inner = match (next, library_name(next)) {
            (Value::Quoted(&(_, spelt)), _) => vec![reader.force(spelt)],
            (Value::Term(&Term { parent, step: Step::Pipe(other), .. }), _) => vec![parent, other],
            (Value::Term(Term { step: Step::Index(_), .. }), Some(("typing", "Union"))) => arguments_of(reader, next),
            (Value::Term(Term { step: Step::Index(_), .. }), Some(("typing", "Optional"))) => {
                [arguments_of(reader, next), vec![Value::Null]].concat()
            }
            _ => {
                members.push(next);
                continue;
            }
        };
        if opened.insert(next.identity()) {
            pending.extend(inner.into_iter().rev());
        }
    }
    members
}

pub(super) fn union(mut branches: Vec<Node>) -> Node {
    // Null comes last.
    branches.sort_by_key(|branch| branch.text(Type) == Some("null"));
    let mut distinct: Vec<Node> = Vec::new();
    for branch in branches {
        let inner =
            if branch.members().len() == 1 && branch.has(AnyOf) { branch.list(AnyOf).to_vec() } else { vec![branch] };
        for option in inner {
            if distinct.len() > 256 || !distinct.contains(&option) {
                distinct.push(option);
            }
        }
    }
    if distinct.len() == 1 { distinct.remove(0) } else { object([("anyOf", Node::array(distinct))]) }
}

/// `type` too, where all the values have one.
pub(super) fn listing(values: Vec<Node>, is_literal: bool) -> Node {
    let spelling = |value: &Node| (Types::of_value(value), value.as_number().map(|digits| digits.contains(['.', 'e'])));
    let kind =
        values.first().filter(|first| values.iter().all(|other| spelling(other) == spelling(first))).map(|first| {
            match spelling(first) {
                (_, Some(is_fraction)) => (if is_fraction { "number" } else { "integer" }).into(),
                (types, None) => types.to_node(),
            }
        });
    let mut node = match &values[..] {
        [only] if is_literal => object([("const", only.clone())]),
        _ => object([("enum", Node::array(values))]),
    };
    kind.into_iter().for_each(|kind| put(&mut node, "type", kind));
    node
}

impl<'a> Generator<'_, '_, 'a> {
    pub(super) fn annotation(&mut self, annotation: Value<'a>, scope: &Scope<'a>) -> Node {
        let mut info = FieldInfo::default();
        let inner = self.unwrap(annotation, &mut info, scope);
        self.described(inner, &info, scope)
    }

    /// A type with nothing around it.
    pub(super) fn bare(&mut self, annotation: Value<'a>, scope: &Scope<'a>) -> Node {
        let reader = self.reader;
        reader.nested(scope.place, || {
            let annotation = reader.settled(annotation, Gap::Schema);
            let members = union_members(reader, annotation);
            if !matches!(members[..], [only] if only.identity() == annotation.identity()) {
                let shown: Vec<Value<'a>> = members
                    .into_iter()
                    .filter(|&it| library_name(it) != Some(("pydantic", "SkipJsonSchema")))
                    .collect();
                return union(shown.into_iter().map(|member| self.annotation(member, scope)).collect());
            }
            self.single(annotation, scope).unwrap_or_else(|| reader.unread(annotation, scope.place, NOT_KNOWN))
        })
    }

    fn single(&mut self, annotation: Value<'a>, scope: &Scope<'a>) -> Option<Node> {
        if let Some((_, schema)) = scope.variables.iter().find(|(variable, _)| *variable == annotation.identity()) {
            return Some(schema.clone());
        }
        match annotation.unindexed() {
            Value::Null => Some(typed("null")),
            Value::Class(class) => Some(self.class(class, annotation, scope)),
            Value::TypeAlias(alias) => {
                let target = self.reader.force(alias.value);
                Some(self.define((annotation.identity(), String::new()), alias.name()?, alias.place, |it, _| {
                    it.annotation(target, &Scope::at(alias.place))
                }))
            }
            _ => match annotation.as_call() {
                Some(call) => self.made_by(call, annotation, scope),
                None => self.library_type(annotation, scope),
            },
        }
    }

    /// A type that a function makes, such as `conint(ge=0)`.
    fn made_by(&mut self, call: Call<'a>, annotation: Value<'a>, scope: &Scope<'a>) -> Option<Node> {
        let (reader, (package, name)) = (self.reader, library_name(call.callee)?);
        let mut node = match (package, name) {
            ("typing", "NewType") => return Some(self.annotation(reader.positional(call.arguments, 1), scope)),
            ("typing", "TypeAliasType") if call.arguments.get("type_params").is_none() => {
                let (name, target) =
                    (reader.argument(call.arguments, 0, "name").text()?, reader.argument(call.arguments, 1, "value"));
                let place = literal::opening(call.place);
                return Some(self.define((annotation.identity(), String::new()), name, place, |it, _| {
                    it.annotation(target, &Scope::at(place))
                }));
            }
            ("pydantic", "create_model") => return Some(self.created_model(call, annotation)),
            ("pydantic", "conlist" | "conset" | "confrozenset") => {
                self.array(reader.argument(call.arguments, 0, "item_type"), name != "conlist", scope)
            }
            ("pydantic", _) if name.starts_with("con") => scalars::schema(reader, package, name)?,
            _ => return None,
        };
        let mut info = FieldInfo::default();
        info.add_arguments(reader, call.arguments);
        self.constrain(&mut node, &info, scope);
        Some(node)
    }

    fn library_type(&mut self, annotation: Value<'a>, scope: &Scope<'a>) -> Option<Node> {
        let (reader, (package, name)) = (self.reader, library_name(annotation)?);
        let arguments = arguments_of(reader, annotation);
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(Value::Absent);
        Some(match (package, name) {
            ("builtins", "list")
            | ("typing", "List" | "Sequence" | "MutableSequence" | "Iterable" | "Deque" | "deque") => {
                self.array(argument(0), false, scope)
            }
            ("builtins", "set" | "frozenset") | ("typing", "Set" | "FrozenSet" | "AbstractSet" | "MutableSet") => {
                self.array(argument(0), true, scope)
            }
            ("builtins", "tuple") | ("typing", "Tuple") => match arguments[..] {
                [] if annotation.as_attribute().is_some() => self.array(Value::Absent, false, scope),
                [item, Value::Ellipsis] => self.array(item, false, scope),
                _ => tuple(arguments.iter().map(|&item| self.annotation(item, scope)).collect(), arguments.len()),
            },
            ("builtins", "dict")
            | ("typing", "Dict" | "Mapping" | "MutableMapping" | "OrderedDict" | "DefaultDict" | "defaultdict") => {
                self.map(argument(0), argument(1), scope)
            }
            ("typing", "Counter") => object([("type", "object".into()), ("additionalProperties", typed("integer"))]),
            ("typing", "Literal") => {
                let values = self.literal_values(annotation);
                match values.iter().map(|&value| literal::data(reader, value).ok_or(value)).collect() {
                    Ok(values) => listing(values, true),
                    Err(value) => reader.unread(value, scope.place, "a value of it is computed when the program runs"),
                }
            }
            ("typing", "Self") => scope.own.clone()?,
            ("typing", "Callable") => reader.throws(format!(
                "a `Callable` has no JSON Schema: {}",
                crate::advice::for_fault(crate::Language::Python)
            )),
            _ => scalars::schema(reader, package, name)?,
        })
    }

    fn literal_values(&self, literal: Value<'a>) -> Vec<Value<'a>> {
        let nested = |value: Value<'a>| match library_name(value) {
            Some(("typing", "Literal")) => self.literal_values(value),
            _ => vec![self.reader.settled(value, Gap::Schema)],
        };
        let mut seen = rustc_hash::FxHashSet::default();
        arguments_of(self.reader, literal)
            .into_iter()
            .flat_map(nested)
            .filter(|value| seen.insert(value.identity()))
            .collect()
    }

    /// An argument that is left out is `Any`.
    fn type_argument(&mut self, argument: Value<'a>, scope: &Scope<'a>) -> Node {
        if matches!(argument, Value::Absent) { Node::object([]) } else { self.annotation(argument, scope) }
    }

    pub(super) fn array(&mut self, item: Value<'a>, is_set: bool, scope: &Scope<'a>) -> Node {
        let mut node = object([("type", "array".into()), ("items", self.type_argument(item, scope))]);
        if is_set {
            put(&mut node, "uniqueItems", true);
        }
        node
    }

    pub(super) fn map(&mut self, key: Value<'a>, value: Value<'a>, scope: &Scope<'a>) -> Node {
        let (mut keys, values) = (self.type_argument(key, scope), self.type_argument(value, scope));
        let mut node = typed("object");
        let is_any = values.members().is_empty();
        let values = if is_any { true.into() } else { values };
        match keys.remove(Pattern) {
            Some(pattern) => {
                put(&mut node, "patternProperties", object([(pattern.value.as_str().unwrap_or_default(), values)]))
            }
            None if is_any && !self.reader.has(PYDANTIC, Version(2, 11, 0)) => {}
            None => put(&mut node, "additionalProperties", values),
        }
        let is_text = keys.remove(Type).is_some_and(|kind| kind.value.as_str() == Some("string"));
        keys.remove(Title);
        if keys.has(Ref) || is_text && !keys.members().is_empty() {
            put(&mut node, "propertyNames", keys);
        }
        node
    }
}

pub(super) fn tuple(positions: Vec<Node>, required: usize) -> Node {
    let mut node =
        object([("type", "array".into()), ("minItems", required.into()), ("maxItems", positions.len().into())]);
    if !positions.is_empty() {
        put(&mut node, "prefixItems", Node::array(positions));
    }
    node
}

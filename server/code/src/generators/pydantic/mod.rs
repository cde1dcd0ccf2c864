//! The JSON Schema that Pydantic 2 generates for a type, on its validation side.

mod annotations;
mod classes;
mod constraints;
mod fields;
mod scalars;

use std::rc::Rc;

use indexmap::IndexMap;
use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::{Defs, Ref};
use schema_lsp_core::syntax::{Member, Node};

pub use annotations::{arguments_of, union_members};
pub use classes::{ClassKind, class_kind};

use super::object;
use crate::eval::{Closure, Identity, Place, Value};
use crate::project::{Package, Version};
use crate::reader::{Reader, Words};

pub const PYDANTIC: Package = Package::python("pydantic");

pub fn schema<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>, place: Place<'a>) -> Node {
    Generator::run(reader, place, |generator| generator.annotation(annotation, &Scope::at(place)))
}

/// The object of a function's parameters. `is_hidden` tells those that the SDK fills in, by position and annotation.
pub fn signature<'a>(
    reader: &Reader<'_, 'a>,
    function: &'a Closure<'a>,
    is_hidden: impl Fn(usize, Value<'a>) -> bool,
) -> Node {
    let place = function.frame.at(function.frame.module[function.function].name_span);
    Generator::run(reader, place, |generator| generator.signature(function, &is_hidden))
}

/// As [`schema`], for a model whose own fields an SDK copies with little more than their types and constraints.
pub fn copied_schema<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>, place: Place<'a>) -> Node {
    Generator::run(reader, place, |generator| {
        generator.copies_next_object = true;
        generator.annotation(annotation, &Scope::at(place))
    })
}

/// The same for [`signature`].
pub fn copied_signature<'a>(
    reader: &Reader<'_, 'a>,
    function: &'a Closure<'a>,
    is_hidden: impl Fn(usize, Value<'a>) -> bool,
) -> Node {
    let place = function.frame.at(function.frame.module[function.function].name_span);
    Generator::run(reader, place, |generator| {
        generator.copies_next_object = true;
        generator.signature(function, &is_hidden)
    })
}

/// As Python names the type, such as `Page[Item]`.
pub fn name_of<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>) -> Option<String> {
    let own = match annotation.unindexed() {
        Value::Class(class) => class.written().name.as_str(),
        Value::Quoted(&(text, _)) => text,
        Value::Null => "NoneType",
        other => other.as_call().map_or(other.imported_name(), |call| reader.positional(call.arguments, 0).text())?,
    };
    let arguments: Vec<String> =
        arguments_of(reader, annotation).into_iter().map(|it| name_of(reader, it).unwrap_or_default()).collect();
    Some(if arguments.is_empty() { own.to_owned() } else { format!("{own}[{}]", arguments.join(", ")) })
}

struct Generator<'r, 'e, 'a> {
    reader: &'r Reader<'e, 'a>,
    /// By what is defined and the schemas of its type arguments. The value is null while it is being built.
    definitions: IndexMap<(Identity<'a>, String), Member>,
    names: rustc_hash::FxHashSet<String>,
    copies_next_object: bool,
}

/// What an annotation is read in.
#[derive(Clone)]
struct Scope<'a> {
    place: Place<'a>,
    /// The schema of each type variable.
    variables: Rc<[(Identity<'a>, Node)]>,
    /// What `Self` stands for.
    own: Option<Node>,
}

impl<'a> Scope<'a> {
    fn at(place: Place<'a>) -> Self {
        Self { place, variables: Rc::default(), own: None }
    }
}

impl<'r, 'e, 'a> Generator<'r, 'e, 'a> {
    fn run(reader: &'r Reader<'e, 'a>, place: Place<'a>, build: impl FnOnce(&mut Self) -> Node) -> Node {
        let mut generator =
            Self { reader, definitions: IndexMap::new(), names: Default::default(), copies_next_object: false };
        let root = build(&mut generator);
        let mut definitions: Vec<Member> = generator.definitions.into_values().collect();
        definitions.sort_by(|one, other| one.key.cmp(&other.key));
        let mut root = without_root_reference(root, &mut definitions);
        root.span = root.span.or(reader.written(super::literal::opening(place), Words::Pydantic));
        if !definitions.is_empty() {
            root.set(Defs, Node::object(definitions));
        }
        constraints::add_tag_mappings(&mut root);
        walk::each_node_mut(&mut root, &mut |node| {
            if !node.members().is_sorted_by(|one, other| one.key <= other.key) {
                node.edit_members(|members| members.sort_by(|one, other| one.key.cmp(&other.key)));
            }
        });
        // A range that only begins in version 1 is no sign of it.
        let is_first_version =
            reader.project.versions_of(PYDANTIC, &place.module.path).is_some_and(|it| it.limit <= Version(2, 0, 0));
        if is_first_version { reader.unread(Value::Absent, place, "the project has Pydantic 1") } else { root }
    }

    /// A reference to a definition. `build` is given the same reference.
    fn define(
        &mut self,
        key: (Identity<'a>, String),
        name: &str,
        place: Place<'a>,
        build: impl FnOnce(&mut Self, Node) -> Node,
    ) -> Node {
        let reference = |name: &str| object([("$ref", format!("#/$defs/{name}").as_str().into())]);
        if let Some(known) = self.definitions.get(&key) {
            return reference(&known.key);
        }
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_");
        if !self.names.insert(name.clone()) {
            name = format!("{name}__{}", self.definitions.len());
        }
        let (index, _) =
            self.definitions.insert_full(key, self.reader.member(&name, place, Words::Pydantic, Node::null()));
        self.definitions[index].value = build(self, reference(&name));
        reference(&name)
    }
}

/// The root's own definition becomes the root, unless something refers back to it.
fn without_root_reference(root: Node, definitions: &mut Vec<Member>) -> Node {
    let Some(reference) = root.text(Ref).filter(|_| root.members().len() == 1) else { return root };
    let Some(index) = definitions.iter().position(|it| reference.strip_prefix("#/$defs/") == Some(&it.key)) else {
        return root;
    };
    let place = definitions[index].key_span;
    if definitions.iter().any(|it| walk::any_node(&it.value, |node| node.text(Ref) == Some(reference))) {
        return root.at(place);
    }
    definitions.remove(index).value.at(place)
}

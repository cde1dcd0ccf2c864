//! What SDKs do to a schema before they send it. Each SDK's file lists its own.

use rustc_hash::FxHashMap;
use schema_lsp_core::schema::vocabulary::DEFINITIONS;
use schema_lsp_core::schema::{Types, walk};
use schema_lsp_core::syntax::Keyword::{self, *};
use schema_lsp_core::syntax::{Keywords, Member, Node};

use crate::reader::{NOTE_KEY, Note, Reader};

#[derive(Clone, Copy)]
pub enum Repair {
    /// Adds `additionalProperties: false` to an object that does not have the keyword.
    Close,
    /// Sets it on each object that declares properties.
    CloseDeclared,
    /// Sets it on every object.
    CloseAll,
    /// Adds `properties: {}`.
    DeclareNothing,
    RequireAll,
    /// Requires the properties that admit null.
    RequireNullable,
    DropNullDefault,
    Drop(&'static [Keyword]),
    /// Drops the keyword where its text passes the test.
    DropIf(Keyword, fn(&str) -> bool),
    OneOfAsAnyOf,
    /// Moves a `$ref` with siblings into a one-branch `anyOf`.
    WrapDescribedRef,
    /// The same, where the siblings are only Zod's metadata.
    WrapRefWithMetadata,
    /// Makes a union of an `enum` whose values have several types.
    SplitMixedEnum,
    /// Replaces a `$ref` with siblings by its target.
    InlineDescribedRefs(OnRecursion),
    /// Replaces every `$ref`, and one that leads back with `{}`.
    InlineAllRefs,
    /// Replaces a `$ref` or a one-branch union at the root by what it holds.
    InlineRoot,
    /// The SDK, by its name, throws on each subschema that passes the test.
    ThrowIf(&'static str, fn(&Node) -> Option<&'static str>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnRecursion {
    Throw,
    Wrap,
    Keep,
}

pub fn apply(reader: &Reader<'_, '_>, mut schema: Node, repairs: &[Repair]) -> Node {
    for &repair in repairs {
        match repair {
            Repair::InlineDescribedRefs(on_recursion) => Inliner::run(reader, &mut schema, Some(on_recursion)),
            Repair::InlineAllRefs => Inliner::run(reader, &mut schema, None),
            Repair::InlineRoot => {
                if let [only] = schema.list(AnyOf) {
                    let mut branch = only.clone().at(schema.span);
                    schema.remove(AnyOf);
                    super::put_all(&mut branch, schema.members().iter().cloned());
                    schema = branch;
                }
                if let Some(target) = schema.text(Ref).and_then(|reference| target_of(&schema, reference)).cloned() {
                    inline(&mut schema, &target);
                }
            }
            _ => {
                let root = schema.clone();
                each_subschema(&mut schema, &mut |node| apply_to(reader, node, repair, &root));
            }
        }
    }
    schema
}

/// It passes over a note among properties, which is no subschema.
fn each_subschema(node: &mut Node, visit: &mut impl FnMut(&mut Node)) {
    if node.is_object() {
        visit(node);
        walk::each_child_mut(node, |_, child| each_subschema(child, visit));
    }
}

pub fn is_object(node: &Node) -> bool {
    Types::declared(node).is_some_and(|types| types.contains(Types::OBJECT))
}

pub fn is_map(node: &Node) -> bool {
    node.get(AdditionalProperties).is_some_and(|others| !others.is_false())
}

pub fn is_tuple(node: &Node) -> bool {
    node.has(PrefixItems) || node.get(Items).is_some_and(Node::is_array)
}

pub fn has_lookaround(pattern: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| pattern.contains(opening))
}

pub fn optional_properties(node: &Node) -> impl Iterator<Item = &Member> {
    let required: rustc_hash::FxHashSet<&str> = node.list(Required).iter().filter_map(Node::as_str).collect();
    node.table(Properties).iter().filter(move |property| property.key != NOTE_KEY && !required.contains(&*property.key))
}

fn apply_to(reader: &Reader<'_, '_>, node: &mut Node, repair: Repair, root: &Node) {
    match repair {
        Repair::Close if is_object(node) && !node.has(AdditionalProperties) => node.set(AdditionalProperties, false),
        Repair::CloseDeclared if node.has(Properties) => node.set(AdditionalProperties, false),
        Repair::CloseAll if is_object(node) => node.set(AdditionalProperties, false),
        Repair::DeclareNothing if is_object(node) && !node.has(Properties) => node.set(Properties, Node::object([])),
        Repair::RequireAll if node.has(Properties) => {
            let names = node.table(Properties).iter().filter(|property| property.key != NOTE_KEY);
            node.set(Required, Node::array(names.map(|property| Node::from(&*property.key)).collect::<Vec<_>>()));
        }
        Repair::RequireNullable if node.has(Properties) => {
            let nullable =
                optional_properties(node).filter(|property| may_admit_null(reader, &property.value, root, 8));
            let names: Vec<Node> = node
                .list(Required)
                .iter()
                .cloned()
                .chain(nullable.map(|property| Node::from(&*property.key)))
                .collect();
            node.set(Required, Node::array(names));
        }
        Repair::DropNullDefault if node.get(DefaultValue).is_some_and(Node::is_null) => drop(node.remove(DefaultValue)),
        Repair::Drop(keywords) => drop(node.take(Keywords::of(keywords))),
        Repair::DropIf(keyword, test) if node.text(keyword).is_some_and(test) => drop(node.remove(keyword)),
        Repair::OneOfAsAnyOf if !node.has(AnyOf) => node.rename(OneOf, AnyOf),
        Repair::WrapDescribedRef if is_described_ref(node) => wrap_reference(node),
        Repair::WrapRefWithMetadata
            if is_described_ref(node)
                && !node.has(Defs)
                && !node.has(DefaultValue)
                && node.field("readOnly").is_none() =>
        {
            wrap_reference(node)
        }
        Repair::SplitMixedEnum if node.has(Enum) && !node.has(Type) => {
            let branch =
                |value: &Node| super::object([("type", Types::of_value(value).to_node()), ("const", value.clone())]);
            node.set(AnyOf, Node::array(node.list(Enum).iter().map(branch).collect::<Vec<_>>()));
            node.remove(Enum);
        }
        Repair::ThrowIf(sdk, test)
            if !reader.is_stand_in(node)
                && let Some(what) = test(node) =>
        {
            node.push(reader.note(Note::Throws { message: format!("{sdk} throws on {what}"), hides: false }));
        }
        _ => {}
    }
}

fn may_admit_null(reader: &Reader<'_, '_>, node: &Node, root: &Node, hops: usize) -> bool {
    let inner = |other: &Node| hops.checked_sub(1).is_none_or(|hops| may_admit_null(reader, other, root, hops));
    let has_null_branch = [AnyOf, OneOf].iter().all(|&union| !node.has(union) || node.list(union).iter().any(inner));
    let is_listed =
        node.get(Const).is_none_or(Node::is_null) && (!node.has(Enum) || node.list(Enum).iter().any(Node::is_null));
    let target_admits =
        node.text(Ref).is_none_or(|reference| target_of(root, reference).is_some_and(|target| inner(&target.value)));
    let has_type = Types::declared(node).is_none_or(|types| types.contains(Types::NULL));
    reader.is_stand_in(node)
        || has_type
            && has_null_branch
            && is_listed
            && target_admits
            && !node.has(Not)
            && node.list(AllOf).iter().all(inner)
}

fn is_described_ref(node: &Node) -> bool {
    node.has(Ref) && node.members().iter().filter(|member| member.key != NOTE_KEY).count() > 1
}

pub fn wrap_reference(node: &mut Node) {
    if let Some(reference) = node.remove(Ref) {
        node.set(AnyOf, Node::array([Node::object([reference])]));
    }
}

pub fn target_of<'n>(root: &'n Node, reference: &str) -> Option<&'n Member> {
    let (table, name) = reference.strip_prefix("#/")?.split_once('/')?;
    root.field(table)?.entry(name)
}

/// What the node says itself wins. Findings in the copy are shown where its target is written.
fn inline(node: &mut Node, target: &Member) {
    node.remove(Ref);
    let mut merged = target.value.clone().at(target.value.span.or(target.key_span));
    super::put_all(&mut merged, node.members().iter().cloned());
    *node = merged;
}

struct Inliner<'r, 'e, 'a> {
    reader: &'r Reader<'e, 'a>,
    root: Node,
    /// `None` inlines every reference.
    on_recursion: Option<OnRecursion>,
    /// Each definition with its own references inlined. `None` while that is being done.
    finished: FxHashMap<String, Option<Member>>,
}

impl Inliner<'_, '_, '_> {
    fn run(reader: &Reader<'_, '_>, schema: &mut Node, on_recursion: Option<OnRecursion>) {
        let mut inliner = Inliner { reader, root: schema.clone(), on_recursion, finished: FxHashMap::default() };
        let has_root_siblings = is_described_ref(schema);
        let mut tables = schema.take(DEFINITIONS);
        if has_root_siblings
            && let Some(target) = schema.text(Ref).map(str::to_owned).and_then(|it| inliner.definition(&it))
        {
            inline(schema, &target);
        } else {
            inliner.visit(schema);
        }
        for table in &mut tables {
            let key = table.key.clone();
            for definition in table.value.members_mut() {
                if let Some(finished) = inliner.definition(&format!("#/{key}/{}", definition.key)) {
                    *definition = finished;
                }
            }
        }
        if on_recursion.is_some() && !tables.is_empty() {
            super::put_all(schema, tables);
        }
    }

    fn definition(&mut self, reference: &str) -> Option<Member> {
        if let Some(known) = self.finished.get(reference) {
            return known.clone();
        }
        let mut target = target_of(&self.root, reference)?.clone();
        self.finished.insert(reference.to_owned(), None);
        let reader = self.reader;
        target.value = reader.nested(reader.site, || {
            let mut value = target.value.clone();
            self.visit(&mut value);
            value
        });
        self.finished.insert(reference.to_owned(), Some(target.clone()));
        Some(target)
    }

    fn visit(&mut self, node: &mut Node) {
        walk::each_child_mut(node, |_, child| self.visit(child));
        let Some(reference) =
            node.text(Ref).filter(|_| self.on_recursion.is_none() || is_described_ref(node)).map(str::to_owned)
        else {
            return;
        };
        match (self.definition(&reference), self.on_recursion) {
            (Some(target), _) => inline(node, &target),
            (None, _) if !self.finished.contains_key(&reference) => {}
            (None, Some(OnRecursion::Keep)) => {}
            (None, Some(OnRecursion::Wrap)) => wrap_reference(node),
            (None, Some(OnRecursion::Throw)) => {
                let message = "the SDK inlines a model whose field has a default or a description, and this one holds \
                               itself, so it raises `RecursionError`: write `X | None`, or remove them";
                *node = self.reader.throws(message.to_owned());
            }
            (None, None) => *node = Node::object([]),
        }
    }
}

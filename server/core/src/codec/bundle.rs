//! The source as it was written, linked files included, as one schema of draft 2020-12.
//!
//! References are followed by the validator's own resolver, and nothing here comes from the lowering. So a
//! reference that the provider schema got wrong cannot also let a wrong value through.

use std::cell::LazyCell;

use indexmap::IndexSet;
use percent_encoding::utf8_percent_encode;
use referencing::{Draft, Registry, Resolved, Resolver, Uri, uri};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::dialect;
use super::validators::ESCAPED;
use crate::limits::MOST_DYNAMIC_COPIES;
use crate::schema::vocabulary::REFERENCES;
use crate::schema::{Dialect, Schema, build, reference_to, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Document, Member, Node, Quoted, Span, pointer};

/// Every reference in the result is `#` or leads to a root definition, and every keyword keeps its span.
/// `lenient` is asked only about references that lead nowhere by the specification.
pub(super) fn bundle<'d>(
    document: &'d Document,
    root: &Node,
    lenient: impl FnOnce() -> Schema<'d>,
) -> Result<Node, String> {
    let main = Dialect::of(root);
    let mut dynamic_names = IndexSet::new();
    let roots = std::iter::once(root).chain(document.linked.iter().map(|source| &source.root));
    let files: Vec<File> =
        roots.enumerate().map(|(index, root)| File::new(index, root, main, &mut dynamic_names)).collect();
    let failed = |error: referencing::Error| error.to_string();
    let resources = files.iter().map(|file| (&file.uri, draft_of(file.dialect).create_resource_ref(&file.outline)));
    let registry = Registry::new().extend(resources).and_then(|builder| builder.prepare()).map_err(failed)?;

    let mut nodes = FxHashMap::default();
    files.iter().for_each(|file| pair(&file.outline, &file.root, file.dialect, &mut nodes));
    let mut bundler = Bundler {
        document,
        files: &files,
        nodes,
        dynamic_names,
        lenient: LazyCell::new(lenient),
        indices: FxHashMap::default(),
        targets: Vec::new(),
        failure: None,
    };
    bundler.reference_for(registry.resolver(uri::from_str(&files[0].uri).map_err(failed)?).lookup("").map_err(failed)?);
    let mut bodies = Vec::new();
    while let Some((mut body, dialect, resolver)) = bundler.targets.get(bodies.len()).cloned() {
        if bodies.len() > bundler.nodes.len() + MOST_DYNAMIC_COPIES {
            return Err(format!(
                "its dynamic anchors call for more than {MOST_DYNAMIC_COPIES} copies, which is the limit"
            ));
        }
        bundler.respell(&mut body, dialect, &resolver);
        bodies.push(body);
    }
    if let Some(failure) = bundler.failure {
        return Err(failure);
    }
    let mut bundled = bodies[0].clone();
    if bodies.len() > 1 {
        let named = bodies.into_iter().enumerate().skip(1).map(|(index, body)| Member::named(&index.to_string(), body));
        bundled.set(Defs, Node::object(named));
    }
    Ok(bundled)
}

struct File {
    uri: String,
    root: Node,
    dialect: Dialect,
    /// What the resolver reads. Its references all say `#`, so that it looks for no other document.
    outline: Json,
}

impl File {
    fn new(index: usize, root: &Node, main: Dialect, dynamic_names: &mut IndexSet<String>) -> Self {
        let (uri, dialect) = (format!("local://file-{index}/"), main.of_file(root));
        let mut root = root.clone();
        let base = uri::from_str(&uri).expect("this is a URI");
        drop_unusable_names(&mut root, dialect, &base, &mut FxHashSet::default());
        let mut outline = root.clone();
        walk::each_node_mut(&mut outline, &mut |node| {
            node.update_values(REFERENCES, |_, _, reference| *reference = "#".into());
            dynamic_names.extend(node.text(DynamicAnchor).map(str::to_owned));
            dynamic_names.extend(node.has(RecursiveAnchor).then(String::new));
        });
        Self { uri, dialect, outline: outline.to_json(), root }
    }
}

/// Leaves only the identifiers that are URIs and the first of their kind, and the meta-schemas that need no fetching.
fn drop_unusable_names(node: &mut Node, dialect: Dialect, base: &Uri<String>, taken: &mut FxHashSet<String>) {
    let keyword = if dialect == Dialect::Draft4 { Draft4Id } else { Id };
    let own = node.text(keyword).and_then(|id| uri::resolve_against(&base.borrow(), id).ok());
    let own = own.filter(|own| taken.insert(own.as_str().trim_end_matches('#').to_owned()));
    if own.is_none() {
        node.remove(keyword);
    }
    if node.remove(MetaSchema).is_some() && own.is_some() {
        node.set(MetaSchema, dialect.uri());
    }
    let base = own.as_ref().unwrap_or(base);
    walk::each_child_mut(node, |_, child| drop_unusable_names(child, dialect.within(child), base, taken));
}

fn draft_of(dialect: Dialect) -> Draft {
    Draft::from_schema_uri(dialect.uri())
}

/// Notes which node each place in an outline stands for.
fn pair<'f>(json: &Json, node: &'f Node, dialect: Dialect, nodes: &mut FxHashMap<*const Json, (&'f Node, Dialect)>) {
    if walk::is_schema(node) {
        nodes.insert(json, (node, dialect));
    }
    let values = json.as_object().into_iter().flat_map(|object| object.values());
    for (json, child) in values.chain(json.as_array().into_iter().flatten()).zip(node.children()) {
        pair(json, child, dialect.within(child), nodes);
    }
}

struct Bundler<'f, 'd, L> {
    document: &'d Document,
    files: &'f [File],
    nodes: FxHashMap<*const Json, (&'f Node, Dialect)>,
    /// The name of each `$dynamicAnchor`, and an empty one for `$recursiveAnchor`.
    dynamic_names: IndexSet<String>,
    lenient: LazyCell<Schema<'d>, L>,
    /// Where in `targets` a subschema is, for each meaning of the dynamic anchors.
    indices: FxHashMap<(*const Json, Vec<Option<*const Json>>), usize>,
    targets: Vec<(Node, Dialect, Resolver<'f>)>,
    failure: Option<String>,
}

impl<'f, 'd, L: FnOnce() -> Schema<'d>> Bundler<'f, 'd, L> {
    fn respell(&mut self, node: &mut Node, dialect: Dialect, resolver: &Resolver<'f>) {
        dialect::keep_constraints(node, dialect);
        walk::each_child_mut(node, |_, child| {
            let dialect = dialect.within(child);
            let inner = descend(resolver, child, dialect);
            self.respell(child, dialect, inner.as_ref().unwrap_or(resolver));
        });
        for mut member in node.take(REFERENCES) {
            let Some(text) = self.follow(&member, resolver).and_then(|target| self.reference_for(target)) else {
                let text = Quoted(member.value.as_str().unwrap_or_default());
                self.failure.get_or_insert(format!("the reference {text} leads to no schema"));
                continue;
            };
            member.value = Node::from(&*text).at(member.value.span);
            member.rename(Ref.name());
            if node.has(Ref) {
                node.set(AllOf, Node::array(node.list(AllOf).iter().cloned().chain([build::reference(&text)])));
            } else {
                node.push(member);
            }
        }
        dialect::in_latest_spelling(node);
    }

    fn follow(&self, reference: &Member, resolver: &Resolver<'f>) -> Option<Resolved<'f>> {
        let (text, span) = (reference.value.as_str()?, reference.value.span);
        let look_up = |text: &str| match reference.keyword {
            DynamicRef => resolver.lookup_dynamic_ref(text).ok(),
            RecursiveRef if text == "#" => resolver.lookup_recursive_ref().ok(),
            _ => resolver.lookup(text).ok(),
        };
        let in_linked_file = || {
            let file = &self.files[self.document.links.get(&span)?.as_ref().ok()?.map_or(0, |index| index + 1)];
            look_up(&format!("{}#{}", file.uri, text.split_once('#').map_or("", |(_, fragment)| fragment)))
        };
        // Such as a pointer from the file's root under a nested `$id`, which the check accepts too.
        let as_meant = || {
            let target = self.lenient.references.resolve(&reference.value).ok()?.span;
            let file = self.file_of(target);
            let at = pointer::to(&file.root, target);
            resolver.lookup(&format!("{}#{}", file.uri, utf8_percent_encode(&at, ESCAPED))).ok()
        };
        let is_schema = |target: &Resolved<'f>| self.nodes.contains_key(&std::ptr::from_ref(target.contents()));
        look_up(text).filter(is_schema).or_else(in_linked_file).or_else(as_meant)
    }

    fn file_of(&self, span: Span) -> &'f File {
        &self.files[self.document.linked.partition_point(|source| source.base <= span.start as usize)]
    }

    fn reference_for(&mut self, target: Resolved<'f>) -> Option<String> {
        let (contents, resolver, _) = target.into_inner();
        let &(node, dialect) = self.nodes.get(&std::ptr::from_ref(contents))?;
        let anchors = self.dynamic_names.iter().map(|name| outermost_anchor(&resolver, name)).collect();
        let index = *self.indices.entry((contents, anchors)).or_insert_with(|| {
            self.targets.push((node.clone(), dialect, resolver));
            self.targets.len() - 1
        });
        Some(if index == 0 { "#".to_owned() } else { reference_to(Defs, &index.to_string()) })
    }
}

/// The resolver inside a subschema that is a resource of its own.
fn descend<'f>(resolver: &Resolver<'f>, child: &Node, dialect: Dialect) -> Option<Resolver<'f>> {
    let keyword = if dialect == Dialect::Draft4 { Draft4Id } else { Id };
    let id = child.text(keyword)?;
    let mut head = json!({ keyword.name(): id });
    if child.has(Ref) {
        head[Ref.name()] = "#".into();
    }
    resolver.descend_into(draft_of(dialect).create_resource_ref(&head)).ok()
}

fn outermost_anchor(resolver: &Resolver<'_>, name: &str) -> Option<*const Json> {
    let anchor_in = |resource: &Uri<String>| {
        let found = resolver.lookup(&format!("{resource}#{name}")).ok()?.contents();
        let is_dynamic =
            found[DynamicAnchor.name()] == name || name.is_empty() && found[RecursiveAnchor.name()] == true;
        is_dynamic.then_some(std::ptr::from_ref(found))
    };
    resolver.dynamic_scope().iter().filter_map(anchor_in).last().or_else(|| anchor_in(&resolver.base_uri()))
}

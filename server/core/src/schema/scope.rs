//! Resolves references as JSON Schema does: by pointer, `$id` and anchor, and across files.

use std::borrow::Cow;
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::vocabulary::{DEFINITIONS, REFERENCES};
use super::{Dialect, dynamic_scope, walk};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Document, Member, Node, NodeId, Span, pointer};

#[derive(Clone, Debug)]
pub struct Referent {
    pub node: Node,
    pub reach: Reach,
    /// That of the file or resource that it is written in.
    pub dialect: Dialect,
    /// A name for it among the root's definitions.
    pub name: String,
    /// It stands where a reference can take its place.
    pub is_movable: bool,
}

/// How a reference differs from `#` and `#/$defs/Name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// A root definition, spelt with escapes or with characters that need them.
    Escaped,
    /// Another place in the schema, or any place named by `$id` or an anchor.
    Elsewhere,
    OtherFile,
}

#[derive(Clone, Debug)]
pub enum Unresolved {
    Dangling,
    Remote,
    /// Why the other file could not be used.
    Unreadable(String),
    /// Why a dynamic reference in the schema has no single target.
    Ambiguous(String),
}

/// The fields of [`super::References`] of the same names.
pub(super) struct Resolution {
    pub irregular: FxHashMap<Span, Result<Referent, Unresolved>>,
    pub outlying: Vec<Node>,
    pub are_entangled: bool,
    pub refusal: Option<String>,
}

/// The references that do not lead where a plain reading takes them, and their outlying targets.
pub(super) fn resolve_all<'p>(
    document: &Document,
    root: &Node,
    dialect: Dialect,
    as_plain_reference: impl Fn(&Node) -> Option<&'p Node>,
) -> Resolution {
    let mut scopes = Scopes {
        document,
        root,
        dialect,
        named: <_>::default(),
        bases: <_>::default(),
        dynamic_anchors: <_>::default(),
        are_entangled: false,
        tables: <_>::default(),
    };
    scopes.index_file(root);
    document.linked.iter().for_each(|source| scopes.index_file(&source.root));

    let bound = dynamic_scope::bind(&mut scopes, root);
    let (mut irregular, mut outlying) = (FxHashMap::default(), Vec::new());
    let mut visited = FxHashSet::default();
    let mut pending = vec![root];
    while let Some(top) = pending.pop() {
        if visited.contains(&top.id()) {
            continue;
        }
        if !top.is(root) && document.is_in_main(top.span) {
            outlying.push(top.clone());
        }
        let mut holders = Vec::new();
        collect_holders(top, document.is_in_main(top.span), &mut visited, &mut holders);
        for (holder, member) in holders {
            let dynamic = bound.as_ref().ok().and_then(|bound| bound.get(&member.value.span));
            let outcome = dynamic.map_or_else(|| scopes.locate(holder, &member.value), |&node| Ok(node));
            let outcome = outcome.map(|node| (node, scopes.target(&member.value, node)));
            pending.extend(outcome.as_ref().ok().map(|(node, _)| *node).filter(|node| node.is_object()));
            let is_regular = match (&outcome, as_plain_reference(&member.value).filter(|_| member.keyword == Ref)) {
                (Ok((node, _)), Some(read)) => std::ptr::eq(*node, read) || node.span == read.span,
                _ => member.value.span.is_nowhere(),
            };
            if !is_regular {
                irregular.insert(member.value.span, outcome.map(|(_, target)| target));
            }
        }
    }
    Resolution { irregular, outlying, are_entangled: scopes.are_entangled, refusal: bound.err() }
}

/// Another file's definitions matter only where something refers to them.
fn collect_holders<'n>(
    node: &'n Node,
    with_definitions: bool,
    visited: &mut FxHashSet<NodeId>,
    found: &mut Vec<(&'n Node, &'n Member)>,
) {
    visited.insert(node.id());
    let references =
        node.members().iter().filter(|member| REFERENCES.has(member.keyword) && member.value.as_str().is_some());
    found.extend(references.map(|member| (node, member)));
    walk::each_child(node, |slot, child| {
        if with_definitions || !DEFINITIONS.has(slot.keyword) {
            collect_holders(child, with_definitions, visited, found);
        }
    });
}

pub(super) struct Scopes<'n> {
    document: &'n Document,
    root: &'n Node,
    dialect: Dialect,
    /// Resources and anchors by their absolute URI.
    named: FxHashMap<Url, &'n Node>,
    /// The base URI and the dialect in force at each subschema that a keyword holds.
    bases: FxHashMap<NodeId, (Rc<Url>, Dialect)>,
    /// By the URI of their resource.
    pub dynamic_anchors: FxHashMap<Rc<Url>, Vec<(&'n str, &'n Node)>>,
    are_entangled: bool,
    /// Large objects by key, so that many pointers into one table stay cheap.
    tables: FxHashMap<NodeId, FxHashMap<&'n str, &'n Node>>,
}

impl<'n> Scopes<'n> {
    fn index_file(&mut self, root: &'n Node) {
        let base = Url::parse(&format!("local://file-{}/", self.bases.len())).expect("this is a URL");
        self.named.insert(base.clone(), root);
        self.index(root, base.into(), self.dialect.of_file(root), true);
    }

    fn index(&mut self, node: &'n Node, mut base: Rc<Url>, dialect: Dialect, is_file: bool) {
        let mut is_resource = is_file;
        if let Some(mut uri) = dialect.identifier(node).and_then(|id| base.join(id).ok()) {
            if uri.fragment().is_some_and(|fragment| !fragment.is_empty()) {
                self.named.entry(uri.clone()).or_insert(node);
            }
            uri.set_fragment(None);
            self.named.entry(uri.clone()).or_insert(node);
            let is_ignored = dialect.ignores_ref_siblings() && node.has(Ref) && !is_file;
            if !is_ignored && uri != *base {
                (base, is_resource) = (uri.into(), true);
            }
        }
        for anchor in [Anchor, DynamicAnchor].into_iter().filter_map(|keyword| node.text(keyword)) {
            self.named.extend(base.join(&format!("#{anchor}")).ok().map(|uri| (uri, node)));
        }
        let is_recursive = is_resource && node.get(RecursiveAnchor).is_some_and(Node::is_true);
        for name in node.text(DynamicAnchor).into_iter().chain(is_recursive.then_some(dynamic_scope::RECURSIVE)) {
            self.dynamic_anchors.entry(base.clone()).or_default().push((name, node));
            self.are_entangled = true;
        }
        self.are_entangled |= is_resource && !is_file || dialect != self.dialect;
        walk::each_child(node, |_, child| self.index(child, base.clone(), dialect.within(child), false));
        self.bases.insert(node.id(), (base, dialect));
    }

    /// A subschema that no keyword holds is read as its file's root is.
    fn scope_of(&self, node: &Node) -> Option<&(Rc<Url>, Dialect)> {
        self.bases.get(&node.id()).or_else(|| self.bases.get(&self.root_of(node.span).id()))
    }

    /// Those of the resource that a subschema is in.
    pub fn dynamic_anchors_around(&self, node: &Node) -> &[(&'n str, &'n Node)] {
        self.scope_of(node).and_then(|(base, _)| self.dynamic_anchors.get(base)).map_or(&[], Vec::as_slice)
    }

    fn root_of(&self, span: Span) -> &'n Node {
        if self.document.is_in_main(span) { self.root } else { &self.document.file_of(span).root }
    }

    /// Where a reference leads, whatever the way to it.
    pub fn locate(&mut self, holder: &Node, reference: &Node) -> Result<&'n Node, Unresolved> {
        let (address, fragment) = split(reference);
        let file_root = self.root_of(reference.span);
        let uri_from = |node: &Node| {
            let (base, _) = self.bases.get(&node.id()).or_else(|| self.bases.get(&file_root.id()))?;
            if address.is_empty() { Some(Url::clone(base)) } else { base.join(address).ok() }
        };
        let uri = uri_from(holder);
        let resource =
            match (uri.as_ref().and_then(|uri| self.named.get(uri)), self.document.links.get(&reference.span)) {
                (Some(&resource), _) => resource,
                (None, _) if address.is_empty() => file_root,
                (None, Some(_)) if uri != uri_from(file_root) => {
                    let reason = "the `$id` around it makes it lead elsewhere than beside this file, so it is not read";
                    return Err(Unresolved::Unreadable(reason.to_owned()));
                }
                (None, Some(Ok(linked))) => linked.map_or(self.root, |index| &self.document.linked[index].root),
                (None, Some(Err(reason))) => return Err(Unresolved::Unreadable(reason.clone())),
                (None, None) => return Err(Unresolved::Remote),
            };
        // Generators often give every subschema an `$id` and still point from the file's root.
        let node =
            self.find(resource, &fragment).or_else(|| address.is_empty().then(|| self.find(file_root, &fragment))?);
        node.filter(|node| walk::is_schema(node)).ok_or(Unresolved::Dangling)
    }

    fn target(&mut self, reference: &Node, node: &Node) -> Referent {
        let (address, fragment) = split(reference);
        let segments: Vec<_> = pointer::segments(&fragment).collect();
        let first = segments.first().map(|segment| Keyword::of(segment));
        let names_root_definition = match (first, &segments[..]) {
            (Some(table), [_, name]) if DEFINITIONS.has(table) => {
                let definition = self.root.get(table).and_then(|table| self.child(table, name));
                definition.is_some_and(|definition| definition.span == node.span)
            }
            _ => false,
        };
        let reach = if !self.document.is_in_main(node.span) {
            Reach::OtherFile
        } else if address.is_empty() && names_root_definition {
            Reach::Escaped
        } else {
            Reach::Elsewhere
        };
        let is_movable = reach != Reach::OtherFile && (self.bases.contains_key(&node.id()) || first == Some(Other));
        let dialect = self.scope_of(node).map_or(self.dialect, |&(_, dialect)| dialect);
        Referent { node: node.clone(), reach, dialect, name: suggest_name(address, &fragment), is_movable }
    }

    fn find(&mut self, resource: &'n Node, fragment: &str) -> Option<&'n Node> {
        if fragment.is_empty() || fragment.starts_with('/') {
            let found = pointer::segments(fragment).try_fold(resource, |node, segment| self.child(node, &segment));
            return found.or_else(|| (fragment == "/").then_some(resource));
        }
        self.named.get(&self.bases.get(&resource.id())?.0.join(&format!("#{fragment}")).ok()?).copied()
    }

    fn child(&mut self, parent: &'n Node, segment: &str) -> Option<&'n Node> {
        if parent.members().len() < 32 {
            return pointer::step(parent, segment).map(pointer::Step::node);
        }
        let by_key = || parent.members().iter().map(|member| (&*member.key, &member.value)).collect();
        self.tables.entry(parent.id()).or_insert_with(by_key).get(segment).copied()
    }
}

/// The address of a reference, and its fragment without escapes.
fn split(reference: &Node) -> (&str, Cow<'_, str>) {
    let text = reference.as_str().unwrap_or_default();
    let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
    (address, percent_decode_str(fragment).decode_utf8_lossy())
}

/// The last name that the user chose on the way to the target, with what follows it.
fn suggest_name(address: &str, fragment: &str) -> String {
    let segments: Vec<_> = pointer::segments(fragment).collect();
    let is_chosen = |index: usize| {
        let is_keyword = Keyword::of(&segments[index]) != Other || segments[index].parse::<usize>().is_ok();
        !is_keyword || index > 0 && matches!(Keyword::of(&segments[index - 1]), Properties | Defs | Definitions)
    };
    let name = match (0..segments.len()).rfind(|&index| is_chosen(index)) {
        Some(index) => segments[index..].join("_"),
        None if !fragment.is_empty() => fragment.to_owned(),
        None => {
            address.rsplit(['/', ':']).next().and_then(|file| file.split('.').next()).unwrap_or_default().to_owned()
        }
    };
    let words = name.split(|c: char| !(c.is_ascii_alphanumeric() || "-._".contains(c))).filter(|word| !word.is_empty());
    Some(words.collect::<Vec<_>>().join("_")).filter(|name| !name.is_empty()).unwrap_or_else(|| "Definition".to_owned())
}

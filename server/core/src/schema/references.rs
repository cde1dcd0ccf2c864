//! Where each `$ref` leads.

use std::cell::OnceCell;

use indexmap::IndexMap;
use lean_string::LeanStr;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scope::{self, Referent, Unresolved};
use super::vocabulary::{DEFINITIONS, REFERENCES};
use super::{Dialect, walk};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Document, Member, Node, NodeId, Span, has_byte};

pub struct References {
    root: Node,
    /// The root's definitions whose names need no escape: those in `$defs`, and those in `definitions`.
    /// Entries are kept in the order of the text, which is roughly the order in which they are looked up.
    tables: [OnceCell<IndexMap<LeanStr, Node, FxBuildHasher>>; 2],
    /// Every reference but `#` and a plainly spelt root definition, by the span of its value.
    irregular: FxHashMap<Span, Result<Referent, Unresolved>>,
    outlying: Vec<Node>,
    /// What a reference means depends on where it and its target stand, so they can only move all together.
    pub are_entangled: bool,
    /// Why no irregular reference is followed.
    refusal: Option<String>,
    any: bool,
    /// Some reference may lead straight to another.
    may_chain: bool,
    cyclic: OnceCell<FxHashSet<NodeId>>,
}

/// The table and the name in a reference such as `#/$defs/Name`.
pub fn definition_of(reference: &str) -> Option<(Keyword, &str)> {
    split_reference(reference).filter(|(_, name)| needs_no_escape(name))
}

/// Like [`definition_of`], whatever the name holds.
pub fn split_reference(reference: &str) -> Option<(Keyword, &str)> {
    let in_defs = || Some((Defs, reference.strip_prefix("#/$defs/")?));
    reference.strip_prefix("#/definitions/").map(|name| (Definitions, name)).or_else(in_defs)
}

fn needs_no_escape(name: &str) -> bool {
    let is_plain =
        |byte| matches!(byte, b'a'..=b'z' | b'?'..=b'Z' | b'0'..=b';' | b'&'..=b'.' | b'!' | b'$' | b'=' | b'_');
    !has_byte(name, |byte| !is_plain(byte))
        || name.chars().all(|c| c.is_alphanumeric() || u8::try_from(c).is_ok_and(is_plain))
}

pub fn reference_to(table: Keyword, name: &str) -> String {
    format!("#/{}/{name}", table.name())
}

/// The root's definitions, each with its table.
pub fn definitions(root: &Node) -> impl Iterator<Item = (Keyword, &Member)> {
    let tables = root.members_in(DEFINITIONS);
    tables.flat_map(|table| table.value.members().iter().map(|definition| (table.keyword, definition)))
}

impl References {
    pub(super) fn index(document: &Document, root: &Node, dialect: Dialect) -> Self {
        let mut references = Self {
            root: root.clone(),
            tables: Default::default(),
            irregular: FxHashMap::default(),
            outlying: Vec::new(),
            are_entangled: false,
            refusal: None,
            any: false,
            may_chain: false,
            cyclic: OnceCell::new(),
        };
        if root.is(&document.main.root) && !document.main.notes.keywords.has_any(REFERENCES) {
            return references;
        }
        let (mut any, mut all_plain, mut has_nested_resource, mut has_chain) = (false, true, false, false);
        walk::each_node(root, &mut |node| {
            for member in node.members_in(REFERENCES.with(Id).with(Draft4Id)) {
                if REFERENCES.has(member.keyword) {
                    any = true;
                    let target = references.plain(&member.value).filter(|_| member.keyword == Ref);
                    all_plain &= target.is_some();
                    has_chain |= target.is_some_and(|target| target.has(Ref));
                } else {
                    has_nested_resource |= !node.is(root);
                }
            }
        });
        references.any = any;
        if any && (has_nested_resource || !all_plain) {
            let found = scope::resolve_all(document, root, dialect, |reference| references.plain(reference));
            (references.irregular, references.outlying) = (found.irregular, found.outlying);
            references.are_entangled = found.are_entangled;
            references.refuse(found.refusal);
        }
        references.may_chain = has_chain || !references.irregular.is_empty();
        references
    }

    /// Moving any target would change the way to a dynamic reference, and so hide that it has no single meaning.
    fn refuse(&mut self, refusal: Option<String>) {
        let Some(reason) = refusal else { return };
        self.irregular.values_mut().for_each(|outcome| *outcome = Err(Unresolved::Ambiguous(reason.clone())));
        self.refusal = Some(reason);
    }

    /// A rewrite may drop the definitions that showed why.
    pub(super) fn inherit_refusal(&mut self, earlier: &Self) {
        self.refuse(earlier.refusal.clone());
    }

    /// The target of `#` or of a root definition by its plain name, whatever `$id` stands around the reference.
    fn plain(&self, reference: &Node) -> Option<&Node> {
        let text = reference.as_str()?;
        if text == "#" {
            return Some(&self.root);
        }
        let (table, name) = split_reference(text)?;
        let by_name = || {
            let entries = self.root.table(table);
            let plain = entries.iter().filter(|entry| walk::is_schema(&entry.value) && needs_no_escape(&entry.key));
            let mut by_name = IndexMap::with_capacity_and_hasher(entries.len(), FxBuildHasher);
            by_name.extend(plain.map(|entry| (entry.key.clone(), entry.value.clone())));
            by_name
        };
        self.tables[usize::from(table == Definitions)].get_or_init(by_name).get(name)
    }

    /// The target of the value of a `$ref`.
    pub fn resolve(&self, reference: &Node) -> Result<&Node, &Unresolved> {
        match self.irregular.get(&reference.span) {
            Some(resolved) => resolved.as_ref().map(|target| &target.node),
            None => self.plain(reference).ok_or(&Unresolved::Dangling),
        }
    }

    pub fn irregular(&self, reference: Span) -> Option<&Result<Referent, Unresolved>> {
        self.irregular.get(&reference)
    }

    /// The irregular references that lead somewhere, in the order of the text.
    pub fn irregular_targets(&self) -> Vec<(Span, &Referent)> {
        let resolved = self.irregular.iter().filter_map(|(span, target)| Some((*span, target.as_ref().ok()?)));
        let mut targets: Vec<_> = resolved.collect();
        targets.sort_by_key(|&(span, _)| span);
        targets
    }

    /// Targets in this file that no keyword holds, such as those under OpenAPI's `components`.
    pub fn outlying(&self) -> &[Node] {
        &self.outlying
    }

    pub fn any(&self) -> bool {
        self.any
    }

    /// Whether following `$ref` alone from this subschema comes back to it. One subschema of each
    /// such cycle says yes, so that the cycle is reported once.
    pub fn starts_cycle(&self, node: &Node) -> bool {
        let next = |node: &Node| self.resolve(node.get(Ref)?).ok();
        if !self.may_chain || !next(node).is_some_and(|target| target.has(Ref)) {
            return false;
        }
        let cyclic = self.cyclic.get_or_init(|| {
            let (mut visited_in, mut cyclic) = (FxHashMap::default(), FxHashSet::default());
            let mut search = 0;
            walk::each_node(&self.root, &mut |start| {
                search += 1;
                let mut current = Some(start);
                while let Some(node) = current.filter(|node| node.has(Ref)) {
                    if let Some(&earlier) = visited_in.get(&node.id()) {
                        cyclic.extend((earlier == search).then_some(node.id()));
                        break;
                    }
                    visited_in.insert(node.id(), search);
                    current = next(node);
                }
            });
            cyclic
        });
        cyclic.contains(&node.id())
    }
}

//! Which of the root's definitions use which, in a schema whose references are regular.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::references::split_reference;
use super::vocabulary::DEFINITIONS;
use super::{definitions, walk};
use crate::syntax::{Keyword, Keywords, Member, Node};

/// The root and then each of its definitions. A body is known by its index here.
pub struct Bodies<'n> {
    pub nodes: Vec<&'n Node>,
    /// The definitions' tables and names, in order.
    names: IndexSet<(Keyword, &'n str), FxBuildHasher>,
}

impl<'n> Bodies<'n> {
    pub const ROOT: usize = 0;

    pub fn of(root: &'n Node) -> Self {
        let nodes = Vec::from_iter(std::iter::once(root).chain(definitions(root).map(|(_, entry)| &entry.value)));
        let mut names = IndexSet::with_capacity_and_hasher(nodes.len(), FxBuildHasher);
        names.extend(definitions(root).map(|(table, entry)| (table, &*entry.key)));
        Self { nodes, names }
    }

    /// The body that the value of a `$ref` leads to.
    pub fn target(&self, reference: &Node) -> Option<usize> {
        match reference.as_str()? {
            "#" => Some(Self::ROOT),
            text => Some(self.names.get_index_of(&split_reference(text)?)? + 1),
        }
    }

    /// For each body, the bodies that refer to it.
    pub fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.nodes.len()];
        for (user, body) in self.nodes.iter().enumerate() {
            walk::each_reference(body, &mut |reference| {
                if let Some(target) = self.target(reference).filter(|&target| users[target].last() != Some(&user)) {
                    users[target].push(user);
                }
            });
        }
        users
    }

    /// For each body that the root leads to, the references that a depth-first walk follows to get there.
    pub fn depths(&self) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.nodes.len()];
        let mut pending = vec![(Self::ROOT, 0)];
        while let Some((index, depth)) = pending.pop() {
            if depths[index].is_none() {
                depths[index] = Some(depth);
                walk::each_reference(self.nodes[index], &mut |reference| {
                    pending.extend(self.target(reference).map(|target| (target, depth + 1)));
                });
            }
        }
        depths
    }
}

/// Offers each of the root's definitions, after its index among the [`Bodies`].
pub fn update_definitions(root: &mut Node, mut update: impl FnMut(usize, &mut Node)) {
    let mut index = Bodies::ROOT;
    root.update_values(DEFINITIONS, |_, _, table| {
        table.update_values(Keywords::ALL, |_, _, body| {
            index += 1;
            update(index, body);
        });
    });
}

/// With regular references, nothing can use a definition that is not the root's.
pub fn drop_nested_definitions(root: &mut Node) {
    walk::each_child_mut(root, |_, child| {
        if walk::any_node(child, |node| node.keywords().has_any(DEFINITIONS)) {
            walk::each_node_mut(child, &mut |node| drop(node.take(DEFINITIONS)));
        }
    });
}

pub fn drop_unreachable(root: &mut Node) {
    if root.keywords().has_any(DEFINITIONS) {
        let depths = Bodies::of(root).depths();
        retain_definitions(root, |index| depths[index].is_some());
    }
}

/// Keeps the definitions at the indices that pass, and the tables that still hold any.
pub fn retain_definitions(root: &mut Node, is_kept: impl Fn(usize) -> bool) {
    let mut last = Bodies::ROOT;
    root.update_values(DEFINITIONS, |_, _, table| {
        let mut indices = last + 1..last + 1 + table.members().len();
        last += indices.len();
        if !indices.clone().all(&is_kept) {
            let kept = table.members().iter().filter(|_| indices.next().is_some_and(&is_kept));
            table.value = Node::object(kept.cloned()).value;
        }
    });
    let is_empty_table = |member: &Member| DEFINITIONS.has(member.keyword) && member.value.members().is_empty();
    if root.members().iter().any(is_empty_table) {
        root.edit_members(|members| members.retain(|member| !is_empty_table(member)));
    }
}

//! Which of the root's definitions use which, in a schema whose references are regular.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::{definitions, reference_to, walk};
use crate::syntax::Node;

/// The root's body and each definition, by the reference that leads to it.
pub(super) fn bodies(root: &Node) -> impl Iterator<Item = (String, &Node)> {
    let named = definitions(root).map(|(table, definition)| (reference_to(table, &definition.key), &definition.value));
    std::iter::once(("#".to_owned(), root)).chain(named)
}

/// For each reference, the bodies that hold it.
pub(super) fn users(root: &Node) -> FxHashMap<String, Vec<String>> {
    let mut users: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for (user, body) in bodies(root) {
        walk::each_reference(body, &mut |reference| {
            let known = users.entry(reference.as_str().unwrap_or_default().to_owned()).or_default();
            if known.last() != Some(&user) {
                known.push(user.clone());
            }
        });
    }
    users
}

/// With regular references, nothing can use a definition that is not the root's.
pub(super) fn drop_nested_definitions(root: &mut Node) {
    walk::each_child_mut(root, |_, child| {
        if walk::any_node(child, |node| node.keywords().has_any(DEFINITIONS)) {
            walk::each_node_mut(child, &mut |node| drop(node.take(DEFINITIONS)));
        }
    });
}

pub(super) fn drop_unreachable(root: &mut Node) {
    if !root.keywords().has_any(DEFINITIONS) {
        return;
    }
    let before = root.clone();
    let mut unreached: FxHashMap<String, &Node> = bodies(&before).collect();
    let mut pending = Vec::from_iter(unreached.remove("#"));
    while let Some(body) = pending.pop() {
        walk::each_reference(body, &mut |reference| {
            pending.extend(reference.as_str().and_then(|text| unreached.remove(text)))
        });
    }
    remove_definitions(root, &unreached.into_keys().collect());
}

pub(super) fn remove_definitions(root: &mut Node, references: &FxHashSet<String>) {
    root.edit_members(|members| {
        members.retain_mut(|member| {
            let table = member.keyword;
            if DEFINITIONS.has(table) && !references.is_empty() {
                member.value.edit_members(|entries| {
                    entries.retain(|entry| !references.contains(&reference_to(table, &entry.key)))
                });
            }
            !DEFINITIONS.has(table) || !member.value.members().is_empty()
        });
    });
}

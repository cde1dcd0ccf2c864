//! Moves subschemas from one dialect to another, with the meaning that they had.

use super::vocabulary::{CONSTRAINTS, CONTENT};
use super::{Dialect, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node};

const BESIDE_REFERENCE: Keywords = CONSTRAINTS.without(Ref);

/// The dialect that can say what `node` says in its `own`: `wanted`, or else a later one.
pub fn least_dialect(node: &Node, own: Dialect, wanted: Dialect) -> Dialect {
    let has_later_keyword = node.keywords().has_any(wanted.unknown_keywords().except(own.unknown_keywords()));
    let needs_siblings = node.has(Ref)
        && node.keywords().has_any(BESIDE_REFERENCE)
        && wanted.ignores_ref_siblings()
        && !own.ignores_ref_siblings();
    let has_later_bound = wanted == Dialect::Draft4 && (node.has(ExclusiveMinimum) || node.has(ExclusiveMaximum));
    let mut least = if has_later_keyword || needs_siblings || has_later_bound { own.max(wanted) } else { wanted };
    walk::each_child(node, |_, child| least = least.max(least_dialect(child, own.within(child), wanted)));
    least
}

/// `to` must be at least the [`least_dialect`]. Subschemas move, so no pointer may lead into `node`.
pub fn respell(node: &mut Node, from: Dialect, to: Dialect) {
    if from != to {
        respell_keywords(node, from, to);
    }
    walk::each_child_mut(node, |_, child| {
        let own = from.within(child);
        if own != to {
            child.remove(MetaSchema);
        }
        respell(child, own, to);
    });
}

fn respell_keywords(node: &mut Node, from: Dialect, to: Dialect) {
    // What was passed over must not wake up.
    node.take(from.unknown_keywords().except(to.unknown_keywords()));
    if node.has(Ref) && from.ignores_ref_siblings() && !to.ignores_ref_siblings() {
        node.take(BESIDE_REFERENCE);
    }
    if to.asserts_content() && !from.asserts_content() {
        node.take(CONTENT);
    }

    if from == Dialect::Draft4 {
        Dialect::respell_boolean_bounds(node);
        if !node.has(Id)
            && let Some(id) = node.member_mut(Draft4Id)
        {
            id.rename(Id.name());
        }
    }
    if to >= Dialect::Draft2019 {
        split_dependencies(node);
        if node.text(Id).is_some_and(|id| id.starts_with('#')) {
            node.remove(Id);
        }
    }
    if to == Dialect::Draft2020 {
        Dialect::respell_tuple(node);
    }
}

fn split_dependencies(node: &mut Node) {
    if node.has(DependentRequired) || node.has(DependentSchemas) {
        return;
    }
    let Some(old) = node.remove(Dependencies) else { return };
    for (keyword, holds_lists) in [(DependentRequired, true), (DependentSchemas, false)] {
        let entries = old.value.members().iter().filter(|entry| entry.value.is_array() == holds_lists);
        let table = Node::object(entries.cloned());
        if !table.members().is_empty() {
            node.push(Member { key_span: old.key_span, ..Member::new(keyword, table) });
        }
    }
}

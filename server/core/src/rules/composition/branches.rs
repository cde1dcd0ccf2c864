//! Moves what stands beside a union into its branches.

use crate::limits::MOST_COPIED;
use crate::rules::prelude::*;

/// `{type, anyOf: [A, B]}` gives `{type, allOf: [A]}` and `{type, allOf: [B]}`. `None` if that is too much to copy.
pub(super) fn with_each_branch(node: &Node) -> Option<Vec<Node>> {
    let siblings = siblings(node)?;
    Some(shape::branches(node).iter().map(|branch| with_branch(&siblings, branch)).collect())
}

pub(super) fn union_keyword(node: &Node) -> Keyword {
    if node.has(AnyOf) { AnyOf } else { OneOf }
}

/// The constraints beside the union, unless there are too many to copy into each branch.
fn siblings(node: &Node) -> Option<Node> {
    let keywords = CONSTRAINTS.without(union_keyword(node));
    let siblings = Node::object(node.members_in(keywords).cloned());
    let size = siblings.size();
    (size <= 8 || size * shape::branches(node).len().saturating_sub(1) <= MOST_COPIED).then_some(siblings)
}

fn with_branch(siblings: &Node, branch: &Node) -> Node {
    let mut both = siblings.clone();
    let parts = siblings.list(AllOf).iter().chain([branch]).cloned();
    both.remove(AllOf);
    both.push(build::pending_merge(parts));
    both
}

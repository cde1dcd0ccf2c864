//! Keeps `default` and `examples` true to the shape that their subschema has now.

use rustc_hash::FxHashSet;

use super::usage;
use crate::rewrite::{NullMeaning, Plan, Rewriter, Shape};
use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::walk;
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node};

pub(super) fn update(rewriter: &Rewriter<'_>, root: &mut Node) {
    let has_container =
        |node: &Node| node.get(DefaultValue).into_iter().chain(node.list(Examples)).any(Node::is_container);
    if walk::any_node(root, has_container) {
        // A smaller fix leaves alone the examples of the subschemas around what it changed.
        let reshaped = rewriter.thorough.then(|| reshaped_bodies(&rewriter.plan, root));
        update_under(&rewriter.plan, reshaped.as_ref(), root);
    }
}

/// The references that lead to a reshape, directly or not.
fn reshaped_bodies(plan: &Plan, root: &Node) -> FxHashSet<String> {
    let users = usage::users(root);
    let reshapes = |body: &Node| walk::any_node(body, |node| plan.shapes(node).next().is_some());
    let mut pending: Vec<String> =
        usage::bodies(root).filter(|(_, body)| reshapes(body)).map(|(reference, _)| reference).collect();
    let mut reshaped = FxHashSet::default();
    while let Some(reference) = pending.pop() {
        if reshaped.insert(reference.clone()) {
            pending.extend(users.get(&reference).into_iter().flatten().cloned());
        }
    }
    reshaped
}

/// Returns whether anything at or under `node` is reshaped.
fn update_under(plan: &Plan, reshaped: Option<&FxHashSet<String>>, node: &mut Node) -> bool {
    let mut is_reshaped_below =
        node.text(Ref).zip(reshaped).is_some_and(|(reference, reshaped)| reshaped.contains(reference));
    walk::each_child_mut(node, |slot, child| {
        is_reshaped_below |=
            update_under(plan, reshaped, child) && reshaped.is_some() && !DEFINITIONS.has(slot.keyword);
    });
    let shapes: Vec<&Shape> = plan.shapes(node).collect();
    let is_reshaped = is_reshaped_below || !shapes.is_empty();
    if is_reshaped && (node.has(DefaultValue) || node.has(Examples)) {
        let keep = |value: &mut Node| reshape(value, &shapes, is_reshaped_below);
        node.edit_members(|members| {
            members.retain_mut(|member| match member.keyword {
                DefaultValue => keep(&mut member.value),
                Examples => {
                    member.value.edit_elements(|examples| examples.retain_mut(keep));
                    !member.value.elements().is_empty()
                }
                _ => true,
            });
        });
    }
    is_reshaped
}

/// Gives a value its new shape where that is simple. Returns whether it has it now.
fn reshape(value: &mut Node, shapes: &[&Shape], is_reshaped_below: bool) -> bool {
    if !value.is_container() {
        return true;
    }
    let is_empty_list = value.is_array() && value.elements().is_empty();
    if is_reshaped_below && (value.children().any(Node::is_container) || shapes.is_empty() && !is_empty_list) {
        return false;
    }
    for shape in shapes.iter().rev() {
        match shape {
            Shape::Optional { name, null } if value.is_object() && value.entry(name).is_none() => {
                let absent = if let NullMeaning::Null { default } = null { default.clone() } else { Node::null() };
                value.push(Member::named(name, absent));
            }
            Shape::Optional { .. } => {}
            Shape::Pairs { .. } if value.is_object() => {
                let pair = |member: &Member| {
                    Node::object([Member::named("0", &*member.key), Member::named("1", member.value.clone())])
                };
                *value = Node::array(value.members().iter().map(pair));
            }
            _ => return false,
        }
    }
    true
}

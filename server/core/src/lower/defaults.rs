//! Keeps `default` and `examples` true to the shape that their subschema has now. There is no codec yet, so only a
//! value that is reshaped at its own level is put into the new shape, and any other is dropped.

use crate::rewrite::{NullMeaning, Plan, Rewriter, Shape, wire};
use crate::schema::usage::Bodies;
use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::walk;
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node};

pub(super) fn update(rewriter: &Rewriter<'_>, root: &mut Node) {
    let has_container =
        |node: &Node| node.get(DefaultValue).into_iter().chain(node.list(Examples)).any(Node::is_container);
    if walk::any_node(root, has_container) {
        // A smaller fix leaves alone the examples of the subschemas around what it changed.
        let before = root.clone();
        let leads_to_reshape = rewriter.goal.fixes_all().then(|| leads_to_reshape(&rewriter.plan, &before));
        update_under(&rewriter.plan, leads_to_reshape.as_ref(), root);
    }
}

/// Tells whether the value of a `$ref` leads to a reshape, directly or not.
fn leads_to_reshape<'n>(plan: &Plan, root: &'n Node) -> impl Fn(&Node) -> bool + use<'n> {
    let bodies = Bodies::of(root);
    let users = bodies.users();
    let reshapes = |&index: &usize| walk::any_node(bodies.nodes[index], |node| plan.shapes(node).next().is_some());
    let mut pending: Vec<usize> = (0..users.len()).filter(reshapes).collect();
    let mut is_reshaped = vec![false; users.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_reshaped[index], true) {
            pending.extend(&users[index]);
        }
    }
    move |reference| bodies.target(reference).is_some_and(|index| is_reshaped[index])
}

/// Returns whether anything at or under `node` is reshaped.
fn update_under(plan: &Plan, reshaped: Option<&impl Fn(&Node) -> bool>, node: &mut Node) -> bool {
    let mut is_reshaped_below = node.get(Ref).zip(reshaped).is_some_and(|(reference, reshaped)| reshaped(reference));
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
                value.push(Member::named(name, null.default_for_absence().cloned().unwrap_or_else(Node::null)));
            }
            Shape::Optional { name, null: NullMeaning::AbsentBesideMarker }
                if value.field(name).is_some_and(Node::is_null) =>
            {
                return false;
            }
            Shape::Optional { .. } => {}
            Shape::Pairs { .. } if value.is_object() => {
                *value = Node::array(value.members().iter().map(wire::pair_of));
            }
            _ => return false,
        }
    }
    true
}

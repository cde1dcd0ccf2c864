//! Brings a schema within the size limits, giving up as little as it can: first what is unused,
//! then the largest enums, and last the structure of the largest subschemas.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::usage;
use crate::profile::Limits;
use crate::rewrite::{Cause, Rewriter, Shape, Step, note};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, IDENTITY};
use crate::schema::{Size, Types, build, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Node, Span, pointer, shorten};

pub(super) fn fit(rewriter: &mut Rewriter<'_>, root: &mut Node) {
    let limits = &rewriter.schema.profile.limits;
    usage::drop_nested_definitions(root);
    usage::drop_unreachable(root);
    omit_largest_enums(rewriter, root, limits);
    for round in 0.. {
        let size = Size::of(root);
        if size.fits(limits) {
            return;
        }
        // A subschema can free definitions that its own size leaves out, so the first round aims low.
        let chosen = largest_subschemas(root, size, limits, if round == 0 { 2 } else { 1 });
        if chosen.is_empty() {
            return send_root_as_text(rewriter, root);
        }
        replace_with_text(rewriter, root, &chosen);
        usage::drop_unreachable(root);
    }
}

fn omit_largest_enums(rewriter: &mut Rewriter<'_>, root: &mut Node, limits: &Limits) {
    let mut size = Size::of(root);
    let mut enums = Vec::new();
    walk::each_node_after_children(root, &mut |node| {
        if node.has(Enum) || node.has(Const) {
            enums.push((enums.len(), node.list(Enum).len(), Size::literal_characters(node)));
        }
    });
    let mut chosen = FxHashSet::default();
    enums.sort_by_key(|&(_, values, _)| Reverse(values));
    for &(index, values, characters) in &enums {
        if size.enum_values > limits.enum_values && chosen.insert(index) {
            (size.enum_values, size.characters) = (size.enum_values - values, size.characters - characters);
        }
    }
    enums.sort_by_key(|&(_, _, characters)| Reverse(characters));
    // A short value is often the tag of a union, and giving it up would gain little.
    for &(index, _, characters) in enums.iter().take_while(|&&(_, _, characters)| characters >= 64) {
        if size.characters > limits.characters && chosen.insert(index) {
            size.characters -= characters;
        }
    }
    let mut indices = 0..;
    walk::each_node_mut(root, &mut |node| {
        if (node.has(Enum) || node.has(Const)) && indices.next().is_some_and(|index| chosen.contains(&index)) {
            rewriter.omit_values(node);
        }
    });
}

/// The share of the limits that are exceeded which a size takes up.
fn weight(size: Size, total: Size, limits: &Limits) -> usize {
    let properties = if total.properties > limits.properties {
        size.properties * (limits.characters / limits.properties)
    } else {
        0
    };
    properties + if total.characters > limits.characters { size.characters } else { 0 }
}

/// The ids of the subschemas to send as text next.
fn largest_subschemas(root: &Node, total: Size, limits: &Limits, rounds_left: usize) -> FxHashSet<usize> {
    let excess = Size {
        properties: total.properties.saturating_sub(limits.properties),
        characters: total.characters.saturating_sub(limits.characters),
        enum_values: 0,
    };
    let wanted = weight(excess, total, limits).div_ceil(rounds_left).max(1);
    let mut candidates = Vec::new();
    walk::each_child(root, |_, child| {
        gather(child, wanted * 4, &|node| weight(Size::of(node), total, limits), &mut candidates)
    });
    candidates.sort_by_key(|&(weight, _)| Reverse(weight));
    let mut gained = 0;
    let is_needed = |&(weight, _): &(usize, usize)| {
        gained += weight;
        gained - weight < wanted
    };
    candidates.into_iter().take_while(is_needed).map(|(_, id)| id).collect()
}

/// Offers a subschema, or its children if it is far larger than what has to go.
fn gather(node: &Node, ample: usize, weigh: &impl Fn(&Node) -> usize, candidates: &mut Vec<(usize, usize)>) {
    let (weight, before) = (weigh(node), candidates.len());
    if weight > ample || node.has(AnyOf) {
        walk::each_child(node, |_, child| gather(child, ample, weigh, candidates));
    }
    if candidates.len() == before && weight > 0 {
        candidates.push((weight, node.id()));
    }
}

fn replace_with_text(rewriter: &mut Rewriter<'_>, node: &mut Node, chosen: &FxHashSet<usize>) {
    // The pairs of a map and the rest of a tuple are part of their parent's shape.
    let is_reshaped = rewriter
        .plan
        .shapes(node)
        .any(|shape| matches!(shape, Shape::Pairs { .. } | Shape::Rest { .. } | Shape::Tuple { .. }));
    let holds_generated_choice =
        || walk::any_node(node, |inner| inner.span.is_generated() && chosen.contains(&inner.id()));
    let is_root = node.span == rewriter.schema.root.span;
    if chosen.contains(&node.id()) || is_reshaped && !is_root && holds_generated_choice() {
        return send_as_text(rewriter, node);
    }
    rewriter.context.origin = node.span.or(rewriter.context.origin);
    let origin = rewriter.context.origin;
    walk::each_child_mut(node, |_, child| {
        rewriter.context.origin = origin;
        replace_with_text(rewriter, child, chosen);
    });
}

fn send_root_as_text(rewriter: &mut Rewriter<'_>, root: &mut Node) {
    let identity = root.take(IDENTITY.except(DEFINITIONS));
    root.take(DEFINITIONS);
    rewriter.context.origin = rewriter.schema.root.span;
    send_as_text(rewriter, root);
    rewriter.wrap_root(root);
    root.edit_members(|members| drop(members.splice(0..0, identity)));
}

fn send_as_text(rewriter: &mut Rewriter<'_>, node: &mut Node) {
    let origin: Span = node.span.or(rewriter.context.origin);
    let source = pointer::node_at(&rewriter.schema.document.source_of(origin).root, origin).unwrap_or(node).clone();
    let types = if rewriter.admits_null(node) { Types::STRING | Types::NULL } else { Types::STRING };
    node.take(CONSTRAINTS.with(DefaultValue).with(Examples));
    node.tag = 0;
    build::set_types(node, types);
    note(node, &format!("is JSON text that matches {}", shorten(&source.to_string(), 4000)));
    rewriter.record_reshape(node, origin, Shape::JsonText);
    let check = "is JSON text that parses and matches this schema".to_owned();
    rewriter.plan.record(node, Step::Residual { origin, check, cause: Cause::Omitted(source) });
}

//! Brings a schema within its budgets, giving up as little as it can: first what is unused,
//! then the largest enums, and last the structure of the largest subschemas.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::limits::LONGEST_QUOTED_SCHEMA;

use crate::rewrite::{Cause, Rewriter, Shape, Step, note};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, IDENTITY, LITERALS};
use crate::schema::{Size, Types, build, characters, usage, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Node, NodeId, Span, pointer, shorten};

pub(super) fn fit(rewriter: &mut Rewriter<'_>, root: &mut Node) {
    let limits = rewriter.standard.largest_size();
    let mut survey = Survey::of(root);
    if survey.size.fits(limits) {
        return;
    }
    let before = root.clone();
    if survey.has_nested_definitions {
        usage::drop_nested_definitions(root);
    }
    usage::drop_unreachable(root);
    if !root.is(&before) {
        survey = Survey::of(root);
    }
    drop(before);
    let mut size = omit_largest_enums(rewriter, root, survey, limits);
    // A subschema can free definitions that its own size leaves out, so the first round aims low.
    let mut rounds_left = if root.keywords().has_any(DEFINITIONS) { 2 } else { 1 };
    while !size.fits(limits) {
        let chosen = largest_subschemas(root, size, limits, std::mem::replace(&mut rounds_left, 1));
        if chosen.is_empty() {
            send_root_as_text(rewriter, root);
            break;
        }
        replace_with_text(rewriter, root, &chosen);
        usage::drop_unreachable(root);
        size = Size::of(root);
    }
    // Last, because a text that a later round swallowed or left unused needs no description.
    walk::each_node_mut(root, &mut |node| describe_text(rewriter, node));
}

#[derive(Default)]
struct Survey {
    size: Size,
    /// The size of each `enum` and `const`, in the order of [`walk::each_node_mut`].
    enums: Vec<Size>,
    has_nested_definitions: bool,
}

impl Survey {
    fn of(root: &Node) -> Self {
        let mut survey = Self::default();
        walk::each_node_after_children(root, &mut |node| {
            survey.size.add(node, characters);
            if node.keywords().has_any(LITERALS) {
                let (enum_values, characters) = (node.list(Enum).len(), Size::literal_characters(node));
                survey.enums.push(Size { properties: 0, enum_values, characters });
            }
            survey.has_nested_definitions |= node.keywords().has_any(DEFINITIONS) && !node.is(root);
        });
        survey
    }
}

/// Returns the size that is left.
fn omit_largest_enums(rewriter: &mut Rewriter<'_>, root: &mut Node, survey: Survey, limits: Size) -> Size {
    let mut size = survey.size;
    let mut enums = Vec::from_iter(survey.enums.into_iter().enumerate());
    let mut chosen = FxHashSet::default();
    let mut choose = |index: usize, listed: Size, size: &mut Size| {
        if chosen.insert(index) {
            size.enum_values -= listed.enum_values;
            size.characters -= listed.characters;
        }
    };
    enums.sort_by_key(|(_, listed)| Reverse(listed.enum_values));
    for &(index, listed) in &enums {
        if size.enum_values > limits.enum_values {
            choose(index, listed, &mut size);
        }
    }
    // A short value is often the tag of a union, and giving it up would gain little.
    enums.retain(|(_, listed)| listed.characters >= 64);
    enums.sort_by_key(|(_, listed)| Reverse(listed.characters));
    for (index, listed) in enums {
        if size.characters > limits.characters {
            choose(index, listed, &mut size);
        }
    }
    if !chosen.is_empty() {
        let mut indices = 0..;
        walk::each_node_mut(root, &mut |node| {
            if node.keywords().has_any(LITERALS) && indices.next().is_some_and(|index| chosen.contains(&index)) {
                rewriter.omit_values(node);
            }
        });
    }
    size
}

/// The share of the limits that are exceeded which a size takes up.
fn weight(size: Size, total: Size, limits: Size) -> usize {
    let characters_per_property = (limits.characters / limits.properties.max(1)).clamp(1, 1000);
    let properties = if total.properties > limits.properties { size.properties * characters_per_property } else { 0 };
    properties + if total.characters > limits.characters { size.characters } else { 0 }
}

/// The ids of the subschemas to send as text next.
fn largest_subschemas(root: &Node, total: Size, limits: Size, rounds_left: usize) -> FxHashSet<NodeId> {
    let excess = Size {
        properties: total.properties.saturating_sub(limits.properties),
        characters: total.characters.saturating_sub(limits.characters),
        enum_values: 0,
    };
    let wanted = weight(excess, total, limits).div_ceil(rounds_left).max(1);
    let mut candidates = Vec::new();
    let weigh = |node: &Node| {
        let mut own = Size::default();
        own.add(node, characters);
        weight(own, total, limits)
    };
    walk::each_child(root, |_, child| _ = gather(child, wanted * 4, &weigh, &mut candidates));
    candidates.sort_by_key(|&(weight, _)| Reverse(weight));
    let mut gained = 0;
    let is_needed = |&(weight, _): &(usize, NodeId)| {
        gained += weight;
        gained - weight < wanted
    };
    candidates.into_iter().take_while(is_needed).map(|(_, id)| id).collect()
}

/// Offers a subschema, or its children if it is far larger than what has to go. Returns its weight.
fn gather(node: &Node, ample: usize, weigh: &impl Fn(&Node) -> usize, candidates: &mut Vec<(usize, NodeId)>) -> usize {
    let (mut weight, before) = (weigh(node), candidates.len());
    walk::each_child(node, |_, child| weight += gather(child, ample, weigh, candidates));
    if weight <= ample && !node.has(AnyOf) {
        candidates.truncate(before);
    }
    if candidates.len() == before && weight > 0 {
        candidates.push((weight, node.id()));
    }
    weight
}

fn replace_with_text(rewriter: &mut Rewriter<'_>, node: &mut Node, chosen: &FxHashSet<NodeId>) {
    // The pairs of a map and the rest of a tuple are part of their parent's shape.
    let is_reshaped = rewriter
        .plan
        .shapes(node)
        .any(|shape| matches!(shape, Shape::Pairs { .. } | Shape::Rest { .. } | Shape::Tuple { .. }));
    let holds_chosen_new_node =
        || walk::any_node(node, |inner| inner.span.is_nowhere() && chosen.contains(&inner.id()));
    let is_root = node.span == rewriter.schema.root.span;
    if chosen.contains(&node.id()) || is_reshaped && !is_root && holds_chosen_new_node() {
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
    let source = pointer::node_at(&rewriter.schema.document.file_of(origin).root, origin).unwrap_or(node).clone();
    let types = if rewriter.admits_null(node) { Types::STRING | Types::NULL } else { Types::STRING };
    node.take(CONSTRAINTS.with(DefaultValue).with(Examples));
    rewriter.plan.forget(node);
    build::set_types(node, types);

    rewriter.record_reshape(node, origin, Shape::JsonText);
    let check = "is JSON text that parses and matches this schema".into();
    rewriter.plan.record(node, Step::Residual { origin, check, cause: Cause::Omitted(source) });
}

fn describe_text(rewriter: &Rewriter<'_>, node: &mut Node) {
    let mut steps = rewriter.plan.steps(node);
    if let Some(Step::Residual { cause: Cause::Omitted(source), .. }) = steps.next()
        && let Some(Step::Reshape { shape: Shape::JsonText, .. }) = steps.next()
    {
        note(node, &["is JSON text that matches ", &shorten(&source.compact(), LONGEST_QUOTED_SCHEMA)].concat());
    }
}

//! Bounds the time and the stack that one value's validation takes, since the validator has no limit of its own.

use std::cell::{Cell, RefCell};

use jsonschema::{Keyword as CustomKeyword, ValidationError};
use serde_json::Value as Json;

use super::problem::Faults;
use super::references;
use crate::limits::{BASE_STEPS, LEAST_STEPS_PER_NODE, MAX_DEPTH, MOST_OPEN_SUBSCHEMAS, STEPS_PER_REFERENCE};
use crate::schema::usage::Bodies;
use crate::schema::vocabulary::IN_PLACE;
use crate::schema::walk;
use crate::stack;
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node};

pub(super) const KEYWORD: &str = "x-has-budget";

// The stack that is set aside, with a margin. An unoptimized build takes the most.
const BASE_BYTES: usize = 256 << 10;
const BYTES_PER_LEVEL: usize = 16 << 10;
const BYTES_PER_SUBSCHEMA: usize = if cfg!(debug_assertions) { 3072 } else { 1536 };

thread_local! {
    static STEPS_LEFT: Cell<usize> = const { Cell::new(0) };
    static STACK_BYTES: Cell<usize> = const { Cell::new(0) };
    static FAILURE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// What validating with a schema can take.
#[derive(Clone, Copy)]
pub(super) struct Demands {
    /// The most subschemas that can hand one value on to each other.
    chain: usize,
    /// The references that can multiply the work.
    forks: usize,
    /// The depth of the deepest `default`, which `encode` may write into an answer.
    default_depth: usize,
}

impl Demands {
    /// Also puts a test of the budget before each reference that can multiply the work.
    pub fn guarding(root: &mut Node) -> Self {
        let before = root.clone();
        let bodies = Bodies::of(&before);
        let is_forking = forking_bodies(&bodies);
        let (mut forks, mut default_depth) = (0, 0);
        walk::each_node_mut(root, &mut |node| {
            default_depth = node.get(DefaultValue).map_or(0, depth).max(default_depth);
            if node.get(Ref).and_then(|reference| bodies.target(reference)).is_some_and(|target| is_forking[target]) {
                let guarded = Node::object([
                    Member::new(If, Node::object([Member::named(KEYWORD, true)])),
                    Member::new(Then, Node::object(node.remove(Ref))),
                ]);
                node.set(AllOf, Node::array(node.list(AllOf).iter().cloned().chain([guarded])));
                forks += 1;
            }
        });
        Self { chain: references::longest_chain_in_place(&bodies), forks, default_depth }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            chain: self.chain.max(other.chain),
            forks: self.forks.max(other.forks),
            default_depth: self.default_depth.max(other.default_depth),
        }
    }
}

/// For each body, whether it can hand one value to several subschemas that go on by reference.
pub(super) fn forking_bodies(bodies: &Bodies<'_>) -> Vec<bool> {
    const FORKS: Keywords = IN_PLACE.without(Ref).union(Keywords::of(&[PatternProperties, Contains]));
    const INTO_VALUES: Keywords = Keywords::of(&[Properties, AdditionalProperties, Items, PrefixItems]);
    let refers = |node: &Node| walk::any_node(node, |inner| inner.has(Ref));
    // A reference that is merely nullable has one way to go.
    let is_nullable = |node: &Node| {
        node.members().len() == 1 && matches!(node.list(AnyOf), [_, null] if null.text(Type) == Some("null"))
    };
    let forks = |node: &Node| {
        let has_several_ways = node.keywords().has_any(FORKS) && !is_nullable(node);
        let goes_on_beside_reference = node.has(Ref) && node.keywords().has_any(INTO_VALUES);
        (has_several_ways || goes_on_beside_reference) && refers(node)
    };
    bodies.nodes.iter().map(|body| walk::any_node(body, forks)).collect()
}

/// Runs `parse` with the stack that this text can take.
pub(crate) fn with_room_for_text<R>(text: &str, parse: impl FnOnce() -> R) -> R {
    stack::with_room(BASE_BYTES + BYTES_PER_LEVEL * most_levels(text), parse)
}

fn most_levels(text: &str) -> usize {
    memchr::memchr2_iter(b'{', b'[', text.as_bytes()).take(MAX_DEPTH).count()
}

/// A string that may be JSON text counts as the value that it could hold.
fn depth(value: &Node) -> usize {
    match value.as_str() {
        Some(text) if text.trim_start().starts_with(['{', '[']) => most_levels(text),
        _ => value.children().map(depth).max().map_or(0, |deepest| deepest + 1),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub depth: usize,
    pub size: usize,
}

impl Extent {
    pub fn of(value: &Node) -> Self {
        Self { depth: depth(value), size: value.size() }
    }
}

/// Runs the validations of one value, each level of which may become `growth` levels. Once the budget is spent,
/// references are no longer followed, so a success after that proves nothing.
pub(super) fn within_budget<T>(
    value: Extent,
    demands: Demands,
    growth: usize,
    translate: impl FnOnce() -> Result<T, Faults>,
) -> Result<T, Faults> {
    let refuse = |reason: String| Err(Faults::here(reason));
    let own_levels = value.depth + demands.default_depth + 1;
    // An answer that grows past the deepest nesting is refused before it is validated.
    let levels = (growth * own_levels).min(MAX_DEPTH + 1).max(own_levels);
    if levels * demands.chain > MOST_OPEN_SUBSCHEMAS {
        return refuse(format!(
            "is nested too deeply for this schema: {levels} levels times a chain of {} references and unions is more \
             than {MOST_OPEN_SUBSCHEMAS}, which is the limit",
            demands.chain
        ));
    }
    let per_node = LEAST_STEPS_PER_NODE.max(STEPS_PER_REFERENCE * demands.forks);
    let steps = BASE_STEPS + per_node.saturating_mul(value.size);
    let bytes = BASE_BYTES + levels * (BYTES_PER_LEVEL + demands.chain * BYTES_PER_SUBSCHEMA);
    STEPS_LEFT.set(steps);
    STACK_BYTES.set(bytes);
    FAILURE.set(None);
    let outcome = stack::with_room(bytes, translate);
    if let Some(reason) = FAILURE.take() {
        return refuse(format!("cannot be validated, because a part of the schema does not compile: {reason}"));
    }
    if STEPS_LEFT.get() == 0 {
        return refuse(format!(
            "takes too many steps to validate, because the schema's unions offer too many ways to read it: the limit \
             for a value of this size is {steps} references"
        ));
    }
    outcome
}

/// Finding out why a value is invalid passes more subschemas on the same way down.
pub(super) fn with_room_to_explain<R>(explain: impl FnOnce() -> R) -> R {
    stack::with_room(2 * STACK_BYTES.get(), explain)
}

/// Refuses the value at hand for a validator that does not compile, whatever the caller goes on to do without it.
pub(super) fn fail(reason: &str) {
    FAILURE.set(Some(reason.to_owned()));
}

/// Takes one step from the budget, if there is one.
pub(super) fn spend() -> bool {
    STEPS_LEFT.replace(STEPS_LEFT.get().saturating_sub(1)) > 0
}

/// A keyword of our own that stands under `if`, and so never has an error to report.
pub(super) struct Condition<T>(pub T);

impl<'i, T: Fn(&Json) -> bool + Send + Sync> CustomKeyword<'i> for Condition<T> {
    fn validate(&self, instance: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("the condition does not hold")) }
    }

    fn is_valid(&self, instance: &'i Json) -> bool {
        self.0(instance)
    }
}

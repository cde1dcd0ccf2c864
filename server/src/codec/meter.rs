//! Bounds the work of validation. References under unions can make a validator visit the same
//! value exponentially often, and it has no limit of its own.

use std::cell::Cell;

use jsonschema::{Keyword as CustomKeyword, ValidationError};
use serde_json::Value as Json;

use super::problem::Faults;
use crate::schema::usage::Bodies;
use crate::schema::vocabulary::IN_PLACE;
use crate::schema::walk;
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node, Span};

pub(super) const KEYWORD: &str = "x-has-budget";
/// How many guarded references one value may follow: a base, and more for each node in it.
const BASE_STEPS: usize = 50_000;
const STEPS_PER_NODE: usize = 2_000;

thread_local! {
    static STEPS_LEFT: Cell<usize> = const { Cell::new(0) };
}

/// Runs the validations of one value. Once the budget is spent, references are no longer followed,
/// so a success after that proves nothing.
pub(super) fn within_budget(
    value: &Node,
    is_guarded: bool,
    translate: impl FnOnce() -> Result<Json, Faults>,
) -> Result<Json, Faults> {
    STEPS_LEFT.set(BASE_STEPS + if is_guarded { STEPS_PER_NODE * value.size() } else { 0 });
    match translate() {
        _ if STEPS_LEFT.get() == 0 => Err(Faults::one(
            Span::GENERATED,
            "takes too many steps to validate, because the schema's unions offer too many ways to read it",
        )),
        outcome => outcome,
    }
}

/// Puts a test of the budget before each reference to a definition that can multiply the work.
/// Returns whether there was any.
pub(super) fn guard_references(root: &mut Node) -> bool {
    const FORKS: Keywords = IN_PLACE.except(Keywords::of(&[Ref])).and(Keywords::of(&[PatternProperties, Contains]));
    let refers = |node: &Node| walk::any_node(node, |inner| inner.has(Ref));
    // A reference that is merely nullable has one way to go.
    let is_nullable = |node: &Node| {
        node.members().len() == 1 && matches!(node.list(AnyOf), [_, null] if null.text(Type) == Some("null"))
    };
    let forks = |body: &Node| {
        walk::any_node(body, |node| {
            (node.keywords().has_any(FORKS) && !is_nullable(node) || node.has(Ref) && node.has(Properties))
                && refers(node)
        })
    };
    let before = root.clone();
    let bodies = Bodies::of(&before);
    let is_forking: Vec<bool> = bodies.nodes.iter().copied().map(forks).collect();
    walk::each_node_mut(root, &mut |node| {
        if node.get(Ref).and_then(|reference| bodies.target(reference)).is_some_and(|target| is_forking[target]) {
            let guarded = Node::object([
                Member::new(If, Node::object([Member::named(KEYWORD, true)])),
                Member::new(Then, Node::object(node.remove(Ref))),
            ]);
            node.set(AllOf, Node::array(node.list(AllOf).iter().cloned().chain([guarded])));
        }
    });
    root.id() != before.id()
}

pub(super) struct HasBudget;

impl<'i> CustomKeyword<'i> for HasBudget {
    fn validate(&self, instance: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("the budget is spent")) }
    }

    fn is_valid(&self, _: &'i Json) -> bool {
        STEPS_LEFT.replace(STEPS_LEFT.get().saturating_sub(1)) > 0
    }
}

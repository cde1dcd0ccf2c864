//! A validator that reports errors one stage at a time.
//!
//! Asked for the errors of a union, the validator lists those of every branch at every depth, which takes
//! exponential time. Here each union is a gate that only says that it failed, and remembers it. The caller then
//! asks about the branches that it cares for.

use std::cell::RefCell;
use std::hash::BuildHasher;

use jsonschema::ValidationError;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::meter::{self, Condition};
use super::selector::Selector;
use super::validators;
use crate::schema::usage::Bodies;
use crate::schema::vocabulary::{DEFINITIONS, LITERALS, UNIONS};
use crate::schema::{build, reference_to, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, NodeId, Span};

const MAY_PASS: &str = "x-gate-may-pass";
const HAS_FAILED: &str = "x-gate-has-failed";

thread_local! {
    static FAILED: RefCell<FxHashSet<Attempt>> = RefCell::default();
}

/// A gate and a value. A key under `propertyNames` has no address of its own, so a string's hash is there too.
type Attempt = (usize, *const Json, u64);

/// A stage is the root, a definition or a branch of a union, and is known by its index.
pub(super) struct Stages {
    pub nodes: Vec<Node>,
    gates: Vec<Gate>,
    by_identity: FxHashMap<(NodeId, Span, bool), usize>,
    /// The properties that different subschemas hold to different constants.
    pub tags: FxHashSet<String>,
    selector: Selector,
}

/// A union, or a reference to what can multiply the work.
pub(super) struct Gate {
    /// A subschema with only that keyword, as it was written.
    pub written: Node,
    pub stages: Vec<usize>,
}

impl Stages {
    pub fn compile(root: &Node) -> Result<Self, String> {
        let bodies = Bodies::of(root);
        let mut nodes: Vec<Node> = bodies.nodes.iter().copied().cloned().collect();
        let is_forking = meter::forking_bodies(&bodies);
        let mut splitter = Splitter { bodies: &bodies, is_forking, nodes: &mut nodes, gates: Vec::new() };
        let mut by_identity = FxHashMap::default();
        let mut index = 0;
        while let Some(mut node) = splitter.nodes.get(index).cloned() {
            by_identity.entry(identity(&node)).or_insert(index);
            node.take(DEFINITIONS);
            walk::each_child_mut(&mut node, |slot, child| splitter.split_unless_branch(slot, child));
            splitter.split(&mut node);
            splitter.nodes[index] = node;
            index += 1;
        }
        let gates = splitter.gates;

        let named = nodes.iter().enumerate().map(|(index, node)| Member::named(&index.to_string(), node.clone()));
        let registry = validators::register(Node::object([Member::new(Defs, Node::object(named))]))?;
        let number = |value: &Json| value.as_u64().unwrap_or_default() as usize;
        let options = validators::options(&registry)
            .with_keyword(MAY_PASS, move |_, value, _| {
                let gate = number(value);
                let is_untried = move |value: &Json| FAILED.with_borrow(|all| !all.contains(&attempt(gate, value)));
                Ok(Box::new(Condition(move |value: &Json| is_untried(value) && meter::spend())))
            })
            .with_keyword(HAS_FAILED, move |_, value, _| {
                let gate = number(value);
                Ok(Box::new(Condition(move |value: &Json| {
                    FAILED.with_borrow_mut(|all| all.insert(attempt(gate, value)));
                    true
                })))
            });
        let pointers = Vec::from_iter((0..nodes.len()).map(|stage| format!("/$defs/{stage}")));
        let selector = Selector::compile(options, &pointers)?;
        Ok(Self { nodes, gates, by_identity, tags: tags(root, &bodies), selector })
    }

    /// The stage of a body or a branch of the schema that this was compiled from.
    pub fn stage_of(&self, node: &Node) -> Option<usize> {
        self.by_identity.get(&identity(node)).copied()
    }

    /// Runs all the questions about one value, which must stay where it is until they end.
    pub fn asking<R>(ask: impl FnOnce() -> R) -> R {
        FAILED.take();
        let answer = meter::with_room_to_explain(ask);
        FAILED.take();
        answer
    }

    pub fn errors<'v>(&'v self, stage: usize, value: &'v Json) -> impl Iterator<Item = ValidationError<'v>> {
        self.selector.select(stage).iter_errors(value)
    }

    /// The gate whose failure is reported by a keyword of this subschema.
    pub fn gate_of(&self, node: &Node) -> Option<&Gate> {
        self.gates.get(node.get(If)?.field(HAS_FAILED)?.as_count()?)
    }
}

fn identity(node: &Node) -> (NodeId, Span, bool) {
    (node.id(), node.span, node.is_false())
}

fn attempt(gate: usize, value: &Json) -> Attempt {
    (gate, value, value.as_str().map_or(0, |text| FxBuildHasher.hash_one(text)))
}

fn reference(stage: usize) -> String {
    reference_to(Defs, &stage.to_string())
}

struct Splitter<'a> {
    bodies: &'a Bodies<'a>,
    is_forking: Vec<bool>,
    nodes: &'a mut Vec<Node>,
    gates: Vec<Gate>,
}

impl Splitter<'_> {
    /// A branch has its turn as a stage.
    fn split_unless_branch(&mut self, slot: walk::Slot<'_>, node: &mut Node) {
        if !UNIONS.has(slot.keyword) {
            walk::each_child_mut(node, |slot, child| self.split_unless_branch(slot, child));
            self.split(node);
        }
    }

    fn split(&mut self, node: &mut Node) {
        for union in node.take(UNIONS) {
            let first = self.nodes.len();
            self.nodes.extend_from_slice(union.value.elements());
            let branches = (first..self.nodes.len()).map(|stage| build::reference(&reference(stage)));
            let test = Member::new(union.keyword, Node::array(branches));
            self.add_gate(
                node,
                test,
                Gate { written: Node::object([union]), stages: (first..self.nodes.len()).collect() },
            );
        }
        let Some(target) = node.get(Ref).and_then(|reference| self.bodies.target(reference)) else { return };
        if self.is_forking[target] {
            let gate = Gate { written: Node::object(node.remove(Ref)), stages: vec![target] };
            self.add_gate(node, Member::new(Ref, &*reference(target)), gate);
        } else {
            node.set(Ref, &*reference(target));
        }
    }

    /// `{anyOf}` becomes `{if: {allOf: [may pass, {anyOf}]}, else: {if: has failed, then: false}}`, which keeps what
    /// `unevaluatedProperties` learns from it.
    fn add_gate(&mut self, node: &mut Node, test: Member, gate: Gate) {
        let marker = |keyword| Node::object([Member::named(keyword, self.gates.len())]);
        let passes = Node::object([Member::new(AllOf, Node::array([marker(MAY_PASS), Node::object([test])]))]);
        let fails = Node::object([Member::new(If, marker(HAS_FAILED)), Member::new(Then, false)]);
        let gated = Node::object([Member::new(If, passes), Member::new(Else, fails)]);
        node.set(AllOf, Node::array(node.list(AllOf).iter().cloned().chain([gated])));
        self.gates.push(gate);
    }
}

fn tags(root: &Node, bodies: &Bodies<'_>) -> FxHashSet<String> {
    let mut literals: FxHashMap<&str, Vec<&Member>> = FxHashMap::default();
    walk::each_node(root, &mut |node| {
        for property in node.table(Properties) {
            let target = property.value.get(Ref).and_then(|reference| bodies.target(reference));
            let schema = target.map_or(&property.value, |target| bodies.nodes[target]);
            literals.entry(&property.key).or_default().extend(schema.members_in(LITERALS));
        }
    });
    let is_constant = |literal: &&Member| literal.keyword == Const || literal.value.elements().len() == 1;
    let is_tag = |all: &[&Member]| all.iter().any(is_constant) && all.iter().any(|other| other.value != all[0].value);
    literals.into_iter().filter(|(_, all)| is_tag(all)).map(|(name, _)| name.to_owned()).collect()
}

//! Who else judges a subschema's value. In `{"allOf": [A, B]}` both members do, so closing `A` alone would forbid
//! the properties of `B`.
//!
//! This file says whether there is another judge, which decides if a fix is safe. `parts` and `joined` list the
//! ones that a merge can join, which is what a chosen fix does about them.

mod disjoint;
mod joined;
mod parts;
mod unions;

pub use joined::Joined;
use rustc_hash::FxHashSet;
pub use unions::share_a_value;

use super::vocabulary::*;
use super::walk::{each_child, each_reference};
use super::{Schema, literal, shape};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node, NodeId};

/// Tests on the value as a whole, which see every change to its shape.
const TESTS: Keywords = CONDITIONAL.union(DEPENDENCIES).union(UNEVALUATED).union(Keywords::of(&[
    Not,
    Contains,
    MinProperties,
    MaxProperties,
]));
/// These are a second judge or not, by what they hold and what stands beside them.
const POSSIBLE_JUDGES: Keywords = UNIONS.union(LITERALS).union(Keywords::of(&[
    AllOf,
    Ref,
    Items,
    PrefixItems,
    UniqueItems,
    PatternProperties,
    PropertyNames,
]));

impl Schema<'_> {
    /// Whether anything besides the subschema's own shape judges its value.
    pub fn is_shared(&self, node: &Node) -> bool {
        self.has_second_judge(node) || self.is_shared_target(node)
    }

    /// Whether a reference leads to the subschema from a place where something else judges its value.
    pub fn is_shared_target(&self, node: &Node) -> bool {
        let in_this_file = || Some(self.shared_targets()).filter(|targets| !targets.is_empty());
        self.is_judged_by_another_file(node)
            || self.references.any() && in_this_file().is_some_and(|targets| targets.contains(&node.id()))
    }

    fn is_judged_by_another_file(&self, node: &Node) -> bool {
        let judged = &self.document.judged_elsewhere;
        if judged.is_empty() {
            return false;
        }
        // A rewrite may have put another subschema in the root's place.
        let is_file_root = self.is_whole_file && node.is(&self.root);
        judged.binary_search(if is_file_root { &self.document.main.root.span } else { &node.span }).is_ok()
    }

    fn has_second_judge(&self, node: &Node) -> bool {
        let keywords = node.keywords();
        keywords.has_any(TESTS)
            || keywords.has_any(POSSIBLE_JUDGES)
                && (self.is_described_in_parts(node)
                    || self.has_rival_branches(node)
                    || self.has_optional_positions(node)
                    || has_rival_key_schemas(node)
                    || compares_whole_values(node))
    }

    /// `allOf`, or constraints beside `$ref` or beside a union.
    fn is_described_in_parts(&self, node: &Node) -> bool {
        let keywords = node.keywords();
        let is_alone = |keyword: Keyword| !keywords.has_any(CONSTRAINTS.without(keyword));
        let has_members = keywords.has(AllOf) && !(is_alone(AllOf) && node.list(AllOf).len() == 1);
        let extends_target = keywords.has(Ref) && !is_alone(Ref) && !self.dialect.ignores_ref_siblings();
        let shapes_branches = || keywords.has_any(FOR_OBJECTS.union(FOR_ARRAYS).union(LITERALS));
        let types_branches = || keywords.has_any(FOR_ONE_TYPE.with(Type)) && self.has_untyped_branch(node);
        let has_two_unions = keywords.has(AnyOf) && keywords.has(OneOf);
        has_members
            || extends_target
            || has_two_unions
            || keywords.has_any(UNIONS) && (shapes_branches() || types_branches())
    }

    /// One value, or one answer, might fit two branches.
    fn has_rival_branches(&self, node: &Node) -> bool {
        node.has(OneOf) && !self.has_disjoint_branches(node) || node.has(AnyOf) && self.has_alike_branches(node)
    }

    /// A null in such a position is judged as an item only when another follows it.
    fn has_optional_positions(&self, array: &Node) -> bool {
        self.tuple(array)
            .is_some_and(|tuple| array.count(MinItems).unwrap_or(0) < tuple.positions.value.elements().len())
    }

    fn has_untyped_branch(&self, union: &Node) -> bool {
        shape::branches(union).iter().any(|branch| self.possible_types(branch).is_all())
    }

    fn shared_targets(&self) -> &FxHashSet<NodeId> {
        self.shared_targets.get_or_init(|| self.targets_judged_twice().into_iter().map(Node::id).collect())
    }

    /// The targets of the references that stand where a value is judged twice.
    pub fn targets_judged_twice(&self) -> Vec<&Node> {
        let mut pending = Vec::new();
        for root in std::iter::once(&self.root).chain(self.references.outlying()) {
            self.find_second_judges(root, &mut pending);
        }
        self.reachable_from(pending)
    }

    fn find_second_judges<'n>(&self, node: &'n Node, found: &mut Vec<&'n Node>) {
        let is_judged_twice = self.has_second_judge(node) || self.is_judged_by_another_file(node);
        if is_judged_twice {
            found.push(node);
        }
        each_child(node, |slot, child| {
            if !is_judged_twice || DEFINITIONS.has(slot.keyword) {
                self.find_second_judges(child, found);
            }
        });
    }

    /// Every target that references lead to from these subschemas, directly or not, once each.
    pub fn reachable_from<'n>(&'n self, mut pending: Vec<&'n Node>) -> Vec<&'n Node> {
        let (mut seen, mut targets) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            each_reference(node, &mut |reference| {
                if let Ok(target) = self.references.resolve(reference)
                    && seen.insert(target.id())
                {
                    targets.push(target);
                    pending.push(target);
                }
            });
        }
        targets
    }
}

/// One key might be held to a declaration and a pattern, or to two patterns.
fn has_rival_key_schemas(object: &Node) -> bool {
    let judges_keys = object.has(PatternProperties) || object.has(PropertyNames);
    judges_keys && !object.table(Properties).is_empty() || object.table(PatternProperties).len() > 1
}

fn compares_whole_values(node: &Node) -> bool {
    node.get(UniqueItems).is_some_and(Node::is_true) || literal::values(node).any(Node::is_container)
}

//! Which subschemas judge the same value, so that changing one alone could change a verdict.

use rustc_hash::FxHashSet;

use super::envelope::Purpose;
use super::vocabulary::*;
use super::walk::{each_child, each_reference};
use super::{Schema, shape};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node};

impl Schema<'_> {
    /// Whether anything besides the subschema's own shape judges its value.
    pub fn is_shared(&self, node: &Node) -> bool {
        self.has_second_judge(node) || self.is_shared_target(node)
    }

    /// Whether a reference leads to the subschema from a place where something else judges its value.
    pub fn is_shared_target(&self, node: &Node) -> bool {
        self.is_judged_elsewhere(node) || self.references.any() && self.shared_targets().contains(&node.id())
    }

    /// Whether another file uses the subschema where something else judges its value.
    fn is_judged_elsewhere(&self, node: &Node) -> bool {
        let judged = &self.document.judged_elsewhere;
        if judged.is_empty() {
            return false;
        }
        // A rewrite may have put another subschema in the root's place.
        let is_file_root = self.purpose == Purpose::Bare && node.id() == self.root.id();
        judged.binary_search(if is_file_root { &self.document.main.root.span } else { &node.span }).is_ok()
    }

    /// Whether there is anything to merge at the subschema. Another name for a target has nothing.
    pub fn has_several_parts(&self, node: &Node) -> bool {
        const NAMING: Keywords = Keywords::of(&[Ref, AllOf]);
        let says_something = |part: &&Node| part.keywords().has_any(CONSTRAINTS.except(NAMING));
        shape::is_tangled_union(node)
            || node.has(AnyOf) && node.has(Type)
            || node.keywords().has_any(NAMING) && self.conjuncts(node).into_iter().filter(says_something).count() > 1
    }

    fn has_second_judge(&self, node: &Node) -> bool {
        const ALWAYS: Keywords = CONDITIONAL.and(DEPENDENCIES).and(UNEVALUATED).and(Keywords::of(&[
            Not,
            Contains,
            MinProperties,
            MaxProperties,
        ]));
        const SOMETIMES: Keywords = UNIONS.and(LITERALS).and(Keywords::of(&[
            AllOf,
            Ref,
            Items,
            PrefixItems,
            UniqueItems,
            PatternProperties,
            PropertyNames,
        ]));
        let keywords = node.keywords();
        if !keywords.has_any(SOMETIMES) || keywords.has_any(ALWAYS) {
            return keywords.has_any(ALWAYS);
        }
        let is_alone = |keyword: Keyword| !keywords.has_any(CONSTRAINTS.except(Keywords::of(&[keyword])));
        let declares = !node.table(Properties).is_empty();
        keywords.has(AllOf) && !(is_alone(AllOf) && node.list(AllOf).len() == 1)
            || keywords.has(Ref) && !is_alone(Ref) && !self.dialect.ignores_ref_siblings()
            || keywords.has_any(UNIONS) && keywords.has_any(FOR_OBJECTS.and(FOR_ARRAYS).and(LITERALS))
            || keywords.has_any(UNIONS) && keywords.has_any(FOR_ONE_TYPE.with(Type)) && self.has_untyped_branch(node)
            || keywords.has(OneOf) && !self.has_disjoint_branches(node)
            || keywords.has(AnyOf) && self.has_alike_branches(node)
            || self.has_optional_positions(node)
            || node.get(UniqueItems).is_some_and(Node::is_true)
            || declares && keywords.has_any(Keywords::of(&[PatternProperties, PropertyNames]))
            || node.table(PatternProperties).len() > 1
            || super::literal::values(node).any(Node::is_container)
    }

    /// A null in such a position is judged as an item only when another follows it.
    fn has_optional_positions(&self, array: &Node) -> bool {
        self.tuple(array)
            .is_some_and(|tuple| array.count(MinItems).unwrap_or(0) < tuple.positions.value.elements().len())
    }

    fn has_untyped_branch(&self, union: &Node) -> bool {
        shape::branches(union).iter().any(|branch| self.possible_types(branch).is_all())
    }

    fn shared_targets(&self) -> &FxHashSet<usize> {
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
        let is_judged_twice = self.has_second_judge(node) || self.is_judged_elsewhere(node);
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

    /// A subschema and those that `$ref` and `allOf` add to it, as far as a short search finds them.
    pub fn conjuncts<'n>(&'n self, node: &'n Node) -> Vec<&'n Node> {
        let (mut pending, mut found) = (vec![node], Vec::new());
        for _ in 0..32 {
            let Some(node) = pending.pop() else { break };
            pending.extend(self.target_of(node));
            if !(node.has(Ref) && self.dialect.ignores_ref_siblings()) {
                pending.extend(node.list(AllOf).iter().rev());
                found.push(node);
            }
        }
        found
    }
}

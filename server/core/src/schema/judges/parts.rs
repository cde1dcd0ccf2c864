//! The subschemas that describe one value together, and that a merge can make into one.

use rustc_hash::FxHashSet;

use crate::limits::{MOST_CONJUNCTS, MOST_JUDGES};
use crate::schema::vocabulary::{CONSTRAINTS, ITEM_SCHEMAS, PROPERTY_SCHEMAS};
use crate::schema::{Schema, build, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Node};

impl Schema<'_> {
    /// A subschema and those that `$ref` and `allOf` add to it. Past the limit, what holds for these still holds.
    pub fn conjuncts<'n>(&'n self, node: &'n Node) -> Vec<&'n Node> {
        self.search_conjuncts(node).parts
    }

    fn search_conjuncts<'n>(&'n self, node: &'n Node) -> Parts<'n> {
        let mut parts = Vec::new();
        let are_all = self.each_conjunct(node, |part| parts.push(part));
        Parts { parts, are_all }
    }

    /// Returns false where the limit ended the search.
    pub fn each_conjunct<'n>(&'n self, node: &'n Node, mut visit: impl FnMut(&'n Node)) -> bool {
        self.each_conjunct_within(node, &mut { MOST_CONJUNCTS }, &mut visit)
    }

    fn each_conjunct_within<'n>(&'n self, node: &'n Node, fuel: &mut usize, visit: &mut impl FnMut(&'n Node)) -> bool {
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        let mut members: &[Node] = &[];
        if !(node.has(Ref) && self.dialect.ignores_ref_siblings()) {
            visit(node);
            members = node.list(AllOf);
        }
        members.iter().chain(self.target_of(node)).all(|part| self.each_conjunct_within(part, fuel, visit))
    }

    /// Whether there is anything to merge at the subschema. `{"allOf": [{"$ref": …}]}` has nothing.
    pub fn has_several_parts(&self, node: &Node) -> bool {
        const NAMING: Keywords = Keywords::of(&[Ref, AllOf]);
        let has_several_conjuncts = || {
            let mut constraining = 0;
            let count = |part: &Node| constraining += usize::from(part.keywords().has_any(CONSTRAINTS.except(NAMING)));
            !self.each_conjunct(node, count) || constraining > 1
        };
        let is_typed_union = node.has(AnyOf) && node.has(Type);
        shape::is_tangled_union(node) || is_typed_union || node.keywords().has_any(NAMING) && has_several_conjuncts()
    }

    /// What merging at `host` joins: its conjuncts, and those of the branches of their unions.
    pub fn parts_of<'n>(&'n self, host: &'n Node) -> Parts<'n> {
        if !self.has_several_parts(host) {
            return Parts { parts: Vec::new(), are_all: true };
        }
        let (Parts { mut parts, mut are_all }, mut seen) = (self.search_conjuncts(host), FxHashSet::default());
        for index in 0..MOST_JUDGES {
            let Some(&part) = parts.get(index) else { break };
            for branch in shape::branches(part) {
                are_all &=
                    self.each_conjunct(branch, |nested| parts.extend(seen.insert(nested.span).then_some(nested)));
            }
        }
        Parts { are_all: are_all && parts.len() <= MOST_JUDGES, parts }
    }
}

pub struct Parts<'n> {
    pub parts: Vec<&'n Node>,
    /// False where a limit ended the search.
    pub are_all: bool,
}

impl Parts<'_> {
    /// Whether a part besides the one at `index` says something about the values of that one's child in `slot`.
    pub fn also_judge(&self, index: usize, slot: walk::Slot<'_>) -> bool {
        let mut others = self.parts.iter().enumerate().filter(|&(other, _)| other != index);
        others.any(|(_, part)| match slot.name.filter(|_| slot.keyword == Properties) {
            Some(name) => {
                let says_something = |schema: &&Node| !schema.is_false() && !build::is_unconstrained(schema);
                shape::declared_names(part).any(|own| own == &**name)
                    || shape::governing(part, name).iter().any(says_something)
            }
            None => [PROPERTY_SCHEMAS, ITEM_SCHEMAS]
                .into_iter()
                .any(|group| group.has(slot.keyword) && part.keywords().has_any(group)),
        })
    }
}

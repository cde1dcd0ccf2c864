//! Proves that no value matches two branches of a `oneOf`, which then means the same as `anyOf`.

use rustc_hash::FxHashSet;

use crate::limits::{MOST_COMPARED_IN_PAIRS, MOST_REQUIRED_COMPARED, MOST_TAGS_TRIED};
use crate::schema::{Schema, Types, shape};
use crate::syntax::Keyword::*;
use crate::syntax::Node;

/// What one branch says, through its references and `allOf`.
struct Branch<'n> {
    conjuncts: Vec<&'n Node>,
    possible: Types,
    intended: Types,
}

impl<'n> Branch<'n> {
    fn required(&self) -> impl Iterator<Item = &'n str> {
        self.conjuncts.iter().flat_map(|node| shape::required_names(node))
    }

    fn property(&self, name: &str) -> Option<&'n Node> {
        self.conjuncts.iter().find_map(|node| node.get(Properties)?.field(name))
    }

    fn forbids(&self, name: &str) -> bool {
        let is_closed = |node: &Node| shape::is_closed(node) && !node.has(PatternProperties);
        self.conjuncts
            .iter()
            .any(|node| is_closed(node) && !shape::declared_names(node).any(|declared| declared == name))
    }
}

impl Schema<'_> {
    pub fn has_disjoint_branches(&self, node: &Node) -> bool {
        *self.disjoint_unions.borrow_mut().entry(node.id()).or_insert_with(|| self.prove_disjoint(node))
    }

    fn prove_disjoint(&self, node: &Node) -> bool {
        let allowed = Types::declared(node).unwrap_or(Types::all());
        if self.have_distinct_values(node.list(OneOf).iter().map(Some)) {
            return true;
        }
        let branches: Vec<Branch<'_>> = node.list(OneOf).iter().map(|branch| self.branch(branch, allowed)).collect();
        let required: Vec<&str> = shape::required_names(node).collect();
        let is_tag = |name: &str| {
            (required.contains(&name) || branches.iter().all(|branch| branch.required().any(|own| own == name)))
                && self.have_distinct_values(branches.iter().map(|branch| branch.property(name)))
        };
        if branches.iter().all(|branch| branch.intended == Types::OBJECT)
            && branches[0].required().chain(required.iter().copied()).take(MOST_TAGS_TRIED).any(is_tag)
        {
            return true;
        }
        branches.len() <= MOST_COMPARED_IN_PAIRS
            && (1..branches.len())
                .all(|index| branches[..index].iter().all(|other| self.are_apart(&branches[index], other, &required)))
    }

    fn branch<'n>(&'n self, node: &'n Node, allowed: Types) -> Branch<'n> {
        let possible = self.possible_types(node) & allowed;
        // Beside a `type`, a branch takes that type instead of the one that its keywords suggest.
        let intended = if allowed.is_all() { self.intended_types(node) } else { possible };
        Branch { conjuncts: self.conjuncts(node), possible, intended }
    }

    fn are_apart(&self, one: &Branch<'_>, other: &Branch<'_>, also_required: &[&str]) -> bool {
        // An answer always has the intended type of the branch that it was written for.
        let common = one.possible & other.possible & (one.intended | other.intended);
        if common != Types::OBJECT {
            return common.is_empty()
                || !common.contains(Types::NULL)
                    && self.have_distinct_values([one, other].iter().map(|branch| branch.conjuncts.first().copied()));
        }
        let tells_apart = |name: &str| match (one.property(name), other.property(name)) {
            (Some(left), Some(right)) => {
                !self.possible_types(left).intersects(self.possible_types(right))
                    || self.have_distinct_values([Some(left), Some(right)])
            }
            _ => one.forbids(name) || other.forbids(name),
        };
        let required = [one, other].into_iter().flat_map(|branch| branch.required().take(MOST_REQUIRED_COMPARED));
        required.chain(also_required.iter().copied()).any(tells_apart)
    }

    /// Whether each subschema lists its values, and no value is on two lists.
    fn have_distinct_values<'n>(&'n self, schemas: impl IntoIterator<Item = Option<&'n Node>>) -> bool {
        let mut seen = FxHashSet::default();
        schemas.into_iter().all(|schema| {
            let Some(schema) = schema else { return false };
            let (mut is_nullable, mut values) = (schema.has(Nullable), None);
            self.each_conjunct(schema, |node| {
                is_nullable |= node.has(Nullable);
                values = values.or_else(|| self.literals(node));
            });
            !is_nullable && values.is_some_and(|values| values.iter().all(|value| seen.insert(value)))
        })
    }
}

//! Reads the keywords that describe an object or an array together.

use rustc_hash::FxHashSet;

use super::vocabulary::*;
use super::{Schema, Types, pattern};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node};

pub fn is_closed(object: &Node) -> bool {
    object.get(AdditionalProperties).is_some_and(Node::is_false)
}

pub fn required_names(object: &Node) -> impl Iterator<Item = &str> + Clone {
    object.list(Required).iter().filter_map(Node::as_str)
}

pub fn declared_names(object: &Node) -> impl Iterator<Item = &str> + Clone {
    object.table(Properties).iter().map(|property| &*property.key)
}

/// A membership test that is quick to set up for the few names that most objects have.
pub fn name_set<'a>(names: impl Iterator<Item = &'a str> + Clone) -> impl Fn(&str) -> bool {
    let many: Option<FxHashSet<&str>> = names.clone().nth(12).map(|_| names.clone().collect());
    move |name| many.as_ref().map_or_else(|| names.clone().any(|known| known == name), |set| set.contains(name))
}

/// The declared properties that `required` leaves out.
pub fn optional_properties(object: &Node) -> impl Iterator<Item = &Member> {
    let is_required = name_set(required_names(object));
    object.table(Properties).iter().filter(move |property| !is_required(&property.key))
}

/// The entries of `required` that `properties` does not declare.
pub fn undeclared_required(object: &Node) -> impl Iterator<Item = (&Node, &str)> {
    let is_declared = name_set(declared_names(object));
    object
        .list(Required)
        .iter()
        .filter_map(|entry| Some((entry, entry.as_str()?)))
        .filter(move |(_, name)| !is_declared(name))
}

/// The schemas in `patternProperties` that apply to a key.
pub fn matching_patterns<'n>(object: &'n Node, key: &str) -> impl Iterator<Item = &'n Node> {
    let matches = move |entry: &&Member| pattern::matches(&entry.key, key) == Some(true);
    object.table(PatternProperties).iter().filter(matches).map(|entry| &entry.value)
}

/// The schemas that apply to a key that `properties` does not declare.
pub fn governing<'n>(object: &'n Node, key: &str) -> Vec<&'n Node> {
    let matching: Vec<&Node> = matching_patterns(object, key).collect();
    if matching.is_empty() { object.get(AdditionalProperties).into_iter().collect() } else { matching }
}

/// An array whose first items each have a schema of their own, in either spelling.
pub struct Tuple<'n> {
    pub positions: &'n Member,
    pub rest: Option<&'n Member>,
}

impl Schema<'_> {
    pub fn tuple<'n>(&self, array: &'n Node) -> Option<Tuple<'n>> {
        if let Some(positions) = array.member(Items).filter(|items| items.value.is_array()) {
            return Some(Tuple { positions, rest: array.member(AdditionalItems) });
        }
        let positions = array.member(PrefixItems).filter(|_| !self.dialect.unknown_keywords().has(PrefixItems))?;
        Some(Tuple { positions, rest: array.member(Items) })
    }
}

/// Whether the keywords beside a union belong in its branches: they describe an object or an
/// array, or a branch has no type without them.
pub fn is_tangled_union(node: &Node) -> bool {
    const STRUCTURE: Keywords = FOR_OBJECTS.union(FOR_ARRAYS).union(LITERALS).with(AllOf);
    let keywords = node.keywords();
    if keywords.has(AnyOf) && keywords.has(OneOf) {
        return true;
    }
    keywords.has_any(UNIONS)
        && keywords.has_any(FOR_ONE_TYPE.union(LITERALS).with(Type).with(AllOf))
        && (keywords.has_any(STRUCTURE)
            || Types::declared(node).is_some_and(|types| types.intersects(Types::CONTAINERS))
            || !branches(node).iter().all(|branch| branch.keywords().has_any(COMPOSITION.with(Type))))
}

/// The branches of `anyOf`, or else of `oneOf`.
pub fn branches(node: &Node) -> &[Node] {
    node.get(AnyOf).or_else(|| node.get(OneOf)).map_or(&[], Node::elements)
}

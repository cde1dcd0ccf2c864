//! What tells the branches of a union apart: tags, and the keys of their objects.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::limits::{MOST_ALIASES, MOST_OPENED_UNIONS, MOST_PAIRS_FOR_SAFETY};
use crate::schema::vocabulary::UNIONS;
use crate::schema::{Schema, Types, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Span};

type ByName<'n, T> = IndexMap<&'n str, T, FxBuildHasher>;

/// One branch's declarations of a property, and the values that they allow.
struct Listed<'n> {
    keys: Vec<Span>,
    values: &'n [Node],
}

impl Schema<'_> {
    /// A subschema, and then each that it only hands its value to: `{"anyOf": [{"$ref": "#/$defs/A"}]}`,
    /// that branch, and `A`.
    pub fn aliases<'n>(&'n self, node: &'n Node) -> impl Iterator<Item = &'n Node> {
        let next = |node: &&'n Node| match (node.list(AnyOf), node.list(AllOf)) {
            ([only], _) | (_, [only]) => Some(only),
            _ => self.target_of(node),
        };
        std::iter::successors(Some(node), next).take(MOST_ALIASES)
    }

    /// Whether the property's listed values tell its object from another branch of some union.
    pub fn is_tag(&self, property: &Member) -> bool {
        let find_all = || {
            let mut tags = FxHashSet::default();
            walk::each_node(&self.root, &mut |node| {
                if node.keywords().has_any(UNIONS) {
                    tags.extend(self.tags_of(node));
                }
            });
            tags
        };
        self.listed_values(&property.value).is_some() && self.tags.get_or_init(find_all).contains(&property.key_span)
    }

    pub fn listed_values<'n>(&'n self, node: &'n Node) -> Option<&'n [Node]> {
        self.aliases(node).find_map(|alias| self.literals(alias))
    }

    /// The keys of the union's tags, in each of its branches.
    fn tags_of(&self, union: &Node) -> Vec<Span> {
        let mut by_name: ByName<'_, Vec<Listed<'_>>> = ByName::default();
        for branch in self.alternatives(union) {
            for (name, declarations) in self.declarations(branch) {
                if let Some(values) = declarations.iter().rev().find_map(|member| self.listed_values(&member.value)) {
                    let keys = declarations.iter().map(|member| member.key_span).collect();
                    by_name.entry(name).or_default().push(Listed { keys, values });
                }
            }
        }
        let named = union.field("discriminator").and_then(|discriminator| discriminator.text_field("propertyName"));
        by_name.retain(|name, listed| {
            named == Some(name) || listed.iter().any(|other| !share_a_value(listed[0].values, other.values))
        });
        by_name.into_values().flatten().flat_map(|listed| listed.keys).collect()
    }

    /// A union's branches, with those of a union among them in its place. Anything else is its own.
    fn alternatives<'n>(&'n self, node: &'n Node) -> Vec<&'n Node> {
        let (mut found, mut pending, mut opened) = (Vec::new(), vec![node], FxHashSet::default());
        while let Some(node) = pending.pop() {
            let union = self.aliases(node).find(|alias| shape::branches(alias).len() > 1);
            match union.filter(|_| opened.len() < MOST_OPENED_UNIONS) {
                Some(union) if opened.insert(union.id()) => pending.extend(shape::branches(union).iter().rev()),
                Some(_) => {}
                None => found.push(node),
            }
        }
        found
    }

    /// The subschemas that all describe a branch's value.
    fn parts<'n>(&'n self, branch: &'n Node) -> impl Iterator<Item = &'n Node> {
        let is_wrapper = |alias: &&Node| alias.list(AnyOf).len() == 1;
        let inner = self.aliases(branch).filter(is_wrapper).last().map(|wrapper| &wrapper.list(AnyOf)[0]);
        std::iter::once(branch).chain(inner).flat_map(|part| self.conjuncts(part))
    }

    fn declarations<'n>(&'n self, branch: &'n Node) -> ByName<'n, Vec<&'n Member>> {
        let mut declarations: ByName<'_, Vec<_>> = ByName::default();
        for property in self.parts(branch).flat_map(|part| part.table(Properties)) {
            declarations.entry(&*property.key).or_default().push(property);
        }
        declarations
    }

    /// Whether one answer might fit two of the branches with objects in it. A null for an absent property
    /// in one could then be taken for a real null in the other.
    pub fn has_alike_branches(&self, union: &Node) -> bool {
        let holds_objects = |branch: &&Node| self.intended_types(branch).intersects(Types::CONTAINERS);
        if shape::branches(union).iter().filter(holds_objects).nth(1).is_none() {
            return false;
        }
        let outlines: Vec<_> = self.outlines(union).collect();
        let mut pairs_left = MOST_PAIRS_FOR_SAFETY;
        !have_distinct_tags(&outlines)
            && (1..outlines.len()).any(|index| {
                outlines[..index].iter().any(|other| self.are_alike(&outlines[index], other, &mut pairs_left))
            })
    }

    fn outlines<'n>(&'n self, node: &'n Node) -> impl Iterator<Item = Outline<'n>> {
        self.alternatives(node).into_iter().filter_map(|branch| {
            let types = self.intended_types(branch) & Types::CONTAINERS;
            let is_required = |name: &str| self.parts(branch).flat_map(shape::required_names).any(|own| own == name);
            let with_tag = |(name, declarations): (&'n str, Vec<&'n Member>)| {
                let values = declarations.iter().find_map(|member| self.listed_values(&member.value));
                (name, values.filter(|_| is_required(name)))
            };
            let items = self.parts(branch).find_map(|part| part.get(Items).filter(|_| self.tuple(part).is_none()));
            let properties = || self.declarations(branch).into_iter().map(with_tag).collect();
            (!types.is_empty()).then(|| Outline { types, items, properties: properties() })
        })
    }

    fn are_alike(&self, one: &Outline<'_>, other: &Outline<'_>, pairs_left: &mut usize) -> bool {
        let Some(left) = pairs_left.checked_sub(1) else { return true };
        *pairs_left = left;
        let common = one.types & other.types;
        let may_match = |(name, tag): (&&str, &Option<&[Node]>)| match (tag, other.properties.get(name)) {
            (Some(tag), Some(Some(other_tag))) => share_a_value(tag, other_tag),
            (_, declared) => declared.is_some(),
        };
        let has_same_keys = one.properties.len() == other.properties.len() && one.properties.iter().all(may_match);
        if common.contains(Types::OBJECT) && has_same_keys {
            return true;
        }
        match (one.items, other.items) {
            _ if !common.contains(Types::ARRAY) => false,
            // Lists of lists can go on for ever, so they are not followed.
            (Some(items), Some(other_items)) => self.outlines(items).any(|item| {
                let is_nested = |other: &Outline<'_>| (item.types & other.types).contains(Types::ARRAY);
                self.outlines(other_items).any(|other| is_nested(&other) || self.are_alike(&item, &other, pairs_left))
            }),
            _ => true,
        }
    }
}

/// As much of a branch as it takes to tell that its answers differ from another's.
struct Outline<'n> {
    types: Types,
    items: Option<&'n Node>,
    /// Each with its values, if it is required and lists them.
    properties: ByName<'n, Option<&'n [Node]>>,
}

/// The quick proof for a wide union: all are objects, and no two share a value of one tag.
fn have_distinct_tags(outlines: &[Outline<'_>]) -> bool {
    let is_distinct = |name: &&str| {
        let mut seen = FxHashSet::default();
        outlines.iter().all(|outline| {
            let tag = outline.properties.get(name).copied().flatten();
            outline.types == Types::OBJECT && tag.is_some_and(|values| values.iter().all(|value| seen.insert(value)))
        })
    };
    outlines.first().is_some_and(|first| first.properties.keys().any(is_distinct))
}

pub fn share_a_value(ones: &[Node], others: &[Node]) -> bool {
    if ones.len().min(others.len()) <= 8 {
        return ones.iter().any(|value| others.contains(value));
    }
    let others: FxHashSet<&Node> = others.iter().collect();
    ones.iter().any(|value| others.contains(value))
}

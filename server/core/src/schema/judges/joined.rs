//! The subschemas that a merge would join with another description of the same value. Closing or reshaping one of
//! them needs that merge first.

use rustc_hash::FxHashSet;

use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::{Schema, shape, walk};
use crate::syntax::Keyword::{PatternProperties, Properties};
use crate::syntax::{Node, Span};

#[derive(Default)]
pub struct Joined<'n> {
    /// Each of these alone.
    parts: FxHashSet<Span>,
    /// Each of these, with all that it holds or refers to.
    subtrees: Vec<&'n Node>,
}

impl<'n> Joined<'n> {
    /// Adds what merging at `host` joins.
    pub fn add_merge(&mut self, schema: &'n Schema<'_>, host: &'n Node) {
        let found = schema.parts_of(host);
        if !found.are_all {
            return self.subtrees.push(host);
        }
        for (index, part) in found.parts.iter().enumerate() {
            self.parts.insert(part.span);
            walk::each_child(part, |slot, child| self.subtrees.extend(found.also_judge(index, slot).then_some(child)));
        }
    }

    /// The most that [`Self::add_patterns`] could add, which takes compiling no pattern.
    pub fn add_patterns_unmatched(&mut self, object: &'n Node) {
        let (properties, patterns) = (object.table(Properties), object.table(PatternProperties));
        if !properties.is_empty() && !patterns.is_empty() {
            self.parts.insert(object.span);
            self.subtrees.extend(properties.iter().chain(patterns).map(|entry| &entry.value));
        }
    }

    /// Adds what sending an object's other keys as pairs joins: each declared property with the patterns that match it.
    pub fn add_patterns(&mut self, object: &'n Node) {
        for property in object.table(Properties) {
            for pattern in shape::matching_patterns(object, &property.key) {
                self.parts.insert(object.span);
                self.subtrees.extend([&property.value, pattern]);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.subtrees.is_empty()
    }

    /// A test of whether the subschema at a span is among them.
    pub fn into_test(self, schema: &'n Schema<'_>) -> impl Fn(Span) -> bool + use<> {
        let Self { mut parts, mut subtrees } = self;
        subtrees.extend(schema.reachable_from(subtrees.clone()));
        let mut extents = Vec::new();
        for node in subtrees {
            parts.insert(node.span);
            // The root holds every definition, and uses only those that it refers to.
            let members = node.members().iter().filter(|member| !DEFINITIONS.has(member.keyword));
            extents.extend(members.map(|member| member.value.span));
        }
        extents.sort_unstable();
        extents.dedup_by(|later, earlier| earlier.contains(*later));
        move |site| {
            let last_before = extents[..extents.partition_point(|extent| extent.start <= site.start)].last();
            parts.contains(&site) || last_before.is_some_and(|extent| extent.contains(site))
        }
    }
}

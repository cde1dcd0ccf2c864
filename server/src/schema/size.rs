//! The totals that a provider limits.

use super::vocabulary::DEFINITIONS;
use super::{literal, walk};
use crate::profile::Limits;
use crate::syntax::Keyword::*;
use crate::syntax::Node;

/// A definition counts once however often it is used, and characters are code points: of the
/// readings that the evidence allows, that one raises the fewest false alarms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub properties: usize,
    pub enum_values: usize,
    /// Of property names, definition names, and enum and const strings.
    pub characters: usize,
}

impl Size {
    pub fn of(root: &Node) -> Self {
        let mut size = Self::default();
        walk::each_node(root, &mut |node| size.add(node));
        size
    }

    /// Counts one subschema without its children.
    pub fn add(&mut self, node: &Node) {
        for member in node.members() {
            if member.keyword == Properties || DEFINITIONS.has(member.keyword) {
                self.characters += member.value.members().iter().map(|entry| entry.key.chars().count()).sum::<usize>();
            }
        }
        self.properties += node.table(Properties).len();
        self.enum_values += node.list(Enum).len();
        self.characters += Self::literal_characters(node);
    }

    pub fn literal_characters(node: &Node) -> usize {
        literal::values(node).filter_map(Node::as_str).map(|text| text.chars().count()).sum()
    }

    /// How many objects are nested inline from here down, this one included.
    pub fn depth(node: &Node) -> usize {
        let mut below = 0;
        walk::each_child(node, |slot, child| {
            if !DEFINITIONS.has(slot.keyword) {
                below = below.max(Self::depth(child));
            }
        });
        below + usize::from(walk::is_object_schema(node))
    }

    pub fn fits(self, limits: &Limits) -> bool {
        self.properties <= limits.properties
            && self.enum_values <= limits.enum_values
            && self.characters <= limits.characters
    }
}

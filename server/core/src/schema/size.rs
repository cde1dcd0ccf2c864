//! The totals that a provider limits.

use super::vocabulary::{DEFINITIONS, LITERALS};
use super::{literal, walk};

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
        walk::each_node(root, &mut |node| size.add(node, characters));
        size
    }

    /// Counts one subschema without its children. `length` measures a name or a string.
    pub fn add(&mut self, node: &Node, length: impl Fn(&str) -> usize) {
        for member in node.members_in(DEFINITIONS.union(LITERALS).with(Properties)) {
            let (entries, values) = (member.value.members(), member.value.elements());
            self.properties += if member.keyword == Properties { entries.len() } else { 0 };
            self.enum_values += if member.keyword == Enum { values.len() } else { 0 };
            self.characters += match member.keyword {
                Const => member.value.as_str().map_or(0, &length),
                Enum => values.iter().filter_map(Node::as_str).map(&length).sum(),
                _ => entries.iter().map(|entry| length(&entry.key)).sum(),
            };
        }
    }

    pub fn literal_characters(node: &Node) -> usize {
        literal::values(node).filter_map(Node::as_str).map(characters).sum()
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

    pub fn fits(self, limits: Self) -> bool {
        self.properties <= limits.properties
            && self.enum_values <= limits.enum_values
            && self.characters <= limits.characters
    }
}

pub fn characters(text: &str) -> usize {
    bytecount::num_chars(text.as_bytes())
}

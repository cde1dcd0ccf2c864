//! Visits subschemas. Data under `default`, `enum` or `examples` is never visited, and a
//! property's name is never read as a keyword.

use lean_string::LeanStr;

use super::Types;
use super::vocabulary::*;
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node};

/// Where a subschema stands in its parent.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub keyword: Keyword,
    /// Its key, under a keyword such as `properties`.
    pub name: Option<&'a LeanStr>,
}

pub fn is_schema(node: &Node) -> bool {
    node.is_object() || node.is_bool()
}

pub fn is_object_schema(node: &Node) -> bool {
    Types::declared(node).is_some_and(|types| types.contains(Types::OBJECT))
}

pub fn each_child<'a>(node: &'a Node, mut visit: impl FnMut(Slot<'a>, &'a Node)) {
    for member in node.members_in(HOLDS_SUBSCHEMAS) {
        let (keyword, value) = (member.keyword, &member.value);
        let mut offer = |name, child: &'a Node| {
            if is_schema(child) {
                visit(Slot { keyword, name }, child);
            }
        };
        if HOLDS_TABLE.has(keyword) {
            value.members().iter().for_each(|entry| offer(Some(&entry.key), &entry.value));
        } else if value.is_array() && HOLDS_LIST.has(keyword) {
            value.elements().iter().for_each(|element| offer(None, element));
        } else if HOLDS_ONE.has(keyword) {
            offer(None, value);
        }
    }
}

pub fn each_child_mut(node: &mut Node, mut visit: impl FnMut(Slot<'_>, &mut Node)) {
    node.update_values(HOLDS_SUBSCHEMAS, |keyword, _, value| {
        let mut offer = |name: Option<&LeanStr>, child: &mut Node| {
            if is_schema(child) {
                visit(Slot { keyword, name }, child);
            }
        };
        if HOLDS_TABLE.has(keyword) {
            value.update_values(Keywords::ALL, |_, name, child| offer(Some(name), child));
        } else if value.is_array() && HOLDS_LIST.has(keyword) {
            value.update_elements(|element| offer(None, element));
        } else if HOLDS_ONE.has(keyword) {
            offer(None, value);
        }
    });
}

/// Visits a subschema and then everything under it.
pub fn each_node<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    visit(node);
    each_child(node, |_, child| each_node(child, visit));
}

/// In the order of [`each_node_mut`].
pub fn each_node_after_children<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    each_child(node, |_, child| each_node_after_children(child, visit));
    visit(node);
}

/// Tells a table of definitions from the schema of a property that is named `definitions`.
pub fn is_definition_table(value: &Node) -> bool {
    value.children().all(is_schema) && !value.has(Items) && !value.has(AdditionalProperties)
}

pub fn any_node(root: &Node, test: impl Fn(&Node) -> bool) -> bool {
    let mut found = false;
    each_node(root, &mut |node| found = found || test(node));
    found
}

/// Visits everything under a subschema and then the subschema itself.
pub fn each_node_mut(node: &mut Node, visit: &mut impl FnMut(&mut Node)) {
    each_child_mut(node, |_, child| each_node_mut(child, visit));
    visit(node);
}

/// Every reference under a subschema, outside its tables of definitions.
pub fn each_reference<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    node.members_in(REFERENCES).for_each(|member| visit(&member.value));
    each_child(node, |slot, child| {
        if !DEFINITIONS.has(slot.keyword) {
            each_reference(child, visit);
        }
    });
}

//! Mends what a generator's schema says differently from its model.

use super::Failure;
use crate::api;
use crate::schema::vocabulary::UNIONS;
use crate::schema::{pattern, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Document, Member, Node, Notation};

pub(super) fn as_the_model_means_it(document: Document) -> Result<Document, Failure> {
    let mut root = document.main.root.clone();
    // A pattern in the syntax of the model's own engine is the model's to run, and would only stop the conversion.
    walk::each_node_mut(&mut root, &mut |node| {
        if node.text(Pattern).is_some_and(|text| pattern::matches(text, "").is_none()) {
            node.remove(Pattern);
        }
    });
    walk::each_node_mut(&mut root, &mut declare_listed_keys);
    close_empty_models(&mut root, false);
    if root == document.main.root { Ok(document) } else { Ok(api::parse(&root.compact(), Notation::Json)?) }
}

/// A model with no fields drops other keys, but its schema would be taken for a map. A member of an intersection stays
/// open for the others' keys.
fn close_empty_models(node: &mut Node, is_member: bool) {
    let has_no_fields = node.get(Properties).is_some_and(|table| table.is_object() && table.members().is_empty());
    if has_no_fields && !is_member && !node.has(AdditionalProperties) && !node.has(PatternProperties) {
        node.set(AdditionalProperties, false);
    }
    walk::each_child_mut(node, |slot, child| {
        close_empty_models(child, slot.keyword == AllOf || is_member && UNIONS.has(slot.keyword))
    });
}

/// A record that requires each of its listed keys is a plain object, and needs no place for other keys.
fn declare_listed_keys(node: &mut Node) {
    let (Some(names), Some(values)) = (node.get(PropertyNames), node.get(AdditionalProperties)) else { return };
    let (keys, required) = (names.list(Enum), node.list(Required));
    if keys.is_empty() || keys != required || node.has(Properties) || node.has(PatternProperties) {
        return;
    }
    let properties = Node::object(keys.iter().filter_map(Node::as_str).map(|key| Member::named(key, values.clone())));
    node.remove(PropertyNames);
    node.set(Properties, properties);
    node.set(AdditionalProperties, false);
}

//! Tells schemas from other JSON, so that a folder walk and the editor stay silent on the rest.

use super::Types;
use super::spelling::{is_slip_for, likely_draft, likely_keyword};
use super::vocabulary::*;
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node};

pub(crate) fn is_meta_schema(uri: &str) -> bool {
    uri.contains("//json-schema.org/") || likely_draft(uri).is_some()
}

/// Whether `$schema` shows the document to be data.
pub fn follows_another_schema(root: &Node) -> bool {
    root.text(MetaSchema).is_some_and(|uri| !is_meta_schema(uri))
}

pub fn is_schema(node: &Node) -> bool {
    if let Some(uri) = node.text(MetaSchema) {
        return is_meta_schema(uri);
    }
    let keywords = node.keywords();
    let foreign = node.members().iter().filter(|member| is_foreign(member)).count();
    let is_mostly_keywords = foreign * 2 <= node.members().len();
    let declares_properties = declares_properties(node);
    if keywords.has(Type) && !node.get(Type).is_some_and(Node::is_container) || Types::declared(node).is_some() {
        let Some(types) = Types::declared(node) else {
            // A misspelt type must not hide the schema. GeoJSON has no `required`, and its types are no near misses.
            let misses = |name| node.text(Type).is_some_and(|written| is_slip_for(written, name));
            let is_near_miss =
                declares_properties && misses("object") || node.get(Items).is_some_and(is_subschema) && misses("array");
            return is_near_miss && is_mostly_keywords || declares_properties && keywords.has(Required) && foreign == 0;
        };
        let is_described =
            node.get(Properties).is_some_and(Node::is_object) || keywords.has_any(PROPERTY_SCHEMAS.union(COMPOSITION));
        let is_object = types.contains(Types::OBJECT) && declares_properties;
        let is_array = types.contains(Types::ARRAY) && node.get(Items).is_some_and(is_subschema);
        return is_object || is_array || is_described && is_mostly_keywords || foreign == 0;
    }
    let combines = [AnyOf, OneOf, AllOf].iter().any(|&keyword| node.list(keyword).iter().any(is_subschema));
    let refers = node.text(Ref).is_some_and(|target| target.starts_with('#')) && keywords.has_any(DEFINITIONS);
    is_mostly_keywords && (declares_properties || combines || refers)
}

/// A weaker test, for a text that was a schema before its last edit.
pub fn resembles_schema(node: &Node) -> bool {
    let is_slip = |member: &Member| likely_keyword(member).is_some() || is_slip_for(&member.key, Properties.name());
    let is_typed = Types::declared(node).is_some();
    if follows_another_schema(node) {
        return is_typed && declares_properties(node);
    }
    (is_typed || declares_properties(node)) && node.members().iter().all(|it| !is_foreign(it) || is_slip(it))
}

fn declares_properties(node: &Node) -> bool {
    node.table(Properties).iter().chain(node.table(PatternProperties)).any(|entry| is_subschema(&entry.value))
}

pub(crate) fn is_subschema(node: &Node) -> bool {
    Types::declared(node).is_some() || node.keywords().has_any(COMPOSITION.union(LITERALS).with(Properties))
}

/// Neither a keyword nor spelt as an extension.
pub(crate) fn is_foreign(member: &Member) -> bool {
    member.keyword == Other && !member.key.starts_with(['_', '$']) && !member.key.starts_with("x-")
}

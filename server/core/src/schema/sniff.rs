//! Tells schemas from other JSON, so that a folder walk and the editor stay silent on the rest.

use super::Types;
use super::vocabulary::*;
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node};

pub(crate) fn is_meta_schema(uri: &str) -> bool {
    uri.contains("//json-schema.org/")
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
    let declares = |table: &[Member]| table.iter().any(|entry| is_subschema(&entry.value));
    let declares_properties = declares(node.table(Properties)) || declares(node.table(PatternProperties));
    if keywords.has(Type) && !node.get(Type).is_some_and(Node::is_container) || Types::declared(node).is_some() {
        let Some(types) = Types::declared(node) else {
            // A misspelt type must not hide the schema. GeoJSON has no `required`.
            return declares_properties && keywords.has(Required) && foreign == 0;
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

pub(crate) fn is_subschema(node: &Node) -> bool {
    Types::declared(node).is_some() || node.keywords().has_any(COMPOSITION.union(LITERALS).with(Properties))
}

/// Neither a keyword nor spelt as an extension.
pub(crate) fn is_foreign(member: &Member) -> bool {
    member.keyword == Other && !member.key.starts_with(['_', '$']) && !member.key.starts_with("x-")
}

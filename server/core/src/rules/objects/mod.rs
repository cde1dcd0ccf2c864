//! An object must declare, require and close its properties.

pub mod map_object;
pub mod missing_properties;
pub mod open_object;
pub mod optional_property;
pub mod property_name;
pub mod undeclared_required;

use crate::rewrite::conditional_properties;
use crate::rules::prelude::*;

/// Whether a map's finding and rewrite take care of the object, so that other rules need not.
pub(super) fn is_reported_as_map(site: &Site<'_>) -> bool {
    site.objects_to(Construct::Map) && is_map(site)
}

/// Whether the object is meant to have keys that it does not declare.
fn is_map(site: &Site<'_>) -> bool {
    let node = site.node;
    if !site.shaped.contains(Types::OBJECT) {
        return false;
    }
    if site.keywords.has(PatternProperties) && !node.table(PatternProperties).is_empty() {
        return true;
    }
    if let Some(additional) = node.get(AdditionalProperties) {
        return additional.is_true() || additional.is_object();
    }
    // An empty root is far more often "no arguments" than "anything".
    let is_meant_empty = site.place.is_root()
        && node.list(Required).is_empty()
        && (site.keywords.has(Properties) || site.is_tool_root());
    let limits_its_keys = site.keywords.has_any(LITERALS.with(UnevaluatedProperties));
    let declares_under_conditions =
        || site.keywords.has_any(IN_PLACE.union(DEPENDENCIES)) && !conditional_properties(site.schema, node).is_empty();
    node.table(Properties).is_empty() && !is_meant_empty && !limits_its_keys && !declares_under_conditions()
}

//! Types, enums, formats and patterns.

pub mod boolean_schema;
pub mod enum_mismatch;
pub mod enum_value;
pub mod huge_bound;
pub mod missing_type;
pub mod mixed_enum;
pub mod nullable_enum;
pub mod unsatisfiable;
pub mod unsupported_format;
pub mod unsupported_pattern;

use crate::rules::prelude::*;

pub(super) fn never_fix() -> Fix {
    Fix::new(Effect::Reshapes, "Drop what no value can satisfy", |_, node, _| *node = build::never())
}

fn any_value_fix(node: &Node) -> Fix {
    let effect = if build::is_unconstrained(node) { Effect::Reshapes } else { Effect::Loosens };
    Fix::new(effect, "Refer to a definition of any JSON value", |rewriter, node, _| {
        // Conditions that declare properties make it an object instead.
        rewriter.omit(node, CONSTRAINTS);
        if node.has(Properties) { build::set_types(node, Types::OBJECT) } else { rewriter.replace_with_any_value(node) }
    })
}

/// Whether the finding on a root, a map or a tuple takes care of this subschema.
fn is_covered_by_parent(site: &Site<'_>) -> bool {
    match site.place.holder {
        None => true,
        Some(_) if !site.place.is_remainder => false,
        // `false` only says that there is nothing further.
        Some(_) if site.node.is_false() => true,
        Some(AdditionalProperties | PatternProperties) => site.objects_to(Construct::Map),
        Some(_) => site.objects_to(Construct::PrefixItems),
    }
}

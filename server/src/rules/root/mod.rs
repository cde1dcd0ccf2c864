//! The root must be a plain object.

pub mod root_ref;
pub mod root_type;
pub mod root_union;

use crate::rules::prelude::*;

pub(super) const TOP_LEVEL_ERROR: &str =
    "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'const'/'not' at the top level";

const WRONG_TYPE: &[&str; 2] = &["schema must be a JSON Schema of 'type: \"object\"', got 'type: \"", "\"'"];

fn wrap() -> Fix {
    Fix::new(Effect::Reshapes, "Wrap the root in an object, as `value`", |rewriter, root, _| rewriter.wrap_root(root))
}

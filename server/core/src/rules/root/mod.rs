//! The root must be a plain object.

pub mod root_ref;
pub mod root_type;
pub mod root_union;

use crate::rules::prelude::*;

fn wrap() -> Fix {
    Fix::new(Effect::Reshapes, "Wrap the root in an object, as `value`", |rewriter, root, _| rewriter.wrap_root(root))
}

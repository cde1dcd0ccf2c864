//! Tells what a document is where no schema can be found in it.

mod broken;
mod kinds;

pub use broken::is_broken_schema;
pub use kinds::other_kind;

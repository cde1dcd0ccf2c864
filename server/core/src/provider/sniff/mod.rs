//! Tells what a document is where no schema can be found in it.

mod broken;
mod kinds;
mod slips;

pub use broken::is_broken_schema;
pub use kinds::other_kind;
pub use slips::{Slip, hiding_slip};

//! `$ref`: where it leads, and what stands beside it.

pub mod dangling_ref;
pub mod ref_cycle;
pub mod ref_siblings;
pub mod target;

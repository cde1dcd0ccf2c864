//! An array needs one schema for all its items.

pub mod missing_items;
pub mod tuple;

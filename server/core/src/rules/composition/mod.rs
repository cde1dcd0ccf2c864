//! Several subschemas that describe one value.

pub mod all_of;
mod branches;
pub mod contradictory_parts;
pub mod forecast;
pub mod one_of;
pub mod union_siblings;
pub mod union_type_conflict;

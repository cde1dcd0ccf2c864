//! An object must declare, require and close its properties.

pub mod map_object;
pub mod missing_properties;
pub mod open_object;
pub mod optional_property;
pub mod property_name;
pub mod undeclared_required;

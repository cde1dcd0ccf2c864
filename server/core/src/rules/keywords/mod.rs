//! Keywords that are malformed, misspelt, outdated, idle or refused.

pub mod boolean_bound;
pub mod inapplicable_keyword;
pub mod invalid_keyword;
pub mod misspelt_keyword;
pub mod openapi_nullable;
pub mod unsupported_keyword;

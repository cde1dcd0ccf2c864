//! The part of schema-lsp that every host shares: it finds what a provider refuses in a JSON Schema, writes
//! that away, and translates a model's answers back. It is pure and synchronous.
//!
//! The items at this level are the stable ones, and are safe on any stack. The modules are for hosts in this
//! repository, which must call them inside [`stack::with_room_for_schema`]. Each imports only those above it.

pub mod limits;

pub mod stack;

pub mod syntax;

pub mod schema;

pub mod provider;

pub mod rewrite;

pub mod rules;

pub mod suppress;

pub mod lower;

pub mod codec;

mod api;

pub mod host;

pub use api::{Diagnostic, Unconvertible, check, check_document, convert, convert_document};
pub use codec::{Codec, Problem};
pub use provider::{Profile, Severity};
pub use syntax::{Document, Notation};

//! Text to a tree with byte spans, and a changed tree back to text edits.

mod built;
mod document;
mod edit;
mod equality;
mod identity;
mod json;
mod keyword;
mod lines;
mod members;
pub mod number;
mod parsed;
pub mod pointer;
mod quote;
mod serde;
mod span;
mod tree;
mod yaml;

pub use document::{Document, Link, Notation, ParsedFile};
pub use edit::{Edit, Embedded, Spelling, Style, apply_edits, edits};
pub use identity::NodeId;
pub use json::parse_value;
pub use keyword::{Keyword, Keywords};
pub use lines::{LineColumn, Lines};
pub use members::{Member, Members};
pub use parsed::SyntaxError;
pub use quote::{Quoted, counted, has_byte, printable, shorten};
pub use span::Span;
pub(crate) use tree::StepId;
pub use tree::{Mark, Node, Value};

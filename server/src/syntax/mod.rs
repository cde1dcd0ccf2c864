//! Text to a tree with byte spans, and a changed tree back to text edits.

mod document;
mod edit;
mod equality;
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

pub use document::{Document, Format, Link, Source};
pub use edit::{Edit, apply_edits, edits};
pub use json::parse_value;
pub use keyword::{Keyword, Keywords};
pub use lines::{LineColumn, Lines};
pub use members::{Member, Members};
pub use parsed::{MAX_BYTES, MAX_DEPTH, SyntaxError};
pub use quote::{Quoted, counted, has_byte, printable, shorten};
pub use span::Span;
pub use tree::{Node, Value};

//! Checks JSON Schemas against OpenAI's strict mode, converts them to what it accepts, and
//! translates a model's answers back.
//!
//! ```
//! use schema_lsp::{Codec, Format, Profile};
//!
//! let source = r#"{
//!   "type": "object",
//!   "properties": { "tags": { "type": "array", "items": { "type": "string" }, "uniqueItems": true } }
//! }"#;
//!
//! let findings = schema_lsp::check(source, Format::Json, Profile::OPENAI);
//! let rules: Vec<_> = findings.iter().map(|finding| finding.rule).collect();
//! assert_eq!(rules, ["open-object", "optional-property", "unsupported-keyword"]);
//!
//! let provider = schema_lsp::convert(source, Format::Json, Profile::OPENAI)?;
//! assert_eq!(provider["required"][0], "tags");
//!
//! let codec = Codec::new(source, Format::Json, Profile::OPENAI)?;
//! assert_eq!(codec.encode("{}").unwrap().to_string(), r#"{"tags":null}"#);
//! assert_eq!(codec.decode(r#"{"tags":null}"#).unwrap().to_string(), "{}");
//!
//! let problems = codec.decode(r#"{"tags":["a","a"]}"#).unwrap_err();
//! assert_eq!(problems[0].pointer, "/properties/tags/uniqueItems");
//! # Ok::<(), schema_lsp::Unconvertible>(())
//! ```

#![warn(missing_docs)]

mod api;
mod cli;
mod codec;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
mod lsp;
mod models;
mod normalize;
mod profile;
mod project;
mod rewrite;
mod rules;
mod schema;
mod stack;
mod syntax;
#[cfg(test)]
mod tests;

pub use api::{Diagnostic, Unconvertible, check, convert};
#[doc(hidden)]
pub use cli::run;
pub use codec::{Codec, Problem};
pub use profile::Profile;
pub use rules::Severity;
pub use syntax::Format;

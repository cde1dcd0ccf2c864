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

mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
mod lsp;
mod models;

mod project;

#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use cli::run;
pub use schema_lsp_core::{
    Codec, Diagnostic, Notation as Format, Problem, Profile, Severity, Unconvertible, check, convert,
};

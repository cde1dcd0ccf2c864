//! What an extractor is asked and what it answers. Both are files, so that nothing that the user's
//! module prints can mix with them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Language;

#[derive(Serialize)]
pub struct Request<'a> {
    pub module: &'a str,
    pub name: Option<&'a str>,
    pub wanted: Wanted,
}

/// Which schema of each model.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Wanted {
    /// The one that the SDK sends, and the generator's own.
    Sent,
    /// The generator's own, as it is by default.
    Raw,
    /// That of the values which the model's own parser takes, before its defaults and transforms.
    Input,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Extracted(Extracted),
    /// With the cause.
    Failed(String),
}

#[derive(Deserialize)]
pub struct Extracted {
    pub models: Vec<Model>,
    /// Why the SDK could not be loaded, if it was wanted.
    pub sdk_absence: Option<String>,
}

/// Schemas are JSON texts, and errors are the messages that were thrown.
#[derive(Deserialize)]
pub struct Model {
    pub name: String,
    pub id: String,
    /// The ids of all that it holds, at any depth.
    pub uses: Vec<String>,
    /// It has type parameters that are not filled in.
    #[serde(default)]
    pub is_generic: bool,
    pub origin: Vec<Clue>,
    /// See [`super::Outline`].
    pub outline: Option<String>,
    /// The generator's own schema.
    pub generated: Result<String, String>,
    /// The same with `(?#flags:i)` before each pattern that has flags, if any has.
    pub flagged: Option<Result<String, String>>,
    /// The SDK's `{name, strict, schema}`.
    pub sent: Option<Result<String, String>>,
    #[serde(skip)]
    pub language: Language,
    /// The user asked for it by name.
    #[serde(skip)]
    pub is_named: bool,
}

/// A position from which to look for a model or a field. In a list, the first that leads somewhere counts.
#[derive(Clone, Deserialize)]
pub struct Clue {
    pub kind: ClueKind,
    pub file: PathBuf,
    /// From 1.
    pub line: usize,
    /// From 1, in UTF-16 units.
    pub column: usize,
    /// The name of the field.
    #[serde(default)]
    pub key: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClueKind {
    /// What the key names, such as `Outer.Inner.field`. The position means nothing.
    Named,
    /// The position itself.
    Exact,
    /// The name of the variable whose value is made here.
    Declaration,
    /// The key in an object that is passed to the call here.
    Argument,
    /// The key whose value is made here.
    Value,
}

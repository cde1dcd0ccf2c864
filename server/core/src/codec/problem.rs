//! Why a value or an answer was refused.

use serde::Serialize;

use crate::rewrite::wire::PAIR_VALUE;
use crate::syntax::{Document, LineColumn, Lines, Span, SyntaxError, pointer};

/// One reason why a value or an answer was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// A JSON Pointer into the value.
    pub path: String,
    /// A JSON Pointer to the failing keyword in the source.
    pub pointer: String,
    /// The file that `pointer` is in, if that is not the schema's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// A sentence that can be sent back to the model for a retry.
    pub message: String,
    #[serde(skip)]
    #[doc(hidden)]
    pub origin: Option<Span>,
}

impl Problem {
    /// One that is about no part of the value or of the schema.
    #[doc(hidden)]
    pub fn general(message: String) -> Self {
        Self { path: String::new(), pointer: String::new(), file: None, message, origin: None }
    }

    /// Whether the text could not even be parsed. Any other problem of a translation has a place in the source.
    pub(crate) fn is_about_text(&self) -> bool {
        self.origin.is_none()
    }

    /// `predicate` follows "The value at …".
    pub(crate) fn sentence(path: &str, predicate: &str) -> String {
        let subject = if path.is_empty() { "The value".to_owned() } else { format!("The value at {path}") };
        format!("{subject} {predicate}.")
    }

    pub(crate) fn not_json(text: &str, error: &SyntaxError) -> Self {
        let LineColumn { line, column } = Lines::new(text).locate(error.span.start as usize);
        Self::general(format!("The text is not valid JSON: {} (line {line}, column {column}).", error.message))
    }
}

/// A problem on its way up from where it was found.
pub(super) struct Fault {
    /// From the value at hand down.
    pub path: String,
    /// `None` until a subschema on the way up has a place in the source.
    pub origin: Option<Span>,
    /// Follows "The value at … ".
    pub predicate: String,
    /// It is about `uniqueItems`.
    pub is_repeat: bool,
}

pub(super) struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn here(predicate: impl Into<String>) -> Self {
        Self(vec![Fault { path: String::new(), origin: None, predicate: predicate.into(), is_repeat: false }])
    }

    pub fn under(mut self, key: &str) -> Self {
        let mut prefix = String::new();
        pointer::push(&mut prefix, key);
        self.0.iter_mut().for_each(|fault| fault.path.insert_str(0, &prefix));
        self
    }

    pub fn under_index(self, index: usize) -> Self {
        self.under(&index.to_string())
    }

    /// Turns paths into a pair into paths into the object that the pair belongs to.
    pub fn under_pair(mut self, key: &str) -> Self {
        self.0.iter_mut().for_each(|fault| {
            fault.path = fault.path.strip_prefix(&format!("/{PAIR_VALUE}")).unwrap_or_default().to_owned()
        });
        self.under(key)
    }

    /// Gives the faults that have none a place in the source.
    pub fn or_at(mut self, origin: Span) -> Self {
        self.0.iter_mut().for_each(|fault| fault.origin = fault.origin.or(origin.in_text()));
        self
    }

    pub fn into_problems(self, document: &Document, root: Span) -> Vec<Problem> {
        let problem = |Fault { path, origin, predicate, .. }: Fault| {
            let origin = origin.unwrap_or(root);
            let file = (!document.is_in_main(origin)).then(|| document.file_of(origin).name.clone());
            let message = Problem::sentence(&path, &predicate);
            Problem { path, pointer: document.pointer(origin), file, origin: Some(origin), message }
        };
        self.0.into_iter().map(problem).collect()
    }
}

//! The library's public face.

use std::fmt;
use std::sync::Arc;

use crate::codec::{Codec, CodecSet};
use crate::provider::{Contents, Profile, Severity};
use crate::rules::{self, Finding, Goal};
use crate::syntax::{Document, LineColumn, Lines, Notation, Span};
use crate::{lower, stack, suppress};

/// One finding in a schema's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule's code, as `schema-lsp explain` takes it.
    pub rule: &'static str,
    /// Whether the API refuses the request, may refuse it, or does not care.
    pub severity: Severity,
    /// What is wrong, and what to do.
    pub message: String,
    /// A JSON Pointer to the keyword or subschema at fault.
    pub pointer: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// For a tree that was built: the span that its builder gave what is at fault. The line and the column are then
    /// those of the tree's compact JSON.
    pub given_span: Option<Span>,
}

/// The faults that leave a schema without a provider form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unconvertible(pub Vec<Diagnostic>);

impl fmt::Display for Unconvertible {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> =
            self.0.iter().map(|fault| format!("{}:{}: {}", fault.line, fault.column, fault.message)).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Unconvertible {}

/// Every finding in a schema, a request or a tool list. No file is read.
pub fn check(text: &str, notation: Notation, profile: &'static Profile) -> Vec<Diagnostic> {
    stack::with_room_for_schema(|| match parse(text, notation) {
        Ok(document) => check_document(&document, profile),
        Err(Unconvertible(syntax_error)) => syntax_error,
    })
}

/// Like [`check`], for a document that is parsed or built already.
pub fn check_document(document: &Document, profile: &'static Profile) -> Vec<Diagnostic> {
    stack::with_room_for_schema(|| {
        let contents = Contents::of(&document.main, true);
        let mut findings = match contents.other_kind {
            Some(kind) => vec![rules::project::not_a_schema(document.main.root.span, kind)],
            None => rules::check_document(document, &contents, profile, Goal::Report),
        };
        suppress::apply(&document.main, &mut findings);
        rules::sort(&mut findings);
        diagnostics(&document.main.text, Some(document), findings)
    })
}

/// The provider schema, or the request or tool list with each of its schemas converted.
pub fn convert(text: &str, notation: Notation, profile: &'static Profile) -> Result<serde_json::Value, Unconvertible> {
    stack::with_room_for_schema(|| convert_document(&parse(text, notation)?, profile))
}

/// Like [`convert`], for a document that is parsed or built already.
pub fn convert_document(document: &Document, profile: &'static Profile) -> Result<serde_json::Value, Unconvertible> {
    stack::with_room_for_schema(|| {
        let converted = lower::convert_document(document, &Contents::of(&document.main, true), profile);
        converted.map(|(provider, _)| provider.to_json()).map_err(|findings| unconvertible(document, findings))
    })
}

impl Codec {
    /// The codec for a source schema, or for the only schema in a request.
    pub fn new(text: &str, notation: Notation, profile: &'static Profile) -> Result<Self, Unconvertible> {
        stack::with_room_for_schema(|| Self::of_document(parse(text, notation)?, profile))
    }

    /// Like [`Self::new`], for a document that is parsed or built already.
    pub fn of_document(document: Document, profile: &'static Profile) -> Result<Self, Unconvertible> {
        stack::with_room_for_schema(|| {
            let document = Arc::new(document);
            let ambiguous =
                |reason| vec![Finding::new(&rules::project::UNCONVERTIBLE, document.main.root.span, reason)];
            let codecs = CodecSet::compile(&document, profile, None);
            let codec = codecs.and_then(|codecs| codecs.into_only().map_err(ambiguous));
            codec.map_err(|findings| unconvertible(&document, findings))
        })
    }
}

pub(crate) fn parse(text: &str, notation: Notation) -> Result<Document, Unconvertible> {
    Document::parse("", text.to_owned(), notation)
        .map_err(|error| Unconvertible(diagnostics(text, None, vec![rules::document::unreadable(error)])))
}

fn unconvertible(document: &Document, findings: Vec<Finding>) -> Unconvertible {
    Unconvertible(diagnostics(&document.main.text, Some(document), findings))
}

fn diagnostics(text: &str, document: Option<&Document>, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let (mut lines, mut locator) = (Lines::new(text), document.map(Document::locator));
    let diagnostic = |finding: Finding| {
        let span = locator.as_mut().map_or(finding.at, |locator| locator.highlight(finding.at));
        let pointer = locator.as_mut().map_or("", |locator| locator.pointer()).to_owned();
        let LineColumn { line, column } = lines.locate(span.start as usize);
        Diagnostic {
            rule: finding.rule.code,
            severity: finding.severity,
            message: finding.message(),
            pointer,
            line,
            column,
            given_span: document.and_then(|document| document.given_span(finding.at)),
        }
    };
    findings.into_iter().map(diagnostic).collect()
}

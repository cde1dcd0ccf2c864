//! The library's public face.

use std::fmt;
use std::sync::Arc;

use crate::codec::{Codec, CodecSet};
use crate::normalize::convert_document;
use crate::profile::Profile;
use crate::project::files::Text;
use crate::project::{Input, Workspace};
use crate::rules::{self, Finding, Severity};
use crate::schema::envelope::Contents;
use crate::stack;
use crate::syntax::{Document, Format, LineColumn, Lines};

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
pub fn check(text: &str, format: Format, profile: &'static Profile) -> Vec<Diagnostic> {
    stack::with_room_for_schema(|| {
        let input = Input { name: String::new(), path: None, text: Text::new(text.to_owned()), format, is_named: true };
        let analysis = Workspace::new(Vec::new(), Some(profile)).analyze(input, Default::default());
        analysis.map(|analysis| diagnostics(text, analysis.document.as_deref(), analysis.findings)).unwrap_or_default()
    })
}

/// The provider schema, or the request or tool list with each of its schemas converted.
pub fn convert(text: &str, format: Format, profile: &'static Profile) -> Result<serde_json::Value, Unconvertible> {
    stack::with_room_for_schema(|| {
        let document = parse(text, format)?;
        let converted = convert_document(&document, &Contents::of(&document.main, true), profile);
        converted
            .map(|(provider, _)| provider.to_json())
            .map_err(|findings| Unconvertible(diagnostics(text, Some(&document), findings)))
    })
}

impl Codec {
    /// The codec for a source schema, or for the only schema in a request.
    pub fn new(text: &str, format: Format, profile: &'static Profile) -> Result<Self, Unconvertible> {
        stack::with_room_for_schema(|| {
            let document = Arc::new(parse(text, format)?);
            let ambiguous =
                |reason| vec![Finding::new(&rules::project::UNCONVERTIBLE, document.main.root.span, reason)];
            let codec =
                CodecSet::compile(&document, profile, None).and_then(|codecs| codecs.into_only().map_err(ambiguous));
            codec.map_err(|findings| Unconvertible(diagnostics(text, Some(&document), findings)))
        })
    }
}

fn parse(text: &str, format: Format) -> Result<Document, Unconvertible> {
    Document::parse("", text.to_owned(), format)
        .map_err(|error| Unconvertible(diagnostics(text, None, vec![rules::document::unreadable(error)])))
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
            message: finding.message,
            pointer,
            line,
            column,
        }
    };
    findings.into_iter().map(diagnostic).collect()
}

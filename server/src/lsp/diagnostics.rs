//! Findings as the editor shows them.

use serde::Serialize;
use tower_lsp::lsp_types::{DiagnosticSeverity, Range, Url};

use super::NAME;
use super::positions::Change;
use super::revision::Revision;
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::syntax::{Document, Span};

const MOST_SHOWN: usize = 1000;

/// A finding as it is shown, which can outlive the version that it was found in.
pub struct Shown {
    span: Span,
    severity: DiagnosticSeverity,
    code: &'static str,
    message: String,
    related: Option<(Span, &'static str)>,
}

pub fn first_findings(findings: &[Finding], document: &Document) -> Vec<Shown> {
    let mut shown: Vec<Shown> =
        findings.iter().take(MOST_SHOWN).map(|finding| Shown::new(finding, Some(document))).collect();
    if findings.len() > MOST_SHOWN {
        shown.push(Shown {
            span: document.highlight(document.main.root.span),
            severity: DiagnosticSeverity::INFORMATION,
            code: "too-many-findings",
            message: format!(
                "showing the first 1,000 of {} findings: `schema-lsp --check` lists them all",
                findings.len()
            ),
            related: None,
        });
    }
    shown
}

impl Shown {
    pub fn new(finding: &Finding, document: Option<&Document>) -> Self {
        let highlight = |span| document.map_or(span, |document| document.highlight(span));
        let is_here = |&(span, _): &(Span, &str)| document.is_some_and(|document| document.is_in_main(span));
        let (mut message, mut wording) = (String::with_capacity(256), String::new());
        finding.append_message(&mut message);
        if finding.append_api_error(&mut wording) {
            message.extend(["\nThe API reports this as: ", &wording]);
        }
        Self {
            span: highlight(finding.at),
            severity: match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            },
            code: finding.rule.code,
            message,
            related: finding.related.filter(is_here).map(|(span, label)| (highlight(span), label)),
        }
    }

    /// Moves with the text. Returns whether its text is still there.
    pub fn follow(&mut self, changes: &[Change]) -> bool {
        let carry = |span: Span| changes.iter().try_fold(span, |span, change| change.carry(span));
        self.related = self.related.and_then(|(span, label)| Some((carry(span)?, label)));
        carry(self.span).map(|span| self.span = span).is_some()
    }

    pub fn on_wire<'a>(&'a self, revision: &'a Revision) -> Diagnostic<'a> {
        let related = |(span, message)| {
            [Related { location: Location { uri: &revision.uri, range: revision.buffer.range(span) }, message }]
        };
        Diagnostic {
            range: revision.buffer.range(self.span),
            severity: self.severity,
            code: self.code,
            source: NAME,
            message: &self.message,
            related_information: self.related.map(related),
        }
    }
}

/// The protocol's own shape, borrowing what `lsp_types::Diagnostic` would copy.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic<'a> {
    range: Range,
    severity: DiagnosticSeverity,
    code: &'static str,
    source: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    related_information: Option<[Related<'a>; 1]>,
}

#[derive(Serialize)]
struct Related<'a> {
    location: Location<'a>,
    message: &'static str,
}

#[derive(Serialize)]
struct Location<'a> {
    uri: &'a Url,
    range: Range,
}

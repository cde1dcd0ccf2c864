//! Findings as the editor shows them.

use std::borrow::Cow;

use schema_lsp_code::CodeFinding;
use serde::Serialize;
use tower_lsp::lsp_types::{self, DiagnosticSeverity, Range};

use super::NAME;
use super::code::{CodeView, Locator, span_of};
use super::positions::Change;
use super::revision::Revision;
use super::transport::uris;
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::syntax::{Document, Span};

const MOST_SHOWN: usize = 1000;
const MOST_SITES_SHOWN: usize = 20;

/// A finding as it is shown, which can outlive the version that it was found in.
pub struct Shown {
    span: Span,
    severity: DiagnosticSeverity,
    code: &'static str,
    message: String,
    related: Vec<(Place, &'static str)>,
}

enum Place {
    Here(Span),
    Elsewhere(lsp_types::Location),
}

pub fn first_findings(findings: &[Finding], document: &Document) -> Vec<Shown> {
    let shown = findings.iter().map(|finding| Shown::new(finding, Some(document)));
    first(shown, findings.len(), || document.highlight(document.main.root.span))
}

pub fn findings_in_code(code: &CodeView, revision: &Revision) -> Vec<Shown> {
    let mut locator = code.locator(revision);
    let shown = code.own_findings().map(|found| Shown::in_code(found, &mut locator));
    first(shown, code.own_findings().count(), || Span::new(0, 0))
}

fn first(all: impl Iterator<Item = Shown>, count: usize, start: impl FnOnce() -> Span) -> Vec<Shown> {
    let remark = (count > MOST_SHOWN).then(|| Shown {
        span: start(),
        severity: DiagnosticSeverity::INFORMATION,
        code: "too-many-findings",
        message: format!("showing the first 1,000 of {count} findings: the others appear as these are mended"),
        related: Vec::new(),
    });
    all.take(MOST_SHOWN).chain(remark).collect()
}

impl Shown {
    pub fn new(finding: &Finding, document: Option<&Document>) -> Self {
        let highlight = |span| document.map_or(span, |document| document.highlight(span));
        let is_here = |&(span, _): &(Span, &str)| document.is_some_and(|document| document.is_in_main(span));
        let mut message = String::with_capacity(256);
        finding.append_message(&mut message);
        let related = finding.related.filter(is_here).map(|(span, label)| (Place::Here(highlight(span)), label));
        Self::of(finding, highlight(finding.at), message, Vec::from_iter(related))
    }

    pub fn in_code(found: &CodeFinding, locator: &mut Locator<'_>) -> Self {
        let sites = found.sites.iter().take(MOST_SITES_SHOWN).map(|site| {
            let is_here = site.is_in(&found.location.path);
            (if is_here { Place::Here(span_of(site)) } else { Place::Elsewhere(locator.locate(site)) }, "sent here")
        });
        Self::of(&found.finding, span_of(&found.location), found.message(), sites.collect())
    }

    fn of(finding: &Finding, span: Span, mut message: String, related: Vec<(Place, &'static str)>) -> Self {
        let mut wording = String::new();
        if finding.append_api_error(&mut wording) {
            message.extend(["\nThe API reports this as: ", &wording]);
        }
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        };
        Self { span, severity, code: finding.rule.code, message, related }
    }

    /// Moves with the text. Returns whether its text is still there.
    pub fn follow(&mut self, changes: &[Change]) -> bool {
        let carry = |span: &mut Span| {
            changes.iter().try_fold(*span, |span, change| change.carry(span)).map(|moved| *span = moved).is_some()
        };
        self.related.retain_mut(|(place, _)| if let Place::Here(span) = place { carry(span) } else { true });
        carry(&mut self.span)
    }

    /// As a code action names what it mends.
    pub fn owned(&self, revision: &Revision) -> Option<lsp_types::Diagnostic> {
        serde_json::to_value(self.on_wire(revision)).and_then(serde_json::from_value).ok()
    }

    pub fn on_wire<'a>(&'a self, revision: &'a Revision) -> Diagnostic<'a> {
        let related = |(place, message): &'a (Place, &'static str)| {
            let (uri, range) = match place {
                Place::Here(span) => (&revision.uri, revision.buffer.range(*span)),
                Place::Elsewhere(location) => (&location.uri, location.range),
            };
            Related { location: Location { uri: uris::spelling(uri), range }, message }
        };
        Diagnostic {
            range: revision.buffer.range(self.span),
            severity: self.severity,
            code: self.code,
            source: NAME,
            message: &self.message,
            related_information: self.related.iter().map(related).collect(),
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_information: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    location: Location<'a>,
    message: &'static str,
}

#[derive(Serialize)]
struct Location<'a> {
    uri: Cow<'a, str>,
    range: Range,
}

//! The thread that analyses outdated documents and publishes their findings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tower_lsp::lsp_types::{DiagnosticSeverity, Range, Url};

use super::documents::{Documents, Job};
use super::positions::Change;
use super::revision::Revision;
use super::{NAME, backend, outbox};
use crate::rules::{Finding, Severity};
use crate::syntax::{Document, Span};

const MOST_SHOWN: usize = 1000;
/// How often an idle server looks for changes to configs and referenced files.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

/// A finding as it is shown, which can outlive the version that it was found in.
pub struct Shown {
    span: Span,
    severity: DiagnosticSeverity,
    code: &'static str,
    message: String,
    related: Option<(Span, &'static str)>,
}

pub fn start_publisher(
    documents: Arc<Documents>,
    client: tower_lsp::Client,
    runtime: tokio::runtime::Handle,
) -> std::io::Result<()> {
    let run = move || {
        let mut last_parsed: FxHashMap<Url, Vec<Shown>> = FxHashMap::default();
        loop {
            match documents.next_job(DISK_INTERVAL) {
                Some(Job::Publish { revision, changes }) => {
                    let earlier = last_parsed.entry(revision.uri.clone()).or_default();
                    if catch_unwind(AssertUnwindSafe(|| publish(&documents, &revision, changes, earlier))).is_err() {
                        tracing::error!("an internal error stopped the analysis of {}", revision.uri);
                        send(&revision.uri, Some(revision.version), Vec::new());
                    }
                }
                Some(Job::Clear(uri)) => {
                    last_parsed.remove(&uri);
                    send(&uri, None, Vec::new());
                }
                None if documents.look_at_disk() => {
                    drop(runtime.spawn(backend::refresh_views(client.clone(), documents.client())))
                }
                None => {}
            }
        }
    };
    std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(run).map(drop)
}

fn publish(documents: &Documents, revision: &Revision, changes: Option<Vec<Change>>, earlier: &mut Vec<Shown>) {
    let mut syntax_error = Vec::new();
    match revision.analysis() {
        None => earlier.clear(),
        Some(analysis) if let Some(document) = &analysis.document => {
            *earlier = first_findings(&analysis.findings, document)
        }
        Some(analysis) => {
            syntax_error.extend(analysis.findings.iter().map(|finding| Shown::new(finding, None)));
            earlier.retain_mut(|shown| changes.as_ref().is_some_and(|changes| shown.follow(changes)));
        }
    }
    documents.analysed(revision);
    send(
        &revision.uri,
        Some(revision.version),
        syntax_error.iter().chain(&*earlier).map(|shown| shown.on_wire(revision)).collect(),
    );
}

fn first_findings(findings: &[Finding], document: &Document) -> Vec<Shown> {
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
        let mut message = String::with_capacity(finding.message.len() + 128);
        message.push_str(&finding.message);
        if let Some(wording) = &finding.api_error {
            message.push_str("\nThe API reports this as: ");
            wording.append_to(&mut message);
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
    fn follow(&mut self, changes: &[Change]) -> bool {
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

fn send(uri: &Url, version: Option<i32>, diagnostics: Vec<Diagnostic<'_>>) {
    #[derive(Serialize)]
    struct Params<'a> {
        uri: &'a Url,
        #[serde(skip_serializing_if = "Option::is_none")]
        version: Option<i32>,
        diagnostics: Vec<Diagnostic<'a>>,
    }
    outbox::notify("textDocument/publishDiagnostics", &Params { uri, version, diagnostics });
}

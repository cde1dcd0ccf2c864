//! The threads that analyse outdated documents and publish their findings.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use serde::Serialize;

use super::code;
use super::diagnostics::{Diagnostic, Shown, findings_in_code, first_findings};
use super::documents::{Documents, Job, Lane};
use super::positions::Change;
use super::revision::Revision;
use super::transport::{self, uris};
use schema_lsp_core::stack;

/// How often an idle server looks for changes to configs, referenced files and sources.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

pub fn start(documents: &Arc<Documents>) -> std::io::Result<()> {
    for lane in Lane::ALL {
        let documents = documents.clone();
        std::thread::Builder::new().stack_size(stack::BYTES).spawn(move || serve_lane(&documents, lane))?;
    }
    Ok(())
}

fn serve_lane(documents: &Arc<Documents>, lane: Lane) {
    let send = |params: Params<'_>| transport::notify("textDocument/publishDiagnostics", &params);
    let mut publisher = Publisher { documents, send };
    let patience = if lane == Lane::Usual { DISK_INTERVAL } else { Duration::MAX };
    let look_for_changes = || {
        documents.look_at_disk();
        documents.look_at_sources();
    };
    loop {
        match documents.next_job(lane, patience) {
            Some(job) if lane == Lane::Code => {
                code::enlist_helpers();
                publisher.run(job);
                documents.projects.free_litter();
            }
            Some(job) => publisher.run(job),
            None if catch_unwind(AssertUnwindSafe(look_for_changes)).is_err() => {
                tracing::error!("an internal error stopped the search for changed files")
            }
            None => {}
        }
    }
}

#[derive(Serialize)]
struct Params<'a> {
    uri: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: Vec<Diagnostic<'a>>,
}

struct Publisher<'d, S> {
    documents: &'d Documents,
    send: S,
}

impl<S: FnMut(Params<'_>)> Publisher<'_, S> {
    fn run(&mut self, job: Job) {
        match job {
            Job::Publish { revision, last_parsed, changes } => {
                let mut earlier = last_parsed.lock().unwrap_or_else(PoisonError::into_inner);
                if catch_unwind(AssertUnwindSafe(|| self.publish(&revision, &mut earlier, &changes))).is_err() {
                    tracing::error!("an internal error stopped the analysis of {}", revision.uri);
                    let (uri, version) = (uris::spelling(&revision.uri), Some(revision.version));
                    (self.send)(Params { uri, version, diagnostics: Vec::new() });
                }
            }
            Job::Clear(uri) => {
                (self.send)(Params { uri: uris::spelling(&uri), version: None, diagnostics: Vec::new() })
            }
        }
    }

    fn publish(&mut self, revision: &Revision, earlier: &mut Vec<Shown>, changes: &[Change]) {
        let mut syntax_error = Vec::new();
        match (revision.analysis(), revision.code()) {
            (None, None) => earlier.clear(),
            (None, Some(code)) if code.is_superseded => return earlier.retain_mut(|shown| shown.follow(changes)),
            // The language's own server reports the syntax error.
            (None, Some(code)) if code.fault.is_some() => earlier.retain_mut(|shown| shown.follow(changes)),
            (None, Some(code)) => *earlier = findings_in_code(code, revision),
            (Some(analysis), _) if let Some(document) = &analysis.document => {
                *earlier = first_findings(&analysis.findings, document);
            }
            (Some(analysis), _) => {
                syntax_error.extend(analysis.findings.iter().map(|finding| Shown::new(finding, None)));
                earlier.retain_mut(|shown| shown.follow(changes));
            }
        }
        self.documents.analysed(revision);
        let diagnostics = syntax_error.iter().chain(&*earlier).map(|shown| shown.on_wire(revision)).collect();
        (self.send)(Params { uri: uris::spelling(&revision.uri), version: Some(revision.version), diagnostics });
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use tower_lsp::lsp_types::{TextDocumentItem, Url};

    use super::*;

    #[test]
    fn a_panic_is_logged_and_the_next_version_is_analysed() {
        let folder = tempfile::tempdir().unwrap();
        let (uri, log) = (Url::from_file_path(folder.path().join("a.json")).unwrap(), folder.path().join("log"));
        let _logging = tracing::subscriber::set_default(
            tracing_subscriber::fmt().with_writer(File::create(&log).unwrap()).finish(),
        );
        let (documents, mut sent) = (Documents::new(None, drop), Vec::new());
        let open = |version| {
            let text = r#"{"type": "object", "properties": {}}"#.to_owned();
            documents.open(TextDocumentItem::new(uri.clone(), "json".to_owned(), version, text));
            documents.next_job(Lane::Usual, Duration::ZERO).unwrap()
        };
        let send = |params: Params<'_>| sent.push((params.version, params.diagnostics.len()));
        let mut publisher = Publisher { documents: &documents, send };

        let Job::Publish { revision, last_parsed, changes } = open(1) else { unreachable!() };
        documents.close(uri.clone());
        let mut faulty = Arc::into_inner(revision).unwrap();
        faulty.workspace.buffers = Some(Arc::new(|_| panic!("a fault while reading the config")));
        publisher.run(Job::Publish { revision: Arc::new(faulty), last_parsed, changes });
        publisher.run(open(2));

        assert_eq!(sent, [(Some(1), 0), (Some(2), 1)]);
        assert!(fs::read_to_string(log).unwrap().contains("an internal error stopped the analysis of file:"));
    }
}

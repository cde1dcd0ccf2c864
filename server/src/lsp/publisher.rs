//! The thread that analyses outdated documents and publishes their findings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tower_lsp::lsp_types::Url;

use super::diagnostics::{Diagnostic, Shown, first_findings};
use super::documents::{Documents, Job};
use super::outbox;
use super::positions::Change;
use super::revision::Revision;
use schema_lsp_core::stack;

/// How often an idle server looks for changes to configs, referenced files and sources.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

pub fn start(documents: Arc<Documents>, on_change: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let run = move || {
        let send = |params: Params<'_>| outbox::notify("textDocument/publishDiagnostics", &params);
        let mut publisher = Publisher { documents: &documents, last_parsed: FxHashMap::default(), send };
        loop {
            match documents.next_job(DISK_INTERVAL) {
                Some(job) => publisher.run(job),
                None => {
                    match catch_unwind(AssertUnwindSafe(|| documents.look_at_disk() || documents.look_at_sources())) {
                        Ok(true) => on_change(),
                        Ok(false) => {}
                        Err(_) => tracing::error!("an internal error stopped the search for changed files"),
                    }
                }
            }
        }
    };
    std::thread::Builder::new().stack_size(stack::BYTES).spawn(run).map(drop)
}

#[derive(Serialize)]
struct Params<'a> {
    uri: &'a Url,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: Vec<Diagnostic<'a>>,
}

struct Publisher<'d, S> {
    documents: &'d Documents,
    /// The findings of each document's last version that parsed, which stay while it does not.
    last_parsed: FxHashMap<Url, Vec<Shown>>,
    send: S,
}

impl<S: FnMut(Params<'_>)> Publisher<'_, S> {
    fn run(&mut self, job: Job) {
        match job {
            Job::Publish { revision, changes } => {
                if catch_unwind(AssertUnwindSafe(|| self.publish(&revision, changes))).is_err() {
                    tracing::error!("an internal error stopped the analysis of {}", revision.uri);
                    (self.send)(Params {
                        uri: &revision.uri,
                        version: Some(revision.version),
                        diagnostics: Vec::new(),
                    });
                }
            }
            Job::Clear(uri) => {
                self.last_parsed.remove(&uri);
                (self.send)(Params { uri: &uri, version: None, diagnostics: Vec::new() });
            }
        }
    }

    fn publish(&mut self, revision: &Revision, changes: Option<Vec<Change>>) {
        let earlier = self.last_parsed.entry(revision.uri.clone()).or_default();
        let mut syntax_error = Vec::new();
        match revision.analysis() {
            None => earlier.clear(),
            Some(analysis) if let Some(document) = &analysis.document => {
                *earlier = first_findings(&analysis.findings, document);
            }
            Some(analysis) => {
                syntax_error.extend(analysis.findings.iter().map(|finding| Shown::new(finding, None)));
                earlier.retain_mut(|shown| changes.as_ref().is_some_and(|changes| shown.follow(changes)));
            }
        }
        self.documents.analysed(revision);
        let diagnostics = syntax_error.iter().chain(&*earlier).map(|shown| shown.on_wire(revision)).collect();
        (self.send)(Params { uri: &revision.uri, version: Some(revision.version), diagnostics });
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use tower_lsp::lsp_types::TextDocumentItem;

    use super::*;

    #[test]
    fn a_panic_is_logged_and_the_next_version_is_analysed() {
        let folder = tempfile::tempdir().unwrap();
        let (uri, log) = (Url::from_file_path(folder.path().join("a.json")).unwrap(), folder.path().join("log"));
        let _logging = tracing::subscriber::set_default(
            tracing_subscriber::fmt().with_writer(File::create(&log).unwrap()).finish(),
        );
        let (documents, mut sent) = (Arc::new(Documents::new(None)), Vec::new());
        let open = |version| {
            let text = r#"{"type": "object", "properties": {}}"#.to_owned();
            documents.open(TextDocumentItem::new(uri.clone(), "json".to_owned(), version, text));
            documents.next_job(Duration::ZERO).unwrap()
        };
        let send = |params: Params<'_>| sent.push((params.version, params.diagnostics.len()));
        let mut publisher = Publisher { documents: &documents, last_parsed: FxHashMap::default(), send };

        let Job::Publish { revision, changes } = open(1) else { unreachable!() };
        documents.close(uri.clone());
        let mut faulty = Arc::into_inner(revision).unwrap();
        faulty.workspace.buffers = Some(Arc::new(|_| panic!("a fault while reading the config")));
        publisher.run(Job::Publish { revision: Arc::new(faulty), changes });
        publisher.run(open(2));

        assert_eq!(sent, [(Some(1), 0), (Some(2), 1)]);
        assert!(fs::read_to_string(log).unwrap().contains("an internal error stopped the analysis of file:"));
    }
}

//! The open documents, and which of them need new diagnostics.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::paths::path_of;
use super::positions::{Buffer, Change};
use super::revision::Revision;
use super::settings::{Client, Settings};
use crate::project::files::{self, Stamp, Text};
use crate::project::{ParsedConfigs, SourceParts, Workspace, config};
use schema_lsp_core::provider::Profile;
use schema_lsp_core::syntax::Notation;

pub struct Documents {
    forced_profile: Option<&'static Profile>,
    configs: ParsedConfigs,
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    client: Arc<Client>,
    settings: Arc<Settings>,
    open: FxHashMap<Url, Open>,
    /// A document is here once however often it changed, so a burst of edits costs one analysis.
    outdated: IndexSet<Url>,
    /// Kept through the edits of one document, whose own text has no say in whether it is a part.
    source_parts: SourceParts,
    /// Which one, until `look_at_sources` has found what its edits mean for the others.
    last_touched: Option<Url>,
}

struct Open {
    path: Option<PathBuf>,
    buffer: Buffer,
    version: i32,
    notation: Notation,
    was_schema: bool,
    /// Made on demand, and dropped when anything that it rests on changes.
    revision: Option<Arc<Revision>>,
    /// Since the publisher last took this document. `None` if it never has.
    changes: Option<Vec<Change>>,
    /// The files that its findings depend on, as they were then.
    watched: Vec<Stamp>,
    was_part_of_source: bool,
}

pub enum Job {
    Publish { revision: Arc<Revision>, changes: Option<Vec<Change>> },
    Clear(Url),
}

impl Documents {
    pub fn new(forced_profile: Option<&'static Profile>) -> Self {
        Self { forced_profile, configs: ParsedConfigs::default(), state: Mutex::default(), has_work: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn client(&self) -> Arc<Client> {
        self.state().client.clone()
    }

    pub fn set_client(&self, client: Client) {
        self.state().client = Arc::new(client);
    }

    pub fn set_settings(&self, settings: Settings) {
        self.state().settings = Arc::new(settings);
        self.outdate(|_, _| true);
    }

    pub fn open(&self, item: TextDocumentItem) {
        let (mut state, path) = (self.state(), path_of(&item.uri));
        let by_name = files::notation_of(Path::new(item.uri.path()));
        // The file's name comes first, so that the editor and `--check` agree.
        let notation = by_name.unwrap_or(match &*item.language_id {
            "jsonc" => Notation::Jsonc,
            "jsonl" => Notation::JsonLines,
            "yaml" => Notation::Yaml,
            _ => Notation::Json,
        });
        let buffer = Buffer::new(&item.text, state.client.encoding);
        let open = Open {
            path,
            buffer,
            version: item.version,
            notation,
            was_schema: false,
            revision: None,
            changes: None,
            watched: Vec::new(),
            was_part_of_source: false,
        };
        state.open.insert(item.uri.clone(), open);
        state.source_parts = SourceParts::default();
        self.touched(state, item.uri);
    }

    pub fn change(&self, uri: Url, version: i32, events: &[TextDocumentContentChangeEvent]) {
        let mut state = self.state();
        let Some(open) = state.open.get_mut(&uri) else { return };
        for event in events {
            let change = open.buffer.change(event.range, &event.text);
            if let Some(changes) = &mut open.changes {
                changes.push(change);
            }
        }
        (open.version, open.revision) = (version, None);
        self.touched(state, uri);
    }

    pub fn close(&self, uri: Url) {
        let mut state = self.state();
        state.open.remove(&uri);
        self.touched(state, uri);
    }

    /// Queues a document, and then those that refer to it.
    fn touched(&self, mut state: MutexGuard<'_, State>, uri: Url) {
        let path = (state.open.len() > usize::from(state.open.contains_key(&uri))).then(|| path_of(&uri)).flatten();
        if state.last_touched.replace(uri.clone()).is_some_and(|last| last != uri) {
            state.source_parts = SourceParts::default();
        }
        state.outdated.insert(uri);
        drop(state);
        self.outdate(|_, open| open.watched.iter().any(|watched| Some(&watched.path) == path.as_ref()));
    }

    fn outdate(&self, is_affected: impl Fn(&Url, &Open) -> bool) -> bool {
        let mut guard = self.state();
        let state = &mut *guard;
        let mut is_any = false;
        for (uri, open) in state.open.iter_mut().filter(|(uri, open)| is_affected(uri, open)) {
            open.revision = None;
            state.outdated.insert(uri.clone());
            is_any = true;
        }
        drop(guard);
        self.has_work.notify_one();
        is_any
    }

    /// Queues the documents whose config or referenced files changed on disk. Not every client
    /// can watch files for us. Returns whether there were any.
    pub fn look_at_disk(&self) -> bool {
        self.outdate(|_, open| open.watched.iter().any(Stamp::is_outdated))
    }

    /// Queues the documents that a source has begun or ceased to refer to. Returns whether there were any.
    pub fn look_at_sources(self: &Arc<Self>) -> bool {
        let source_parts = self.state().source_parts.clone();
        let has_changed_on_disk = source_parts.has_changed_on_disk();
        let mut state = self.state();
        if state.last_touched.take().is_none() && !has_changed_on_disk {
            return false;
        }
        state.source_parts = SourceParts::default();
        let workspace = self.workspace(&state);
        let mut paths: FxHashSet<PathBuf> = state.open.values().filter_map(|open| open.path.clone()).collect();
        // Reading a source asks for its unsaved text.
        drop(state);
        paths.retain(|path| workspace.is_part_of_source(path));
        self.outdate(|_, open| open.was_part_of_source != open.path.as_ref().is_some_and(|path| paths.contains(path)))
    }

    pub fn current(self: &Arc<Self>, uri: &Url) -> Option<Arc<Revision>> {
        self.revision(&mut self.state(), uri)
    }

    pub fn all_current(self: &Arc<Self>) -> Vec<Arc<Revision>> {
        let mut state = self.state();
        let uris: Vec<Url> = state.open.keys().cloned().collect();
        uris.iter().filter_map(|uri| self.revision(&mut state, uri)).collect()
    }

    fn revision(self: &Arc<Self>, state: &mut State, uri: &Url) -> Option<Arc<Revision>> {
        let open = state.open.get(uri)?;
        let make = || {
            Arc::new(Revision {
                uri: uri.clone(),
                version: open.version,
                buffer: open.buffer.clone(),
                notation: open.notation,
                was_schema: open.was_schema,
                workspace: self.workspace(state),
                client: state.client.clone(),
                settings: state.settings.clone(),
                cache: Default::default(),
            })
        };
        let revision = open.revision.clone().unwrap_or_else(make);
        Some(state.open.get_mut(uri)?.revision.insert(revision).clone())
    }

    fn workspace(self: &Arc<Self>, state: &State) -> Workspace {
        let documents = Arc::downgrade(self);
        let mut workspace = Workspace::new(state.client.folders.clone(), self.forced_profile);
        workspace.default_profile = state.settings.profile();
        workspace.parsed_configs = self.configs.clone();
        workspace.source_parts = state.source_parts.clone();
        workspace.buffers = Some(Arc::new(move |path| documents.upgrade()?.text_of(path)));
        workspace
    }

    fn text_of(&self, path: &Path) -> Option<Text> {
        let rope = self.state().open.values().find(|open| open.path.as_deref() == Some(path))?.buffer.rope.clone();
        Some(Text::new(String::from(rope)))
    }

    /// Waits for a document that needs diagnostics, but no longer than `patience`.
    pub fn next_job(self: &Arc<Self>, patience: Duration) -> Option<Job> {
        let waited = self.has_work.wait_timeout_while(self.state(), patience, |state| state.outdated.is_empty());
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let uri = state.outdated.shift_remove_index(0)?;
        let Some(revision) = self.revision(&mut state, &uri) else { return Some(Job::Clear(uri)) };
        Some(Job::Publish { revision, changes: state.open.get_mut(&uri)?.changes.replace(Vec::new()) })
    }

    /// Notes what an analysis depended on. Call it before the client hears of the result, or a
    /// change that the client makes in reply could go unnoticed.
    pub fn analysed(&self, revision: &Revision) {
        let (analysis, path) = (revision.analysis(), path_of(&revision.uri));
        let configs =
            path.iter().flat_map(|path| path.ancestors().skip(1)).map(|folder| folder.join(config::FILE_NAME));
        let dependencies = analysis.into_iter().flat_map(|analysis| analysis.dependencies.iter().cloned());
        let watched = configs.chain(dependencies).map(Stamp::of).collect();
        let is_part_of_source = path.is_some_and(|path| revision.workspace.is_part_of_source(&path));
        if let Some(open) = self.state().open.get_mut(&revision.uri) {
            (open.watched, open.was_schema, open.was_part_of_source) = (watched, analysis.is_some(), is_part_of_source);
        }
    }
}

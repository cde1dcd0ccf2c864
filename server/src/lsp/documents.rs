//! The open documents, and which of them need new diagnostics.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::client::Client;
use super::code::{Editor, OpenProgram, Projects};
use super::diagnostics::Shown;
use super::paths::path_of;
use super::positions::{Buffer, Change};
use super::revision::{Kind, Revision};
use super::settings::{Scopes, Settings};
use crate::project::files::{Stamp, Text};
use crate::project::{ParsedConfigs, SourceParts, Workspace, config};
use schema_lsp_core::provider::Profile;

/// Past this, a document's analysis takes long enough for the others to notice.
const SMALLEST_LARGE_DOCUMENT: usize = 2 << 20;

pub struct Documents {
    forced_profile: Option<&'static Profile>,
    configs: ParsedConfigs,
    pub projects: Arc<Projects>,
    state: Mutex<State>,
    has_work: [Condvar; Lane::ALL.len()],
    refresh_views: Box<dyn Fn(Arc<Client>) + Send + Sync>,
}

/// Each has a thread of its own, so that neither a huge file nor the reading of a project holds up the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Usual,
    Large,
    Code,
}

impl Lane {
    pub const ALL: [Self; 3] = [Self::Usual, Self::Large, Self::Code];
}

#[derive(Default)]
struct State {
    client: Arc<Client>,
    scopes: Scopes,
    open: FxHashMap<Url, Open>,
    /// Counts the edits of all documents.
    edits: u64,
    /// A document is here once however often it changed, so a burst of edits costs one analysis.
    outdated: IndexSet<Url>,
    /// By lane. A document that changes lanes must not overtake itself.
    under_way: [Option<Url>; Lane::ALL.len()],
    /// Kept through the edits of one document, whose own text has no say in whether it is a part.
    source_parts: SourceParts,
    /// Which one, until `look_at_sources` has found what its edits mean for the others.
    last_touched: Option<Url>,
}

struct Open {
    path: Option<PathBuf>,
    buffer: Buffer,
    version: i32,
    /// The count of edits at its latest. Unlike a version, it never repeats.
    edit: u64,
    kind: Kind,
    was_schema: bool,
    /// Made on demand, and dropped when anything that it rests on changes.
    revision: Option<Arc<Revision>>,
    last_parsed: Arc<Mutex<Vec<Shown>>>,
    /// Since the publisher last took this document.
    changes: Vec<Change>,
    /// The files that its findings depend on, as they were then.
    watched: Vec<Stamp>,
    was_part_of_source: bool,
}

pub enum Job {
    Publish {
        revision: Arc<Revision>,
        /// The findings of the last version that parsed, which stay while the text does not.
        last_parsed: Arc<Mutex<Vec<Shown>>>,
        changes: Vec<Change>,
    },
    Clear(Url),
}

impl State {
    fn lane_of(&self, uri: &Url) -> Lane {
        match self.open.get(uri) {
            Some(Open { kind: Kind::Code(_), .. }) => Lane::Code,
            Some(open) if open.buffer.rope.len_bytes() >= SMALLEST_LARGE_DOCUMENT => Lane::Large,
            _ => Lane::Usual,
        }
    }

    fn next_in(&self, lane: Lane) -> Option<usize> {
        let is_free = |uri: &Url| self.under_way.iter().flatten().all(|other| other != uri);
        self.outdated.iter().position(|uri| self.lane_of(uri) == lane && is_free(uri))
    }
}

impl Documents {
    /// `refresh_views` asks the client to fetch hints and lenses again.
    pub fn new(
        forced_profile: Option<&'static Profile>,
        refresh_views: impl Fn(Arc<Client>) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new_cyclic(|this: &Weak<Self>| Self {
            forced_profile,
            configs: ParsedConfigs::default(),
            projects: Projects::new(this.clone()),
            state: Mutex::default(),
            has_work: Default::default(),
            refresh_views: Box::new(refresh_views),
        })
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

    pub fn scopes(&self) -> Scopes {
        self.state().scopes.clone()
    }

    pub fn change_scopes(&self, change: impl FnOnce(&mut Scopes)) {
        let mut state = self.state();
        let before = state.scopes.clone();
        change(&mut state.scopes);
        let has_changed = state.scopes != before;
        drop(state);
        self.outdate_unasked(|_| has_changed);
    }

    pub fn open(&self, item: TextDocumentItem) {
        let (mut state, path) = (self.state(), path_of(&item.uri));
        let (_, folders) = state.scopes.around(path.as_deref());
        state.edits += 1;
        let open = Open {
            kind: Kind::of(&item, &folders),
            path,
            buffer: Buffer::new(&item.text, state.client.encoding),
            version: item.version,
            edit: state.edits,
            was_schema: false,
            revision: None,
            last_parsed: Arc::default(),
            changes: Vec::new(),
            watched: Vec::new(),
            was_part_of_source: false,
        };
        state.open.insert(item.uri.clone(), open);
        state.source_parts = SourceParts::default();
        self.touched(state, item.uri);
    }

    pub fn change(&self, uri: Url, version: i32, events: &[TextDocumentContentChangeEvent]) {
        let mut state = self.state();
        state.edits += 1;
        let edit = state.edits;
        let Some(open) = state.open.get_mut(&uri) else { return };
        open.changes.extend(events.iter().map(|event| open.buffer.change(event.range, &event.text)));
        (open.version, open.edit, open.revision) = (version, edit, None);
        self.touched(state, uri);
    }

    pub fn close(&self, uri: Url) {
        let mut state = self.state();
        let was_code = state.open.remove(&uri).is_some_and(|open| matches!(open.kind, Kind::Code(_)));
        self.touched(state, uri);
        // Its unsaved text is gone.
        self.outdate_programs(&|_| was_code);
    }

    /// Queues a document, and then those that refer to it.
    fn touched(&self, mut state: MutexGuard<'_, State>, uri: Url) {
        let path = (state.open.len() > usize::from(state.open.contains_key(&uri))).then(|| path_of(&uri)).flatten();
        if state.last_touched.replace(uri.clone()).is_some_and(|last| last != uri) {
            state.source_parts = SourceParts::default();
        }
        state.outdated.insert(uri);
        drop(state);
        self.outdate(|open| open.watched.iter().any(|watched| Some(&watched.path) == path.as_ref()));
    }

    /// Returns whether it queued any.
    fn outdate(&self, is_affected: impl Fn(&Open) -> bool) -> bool {
        let mut guard = self.state();
        let state = &mut *guard;
        let mut is_any = false;
        for (uri, open) in state.open.iter_mut().filter(|(_, open)| is_affected(open)) {
            open.revision = None;
            state.outdated.insert(uri.clone());
            is_any = true;
        }
        self.wake_lanes(guard);
        is_any
    }

    /// For a change that the client did not make in these documents, and so would not ask about.
    fn outdate_unasked(&self, is_affected: impl Fn(&Open) -> bool) {
        if self.outdate(is_affected) {
            (self.refresh_views)(self.client());
        }
    }

    fn wake_lanes(&self, state: MutexGuard<'_, State>) {
        let needed = Lane::ALL.map(|lane| state.next_in(lane).is_some());
        drop(state);
        self.has_work.iter().zip(needed).filter(|(_, is_needed)| *is_needed).for_each(|(lane, _)| lane.notify_one());
    }

    /// Queues the documents whose config or referenced files changed on disk. Not every client can watch files for us.
    pub fn look_at_disk(&self) {
        self.outdate_unasked(|open| open.watched.iter().any(Stamp::is_outdated));
    }

    /// Queues the documents that a source has begun or ceased to refer to.
    pub fn look_at_sources(self: &Arc<Self>) {
        let source_parts = self.state().source_parts.clone();
        let has_changed_on_disk = source_parts.has_changed_on_disk();
        let mut state = self.state();
        if state.last_touched.take().is_none() && !has_changed_on_disk {
            return;
        }
        state.source_parts = SourceParts::default();
        let (workspace, _) = self.workspace(&state, None);
        let data = state.open.values().filter(|open| matches!(open.kind, Kind::Data(_)));
        let mut paths: FxHashSet<PathBuf> = data.filter_map(|open| open.path.clone()).collect();
        // Reading a source asks for its unsaved text.
        drop(state);
        paths.retain(|path| workspace.is_part_of_source(path));
        self.outdate_unasked(|open| {
            open.was_part_of_source != open.path.as_ref().is_some_and(|path| paths.contains(path))
        });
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
            let (workspace, settings) = self.workspace(state, open.path.as_deref());
            Arc::new(Revision {
                uri: uri.clone(),
                version: open.version,
                edit: open.edit,
                buffer: open.buffer.clone(),
                kind: open.kind.clone(),
                was_schema: open.was_schema,
                workspace,
                projects: self.projects.clone(),
                client: state.client.clone(),
                settings,
                cache: Default::default(),
            })
        };
        let revision = open.revision.clone().unwrap_or_else(make);
        Some(state.open.get_mut(uri)?.revision.insert(revision).clone())
    }

    fn workspace(self: &Arc<Self>, state: &State, file: Option<&Path>) -> (Workspace, Arc<Settings>) {
        let (documents, (settings, folders)) = (Arc::downgrade(self), state.scopes.around(file));
        let mut workspace = Workspace::new(folders, self.forced_profile);
        workspace.default_profile = settings.profile();
        workspace.parsed_configs = self.configs.clone();
        workspace.source_parts = state.source_parts.clone();
        workspace.buffers = Some(Arc::new(move |path| documents.upgrade()?.text_of(path)));
        (workspace, settings)
    }

    fn text_of(&self, path: &Path) -> Option<Text> {
        let rope = self.state().open.values().find(|open| open.path.as_deref() == Some(path))?.buffer.rope.clone();
        Some(Text::new(String::from(rope)))
    }

    /// Ends the lane's last job, and waits for a document that needs diagnostics, but no longer than `patience`.
    pub fn next_job(self: &Arc<Self>, lane: Lane, patience: Duration) -> Option<Job> {
        let mut state = self.state();
        if state.under_way[lane as usize].take().is_some_and(|uri| state.outdated.contains(&uri)) {
            self.wake_lanes(state);
            state = self.state();
        }
        let waited = self.has_work[lane as usize].wait_timeout_while(state, patience, |it| it.next_in(lane).is_none());
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let position = state.next_in(lane)?;
        let uri = state.outdated.shift_remove_index(position)?;
        state.under_way[lane as usize] = Some(uri.clone());
        let Some(revision) = self.revision(&mut state, &uri) else { return Some(Job::Clear(uri)) };
        let open = state.open.get_mut(&uri)?;
        Some(Job::Publish {
            revision,
            last_parsed: open.last_parsed.clone(),
            changes: std::mem::take(&mut open.changes),
        })
    }

    /// Notes what an analysis depended on. Call it before the client hears of the result, or a
    /// change that the client makes in reply could go unnoticed.
    pub fn analysed(&self, revision: &Revision) {
        let (analysis, path) = (revision.analysis(), path_of(&revision.uri));
        let configs =
            path.iter().flat_map(|path| path.ancestors().skip(1)).map(|folder| folder.join(config::FILE_NAME));
        let dependencies = analysis.into_iter().flat_map(|analysis| analysis.dependencies.iter().cloned());
        let of_models =
            revision.kind.program().into_iter().flat_map(|it| revision.workspace.files_of_model_sources(it));
        let watched = configs
            .chain(dependencies)
            .chain(of_models.filter(|file| Some(file) != path.as_ref()))
            .map(Stamp::of)
            .collect();
        let is_data = matches!(revision.kind, Kind::Data(_));
        let is_part_of_source = path.is_some_and(|path| is_data && revision.workspace.is_part_of_source(&path));
        if let Some(open) = self.state().open.get_mut(&revision.uri) {
            (open.watched, open.was_schema, open.was_part_of_source) = (watched, analysis.is_some(), is_part_of_source);
        }
    }
}

impl Editor for Documents {
    fn programs(&self) -> Vec<OpenProgram> {
        let program = |(uri, open): (&Url, &Open)| {
            let path = open.kind.program()?.to_owned();
            Some(OpenProgram { uri: uri.clone(), path, edit: open.edit, text: open.buffer.rope.clone() })
        };
        self.state().open.iter().filter_map(program).collect()
    }

    fn outdate_programs(&self, is_affected: &dyn Fn(&Path) -> bool) {
        self.outdate_unasked(|open| open.kind.program().is_some_and(is_affected));
    }
}

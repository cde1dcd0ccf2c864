//! One project's index, kept in step with the open documents and the disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use schema_lsp_code::{Difference, Index, Language, Project, Report, Unread};

use super::disk::Disk;
use super::{OpenProgram, locked, threads};
use crate::project::{Workspace, config, discover, files};

/// The entries of folders that are walked for one project. Past them, only open files and their imports are read.
const MOST_ENTRIES: usize = 500_000;
/// The same beside a file that is in no project, such as one in the home folder.
const MOST_ENTRIES_OUTSIDE_PROJECT: usize = 5_000;

pub struct LiveProject {
    pub root: PathBuf,
    most_entries: usize,
    disk: Disk,
    /// `None` before the first update.
    state: Mutex<Option<State>>,
}

struct State {
    index: Index<'static>,
    layout: Arc<Layout>,
    /// The open documents that the index has taken in.
    open: FxHashMap<PathBuf, Taken>,
}

struct Taken {
    edit: u64,
    /// Why the index has an earlier text.
    fault: Option<Unread>,
}

#[derive(PartialEq)]
struct Layout {
    /// In the order of their bytes.
    programs: Vec<PathBuf>,
    /// With when each was written.
    configs: Vec<(PathBuf, SystemTime)>,
}

/// What the index says about one file.
pub struct Update {
    pub report: Report,
    /// For each file, the one that counts comes first.
    pub open: Vec<OpenProgram>,
    /// The file does not parse, so the report is on its last text that did.
    pub fault: Option<Unread>,
}

impl LiveProject {
    pub fn new(root: PathBuf, workspace: &Workspace) -> Arc<Self> {
        let is_project = workspace.folders.contains(&root)
            || files::repository_of(&root).is_some()
            || root.join(config::FILE_NAME).exists();
        let most_entries = if is_project { MOST_ENTRIES } else { MOST_ENTRIES_OUTSIDE_PROJECT };
        Arc::new(Self { root, most_entries, disk: Disk::default(), state: Mutex::default() })
    }

    /// `open` is asked once no other update is under way, so that the index never goes back to an older text.
    pub fn update(
        &self,
        file: &Path,
        workspace: &Workspace,
        open: impl FnOnce() -> Vec<OpenProgram>,
    ) -> (Difference, Update) {
        let mut state = locked(&self.state);
        let state = state.get_or_insert_with(|| {
            let layout = self.layout();
            let index = Index::new(Project::new(self.root.clone(), layout.programs.clone(), self.disk.clone()));
            State { index, layout: layout.into(), open: FxHashMap::default() }
        });
        let mut open = open();
        open.retain(|program| program.path.starts_with(&self.root));
        // Of two documents for one file, as with a link and its target, the one that was edited last counts.
        open.sort_unstable_by(|one, other| (one.path.as_os_str(), other.edit).cmp(&(other.path.as_os_str(), one.edit)));
        let latest: Vec<_> = open.chunk_by(|one, other| one.path == other.path).map(|same| &same[0]).collect();
        self.take_in(state, &latest, workspace);
        let difference = threads::in_parallel(|| state.index.update(&|path| workspace.settings_of_sites(path)));
        let fault = state.open.get(file).and_then(|taken| taken.fault.clone());
        (difference, Update { report: state.index.report_on(file), open, fault })
    }

    pub fn with_index<R>(&self, work: impl FnOnce(&Index<'_>) -> Option<R>) -> Option<R> {
        work(&locked(&self.state).as_ref()?.index)
    }

    fn take_in(&self, state: &mut State, open: &[&OpenProgram], workspace: &Workspace) {
        let is_closed = |path: &PathBuf, _: &mut Taken| open.iter().all(|program| program.path != *path);
        let mut came_or_went: Vec<PathBuf> = state.open.extract_if(is_closed).map(|(path, _)| path).collect();
        for closed in &came_or_went {
            self.disk.set_unsaved(closed, None);
            state.index.forget(closed);
        }
        for OpenProgram { path, edit, text, .. } in open {
            let earlier = state.open.get(path).map(|taken| taken.edit);
            if earlier == Some(*edit) {
                continue;
            }
            self.disk.set_unsaved(path, Some(text.into()));
            let fault = earlier.and_then(|_| state.index.edit(path));
            if earlier.is_none() {
                state.index.forget(path);
                came_or_went.push(path.clone());
            }
            state.open.insert(path.clone(), Taken { edit: *edit, fault });
        }
        if came_or_went.iter().any(|path| !state.layout.has(path)) {
            state.start_over(workspace);
        }
    }

    /// Returns whether anything has changed. The next update reads it.
    pub fn look_at_disk(&self) -> bool {
        let Some(known) = locked(&self.state).as_ref().map(|state| state.layout.clone()) else { return false };
        let (layout, mut changed) = (self.layout(), self.disk.take_changed_files());
        let is_manifest = |path: &PathBuf| Language::of(path).is_none();
        let has_moved = self.disk.has_other_entries() || layout != *known || changed.iter().any(is_manifest);
        let mut state = locked(&self.state);
        let Some(state) = state.as_mut() else { return false };
        changed.retain(|path| !state.open.contains_key(path));
        changed.iter().for_each(|path| state.index.forget(path));
        if has_moved {
            state.layout = layout.into();
            state.start_over(&Workspace::default());
        }
        has_moved || !changed.is_empty()
    }

    fn layout(&self) -> Layout {
        let (workspace, (mut programs, inner)) =
            (Workspace::default(), discover::programs_and_configs_in(&self.root, self.most_entries));
        let outer = self.root.ancestors().map(|folder| folder.join(config::FILE_NAME));
        let dated = |path: PathBuf| path.metadata().and_then(|it| it.modified()).ok().map(|time| (path, time));
        let configs: Vec<_> = outer.chain(inner).filter_map(dated).collect();
        if !configs.is_empty() {
            programs.retain(|path| !workspace.settings_of_code(path).is_excluded);
        }
        Layout { programs, configs }
    }
}

impl State {
    /// An open file is read even if git ignores it or it was never saved, unless the config excludes it.
    fn start_over(&mut self, workspace: &Workspace) {
        let open = self.open.keys().filter(|path| !workspace.settings_of_code(path).is_excluded);
        self.index.start_over(self.layout.programs.iter().chain(open).cloned().collect());
    }
}

impl Layout {
    fn has(&self, program: &Path) -> bool {
        self.programs.binary_search_by(|other| other.as_os_str().cmp(program.as_os_str())).is_ok()
    }
}

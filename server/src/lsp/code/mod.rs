//! The projects of the open Python and TypeScript files. Each has an index that follows the edits and the disk.

mod disk;
mod live;
mod threads;
mod view;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use ropey::Rope;
use rustc_hash::FxHashMap;
use schema_lsp_code::Difference;
use schema_lsp_core::stack;
use tower_lsp::lsp_types::Url;

use crate::project::{Workspace, files};
use live::LiveProject;
pub use threads::enlist_helpers;
pub use view::{CodeSchema, CodeView, Locator, span_of};

const SHORTEST_REST: Duration = Duration::from_millis(500);
/// After a look at the disk, the wait is this many times as long as the look took.
const REST_FACTOR: u32 = 100;

/// What the projects need from the open documents.
pub trait Editor: Send + Sync {
    fn programs(&self) -> Vec<OpenProgram>;

    /// Has their diagnostics published anew.
    fn outdate_programs(&self, is_affected: &dyn Fn(&Path) -> bool);
}

pub struct OpenProgram {
    pub uri: Url,
    pub path: PathBuf,
    pub edit: u64,
    pub text: Rope,
}

/// The root and the default profile, since two of the editor's folders may be in one repository.
type Key = (PathBuf, Option<&'static str>);

pub struct Projects {
    editor: Weak<dyn Editor>,
    live: Mutex<FxHashMap<Key, Arc<LiveProject>>>,
    /// Wakes the thread that looks at the disk, which starts with the first project.
    watcher: OnceLock<SyncSender<()>>,
    /// What the last update left behind, until nobody waits for it to be freed.
    litter: Mutex<Option<Difference>>,
}

impl Projects {
    pub fn new(editor: Weak<dyn Editor>) -> Arc<Self> {
        Arc::new(Self { editor, live: Mutex::default(), watcher: OnceLock::new(), litter: Mutex::default() })
    }

    /// Brings the file's project up to date with all the open documents. `edit` is the one of this file that is meant.
    pub fn view(self: &Arc<Self>, path: &Path, edit: u64, workspace: &Workspace) -> CodeView {
        let root = root_of(path, workspace);
        let key = (root.clone(), workspace.default_profile.map(|profile| profile.name));
        let project = locked(&self.live).entry(key).or_insert_with(|| LiveProject::new(root, workspace)).clone();
        self.watcher.get_or_init(|| self.start_watching());
        let editor = self.editor.upgrade();
        let (difference, update) =
            project.update(path, workspace, || editor.iter().flat_map(|editor| editor.programs()).collect());
        if let Some(editor) = editor {
            editor.outdate_programs(&|other| other != path && difference.concerns(other));
        }
        *locked(&self.litter) = Some(difference);
        CodeView::new(project, update, path, edit, workspace)
    }

    pub fn free_litter(&self) {
        locked(&self.litter).take();
    }

    /// For when the client says that files have changed.
    pub fn look_at_disk_soon(&self) {
        if let Some(watcher) = self.watcher.get() {
            watcher.try_send(()).ok();
        }
    }

    fn start_watching(self: &Arc<Self>) -> SyncSender<()> {
        let ((sender, wakings), projects) = (mpsc::sync_channel(1), self.clone());
        let watch = move || {
            let mut rest = SHORTEST_REST;
            while wakings.recv_timeout(rest) != Err(RecvTimeoutError::Disconnected) {
                let start = Instant::now();
                projects.look_at_disk();
                rest = SHORTEST_REST.max(start.elapsed() * REST_FACTOR);
            }
        };
        if let Err(error) = std::thread::Builder::new().stack_size(stack::BYTES).spawn(watch) {
            tracing::error!("changes to code on disk will go unnoticed: {error}");
        }
        sender
    }

    fn look_at_disk(&self) {
        let Some(editor) = self.editor.upgrade() else { return };

        // Opening a file again reads its project anew, which takes little longer than checking what has changed.
        let mut live = locked(&self.live);
        let open = editor.programs();
        live.retain(|(root, _), _| open.iter().any(|program| program.path.starts_with(root)));
        let projects: Vec<_> = live.values().cloned().collect();
        drop(live);
        for project in projects.iter().filter(|project| project.look_at_disk()) {
            editor.outdate_programs(&|path| path.starts_with(&project.root));
        }
    }
}

/// A submodule belongs to the repository that the editor has open, as it does for `--check` in that.
fn root_of(file: &Path, workspace: &Workspace) -> PathBuf {
    let folder = workspace.folders.first().filter(|folder| file.starts_with(folder));
    let repository = folder.and_then(|folder| files::repository_of(folder));
    repository.map_or_else(|| workspace.code_root(file.parent().unwrap_or(file)), Path::to_owned)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

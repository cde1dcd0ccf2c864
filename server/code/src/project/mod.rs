//! The files of one project: their modules, where an import leads, and which versions of its packages it has.

mod manifests;
mod node_imports;
mod python_imports;
mod version;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use schema_lsp_core::syntax::{Document, Node, Notation};

pub use manifests::Package;
pub use python_imports::PythonModule;
pub use version::{Version, Versions};

use crate::program::{Language, Module};

/// Where texts come from: the disk, or an editor's buffers over it.
pub trait Files: Send + Sync {
    fn read(&self, path: &Path) -> Option<Arc<String>>;

    /// Each name in a folder, with whether it is a folder too.
    fn list(&self, folder: &Path) -> Vec<(String, bool)>;
}

impl<T: Files> Files for &T {
    fn read(&self, path: &Path) -> Option<Arc<String>> {
        T::read(self, path)
    }

    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        T::list(self, folder)
    }
}

/// It reads each file once, until it is told to forget it. All paths are absolute.
pub struct Project<'f> {
    /// Nothing outside this folder is read.
    root: PathBuf,
    /// The files that are searched for sites and callers, in the order of their bytes.
    pub sources: Vec<PathBuf>,
    files: Box<dyn Files + 'f>,
    known: Known,
}

#[derive(Default)]
struct Known {
    texts: Memo<PathBuf, Option<Arc<String>>>,
    modules: Memo<PathBuf, Option<Arc<Module>>>,
    listings: Memo<PathBuf, Arc<FxHashMap<String, bool>>>,
    json_files: Memo<PathBuf, Option<Node>>,
    versions: Memo<(PathBuf, Package), Option<Versions>>,
    locked: Memo<(PathBuf, Package), Vec<Versions>>,
    node_imports: Memo<(PathBuf, String), Option<PathBuf>>,
    python_imports: Memo<(PathBuf, String), Option<PythonModule>>,
    workspace_packages: Memo<PathBuf, Arc<FxHashMap<String, PathBuf>>>,
    python_packages: OnceLock<FxHashMap<String, Vec<PathBuf>>>,
}

impl<'f> Project<'f> {
    pub fn new(root: PathBuf, sources: Vec<PathBuf>, files: impl Files + 'f) -> Self {
        Self { root, sources: in_order(sources), files: Box::new(files), known: Known::default() }
    }

    pub(crate) fn position_of(&self, source: &Path) -> Option<usize> {
        self.sources.binary_search_by(|other| other.as_os_str().cmp(source.as_os_str())).ok()
    }

    /// The file's module, if anything has asked for it.
    pub(crate) fn parsed(&self, path: &Path) -> Option<Arc<Module>> {
        self.known.modules.0.lock().unwrap_or_else(PoisonError::into_inner).get(path)?.get()?.clone()
    }

    /// Returns what [`Self::module`] gave for the file, if it was asked.
    pub(crate) fn forget(&mut self, path: &Path) -> Option<Option<Arc<Module>>> {
        self.known.texts.take(path);
        self.known.modules.take(path)
    }

    pub(crate) fn restore(&mut self, module: Arc<Module>) {
        self.forget(&module.path);
        self.known.texts.get(module.path.clone(), || Some(module.text.clone()));
        self.known.modules.get(module.path.clone(), || Some(module));
    }

    /// Forgets which files there are, where imports lead and which versions packages have.
    pub(crate) fn forget_layout(&mut self, sources: Vec<PathBuf>) {
        let Known { texts, modules, .. } = std::mem::take(&mut self.known);
        (self.sources, self.known) = (in_order(sources), Known { texts, modules, ..Known::default() });
    }

    pub(crate) fn text(&self, path: &Path) -> Option<Arc<String>> {
        self.known.texts.get(path.to_owned(), || self.files.read(path))
    }

    pub(crate) fn module(&self, path: &Path) -> Option<Arc<Module>> {
        self.known
            .modules
            .get(path.to_owned(), || Some(Arc::new(Module::parse(path, self.text(path)?, Language::of(path)?))))
    }

    /// Those that were asked for and could not be read, in order.
    pub(crate) fn faulty_modules(&self) -> Vec<Arc<Module>> {
        let modules = self.known.modules.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut faulty: Vec<_> =
            modules.values().filter_map(|cell| cell.get()?.clone()).filter(|it| it.fault.is_some()).collect();
        faulty.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        faulty
    }

    pub(crate) fn is_test(&self, path: &Path) -> bool {
        let mut names = path.strip_prefix(&self.root).unwrap_or(path).iter().filter_map(|name| name.to_str());
        names.any(|name| {
            matches!(name, "test" | "tests" | "__tests__")
                || name.starts_with("test_")
                || name.contains(".test.")
                || name.contains(".spec.")
        })
    }

    fn listing(&self, folder: &Path) -> Arc<FxHashMap<String, bool>> {
        let list = || if folder.starts_with(&self.root) { self.files.list(folder) } else { Vec::new() };
        self.known.listings.get(folder.to_owned(), || Arc::new(list().into_iter().collect()))
    }

    /// `None` if there is no such entry.
    fn is_folder(&self, path: &Path) -> Option<bool> {
        if path == self.root {
            return Some(true);
        }
        self.listing(path.parent()?).get(path.file_name()?.to_str()?).copied()
    }

    fn has_file(&self, path: &Path) -> bool {
        self.is_folder(path) == Some(false)
    }

    fn text_if_present(&self, path: &Path) -> Option<Arc<String>> {
        self.has_file(path).then(|| self.text(path))?
    }

    fn json(&self, path: &Path) -> Option<Node> {
        let notation = if path.extension().is_some_and(|it| it == "yaml") { Notation::Yaml } else { Notation::Jsonc };
        let parse = || Some(Document::parse("", self.text_if_present(path)?, notation).ok()?.main.root.clone());
        self.known.json_files.get(path.to_owned(), parse)
    }

    /// The folder and those above it, as far as the root.
    fn folders_around<'p>(&'p self, folder: &'p Path) -> impl Iterator<Item = &'p Path> + Clone {
        folder.ancestors().take_while(|ancestor| ancestor.starts_with(&self.root))
    }
}

fn in_order(mut sources: Vec<PathBuf>) -> Vec<PathBuf> {
    sources.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    sources.dedup_by(|one, other| one.as_os_str() == other.as_os_str());
    sources
}

/// Works each value out once, whichever thread asks first.
struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(work_out).clone()
    }
}

impl<V: Clone> Memo<PathBuf, V> {
    fn take(&mut self, path: &Path) -> Option<V> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).remove(path)?.get().cloned()
    }
}

/// `folder` and a relative path, with its `.` and `..` resolved.
fn joined(folder: &Path, relative: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for segment in relative.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path
}

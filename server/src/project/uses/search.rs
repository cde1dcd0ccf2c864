//! Finds the files that refer to a file. That takes reading the whole project, so it is done once, and on demand.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::UsesByFile;
use crate::project::{Workspace, discover, files, links};
use schema_lsp_core::syntax::Keyword::{Draft4Id, Id};
use schema_lsp_core::syntax::{Notation, ParsedFile};

/// A quick search gives up on a project with more entries than this, or more bytes of candidates.
const QUICK_ENTRIES: usize = 200;
const QUICK_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Effort {
    #[default]
    None,
    Quick,
    Thorough,
}

/// By default, nothing is searched.
#[derive(Default)]
pub struct UseSearch {
    effort: Effort,
    /// The files of the run, which count even where a walk would not go.
    named: Arc<FxHashSet<PathBuf>>,
    among_named: OnceLock<Referrers>,
    by_project: Memo<Arc<Referrers>>,
    project_by_folder: Memo<PathBuf>,
    by_user: Memo<Option<Arc<UsesByFile>>>,
}

/// Each value is worked out once, while other threads work on others.
struct Memo<T>(Mutex<FxHashMap<PathBuf, Arc<OnceLock<T>>>>);

#[derive(Default)]
struct Referrers {
    /// By the real path that they refer to.
    by_file: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// By an address that is no relative path.
    by_address: FxHashMap<String, Vec<PathBuf>>,
}

pub(super) struct Users {
    pub real_path: PathBuf,
    /// The files whose references lead to it, directly or not.
    pub paths: Vec<PathBuf>,
    /// Another file refers to its `$id`, which only a validator that has been given both can follow.
    pub is_named_by_id: bool,
}

impl UseSearch {
    /// For fixing.
    pub fn thorough(named: Vec<PathBuf>) -> Self {
        Self { effort: Effort::Thorough, named: Arc::new(named.into_iter().collect()), ..Self::default() }
    }

    /// For a report, which only says whether a fix is safe: small projects are searched, and no others.
    pub fn quick(named: impl ExactSizeIterator<Item = PathBuf>) -> Self {
        if named.len() > QUICK_ENTRIES {
            return Self::default();
        }
        Self { effort: Effort::Quick, named: Arc::new(named.collect()), ..Self::default() }
    }

    pub(in crate::project) fn afresh(&self) -> Self {
        Self { effort: self.effort, named: self.named.clone(), ..Self::default() }
    }

    pub(super) fn remembered(
        &self,
        user: &Path,
        work: impl FnOnce() -> Option<Arc<UsesByFile>>,
    ) -> Option<Arc<UsesByFile>> {
        self.by_user.get(user, work)
    }

    fn can_afford<'p>(&self, files: impl Iterator<Item = &'p PathBuf>) -> bool {
        let length = |path: &PathBuf| path.metadata().map_or(0, |metadata| metadata.len());
        self.effort == Effort::Thorough || files.map(length).sum::<u64>() <= QUICK_BYTES
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, key: &Path, work: impl FnOnce() -> T) -> T {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default().clone();
        cell.get_or_init(work).clone()
    }
}

impl Workspace {
    /// `None` where nothing is searched.
    pub(super) fn users_of(&self, path: &Path, source: &ParsedFile) -> Option<Users> {
        let search = Some(&self.use_search).filter(|search| search.effort != Effort::None)?;
        let folder = path.parent()?;
        let root = search.project_by_folder.get(folder, || self.outermost_root(folder));
        let in_project = search.by_project.get(&root, || Arc::new(self.referrers_in(&root)));
        let among_named = search.among_named.get_or_init(|| self.referrers_among(Vec::from_iter(&*search.named)));
        let indexes = [&*in_project, among_named];

        let real_path = self.real_path(path);
        let is_another_file = |user: &&PathBuf| self.real_path(user) != real_path;
        let (mut users, mut pending) = (FxHashSet::default(), vec![real_path.clone()]);
        while let Some(used) = pending.pop() {
            let direct = indexes.iter().filter_map(|index| index.by_file.get(&used)).flatten();
            let new = direct.filter(is_another_file).filter(|user| users.insert(*user));
            pending.extend(new.map(|user| self.real_path(user)));
        }
        let id = source.root.text(Id).or(source.root.text(Draft4Id)).map(address_of);
        let by_id = indexes.iter().filter_map(|index| index.by_address.get(id?));
        let is_named_by_id = by_id.flatten().any(|user| is_another_file(&user));
        Some(Users { paths: users.into_iter().cloned().collect(), is_named_by_id, real_path })
    }

    /// The files with a `$ref` that leads straight into this one. It reads the whole project.
    pub fn files_referring_to(&self, path: &Path) -> Vec<PathBuf> {
        let mut searcher = self.afresh();
        searcher.use_search = UseSearch::thorough(Vec::new());
        let mut referrers = searcher.referrers_in(&self.outermost_root(path.parent().unwrap_or(path)));
        referrers.by_file.remove(&self.real_path(path)).unwrap_or_default()
    }

    /// A file can refer into a subfolder that has a config of its own.
    fn outermost_root(&self, folder: &Path) -> PathBuf {
        let configured = self.configs_around(folder).flatten().last().map(|config| config.root.clone());
        let roots = configured.into_iter().chain(files::repository_of(folder).map(Path::to_owned));
        roots.min_by_key(|root| root.as_os_str().len()).unwrap_or_else(|| self.project_root(folder))
    }

    fn referrers_in(&self, root: &Path) -> Referrers {
        let search = &self.use_search;
        let most = if search.effort == Effort::Thorough { usize::MAX } else { QUICK_ENTRIES };
        let mut entries = discover::walk(root, true);
        let candidates = entries.by_ref().take(most).flatten().filter(|entry| discover::is_candidate(entry, self));
        let files: Vec<PathBuf> = candidates.map(ignore::DirEntry::into_path).collect();
        if entries.next().is_some() {
            return Referrers::default();
        }
        self.referrers_among(files.iter().filter(|path| !search.named.contains(*path)).collect())
    }

    fn referrers_among(&self, mut files: Vec<&PathBuf>) -> Referrers {
        let mut referrers = Referrers::default();
        files.retain(|path| files::notation_of(path) != Some(Notation::JsonLines));
        if !self.use_search.can_afford(files.iter().copied()) {
            return referrers;
        }
        for path in files {
            let Ok(text) = self.read(path) else { continue };
            let references = links::outward_references(path, text.content);
            for address in references.iter().map(|reference| address_of(reference)).collect::<FxHashSet<_>>() {
                let users = match links::target(path, address) {
                    Some(target) => referrers.by_file.entry(self.real_path(&target)).or_default(),
                    None => referrers.by_address.entry(address.to_owned()).or_default(),
                };
                users.push(path.clone());
            }
        }
        referrers
    }
}

fn address_of(reference: &str) -> &str {
    reference.split_once('#').map_or(reference, |(address, _)| address)
}

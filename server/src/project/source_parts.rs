//! The files that a config's sources refer to. Finding them reads every source, so they are kept.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::config::{Config, ConfigError};
use super::files::{self, Stamp, is_inside};
use super::{Workspace, links};

/// By the config's folder. Clones share what has been found.
#[derive(Clone, Default)]
pub struct SourceParts(Arc<Mutex<FxHashMap<PathBuf, Survey>>>);

struct Survey {
    config: Arc<Config>,
    /// The real paths of the sources and their parts.
    files: FxHashSet<PathBuf>,
    /// Of those among them that have other hard links.
    inodes: FxHashSet<(u64, u64)>,
    /// Real paths too.
    provider_files: FxHashSet<PathBuf>,
    /// The files that refer to each part. Real paths again.
    referrers: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// The real paths of the entries of `[generate]`, in their order.
    entries: Vec<(PathBuf, PathBuf)>,
    read: Vec<Stamp>,
}

/// An entry of `[generate]`.
pub(super) struct Listed {
    pub config: Arc<Config>,
    pub source: PathBuf,
    pub output: PathBuf,
}

impl Survey {
    fn listing(&self, real: &Path) -> Vec<Listed> {
        let (mut above, mut pending) = (FxHashSet::from_iter([real]), vec![real]);
        while let Some(part) = pending.pop() {
            let referrers = self.referrers.get(part).into_iter().flatten().map(PathBuf::as_path);
            pending.extend(referrers.filter(|referrer| above.insert(referrer)));
        }
        let entries = self.config.generate.iter().zip(&self.entries);
        entries
            .filter(|(_, (source, output))| output == real || above.contains(&**source))
            .map(|((source, output), _)| Listed::new(&self.config, source, output))
            .collect()
    }
}

impl Listed {
    pub fn new(config: &Arc<Config>, source: &Path, output: &Path) -> Self {
        Self { config: config.clone(), source: source.to_owned(), output: output.to_owned() }
    }
}

impl SourceParts {
    fn surveys(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Survey>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_changed_on_disk(&self) -> bool {
        self.surveys().values().any(|survey| survey.read.iter().any(Stamp::is_outdated))
    }
}

impl Workspace {
    /// The provider file of a source. A nearer config does not hide an outer one's entry.
    pub(super) fn provider_file_of(&self, path: &Path) -> Option<PathBuf> {
        self.configs_around(path.parent()?).flatten().find_map(|config| config.generate.get(path).cloned())
    }

    /// Whether any config above the folder, by either of its names, lists a source.
    pub(super) fn may_hold_sources(&self, folder: &Path) -> bool {
        let lists_sources = |folder| self.configs_around(folder).flatten().any(|config| !config.generate.is_empty());
        let real = self.real_folder(folder);
        lists_sources(folder) || real.as_os_str() != folder.as_os_str() && lists_sources(&real)
    }

    /// Whether a source refers to the file, or is this file under another name.
    pub fn is_part_of_source(&self, path: &Path) -> bool {
        self.belongs_to_source(path) == Ok(true) && self.provider_file_of(path).is_none()
    }

    /// Whether the file is a source or a part of one, by any of its names and in any config above it.
    pub(super) fn belongs_to_source(&self, path: &Path) -> Result<bool, ConfigError> {
        self.ask_surveys(path, |Survey { files, inodes, .. }, real| {
            files.contains(real)
                || !inodes.is_empty() && files::inode(real).is_some_and(|inode| inodes.contains(&inode))
        })
    }

    /// Whether a config lists the file as generated. No fix edits it: that could give a hand-written file the
    /// form of a generated one, which the next run would overwrite.
    pub fn is_provider_file(&self, path: &Path) -> bool {
        self.ask_surveys(path, |survey, real| survey.provider_files.contains(real)) == Ok(true)
    }

    /// The entries of `[generate]` in which the file is the source, a part of it, or the provider file.
    pub(super) fn entries_around(&self, path: &Path) -> Vec<Listed> {
        let (real, mut seen) = (self.real_path(path), FxHashSet::default());
        let folders = path.parent().into_iter().chain(real.parent().filter(|_| real != path));
        let configs = folders.flat_map(|folder| self.configs_around(folder)).flatten();
        configs
            .filter(|config| !config.generate.is_empty() && seen.insert(self.real_folder(&config.root)))
            .flat_map(|config| self.surveyed(&config)[&config.root].listing(&real))
            .collect()
    }

    /// Whether the test holds for the file's real path under any config above it. One with an error leaves that open.
    fn ask_surveys(&self, path: &Path, test: impl Fn(&Survey, &Path) -> bool) -> Result<bool, ConfigError> {
        let (real, mut verdict) = (self.real_path(path), Ok(false));
        let folders = path.parent().into_iter().chain(real.parent().filter(|_| real != path));
        for found in folders.flat_map(|folder| self.configs_around(folder)) {
            match found {
                Ok(config) if config.generate.is_empty() => {}
                Ok(config) if test(&self.surveyed(&config)[&config.root], &real) => return Ok(true),
                Ok(_) => {}
                Err(error) => verdict = Err(error),
            }
        }
        verdict
    }

    /// The surveys, with a current one of this config among them.
    fn surveyed(&self, config: &Arc<Config>) -> MutexGuard<'_, FxHashMap<PathBuf, Survey>> {
        let mut surveys = self.source_parts.surveys();
        if !surveys.get(&config.root).is_some_and(|survey| Arc::ptr_eq(&survey.config, config)) {
            surveys.insert(config.root.clone(), self.survey(config.clone()));
        }
        surveys
    }

    fn survey(&self, config: Arc<Config>) -> Survey {
        let (mut pending, mut read) = (Vec::from_iter(config.generate.keys().cloned()), Vec::new());
        let mut seen = FxHashSet::from_iter(pending.clone());
        let mut referrers: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        while let Some(path) = pending.pop() {
            read.push(Stamp::of(path.clone()));
            let Ok(text) = self.read(&path) else { continue };
            let references = links::outward_references(&path, text.content);
            let targets = FxHashSet::from_iter(references.iter().filter_map(|it| links::target(&path, it)));
            for part in &targets {
                referrers.entry(self.real_path(part)).or_default().push(self.real_path(&path));
            }
            pending
                .extend(targets.into_iter().filter(|part| seen.insert(part.clone()) && is_inside(part, &config.root)));
        }
        let files = seen.iter().map(|path| self.real_path(path)).collect();
        let entries = Vec::from_iter(
            config.generate.iter().map(|(source, output)| (self.real_path(source), self.real_path(output))),
        );
        let provider_files = entries.iter().map(|(_, output)| output.clone()).collect();
        Survey {
            referrers,
            entries,
            config,
            files,
            provider_files,
            inodes: seen.iter().filter_map(|path| files::inode(path)).collect(),
            read,
        }
    }
}

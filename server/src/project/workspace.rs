//! What all the files of one run, or of one editor, have in common.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::SourceParts;
use super::config::{self, Config, ConfigError};
use super::files::{self, Text};
use super::uses::UseSearch;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::rules::Goal;
use schema_lsp_core::syntax::LineColumn;

type FoundConfig = Result<Option<Arc<Config>>, ConfigError>;

type Buffers = Arc<dyn Fn(&Path) -> Option<Text> + Send + Sync>;

/// Configs with the texts that they were parsed from. Workspaces that share these parse a config
/// again only when it has changed.
#[derive(Clone, Default)]
pub struct ParsedConfigs(Arc<Mutex<FxHashMap<PathBuf, ParsedConfig>>>);

type ParsedConfig = (Arc<String>, Arc<Config>);

impl ParsedConfigs {
    fn parse(&self, path: &Path, text: Arc<String>) -> Result<Arc<Config>, ConfigError> {
        // The lock is held while parsing, so that one text has one `Config`.
        let mut parsed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, config)) = parsed.get(path).filter(|(old, _)| *old == text) {
            return Ok(config.clone());
        }
        let config = Arc::new(Config::parse(path, &text)?);
        parsed.insert(path.to_owned(), (text, config.clone()));
        Ok(config)
    }
}

/// A snapshot: a config that changes on disk takes a new workspace.
#[derive(Default)]
pub struct Workspace {
    /// The current folder, or the editor's folders. Relative paths start from the first.
    pub folders: Vec<PathBuf>,
    /// From a flag. It wins over the config.
    pub forced_profile: Option<&'static Profile>,
    /// From an editor's settings. The config wins over it.
    pub default_profile: Option<&'static Profile>,
    /// From a flag. It wins over the config's `strict`.
    pub forces_strict: bool,
    pub goal: Goal,
    /// The editor's texts, which win over the disk.
    pub buffers: Option<Buffers>,
    pub parsed_configs: ParsedConfigs,
    pub source_parts: SourceParts,
    pub use_search: UseSearch,
    /// What a walk has just seen to be regular files, which spares asking again before each is read.
    pub regular_files: FxHashSet<OsString>,
    /// By folder. A `Path` is hashed part by part, which is slower.
    configs: RwLock<FxHashMap<OsString, FoundConfig>>,
    real_folders: RwLock<FxHashMap<PathBuf, PathBuf>>,
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>, forced_profile: Option<&'static Profile>) -> Self {
        Self { folders, forced_profile, ..Self::default() }
    }

    /// A later snapshot: it has forgotten what this one has read.
    pub fn afresh(&self) -> Self {
        Self {
            folders: self.folders.clone(),
            buffers: self.buffers.clone(),
            parsed_configs: self.parsed_configs.clone(),
            source_parts: SourceParts::default(),
            use_search: self.use_search.afresh(),
            regular_files: FxHashSet::default(),
            configs: RwLock::default(),
            real_folders: RwLock::default(),
            ..*self
        }
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        files::without_dots(&self.joined(path))
    }

    /// Absolute, and otherwise spelt as it is.
    pub fn joined(&self, path: &Path) -> PathBuf {
        self.folders.first().map_or_else(|| path.to_owned(), |folder| folder.join(path))
    }

    /// An absolute path with its symbolic links followed. The file need not exist.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return path.canonicalize().unwrap_or_else(|_| path.to_owned());
        };
        let followed = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        followed.unwrap_or_else(|| self.real_folder(folder).join(name))
    }

    pub(super) fn real_folder(&self, folder: &Path) -> PathBuf {
        if let Some(real) = self.real_folders.read().ok().and_then(|folders| folders.get(folder).cloned()) {
            return real;
        }
        let real = self.real_path(folder);
        if let Ok(mut folders) = self.real_folders.write() {
            folders.insert(folder.to_owned(), real.clone());
        }
        real
    }

    /// A path as it is shown: from the first folder where it is in that.
    pub fn display(&self, path: &Path) -> String {
        self.folders.first().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
    }

    pub fn read(&self, path: &Path) -> io::Result<Text> {
        if let Some(text) = self.buffers.as_ref().and_then(|text_of| text_of(path)) {
            return Ok(text);
        }
        if self.regular_files.contains(path.as_os_str()) { Text::read(path) } else { Text::read_regular(path) }
    }

    /// The nearest config in or above an absolute folder.
    pub fn config_for(&self, folder: &Path) -> FoundConfig {
        if let Some(found) = self.configs.read().ok().and_then(|configs| configs.get(folder.as_os_str()).cloned()) {
            return found;
        }
        let path = folder.join(config::FILE_NAME);
        let unreadable =
            |message| ConfigError { path: path.clone(), position: LineColumn { line: 1, column: 1 }, message };
        let found = match self.read(&path) {
            Ok(Text { fault: Some(fault), .. }) if fault.over_limit => Err(unreadable(fault.message)),
            Ok(text) => self.parsed_configs.parse(&path, text.content).map(Some),
            Err(error) if error.kind() != io::ErrorKind::NotFound && path.exists() => {
                Err(unreadable(files::cause(&error)))
            }
            Err(_) => folder.parent().map_or(Ok(None), |parent| self.config_for(parent)),
        };
        if let Ok(mut configs) = self.configs.write() {
            configs.insert(folder.into(), found.clone());
        }
        found
    }

    /// Every config in or above an absolute folder, the nearest first.
    pub(super) fn configs_around(&self, folder: &Path) -> impl Iterator<Item = Result<Arc<Config>, ConfigError>> {
        std::iter::successors(self.config_for(folder).transpose(), |found| {
            let root = found.as_ref().map_or_else(|error| error.path.parent(), |config| Some(&config.root))?;
            self.config_for(root.parent()?).transpose()
        })
    }

    /// The folder outside which nothing is read or written for a file in `folder`: its config's,
    /// else its repository's, else the workspace folder that holds it, else its own.
    pub fn project_root(&self, folder: &Path) -> PathBuf {
        let configured = self.config_for(folder).ok().flatten().map(|config| config.root.clone());
        let repository = || files::repository_of(folder).map(Path::to_owned);
        let open = || self.folders.iter().find(|open| folder.starts_with(open) && open.parent().is_some()).cloned();
        configured.or_else(repository).or_else(open).unwrap_or_else(|| folder.to_owned())
    }
}

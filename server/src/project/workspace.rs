//! What all the files of one run, or of one editor, have in common.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::config::{self, Config, ConfigError};
use super::files::{self, Text};
use crate::profile::Profile;

type FoundConfig = Result<Option<Arc<Config>>, ConfigError>;

/// A snapshot: a config that changes on disk takes a new workspace.
#[derive(Default)]
pub struct Workspace {
    /// The current folder, or the editor's folders. Relative paths start from the first.
    pub folders: Vec<PathBuf>,
    /// From a flag. It wins over the config.
    pub forced_profile: Option<&'static Profile>,
    /// From an editor's settings. The config wins over it.
    pub default_profile: Option<&'static Profile>,
    /// The editor's texts, which win over the disk.
    pub buffers: FxHashMap<PathBuf, Text>,
    configs: RwLock<FxHashMap<PathBuf, FoundConfig>>,
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>, forced_profile: Option<&'static Profile>) -> Self {
        Self { folders, forced_profile, ..Self::default() }
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        files::normalized(&self.folders.first().map_or_else(|| path.to_owned(), |folder| folder.join(path)))
    }

    /// A path as it is shown: from the first folder where it is in that.
    pub fn display(&self, path: &Path) -> String {
        self.folders.first().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).display().to_string()
    }

    pub fn read(&self, path: &Path) -> io::Result<Text> {
        self.buffers.get(path).cloned().map_or_else(|| Text::read(path), Ok)
    }

    /// The nearest config in or above an absolute folder.
    pub fn config_for(&self, folder: &Path) -> FoundConfig {
        if let Some(found) = self.configs.read().ok().and_then(|configs| configs.get(folder).cloned()) {
            return found;
        }
        let path = folder.join(config::FILE_NAME);
        let found = match self.read(&path) {
            Ok(text) => Config::parse(&path, &text.content).map(|config| Some(Arc::new(config))),
            Err(error) if path.exists() => Err(ConfigError {
                path,
                position: crate::syntax::LineColumn { line: 1, column: 1 },
                message: files::cause(&error),
            }),
            Err(_) => folder.parent().map_or(Ok(None), |parent| self.config_for(parent)),
        };
        if let Ok(mut configs) = self.configs.write() {
            configs.insert(folder.to_owned(), found.clone());
        }
        found
    }

    /// The folder outside which nothing is read or written for a file in `folder`: its config's,
    /// else its repository's, else the workspace folder that holds it, else its own.
    pub fn project_root(&self, folder: &Path) -> PathBuf {
        let configured = self.config_for(folder).ok().flatten().map(|config| config.root.clone());
        let repository = || folder.ancestors().find(|ancestor| ancestor.join(".git").exists()).map(Path::to_owned);
        let open = || self.folders.iter().find(|open| folder.starts_with(open) && open.parent().is_some()).cloned();
        configured.or_else(repository).or_else(open).unwrap_or_else(|| folder.to_owned())
    }
}

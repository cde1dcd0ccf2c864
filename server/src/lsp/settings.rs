//! What the client's user has set, for all documents and for each of the editor's folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value as Json;
use tower_lsp::lsp_types::Url;

use super::NAME;
use super::paths::path_of;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::schema::spelling::unknown;

/// `path` is for the plugins alone.
const KEYS: [&str; 5] = ["profile", "hints", "codeLens", "fix", "path"];

#[derive(Clone, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    profile: Option<String>,
    pub hints: bool,
    pub code_lens: bool,
    /// Globs of the files that fix-on-save may touch although they do not say `strict: true`.
    pub fix: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { profile: None, hints: true, code_lens: true, fix: Vec::new() }
    }
}

impl Settings {
    /// Ours among all that a client pushes, either under our name or bare. `None` if they are another server's.
    pub fn among(json: &Json) -> Option<&Json> {
        let is_ours = |members: &serde_json::Map<_, _>| {
            let own = members.keys().filter(|key: &&String| KEYS.contains(&key.as_str())).count();
            let has_sections = members.values().any(Json::is_object);
            own > 0 && (own == members.len() || !has_sections)
        };
        json.get(NAME).or_else(|| json.as_object().is_some_and(is_ours).then_some(json))
    }

    pub fn parse(own: &Json) -> Result<Self, String> {
        // Lua writes an empty table as a list.
        let settings =
            if own.is_object() { Self::deserialize(own).map_err(|error| error.to_string())? } else { Self::default() };
        match &settings.profile {
            Some(name) if Profile::named(name).is_none() => {
                Err(unknown("profile", name, Profile::ALL.map(|profile| profile.name)))
            }
            _ => Ok(settings),
        }
    }

    pub fn profile(&self) -> Option<&'static Profile> {
        Profile::named(self.profile.as_deref()?)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Scopes {
    pub general: Arc<Settings>,
    pub folders: Vec<Folder>,
}

#[derive(Clone, PartialEq)]
pub struct Folder {
    pub uri: Url,
    path: PathBuf,
    /// `None` where the general ones hold.
    pub settings: Option<Arc<Settings>>,
}

impl Scopes {
    pub fn add_folder(&mut self, uri: Url) {
        if let Some(path) = path_of(&uri).filter(|path| self.folders.iter().all(|folder| folder.path != *path)) {
            self.folders.push(Folder { uri, path, settings: None });
        }
    }

    pub fn remove_folder(&mut self, uri: &Url) {
        let path = path_of(uri);
        self.folders.retain(|folder| Some(&folder.path) != path.as_ref());
    }

    /// The settings of a file, and all the folders with its own first.
    pub fn around(&self, file: Option<&Path>) -> (Arc<Settings>, Vec<PathBuf>) {
        let holding = self.folders.iter().filter(|folder| file.is_some_and(|file| file.starts_with(&folder.path)));
        let own = holding.max_by_key(|folder| folder.path.as_os_str().len());
        let others = self.folders.iter().filter(|folder| own.is_none_or(|own| !std::ptr::eq(own, *folder)));
        let settings = own.and_then(|own| own.settings.as_ref()).unwrap_or(&self.general);
        (settings.clone(), own.into_iter().chain(others).map(|folder| folder.path.clone()).collect())
    }
}

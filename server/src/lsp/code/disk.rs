//! The files as an index reads them: the editor's texts over the disk, with a note of all that came from the disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use schema_lsp_code::Files;

use super::locked;
use crate::project::Workspace;
use crate::project::files::Stamp;

#[derive(Clone, Default)]
pub struct Disk(Arc<Shared>);

#[derive(Default)]
struct Shared {
    plain: Workspace,
    unsaved: Mutex<FxHashMap<PathBuf, Arc<String>>>,
    read: Mutex<FxHashMap<PathBuf, Arc<Stamp>>>,
    listed: Mutex<FxHashMap<PathBuf, Arc<Listing>>>,
}

struct Listing {
    stamp: Stamp,
    entries: Vec<(String, bool)>,
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Option<Arc<String>> {
        if let Some(text) = locked(&self.0.unsaved).get(path) {
            return Some(text.clone());
        }
        self.note(path);
        Files::read(&self.0.plain, path)
    }

    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let (stamp, entries) = (Stamp::of(folder.to_owned()), self.0.plain.list(folder));
        let listing = Listing { stamp, entries: lasting(entries.clone()) };
        locked(&self.0.listed).insert(folder.to_owned(), listing.into());
        entries
    }
}

impl Disk {
    /// With `None`, the file is read from the disk again.
    pub fn set_unsaved(&self, path: &Path, text: Option<String>) {
        let mut unsaved = locked(&self.0.unsaved);
        match text {
            Some(text) => unsaved.insert(path.to_owned(), text.into()),
            None => unsaved.remove(path),
        };
    }

    /// Call it before the file is read, so that no change in between is missed.
    fn note(&self, path: &Path) {
        let stamp = Stamp::of(path.to_owned());
        locked(&self.0.read).insert(path.to_owned(), stamp.into());
    }

    /// Each is given once.
    pub fn take_changed_files(&self) -> Vec<PathBuf> {
        let stamps: Vec<_> = locked(&self.0.read).values().cloned().collect();
        let changed: Vec<_> = stamps.iter().filter(|it| it.is_outdated()).map(|it| it.path.clone()).collect();
        let mut read = locked(&self.0.read);
        changed.iter().for_each(|path| drop(read.remove(path)));
        changed
    }

    /// Whether a folder that imports or manifests were looked for in has other entries now.
    pub fn has_other_entries(&self) -> bool {
        let listings: Vec<_> = locked(&self.0.listed).values().cloned().collect();
        let has_changed = |listing: &&Arc<Listing>| lasting(self.list(&listing.stamp.path)) != listing.entries;
        listings.iter().filter(|listing| listing.stamp.is_outdated()).filter(has_changed).count() > 0
    }
}

/// Without what editors, interpreters and programs at work leave in a folder.
fn lasting(mut entries: Vec<(String, bool)>) -> Vec<(String, bool)> {
    const READ: [&str; 5] = [".json", ".toml", ".lock", ".yaml", ".txt"];
    entries.retain(|(name, is_folder)| match is_folder {
        true => name != "__pycache__" && !name.ends_with("_cache"),
        false => READ.iter().any(|end| name.ends_with(end)) || schema_lsp_code::Language::of(name.as_ref()).is_some(),
    });
    entries.sort_unstable();
    entries
}

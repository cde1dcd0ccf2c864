//! The files that a config's sources refer to. Finding them reads every source, so they are kept.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::config::Config;
use super::files::{self, Stamp, is_inside};
use super::{Workspace, links};
use crate::syntax::{Format, Node, Source};

/// By the config's folder. Clones share what has been found.
#[derive(Clone, Default)]
pub struct SourceParts(Arc<Mutex<FxHashMap<PathBuf, Survey>>>);

struct Survey {
    config: Arc<Config>,
    parts: FxHashSet<PathBuf>,
    /// The sources and their parts.
    read: Vec<Stamp>,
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
    /// Whether a source refers to the file, which is not one itself.
    pub fn is_part_of_source(&self, path: &Path) -> bool {
        let config = path.parent().and_then(|folder| self.config_for(folder).ok()?);
        let Some(config) = config.filter(|config| !config.generate.is_empty() && !config.generate.contains_key(path))
        else {
            return false;
        };
        let mut surveys = self.source_parts.surveys();
        if !surveys.get(&config.root).is_some_and(|survey| Arc::ptr_eq(&survey.config, &config)) {
            surveys.insert(config.root.clone(), self.survey(config.clone()));
        }
        surveys[&config.root].parts.contains(path)
    }

    fn survey(&self, config: Arc<Config>) -> Survey {
        let (mut parts, mut read) = (FxHashSet::default(), Vec::new());
        let mut pending: Vec<PathBuf> = config.generate.keys().cloned().collect();
        while let Some(path) = pending.pop() {
            read.push(Stamp::of(path.clone()));
            let Ok(text) = self.read(&path) else { continue };
            let targets = references(&path, text.content).into_iter().filter_map(|to| links::target(&path, &to));
            pending.extend(targets.filter(|part| parts.insert(part.clone()) && is_inside(part, &config.root)));
        }
        Survey { config, parts, read }
    }
}

/// The values of a file's `$ref`s that may lead out of it.
fn references(path: &Path, text: Arc<String>) -> Vec<String> {
    let written_after = |at: usize| {
        let rest = text[at + "$ref".len()..].trim_start_matches(['"', '\'', ':', ' ']);
        rest.split(['"', '\'', '#', '$', '\r', '\n']).next().filter(|_| !rest.starts_with('#'))
    };
    let written: Vec<&str> = memmem::find_iter(text.as_bytes(), "$ref").filter_map(written_after).collect();
    // Searching is far quicker than parsing, and settles it for nearly every file.
    if written.is_empty() && memmem::find(text.as_bytes(), b"\\u0024").is_none() {
        return Vec::new();
    }
    match Source::parse("", text.clone(), files::format_of(path).unwrap_or(Format::Json), 0) {
        Ok(source) => source.notes.outward_references.iter().filter_map(Node::as_str).map(str::to_owned).collect(),
        // A slip in a source must not lay its parts open to fixes.
        Err(_) => written.into_iter().map(str::to_owned).collect(),
    }
}

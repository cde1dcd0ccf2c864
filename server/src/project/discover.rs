//! Finds the files in a folder that could hold a schema.

use std::path::{Path, PathBuf};

use super::files::format_of;

/// Files whose content can resemble a schema although they never are one.
pub fn is_never_a_schema(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    matches!(name, "package.json" | "package-lock.json" | "composer.json")
        || name.starts_with("tsconfig.")
        || name.starts_with("jsconfig.")
}

/// JSON and YAML files in a stable order, but not hidden ones or those that .gitignore names. Also
/// returns what could not be read.
pub fn files_in(folder: &Path) -> (Vec<PathBuf>, Vec<String>) {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.require_git(false).filter_entry(|entry| entry.file_name() != "node_modules");
    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for entry in walk.build() {
        match entry {
            Ok(entry) if format_of(entry.path()).is_some() && !is_never_a_schema(entry.path()) => {
                let is_file =
                    entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file());
                files.extend(is_file.then(|| entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => failures.push(error.to_string()),
        }
    }
    files.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    (files, failures)
}

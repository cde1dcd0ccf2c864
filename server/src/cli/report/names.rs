//! Files' names in reports.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::project::files;
use schema_lsp_core::syntax::printable;

/// A file named `::error::x.json` must not pass for a command to the CI system that reads the log.
pub fn at_line_start(name: &str) -> String {
    let could_mislead = name.starts_with(|c: char| c.is_whitespace() || matches!(c, ':' | '#'));
    format!("{}{}", if could_mislead { "./" } else { "" }, printable(name))
}

/// CI systems read paths from the top of the repository, wherever the command ran. A name outside any stays.
pub fn from_repository_root(name: &str) -> String {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    if name == "<stdin>" {
        return name.to_owned();
    }
    let path = files::without_dots(&HERE.join(name));
    // Ours comes first, so that a file in a submodule keeps the submodule's folder.
    let ours = repository_of(&HERE).filter(|root| path.starts_with(root));
    let root = ours.or_else(|| repository_of(path.parent()?));
    let relative = root.and_then(|root| path.strip_prefix(root).ok());
    relative.map_or_else(|| name.to_owned(), |relative| relative.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

fn repository_of(folder: &Path) -> Option<PathBuf> {
    static FOUND: LazyLock<Mutex<FxHashMap<PathBuf, Option<PathBuf>>>> = LazyLock::new(Mutex::default);
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    found.entry(folder.to_owned()).or_insert_with(|| files::repository_of(folder).map(Path::to_owned)).clone()
}

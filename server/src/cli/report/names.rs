//! Files' names in reports.

use std::ffi::OsString;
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
    static OURS: LazyLock<Option<PathBuf>> = LazyLock::new(|| repository_of(&HERE));
    if name == "<stdin>" {
        return name.to_owned();
    }
    let path = files::without_dots(&HERE.join(name));
    // Ours comes first, so that a file in a submodule keeps the submodule's folder.
    let in_ours = OURS.as_ref().and_then(|root| path.strip_prefix(root).ok());
    let relative = in_ours.or_else(|| path.strip_prefix(repository_of(path.parent()?)?).ok());
    relative.map_or_else(|| name.to_owned(), |relative| relative.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

fn repository_of(folder: &Path) -> Option<PathBuf> {
    static FOUND: LazyLock<Mutex<FxHashMap<OsString, Option<PathBuf>>>> = LazyLock::new(Mutex::default);
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    found.entry(folder.into()).or_insert_with(|| files::repository_of(folder).map(Path::to_owned)).clone()
}

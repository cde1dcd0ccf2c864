//! Finds the files in a folder that could hold a schema.

use std::path::{Path, PathBuf};

use super::files::{OPENING_BYTES, notation_of};
use super::{Input, Workspace, config};
use schema_lsp_core::provider::Contents;
use schema_lsp_core::provider::sniff;
use schema_lsp_core::syntax::{Document, Notation, printable};

/// What package managers and git keep.
const NOT_OURS: [&str; 4] = ["node_modules", ".git", ".venv", "site-packages"];

pub fn is_installed(path: &Path) -> bool {
    path.iter().any(|folder| NOT_OURS.iter().any(|name| folder == *name))
}

/// What a file of a well-known name is. Its content can resemble a schema.
pub(super) fn kind_by_name(path: &Path) -> Option<&'static str> {
    match path.file_name()?.to_str()? {
        "package.json" => Some("an npm package manifest"),
        "package-lock.json" => Some("an npm lock file"),
        "pnpm-lock.yaml" => Some("a pnpm lock file"),
        "composer.json" => Some("a Composer package manifest"),
        name if name.starts_with("tsconfig.") || name.starts_with("jsconfig.") => Some("a TypeScript config"),
        _ => None,
    }
}

/// What a file that was asked for plainly is, if that is no schema. `document` is `None` if it does not parse.
pub fn other_kind(input: &Input, document: Option<&Document>) -> Option<&'static str> {
    // The schema *of* package.json may well have that name.
    let holds_schema = || match document {
        Some(document) => !Contents::of(&document.main, false).is_empty(),
        None => sniff::is_broken_schema(&input.text.content, input.notation),
    };
    let by_name = input.path.as_deref().and_then(kind_by_name).filter(|_| !holds_schema());
    by_name.or_else(|| sniff::other_kind(&document?.main.root, input.notation))
}

/// Whether a file that nobody asked for is not even worth parsing.
pub(super) fn is_passed_over(input: &Input) -> bool {
    input.path.as_deref().and_then(kind_by_name).is_some()
        || input.notation == Notation::JsonLines && !opens_like_requests(&input.text.content)
        || is_large_without_keywords(&input.text.content)
}

/// Parsing a large file of data takes seconds, and many times its size in memory.
fn is_large_without_keywords(text: &str) -> bool {
    const SMALLEST_LARGE: usize = 1 << 20;
    // Whatever is taken for a schema, a tool or a request with one has a key with one of these in it.
    const PARTS_OF_KEYS: [&str; 9] =
        ["type", "roperties", "chema", "Of", "$ref", "parameters", "tool", "function", "format"];
    text.len() >= SMALLEST_LARGE && !PARTS_OF_KEYS.iter().any(|part| text.contains(part))
}

/// Tells a batch or fine-tuning file from other .jsonl data, which may be huge, by its opening alone.
pub fn opens_like_requests(text: &str) -> bool {
    const SIGNS: [&str; 7] = [
        r#""custom_id""#,
        r#""messages""#,
        r#""model""#,
        r#""tools""#,
        r#""parameters""#,
        r#""json_schema""#,
        r#""inputSchema""#,
    ];
    let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
    SIGNS.iter().any(|sign| opening.contains(sign))
}

pub struct Walked {
    /// The candidates, in a stable order.
    pub files: Vec<ignore::DirEntry>,
    /// The Python and TypeScript files, by their absolute paths.
    pub code: Vec<PathBuf>,
    pub configs: Vec<PathBuf>,
    /// What could not be read.
    pub failures: Vec<String>,
}

pub fn files_in(folder: &Path, workspace: &Workspace) -> Walked {
    let (mut files, mut configs, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    let (mut code, start) = (Vec::new(), workspace.absolute(folder));
    for entry in walk(folder, false) {
        match entry {
            Ok(entry) if entry.file_name() == config::FILE_NAME => configs.push(entry.into_path()),
            Ok(entry) if is_program(&entry) => {
                code.push(start.join(entry.path().strip_prefix(folder).unwrap_or(entry.path())))
            }
            Ok(entry) if is_candidate(&entry, workspace) => files.push(entry),
            Ok(_) => {}
            Err(error) => failures.push(printable(&error.to_string()).into_owned()),
        }
    }
    files.sort_unstable_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
    code.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Walked { files, code, configs, failures }
}

/// Each in the order of their bytes. The walk stops after `most_entries`.
pub fn programs_and_configs_in(root: &Path, most_entries: usize) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let is_wanted = |entry: &ignore::DirEntry| entry.file_name() == config::FILE_NAME || is_program(entry);
    let wanted = walk(root, false).take(most_entries).flatten().filter(is_wanted);
    let mut paths: Vec<PathBuf> = wanted.map(ignore::DirEntry::into_path).collect();
    paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    paths.into_iter().partition(|path| !path.ends_with(config::FILE_NAME))
}

/// A link is passed over, since its imports start from where its target is.
fn is_program(entry: &ignore::DirEntry) -> bool {
    schema_lsp_code::Language::of(entry.path()).is_some() && entry.file_type().is_some_and(|kind| kind.is_file())
}

/// Everything but what .gitignore names, and what package managers and git keep.
pub(super) fn walk(folder: &Path, with_hidden: bool) -> ignore::Walk {
    let is_ours = |entry: &ignore::DirEntry| !NOT_OURS.iter().any(|name| entry.file_name() == *name);
    ignore::WalkBuilder::new(folder).require_git(false).hidden(!with_hidden).filter_entry(is_ours).build()
}

/// A JSON or YAML file, or one that the config includes by its name.
pub(super) fn is_candidate(entry: &ignore::DirEntry, workspace: &Workspace) -> bool {
    let path = entry.path();
    let is_included = || {
        let path = workspace.absolute(path);
        let config = path.parent().and_then(|folder| workspace.config_for(folder).ok()?);
        config.is_some_and(|config| config.includes_by_name(&path))
    };
    let is_file = entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink() && path.is_file());
    is_file && (notation_of(path).is_some() || is_included()) && kind_by_name(path).is_none()
}

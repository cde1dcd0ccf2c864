//! Loads the local files that a document's references lead to. Nothing remote is fetched, and
//! nothing outside the project is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::Workspace;
use super::files::{self, is_inside, normalized};
use schema_lsp_core::syntax::{Document, Lines, Link, Node, Notation, ParsedFile, Span};

/// Returns every path that the outcome depends on, whether or not it could be read.
pub(super) fn load(document: &mut Document, path: &Path, workspace: &Workspace) -> Vec<PathBuf> {
    let references = targets(&document.main, path);
    if references.is_empty() {
        return Vec::new();
    }
    let mut pending = vec![references];
    let root = workspace.project_root(path.parent().unwrap_or(path));
    let mut loaded: FxHashMap<PathBuf, Link> = FxHashMap::from_iter([(path.to_owned(), Ok(None))]);
    while let Some(references) = pending.pop() {
        for (span, target) in references {
            let link = loaded.entry(target.clone()).or_insert_with(|| {
                let last = document.linked.last().unwrap_or(&document.main);
                let source = read(&target, &root, last.base + last.text.len() + 1, workspace)?;
                pending.push(targets(&source, &target));
                document.linked.push(source);
                Ok(Some(document.linked.len() - 1))
            });
            document.links.insert(span, link.clone());
        }
    }
    loaded.into_keys().filter(|other| other != path).collect()
}

fn read(path: &Path, root: &Path, base: usize, workspace: &Workspace) -> Result<ParsedFile, String> {
    if !is_inside(path, root) {
        return Err("that file is outside the project, so it is not read".to_owned());
    }
    let text = workspace.read(path).map_err(|error| format!("that file cannot be read: {}", files::cause(&error)))?;
    let notation = files::notation_of(path).unwrap_or(Notation::Json);
    let parsed = text
        .fault
        .map_or_else(|| ParsedFile::parse(&workspace.display(path), text.content.clone(), notation, base), Err);
    parsed.map_err(|error| {
        let line = Lines::new(&text.content).locate((error.span.start as usize).saturating_sub(base)).line;
        format!("that file does not parse at line {line}")
    })
}

/// Each `$ref` to a relative path. One in data is harmless, since no schema will follow it.
fn targets(source: &ParsedFile, path: &Path) -> Vec<(Span, PathBuf)> {
    let with_target = |reference: &Node| Some((reference.span, target(path, reference.as_str()?)?));
    source.notes.outward_references.iter().filter_map(with_target).collect()
}

/// The file that a reference in the file at `holder` leads to, if it is a relative path.
pub(super) fn target(holder: &Path, reference: &str) -> Option<PathBuf> {
    let address = reference.split('#').next()?;
    let is_relative = !address.is_empty() && !address.contains(':') && !address.starts_with(['/', '\\']);
    is_relative.then(|| normalized(&holder.with_file_name(&*percent_decode_str(address).decode_utf8_lossy())))
}

/// The values of a file's `$ref`s that may lead out of it.
pub(super) fn outward_references(path: &Path, text: Arc<String>) -> Vec<String> {
    let written_after = |at: usize| {
        let rest = text[at + "$ref".len()..].trim_start_matches(['"', '\'', ':', ' ']);
        rest.split(['"', '\'', '#', '$', '\r', '\n']).next().filter(|_| !rest.starts_with('#'))
    };
    let written: Vec<&str> = memmem::find_iter(text.as_bytes(), "$ref").filter_map(written_after).collect();
    // Searching is far quicker than parsing, and settles it for nearly every file.
    if written.is_empty() && memmem::find(text.as_bytes(), b"\\u0024").is_none() {
        return Vec::new();
    }
    match ParsedFile::parse("", text.clone(), files::notation_of(path).unwrap_or(Notation::Json), 0) {
        Ok(source) => source.notes.outward_references.iter().filter_map(Node::as_str).map(str::to_owned).collect(),
        // A slip in one file must not lay those that it uses open to fixes.
        Err(_) => written.into_iter().map(str::to_owned).collect(),
    }
}

//! Loads the local files that a document's references lead to. Nothing remote is fetched, and
//! nothing outside the project is read.

use std::path::{Path, PathBuf};

use memchr::memmem;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::Workspace;
use super::config::Config;
use super::files::{self, is_inside, normalized};

use crate::syntax::{Document, Format, Lines, Link, Node, Source, Span};

/// Returns every path that the outcome depends on, whether or not it could be read.
pub(super) fn load(document: &mut Document, path: &Path, workspace: &Workspace) -> Vec<PathBuf> {
    let references = relative_references(&document.main);
    if references.is_empty() {
        return Vec::new();
    }
    let mut pending = vec![(path.to_owned(), references)];
    let root = workspace.project_root(path.parent().unwrap_or(path));
    let mut loaded: FxHashMap<PathBuf, Link> = FxHashMap::from_iter([(path.to_owned(), Ok(None))]);
    while let Some((holder, references)) = pending.pop() {
        for (span, relative) in references {
            let target = normalized(&holder.with_file_name(relative));
            let link = loaded.entry(target.clone()).or_insert_with(|| {
                let last = document.linked.last().unwrap_or(&document.main);
                let source = read(&target, &root, last.base + last.text.len() + 1, workspace)?;
                pending.push((target, relative_references(&source)));
                document.linked.push(source);
                Ok(Some(document.linked.len() - 1))
            });
            document.links.insert(span, link.clone());
        }
    }
    loaded.into_keys().filter(|other| other != path).collect()
}

/// Far quicker than parsing, and false for nearly every file.
fn may_refer_to_files(text: &str) -> bool {
    let leaves_file = |at: usize| !text[at + "$ref".len()..].trim_start_matches(['"', '\'', ':', ' ']).starts_with('#');
    memmem::find_iter(text.as_bytes(), "$ref").any(leaves_file) || memmem::find(text.as_bytes(), b"\\u0024").is_some()
}

fn read(path: &Path, root: &Path, base: usize, workspace: &Workspace) -> Result<Source, String> {
    if !is_inside(path, root) {
        return Err("that file is outside the project, so it is not read".to_owned());
    }
    let text = workspace.read(path).map_err(|error| format!("that file cannot be read: {}", files::cause(&error)))?;
    let format = files::format_of(path).unwrap_or(Format::Json);
    let parsed =
        text.fault.map_or_else(|| Source::parse(&workspace.display(path), text.content.clone(), format, base), Err);
    parsed.map_err(|error| {
        let line = Lines::new(&text.content).locate((error.span.start as usize).saturating_sub(base)).line;
        format!("that file does not parse at line {line}")
    })
}

/// Each `$ref` to a relative path. One in data is harmless, since no schema will follow it.
fn relative_references(source: &Source) -> Vec<(Span, String)> {
    let relative = |reference: &Node| {
        let address = reference.as_str()?.split('#').next()?;
        let is_relative = !address.is_empty() && !address.contains(':') && !address.starts_with(['/', '\\']);
        is_relative.then(|| (reference.span, percent_decode_str(address).decode_utf8_lossy().into_owned()))
    };
    source.notes.outward_references.iter().filter_map(relative).collect()
}

impl Workspace {
    /// Whether one of the config's sources refers to the file.
    pub(super) fn is_part_of_source(&self, path: &Path, config: &Config) -> bool {
        let parts_of = |source: &PathBuf| {
            let text = self.read(source).ok().filter(|text| may_refer_to_files(&text.content))?;
            let mut document =
                Document::parse("", text.content, files::format_of(source).unwrap_or(Format::Json)).ok()?;
            Some(load(&mut document, source, self))
        };
        let all_parts = || config.generate.keys().filter_map(parts_of).flatten().collect();
        !config.generate.is_empty()
            && self
                .source_parts
                .lock()
                .is_ok_and(|mut parts| parts.entry(config.root.clone()).or_insert_with(all_parts).contains(path))
    }
}

//! The commands that any client can run.

use std::sync::OnceLock;

use indexmap::IndexSet;
use tempfile::TempDir;
use tower_lsp::lsp_types::{Command, Url};

use super::custom;
use crate::lsp::paths::path_of;
use crate::lsp::revision::Revision;
use crate::project::setup::{self, NewSource};
use crate::project::writes::{self, Change};
use crate::project::{Analysis, Workspace, advice};

pub const OPEN_PREVIEW: &str = "schema-lsp.openPreview";
pub const GENERATE: &str = "schema-lsp.generate";
pub const ALL: [&str; 2] = [OPEN_PREVIEW, GENERATE];

/// A private folder for previews, removed when the server ends.
#[derive(Default)]
pub struct PreviewFiles(OnceLock<std::io::Result<TempDir>>);

pub enum Done {
    Show(Url),
    Say(String),
}

/// One of these commands, for a document.
pub fn on(revision: &Revision, command: &str, title: &str) -> Command {
    Command::new(title.to_owned(), command.to_owned(), Some(vec![revision.uri.as_str().into()]))
}

pub fn run(command: &str, revision: &Revision, files: &PreviewFiles) -> Result<Done, String> {
    if command == OPEN_PREVIEW {
        revision.profile().ok_or("that document holds no schema")?;
        let folder = files
            .0
            .get_or_init(private_folder)
            .as_ref()
            .map_err(|error| format!("cannot write the preview: {error}"))?;
        let name = path_of(&revision.uri).map_or(revision.uri.to_string(), |path| revision.workspace.display(&path));
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
        let path = writes::write_scratch(folder, &format!("{name}.preview.txt"), &custom::preview_text(revision))
            .map_err(|error| format!("cannot write the preview: {error}"))?;
        return Url::from_file_path(path).map(Done::Show).map_err(|()| "cannot name the preview's file".to_owned());
    }
    generate(revision, &revision.workspace.afresh()).map(Done::Say).map_err(|reason| advice::in_editor(&reason))
}

/// Renews the provider files that rest on the document. If there are none, it becomes a source.
fn generate(revision: &Revision, workspace: &Workspace) -> Result<String, String> {
    let path = path_of(&revision.uri).ok_or("Save this file first: only a saved file can be a source.")?;
    path.parent().map(|folder| workspace.config_for(folder)).transpose().map_err(|error| error.to_string())?;
    let renewals = workspace.renewals_for(&path);
    if renewals.is_empty() {
        let analysis = revision.analysis().ok_or("No provider file rests on this file, and it holds no schema.")?;
        return set_up(analysis, workspace);
    }
    let (mut written, mut refusals) = (Vec::new(), IndexSet::new());
    for renewal in renewals.into_iter().filter_map(Result::transpose) {
        match renewal.and_then(|change| write(&change)) {
            Ok(name) => written.push(name),
            Err(reason) => drop(refusals.insert(reason)),
        }
    }
    let wrote = (!written.is_empty()).then(|| format!("Wrote {}.", written.join(", ")));
    if refusals.is_empty() {
        return Ok(wrote.unwrap_or_else(|| "There is nothing to generate: no provider file is out of date.".to_owned()));
    }
    Err(Vec::from_iter(wrote.into_iter().chain(refusals)).join(" "))
}

fn set_up(shown: &Analysis, workspace: &Workspace) -> Result<String, String> {
    // The files that it refers to may have changed since it was shown.
    let analysis = workspace.analyze(shown.input.clone(), shown.settings.clone());
    let source = NewSource::of(analysis.as_ref().ok_or("that document holds no schema")?, workspace)?;
    workspace.require_saved([&source.path, &source.config].into_iter().chain(&source.parts).map(|path| &**path))?;
    let (provider, entry) = source.provider_file(workspace, |path| workspace.is_unsaved(path))?;
    let listing = setup::Listing::new(source.config, vec![entry], workspace)?;
    let provider_name = write(&provider)?;
    let config = listing.write(workspace)?;
    Ok(format!("Wrote {provider_name} and {}.", with_remark(&listing.change.name, config)))
}

fn write(change: &Change) -> Result<String, String> {
    change.write().map(|written| with_remark(&change.name, written))
}

fn with_remark(name: &str, written: writes::Written) -> String {
    let remark = if written.broke_hard_link { " (its other hard links keep the old text)" } else { "" };
    format!("{name}{remark}")
}

fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("schema-lsp-").tempdir()
}

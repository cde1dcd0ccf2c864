//! The commands that any client can run.

use std::sync::OnceLock;

use tempfile::TempDir;
use tower_lsp::lsp_types::{Command, Url};

use super::custom;
use crate::lsp::revision::Revision;
use crate::project::setup::{self, NewSource};
use crate::project::writes::{self, Change};
use crate::project::{Analysis, Workspace};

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
    let analysis = revision.analysis().ok_or("that document holds no schema")?;
    if command == OPEN_PREVIEW {
        let folder = files
            .0
            .get_or_init(private_folder)
            .as_ref()
            .map_err(|error| format!("cannot write the preview: {error}"))?;
        let name = analysis.input.name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
        let path = writes::write_scratch(folder, &format!("{name}.preview.txt"), &custom::preview_text(revision))
            .map_err(|error| format!("cannot write the preview: {error}"))?;
        return Url::from_file_path(path).map(Done::Show).map_err(|()| "cannot name the preview's file".to_owned());
    }
    generate(analysis, &revision.workspace.afresh()).map(Done::Say)
}

fn generate(analysis: &Analysis, workspace: &Workspace) -> Result<String, String> {
    let settings = workspace.settings_for(&analysis.input).map_err(|error| error.to_string())?;
    if settings.generates.is_some() {
        let current = workspace.analyze(analysis.input.clone(), settings);
        let Some(provider) = current.and_then(|current| current.stale_output) else {
            return Ok("There is nothing to generate.".to_owned());
        };
        return Ok(format!("Wrote {}.", write(&provider)?));
    }
    let source = NewSource::of(analysis, workspace)?;
    let (provider, entry) = source.provider_file(workspace, |_| false)?;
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

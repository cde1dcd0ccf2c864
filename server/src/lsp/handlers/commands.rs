//! The commands that any client can run.

use std::sync::OnceLock;

use tempfile::TempDir;
use tower_lsp::lsp_types::{Command, Url};

use super::custom;
use crate::lsp::revision::Revision;
use crate::project::generate::Output;
use crate::project::setup;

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
        let preview =
            Output { path: folder.path().join(format!("{name}.preview.txt")), content: custom::preview_text(revision) };
        preview.write()?;
        return Url::from_file_path(&preview.path)
            .map(Done::Show)
            .map_err(|()| "cannot name the preview's file".to_owned());
    }
    let outputs = setup::outputs(analysis, &revision.workspace)?;
    outputs.iter().try_for_each(Output::write)?;
    let names: Vec<String> = outputs.iter().map(|output| revision.workspace.display(&output.path)).collect();
    Ok(Done::Say(if names.is_empty() {
        "There is nothing to generate.".to_owned()
    } else {
        format!("Wrote {}.", names.join(" and "))
    }))
}

fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("schema-lsp-").tempdir()
}

//! Makes a checked file a source: it gets a provider file, and the config lists both.

use std::path::Path;

use super::config::{self, Config};
use super::generate::Output;
use super::{Analysis, Workspace};
use crate::normalize::convert_document;

pub const SETUP_TITLE: &str = "Keep this file as the source and generate the provider schema";

/// What to write so that the file is a source whose provider file is up to date.
pub fn outputs(analysis: &Analysis, workspace: &Workspace) -> Result<Vec<Output>, String> {
    if analysis.settings.generates.is_some() {
        return Ok(Vec::from_iter(analysis.stale_output.clone()));
    }
    set_up(analysis, workspace).map(Vec::from)
}

/// The provider file and the config that make a checked file a source.
fn set_up(analysis: &Analysis, workspace: &Workspace) -> Result<[Output; 2], String> {
    let (Some(path), Some(document)) = (&analysis.input.path, &analysis.document) else {
        return Err("only a saved file that parses can be a source".to_owned());
    };
    let (provider, _) = convert_document(document, &analysis.contents(), analysis.profile)
        .map_err(|obstacles| obstacles.into_iter().next().map(|obstacle| obstacle.message).unwrap_or_default())?;
    let root = workspace.project_root(path.parent().unwrap_or(path));
    let config_path = root.join(config::FILE_NAME);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = std::iter::once(format!("{stem}.openai.json"))
        .chain((2..).map(|number| format!("{stem}.openai-{number}.json")));
    let output = names
        .map(|name| path.with_file_name(name))
        .find(|output| output.symlink_metadata().is_err())
        .expect("the names never run out");

    let old = workspace.read(&config_path).map(|text| text.content).unwrap_or_default();
    let mut config: toml_edit::DocumentMut =
        old.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    let relative = |path: &Path| path.strip_prefix(&root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    config.entry("generate").or_insert_with(toml_edit::table)[&relative(path)] = toml_edit::value(relative(&output));
    let content = if old.contains("\r\n") {
        config.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        config.to_string()
    };
    Config::parse(&config_path, &content).map_err(|error| error.message)?;
    Ok([Output { path: output, content: provider.pretty() + "\n" }, Output { path: config_path, content }])
}

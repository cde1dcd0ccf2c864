//! Makes a checked file a source: it gets a provider file, and the config lists both.

use std::path::{Path, PathBuf};

use super::config::{self, Config};
use super::files::{self, Text};
use super::writes::{Change, WriteError, Written};
use super::{Analysis, Workspace};
use schema_lsp_core::lower::convert_document;
use schema_lsp_core::syntax::Notation;

pub const SETUP_TITLE: &str = "Keep this file as the source and generate the provider schema";

pub(super) const LINES_ARE_NO_SOURCE: &str =
    "a provider file holds one document, so JSON Lines cannot be its source: use `schema-lsp convert`";

pub struct NewSource {
    pub path: PathBuf,
    /// The files that it refers to.
    pub parts: Vec<PathBuf>,
    /// The config that is to list it, which need not exist.
    pub config: PathBuf,
    provider_text: String,
}

/// A line of `[generate]`.
pub struct Entry {
    source: PathBuf,
    provider: PathBuf,
}

impl NewSource {
    /// Fails with the reason why the file cannot be converted.
    pub fn of(analysis: &Analysis, workspace: &Workspace) -> Result<Self, String> {
        let (Some(path), Some(document)) = (&analysis.input.path, &analysis.document) else {
            return Err("only a saved file that parses can be a source".to_owned());
        };
        if analysis.input.notation == Notation::JsonLines {
            return Err(LINES_ARE_NO_SOURCE.to_owned());
        }
        let (provider, _) = convert_document(document, &analysis.contents(), analysis.profile)
            .map_err(|obstacles| obstacles.into_iter().next().map(|obstacle| obstacle.message()).unwrap_or_default())?;
        Ok(Self {
            path: path.clone(),
            parts: analysis.dependencies.clone(),
            config: workspace.project_root(path.parent().unwrap_or(path)).join(config::FILE_NAME),
            provider_text: provider.pretty() + "\n",
        })
    }

    /// `is_taken` tells the real paths that other changes are about to write.
    pub fn provider_file(
        &self,
        workspace: &Workspace,
        is_taken: impl Fn(&Path) -> bool,
    ) -> Result<(Change, Entry), String> {
        let root = self.config.parent().unwrap_or(&self.config);
        if !files::is_inside(&self.path, root) {
            let name = workspace.display(&self.path);
            return Err(format!("cannot make {name} a source: a symbolic link leads out of the project"));
        }
        let config = workspace.config_for(root).map_err(|error| error.to_string())?;
        let is_listed =
            |path: &PathBuf| config.iter().any(|config| config.generate.values().any(|other| other == path));
        // Another run may have written it a moment ago, or have been stopped before it listed it.
        let is_ours = |path: &PathBuf| Text::read_regular(path).is_ok_and(|text| *text.content == self.provider_text);
        let is_free = |path: &PathBuf| {
            let is_vacant = path.symlink_metadata().is_err() || is_ours(path);
            is_vacant && !is_listed(path) && !is_taken(&workspace.real_path(path))
        };
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let names = std::iter::once(format!("{stem}.openai.json"))
            .chain((2..).map(|number| format!("{stem}.openai-{number}.json")));
        let provider = names.map(|name| self.path.with_file_name(name)).find(is_free).expect("the names never run out");
        let before = Text::read_regular(&provider).ok().filter(|text| *text.content == self.provider_text);
        let change = workspace.propose(&provider, before, self.provider_text.clone())?;
        Ok((change, Entry { source: self.path.clone(), provider }))
    }
}

/// New entries for one config.
pub struct Listing {
    config: PathBuf,
    entries: Vec<Entry>,
    pub change: Change,
}

impl Listing {
    pub fn new(config: PathBuf, entries: Vec<Entry>, workspace: &Workspace) -> Result<Self, String> {
        Ok(Self { change: config_with(&config, &entries, workspace)?, config, entries })
    }

    /// The same with only the entries at the positions that pass the test.
    pub fn only(self, is_kept: impl Fn(usize) -> bool, workspace: &Workspace) -> Result<Self, String> {
        let kept = self.entries.into_iter().enumerate().filter(|(position, _)| is_kept(*position));
        Self::new(self.config, kept.map(|(_, entry)| entry).collect(), workspace)
    }

    /// Where another run has written the config meanwhile, the entries are added to what it wrote.
    pub fn write(&self, workspace: &Workspace) -> Result<Written, String> {
        let mut change = self.change.clone();
        loop {
            match change.try_write() {
                Err(WriteError::Outdated) => change = config_with(&self.config, &self.entries, workspace)?,
                outcome => return outcome.map_err(|error| change.explain(&error)),
            }
        }
    }
}

fn config_with(path: &Path, entries: &[Entry], workspace: &Workspace) -> Result<Change, String> {
    let refuse = |reason: &str| format!("cannot write {}: {reason}", workspace.display(path));
    let before = Text::read_if_present(path).map_err(|error| refuse(&files::cause(&error)))?;
    let old = before.as_ref().map_or("", |before| &before.content);
    Config::parse(path, old).map_err(|error| error.to_string())?;
    let mut config: toml_edit::DocumentMut =
        old.parse().map_err(|error: toml_edit::TomlError| refuse(error.message()))?;
    let root = path.parent().unwrap_or(path);
    let relative =
        |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let table = config.entry("generate").or_insert_with(toml_edit::table);
    for Entry { source, provider } in entries {
        table[&relative(source)] = toml_edit::value(relative(provider));
    }
    let content = if old.contains("\r\n") {
        config.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        config.to_string()
    };
    Config::parse(path, &content).map_err(|error| refuse(&error.message))?;
    workspace.propose(path, before, content)
}

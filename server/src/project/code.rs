//! Python and TypeScript files as the reader of code gets them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schema_lsp_code::{CodeFinding, Files, Language, NoSource, Project, Source};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::UNCONVERTIBLE;

use super::config::Settings;
use super::{Workspace, files};

impl Files for Workspace {
    fn read(&self, path: &Path) -> Option<Arc<String>> {
        let text = Workspace::read(self, path).ok()?;
        // A byte that is no UTF-8 is most likely in a comment, but the opening of a huge file is not the file.
        (!text.fault.is_some_and(|fault| fault.over_limit)).then_some(text.content)
    }

    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let entry = |entry: std::fs::DirEntry| {
            let kind = entry.file_type().ok()?;
            Some((entry.file_name().into_string().ok()?, kind.is_dir() || kind.is_symlink() && entry.path().is_dir()))
        };
        std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry).collect()
    }
}

/// The file and the name in `app/models.py:Invoice`.
pub fn model_in(path: &Path) -> Option<(&Path, &str)> {
    let (file, name) = path.to_str()?.rsplit_once(':')?;
    let is_name = !name.is_empty() && !name.contains(['/', '\\']);
    (is_name && Language::of(file.as_ref()).is_some()).then_some((file.as_ref(), name))
}

pub enum NoModel {
    Failed(String),
    /// One for each part that could not be read.
    Unread(Vec<CodeFinding>),
}

impl Workspace {
    /// The folder that imports and lock files are looked for in. A config marks no border for those.
    pub fn code_root(&self, folder: &Path) -> PathBuf {
        files::repository_of(folder).map_or_else(|| self.project_root(folder), Path::to_owned)
    }

    /// A config with an error has stopped the run before it comes to this.
    pub fn settings_of_code(&self, path: &Path) -> Settings {
        let config = path.parent().and_then(|folder| self.config_for(folder).ok()?);
        config.map(|config| config.settings(path)).unwrap_or_default()
    }

    pub fn settings_of_sites(&self, path: &Path) -> schema_lsp_code::Settings {
        let own = self.settings_of_code(path);
        let strict = self.forces_strict.then_some(true).or(own.strict);
        schema_lsp_code::Settings { profile: self.profile_for(&own), strict }
    }

    /// With the severity that the config gives it. `None` if it is turned off.
    pub fn configured(&self, mut found: CodeFinding) -> Option<CodeFinding> {
        let mut kept = vec![found.finding];
        self.settings_of_code(&self.absolute(&found.location.path)).apply_severities(&mut kept);
        found.finding = kept.pop()?;
        Some(found)
    }

    /// Reads `FILE:Name` without running it.
    pub fn model(&self, file: &Path, name: &str) -> Result<Source, NoModel> {
        let path = self.absolute(file);
        let failed = |cause: &str| NoModel::Failed(format!("cannot read {}:{name}: {cause}", self.display(&path)));
        path.metadata().map_err(|error| failed(&files::cause(&error)))?;
        let project = Project::new(self.code_root(path.parent().unwrap_or(&path)), Vec::new(), self);
        let flag = if Language::of(&path) == Some(Language::Python) { "--python" } else { "--zod" };
        Source::read(&project, &path, name).map_err(|fault| match fault {
            NoSource::NotFound(cause) => failed(&cause),
            NoSource::Unread(parts) => NoModel::Unread(Vec::from_iter(parts.into_iter().map(|part| {
                let message = format!(
                    "this part of the model was not read, because {}: `convert {flag}` runs the code",
                    part.reason
                );
                CodeFinding::at(Finding::about_file(&UNCONVERTIBLE, message), String::new(), part.location)
            }))),
            NoSource::NoSchema(faults) => NoModel::Unread(faults),
        })
    }
}

//! How an open JSON or YAML document is checked, and whether it may be fixed.

use super::paths::path_of;
use super::revision::Revision;
use crate::project::config::{self, ConfigError};
use crate::project::files::Text;
use crate::project::{Analysis, Input, UseSearch, Workspace};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::INVALID_CONFIG;

impl Revision {
    /// Whether fixes may edit the text. An edit that the client applies is a write like any other.
    pub fn may_be_fixed(&self) -> bool {
        self.may_be_fixed_in(&self.workspace)
    }

    fn may_be_fixed_in(&self, workspace: &Workspace) -> bool {
        self.analysis().is_some_and(Analysis::is_editable)
            && path_of(&self.uri)
                .is_none_or(|path| workspace.permit_write(&path).is_ok() && !workspace.is_provider_file(&path))
    }

    /// An analysis that has looked at the config and the other files as they are now, which takes too long
    /// for each edit. `None` if they forbid fixing.
    pub fn analysis_for_safe_fixes(&self) -> Option<Analysis> {
        let mut workspace = self.workspace.afresh();
        workspace.use_search = UseSearch::thorough(Vec::new());
        self.may_be_fixed_in(&workspace).then(|| self.analyze(&workspace))?
    }

    pub(super) fn analyze(&self, workspace: &Workspace) -> Option<Analysis> {
        let path = path_of(&self.uri);
        let name = path.as_ref().map_or_else(|| self.uri.to_string(), |path| workspace.display(path));
        let input = Input {
            name,
            path,
            text: Text::new(String::from(&self.buffer.rope)),
            notation: self.notation,
            is_named: false,
        };
        let (mut settings, config_error) = match workspace.settings_for(&input) {
            Ok(settings) => (settings, None),
            Err(error) => (config::Settings::default(), Some(error)),
        };
        if !self.settings.fix.is_empty() {
            settings.is_opted_in |= config::glob_set(self.settings.fix.iter().map(String::as_str))
                .is_ok_and(|globs| globs.is_match(&input.name));
        }
        let as_broken_schema = || {
            workspace
                .analyze(Input { is_named: true, ..input.clone() }, settings.clone())
                .filter(|named| named.document.is_none() && named.other_kind.is_none())
        };
        let mut analysis = workspace
            .analyze(input.clone(), settings.clone())
            .or_else(|| (self.was_schema && !settings.is_excluded).then(as_broken_schema)?)?;
        if let Some(error) = config_error {
            let message = ConfigError { path: workspace.display(&error.path).into(), ..error }.to_string();
            analysis.findings.insert(0, Finding::about_file(&INVALID_CONFIG, message));
        }
        Some(analysis)
    }
}

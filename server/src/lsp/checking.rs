//! How an open JSON or YAML document is checked, and whether it may be fixed.

use super::paths::path_of;
use super::revision::Revision;
use crate::project::config::{self, ConfigError};
use crate::project::files::Text;
use crate::project::{Analysis, Input, UseSearch, Workspace, advice};
use schema_lsp_core::rules::project::INVALID_CONFIG;
use schema_lsp_core::rules::{self, Finding, Severity};
use schema_lsp_core::syntax::{Notation, Span};

const NO_SCHEMA: &str = "Safe fixes apply only to JSON files that hold a schema. In code, use the quick fixes.";

impl Revision {
    /// Whether fixes may edit the text. An edit that the client applies is a write like any other.
    pub fn may_be_fixed(&self) -> bool {
        self.permit_fixes(&self.workspace).is_ok()
    }

    /// Fails with a sentence that says why not.
    fn permit_fixes(&self, workspace: &Workspace) -> Result<(), String> {
        let analysis = self.analysis().ok_or(NO_SCHEMA)?;
        let path = path_of(&self.uri);
        let refusal = if analysis.settings.generates.is_some() {
            "This file is a source, which is never edited: generate its provider file instead."
        } else if analysis.settings.is_part_of_source {
            "A source refers to this file, so it is never edited: generate the provider file instead."
        } else if analysis.input.notation == Notation::Yaml {
            "YAML is never edited: keep this file as a source, and generate a provider file from it."
        } else if path.as_ref().is_some_and(|path| workspace.is_provider_file(path)) {
            "This is a provider file, which is never edited: change its source, and generate it again."
        } else {
            let refusal = path.and_then(|path| workspace.permit_write(&path).err());
            return refusal.map_or(Ok(()), |reason| Err(format!("This file is not edited, because {reason}.")));
        };
        Err(refusal.to_owned())
    }

    /// An analysis that has looked at the config and the other files as they are now, which takes too long
    /// for each edit. Fails with a sentence that says why they forbid fixing.
    pub fn analysis_for_safe_fixes(&self) -> Result<Analysis, String> {
        let mut workspace = self.workspace.afresh();
        workspace.use_search = UseSearch::thorough(Vec::new());
        let input = &self.analysis().ok_or(NO_SCHEMA)?.input;
        if let Some(error) = workspace.settings_for(input).err().filter(|_| input.path.is_some()) {
            let error = advice::in_editor(&shown(error, &workspace));
            return Err(format!("Nothing is fixed while the config has an error ({error})."));
        }
        self.permit_fixes(&workspace)?;
        self.analyze(&workspace).ok_or_else(|| NO_SCHEMA.to_owned())
    }

    pub(super) fn analyze(&self, workspace: &Workspace) -> Option<Analysis> {
        let path = path_of(&self.uri);
        let name = path.as_ref().map_or_else(|| self.uri.to_string(), |path| workspace.display(path));
        let input = Input {
            name,
            path,
            text: Text::new(String::from(&self.buffer.rope)),
            notation: self.kind.notation(),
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
        let as_former_schema = || workspace.analyze_former_schema(input.clone(), settings.clone());
        let analysis = workspace
            .analyze(input.clone(), settings.clone())
            .or_else(|| (self.was_schema && !settings.is_excluded).then(as_former_schema)?);
        let mut analysis = with_staleness(analysis, input, settings, workspace)?;
        if let Some(error) = config_error {
            analysis.findings.insert(0, Finding::about_file(&INVALID_CONFIG, shown(error, workspace)));
        }
        analysis.findings.iter_mut().for_each(advice::reword_for_editor);
        Some(analysis)
    }
}

fn shown(error: ConfigError, workspace: &Workspace) -> String {
    ConfigError { path: workspace.display(&error.path).into(), ..error }.to_string()
}

/// Adds what there is to say about the provider files that rest on the document, or that it is. A file of nothing
/// but definitions is no schema, and gets an analysis for this alone.
fn with_staleness(
    analysis: Option<Analysis>,
    input: Input,
    settings: config::Settings,
    workspace: &Workspace,
) -> Option<Analysis> {
    let Some(path) = &input.path else { return analysis };
    let root = analysis.as_ref().and_then(|analysis| Some(analysis.document.as_ref()?.main.root.span));
    let opening = || {
        let first = input.text.content.char_indices().find(|(_, character)| !character.is_whitespace());
        first.map_or(Span::new(0, 0), |(at, character)| Span::new(at, at + character.len_utf8()))
    };
    let has_errors = analysis.iter().flat_map(|it| &it.findings).any(|finding| finding.severity == Severity::Error);
    // While a part does not parse, its earlier findings stay.
    if root.is_none() && has_errors {
        return analysis;
    }
    let mut staleness = workspace.staleness_in(path, root.unwrap_or_else(opening), has_errors);
    if staleness.dependencies.is_empty() {
        return analysis;
    }
    settings.apply_severities(&mut staleness.findings);
    let mut analysis = analysis.unwrap_or_else(|| workspace.empty_analysis(input, settings));
    analysis.dependencies.append(&mut staleness.dependencies);
    analysis.findings.splice(..0, staleness.findings);
    rules::sort(&mut analysis.findings);
    Some(analysis)
}

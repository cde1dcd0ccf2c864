//! A model in code that `[generate]` lists as a source.

use std::path::{Path, PathBuf};

use schema_lsp_code::{CodeFinding, Language, Location, Source};
use schema_lsp_core::rules::project::{STALE_GENERATED, UNCONVERTIBLE};
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Notation;

use super::code::{NoModel, model_in};
use super::files::Text;
use super::readings::CurrentTexts;
use super::source_parts::Listed;
use super::{Analysis, Input, Workspace, advice};

pub struct AnalysedModel {
    /// Of its schema. `None` if that could not be read whole.
    pub analysis: Option<Analysis>,
    /// In the order of their files and places.
    pub findings: Vec<CodeFinding>,
    /// The first place of the schema in each file that it is written in.
    pub places: Vec<Location>,
}

impl Workspace {
    /// Its schema is checked as any source's is, and the findings are led back to the code. `path` is `FILE:Name`.
    pub fn analyze_model(&self, path: &Path, source: Result<Source, NoModel>) -> Result<AnalysedModel, String> {
        let (analysis, mut findings, places) = match source {
            Err(NoModel::Failed(reason)) => return Err(reason),
            Err(NoModel::Unread(faults)) => (None, faults, Vec::new()),
            Ok(source) => {
                let (name, text) = (path.display().to_string(), Text::new(source.document.main.text.to_string()));
                let input =
                    Input { name, path: Some(self.absolute(path)), text, notation: Notation::Json, is_named: true };
                let settings = self.settings_for(&input).map_err(|error| error.to_string())?;
                let analysis = self.analyze(input, settings);
                // The only fix of a source writes its provider file.
                let in_source = |finding: &Finding| {
                    let mut found = source.in_source(finding.clone());
                    found.finding.fix = finding.fix.clone();
                    found
                };
                let findings = analysis.iter().flat_map(|analysis| &analysis.findings).map(in_source).collect();
                (analysis, findings, first_places(&source))
            }
        };
        findings.sort_by(|one: &CodeFinding, other| {
            (&one.location.path, one.location.range.start).cmp(&(&other.location.path, other.location.range.start))
        });
        Ok(AnalysedModel { analysis, findings, places })
    }

    /// What an editor shows in a Python or TypeScript file about the listed models that are written in it, wholly
    /// or in part: that a provider file is stale, or why it cannot be generated.
    #[allow(dead_code)]
    pub fn findings_of_model_sources(&self, file: &Path) -> Vec<CodeFinding> {
        let (mut texts, mut shown) = (CurrentTexts::default(), Vec::new());
        for listed in self.models_around(file) {
            let review = self.kept_review(&listed, &mut texts);
            let is_here = |location: &Location| self.real_path(&location.path) == self.real_path(file);
            let is_stale = |found: &CodeFinding| *found.finding.rule == STALE_GENERATED;
            let is_fault = |found: &&CodeFinding| {
                is_stale(found) || *found.finding.rule == UNCONVERTIBLE || found.finding.severity == Severity::Error
            };
            for found in review.in_code.iter().filter(is_fault) {
                let stand_in = || review.places.iter().find(|place| is_stale(found) && is_here(place));
                if let Some(location) = Some(&found.location).filter(|location| is_here(location)).or_else(stand_in) {
                    shown.push(CodeFinding { location: location.clone(), ..found.clone() });
                }
            }
        }
        shown.iter_mut().for_each(|found| advice::reword_for_editor(&mut found.finding));
        shown
    }

    /// The files whose change can change [`Self::findings_of_model_sources`].
    #[allow(dead_code)]
    pub fn files_of_model_sources(&self, file: &Path) -> Vec<PathBuf> {
        let (mut texts, mut files) = (CurrentTexts::default(), Vec::new());
        for listed in self.models_around(file) {
            files.extend(self.kept_review(&listed, &mut texts).readings.iter().map(|reading| reading.path.clone()));
            files.push(listed.output);
        }
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The listed models in the file's language, of which any may import it.
    pub(super) fn models_around(&self, file: &Path) -> Vec<Listed> {
        let (Some(language), Some(folder)) = (Language::of(file), file.parent()) else { return Vec::new() };
        let is_model = |source: &Path| model_in(source).is_some_and(|(file, _)| Language::of(file) == Some(language));
        let mut models = Vec::new();
        for config in self.configs_around(folder).flatten() {
            let entries = config.generate.iter().filter(|(source, _)| is_model(source));
            models.extend(entries.map(|(source, output)| Listed::new(&config, source, output)));
        }
        models
    }
}

fn first_places(source: &Source) -> Vec<Location> {
    let mut places: Vec<Location> = Vec::new();
    walk::each_node(&source.document.main.root, &mut |node| {
        let place = source.locate(node.span);
        match places.iter_mut().find(|known| known.path == place.path) {
            Some(known) if place.range.start < known.range.start => *known = place,
            Some(_) => {}
            None => places.push(place),
        }
    });
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_provider_file_is_shown_in_each_file_that_the_model_is_written_in() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let write = |name: &str, text: &str| std::fs::write(root.join(name), text).unwrap();
        write("schema-lsp.toml", "[generate]\n'bills.py:Bill' = 'bill.json'");
        write("bills.py", "from pydantic import BaseModel\nfrom lines import Line\nclass Bill(BaseModel):\n  a: Line");
        write("lines.py", "from pydantic import BaseModel\nclass Line(BaseModel):\n  price: int");
        let workspace = Workspace::new(vec![root.clone()], None);
        let shown = |name: &str| {
            let findings = workspace.afresh().findings_of_model_sources(&root.join(name));
            assert!(findings.iter().all(|found| found.location.path == root.join(name)));
            Vec::from_iter(findings.iter().map(CodeFinding::message))
        };
        for name in ["bills.py", "lines.py"] {
            assert_eq!(shown(name), ["the provider file `bill.json` is missing: generate it with the quick fix"]);
        }
        assert!(shown("other.py").is_empty());
        workspace.renewals_for(&root.join("bills.py")).remove(0).unwrap().unwrap().write().unwrap();
        assert!(shown("bills.py").is_empty());
        write("lines.py", "import lost\nfrom pydantic import BaseModel\nclass Line(BaseModel):\n  price: lost.Money");
        assert!(shown("lines.py")[0].contains("was not read"));
    }
}

//! `--fix` and `--diff` on one file.

use rustc_hash::FxHashMap;
use similar::TextDiff;

use super::args::Check;
use crate::normalize::Selection;
use crate::project::config::Settings;
use crate::project::files::{self, Text};
use crate::project::{Analysis, Input, Workspace, setup};
use crate::rules::{Finding, Severity};
use crate::syntax::{Format, Lines, apply_edits, printable, shorten};

/// What fixing one file did, or would do.
#[derive(Default)]
pub struct Changes {
    /// The rule of each finding that was fixed.
    pub fixed: Vec<&'static str>,
    /// One line for each check that the file no longer holds.
    pub dropped: Vec<String>,
    /// The names of the provider files and configs that were written.
    pub generated: Vec<String>,
    pub diff: String,
    /// The file's name, if a schema in it was not fixed because no value can satisfy it.
    pub contradictory: Option<String>,
    /// Fixes that were held back because nothing says that the file is meant for OpenAI.
    pub withheld: usize,
}

pub struct Fixer<'a> {
    pub options: &'a Check,
    pub workspace: &'a Workspace,
}

impl Fixer<'_> {
    /// Naming a file or a folder opts it in.
    fn is_asked(&self) -> bool {
        !self.options.paths.is_empty()
    }

    /// Returns the new analysis of the file, if it has changed.
    pub fn fix(&self, analysis: &Analysis, is_stdin: bool, changes: &mut Changes) -> Result<Option<Analysis>, String> {
        let after = match () {
            () if analysis.is_editable() => self.edit(analysis, is_stdin, changes)?,
            () if is_stdin && analysis.input.format == Format::Yaml => {
                return Err("YAML is not rewritten in place: use `schema-lsp convert`".to_owned());
            }
            () if is_stdin => None,
            () => self.generate(analysis, changes)?,
        };
        Ok(after.filter(|_| self.options.fix))
    }

    fn edit(&self, before: &Analysis, is_stdin: bool, changes: &mut Changes) -> Result<Option<Analysis>, String> {
        let selection = if self.options.unsafe_fixes { before.all_fixes() } else { before.safe_fixes() };
        let fixed = before.fix(&selection, self.is_asked());
        let (name, old) = (&before.input.name, &before.input.text.content);
        changes.contradictory = fixed.met_contradiction.then(|| name.clone());
        if fixed.edits.is_empty() {
            changes.withheld = if self.is_asked() { 0 } else { fixable(before, &selection).count() };
            return Ok(None);
        }
        let text = before.input.text.with_content(apply_edits(old, &fixed.edits));
        let input = Input { text: text.clone(), is_named: true, ..before.input.clone() };
        let after = self.workspace.analyze(input, before.settings.clone()).filter(|after| after.document.is_some());
        let after = after.ok_or_else(|| {
            format!("{name} was left as it is, because the fixed text would not parse: please report this")
        })?;
        if self.options.diff {
            changes.diff = diff(name, old, &text.content);
        } else if let Some(path) = before.input.path.as_ref().filter(|_| !is_stdin) {
            text.write(path).map_err(|error| format!("cannot write {name}: {}", files::cause(&error)))?;
        }
        changes.fixed = cleared(before, &after);
        let mut lines = Lines::new(old);
        for residual in fixed.dropped {
            let Some(document) = &before.document else { break };
            let line = document
                .is_in_main(residual.origin)
                .then(|| format!(" (was line {})", lines.locate(residual.origin.start as usize).line));
            let place = format!(
                "{}#{}{}",
                document.source_of(residual.origin).name,
                document.pointer(residual.origin),
                line.unwrap_or_default()
            );
            changes.dropped.push(printable(&format!("{place}: {}", shorten(&residual.check, 200))).into_owned());
        }
        Ok(Some(after))
    }

    /// Writes the provider file of a source, first making a YAML file one.
    fn generate(&self, before: &Analysis, changes: &mut Changes) -> Result<Option<Analysis>, String> {
        // Two files must not add themselves to one config at the same time.
        static CONFIG: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = CONFIG.lock();
        if before.settings.generates.is_none() {
            let is_mended_error = |finding: &&Finding| finding.fix.is_some() && finding.severity == Severity::Error;
            let fixes = before.findings.iter().filter(is_mended_error).count();
            if fixes == 0 || !self.is_asked() && !before.holds_schema_for_openai() {
                changes.withheld = fixes;
                return Ok(None);
            }
        }
        // The findings say why a schema cannot be converted.
        let Ok(outputs) = setup::outputs(before, self.workspace) else { return Ok(None) };
        for output in &outputs {
            let name = self.workspace.display(&output.path);
            if self.options.diff {
                changes.diff +=
                    &diff(&name, &Text::read(&output.path).map(|old| old.content).unwrap_or_default(), &output.content);
            } else {
                output.write()?;
            }
            changes.generated.push(name);
        }
        let settings = outputs
            .first()
            .map(|provider| Settings { generates: Some(provider.path.clone()), ..before.settings.clone() });
        Ok(settings.and_then(|settings| self.workspace.analyze(before.input.clone(), settings)))
    }
}

fn fixable<'a>(analysis: &'a Analysis, selection: &'a Selection) -> impl Iterator<Item = &'static str> + 'a {
    analysis.findings.iter().filter(|finding| selection.fix_for(finding).is_some()).map(|finding| finding.rule.code)
}

/// The rule of each finding that there is one fewer of.
fn cleared(before: &Analysis, after: &Analysis) -> Vec<&'static str> {
    let mut left = FxHashMap::<_, usize>::default();
    after.findings.iter().for_each(|finding| *left.entry(finding.rule.code).or_default() += 1);
    let is_gone =
        |code: &&'static str| left.get_mut(code).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    before.findings.iter().map(|finding| finding.rule.code).filter(is_gone).collect()
}

fn diff(name: &str, old: &str, new: &str) -> String {
    let name = printable(name);
    let lines = TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(old, new);
    lines.unified_diff().header(&name, &name).to_string()
}

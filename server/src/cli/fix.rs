//! What `--fix` and `--diff` would do to one file. Nothing is written here.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::args::Check;
use super::input::is_stdin;
use super::report::Patch;
use crate::project::setup::NewSource;
use crate::project::writes::Change;
use crate::project::{Analysis, Input, Workspace};
use schema_lsp_core::lower::{Fixed, Selection};
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::syntax::{Lines, Notation, apply_edits, printable, shorten};

pub const EMPTIED: &str = "no value satisfied its schema, so it can now only be left out";

/// What fixing one file did, or would do.
#[derive(Default)]
pub struct Changes {
    /// Still to be carried out.
    pub intent: Option<Intent>,
    pub is_edited: bool,
    /// The rule of each finding that was fixed.
    pub fixed: Vec<&'static str>,
    /// One line for each check that the file no longer holds.
    pub dropped: Vec<String>,
    /// The names of the provider files and configs that were written.
    pub generated: Vec<String>,
    /// The names of the written files that had other hard links.
    pub unlinked: Vec<String>,
    /// Why something was not fixed.
    pub remark: Option<String>,
    /// Fixes that were held back because nothing says that the file is meant for OpenAI.
    pub withheld: usize,
}

pub enum Intent {
    Edit(Change),
    /// Write a source's provider file.
    Renew(Change),
    SetUp(NewSource),
    /// Print the difference for standard input.
    Show(Patch),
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

    /// Returns the analysis of the fixed text, if there is one. `path` is spelt as it was read.
    pub fn plan(&self, analysis: &Analysis, path: &Path, changes: &mut Changes) -> Result<Option<Analysis>, String> {
        if analysis.input.path.as_ref().is_some_and(|path| self.workspace.is_provider_file(path)) {
            return Ok(None);
        }
        if analysis.is_editable() {
            return self.edit(analysis, path, changes);
        }
        if !is_stdin(path) {
            changes.intent = self.generation(analysis, changes);
        } else if analysis.input.notation == Notation::Yaml {
            return Err("YAML is not rewritten in place: use `schema-lsp convert`".to_owned());
        }
        Ok(None)
    }

    fn edit(&self, before: &Analysis, path: &Path, changes: &mut Changes) -> Result<Option<Analysis>, String> {
        let selection = if self.options.unsafe_fixes { before.all_fixes() } else { before.safe_fixes() };
        let fixed = before.fix(&selection, self.is_asked());
        let (name, old) = (&before.input.name, &before.input.text);
        changes.remark = fixed.met_contradiction.then(|| {
            format!("Did not fix a schema in {name}: no value can satisfy it, so mend the contradiction first.")
        });
        if fixed.edits.is_empty() {
            changes.withheld = if self.is_asked() { 0 } else { fixable(before, &selection) };
            return Ok(None);
        }
        let content = apply_edits(&old.content, &fixed.edits);
        if let Some(place) = before.target_lost_in(&content).filter(|_| !self.options.unsafe_fixes) {
            changes.remark = Some(format!("Did not fix {name}: another file refers to #{place}, which would move."));
            return Ok(None);
        }
        let text = if is_stdin(path) {
            if let Some(path) = &before.input.path {
                self.workspace.permit_write(path).map_err(|reason| format!("cannot fix {name}: {reason}"))?;
            }
            old.with_content(content)
        } else {
            let change = self.workspace.propose(&self.workspace.joined(path), Some(old.clone()), content)?;
            let text = change.after().clone();
            changes.intent = Some(Intent::Edit(change));
            text
        };
        let after = self.analyze_fixed(before, Input { text, is_named: true, ..before.input.clone() });
        let after = after.inspect_err(|_| changes.intent = None)?;
        if is_stdin(path) && self.options.diff {
            changes.intent = Some(Intent::Show(Patch::new(name.as_ref(), Some(old), &after.input.text)));
        }
        (changes.is_edited, changes.fixed, changes.dropped) = (true, cleared(before, &after), dropped(before, &fixed));
        Ok(Some(after))
    }

    fn analyze_fixed(&self, before: &Analysis, input: Input) -> Result<Analysis, String> {
        let after = self.workspace.analyze(input.clone(), before.settings.clone());
        after.filter(|after| after.document.is_some()).ok_or_else(|| {
            let reason = match self.workspace.load(&input) {
                Err(error) if error.over_limit => format!("once it is fixed, {}", error.message),
                _ => "the fixed text would not parse: please report this".to_owned(),
            };
            format!("{} was left as it is, because {reason}", input.name)
        })
    }

    /// A source gets its provider file, and a YAML file is made a source.
    fn generation(&self, analysis: &Analysis, changes: &mut Changes) -> Option<Intent> {
        if analysis.settings.is_source() {
            return analysis.stale_output.clone().map(Intent::Renew);
        }
        let is_mended_error = |finding: &&Finding| finding.fix.is_some() && finding.severity == Severity::Error;
        let fixes = analysis.findings.iter().filter(is_mended_error).count();
        if fixes == 0 || !self.is_asked() && !analysis.holds_schema_for_openai() {
            changes.withheld = fixes;
            return None;
        }
        // The findings say why a schema cannot be converted.
        NewSource::of(analysis, self.workspace).ok().map(Intent::SetUp)
    }
}

fn fixable(analysis: &Analysis, selection: &Selection) -> usize {
    analysis.findings.iter().filter(|finding| selection.fix_for(finding).is_some()).count()
}

/// The rule of each finding that there is one fewer of.
fn cleared(before: &Analysis, after: &Analysis) -> Vec<&'static str> {
    let mut left = FxHashMap::<_, usize>::default();
    after.findings.iter().for_each(|finding| *left.entry(finding.rule.code).or_default() += 1);
    let is_gone =
        |code: &&'static str| left.get_mut(code).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    before.findings.iter().map(|finding| finding.rule.code).filter(is_gone).collect()
}

fn dropped(before: &Analysis, fixed: &Fixed) -> Vec<String> {
    let Some(document) = &before.document else { return Vec::new() };
    let (mut lines, mut checks) = (Lines::new(&before.input.text.content), Vec::new());
    let residuals = fixed.dropped.iter().map(|residual| (residual.origin, &*residual.check));
    for (origin, check) in residuals.chain(fixed.emptied.iter().map(|&key| (key, EMPTIED))) {
        let line =
            document.is_in_main(origin).then(|| format!(" (was line {})", lines.locate(origin.start as usize).line));
        let place =
            format!("{}#{}{}", document.file_of(origin).name, document.pointer(origin), line.unwrap_or_default());
        checks.push(printable(&format!("{place}: {}", shorten(check, 200))).into_owned());
    }
    checks
}

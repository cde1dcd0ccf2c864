//! A model in code that `[generate]` lists as a source.

use std::path::Path;

use schema_lsp_code::{CodeFinding, Source};
use schema_lsp_core::syntax::Notation;

use super::Checked;
use crate::cli::args::Check;
use crate::cli::fix::Fixer;
use crate::cli::report::in_code;
use crate::project::code::NoModel;
use crate::project::files::Text;
use crate::project::{Input, Workspace};

/// Its schema is checked as any source's is, and the findings are led back to the code. `path` is `FILE:Name`.
pub fn check(
    checked: &mut Checked,
    path: &Path,
    source: Result<Source, NoModel>,
    options: &Check,
    workspace: &Workspace,
    plans_fixes: bool,
) -> Result<(), String> {
    let mut findings: Vec<CodeFinding> = match source {
        Err(NoModel::Failed(reason)) => return Err(reason),
        Err(NoModel::Unread(faults)) => faults,
        Ok(source) => {
            let (name, text) = (path.display().to_string(), Text::new(source.document.main.text.to_string()));
            let input =
                Input { name, path: Some(workspace.absolute(path)), text, notation: Notation::Json, is_named: true };
            let settings = workspace.settings_for(&input).map_err(|error| error.to_string())?;
            let Some(analysis) = workspace.analyze(input, settings) else { return Ok(()) };
            if plans_fixes {
                Fixer { options, workspace }.plan(&analysis, path, &mut checked.changes)?;
            }
            // The only fix of a source writes its provider file.
            let in_source = |finding: schema_lsp_core::rules::Finding| {
                let (fix, mut found) = (finding.fix.clone(), source.in_source(finding));
                found.finding.fix = fix;
                found
            };
            analysis.findings.into_iter().map(in_source).collect()
        }
    };
    findings.sort_by(|one, other| {
        (&one.location.path, one.location.range.start).cmp(&(&other.location.path, other.location.range.start))
    });
    let mut parts = Vec::new();
    for in_one_file in findings.chunk_by(|one, other| one.location.path == other.location.path) {
        let (part, tally) =
            in_code::report(options.format, &in_one_file[0].location.path, in_one_file, workspace).finish();
        checked.tally.add(tally);
        parts.push(part);
    }
    (checked.schemas, checked.rendered) = (Some(1), parts.join(options.format.separator()));
    Ok(())
}

//! Reports on a model in code that `[generate]` lists as a source.

use std::path::Path;

use schema_lsp_code::Source;

use super::Checked;
use crate::cli::args::Check;
use crate::cli::fix::Fixer;
use crate::cli::report::in_code;
use crate::project::Workspace;
use crate::project::code::NoModel;

/// `path` is `FILE:Name`.
pub fn check(
    checked: &mut Checked,
    path: &Path,
    source: Result<Source, NoModel>,
    options: &Check,
    workspace: &Workspace,
    plans_fixes: bool,
) -> Result<(), String> {
    let model = workspace.analyze_model(path, source)?;
    if let Some(analysis) = model.analysis.as_ref().filter(|_| plans_fixes) {
        Fixer { options, workspace }.plan(analysis, path, &mut checked.changes)?;
    }
    let mut parts = Vec::new();
    for in_one_file in model.findings.chunk_by(|one, other| one.location.path == other.location.path) {
        let (part, tally) =
            in_code::report(options.format, &in_one_file[0].location.path, in_one_file, workspace).finish();
        checked.tally.add(tally);
        parts.push(part);
    }
    (checked.schemas, checked.rendered) = (Some(1), parts.join(options.format.separator()));
    Ok(())
}

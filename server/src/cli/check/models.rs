//! `--check` with `--python` and `--zod`: one result for each source file.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use schema_lsp_code::CodeFinding;

use super::Checked;
use crate::cli::args::Check;
use crate::cli::report::in_code;
use crate::cli::{Stop, models};
use crate::models::{CodeFiles, Wanted, review};
use crate::project::{Workspace, files};

#[derive(Default)]
struct SourceFile {
    /// How many of the checked models it declares.
    models: usize,
    findings: Vec<CodeFinding>,
}

pub fn check(options: &Check, workspace: &Workspace) -> Result<Vec<Checked>, Stop> {
    let gathered = models::gather(&options.models, if options.raw { Wanted::Raw } else { Wanted::Sent }, workspace)?;
    let mut code_files = CodeFiles::default();
    let mut sources = IndexMap::<_, SourceFile>::new();
    // A field that several models share, or that the SDK copies, is reported once.
    let mut seen = FxHashSet::default();
    for model in &gathered.roots {
        let declaration = code_files.locate_or_start(&model.origin);
        let profile = workspace.profile_for(&models::settings_at(&declaration, workspace)?);
        sources.entry(files::normalized(&declaration.path)).or_default().models += 1;
        for found in review(model, profile, &mut code_files) {
            if seen.insert((found.location.path.clone(), found.location.range.start, found.message())) {
                models::settings_at(&found.location, workspace)?;
                let file = sources.entry(files::normalized(&found.location.path)).or_default();
                file.findings.extend(code_files.unless_ignored(found).and_then(|found| workspace.configured(found)));
            }
        }
    }
    let checked = |(path, mut file): (std::path::PathBuf, SourceFile)| {
        file.findings.sort_by_key(|found| found.location.range.start);
        let mut checked = Checked::default();
        checked.set_report(in_code::report(options.format, &path, &file.findings, workspace), file.models);
        checked
    };
    let failed = gathered.failures.into_iter().map(|failure| Checked { failure: Some(failure), ..Checked::default() });
    Ok(sources.into_iter().map(checked).chain(failed).collect())
}

//! `--check` on Pydantic and Zod models: one result for each source file.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Checked;
use crate::cli::args::Check;
use crate::cli::{Stop, models};
use crate::models::{CodeFiles, Location, ModelFinding, Wanted, review};
use crate::project::Workspace;

#[derive(Default)]
struct SourceFile {
    text: Arc<String>,
    /// How many of the checked models it declares.
    models: usize,
    findings: Vec<ModelFinding>,
}

pub fn check(options: &Check, workspace: &Workspace) -> Result<Vec<Checked>, Stop> {
    let gathered = models::gather(&options.models, if options.raw { Wanted::Raw } else { Wanted::Sent }, workspace)?;
    let mut code_files = CodeFiles::default();
    let mut files = IndexMap::new();
    // A field that several models share, or that the SDK copies, is reported once.
    let mut seen = FxHashSet::default();
    for model in &gathered.roots {
        let declaration = code_files.locate_or_start(&model.origin);
        let profile = workspace.profile_for(&models::settings_at(&declaration, workspace)?);
        file_of(&declaration, &mut files, workspace).models += 1;
        for found in review(model, profile, &mut code_files) {
            let ModelFinding { finding, pointer, location } = found;
            if seen.insert((location.path.clone(), location.range.start, finding.message())) {
                let mut kept = vec![finding];
                models::settings_at(&location, workspace)?.apply_severities(&mut kept);
                let file = file_of(&location, &mut files, workspace);
                file.findings.extend(kept.pop().map(|finding| ModelFinding { finding, pointer, location }));
            }
        }
    }
    let failed = gathered.failures.into_iter().map(|failure| Checked { failure: Some(failure), ..Checked::default() });
    Ok(files.into_iter().map(|(name, file)| render(&name, file, options)).chain(failed).collect())
}

fn file_of<'a>(
    at: &Location,
    files: &'a mut IndexMap<String, SourceFile>,
    workspace: &Workspace,
) -> &'a mut SourceFile {
    let empty = || SourceFile { text: at.text.clone(), ..SourceFile::default() };
    files.entry(models::file_name(at, workspace)).or_insert_with(empty)
}

fn render(name: &str, mut file: SourceFile, options: &Check) -> Checked {
    file.findings.sort_by_key(|found| found.location.range.start);
    let mut checked = Checked::default();
    checked.set_report(models::report(options.format, name, &file.text, &file.findings), file.models);
    checked
}

//! From `--python` and `--zod` to models, and from their findings to reports.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use super::args::ModelOptions;
use super::report::{FileReport, ReportFormat};
use super::{Stop, note};
use crate::models::{self, Extractor, Language, Location, Model, ModelFinding, ModelName, Wanted};
use crate::project::config::{self, Settings};
use crate::project::{Workspace, files};
use schema_lsp_core::syntax::{Quoted, printable};

#[derive(Default)]
pub struct Gathered {
    pub roots: Vec<Model>,
    /// A message for each target that gave no model.
    pub failures: Vec<String>,
}

/// Runs the user's code, if a flag asks for it.
pub fn gather(options: &ModelOptions, wanted: Wanted, workspace: &Workspace) -> Result<Gathered, Stop> {
    // The extractor may run in another folder. A bare name is for the `PATH`.
    let program = |path: &PathBuf| if path.components().count() > 1 { workspace.absolute(path) } else { path.clone() };
    let extractor = Extractor {
        python: options.python_exe.as_ref().map(program),
        node: program(&options.node_exe),
        time_limit: Duration::from_secs(options.model_timeout.into()),
        wanted,
    };
    let (mut models, mut failures) = (Vec::new(), Vec::new());
    for target in targets(options, workspace)? {
        match extractor.extract(&target) {
            Ok(extracted) => models.extend(worth_checking(&target, extracted.models, extracted.sdk_absence)),
            Err(cause) => failures.push(format!("cannot load {target}: {cause}")),
        }
    }
    Ok(Gathered { roots: models::roots(models), failures })
}

/// Tells the user what is checked differently, or not at all.
fn worth_checking(target: &ModelName, mut models: Vec<Model>, sdk_absence: Option<String>) -> Vec<Model> {
    let remark = |text: String| note(&printable(&format!("note: {target}: {text}")));
    if let Some(cause) = sdk_absence {
        let generator = target.language.generator();
        remark(format!("the OpenAI SDK cannot be loaded, so {generator}'s own schemas are checked ({cause})"));
    }
    if models.iter().any(|model| !model.is_generic) {
        for generic in models.extract_if(.., |model| model.is_generic) {
            remark(format!("{} is generic, so it is checked only where its types are given", Quoted(&generic.name)));
        }
    }
    models
}

fn targets(options: &ModelOptions, workspace: &Workspace) -> Result<IndexSet<ModelName>, Stop> {
    let here = workspace.absolute(Path::new("."));
    let mut targets = IndexSet::new();
    for (language, flags) in [(Language::Python, &options.python), (Language::Zod, &options.zod)] {
        for written in flags {
            if !written.is_empty() {
                targets.insert(ModelName::parse(language, written, &here));
                continue;
            }
            let config = workspace.config_for(&here).map_err(|error| error.to_string())?;
            let listed = config
                .as_ref()
                .map(|config| (if language == Language::Python { &config.python } else { &config.zod }, &config.root));
            let Some((list, root)) = listed.filter(|(list, _)| !list.is_empty()) else {
                let key = language.key();
                return Err(format!("--{key} needs a target, or a `{key}` list in {}", config::FILE_NAME).into());
            };
            targets.extend(list.iter().map(|written| ModelName::parse(language, written, root)));
        }
    }
    Ok(targets)
}

pub fn settings_at(location: &Location, workspace: &Workspace) -> Result<Settings, String> {
    let path = workspace.absolute(&location.path);
    let config = workspace.config_for(path.parent().unwrap_or(&path)).map_err(|error| error.to_string())?;
    Ok(config.map(|config| config.settings(&path)).unwrap_or_default())
}

pub fn file_name(location: &Location, workspace: &Workspace) -> String {
    workspace.display(&files::normalized(&location.path))
}

/// All the findings must be in the file that `text` is. Their fixes are for JSON, and are left out.
pub fn report<'a>(format: ReportFormat, name: &str, text: &'a str, findings: &[ModelFinding]) -> FileReport<'a> {
    let mut report = FileReport::new(format, name, text);
    for ModelFinding { finding, pointer, location } in findings {
        report.add(finding, None, pointer, location.range.clone());
    }
    report
}

pub fn to_stderr(found: &ModelFinding, workspace: &Workspace) {
    let name = file_name(&found.location, workspace);
    report(ReportFormat::Human, &name, &found.location.text, std::slice::from_ref(found)).print_to_stderr();
}

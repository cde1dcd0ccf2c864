//! From `--python` and `--zod` to models.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use super::args::ModelOptions;

use super::{Stop, note};
use crate::models::{self, Extractor, Language, Model, ModelName, Wanted};
use crate::project::config::{self, Settings};
use crate::project::{Workspace, discover};
use schema_lsp_code::Location;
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
    for (target, is_in_folder) in
        targets(options, workspace)?.into_iter().flat_map(|target| modules_of(target, workspace))
    {
        match extractor.extract(&target) {
            Err(cause) if is_in_folder && [models::NO_PYDANTIC_MODEL, models::NO_ZOD_SCHEMA].contains(&&*cause) => {}
            Ok(extracted) => models.extend(worth_checking(&target, extracted.models, extracted.sdk_absence)),
            Err(cause) => failures.push(format!("cannot load {target}: {cause}")),
        }
    }
    Ok(Gathered { roots: models::roots(models), failures })
}

/// A folder or a package stands for each of its modules that may define a model. The flag tells those from a target.
fn modules_of(target: ModelName, workspace: &Workspace) -> Vec<(ModelName, bool)> {
    let as_folder = if target.file().is_some() { target.module.clone() } else { target.module.replace('.', "/") };
    let mut folders = [target.folder.join(&as_folder), target.folder.join("src").join(&as_folder)].into_iter();
    let Some(folder) = folders.find(|folder| folder.is_dir() && target.name.is_none()) else {
        return vec![(target, false)];
    };
    // Importing a module runs it, so those with no sign of a model are let be.
    let signs: &[&str] = if target.language == Language::Python { &["pydantic", "BaseModel"] } else { &["zod"] };
    let may_define = |file: &PathBuf| {
        let is_module = schema_lsp_code::Language::of(file) == Some(target.language.of_source())
            && file.extension().is_some_and(|it| it != "ipynb");
        let has_sign = |text: &str| {
            signs.iter().any(|sign| text.contains(sign))
                || text.lines().any(|line| line.starts_with("class ") && line.contains('('))
        };
        is_module && !file.ends_with("__main__.py") && workspace.read(file).is_ok_and(|text| has_sign(&text.content))
    };
    let module = |file: PathBuf| ModelName {
        module: file.strip_prefix(&target.folder).unwrap_or(&file).display().to_string(),
        ..target.clone()
    };
    let modules = Vec::from_iter(
        discover::files_in(&folder, workspace).code.into_iter().filter(may_define).map(|file| (module(file), true)),
    );
    if modules.is_empty() { vec![(target, false)] } else { modules }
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

//! A model as the source schema of `convert`, `preview`, `decode` and `encode`.

use std::cell::RefCell;

use super::args::ModelOptions;
use super::report::in_code;
use super::{Exit, Stop, models};
use crate::models::{CodeFiles, Language, Model, Outline, Wanted, generator_faults, in_source, with_flags_kept};
use crate::project::Workspace;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::rules::Finding;
use schema_lsp_core::syntax::{Document, LineColumn, Lines, Notation, Quoted};

pub struct LoneModel<'w> {
    pub profile: &'static Profile,
    language: Language,
    outline: Outline,
    code_files: RefCell<CodeFiles>,
    workspace: &'w Workspace,
}

impl<'w> LoneModel<'w> {
    /// With the generator's own schema of its input, since a decoded value goes to its parser. The SDK's has lost which
    /// fields are optional, and the SDK throws on much that can be converted. `exit` is the status for a model that has no JSON Schema.
    pub fn load(options: &ModelOptions, workspace: &'w Workspace, exit: Exit) -> Result<(Self, Document), Stop> {
        let model = only_root(options, workspace)?;
        let mut code_files = CodeFiles::default();
        let text = model.flagged.as_ref().unwrap_or(&model.generated).clone().map_err(|error| {
            generator_faults(&model, &error, &mut code_files)
                .iter()
                .for_each(|found| in_code::to_stderr(found, workspace));
            Stop::Quietly(exit)
        })?;
        let parse = |text: String| {
            Document::parse(&model.name, text, Notation::Json)
                .map_err(|error| format!("the schema of {} cannot be read: {}", Quoted(&model.name), error.message))
        };
        let mut document = parse(text)?;
        if model.flagged.is_some() {
            let (schema, left_out) = with_flags_kept(&model, &document, &mut code_files);
            left_out.iter().for_each(|found| in_code::to_stderr(found, workspace));
            document = parse(schema.to_json().to_string())?;
        }
        let profile =
            workspace.profile_for(&models::settings_at(&code_files.locate_or_start(&model.origin), workspace)?);
        let (language, outline) = (model.language, Outline::of(&model));
        Ok((Self { profile, language, outline, code_files: code_files.into(), workspace }, document))
    }

    pub fn place_of(&self, pointer: &str) -> (String, LineColumn) {
        let location = self.outline.locate(pointer, &mut self.code_files.borrow_mut());
        (in_code::file_name(&location.path, self.workspace), Lines::new(&location.text).locate(location.range.start))
    }

    pub fn show(&self, findings: &[Finding], document: &Document) {
        for finding in findings {
            let code_files = &mut self.code_files.borrow_mut();
            let found = in_source(finding.clone(), document, "", self.language, &self.outline, code_files);
            in_code::to_stderr(&found, self.workspace);
        }
    }
}

fn only_root(options: &ModelOptions, workspace: &Workspace) -> Result<Model, Stop> {
    let gathered = models::gather(options, Wanted::Input, workspace)?;
    if !gathered.failures.is_empty() {
        return Err(gathered.failures.join("\n").into());
    }
    let [model] = <[Model; 1]>::try_from(gathered.roots).map_err(|roots| {
        let names: Vec<String> = roots.iter().map(|model| Quoted(&model.name).to_string()).collect();
        format!("this command takes one model: name it as TARGET:Name, one of {}", names.join(", "))
    })?;
    Ok(model)
}

//! Reads the files that are named on the command line.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::args::ModelOptions;
use super::lone_model::LoneModel;
use super::report::{FileReport, ReportFormat, in_code};
use super::{Exit, Stop};
use crate::project::code::{self, NoModel};
use crate::project::files::{self, Text};
use crate::project::{Input, Workspace, discover};
use schema_lsp_code::{Language, Source};
use schema_lsp_core::provider::Profile;
use schema_lsp_core::rules::{self, Finding};
use schema_lsp_core::syntax::{Document, LineColumn, Span, printable};

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {}", printable(&path.to_string_lossy()), files::cause(error))
}

pub fn not_a_schema(name: &str, kind: &str) -> String {
    format!("{} is {kind}, not a schema", printable(name))
}

/// `stdin_name` is the path that standard input stands for.
pub fn read_input(
    path: &Path,
    is_named: bool,
    stdin_name: Option<&Path>,
    workspace: &Workspace,
) -> Result<Input, String> {
    let (text, shown) =
        if is_stdin(path) { (Text::read_from(io::stdin()), stdin_name) } else { (Text::read(path), Some(path)) };
    let text = text.map_err(|error| unreadable(path, &error))?;
    let notation = shown.and_then(files::notation_of).unwrap_or_else(|| files::notation_by_content(&text.content));
    let name = shown.map_or("<stdin>".to_owned(), |path| path.strip_prefix(".").unwrap_or(path).display().to_string());
    Ok(Input { name, path: shown.map(|path| workspace.absolute(path)), text, notation, is_named })
}

/// A schema for a command that needs exactly one document.
pub struct Loaded<'w> {
    pub document: Arc<Document>,
    pub profile: &'static Profile,
    /// The model that the document was generated from.
    model: Option<Model<'w>>,
}

enum Model<'w> {
    /// By `--python` or `--zod`.
    Run(LoneModel<'w>),
    /// By `FILE:Name`.
    Read(Source, &'w Workspace),
}

impl<'w> Loaded<'w> {
    /// The file, or else the one model that `models` names. `exit` is the status for a text that does
    /// not parse, and for a model that has no JSON Schema.
    pub fn open(
        file: Option<&Path>,
        models: &ModelOptions,
        workspace: &'w Workspace,
        exit: Exit,
    ) -> Result<Self, Stop> {
        if let Some((file, name)) = file.filter(|path| !path.exists()).and_then(code::model_in) {
            return Self::read_model(file, name, workspace, exit);
        }
        if let Some(path) = file.filter(|path| Language::of(path).is_some()) {
            return Err(format!("{0} is a program: name a model in it, as {0}:Name", path.display()).into());
        }
        if let Some(path) = file {
            return Self::read(path, workspace, exit);
        }
        let (model, document) = LoneModel::load(models, workspace, exit)?;
        Ok(Self { document: Arc::new(document), profile: model.profile, model: Some(Model::Run(model)) })
    }

    /// The file and position of the field at `span`, if the document comes from a model.
    pub fn place_in_model(&self, span: Span) -> Option<(String, LineColumn)> {
        Some(match self.model.as_ref()? {
            Model::Run(model) => model.place_of(&self.document.pointer(span)),
            Model::Read(source, workspace) => {
                let location = source.locate(span);
                let region = in_code::Locator::new(workspace).region(&location);
                (region.file, region.start)
            }
        })
    }

    fn read_model(file: &Path, name: &str, workspace: &'w Workspace, exit: Exit) -> Result<Self, Stop> {
        let path = workspace.absolute(file);
        workspace.config_for(path.parent().unwrap_or(&path)).map_err(|error| error.to_string())?;
        let source = workspace.model(file, name).map_err(|fault| match fault {
            NoModel::Failed(message) => Stop::Failed(message),
            NoModel::Unread(faults) => {
                faults.iter().for_each(|found| in_code::to_stderr(found, workspace));
                Stop::Quietly(exit)
            }
        })?;
        let profile = workspace.profile_for(&workspace.settings_of_code(&path));
        Ok(Self { document: source.document.clone(), profile, model: Some(Model::Read(source, workspace)) })
    }

    fn read(path: &Path, workspace: &Workspace, exit: Exit) -> Result<Self, Stop> {
        let input = read_input(path, true, None, workspace)?;
        let profile = workspace.profile_for(&workspace.settings_for(&input).map_err(|error| error.to_string())?);
        let loaded = workspace.load(&input);
        if let Some(kind) = discover::other_kind(&input, loaded.as_ref().ok().map(|(document, _)| document)) {
            return Err(not_a_schema(&input.name, kind).into());
        }
        match loaded {
            Ok((document, _)) => Ok(Self { document: Arc::new(document), profile, model: None }),
            Err(error) => {
                let mut report = FileReport::new(ReportFormat::Human, &input.name, &input.text.content);
                report.add_all(None, &[rules::document::unreadable(error)]);
                report.print_to_stderr();
                Err(Stop::Quietly(exit))
            }
        }
    }

    pub fn show(&self, findings: &[Finding]) {
        match &self.model {
            Some(Model::Run(model)) => return model.show(findings, &self.document),
            Some(Model::Read(source, workspace)) => {
                return findings
                    .iter()
                    .for_each(|finding| in_code::to_stderr(&source.in_source(finding.clone()), workspace));
            }
            None => {}
        }
        let file_of = |finding: &Finding| self.document.file_of(finding.at);
        for in_one_file in findings.chunk_by(|one, other| file_of(one).base == file_of(other).base) {
            let source = file_of(&in_one_file[0]);
            let mut report = FileReport::new(ReportFormat::Human, &source.name, &source.text);
            report.add_all(Some(&self.document), in_one_file);
            report.print_to_stderr();
        }
    }

    /// Shows the findings that leave the schema without a provider form.
    pub fn refuse(&self, obstacles: &[Finding], exit: Exit) -> Stop {
        self.show(obstacles);
        super::complain(&format!("{} cannot be converted", self.document.main.name));
        Stop::Quietly(exit)
    }
}

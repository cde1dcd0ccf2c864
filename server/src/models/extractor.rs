//! Runs an extractor script in the project's interpreter.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::protocol::{Extracted, Reply, Request, Wanted};
use super::{Language, ModelName, interpreter};
use crate::project::files::{Text, cause};

macro_rules! embedded {
    ($folder:literal: $($path:literal),*) => { &[$(($path, include_str!(concat!($folder, "/", $path)))),*] };
}

const PYTHON_SCRIPTS: &[(&str, &str)] = embedded!("python":
    "__main__.py",
    "schema_lsp_extractor/__init__.py",
    "schema_lsp_extractor/extraction.py",
    "schema_lsp_extractor/flags.py",
    "schema_lsp_extractor/loading.py",
    "schema_lsp_extractor/origins.py",
    "schema_lsp_extractor/outline.py"
);
const ZOD_SCRIPTS: &[(&str, &str)] = embedded!("zod": "main.mjs", "extraction.mjs", "generation.mjs", "loading.mjs", "origins.mjs", "outline.mjs", "typescript-hooks.mjs");

pub const NO_PYDANTIC_MODEL: &str = "it defines no Pydantic model";
pub const NO_ZOD_SCHEMA: &str = "it exports no Zod schema";
const STDERR_FILE: &str = "stderr.txt";
const SHOWN_STDERR_LINES: usize = 20;

pub struct Extractor {
    /// `None` finds the project's.
    pub python: Option<PathBuf>,
    pub node: PathBuf,
    pub time_limit: Duration,
    pub wanted: Wanted,
}

impl Extractor {
    /// At least one model, or else the cause.
    pub fn extract(&self, target: &ModelName) -> Result<Extracted, String> {
        if let Some(file) = target.file()
            && file.metadata().map_err(|error| cause(&error))?.is_dir()
        {
            return Err("it is a folder, and no module in it defines a model".to_owned());
        }
        let scratch = self.prepare(target).map_err(|error| format!("cannot write a temporary file: {error}"))?;
        let status = self.run(target, scratch.path())?;
        let reply = fs::read(scratch.path().join("reply.json")).map_err(|_| {
            format!("the interpreter stopped with no result ({status}){}", stderr_ending(scratch.path()))
        })?;
        match serde_json::from_slice(&reply).map_err(|error| format!("the extractor's result is broken: {error}"))? {
            Reply::Failed(cause) => Err(cause),
            Reply::Extracted(extracted) if extracted.models.is_empty() => Err(match target.language {
                Language::Python => NO_PYDANTIC_MODEL.to_owned(),
                Language::Zod => NO_ZOD_SCHEMA.to_owned(),
            }),
            Reply::Extracted(mut extracted) => {
                for model in &mut extracted.models {
                    (model.language, model.is_named) = (target.language, target.name.is_some());
                }
                Ok(extracted)
            }
        }
    }

    fn prepare(&self, target: &ModelName) -> io::Result<tempfile::TempDir> {
        let scratch = tempfile::Builder::new().prefix("schema-lsp-").tempdir()?;
        for (name, text) in if target.language == Language::Python { PYTHON_SCRIPTS } else { ZOD_SCRIPTS } {
            let path = scratch.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(scratch.path()))?;
            fs::write(path, text)?;
        }
        let request = Request { module: &target.module, name: target.name.as_deref(), wanted: self.wanted };
        fs::write(scratch.path().join("request.json"), serde_json::to_vec(&request)?)?;
        Ok(scratch)
    }

    /// The script gets no arguments, which the user's module could take for its own.
    fn command(&self, target: &ModelName, scratch: &Path) -> Command {
        let mut command;
        match target.language {
            Language::Python => {
                let found = || interpreter::python(target.file().as_deref().unwrap_or(&target.folder));
                command = Command::new(self.python.clone().unwrap_or_else(found));
                // -B leaves no __pycache__ in the project.
                command.arg("-B").arg(scratch);
            }
            Language::Zod => {
                command = Command::new(&self.node);
                command.args(["--enable-source-maps", "--experimental-import-meta-resolve"]);
                command.arg(scratch.join("main.mjs"));
            }
        }
        command
    }

    fn run(&self, target: &ModelName, scratch: &Path) -> Result<ExitStatus, String> {
        let mut command = self.command(target, scratch);
        command.current_dir(&target.folder).stdin(Stdio::null()).stdout(Stdio::null());
        let mut child = File::create(scratch.join(STDERR_FILE))
            .and_then(|stderr| command.stderr(stderr).spawn())
            .map_err(|error| {
                let flag = if target.language == Language::Python { "--python-exe" } else { "--node-exe" };
                let program = command.get_program().display();
                format!("cannot start {program}: {}; name the interpreter with {flag}", cause(&error))
            })?;
        let waited = child.wait_timeout(self.time_limit);
        if let Ok(Some(status)) = waited {
            return Ok(status);
        }
        child.kill().and_then(|()| child.wait()).and(waited).map_err(|error| cause(&error))?;
        Err(format!(
            "it was still running after {} s: raise --model-timeout if it needs more",
            self.time_limit.as_secs()
        ))
    }
}

fn stderr_ending(scratch: &Path) -> String {
    let Ok(text) = Text::read(&scratch.join(STDERR_FILE)) else { return String::new() };
    let lines: Vec<&str> = text.content.lines().collect();
    lines[lines.len().saturating_sub(SHOWN_STDERR_LINES)..].iter().flat_map(|line| ["\n  ", line]).collect()
}

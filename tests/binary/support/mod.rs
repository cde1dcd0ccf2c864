//! A scratch project to run the binary in, and a few schemas.

mod client;
pub mod marked;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub use client::{Client, apply_edit, codes, position_of};
use serde_json::Value;

pub const CLEAN: &str =
    r#"{"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], "additionalProperties": false}"#;
pub const OPEN: &str = r#"{"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}"#;
pub const REVIEW: &str = include_str!("../../../examples/review.json");
pub const REVIEW_RULES: [&str; 5] =
    ["open-object", "optional-property", "unsupported-format", "unsupported-keyword", "map-object"];

/// A clean root whose only property `a` has this schema.
pub fn holding(schema: &str) -> String {
    CLEAN.replace(r#"{"type": "string"}"#, schema)
}

pub fn strict_tool(name: &str, schema: &str) -> String {
    format!(r#"{{"type": "function", "name": "{name}", "strict": true, "parameters": {schema}}}"#)
}

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {}{}", self.stdout, self.stderr))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn expect(self, status: i32, text: &str) -> Self {
        assert!(
            self.status == status && (self.stdout.contains(text) || self.stderr.contains(text)),
            "exit {}:\n{}\n{}",
            self.status,
            self.stdout,
            self.stderr
        );
        self
    }
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::Builder::new().prefix("project").tempdir().unwrap());
        files.iter().for_each(|(name, content)| project.write(name, content));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with arguments that are split at spaces, and every stream piped.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_schema-lsp"));
        command.args(arguments.split_whitespace()).current_dir(self.path("")).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that fails early closes its input.
        child.stdin.take().unwrap().write_all(input.as_ref()).ok();
        Run::of(child.wait_with_output().unwrap())
    }

    /// One field of each finding of `--check` with these arguments.
    pub fn findings(&self, arguments: &str, field: &str) -> Vec<String> {
        let report = self.run(&format!("--check --format json {arguments}")).json();
        let text = |finding: &Value| finding[field].as_str().map_or_else(|| finding[field].to_string(), str::to_owned);
        report["findings"].as_array().unwrap().iter().map(text).collect()
    }

    pub fn rules(&self, arguments: &str) -> Vec<String> {
        self.findings(arguments, "rule")
    }
}

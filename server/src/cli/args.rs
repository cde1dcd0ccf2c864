//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use super::report::ReportFormat;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::provider::openai::Packaging;

/// Finds what OpenAI's strict mode refuses in a JSON Schema, fixes it, and decodes the answers.
///
/// With no command, it is a language server on standard input and output.
#[derive(Parser)]
#[command(
    name = "schema-lsp",
    version,
    after_help = "Exit status: 0 fine; 1 errors found, or an invalid value; 2 could not do the job."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The provider's rules to hold schemas to [default: the config's, or openai]
    #[arg(long, global = true, value_parser = profiles())]
    pub profile: Option<&'static Profile>,
    /// Run the language server, which is also the default
    #[arg(long)]
    stdio: bool,
    /// End the language server when this process ends
    #[arg(long = "clientProcessId", value_name = "ID")]
    pub client_process: Option<i32>,
}

fn profiles() -> impl TypedValueParser<Value = &'static Profile> {
    PossibleValuesParser::new(Profile::ALL.map(|profile| profile.name))
        .try_map(|name| Profile::named(&name).ok_or("unknown profile"))
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Report everything that the API would refuse
    #[command(long_flag = "check")]
    Check(Check),
    /// Print the provider schema: the form that strict mode accepts
    Convert(Convert),
    /// Show the provider schema, the changed shapes and the residual checks
    Preview(Preview),
    /// Turn a model's answer into a value, and run the residual checks on it
    Decode(Decode),
    /// Turn a value into the answer that stands for it
    Encode(Translate),
    /// Explain a rule, or list them all
    Explain {
        rule: Option<String>,
        /// Print the whole rule reference as Markdown
        #[arg(long, conflicts_with = "rule")]
        all: bool,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Check {
    /// Files, folders, or - for standard input [default: the current folder, unless models are named]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Apply the safe fixes and regenerate provider files
    #[arg(long, conflicts_with = "diff")]
    pub fix: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long)]
    pub diff: bool,
    /// With --fix or --diff, also apply the fixes that change the answer's shape or drop a check
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: ReportFormat,
    /// Hold MCP tools and bare schemas to all of strict mode's rules, whatever the config says
    #[arg(long)]
    pub strict: bool,
    /// List each schema that is found in code, with where it goes and each part that was not read
    #[arg(long)]
    pub list_schemas: bool,
    /// Count the findings by rule
    #[arg(long)]
    pub statistics: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// The path that standard input stands for, which gives its language, config and references
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    pub models: ModelOptions,
    /// Check the schema that Pydantic or Zod generates, not the one that the OpenAI SDK sends
    #[arg(long, requires = "model_targets", help_heading = MODELS_HEADING)]
    pub raw: bool,
}

const MODELS_HEADING: &str = "Pydantic and Zod models (these run your code)";

// A flag with no value gives an empty target.
#[derive(Args)]
#[command(group = ArgGroup::new("model_targets").args(["python", "zod"]).multiple(true))]
pub struct ModelOptions {
    /// Pydantic models, as MODULE_OR_FILE[:Name], or a package or folder; with no value, the config's `python` list
    #[arg(long, value_name = "TARGET", num_args = 0..=1, default_missing_value = "", help_heading = MODELS_HEADING)]
    pub python: Vec<String>,
    /// Zod schemas, as FILE[:export], or a folder; with no value, the config's `zod` list
    #[arg(long, value_name = "TARGET", num_args = 0..=1, default_missing_value = "", help_heading = MODELS_HEADING)]
    pub zod: Vec<String>,
    /// The Python to run [default: the active or nearest virtual environment's, or python3]
    #[arg(long, value_name = "PATH", help_heading = MODELS_HEADING)]
    pub python_exe: Option<PathBuf>,
    /// The Node.js to run
    #[arg(long, value_name = "PATH", default_value = "node", help_heading = MODELS_HEADING)]
    pub node_exe: PathBuf,
    /// The time limit for each target
    #[arg(long, value_name = "SECONDS", default_value_t = 60, help_heading = MODELS_HEADING)]
    pub model_timeout: u32,
}

impl ModelOptions {
    pub fn has_targets(&self) -> bool {
        !self.python.is_empty() || !self.zod.is_empty()
    }
}

#[derive(Args)]
pub struct Convert {
    /// A schema, a request, a tool list, a model as FILE:Name, or - for standard input
    #[arg(required_unless_present = "model_targets", conflicts_with = "model_targets")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub models: ModelOptions,
    /// Print the schema inside a format or a tool, ready to send; a list of tools gives a list
    #[arg(long = "as", value_enum, value_name = "KIND")]
    pub packaging: Option<PackagingName>,
    /// Which schema of a request to take, or the name to give a bare one
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PackagingName {
    /// The `text.format` of a Responses request
    #[value(alias = "responses-format")]
    Responses,
    /// The `response_format` of a Chat Completions request
    #[value(alias = "chat-format")]
    Chat,
    /// A function tool for Responses
    #[value(alias = "function")]
    Tool,
    /// A function tool for Chat Completions
    ChatTool,
}

impl From<PackagingName> for Packaging {
    fn from(name: PackagingName) -> Self {
        match name {
            PackagingName::Responses => Self::Responses,
            PackagingName::Chat => Self::Chat,
            PackagingName::Tool => Self::Tool,
            PackagingName::ChatTool => Self::ChatTool,
        }
    }
}

#[derive(Args)]
pub struct Preview {
    /// A schema, a request, a tool list, a model as FILE:Name, or - for standard input
    #[arg(required_unless_present = "model_targets", conflicts_with = "model_targets")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub models: ModelOptions,
    /// How to print the preview
    #[arg(long, value_enum, default_value = "human")]
    pub format: PreviewFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum PreviewFormat {
    Human,
    Json,
}

#[derive(Args)]
pub struct Translate {
    /// The source schema, a request or tool list that holds it, or a model as FILE:Name
    #[arg(long, value_name = "FILE", required_unless_present = "model_targets", conflicts_with = "model_targets")]
    pub schema: Option<PathBuf>,
    #[command(flatten)]
    pub models: ModelOptions,
    /// The JSON to read [default: standard input]
    pub input: Option<PathBuf>,
    /// Read one JSON value per line, and answer each line as it arrives
    #[arg(long)]
    pub lines: bool,
    /// Which schema of a request or tool list to use, or the name that a bare one was sent under
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Args)]
#[command(
    after_help = "With --response, the exit status is also: 3 refusal; 4 incomplete; 5 no output; 6 API error; 7 invalid JSON."
)]
pub struct Decode {
    #[command(flatten)]
    pub common: Translate,
    /// Read a whole reply of the Responses, Chat Completions or Batch API
    #[arg(long)]
    pub response: bool,
}

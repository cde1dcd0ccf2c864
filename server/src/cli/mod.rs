//! The command line.

mod args;
mod check;
mod codec;
mod convert;
mod explain;
mod fix;
mod input;
mod lone_model;
mod models;
mod report;

use std::io::{self, Write};

use args::{Arguments, Command};
use clap::{CommandFactory, Parser};

use crate::lsp;
use crate::project::{Workspace, files};
use schema_lsp_core::Profile;
use schema_lsp_core::stack;
use schema_lsp_core::syntax::{counted, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    /// Errors were found, a schema cannot be converted, or a value is invalid.
    Rejected = 1,
    /// The job could not be done.
    Failed = 2,
    Refusal = 3,
    Incomplete = 4,
    NoOutput = 5,
    ApiError = 6,
    InvalidJson = 7,
}

/// Why a command stopped early.
enum Stop {
    /// With the message for the user.
    Failed(String),
    /// The cause has been reported, or needs no report.
    Quietly(Exit),
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Failed(message)
    }
}

/// Input errors get their own messages, so this is for writing the results.
impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Quietly(Exit::Fine),
            _ => Self::Failed(format!("cannot write the output: {}", files::cause(&error))),
        }
    }
}

/// Runs the command that the process was started with, and ends the process.
pub fn run() -> ! {
    let attempt = std::panic::catch_unwind(|| stack::on_large_stack(|| finish(dispatch(parse_arguments()))));
    finish(Err(Stop::Failed(match attempt {
        Ok(Err(error)) => format!("cannot reserve a stack: {}", files::cause(&error)),
        _ => "an internal error stopped the run: please report it".to_owned(),
    })))
}

fn parse_arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        // clap quotes the argument at fault as it is, line breaks included.
        let shown = std::env::args_os().map(|argument| printable(&argument.to_string_lossy()).into_owned());
        let error = Arguments::try_parse_from(shown).err().unwrap_or(error);
        let exit = if error.use_stderr() { Exit::Failed } else { Exit::Fine };
        finish(error.print().map(|()| exit).map_err(Stop::from))
    })
}

fn finish(outcome: Result<Exit, Stop>) -> ! {
    let outcome = match (outcome, io::stdout().flush()) {
        (Ok(_), Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        (outcome, _) => outcome,
    };
    std::process::exit(match outcome {
        Ok(exit) | Err(Stop::Quietly(exit)) => exit,
        Err(Stop::Failed(message)) => {
            complain_at_length(&message);
            Exit::Failed
        }
    } as i32)
}

fn dispatch(arguments: Arguments) -> Result<Exit, Stop> {
    let folder = std::env::current_dir().map_err(|error| format!("cannot find the current folder: {error}"))?;
    let workspace = Workspace::new(vec![folder], arguments.profile);
    match arguments.command {
        None => Ok(if lsp::serve(arguments.profile, arguments.client_process)? { Exit::Fine } else { Exit::Rejected }),
        Some(Command::Check(options)) => check::run(&options, workspace),
        Some(Command::Convert(options)) => convert::convert(&options, &workspace),
        Some(Command::Preview(options)) => convert::preview(&options, &workspace),
        Some(Command::Decode(options)) => codec::decode(&options, &workspace),
        Some(Command::Encode(options)) => codec::encode(&options, &workspace),
        Some(Command::Explain { rule, all }) => {
            explain::run(rule.as_deref(), all, arguments.profile.unwrap_or(Profile::OPENAI))
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "schema-lsp", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Exit::Fine)
        }
    }
}

/// Writes one line to standard error, whatever the message holds. With that closed, there is nobody left to tell.
fn note(message: &str) {
    writeln!(io::stderr(), "{}", printable(message)).ok();
}

fn complain(message: &str) {
    note(&format!("error: {message}"));
}

/// For a message that may quote a traceback. Its further lines stand behind a margin, so that none can pass for ours.
fn complain_at_length(message: &str) {
    let mut lines = message.lines();
    complain(lines.next().unwrap_or_default());
    lines.for_each(|line| note(&format!("  | {line}")));
}

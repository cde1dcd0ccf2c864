//! `--check`: finds the files, checks them in parallel, and reports them in order.

mod models;
mod parallel;
mod progress;
mod summary;
mod targets;

use std::io::{self, Write};

use progress::Progress;
use summary::Summary;
use targets::Target;

use super::args::Check;
use super::fix::{Changes, Fixer};
use super::report::{FileReport, Printer, ReportFormat, Tally, print_diff};
use super::source::{is_stdin, read_input};
use super::{Exit, Stop, complain};
use crate::project::Workspace;
use crate::rules::Detail;

/// What became of one target.
#[derive(Default)]
struct Checked {
    /// Its findings, in the report's format.
    rendered: Vec<u8>,
    /// `None` for a file that is none of our business.
    schemas: Option<usize>,
    tally: Tally,
    changes: Changes,
    /// The text to print, for `--fix` on standard input.
    fixed_input: Option<Vec<u8>>,
    failure: Option<String>,
}

impl Checked {
    fn set_report(&mut self, report: FileReport<'_>, schemas: usize) {
        (self.schemas, self.tally) = (Some(schemas), report.tally);
        self.rendered = report.finish();
    }
}

pub fn run(options: &Check, mut workspace: Workspace) -> Result<Exit, Stop> {
    if !options.fix && !options.diff && !options.format.shows_details() {
        workspace.detail = Detail::Messages;
    }
    workspace.forces_strict = options.strict;
    let workspace = &workspace;
    let mut summary = Summary::default();
    let targets = targets::find(options, workspace, &mut summary.failures)?;
    let checked_models = models::check(options, workspace)?;
    // With a diff or a fixed text on standard output, the findings would spoil it.
    let is_stdout_taken = options.diff || options.fix && targets.iter().any(|target| is_stdin(&target.path));
    let mut printer = Printer::open(if options.diff { ReportFormat::Human } else { options.format }, is_stdout_taken);
    let mut progress = Progress::new(checked_models.len() + targets.len());
    let mut accept = |checked: Checked| {
        show(&checked, options, &mut printer, &mut progress);
        summary.add(checked);
    };
    checked_models.into_iter().for_each(&mut accept);
    parallel::in_order(&targets, options.fix, |target| check_one(target, options, workspace), accept)?;
    progress.clear();

    if summary.is_empty() && summary.failures == 0 {
        complain("no schema was found, so nothing was checked: name a file to check it whatever it looks like");
    }
    let (text, is_in_report) = (summary.to_text(options), options.format == ReportFormat::Human);
    if is_in_report {
        printer.write(text.as_bytes());
    }
    let closed = printer.close();
    if !is_in_report && (options.fix || options.diff) {
        io::stderr().write_all(text.as_bytes()).ok();
    }
    closed?;
    Ok(summary.exit(options))
}

fn show(checked: &Checked, options: &Check, printer: &mut Printer, progress: &mut Progress) {
    if !checked.rendered.is_empty() || options.diff || checked.failure.is_some() || checked.fixed_input.is_some() {
        progress.clear();
    }
    // A closed pipe must not stop the files that are still to be fixed.
    if let Some(text) = &checked.fixed_input {
        io::stdout().write_all(text).ok();
    }
    if options.diff {
        print_diff(&checked.changes.diff);
    } else {
        printer.add(&checked.rendered);
    }
    if let Some(failure) = &checked.failure {
        printer.flush();
        complain(failure);
    }
    progress.advance(|| printer.flush());
}

fn check_one(target: &Target, options: &Check, workspace: &Workspace) -> Checked {
    let mut checked = Checked::default();
    let attempt = std::panic::AssertUnwindSafe(|| check_into(&mut checked, target, options, workspace));
    let crashed =
        |_| Err(format!("an internal error stopped the check of {}: please report it", target.path.display()));
    checked.failure = std::panic::catch_unwind(attempt).unwrap_or_else(crashed).err();
    checked
}

fn check_into(checked: &mut Checked, target: &Target, options: &Check, workspace: &Workspace) -> Result<(), String> {
    let input = read_input(&target.path, target.is_named, options.stdin_filename.as_deref(), workspace)?;
    let settings = workspace.settings_for(&input).map_err(|error| error.to_string())?;
    let echoes = options.fix && is_stdin(&target.path);
    checked.fixed_input = (echoes && input.text.fault.is_none()).then(|| input.text.to_bytes());
    let Some(mut analysis) = workspace.analyze(input, settings) else { return Ok(()) };
    let mut outcome = Ok(());
    if options.fix || options.diff {
        let fixed = Fixer { options, workspace }.fix(&analysis, is_stdin(&target.path), &mut checked.changes);
        outcome = fixed.map(|after| after.into_iter().for_each(|after| analysis = after));
        checked.fixed_input = checked.fixed_input.take().map(|_| analysis.input.text.to_bytes());
    }
    checked.set_report(FileReport::of(options.format, &analysis), analysis.schemas);
    outcome
}

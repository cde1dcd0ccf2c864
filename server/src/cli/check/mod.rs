//! `--check`: finds the files, checks them in parallel, and reports them in order.

mod candidates;
mod models;
mod parallel;
mod plan;
mod progress;
mod summary;

use std::io::{self, Write};

use candidates::Candidate;
use plan::Plan;
use progress::Progress;
use summary::Summary;

use super::args::Check;
use super::fix::{Changes, Fixer};
use super::input::{is_stdin, not_a_schema, read_input};
use super::report::{FileReport, Printer, ReportFormat, Tally};
use super::{Exit, Stop, complain_at_length};
use crate::project::files::{self, Text};
use crate::project::{UseSearch, Workspace, discover};
use schema_lsp_core::rules::Goal;
use schema_lsp_core::syntax::{Notation, printable};

/// What became of one candidate.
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

    /// Nothing was changed after all.
    fn fail(&mut self, reason: String) {
        (self.failure, self.changes) = (Some(printable(&reason).into_owned()), Changes::default());
    }
}

/// Where the results go.
struct Output<'a> {
    options: &'a Check,
    printer: Printer,
    progress: Progress,
    summary: Summary,
}

pub fn run(options: &Check, mut workspace: Workspace) -> Result<Exit, Stop> {
    workspace.forces_strict = options.strict;
    let format = if options.diff { ReportFormat::Human } else { options.format };
    // With a diff or a fixed text on standard output, the findings would spoil it.
    let is_stdout_taken = options.diff || options.fix && options.paths.iter().any(|path| is_stdin(path));
    let mut unread = Vec::new();
    let found = candidates::find(options, &workspace, &mut unread).map_err(Stop::from);
    unread.iter().for_each(|failure| complain_at_length(failure));
    let (candidates, checked_models) = match found.and_then(|found| Ok((found, models::check(options, &workspace)?))) {
        Err(Stop::Failed(reason)) if format.records_failures() => {
            unread.push(reason.clone());
            Printer::open(format, is_stdout_taken).close(&unread).ok();
            return Err(reason.into());
        }
        outcome => outcome?,
    };
    let paths = candidates.iter().map(|candidate| workspace.absolute(&candidate.path));
    if options.fix || options.diff {
        workspace.use_search = UseSearch::thorough(paths.collect());
    } else if format.shows_details() {
        workspace.use_search = UseSearch::quick(paths);
    } else {
        workspace.goal = Goal::Report;
    }

    let (printer, progress) = (Printer::open(format, is_stdout_taken), Progress::new(candidates.len()));
    let mut output = Output { options, printer, progress, summary: Summary::default() };
    output.summary.failures = unread;
    checked_models.into_iter().for_each(|checked| output.add(checked));
    let outcome = if options.fix || options.diff {
        fix_all(&candidates, &workspace, &mut output)
    } else {
        check_all(&candidates, &workspace, &mut output)
    };
    if let Err(reason) = outcome {
        output.fail(reason);
    }
    output.close()
}

fn check_all(candidates: &[Candidate], workspace: &Workspace, output: &mut Output<'_>) -> Result<(), String> {
    let options = output.options;
    let accept = |checked| {
        output.add(checked);
        output.advance();
    };
    parallel::in_order(candidates, false, |candidate| check_one(candidate, options, workspace, false), accept)
}

/// Works out every fix from the files as they are, and only then writes.
fn fix_all(candidates: &[Candidate], workspace: &Workspace, output: &mut Output<'_>) -> Result<(), String> {
    let (options, mut results) = (output.options, Vec::with_capacity(candidates.len()));
    let accept = |checked| {
        results.push(checked);
        output.advance();
    };
    parallel::in_order(candidates, false, |candidate| check_one(candidate, options, workspace, true), accept)?;
    output.progress.clear();
    let plan = Plan::settle(candidates, &mut results, workspace);
    if options.fix {
        let outdated = plan.write(&mut results, workspace)?;
        check_again(outdated, candidates, &mut results, options, &workspace.afresh())?;
    } else if let Err(Stop::Failed(reason)) = plan.print(workspace).map_err(Stop::from) {
        output.fail(reason);
    }
    results.into_iter().for_each(|checked| output.add(checked));
    Ok(())
}

fn check_again(
    mut outdated: Vec<usize>,
    candidates: &[Candidate],
    results: &mut [Checked],
    options: &Check,
    workspace: &Workspace,
) -> Result<(), String> {
    // A pipe has nothing more to read.
    outdated.retain(|&index| candidates[index].path.is_file());
    let work = |&index: &usize| (index, check_one(&candidates[index], options, workspace, false));
    parallel::in_order(&outdated, false, work, |(index, again)| {
        let earlier = std::mem::take(&mut results[index]);
        results[index] = Checked { changes: earlier.changes, failure: earlier.failure.or(again.failure), ..again };
    })
}

impl Output<'_> {
    fn advance(&mut self) {
        self.progress.advance(|| self.printer.flush());
    }

    fn add(&mut self, checked: Checked) {
        if !checked.rendered.is_empty() && !self.options.diff {
            self.progress.clear();
            self.printer.add(&checked.rendered);
        }
        let print = |text| io::stdout().write_all(text).and_then(|()| io::stdout().flush());
        if let Some(Err(error)) = checked.fixed_input.as_deref().map(print) {
            self.fail(format!("cannot write the fixed text: {}", files::cause(&error)));
        }
        if let Some(failure) = &checked.failure {
            self.complain(failure);
        }
        self.summary.add(checked);
    }

    fn complain(&mut self, failure: &str) {
        self.progress.clear();
        self.printer.flush();
        complain_at_length(failure);
    }

    fn fail(&mut self, reason: String) {
        self.complain(&reason);
        self.summary.failures.push(reason);
    }

    fn close(mut self) -> Result<Exit, Stop> {
        self.progress.clear();
        if self.summary.is_empty() && self.summary.failures.is_empty() {
            self.fail("no schema was found, so nothing was checked: name a file to check it as one".to_owned());
        }
        let options = self.options;
        let (text, is_in_report) = (self.summary.to_text(options), options.format == ReportFormat::Human);
        if is_in_report {
            self.printer.write(text.as_bytes());
        }
        let closed = self.printer.close(&self.summary.failures);
        if !is_in_report && (options.fix || options.diff) {
            io::stderr().write_all(text.as_bytes()).ok();
        }
        closed?;
        Ok(self.summary.exit(options))
    }
}

fn check_one(candidate: &Candidate, options: &Check, workspace: &Workspace, plans_fixes: bool) -> Checked {
    let mut checked = Checked::default();
    let attempt = std::panic::AssertUnwindSafe(|| check_into(&mut checked, candidate, options, workspace, plans_fixes));
    let crashed =
        |_| Err(format!("an internal error stopped the check of {}: please report it", candidate.path.display()));
    if let Err(reason) = std::panic::catch_unwind(attempt).unwrap_or_else(crashed) {
        checked.fail(reason);
    }
    checked
}

fn check_into(
    checked: &mut Checked,
    candidate: &Candidate,
    options: &Check,
    workspace: &Workspace,
    plans_fixes: bool,
) -> Result<(), String> {
    if is_other_data(candidate) {
        return Ok(());
    }
    let input = read_input(&candidate.path, candidate.is_named, options.stdin_filename.as_deref(), workspace)?;
    let settings = if candidate.is_plain_file {
        workspace.settings_for_plain_file(&input)
    } else {
        workspace.settings_for(&input)
    };
    let settings = settings.map_err(|error| error.to_string())?;
    let echoes = options.fix && is_stdin(&candidate.path);
    checked.fixed_input = (echoes && input.text.fault.is_none()).then(|| input.text.to_bytes());
    let Some(mut analysis) = workspace.analyze(input, settings) else { return Ok(()) };
    if let Some(kind) = analysis.other_kind {
        return Err(not_a_schema(&analysis.input.name, kind));
    }
    let mut outcome = Ok(());
    if plans_fixes {
        match (Fixer { options, workspace }).plan(&analysis, &candidate.path, &mut checked.changes) {
            Ok(Some(after)) if options.fix => analysis = after,
            Ok(_) => {}
            Err(reason) => outcome = Err(reason),
        }
        checked.fixed_input = checked.fixed_input.take().map(|_| analysis.input.text.to_bytes());
    }
    checked.set_report(FileReport::of(options.format, &analysis), analysis.schemas);
    outcome
}

/// A walk reads no more than the opening of a .jsonl file that holds no requests.
fn is_other_data(candidate: &Candidate) -> bool {
    !candidate.is_named
        && files::notation_of(&candidate.path) == Some(Notation::JsonLines)
        && Text::read_opening(&candidate.path).is_ok_and(|opening| !discover::opens_like_requests(&opening.content))
}

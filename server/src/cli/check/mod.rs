//! `--check`: finds the files, checks them in parallel, and reports them in order.

mod candidates;
mod code;
mod code_summary;
mod model_sources;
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
use crate::project::code::model_in;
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
        self.schemas = Some(schemas);
        (self.rendered, self.tally) = report.finish();
    }

    fn failed(reason: String) -> Self {
        Self { failure: Some(printable(&reason).into_owned()), ..Self::default() }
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
    let piped_code = pipe_code(options, &mut workspace)?;
    let found = candidates::find(options, &workspace, &mut unread).map_err(Stop::from);
    unread.iter().for_each(|failure| complain_at_length(failure));
    if let Ok((_, wanted)) = &found {
        workspace.regular_files = wanted.walked().map(Into::into).collect();
    }
    let with_code = |(candidates, wanted)| {
        Ok((candidates, code::check(wanted, options, &workspace)?, models::check(options, &workspace)?))
    };
    let (candidates, (checked_code, coverage), checked_models) = match found.and_then(with_code) {
        Err(Stop::Failed(reason)) if format.records_failures() => {
            unread.push(reason.clone());
            Printer::open(format, is_stdout_taken).close(&unread, "").ok();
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
    output.summary.code = code_summary::CodeSummary::of(&coverage, options, &workspace);
    let echo = piped_code
        .filter(|_| options.fix)
        .map(|text| Checked { fixed_input: Some(text.to_bytes()), ..Checked::default() });
    checked_code.into_iter().chain(checked_models).chain(echo).for_each(|checked| output.add(checked));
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

/// A program on standard input takes the place of its file.
fn pipe_code(options: &Check, workspace: &mut Workspace) -> Result<Option<Text>, String> {
    let Some(path) =
        options.paths.iter().filter(|path| is_stdin(path)).find_map(|path| candidates::code_at(path, options))
    else {
        return Ok(None);
    };
    let (path, text) = (workspace.absolute(path), read_input("-".as_ref(), true, None, workspace)?.text);
    let piped = text.clone();
    workspace.buffers = Some(std::sync::Arc::new(move |other| (other == path).then(|| piped.clone())));
    Ok(Some(text))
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
    outdated.retain(|&index| candidates[index].path.is_file() || model_in(&candidates[index].path).is_some());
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

    fn add(&mut self, mut checked: Checked) {
        let is_replaced_by_counts =
            self.options.statistics && matches!(self.options.format, ReportFormat::Human | ReportFormat::Concise);
        if !checked.rendered.is_empty() && !self.options.diff && !is_replaced_by_counts {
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
        if !self.options.statistics {
            checked.tally.rules.clear();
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
            self.fail(self.summary.why_empty().to_owned());
        }
        let options = self.options;
        let (asked, text) = (self.summary.details(), self.summary.to_text(options));
        // A program reads the other formats, so what is for a person goes to standard error.
        let (in_report, on_stderr) = match options.format {
            ReportFormat::Human => (asked + &text, String::new()),
            format => {
                let text = if options.fix || options.diff {
                    text
                } else {
                    self.summary.code.omissions.iter().map(|line| format!("{line}\n")).collect()
                };
                if format == ReportFormat::Concise { (asked, text) } else { (String::new(), asked + &text) }
            }
        };
        self.printer.write(in_report.as_bytes());
        let closed = self.printer.close(&self.summary.failures, &self.summary.code.as_json);
        io::stderr().write_all(on_stderr.as_bytes()).ok();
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
    if let Some((file, name)) = model_in(&candidate.path).filter(|_| !candidate.is_named) {
        return model_sources::check(
            checked,
            &candidate.path,
            workspace.model(file, name),
            options,
            workspace,
            plans_fixes,
        );
    }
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

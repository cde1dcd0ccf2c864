//! Findings in each output format.

/// Appends texts as they are. A large run writes a hundred megabytes, and formatting costs far more.
macro_rules! append {
    ($out:expr, $($text:expr),+) => {{ $($out.extend_from_slice(str::as_bytes($text));)+ }};
}

mod ci;
mod human;
pub mod in_code;
mod json;
mod names;
mod patch;
mod printer;

use std::io::Write;
use std::ops::Range;

use clap::ValueEnum;
pub use patch::{Patch, common_folder};
pub use printer::Printer;

use crate::project::{Analysis, setup};
use in_code::Region;
use schema_lsp_code::CodeFinding;
use schema_lsp_core::rules::{Effect, Finding, Fix, Severity};
use schema_lsp_core::syntax::{Document, LineColumn, Lines, Notation, printable};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    /// With the source line, and a summary
    #[default]
    Human,
    /// One line for each finding
    Concise,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML
    Junit,
}

/// One file's part of a report, written as its findings are added.
pub struct FileReport<'a> {
    format: ReportFormat,
    /// The file's name, spelt as the format needs it.
    file: String,
    /// For an annotation's message, where commas and colons need no escape.
    file_in_message: String,
    text: &'a str,
    lines: Lines<'a>,
    /// The file is not edited, so each fix generates a provider file instead.
    fixes_generate: bool,
    pub tally: Tally,
    /// Room for one finding's message, and for the API's wording of it.
    message: String,
    wording: String,
    out: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Tally {
    /// The rule of each finding.
    pub rules: Vec<&'static str>,
    pub errors: usize,
    pub warnings: usize,
    pub safe_fixes: usize,
    pub unsafe_fixes: usize,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.safe_fixes += other.safe_fixes;
        self.unsafe_fixes += other.unsafe_fixes;
    }
}

/// A finding, located.
struct Entry<'a> {
    file: &'a str,
    rule: &'static str,
    severity: Severity,
    message: &'a str,
    pointer: &'a str,
    start: LineColumn,
    end: LineColumn,
    fix: Option<FixEntry<'a>>,
    api_error: Option<&'a str>,
    /// The bytes of the file to underline.
    range: Range<usize>,
    /// For a finding in code, where its schema is sent.
    sites: &'a [Region],
}

struct FixEntry<'a> {
    title: &'a str,
    effect: Effect,
    forecast: Option<&'static str>,
    safe: bool,
}

impl<'a> FileReport<'a> {
    pub fn new(format: ReportFormat, name: &str, text: &'a str) -> Self {
        let (file, file_in_message) = match format {
            ReportFormat::Github => ci::github_names(name),
            _ => (format.file_name(name), String::new()),
        };
        Self {
            format,
            file,
            file_in_message,
            text,
            lines: Lines::new(text),
            fixes_generate: false,
            tally: Tally::default(),
            message: String::with_capacity(256),
            wording: String::with_capacity(256),
            out: Vec::new(),
        }
    }

    pub fn of(format: ReportFormat, analysis: &'a Analysis) -> Self {
        let input = &analysis.input;
        let mut report = Self::new(format, &input.name, &input.text.content);
        report.fixes_generate = input.notation == Notation::Yaml && analysis.settings.generates.is_none();
        report.add_all(analysis.document.as_deref(), &analysis.findings);
        report
    }

    /// The findings must be in this file. There is no document where the text does not parse.
    pub fn add_all(&mut self, document: Option<&Document>, findings: &[Finding]) {
        let is_wordy = self.format.shows_details() || self.format == ReportFormat::Sarif;
        self.out.reserve(findings.len() * if is_wordy { 576 } else { 288 });
        self.tally.rules.reserve(findings.len());
        let Some(document) = document else {
            return findings.iter().for_each(|finding| self.add(finding, None, "", finding.at.range()));
        };
        let mut locator = document.locator();
        for finding in findings {
            let (span, base) = (locator.highlight(finding.at), document.file_of(finding.at).base);
            let range = span.start as usize - base..span.end as usize - base;
            let pointer = if self.format == ReportFormat::Json { locator.pointer() } else { "" };
            self.add(finding, finding.fix.as_ref(), pointer, range);
        }
    }

    fn add(&mut self, finding: &Finding, fix: Option<&Fix>, pointer: &str, range: Range<usize>) {
        self.message.clear();
        finding.append_message(&mut self.message);
        self.render(finding, fix, pointer, range, &[]);
    }

    fn add_in_code(&mut self, found: &CodeFinding, sites: &[Region]) {
        self.message = found.message();
        self.render(&found.finding, found.finding.fix.as_ref(), &found.pointer, found.location.range.clone(), sites);
    }

    /// The message is in [`Self::message`].
    fn render(&mut self, finding: &Finding, fix: Option<&Fix>, pointer: &str, range: Range<usize>, sites: &[Region]) {
        self.tally.rules.push(finding.rule.code);
        let fix = fix.map(|fix| FixEntry {
            title: if self.fixes_generate { setup::SETUP_TITLE } else { &fix.title },
            effect: fix.effect,
            forecast: fix.forecast().filter(|_| !self.fixes_generate),
            safe: self.fixes_generate || fix.is_safe(),
        });
        self.tally.errors += usize::from(finding.severity == Severity::Error);
        self.tally.warnings += usize::from(finding.severity == Severity::Warning);
        self.tally.safe_fixes += usize::from(fix.as_ref().is_some_and(|fix| fix.safe));
        self.tally.unsafe_fixes += usize::from(fix.as_ref().is_some_and(|fix| !fix.safe));
        self.wording.clear();
        let api_error =
            (self.format.shows_details() && finding.append_api_error(&mut self.wording)).then_some(&*self.wording);
        let entry = Entry {
            file: &self.file,
            rule: finding.rule.code,
            severity: finding.severity,
            message: &self.message,
            pointer,
            start: self.lines.locate(range.start),
            end: self.lines.locate(range.end),
            fix,
            api_error,
            range,
            sites,
        };
        let out = &mut self.out;
        if !out.is_empty() {
            out.extend_from_slice(self.format.separator());
        }
        let written = match self.format {
            ReportFormat::Json => return json::render(&entry, out),
            ReportFormat::Github => return ci::github(&entry, &self.file_in_message, out),
            ReportFormat::Human => return human::render(self.text, &entry, out),
            ReportFormat::Concise => writeln!(out, "{}", entry.one_line()),
            ReportFormat::Sarif => return ci::sarif(&entry, out),
            ReportFormat::Junit => ci::junit_case(&entry, out),
        };
        written.expect("a vector accepts any write");
    }

    /// The parts of several files are joined by [`ReportFormat::separator`].
    pub fn finish(self) -> (Vec<u8>, Tally) {
        let part = match self.format {
            ReportFormat::Junit => ci::junit_suite(&self.file, self.tally.errors + self.tally.warnings, &self.out),
            _ => self.out,
        };
        (part, self.tally)
    }

    pub fn print_to_stderr(self) {
        anstream::stderr().write_all(&self.finish().0).ok();
    }
}

impl ReportFormat {
    /// Whether it has a place for fixes and for the API's wording.
    pub fn shows_details(self) -> bool {
        matches!(self, Self::Human | Self::Json)
    }

    fn file_name(self, name: &str) -> String {
        match self {
            Self::Human | Self::Concise => names::at_line_start(name),
            Self::Junit => printable(&names::from_repository_root(name)).into_owned(),
            Self::Json => json_escape_simd::escape(name),
            Self::Github => ci::github_names(name).0,
            Self::Sarif => ci::sarif_uri(&names::from_repository_root(name)),
        }
    }

    pub fn separator(self) -> &'static [u8] {
        if matches!(self, Self::Json | Self::Sarif) { b",\n" } else { b"" }
    }

    /// What stands before all the parts.
    fn opening(self) -> String {
        match self {
            Self::Json => "{\"findings\": [\n".to_owned(),
            Self::Sarif => ci::sarif_opening(),
            Self::Junit => "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"schema-lsp\">\n".to_owned(),
            Self::Human | Self::Concise | Self::Github => String::new(),
        }
    }

    /// What stands after them. `failures` are what the run could not do, and `sites` the JSON of those in code.
    fn closing(self, failures: &[String], sites: &str) -> String {
        match self {
            Self::Json => format!("\n], \"schemas\": [\n{sites}\n]}}\n"),
            Self::Sarif => ci::sarif_closing(failures),
            Self::Junit => ci::junit_closing(failures),
            Self::Human | Self::Concise | Self::Github => String::new(),
        }
    }

    /// Whether the report is read in place of the exit status, and so must tell of a run that could not start.
    pub fn records_failures(self) -> bool {
        matches!(self, Self::Sarif | Self::Junit)
    }
}

impl Entry<'_> {
    fn one_line(&self) -> String {
        let LineColumn { line, column } = self.start;
        format!(
            "{}:{line}:{column}: {}[{}]: {}",
            self.file,
            <&str>::from(self.severity),
            self.rule,
            printable(self.message)
        )
    }
}

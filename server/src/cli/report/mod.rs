//! Findings in each output format.

mod ci;
mod human;
mod json;

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::Range;

use clap::ValueEnum;

use crate::project::{Analysis, generate};
use crate::rules::{Effect, Finding, Severity};
use crate::syntax::{Document, Format, LineColumn, Lines, printable};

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

/// One file's findings, located.
pub struct FileReport<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub file: &'a str,
    pub rule: &'static str,
    pub severity: Severity,
    pub message: Cow<'a, str>,
    pub pointer: String,
    pub start: LineColumn,
    pub end: LineColumn,
    pub fix: Option<FixEntry<'a>>,
    pub api_error: Option<&'a str>,
    /// The bytes of the file to underline.
    pub range: Range<usize>,
}

pub struct FixEntry<'a> {
    pub title: &'a str,
    pub effect: Effect,
    pub safe: bool,
}

impl<'a> FileReport<'a> {
    /// All the findings must be in the file that `text` is.
    pub fn new(name: &'a str, text: &'a str, document: Option<&Document>, findings: &'a [Finding]) -> Self {
        let (mut lines, mut locator) = (Lines::new(text), document.map(Document::locator));
        let entry = |finding: &'a Finding| {
            let (pointer, span) = locator.as_mut().map_or((String::new(), finding.at), |locate| locate(finding.at));
            let base = document.map_or(0, |document| document.source_of(span).base);
            let range = span.start as usize - base..span.end as usize - base;
            Entry {
                file: name,
                rule: finding.rule.code,
                severity: finding.severity,
                message: Cow::Borrowed(&finding.message),
                pointer,
                start: lines.locate(range.start),
                end: lines.locate(range.end),
                fix: finding.fix.as_ref().map(|fix| FixEntry {
                    title: &fix.title,
                    effect: fix.effect,
                    safe: fix.is_safe(),
                }),
                api_error: finding.api_error.as_deref(),
                range,
            }
        };
        Self { name, text, entries: findings.iter().map(entry).collect() }
    }

    pub fn of(analysis: &'a Analysis) -> Self {
        let input = &analysis.input;
        let mut report = Self::new(&input.name, &input.text.content, analysis.document.as_deref(), &analysis.findings);
        if input.format == Format::Yaml && analysis.settings.generates.is_none() {
            for fix in report.entries.iter_mut().filter_map(|entry| entry.fix.as_mut()) {
                *fix = FixEntry { title: generate::SETUP_TITLE, safe: true, ..*fix };
            }
        }
        report
    }
}

impl ReportFormat {
    /// Appends one file's part of the report. Parts are joined by [`Self::separator`].
    pub fn render(self, report: &FileReport<'_>, out: &mut Vec<u8>) {
        out.reserve(report.entries.len() * 450);
        if self == Self::Junit {
            return ci::junit(report, out).expect("a vector accepts any write");
        }
        for (index, entry) in report.entries.iter().enumerate() {
            if index > 0 {
                out.extend_from_slice(self.separator());
            }
            let written = match self {
                Self::Human => human::render(report.text, entry, out),
                Self::Json => json::render(entry, out),
                Self::Github => ci::github(entry, out),
                Self::Sarif => ci::sarif(entry, out),
                Self::Concise | Self::Junit => writeln!(out, "{}", entry.one_line()),
            };
            written.expect("a vector accepts any write");
        }
    }

    fn separator(self) -> &'static [u8] {
        if matches!(self, Self::Json | Self::Sarif) { b",\n" } else { b"" }
    }

    /// What stands before and after all the parts.
    fn frame(self) -> (String, &'static str) {
        match self {
            Self::Json => ("{\"findings\": [\n".to_owned(), "\n]}\n"),
            Self::Sarif => (ci::sarif_opening(), "\n]}]}\n"),
            Self::Junit => (
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"schema-lsp\">\n".to_owned(),
                "</testsuites>\n",
            ),
            Self::Human | Self::Concise | Self::Github => (String::new(), ""),
        }
    }
}

/// Appends texts as they are, which costs far less than formatting them.
#[inline(always)]
fn raw(out: &mut Vec<u8>, parts: &[&str]) {
    parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
}

impl Entry<'_> {
    fn one_line(&self) -> String {
        let LineColumn { line, column } = self.start;
        format!(
            "{}:{line}:{column}: {}[{}]: {}",
            printable(self.file),
            <&str>::from(self.severity),
            self.rule,
            printable(&self.message)
        )
    }
}

/// Writes a report as its parts arrive. After a failed write it drops the rest, so that the run
/// still finishes and its exit status still tells the truth.
pub struct Printer {
    format: ReportFormat,
    out: BufWriter<Box<dyn Write + Send>>,
    closing: &'static str,
    has_parts: bool,
    outcome: io::Result<()>,
}

impl Printer {
    pub fn open(format: ReportFormat, on_stderr: bool) -> Self {
        let out: Box<dyn Write + Send> = match (on_stderr, format) {
            (true, _) => Box::new(anstream::stderr()),
            (false, ReportFormat::Human) => Box::new(anstream::stdout()),
            (false, _) => Box::new(io::stdout()),
        };
        let (opening, closing) = format.frame();
        let mut printer =
            Self { format, out: BufWriter::with_capacity(1 << 17, out), closing, has_parts: false, outcome: Ok(()) };
        printer.write(opening.as_bytes());
        printer
    }

    pub fn add(&mut self, part: &[u8]) {
        if !part.is_empty() && std::mem::replace(&mut self.has_parts, true) {
            self.write(self.format.separator());
        }
        self.write(part);
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if self.outcome.is_ok() {
            self.outcome = self.out.write_all(bytes);
        }
    }

    pub fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.out.flush();
        }
    }

    pub fn close(mut self) -> io::Result<()> {
        self.write(self.closing.as_bytes());
        self.flush();
        self.outcome.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

pub fn to_stderr(report: &FileReport<'_>) {
    let mut rendered = Vec::new();
    ReportFormat::Human.render(report, &mut rendered);
    anstream::stderr().write_all(&rendered).ok();
}

/// On a terminal the diff is for reading. Anywhere else it must apply, byte for byte.
pub fn print_diff(diff: &str) {
    if !io::stdout().is_terminal() {
        return drop(io::stdout().write_all(diff.as_bytes()));
    }
    for line in diff.lines() {
        let style = match line.as_bytes().first() {
            Some(b'+') => anstyle::AnsiColor::Green.on_default(),
            Some(b'-') => anstyle::AnsiColor::Red.on_default(),
            _ => anstyle::Style::new(),
        };
        writeln!(anstream::stdout(), "{style}{}{style:#}", human::visible(line)).ok();
    }
}

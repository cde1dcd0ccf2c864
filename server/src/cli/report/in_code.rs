//! Findings and sites that are in source code.

use std::fmt::Write;
use std::path::Path;

use schema_lsp_code::{CodeFinding, Location, Provider, Site};
use schema_lsp_core::syntax::{LineColumn, Lines, Quoted, printable};
use serde_json::{Value, json};

use super::{FileReport, ReportFormat};
use crate::project::{Workspace, files};

/// A range of a file, as reports give it.
pub struct Region {
    pub file: String,
    pub start: LineColumn,
    pub end: LineColumn,
}

/// Finds lines quickly where the locations of each file come in order.
pub struct Locator<'l> {
    workspace: &'l Workspace,
    lines: rustc_hash::FxHashMap<&'l Path, (String, Lines<'l>)>,
}

impl<'l> Locator<'l> {
    pub fn new(workspace: &'l Workspace) -> Self {
        Self { workspace, lines: Default::default() }
    }

    pub fn region(&mut self, location: &'l Location) -> Region {
        let (file, lines) = self
            .lines
            .entry(&location.path)
            .or_insert_with(|| (file_name(&location.path, self.workspace), Lines::new(&location.text)));
        Region { file: file.clone(), start: lines.locate(location.range.start), end: lines.locate(location.range.end) }
    }
}

impl Region {
    pub fn to_json(&self) -> Value {
        json!({ "file": self.file, "start": self.start, "end": self.end })
    }

    /// `app/ask.py:12:9`
    pub fn place(&self) -> String {
        format!("{}:{}:{}", super::names::at_line_start(&self.file), self.start.line, self.start.column)
    }
}

pub fn file_name(path: &Path, workspace: &Workspace) -> String {
    workspace.display(&files::normalized(path))
}

pub fn place(location: &Location, workspace: &Workspace) -> String {
    Locator::new(workspace).region(location).place()
}

/// All the findings must be in the file.
pub fn report<'a>(
    format: ReportFormat,
    path: &Path,
    findings: &'a [CodeFinding],
    workspace: &'a Workspace,
) -> FileReport<'a> {
    let mut report =
        FileReport::new(format, &file_name(path, workspace), findings.first().map_or("", |first| &first.location.text));
    let mut locator = Locator::new(workspace);
    for found in findings {
        let sites: Vec<Region> = found.sites.iter().map(|site| locator.region(site)).collect();
        report.add_in_code(found, &sites);
    }
    report
}

pub fn to_stderr(found: &CodeFinding, workspace: &Workspace) {
    report(ReportFormat::Human, &found.location.path, std::slice::from_ref(found), workspace).print_to_stderr();
}

/// The entries of `schemas`, one on each line.
pub fn sites_as_json(sites: &[Site], workspace: &Workspace) -> String {
    let mut locator = Locator::new(workspace);
    let entries = sites.iter().map(|Site { location, name, via, provider, profile, strict, unread, .. }| {
        let unread: Vec<Value> = unread
            .iter()
            .map(|it| (locator.region(&it.location), &it.reason))
            .map(|(at, reason)| json!({ "file": at.file, "start": at.start, "reason": reason }))
            .collect();
        let Region { file, start, end } = locator.region(location);
        json!({
            "file": file, "start": start, "end": end, "name": name, "via": via, "provider": provider_name(*provider),
            "profile": profile, "strict": strict, "unread": unread,
        })
        .to_string()
    });
    entries.collect::<Vec<_>>().join(",\n")
}

fn provider_name(provider: Provider) -> Option<&'static str> {
    match provider {
        Provider::OpenAi => Some("openai"),
        Provider::PerhapsOpenAi => Some("perhaps-openai"),
        Provider::Any => Some("any"),
        Provider::Other => Some("other"),
        Provider::Unknown => None,
    }
}

/// What `--list-schemas` prints.
pub fn sites_as_text(sites: &[Site], workspace: &Workspace) -> String {
    let (mut locator, mut text) = (Locator::new(workspace), String::new());
    for site in sites {
        let destination = site.destination();
        let name = site.name.as_ref().map_or_else(|| "a schema".to_owned(), |name| Quoted(name).to_string());
        let mut line = |line: String| writeln!(text, "{}", printable(&line)).expect("a string accepts any write");
        line(format!("{}: {name} via {}, {destination}", locator.region(&site.location).place(), site.via));
        for part in &site.unread {
            line(format!("  - {} was not read, because {}", locator.region(&part.location).place(), part.reason));
        }
    }
    text
}

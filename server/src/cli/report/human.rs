//! A finding with its source line.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::Entry;
use schema_lsp_core::rules::Severity;
use schema_lsp_core::syntax::{LineColumn, printable};

/// How many bytes of a long line are shown on each side of a finding, and of the finding itself.
const CONTEXT: usize = 80;
pub fn render(text: &str, entry: &Entry<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    let level = match entry.severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        // Advice does not earn five lines.
        Severity::Hint => return writeln!(out, "{}", entry.one_line()),
    };
    let (level, severity) = (level.on_default().bold(), <&str>::from(entry.severity));
    let LineColumn { line, column } = entry.start;
    let gutter = " ".repeat(line.ilog10() as usize + 1);
    let [before, marked, after] = excerpt(text, entry);
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(marked.width().max(1)));
    writeln!(out, "{level}{severity}[{}]{level:#}{BOLD}: {}{BOLD:#}", entry.rule, printable(entry.message))?;
    writeln!(out, "{gutter}{MARGIN}-->{MARGIN:#} {}:{line}:{column}", entry.file)?;
    writeln!(out, "{gutter} {MARGIN}|{MARGIN:#}")?;
    writeln!(out, "{MARGIN}{line} |{MARGIN:#} {before}{marked}{after}")?;
    writeln!(out, "{gutter} {MARGIN}|{MARGIN:#} {indent}{level}{carets}{level:#}")?;
    if let Some(fix) = &entry.fix {
        let remarks: Vec<&str> = fix.safe.then_some("safe").into_iter().chain(fix.forecast).collect();
        let remarks = if remarks.is_empty() { "needs --unsafe-fixes".to_owned() } else { remarks.join(", ") };
        writeln!(out, "{gutter} {MARGIN}={MARGIN:#} fix ({remarks}): {}", printable(fix.title))?;
    }
    if let Some(wording) = entry.api_error {
        writeln!(out, "{gutter} {MARGIN}={MARGIN:#} the API reports this as: {}", printable(wording))?;
    }
    writeln!(out)
}

/// The finding's first line, cut down to a window around it: before, marked and after.
fn excerpt(text: &str, entry: &Entry<'_>) -> [String; 3] {
    let start = text.floor_char_boundary(entry.range.start);
    let window = text.floor_char_boundary(start.saturating_sub(CONTEXT))..text.ceil_char_boundary(start + 2 * CONTEXT);
    let line_start = text[window.start..start].rfind(['\n', '\r']).map(|at| window.start + at + 1);
    let line_end = text[start..window.end].find(['\n', '\r']).map(|at| start + at);
    let end = line_end.unwrap_or(window.end);
    let marked_end = text.floor_char_boundary(entry.range.end.clamp(start, end));
    let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
    [
        format!(
            "{}{}",
            ellipsis(line_start.is_none() && window.start > 0),
            visible(&text[line_start.unwrap_or(window.start)..start])
        ),
        visible(&text[start..marked_end]),
        format!("{}{}", visible(&text[marked_end..end]), ellipsis(line_end.is_none() && end < text.len())),
    ]
}

pub fn visible(text: &str) -> String {
    printable(&text.replace('\t', "    ")).into_owned()
}

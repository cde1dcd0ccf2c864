//! A finding with its source line.

use std::borrow::Cow;
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Reset, Style};
use unicode_width::UnicodeWidthStr;

use super::Entry;
use schema_lsp_core::rules::Severity;
use schema_lsp_core::syntax::printable;

/// How many bytes of a long line are shown on each side of a finding, and of the finding itself.
const CONTEXT: usize = 80;
/// How many of the places that send a faulty model are named.
const MOST_SITES: usize = 3;

/// The terminal's codes for each part. They are empty where no output shows colour.
#[derive(Default)]
struct Palette {
    error: String,
    warning: String,
    margin: String,
    bold: String,
    reset: String,
}

static PALETTE: LazyLock<Palette> = LazyLock::new(|| {
    let choices = [AutoStream::choice(&std::io::stdout()), AutoStream::choice(&std::io::stderr())];
    if choices == [ColorChoice::Never; 2] {
        return Palette::default();
    }
    let bold = |colour: AnsiColor| colour.on_default().bold().to_string();
    Palette {
        error: bold(AnsiColor::Red),
        warning: bold(AnsiColor::Yellow),
        margin: bold(AnsiColor::Blue),
        bold: Style::new().bold().to_string(),
        reset: Reset.to_string(),
    }
});

/// Whether reports hold colour codes, which an output that shows none must strip.
pub fn is_coloured() -> bool {
    !PALETTE.reset.is_empty()
}

pub fn render(text: &str, entry: &Entry<'_>, out: &mut Vec<u8>) {
    let Palette { error, warning, margin, bold, reset } = &*PALETTE;
    let level = match entry.severity {
        Severity::Error => error,
        Severity::Warning => warning,
        // Advice does not earn five lines.
        Severity::Hint => return append!(out, &entry.one_line(), "\n"),
    };
    let (mut line, mut column) = (itoa::Buffer::new(), itoa::Buffer::new());
    let (line, column) = (line.format(entry.start.line), column.format(entry.start.column));
    let gutter = &"                    "[..line.len()];
    let [before, marked, after] = excerpt(text, entry);
    append!(out, level, entry.severity.into(), "[", entry.rule, "]", reset);
    append!(out, bold, ": ", &printable(entry.message), reset, "\n");
    append!(out, gutter, margin, "-->", reset, " ", entry.file, ":", line, ":", column, "\n");
    append!(out, gutter, " ", margin, "|", reset, "\n");
    append!(out, margin, line, " |", reset, " ", &before, &marked, &after, "\n");
    append!(out, gutter, " ", margin, "|", reset, " ");
    out.resize(out.len() + before.width(), b' ');
    append!(out, level);
    out.resize(out.len() + marked.width().max(1), b'^');
    append!(out, reset, "\n");
    if let Some(fix) = &entry.fix {
        let remarks = match (fix.safe, fix.forecast) {
            (true, Some(forecast)) => ["safe, ", forecast],
            (true, None) => ["safe", ""],
            (false, forecast) => [forecast.unwrap_or("needs --unsafe-fixes"), ""],
        };
        append!(out, gutter, " ", margin, "=", reset, " fix (", remarks[0], remarks[1], "): ");
        append!(out, &printable(fix.title), "\n");
    }
    if !entry.sites.is_empty() {
        let listed = Vec::from_iter(entry.sites.iter().take(MOST_SITES).map(super::Region::place)).join(", ");
        let more = entry.sites.len().saturating_sub(MOST_SITES);
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        append!(out, gutter, " ", margin, "=", reset, " sent at ", &listed, &more, "\n");
    }
    if let Some(wording) = entry.api_error {
        append!(out, gutter, " ", margin, "=", reset, " the API reports this as: ", &printable(wording), "\n");
    }
    append!(out, "\n");
}

/// The finding's first line, cut down to a window around it: before, marked and after.
fn excerpt<'a>(text: &'a str, entry: &Entry<'_>) -> [Cow<'a, str>; 3] {
    let start = text.floor_char_boundary(entry.range.start);
    let window = text.floor_char_boundary(start.saturating_sub(CONTEXT))..text.ceil_char_boundary(start + 2 * CONTEXT);
    let line_start = text[window.start..start].rfind(['\n', '\r']).map(|at| window.start + at + 1);
    let line_end = text[start..window.end].find(['\n', '\r']).map(|at| start + at);
    let end = line_end.unwrap_or(window.end);
    let marked_end = text.floor_char_boundary(entry.range.end.clamp(start, end));
    let before = visible(&text[line_start.unwrap_or(window.start)..start]);
    let after = visible(&text[marked_end..end]);
    [
        if line_start.is_none() && window.start > 0 { format!("…{before}").into() } else { before },
        visible(&text[start..marked_end]),
        if line_end.is_none() && end < text.len() { format!("{after}…").into() } else { after },
    ]
}

pub fn visible(text: &str) -> Cow<'_, str> {
    if text.contains('\t') { printable(&text.replace('\t', "    ")).into_owned().into() } else { printable(text) }
}

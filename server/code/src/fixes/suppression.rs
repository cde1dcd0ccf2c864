//! Writes the directive that hides a finding.

use schema_lsp_core::rules::project::UNUSED_SUPPRESSION;
use schema_lsp_core::suppress::DIRECTIVE;
use schema_lsp_core::syntax::{Edit, Quoted, Span};

use super::source::{Source, insertion, replacement};
use super::{CodeFix, reparsed};
use crate::report::CodeFinding;

/// Comments of other tools that hold for the very next line, and so must stay above it.
const ABOUT_NEXT_LINE: [&str; 5] = ["next-line", "@ts-", "-ignore", "istanbul ignore", "c8 ignore"];

pub fn fix(source: Source<'_, '_>, found: &CodeFinding) -> Option<CodeFix> {
    let (code, offset) = (found.finding.rule.code, found.location.range.start);
    if found.finding.rule == &UNUSED_SUPPRESSION {
        return None;
    }
    let edit = directive_above(source, source.line_start(offset as u32), code);
    // The line may start inside a string, where a comment is none.
    let edited = reparsed(source.module, std::slice::from_ref(&edit))?;
    let moved = offset + edit.text.len() - edit.span.range().len();
    let covered = edited.directives.iter().find(|directive| directive.hides(code, moved))?.covers;
    let scope = match edited.text[covered.range()].trim_end().lines().count() {
        0 | 1 => "on this line".to_owned(),
        2 => "on this line and the next".to_owned(),
        lines => format!("on this line and the next {}", lines - 1),
    };
    Some(CodeFix { title: format!("Ignore {} {scope}", Quoted(code)), edits: vec![edit], is_preferred: false })
}

fn directive_above(source: Source<'_, '_>, line: u32, code: &str) -> Edit {
    let (indent, mut start) = (source.indent_at(line), line);
    while let Some(above) = source.line_above(start)
        && let Some(comment) = source.comment_on(above)
    {
        let text = source.text(comment);
        if let Some(at) = text.find(&format!("{DIRECTIVE} ")) {
            let end = comment.start as usize + at + DIRECTIVE.len();
            return replacement(Span::new(end, end + 1), format!(" {code}, "));
        }
        if !ABOUT_NEXT_LINE.iter().any(|word| text.contains(word)) {
            break;
        }
        start = above.start;
    }
    let opening = if source.is_python() { "#" } else { "//" };
    insertion(start, format!("{indent}{opening} {DIRECTIVE} {code}{}", source.newline()))
}

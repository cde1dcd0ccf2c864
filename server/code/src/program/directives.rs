//! `schema-lsp: ignore RULE` in a comment, and the lines that it covers.

use std::ops::Range;

use schema_lsp_core::suppress::{DIRECTIVE, codes};
use schema_lsp_core::syntax::Span;

use super::builder::Builder;

pub struct Directive {
    pub comment: Span,
    pub code: String,
    pub covers: Span,
}

impl Directive {
    pub fn hides(&self, code: &str, offset: usize) -> bool {
        self.code == code && self.covers.range().contains(&offset)
    }
}

/// Keeps the comments too, which are ranges of `code`, in order.
pub(super) fn read(code: &str, comments: impl Iterator<Item = Range<usize>>, builder: &mut Builder) {
    let has_directives = memchr::memmem::find(code.as_bytes(), DIRECTIVE.as_bytes()).is_some();
    for comment in comments {
        builder.module.comments.push(builder.span(comment.start as u32, comment.end as u32));
        if !has_directives || !code[comment.clone()].contains(DIRECTIVE) {
            continue;
        }
        let span = |range: Range<usize>| builder.span(range.start as u32, range.end as u32);
        let (at, covers) = (span(comment.clone()), span(covered(code, &comment)));
        let directives =
            codes(&code[comment]).into_iter().map(|code| Directive { comment: at, code: code.to_owned(), covers });
        builder.module.directives.extend(directives);
    }
}

/// A comment that closes a line covers what starts on that line, and any other covers what follows it. One at the
/// top of the file, with a blank line after it, covers the file.
fn covered(code: &str, comment: &Range<usize>) -> Range<usize> {
    let is_comment = |line: &str| ["#", "//", "/*", "*"].iter().any(|opening| line.trim_start().starts_with(opening));
    let is_code = |line: &str| !line.trim().is_empty() && !is_comment(line);
    let line_start = code[..comment.start].rfind('\n').map_or(0, |at| at + 1);
    let rest_of_line = code[comment.end..].lines().next().unwrap_or_default();
    if is_code(&code[line_start..comment.start]) || is_code(rest_of_line) {
        return extent(code, line_start);
    }
    let between: Vec<&str> = code[comment.end..].split_inclusive('\n').take_while(|line| !is_code(line)).collect();
    let is_set_apart = between.iter().skip(1).any(|line| line.trim().is_empty());
    if is_set_apart && !code[..comment.start].lines().any(is_code) {
        return 0..code.len();
    }
    extent(code, comment.end + between.iter().map(|line| line.len()).sum::<usize>())
}

/// The line at `start` with the deeper lines after it, and with what it decorates.
fn extent(code: &str, start: usize) -> Range<usize> {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines = code[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let (mut end, mut decorates) = (start + first.len(), first.trim_start().starts_with('@'));
    for line in lines {
        let content = line.trim();
        let goes_on = content.is_empty()
            || indentation(line) > indentation(first)
            || indentation(line) == indentation(first) && content.starts_with([')', ']', '}']);
        if !goes_on && !std::mem::replace(&mut decorates, content.starts_with('@')) {
            break;
        }
        end += line.len();
    }
    start..end
}

//! What stands between the values: comments, commas and indentation. No comment is ever lost.

use super::print::leading_blank;
use super::{Differ, Edit, Indent, Item};
use crate::syntax::Span;

impl<'a> Differ<'a> {
    pub(super) fn comment_at(&self, offset: usize) -> Option<Span> {
        let comments = self.comments;
        comments.binary_search_by_key(&offset, |comment| comment.start as usize).ok().map(|index| comments[index])
    }

    pub(super) fn comma_after(&self, item: Span) -> Option<Span> {
        let mut offset = item.end as usize;
        loop {
            offset = self.text.len() - self.text[offset..].trim_start().len();
            match self.comment_at(offset) {
                Some(comment) => offset = comment.end as usize,
                None => return self.text[offset..].starts_with(',').then(|| Span::new(offset, offset + 1)),
            }
        }
    }

    /// Moves past the comments that close the line, which belong to what stands before them.
    pub(super) fn past_comments(&self, mut offset: u32) -> u32 {
        while let Some(comment) = self.comment_at(offset as usize + leading_blank(&self.text[offset as usize..]).len())
        {
            offset = comment.end;
        }
        offset
    }

    pub(super) fn comments_in(&self, span: Span) -> &'a [Span] {
        let comments = self.comments;
        let first = comments.partition_point(|comment| comment.start < span.start);
        &comments[first..comments.partition_point(|comment| comment.start < span.end).max(first)]
    }

    pub(super) fn indent_at(&self, offset: usize) -> &'a str {
        leading_blank(&self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..])
    }

    /// Puts back the comments that an edit would delete and that were not copied elsewhere.
    pub(super) fn rescue_comments(&self, edit: &mut Edit) {
        let (start, newline) = (edit.span.start as usize, self.style.newline);
        let mut rescued = String::new();
        for comment in self.comments_in(edit.span).iter().filter(|comment| !self.copied_comments.contains(comment)) {
            let written = &self.text[comment.range()];
            rescued += &if self.text[..start].ends_with('\n') {
                format!("{}{written}{newline}", self.indent_at(start))
            } else if !written.starts_with("/*") {
                format!("{written}{newline}{}", self.indent_at(start))
            } else {
                format!("{written} ")
            };
        }
        edit.text.insert_str(0, &rescued);
    }

    /// The comments that stood before an item that has moved, where the old place is gone.
    pub(super) fn leading_comments(&mut self, item: Item<'_>, indent: Indent<'_>) -> String {
        if self.comments.is_empty() {
            return String::new();
        }
        let (start, mut text) = (item.identity().or(item.value.span).start as usize, String::new());
        let mut before = self.text.get(..start).unwrap_or_default().trim_end();
        while let Some(&comment) = self
            .comments_in(Span::new(0, before.len()))
            .last()
            .filter(|last| self.text[..last.end as usize].trim_end().len() == before.len())
        {
            let written = &self.text[comment.range()];
            before = self.text[..comment.start as usize].trim_end_matches([' ', '\t']);
            let is_line = !written.starts_with("/*");
            // A line comment after a comma is about the item before it.
            if is_line && before.ends_with(',') || !self.copied_comments.insert(comment) {
                break;
            }
            text.insert_str(
                0,
                &if is_line {
                    format!("{written}{}{}", self.style.newline, indent.unwrap_or_default())
                } else {
                    format!("{written} ")
                },
            );
            before = before.trim_end();
        }
        text
    }
}

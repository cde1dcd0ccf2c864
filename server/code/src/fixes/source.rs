//! The file that a fix edits: its text, its lines, and what its names stand for.

use schema_lsp_core::syntax::{Edit, Span};

use crate::eval::{Evaluator, Place, Value};
use crate::program::{Entry, ExprId, ExprKind, Key, Language, Module};

#[derive(Clone, Copy)]
pub struct Source<'e, 'a> {
    pub module: &'a Module,
    pub evaluator: &'e Evaluator<'a>,
}

pub fn replacement(span: Span, text: impl Into<String>) -> Edit {
    Edit { span, text: text.into() }
}

pub fn insertion(at: u32, text: impl Into<String>) -> Edit {
    replacement(Span { start: at, end: at }, text)
}

pub fn deletion(start: u32, end: u32) -> Edit {
    replacement(Span { start, end }, "")
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Comments and strings count too, since a string may name a type.
pub fn mentions(text: &str, word: &str) -> usize {
    let stands_alone =
        |at: usize| !text[..at].ends_with(is_word_character) && !text[at + word.len()..].starts_with(is_word_character);
    text.match_indices(word).filter(|&(at, _)| stands_alone(at)).count()
}

pub fn named<'m>(entries: &'m [Entry], name: &str) -> Option<&'m Entry> {
    entries.iter().rfind(|entry| matches!(&entry.key, Key::Name(key) if key == name))
}

impl<'a> Source<'_, 'a> {
    pub fn is_python(self) -> bool {
        self.module.language == Language::Python
    }

    pub fn text(self, span: Span) -> &'a str {
        &self.module.text[span.range()]
    }

    pub fn span(self, expr: ExprId) -> Span {
        self.module[expr].span
    }

    pub fn kind(self, expr: ExprId) -> &'a ExprKind {
        &self.module[expr].kind
    }

    pub fn code(self, expr: ExprId) -> &'a str {
        self.text(self.span(expr))
    }

    pub fn place(self, expr: ExprId) -> Place<'a> {
        Place { module: self.module, span: self.span(expr) }
    }

    pub fn value(self, expr: ExprId) -> Value<'a> {
        self.evaluator.value(self.evaluator.enter(self.module, self.module[expr].block, None), expr)
    }

    /// What a name is bound to, if that happens once, and not by an import or a call of its function.
    pub fn constant(self, expr: ExprId) -> Option<ExprId> {
        let ExprKind::Name(name) = self.kind(expr) else { return None };
        let variable =
            &self.module[self.module.variable_named(name, self.module[expr].block, self.span(expr).start)?];
        let [only] = variable.assignments[..] else { return None };
        let value = variable.changes[only].assigned()?;
        match *self.kind(value) {
            ExprKind::Attribute(owner, _) if matches!(self.kind(owner), ExprKind::Import(_)) => None,
            ExprKind::Import(_) | ExprKind::Parameter(..) | ExprKind::ElementOf(_) => None,
            ExprKind::Binary(crate::program::Operator::Default, ..) => None,
            _ => Some(value),
        }
    }

    /// The member or the keyword argument whose key is written there, after what holds it.
    pub fn entry_with_key(self, key: Span) -> Option<(ExprId, &'a Entry)> {
        self.module.expressions().filter(|(_, expr)| expr.span.contains(key)).find_map(|(id, expr)| {
            let (ExprKind::Object(entries) | ExprKind::Call(_, entries)) = &expr.kind else { return None };
            let has_key = |entry: &&Entry| entry.span == key && matches!(entry.key, Key::Name(_) | Key::Computed(_));
            Some((id, entries.iter().find(has_key)?))
        })
    }

    pub fn expressions_in(self, span: Span) -> impl Iterator<Item = ExprId> {
        self.module.expressions().filter(move |(_, expr)| span.contains(expr.span)).map(|(id, _)| id)
    }

    pub fn newline(self) -> &'static str {
        if self.module.text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
    }

    /// A byte order mark is no part of the first line.
    pub fn line_start(self, offset: u32) -> u32 {
        let first = if self.module.text.starts_with('\u{feff}') { 3 } else { 0 };
        self.module.text[..offset as usize].rfind('\n').map_or(first, |at| at + 1) as u32
    }

    pub fn next_line_start(self, offset: u32) -> u32 {
        let text = &self.module.text;
        text[offset as usize..].find('\n').map_or(text.len() as u32, |at| offset + at as u32 + 1)
    }

    /// The line before the one that starts at `start`.
    pub fn line_above(self, start: u32) -> Option<Span> {
        (start > self.line_start(0)).then(|| Span { start: self.line_start(start - 1), end: start })
    }

    pub fn indent_at(self, offset: u32) -> &'a str {
        let line = &self.module.text[self.line_start(offset) as usize..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(self, offset: u32) -> bool {
        self.line_start(offset) + self.indent_at(offset).len() as u32 == offset
    }

    /// One step of indentation, as the lines of `span` have it.
    pub fn indent_unit(self, span: Span) -> &'a str {
        let (outer, lines) = (self.indent_at(span.start), self.text(span).lines().skip(1));
        let deeper = lines.filter(|line| !line.trim().is_empty()).filter_map(|line| line.strip_prefix(outer));
        let mut steps = deeper.map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
        steps.find(|step| !step.is_empty()).unwrap_or(if self.is_python() { "    " } else { "  " })
    }

    pub fn comment_on(self, line: Span) -> Option<Span> {
        self.module.comments.iter().copied().find(|&it| line.contains(it) && self.starts_line(it.start))
    }

    /// The start of a statement's line, or of the comments that lead into it.
    pub fn above_comments(self, statement: u32) -> u32 {
        let mut start = self.line_start(statement);
        while let Some(above) = self.line_above(start).filter(|&line| self.comment_on(line).is_some()) {
            start = above.start;
        }
        start
    }

    /// Where the next token starts.
    pub fn token_after(self, mut offset: u32) -> u32 {
        let (text, comments) = (&self.module.text, &self.module.comments);
        loop {
            offset = (text.len() - text[offset as usize..].trim_start().len()) as u32;
            match comments.binary_search_by_key(&offset, |comment| comment.start) {
                Ok(index) => offset = comments[index].end,
                Err(_) => return offset,
            }
        }
    }

    /// Where the previous token ends.
    pub fn token_before(self, mut offset: u32) -> u32 {
        let comments = &self.module.comments;
        loop {
            offset = self.module.text[..offset as usize].trim_end().len() as u32;
            match comments[..comments.partition_point(|comment| comment.start < offset)].last() {
                Some(comment) if comment.end >= offset => offset = comment.start,
                _ => return offset,
            }
        }
    }

    fn byte(self, offset: u32) -> Option<u8> {
        self.module.text.as_bytes().get(offset as usize).copied()
    }

    /// The brackets of a call, a subscript or a literal, with what they hold.
    pub fn brackets(self, expr: ExprId) -> Span {
        let whole = self.span(expr);
        let (ExprKind::Call(head, _) | ExprKind::Index(head, _)) = *self.kind(expr) else { return whole };
        let after_head = Span { start: self.span(head).end.min(whole.end), ..whole };
        let opening = if matches!(self.kind(expr), ExprKind::Call(..)) { '(' } else { '[' };
        Span { start: after_head.start + self.text(after_head).find(opening).unwrap_or(0) as u32, ..whole }
    }

    /// An entry with its parentheses and stars, which the parsers leave out. `brackets` are those around it.
    pub fn extent(self, entry: &Entry, brackets: Span) -> Span {
        let (mut start, mut end) = (entry.span.start, entry.end);
        while let before = self.token_before(start)
            && before > brackets.start + 1
            && matches!(self.byte(before - 1), Some(b'(' | b'*'))
        {
            start = before - 1;
        }
        while let after = self.token_after(end)
            && after + 1 < brackets.end
            && self.byte(after) == Some(b')')
        {
            end = after + 1;
        }
        Span { start, end }
    }

    /// An expression with the parentheses that hold nothing else.
    pub fn with_parentheses(self, mut span: Span) -> Span {
        while let (before, after) = (self.token_before(span.start), self.token_after(span.end))
            && before.checked_sub(1).and_then(|at| self.byte(at)) == Some(b'(')
            && self.byte(after) == Some(b')')
        {
            span = Span { start: before - 1, end: after + 1 };
        }
        span
    }

    /// Leaves only `inner` of `outer`.
    pub fn unwrapping(self, outer: ExprId, inner: ExprId) -> [Edit; 2] {
        let (outer, inner) = (self.span(outer), self.span(inner));
        [deletion(outer.start, inner.start), deletion(inner.end, outer.end)]
    }
}

//! Byte offsets to the client's positions, and back.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, PositionEncodingKind, Range};

use schema_lsp_core::syntax::Span;

/// The unit in which the client counts columns.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The client's first choice among those that we know.
    pub fn negotiate<'a>(mut offered: impl Iterator<Item = &'a str>) -> Self {
        let known = |name| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|it| it.kind().as_str() == name);
        offered.find_map(known).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

/// A text as the client sees it. Clones share their content.
#[derive(Clone)]
pub struct Buffer {
    pub rope: Rope,
    encoding: Encoding,
}

impl Buffer {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        Self { rope: Rope::from_str(text), encoding }
    }

    /// How many of the client's units stand before a byte.
    fn units_before(&self, byte: usize) -> usize {
        match self.encoding {
            _ if self.rope.len_bytes() == self.rope.len_chars() => byte,
            Encoding::Utf8 => byte,
            Encoding::Utf16 => self.rope.char_to_utf16_cu(self.rope.byte_to_char(byte)),
            Encoding::Utf32 => self.rope.byte_to_char(byte),
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let byte = (offset as usize).min(self.rope.len_bytes());
        let line = self.rope.byte_to_line(byte);
        Position::new(line as u32, (self.units_before(byte) - self.units_before(self.rope.line_to_byte(line))) as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.rope.get_line(position.line as usize) else { return self.rope.len_bytes() };
        let line_end = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
        let line = line.slice(..line.len_chars() - line_end);
        let column = position.character as usize;
        let character = match self.encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Encoding::Utf32 => column.min(line.len_chars()),
        };
        self.rope.line_to_byte(position.line as usize) + line.char_to_byte(character)
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    /// Applies one change, and returns where it was. Without a range, `text` is the whole new text.
    pub fn change(&mut self, range: Option<Range>, text: &str) -> Change {
        let Some(range) = range else {
            let old = std::mem::replace(&mut self.rope, Rope::from_str(text));
            return Change::between(&old.to_string(), text);
        };
        let replaced = self.span(range);
        let start = self.rope.byte_to_char(replaced.start as usize);
        self.rope.remove(start..self.rope.byte_to_char(replaced.end as usize));
        self.rope.insert(start, text);
        Change { replaced, length: text.len() as u32 }
    }
}

#[derive(Clone, Copy)]
pub struct Change {
    replaced: Span,
    length: u32,
}

impl Change {
    /// The one change that covers all in which the texts differ.
    pub fn between(old: &str, new: &str) -> Self {
        let prefix = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let from_end = old.as_bytes()[prefix..].iter().rev().zip(new.as_bytes()[prefix..].iter().rev());
        let suffix = from_end.take_while(|(old, new)| old == new).count();
        Self { replaced: Span::new(prefix, old.len() - suffix), length: (new.len() - prefix - suffix) as u32 }
    }

    /// Where an offset is after this change. One in the replaced text comes to its start.
    pub fn carry_offset(self, offset: u32) -> u32 {
        let Span { start, end } = self.replaced;
        if offset >= end { offset - end + start + self.length } else { offset.min(start) }
    }

    /// Where a span is after this change, unless the change took all of it.
    pub fn carry(self, span: Span) -> Option<Span> {
        let Span { start, end } = self.replaced;
        let shifted = |offset: u32| offset - end + start + self.length;
        let new_start = if span.start >= end {
            shifted(span.start)
        } else if span.start > start {
            start + self.length
        } else {
            span.start
        };
        let new_end = if span.end <= start {
            span.end
        } else if span.end >= end {
            shifted(span.end)
        } else {
            start
        };
        (!self.replaced.contains(span)).then_some(Span { start: new_start, end: new_end.max(new_start) })
    }
}

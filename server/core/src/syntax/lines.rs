//! Byte offsets as the lines and columns that people read.

use serde::Serialize;

/// Both start at 1. A column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

/// A cursor that moves from the offset last asked for, so that nearly sorted offsets cost one
/// pass over the text, however long its lines are.
pub struct Lines<'a> {
    text: &'a str,
    is_ascii: bool,
    has_returns: bool,
    offset: usize,
    position: LineColumn,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let (is_ascii, has_returns) = (text.is_ascii(), memchr::memchr(b'\r', text.as_bytes()).is_some());
        Self { text, is_ascii, has_returns, offset: 0, position: LineColumn { line: 1, column: 1 } }
    }

    pub fn locate(&mut self, offset: usize) -> LineColumn {
        let offset = self.text.floor_char_boundary(offset);
        let between = self.offset.min(offset)..self.offset.max(offset);
        let bytes = self.text.as_bytes();
        let mut breaks = bytecount::count(&bytes[between.clone()], b'\n');
        if self.has_returns {
            let is_alone = |at: &usize| bytes.get(between.start + at + 1) != Some(&b'\n');
            breaks += memchr::memchr_iter(b'\r', &bytes[between.clone()]).filter(is_alone).count();
        }
        let forward = offset >= self.offset;
        let LineColumn { line, column } = self.position;
        self.position = if breaks == 0 {
            let characters = self.characters(between);
            LineColumn { line, column: if forward { column + characters } else { column.saturating_sub(characters) } }
        } else {
            let start = memchr::memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |at| at + 1);
            LineColumn {
                line: if forward { line + breaks } else { line - breaks },
                column: self.characters(start..offset) + 1,
            }
        };
        self.offset = offset;
        self.position
    }

    fn characters(&self, range: std::ops::Range<usize>) -> usize {
        if self.is_ascii { range.len() } else { self.text[range].chars().count() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once_in_both_directions() {
        let text = "a\r\n😀b\rc\nd";
        let mut lines = Lines::new(text);
        for (letter, line, column) in [('d', 4, 1), ('b', 2, 2), ('😀', 2, 1), ('c', 3, 1), ('a', 1, 1)] {
            assert_eq!(lines.locate(text.find(letter).unwrap()), LineColumn { line, column });
        }
    }
}

//! Places in the text.

use std::ops::Range;

/// A range of bytes in a [`Document`](super::Document).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Of what has no place in any text, such as a node that a rewrite made.
    pub const NOWHERE: Self = Self { start: 0, end: 0 };

    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn is_nowhere(self) -> bool {
        self == Self::NOWHERE
    }

    pub fn in_text(self) -> Option<Self> {
        (!self.is_nowhere()).then_some(self)
    }

    pub fn or(self, fallback: Self) -> Self {
        if self.is_nowhere() { fallback } else { self }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

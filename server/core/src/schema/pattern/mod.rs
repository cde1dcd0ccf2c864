//! Regular expressions: which features a pattern uses, the nearest pattern that the API takes, and what it matches.
//!
//! JSON Schema's patterns are ECMAScript's, but the API compiles them with Python and then bans lookaround, and the
//! validator runs them on a Rust engine. `reader` turns a pattern into tokens, and all else is written from those.

mod affixes;
mod engine;
mod engine_form;
mod flags;
mod portable;
mod reader;
#[cfg(test)]
mod tests;
mod token;

pub use affixes::both;
pub use engine::{for_engine, matches};
pub use flags::{Origin, with_flags};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        const LOOKAROUND = 1;
        const UNICODE_PROPERTY = 2;
        /// A backreference, an atomic or conditional group, or a possessive quantifier.
        const BACKTRACKING = 4;
        const NAMED_GROUP = 8;
        /// Python cannot compile it, but there is a spelling that it can.
        const RESPELLABLE = 16;
        /// Python cannot compile it.
        const FOREIGN = 32;
        /// It has a [`syntax_error`].
        const MALFORMED = 64;
        /// `\u{…}`
        const BRACED_ESCAPE = 128;
    }
}

const EXACTLY_PORTABLE: Features = Features::NAMED_GROUP.union(Features::RESPELLABLE).union(Features::BRACED_ESCAPE);

pub struct Reading<'a> {
    pub features: Features,
    pattern: &'a str,
    depth: usize,
}

impl<'a> Reading<'a> {
    pub fn of(pattern: &'a str) -> Self {
        let summary = reader::summarize(pattern);
        Self { features: summary.features, pattern, depth: summary.depth }
    }

    /// Whether [`Self::portable`] matches exactly the same strings.
    pub fn is_exactly_portable(&self) -> bool {
        EXACTLY_PORTABLE.contains(self.features)
    }

    /// A pattern that the API takes and that matches at least the same strings.
    pub fn portable(&self) -> Option<String> {
        if !(EXACTLY_PORTABLE | Features::LOOKAROUND).contains(self.features) {
            return None;
        }
        let portable = portable::write(&reader::tokens(self.pattern).0);
        let says_something = !matches!(&*portable, "" | "^" | "$" | "^.*" | "^.*$");
        (self.is_exactly_portable() || says_something).then_some(portable)
    }
}

/// Why neither Python nor ECMAScript can compile the pattern.
pub fn syntax_error(pattern: &str) -> Option<&'static str> {
    reader::summarize(pattern).error
}

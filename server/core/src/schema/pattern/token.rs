//! The parts of a pattern, as the reader finds them and the writers take them.

use std::fmt::Write;

pub const ANYTHING: &str = r"[\s\S]";
pub const NOTHING: &str = r"[^\s\S]";
/// `^` and `$` under ECMAScript's `m` flag.
pub const LINE_START: &str = r"(?<![^\n\r\u2028\u2029])";
pub const LINE_END: &str = r"(?![^\n\r\u2028\u2029])";
pub const SYNTAX_CHARACTERS: &str = r"^$\.*+?()[]{}|";

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    /// As written. The texts of all tokens add up to the pattern.
    pub text: &'a str,
    pub modes: Modes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind<'a> {
    /// A code point, which may be a surrogate.
    Character(u32, Spelling),
    /// `\d`, `\s`, `\w` or a negation of one.
    Shorthand,
    /// `\p{name}` or `\P{name}`.
    Property(&'a str),
    Dot,
    OpenClass {
        is_negated: bool,
    },
    /// Always between two characters.
    RangeDash,
    CloseClass,
    /// `[]` or `[^]`.
    EmptyClass {
        is_negated: bool,
    },
    Caret,
    Dollar,
    /// `\A`
    TextStart,
    /// `\Z` or `\z`
    TextEnd,
    WordBoundary {
        is_negated: bool,
    },
    Open(Group<'a>),
    Close,
    Or,
    Repeat(Repeat),
    Backreference(GroupName<'a>),
    /// `(?i)`. Its effect is in the modes of the tokens after it.
    Flags,
    /// `(?#…)`, or what the `x` flag passes over.
    Comment,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// Python, the engine and ECMAScript in Unicode mode all read it alike.
    Common,
    /// `\:`, which only ECMAScript's Unicode mode refuses.
    NeedlessEscape,
    /// `\<` or `\101`, which the engine refuses or misreads.
    Unusual,
    /// `\cA` or `\u{41}`, which Python refuses or misreads.
    NotPython,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Group<'a> {
    Capturing {
        name: Option<&'a str>,
    },
    Plain,
    Lookahead,
    Lookbehind,
    Atomic,
    /// `(?(1)yes|no)`
    Conditional,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Repeat {
    pub least: u32,
    pub most: Option<u32>,
    pub is_lazy: bool,
    pub is_possessive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GroupName<'a> {
    Number(usize),
    Name(&'a str),
}

bitflags::bitflags! {
    /// The inline flags that are in force.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Modes: u8 {
        const IGNORE_CASE = 1;
        const DOT_ALL = 2;
        const MULTILINE = 4;
        const VERBOSE = 8;
        /// `(?m)` is Python's, whose lines end only at `\n`.
        const PYTHON_LINES = 16;
    }
}

/// The members of the class that `tokens` is the rest of: each alone, or as the three tokens of a range.
pub fn class_members<'t, 'a>(mut tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    std::iter::from_fn(move || {
        tokens.first().filter(|token| token.kind != Kind::CloseClass)?;
        let is_range = tokens.get(1).is_some_and(|token| token.kind == Kind::RangeDash);
        tokens.split_off(..if is_range { 3 } else { 1 })
    })
}

/// The first and last code point of a class member, unless it is a set such as `\w`.
pub fn bounds(member: &[Token<'_>]) -> Option<(u32, u32)> {
    match (member.first()?.kind, member.last()?.kind) {
        (Kind::Character(low, _), Kind::Character(high, _)) => Some((low, high)),
        _ => None,
    }
}

/// Writes a code point so that every engine reads it alike, inside a class and outside.
pub fn push_character(text: &mut String, code: u32) {
    match char::from_u32(code) {
        Some(character) if character.is_ascii_alphanumeric() || code > 0xFFFF => text.push(character),
        _ => write!(text, "\\u{code:04X}").expect("a string accepts any write"),
    }
}

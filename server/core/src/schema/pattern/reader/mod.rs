//! The one reader of patterns. It takes ECMA-262's Unicode mode, what browsers add to that (`\<`, a lone `{`), and
//! Python's own spellings (`\A`, `(?P<n>…)`, `{,3}`), and notes what the API may refuse.

mod class;
mod escape;
mod group;

use super::Features;
use super::token::{Kind, Modes, Repeat, Spelling, Token};

#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub features: Features,
    /// The first reason why neither Python nor ECMAScript compiles it.
    pub error: Option<&'static str>,
    /// Of nested groups.
    pub depth: usize,
}

/// Keeps no tokens, since a check seldom needs them.
pub fn summarize(pattern: &str) -> Summary {
    Reader::new(pattern, None).read().summary
}

pub fn tokens(pattern: &str) -> (Vec<Token<'_>>, Summary) {
    let reader = Reader::new(pattern, Some(Vec::new())).read();
    (reader.tokens.unwrap_or_default(), reader.summary)
}

struct Reader<'a> {
    pattern: &'a str,
    rest: &'a str,
    tokens: Option<Vec<Token<'a>>>,
    summary: Summary,
    modes: Modes,
    /// The modes outside each open group.
    open_groups: Vec<Modes>,
    /// Whether a quantifier would have something to apply to.
    follows_atom: bool,
    /// Only flags and comments have been read.
    is_at_start: bool,
    /// The capturing groups of the whole pattern, once a backreference has needed them.
    captures: Option<group::Captures<'a>>,
}

impl<'a> Reader<'a> {
    fn new(pattern: &'a str, tokens: Option<Vec<Token<'a>>>) -> Self {
        Self {
            pattern,
            rest: pattern,
            tokens,
            summary: Summary::default(),
            modes: Modes::empty(),
            open_groups: Vec::new(),
            follows_atom: false,
            is_at_start: true,
            captures: None,
        }
    }

    fn read(mut self) -> Self {
        while let Some(character) = self.rest.chars().next() {
            let is_verbose = self.modes.contains(Modes::VERBOSE);
            match character {
                '\\' => self.escape(),
                '[' => self.class(),
                '(' => self.open_group(),
                ')' => self.close_group(),
                '|' => self.take(1, Kind::Or),
                '^' => self.take(1, Kind::Caret),
                '$' => self.take(1, Kind::Dollar),
                '.' => self.take(1, Kind::Dot),
                '*' => self.repeat(1, 0, None),
                '+' => self.repeat(1, 1, None),
                '?' => self.repeat(1, 0, Some(1)),
                '{' => self.brace(),
                '}' | ']' => self.take(1, Kind::Character(character.into(), Spelling::Unusual)),
                ' ' | '\t'..='\r' if is_verbose => self.take(1, Kind::Comment),
                '#' if is_verbose => self.take(self.rest.find('\n').unwrap_or(self.rest.len()), Kind::Comment),
                _ => self.take(character.len_utf8(), Kind::Character(character.into(), Spelling::Common)),
            }
        }
        self.fail_if(!self.open_groups.is_empty(), "a `(` is never closed");
        self
    }

    fn take(&mut self, length: usize, kind: Kind<'a>) {
        use Kind::*;
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.is_at_start &= matches!(kind, Flags | Comment);
        self.follows_atom = match kind {
            Comment => self.follows_atom,
            Caret | Dollar | TextStart | TextEnd | WordBoundary { .. } | Open(_) | Or | Repeat(_) | Flags => false,
            _ => true,
        };
        if let Some(tokens) = &mut self.tokens {
            tokens.push(Token { kind, text, modes: self.modes });
        }
    }

    fn note(&mut self, feature: Features) {
        self.summary.features |= feature;
    }

    fn note_if(&mut self, condition: bool, feature: Features) {
        if condition {
            self.note(feature);
        }
    }

    fn fail_if(&mut self, condition: bool, error: &'static str) {
        if condition {
            self.note(Features::MALFORMED);
            self.summary.error.get_or_insert(error);
        }
    }

    /// A count such as `{2,5}`, or else a plain `{`.
    fn brace(&mut self) {
        let plain = Kind::Character('{'.into(), Spelling::Unusual);
        let Some((length, least, most)) = count_at(self.rest) else { return self.take(1, plain) };
        if least.is_empty() && !self.follows_atom {
            // `^{,3}` is an error to Python, and text to ECMAScript.
            self.note(Features::FOREIGN);
            return self.take(1, plain);
        }
        let mut number = |digits: &str| {
            let parsed = digits.parse().ok().filter(|&count| count < u32::MAX);
            self.note_if(parsed.is_none(), Features::FOREIGN);
            parsed.unwrap_or(u32::MAX)
        };
        let least = if least.is_empty() { 0 } else { number(least) };
        let most = (!most.is_empty()).then(|| number(most));
        self.fail_if(most.is_some_and(|most| most < least), "the numbers of a `{…}` count are out of order");
        self.repeat(length, least, most);
    }

    fn repeat(&mut self, length: usize, least: u32, most: Option<u32>) {
        self.fail_if(!self.follows_atom, "a quantifier has nothing to repeat");
        let (is_lazy, is_possessive) = (self.rest[length..].starts_with('?'), self.rest[length..].starts_with('+'));
        self.note_if(is_possessive, Features::BACKTRACKING);
        let length = length + usize::from(is_lazy || is_possessive);
        self.take(length, Kind::Repeat(Repeat { least, most, is_lazy, is_possessive }));
    }
}

/// The length of the `{least,most}` that `text` starts with, and its numbers, which may be empty.
fn count_at(text: &str) -> Option<(usize, &str, &str)> {
    let inside = delimited(text, '{', '}', |c| c.is_ascii_digit() || c == ',')?;
    let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
    (!most.contains(',')).then_some((inside.len() + 2, least, most))
}

/// What stands between `open`, which `text` starts with, and `close`, if there is something and all of it fits.
fn delimited(text: &str, open: char, close: char, fits: impl Fn(char) -> bool) -> Option<&str> {
    let inside = text.strip_prefix(open)?;
    let end = inside.find(|c| !fits(c))?;
    (end > 0 && inside[end..].starts_with(close)).then_some(&inside[..end])
}

//! Reads what starts with a backslash.

use super::super::Features;
use super::super::token::{GroupName, Kind, SYNTAX_CHARACTERS, Spelling};
use super::{Reader, count_at, delimited, group};

/// A token that has been looked at but not taken.
pub struct Atom<'a> {
    pub length: usize,
    pub kind: Kind<'a>,
    features: Features,
}

impl Atom<'_> {
    pub fn character(length: usize, code: u32, spelling: Spelling) -> Self {
        let features = if spelling == Spelling::NotPython { Features::RESPELLABLE } else { Features::empty() };
        Self { length, kind: Kind::Character(code, spelling), features }
    }

    fn with(self, feature: Features) -> Self {
        Self { features: self.features | feature, ..self }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn take_atom(&mut self, atom: Atom<'a>) {
        self.note(atom.features);
        self.take(atom.length, atom.kind);
    }

    /// Outside a class.
    pub(super) fn escape(&mut self) {
        let rest = self.rest;
        let Some(mut atom) = character_escape(rest, false) else {
            self.fail_if(true, "it ends with a `\\`");
            return self.take(1, Kind::Comment);
        };
        let letter = rest.as_bytes()[1];
        match letter {
            b'b' | b'B' => return self.take(2, Kind::WordBoundary { is_negated: letter == b'B' }),
            // Python cannot repeat an anchor, so `\A+` is ECMAScript's letter.
            b'A' | b'Z' | b'z' if !rest[2..].starts_with(['*', '+', '?']) && count_at(&rest[2..]).is_none() => {
                self.note_if(letter == b'z', Features::FOREIGN);
                return self.take(2, if letter == b'A' { Kind::TextStart } else { Kind::TextEnd });
            }
            b'1'..=b'9' => {
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                if let Some(number) = rest[1..=digits].parse().ok().filter(|&number| number <= self.captures().count) {
                    return self.backreference(1 + digits, GroupName::Number(number));
                }
                // Without such a group it is octal. Python agrees only where it has three digits.
                if atom.length < 4 {
                    atom = atom.with(Features::FOREIGN);
                }
            }
            b'k' if let Some(name) = group::name_at(&rest[2..], '<', '>')
                && !self.captures().names.is_empty() =>
            {
                return self.backreference(name.len() + 4, GroupName::Name(name));
            }
            _ => {}
        }
        self.take_atom(atom);
    }
}

/// The escape that `text` starts with, as a character or a set of them. `None` for a backslash at the very end.
pub fn character_escape(text: &str, in_class: bool) -> Option<Atom<'_>> {
    use Spelling::*;
    let letter = text[1..].chars().next()?;
    let tail = &text[1 + letter.len_utf8()..];
    let itself = |spelling| Atom::character(1 + letter.len_utf8(), letter.into(), spelling);
    let is_control_letter = |c: &u8| c.is_ascii_alphabetic() || in_class && (c.is_ascii_digit() || *c == b'_');
    let braced = || {
        let digits = delimited(tail, '{', '}', |c| c.is_ascii_hexdigit())?;
        Some((digits.len() + 4, u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into())?))
    };
    Some(match letter {
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => Atom { length: 2, kind: Kind::Shorthand, features: Features::empty() },
        'p' | 'P' => property(tail).unwrap_or(itself(Unusual)).with(Features::UNICODE_PROPERTY),
        _ if let Some(index) = "tnvfr".find(letter) => Atom::character(2, 9 + index as u32, Common),
        'b' => Atom::character(2, 8, Unusual),
        'a' => itself(Unusual),
        '0'..='7' => {
            let most = if letter <= '3' { 3 } else { 2 };
            let digits = text[1..].bytes().take(most).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
            Atom::character(1 + digits, u32::from_str_radix(&text[1..=digits], 8).ok()?, Unusual)
        }
        'x' if let Some(code) = hexadecimal(tail, 2) => Atom::character(4, code, Common),
        'x' if let Some((length, code)) = braced() => Atom::character(length, code, Unusual).with(Features::FOREIGN),
        'u' if let Some(code) = surrogate_pair(text) => Atom::character(12, code, Unusual),
        'u' if let Some(code) = hexadecimal(tail, 4) => {
            Atom::character(6, code, if char::from_u32(code).is_some() { Common } else { Unusual })
        }
        'u' if tail.starts_with('{') => braced()
            .map_or(itself(Unusual).with(Features::FOREIGN), |(length, code)| Atom::character(length, code, NotPython))
            .with(Features::BRACED_ESCAPE),
        'U' if let Some(code) = hexadecimal(tail, 8).filter(|&code| code <= char::MAX.into()) => {
            Atom::character(10, code, Unusual)
        }
        'c' => match tail.bytes().next().filter(is_control_letter) {
            Some(control) => Atom::character(3, u32::from(control % 32), NotPython),
            None => Atom::character(1, '\\'.into(), Unusual).with(Features::FOREIGN),
        },
        _ if letter.is_ascii_alphanumeric() => itself(Unusual).with(Features::FOREIGN),
        _ if SYNTAX_CHARACTERS.contains(letter) || letter == '/' || in_class && letter == '-' => itself(Common),
        // To the engine, `\<` and `\>` are the ends of a word.
        _ if letter.is_ascii_punctuation() && !matches!(letter, '<' | '>') => itself(NeedlessEscape),
        _ => itself(Unusual),
    })
}

/// `{Letter}`, or the `L` of `\pL`.
fn property(tail: &str) -> Option<Atom<'_>> {
    let braced = delimited(tail, '{', '}', |c| c.is_ascii_alphanumeric() || "_=- ".contains(c));
    let short = || tail.get(..1).filter(|letter| "CLMNPSZ".contains(letter)).map(|letter| (3, letter));
    let (length, name) = braced.map(|name| (name.len() + 4, name)).or_else(short)?;
    Some(Atom { length, kind: Kind::Property(name), features: Features::empty() })
}

fn hexadecimal(text: &str, width: usize) -> Option<u32> {
    text.get(..width)?.chars().try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))
}

/// `\uD83D\uDE00` is one character.
fn surrogate_pair(text: &str) -> Option<u32> {
    let unit = |at: usize| hexadecimal(text.get(at..)?.strip_prefix(r"\u")?, 4);
    let high = unit(0).filter(|high| (0xD800..0xDC00).contains(high))?;
    let low = unit(6).filter(|low| (0xDC00..0xE000).contains(low))?;
    Some(0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00))
}

pub fn is_surrogate_pair(text: &str) -> bool {
    surrogate_pair(text).is_some()
}

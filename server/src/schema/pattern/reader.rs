//! Reads a pattern as Python does, noting its features and writing its portable form.

use std::fmt::Write;

use super::Features;

pub(super) fn read(pattern: &str) -> (Features, String) {
    let mut reader =
        Reader { rest: pattern, portable: String::with_capacity(pattern.len()), features: Features::empty() };
    reader.read();
    (reader.features, reader.portable)
}

/// What a quantifier would apply to.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Nothing,
    Atom,
    RemovedLookaround,
}

struct Reader<'a> {
    rest: &'a str,
    portable: String,
    features: Features,
}

impl<'a> Reader<'a> {
    fn read(&mut self) {
        // For each open group: where it starts in `portable`, if it is a lookaround.
        let mut groups: Vec<Option<usize>> = Vec::new();
        let mut previous = Previous::Nothing;
        while let Some(character) = self.rest.chars().next() {
            if let Some(quantifier) = self.quantifier() {
                match previous {
                    Previous::Atom => self.portable.push_str(quantifier),
                    Previous::Nothing => self.features |= Features::MALFORMED,
                    Previous::RemovedLookaround => {}
                }
                previous = Previous::Nothing;
                continue;
            }
            previous = Previous::Atom;
            match character {
                '\\' if ["\\b", "\\B", "\\A", "\\Z"].iter().any(|anchor| self.rest.starts_with(anchor)) => {
                    self.copy(2);
                    previous = Previous::Nothing;
                }
                '\\' => drop(self.escape(false)),
                '[' => self.class(),
                '(' => {
                    groups.push(self.group());
                    previous = Previous::Nothing;
                }
                ')' => {
                    self.copy(1);
                    match groups.pop() {
                        Some(Some(start)) => {
                            self.portable.truncate(start);
                            previous = Previous::RemovedLookaround;
                        }
                        Some(None) => {}
                        None => self.features |= Features::MALFORMED,
                    }
                }
                '^' | '$' | '|' => {
                    self.copy(1);
                    previous = Previous::Nothing;
                }
                other => self.copy(other.len_utf8()),
            }
        }
        self.note_if(!groups.is_empty(), Features::MALFORMED);
    }

    fn note_if(&mut self, condition: bool, feature: Features) {
        if condition {
            self.features |= feature;
        }
    }

    fn skip(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn copy(&mut self, length: usize) {
        let taken = self.skip(length);
        self.portable.push_str(taken);
    }

    fn respell(&mut self, length: usize, spelling: &str, feature: Features) {
        self.skip(length);
        self.portable.push_str(spelling);
        self.features |= feature;
    }

    fn quantifier(&mut self) -> Option<&'a str> {
        let mut length = 1;
        if let Some(inside) = self.rest.strip_prefix('{') {
            let end = inside
                .find(|c: char| !c.is_ascii_digit() && c != ',')
                .filter(|&end| end > 0 && inside[end..].starts_with('}'))?;
            let (least, most) = inside[..end].split_once(',').unwrap_or((&inside[..end], ""));
            if most.contains(',') {
                return None;
            }
            let count =
                |digits: &str, otherwise: u32| if digits.is_empty() { Some(otherwise) } else { digits.parse().ok() };
            match (count(least, 0), count(most, u32::MAX)) {
                (Some(least), Some(most)) => self.note_if(least > most, Features::MALFORMED),
                _ => self.features |= Features::FOREIGN,
            }
            length = end + 2;
        } else if !self.rest.starts_with(['*', '+', '?']) {
            return None;
        }
        self.note_if(self.rest[length..].starts_with('+'), Features::BACKTRACKING);
        Some(self.skip(length + usize::from(self.rest[length..].starts_with(['?', '+']))))
    }

    /// Reads the opening of a group, and returns where it starts if it is a lookaround.
    fn group(&mut self) -> Option<usize> {
        let Some(kind) = self.rest.strip_prefix("(?") else {
            self.copy(1);
            return None;
        };
        if let Some(opening) = ["=", "!", "<=", "<!"].iter().find(|opening| kind.starts_with(**opening)) {
            self.respell(2 + opening.len(), "", Features::LOOKAROUND);
            return Some(self.portable.len());
        }
        let flags = kind.len() - kind.trim_start_matches(['a', 'i', 'm', 's', 'u', 'x', '-']).len();
        match (kind.chars().next(), kind.find('>')) {
            (Some('<'), Some(end)) => self.respell(end + 3, "(", Features::NAMED_GROUP),
            (Some('P'), Some(end)) if kind.starts_with("P<") => self.copy(end + 3),
            (Some('P' | '>' | '('), _) => self.respell(2, "(", Features::BACKTRACKING),
            (Some('#'), _) => self.copy(2 + kind.find(')').unwrap_or(0)),
            _ if kind[flags..].starts_with(':') => self.copy(flags + 3),
            _ if flags > 0 && kind[flags..].starts_with(')') => {
                // Python takes flags for the whole pattern only at its start.
                self.note_if(!self.portable.is_empty() || kind[..flags].contains('-'), Features::FOREIGN);
                self.copy(flags + 2);
            }
            _ => self.respell(2, "(", Features::MALFORMED),
        }
        None
    }

    fn class(&mut self) {
        let opening = if self.rest.starts_with("[^") { 2 } else { 1 };
        if let Some(after) = self.rest[opening..].strip_prefix(']') {
            // Python reads this bracket as a member, and ECMAScript as the end of an empty class.
            if !after.split('[').next().is_some_and(|members| members.contains(']')) {
                let spelling = if opening == 2 { "[\\s\\S]" } else { "[^\\s\\S]" };
                return self.respell(opening + 1, spelling, Features::RESPELLABLE);
            }
            self.copy(1);
        }
        self.copy(opening);
        while !self.rest.starts_with(']') {
            if self.rest.is_empty() {
                return self.note_if(true, Features::MALFORMED);
            }
            let low = self.class_member();
            if self.rest.starts_with('-') && !self.rest.starts_with("-]") && self.rest.len() > 1 {
                let dash = self.portable.len();
                self.copy(1);
                match low.zip(self.class_member()) {
                    Some((low, high)) => self.note_if(low > high, Features::MALFORMED),
                    None => {
                        self.portable.insert(dash, '\\');
                        self.features |= Features::RESPELLABLE;
                    }
                }
            }
        }
        self.copy(1);
    }

    /// The code point, unless the member stands for a whole class such as `\w`.
    fn class_member(&mut self) -> Option<u32> {
        let character = self.rest.chars().next()?;
        if character == '\\' {
            return self.escape(true);
        }
        self.copy(character.len_utf8());
        Some(character.into())
    }

    fn escape(&mut self, in_class: bool) -> Option<u32> {
        let Some(letter) = self.rest[1..].chars().next() else {
            self.respell(1, "", Features::MALFORMED);
            return None;
        };
        let tail = &self.rest[1 + letter.len_utf8()..];
        let hex = |digits: &str| {
            digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| u32::from_str_radix(digits, 16).ok())?
        };
        let braced = || tail.strip_prefix('{')?.split_once('}').map(|(inside, _)| inside);
        let width = match letter {
            'x' => 2,
            'u' => 4,
            _ => 8,
        };
        let (length, code) = match letter {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => (2, None),
            'a' | 'b' | 't' | 'n' | 'v' | 'f' | 'r' => (2, "abtnvfr".find(letter).map(|index| index as u32 + 7)),
            'x' | 'u' | 'U' if let Some(code) = tail.get(..width).and_then(hex) => (2 + width, Some(code)),
            '0'..='7' if in_class || letter == '0' => {
                let digits = self.rest[1..].bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
                (1 + digits, u32::from_str_radix(&self.rest[1..=digits], 8).ok())
            }
            'u' if let Some(inside) = braced()
                && let Some(character) = hex(inside).and_then(char::from_u32) =>
            {
                return self.respell_character(inside.len() + 4, character);
            }
            'c' if let Some(control) = tail.bytes().next().filter(u8::is_ascii_alphabetic) => {
                return self.respell_character(3, char::from(control % 32));
            }
            'p' | 'P' => {
                self.respell(2 + braced().map_or(0, |inside| inside.len() + 2), "", Features::UNICODE_PROPERTY);
                return None;
            }
            other => {
                let is_backreference = !in_class && matches!(other, '1'..='9' | 'k');
                self.note_if(
                    other.is_ascii_alphanumeric(),
                    if is_backreference { Features::BACKTRACKING } else { Features::FOREIGN },
                );
                (1 + other.len_utf8(), Some(other.into()))
            }
        };
        self.copy(length);
        code
    }

    fn respell_character(&mut self, length: usize, character: char) -> Option<u32> {
        self.respell(length, "", Features::RESPELLABLE);
        match u32::from(character) {
            code @ ..=0xFFFF => write!(self.portable, "\\u{code:04X}").ok()?,
            _ => self.portable.push(character),
        }
        Some(character.into())
    }
}

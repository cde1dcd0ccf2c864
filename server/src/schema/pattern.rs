//! Regular expressions: which features a pattern uses, and the nearest pattern that the API takes.
//!
//! JSON Schema's patterns are ECMAScript's, but the API compiles them with Python and then bans
//! lookaround. No Rust engine accepts that same set, so the features are read off the text.

use std::cell::RefCell;
use std::fmt::Write;

use rustc_hash::FxHashMap;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        const LOOKAROUND = 1;
        const UNICODE_PROPERTY = 2;
        /// A backreference, an atomic group or a possessive quantifier.
        const BACKTRACKING = 4;
        const NAMED_GROUP = 8;
        /// Python cannot compile it, but there is a spelling that it can.
        const RESPELLABLE = 16;
        /// Python cannot compile it.
        const FOREIGN = 32;
        /// Unbalanced, or with a range or a repeat that makes no sense.
        const MALFORMED = 64;
    }
}

pub struct Analysis {
    pub features: Features,
    portable: String,
}

impl Analysis {
    pub fn of(pattern: &str) -> Self {
        let mut reader =
            Reader { rest: pattern, portable: String::with_capacity(pattern.len()), features: Features::empty() };
        reader.read();
        Self { features: reader.features, portable: reader.portable }
    }

    /// Whether [`Self::portable`] matches exactly the same strings.
    pub fn is_exactly_portable(&self) -> bool {
        (Features::NAMED_GROUP | Features::RESPELLABLE).contains(self.features)
    }

    /// A pattern that the API takes and that matches at least the same strings.
    pub fn portable(&self) -> Option<&str> {
        let says_something = !matches!(&*self.portable, "" | "^" | "$" | "^.*" | "^.*$");
        let is_widened = (Features::NAMED_GROUP | Features::RESPELLABLE | Features::LOOKAROUND).contains(self.features);
        (self.is_exactly_portable() || is_widened && says_something).then_some(&self.portable)
    }
}

/// Why neither Python nor ECMAScript can compile the pattern.
pub fn syntax_error(pattern: &str) -> Option<String> {
    Analysis::of(pattern)
        .features
        .contains(Features::MALFORMED)
        .then(|| regress::Regex::new(pattern).err())?
        .map(|error| error.to_string().to_lowercase())
}

/// `None` where the pattern does not compile or backtracks too long.
pub fn matches(pattern: &str, text: &str) -> Option<bool> {
    thread_local!(static COMPILED: RefCell<FxHashMap<String, Option<fancy_regex::Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            if compiled.len() >= 256 {
                compiled.clear();
            }
            let translated = jsonschema_regex::to_rust_regex(pattern).ok();
            let regex = translated.and_then(|translated| {
                fancy_regex::RegexBuilder::new(&translated).backtrack_limit(20_000).build().ok()
            });
            compiled.insert(pattern.to_owned(), regex);
        }
        compiled[pattern].as_ref()?.is_match(text).ok()
    })
}

/// One pattern for a literal prefix and a literal suffix, which may overlap in a short string.
pub fn both(one: &str, other: &str) -> Option<String> {
    let prefix_of = |pattern: &str| literal(pattern.strip_suffix(".*").unwrap_or(pattern).strip_prefix('^')?);
    let suffix_of = |pattern: &str| literal(pattern.strip_prefix(".*").unwrap_or(pattern).strip_suffix('$')?);
    let (prefix, suffix) = prefix_of(one).zip(suffix_of(other)).or_else(|| prefix_of(other).zip(suffix_of(one)))?;
    let mut ways = vec![format!("{}[\\s\\S]*{}", regress::escape(&prefix), regress::escape(&suffix))];
    let overlaps =
        suffix.char_indices().map(|(at, c)| at + c.len_utf8()).filter(|&end| prefix.ends_with(&suffix[..end]));
    ways.extend(overlaps.map(|end| regress::escape(&format!("{prefix}{}", &suffix[end..]))));
    Some(if let [only] = &ways[..] { format!("^{only}$") } else { format!("^(?:{})$", ways.join("|")) })
}

/// The text that a pattern with no operator matches.
fn literal(pattern: &str) -> Option<String> {
    let mut characters = pattern.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => characters.next().filter(char::is_ascii_punctuation)?,
            operator if "^$.*+?()[]{}|".contains(operator) => return None,
            plain => plain,
        });
    }
    (text.len() <= 200).then_some(text)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_and_portable_spellings() {
        for (pattern, features, portable) in [
            (r"^[(?=]\(?!\d{2,}$", Features::empty(), Some(r"^[(?=]\(?!\d{2,}$")),
            (r"(?i)^(?P<a>x){,3}[]a]\/", Features::empty(), Some(r"(?i)^(?P<a>x){,3}[]a]\/")),
            (r"^(?!(a|b))[a-z]+(?<=c)?$", Features::LOOKAROUND, Some("^[a-z]+$")),
            (r"^(?<year>\d{4})", Features::NAMED_GROUP, Some(r"^(\d{4})")),
            (r"[\w-.][^]\u{41}", Features::RESPELLABLE, Some(r"[\w\-.][\s\S]\u0041")),
            (r"^[\p{L}]+$", Features::UNICODE_PROPERTY, None),
            (r"(a)\1", Features::BACKTRACKING, None),
            (r"a++", Features::BACKTRACKING, None),
            (r"a\e", Features::FOREIGN, None),
            (r"[z-a]", Features::MALFORMED, None),
            (r"*a(", Features::MALFORMED, None),
        ] {
            let analysis = Analysis::of(pattern);
            assert_eq!((analysis.features, analysis.portable()), (features, portable), "{pattern}");
        }
    }

    #[test]
    fn a_prefix_and_a_suffix_may_overlap() {
        assert_eq!(both("bc$", "^ab").as_deref(), Some(r"^(?:ab[\s\S]*bc|abc)$"));
        assert_eq!(both(r"^a\..*", ".*z$").as_deref(), Some(r"^a\.[\s\S]*z$"));
        assert_eq!(both("^a|b", "c$"), None);
    }
}

//! Regular expressions: which features a pattern uses, and the nearest pattern that the API takes.
//!
//! JSON Schema's patterns are ECMAScript's, but the API compiles them with Python and then bans
//! lookaround. No Rust engine accepts that same set, so the features are read off the text.

mod engine;
mod reader;

pub use engine::{for_engine, matches};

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
        let (features, portable) = reader::read(pattern);
        Self { features, portable }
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

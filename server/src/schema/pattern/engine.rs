//! Runs patterns on the engine that the validator uses.

use std::borrow::Cow;
use std::cell::RefCell;

use fancy_regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(&jsonschema_regex::to_rust_regex(pattern).ok()?).backtrack_limit(20_000).build().ok()
}

/// `None` where the pattern does not compile or backtracks too long.
pub fn matches(pattern: &str, text: &str) -> Option<bool> {
    thread_local!(static COMPILED: RefCell<FxHashMap<String, Option<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            if compiled.len() >= 2048 {
                compiled.clear();
            }
            compiled.insert(pattern.to_owned(), compile(pattern).or_else(|| compile(&respelt(pattern))));
        }
        compiled[pattern].as_ref()?.is_match(text).ok()
    })
}

/// The pattern in a spelling that the engine takes, which is stricter than Python and browsers.
pub fn for_engine(pattern: &str) -> Cow<'_, str> {
    let respelt = respelt(pattern);
    if respelt == pattern || compile(pattern).is_some() { pattern.into() } else { respelt.into() }
}

fn respelt(pattern: &str) -> String {
    const OUTSIDE_CLASS: [(&str, &str); 6] =
        [("[^]", r"[\s\S]"), (r"\A", "^"), (r"\Z", "$"), (r"\z", "$"), ("(?P<", "(?<"), ("{,", "{0,")];
    let is_class_escape =
        |text: &str| ["\\d", "\\D", "\\s", "\\S", "\\w", "\\W"].iter().any(|escape| text.starts_with(escape));
    let (mut result, mut rest, mut in_class) = (String::new(), pattern, false);
    while let Some(character) = rest.chars().next() {
        let escaped = rest[character.len_utf8()..].chars().next().filter(|_| character == '\\');
        let length = character.len_utf8() + escaped.map_or(0, char::len_utf8);
        let (taken, spelling): (usize, Cow<'_, str>) = match (character, escaped) {
            _ if let Some((old, new)) = OUTSIDE_CLASS.iter().find(|(old, _)| !in_class && rest.starts_with(old)) => {
                (old.len(), (*new).into())
            }
            ('(', _) if let Some((name, _)) = rest.strip_prefix("(?P=").and_then(|name| name.split_once(')')) => {
                (name.len() + 5, format!(r"\k<{name}>").into())
            }
            (_, Some('p' | 'P' | 'u'))
                if rest[2..].starts_with('{')
                    && let Some(end) = rest.find('}') =>
            {
                (end + 1, rest[..=end].into())
            }
            (_, Some(letter)) if letter.is_alphabetic() && !"bBcdDfknrsStuvwWx".contains(letter) => {
                (length, letter.to_string().into())
            }
            ('{', _) if !rest[1..].starts_with(|c: char| c.is_ascii_digit()) => (1, r"\{".into()),
            ('-', _)
                if in_class
                    && (is_class_escape(&rest[1..])
                        || result.get(result.len().saturating_sub(2)..).is_some_and(is_class_escape)) =>
            {
                (1, r"\-".into())
            }
            ('[', _) if in_class => (1, r"\[".into()),
            _ => {
                in_class = character == '[' || in_class && character != ']';
                (length, rest[..length].into())
            }
        };
        result.push_str(&spelling);
        rest = &rest[taken..];
    }
    result
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn pythons_and_browsers_spellings_run() {
        for (pattern, fits, breaks) in [
            (r"^[\w-.]+$", "a-.", "a b"),
            (r"\Aa\Z", "a", "ab"),
            (r"^\d{,2}$", "12", "123"),
            ("^{a}$", "{a}", "a"),
            ("^[^]$", "\n", ""),
            (r"^(?P<n>a)(?P=n)\Z", "aa", "a"),
        ] {
            assert_eq!((matches(pattern, fits), matches(pattern, breaks)), (Some(true), Some(false)), "{pattern}");
        }
    }
}

//! Joins a pattern for a literal prefix and one for a literal suffix.

use super::reader;
use super::token::{ANYTHING, Kind, Repeat, SYNTAX_CHARACTERS, Token};
use crate::limits::LONGEST_AFFIX;

const STAR: Kind<'_> = Kind::Repeat(Repeat { least: 0, most: None, is_lazy: false, is_possessive: false });

/// One pattern for a literal prefix and a literal suffix, which may overlap in a short string.
pub fn both(one: &str, other: &str) -> Option<String> {
    let (prefix, suffix) = prefix_of(one).zip(suffix_of(other)).or_else(|| prefix_of(other).zip(suffix_of(one)))?;
    let mut ways = vec![format!("{}{ANYTHING}*{}", escaped(&prefix), escaped(&suffix))];
    let overlaps =
        suffix.char_indices().map(|(at, c)| at + c.len_utf8()).filter(|&end| prefix.ends_with(&suffix[..end]));
    ways.extend(overlaps.map(|end| escaped(&format!("{prefix}{}", &suffix[end..]))));
    Some(if let [only] = &ways[..] { format!("^{only}$") } else { format!("^(?:{})$", ways.join("|")) })
}

/// The `ab` of `^ab` or `^ab.*`.
fn prefix_of(pattern: &str) -> Option<String> {
    let kinds = kinds_of(pattern);
    literal(kinds.strip_suffix(&[Kind::Dot, STAR]).unwrap_or(&kinds).strip_prefix(&[Kind::Caret])?)
}

/// The `ab` of `ab$` or `.*ab$`.
fn suffix_of(pattern: &str) -> Option<String> {
    let kinds = kinds_of(pattern);
    literal(kinds.strip_prefix(&[Kind::Dot, STAR]).unwrap_or(&kinds).strip_suffix(&[Kind::Dollar])?)
}

fn kinds_of(pattern: &str) -> Vec<Kind<'_>> {
    reader::tokens(pattern).0.into_iter().map(|Token { kind, .. }| kind).collect()
}

fn literal(kinds: &[Kind<'_>]) -> Option<String> {
    let character = |kind: &Kind<'_>| if let Kind::Character(code, _) = *kind { char::from_u32(code) } else { None };
    kinds.iter().map(character).collect::<Option<String>>().filter(|text| text.len() <= LONGEST_AFFIX)
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| SYNTAX_CHARACTERS.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

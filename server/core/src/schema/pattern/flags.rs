//! Writes a regular expression's flags into its pattern, because JSON Schema has no place for them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::reader;
use super::token::{ANYTHING, Kind, LINE_END, LINE_START, Modes, Token, bounds, class_members, push_character};

/// Whose regular expression it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    JavaScript,
    Python,
}

/// A pattern that means what `source` does under `flags`: `^[a-c]x` with `i` gives `^[a-cA-C][xX]`. It is `source`
/// itself where the flags change nothing, and `None` where no pattern says it.
pub fn with_flags(source: &str, flags: &str, origin: Origin) -> Option<String> {
    let spelt = if flags.contains('x') { format!("(?x){source}") } else { source.to_owned() };
    let (tokens, summary) = reader::tokens(&spelt);
    if summary.error.is_some() || flags.contains('v') && has_set_notation(&tokens) {
        return None;
    }
    let is_unicode = origin == Origin::Python || flags.contains(['u', 'v']);
    // No list of letters says what `\1`, `\p{Lu}` or `(?-i:a)` matches under `i`.
    let needs_flag = |token: &Token<'_>| {
        let removes_flag = token.text.starts_with("(?") && token.text.contains('-');
        removes_flag || matches!(token.kind, Kind::Backreference(_) | Kind::Property(_))
    };
    let keeps_case_flag = flags.contains('i') && tokens.iter().any(needs_flag);
    let cases = (flags.contains('i') && !keeps_case_flag).then(|| if is_unicode { &*FOLDED } else { &*UPPER_CASED });

    let (mut prelude, mut text, mut depth, mut in_class) = (String::new(), String::new(), 0, false);
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Comment if token.modes.contains(Modes::VERBOSE) && flags.contains('x') => {}
            Kind::Flags if index == 0 && flags.contains('x') => {}
            Kind::Flags if text.is_empty() => prelude.push_str(token.text),
            _ if in_class && token.kind != Kind::CloseClass => {}
            Kind::OpenClass { .. } => {
                in_class = true;
                text.push_str(token.text);
                push_members(&mut text, &tokens[index + 1..], cases);
            }
            Kind::Character(code, _) if let Some(all) = cases.and_then(|cases| cases.get(&code)) => {
                text.push('[');
                push_character(&mut text, code);
                push_ranges(&mut text, all.iter().copied().filter(|&other| other != code));
                text.push(']');
            }
            Kind::Character(..) if token.text == "\\" && cases.is_some() => text.push_str(r"\\"),
            Kind::Dot if flags.contains('s') => text.push_str(ANYTHING),
            Kind::Caret | Kind::Dollar if flags.contains('m') => {
                let neighbour = if token.kind == Kind::Caret { index.checked_sub(1) } else { Some(index + 1) };
                let neighbour = neighbour.and_then(|at| tokens.get(at));
                let is_at_edge =
                    depth == 0 && neighbour.is_none_or(|token| matches!(token.kind, Kind::Or | Kind::Flags));
                text.push_str(line_anchor(token.kind, origin, is_at_edge && !flags.contains('y')));
            }
            kind => {
                match kind {
                    Kind::Open(_) => depth += 1,
                    Kind::Close => depth -= 1,
                    Kind::CloseClass => in_class = false,
                    _ => {}
                }
                text.push_str(token.text);
            }
        }
    }
    if keeps_case_flag {
        text = format!("(?i:{text})");
    }
    let is_anchored = text.starts_with('^') && !tokens.iter().any(|token| token.kind == Kind::Or);
    Some(if flags.contains('y') && !is_anchored { format!("^(?:{text})") } else { prelude + &text })
}

/// `[\p{L}--[a-z]]` and the like, which only the `v` flag has.
fn has_set_notation(tokens: &[Token<'_>]) -> bool {
    let is_operator = |pair: &[Token<'_>]| pair[0].text == pair[1].text && matches!(pair[0].text, "&" | "-");
    tokens.windows(2).any(is_operator)
        || tokens.iter().any(|token| matches!((token.kind, token.text), (Kind::Character(..), "[" | r"\q")))
}

/// At the edge of a pattern it makes no difference if the line break is consumed, and that needs no lookaround.
fn line_anchor(anchor: Kind<'_>, origin: Origin, is_at_edge: bool) -> &'static str {
    match (anchor, origin, is_at_edge) {
        (Kind::Caret, Origin::JavaScript, true) => r"(?:^|[\n\r\u2028\u2029])",
        (Kind::Caret, Origin::JavaScript, false) => LINE_START,
        (Kind::Caret, Origin::Python, true) => r"(?:^|\n)",
        (Kind::Caret, Origin::Python, false) => r"(?<![^\n])",
        (_, Origin::JavaScript, true) => r"(?:[\n\r\u2028\u2029]|$)",
        (_, Origin::JavaScript, false) => LINE_END,
        (_, Origin::Python, true) => r"(?:\n|$)",
        (_, Origin::Python, false) => r"(?![^\n])",
    }
}

/// The members of the class that `tokens` is the rest of, and the other cases of its letters.
fn push_members(text: &mut String, tokens: &[Token<'_>], cases: Option<&Cases>) {
    let members: Vec<_> = class_members(tokens).collect();
    let ranges: Vec<_> = members.iter().filter_map(|member| bounds(member)).collect();
    let has_word = members.iter().any(|member| member[0].text == r"\w");
    let holds = |code: &u32| {
        let is_ascii_letter = u8::try_from(*code).is_ok_and(|byte| byte.is_ascii_alphabetic());
        has_word && is_ascii_letter || ranges.iter().any(|(low, high)| (low..=high).contains(&code))
    };
    let listed =
        cases.into_iter().flatten().filter(|(code, _)| ranges.iter().any(|(low, high)| (low..=high).contains(code)));
    let added: BTreeSet<u32> = listed.flat_map(|(_, all)| all).copied().filter(|code| !holds(code)).collect();
    for member in members {
        match member {
            // `[a-]` must not become `[a-A]`, nor `[\c]` become `[\cC]`.
            [Token { text: bare @ ("-" | "\\"), .. }] if !added.is_empty() => text.extend(["\\", bare]),
            _ => text.extend(member.iter().map(|token| token.text)),
        }
    }
    push_ranges(text, added);
}

/// `codes` must be in order.
fn push_ranges(text: &mut String, codes: impl IntoIterator<Item = u32>) {
    let codes: Vec<u32> = codes.into_iter().collect();
    for run in codes.chunk_by(|one, next| one + 1 == *next) {
        push_character(text, run[0]);
        if let [_, .., last] = run {
            text.push('-');
            push_character(text, *last);
        }
    }
}

/// For each letter that has another case: all that match it, in order.
type Cases = FxHashMap<u32, Vec<u32>>;

/// ECMA-262's `Canonicalize` without the `u` flag, by which `ſ` is not `s`.
static UPPER_CASED: LazyLock<Cases> = LazyLock::new(|| {
    cases_by(|c| {
        only(c.to_uppercase()).filter(|upper| c <= '\u{FFFF}' && upper.is_ascii() == c.is_ascii()).unwrap_or(c)
    })
});

/// Simple case folding, which leaves the Turkish `ı` apart from `i`.
static FOLDED: LazyLock<Cases> = LazyLock::new(|| {
    cases_by(|c| {
        let upper = only(c.to_uppercase()).filter(|_| c != 'ı').unwrap_or(c);
        only(upper.to_lowercase()).unwrap_or(c)
    })
});

fn cases_by(canonical: fn(char) -> char) -> Cases {
    let mut kin: FxHashMap<char, Vec<u32>> = FxHashMap::default();
    for character in ('\0'..='\u{1FFFF}').filter(|&c| !c.to_lowercase().eq(c.to_uppercase())) {
        kin.entry(canonical(character)).or_default().push(character.into());
    }
    let groups = kin.values().filter(|all| all.len() > 1);
    groups.flat_map(|all| all.iter().map(move |&code| (code, all.clone()))).collect()
}

fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if characters.len() == 1 { characters.next() } else { None }
}

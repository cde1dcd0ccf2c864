//! Writes a pattern for the API: in spellings that Python has, and without lookaround.

use super::token::{ANYTHING, Group, Kind, NOTHING, Spelling, Token, push_character};

pub fn write(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    // For each open group: where it starts in `text`, if it is a lookaround.
    let mut groups: Vec<Option<usize>> = Vec::new();
    let mut follows_lookaround = false;
    for token in tokens {
        let repeats_lookaround = std::mem::take(&mut follows_lookaround) && matches!(token.kind, Kind::Repeat(_));
        match token.kind {
            _ if repeats_lookaround => {}
            Kind::Character(0x2D, Spelling::NotPython) => text.push_str(r"\-"),
            // A digit or a letter could become a part of what stands before it, as in `\0\u{31}`.
            Kind::Character(code @ ..0x80, Spelling::NotPython) => text.push_str(&format!("\\u{code:04X}")),
            Kind::Character(code, Spelling::NotPython) => push_character(&mut text, code),
            Kind::EmptyClass { is_negated } => text.push_str(if is_negated { ANYTHING } else { NOTHING }),
            Kind::Open(group) => {
                groups.push(matches!(group, Group::Lookahead | Group::Lookbehind).then_some(text.len()));
                let is_named = matches!(group, Group::Capturing { .. }) && token.text.starts_with("(?<");
                text.push_str(if is_named { "(" } else { token.text });
            }
            Kind::Close => match groups.pop().flatten() {
                Some(start) => {
                    text.truncate(start);
                    follows_lookaround = true;
                }
                None => text.push(')'),
            },
            _ => text.push_str(token.text),
        }
    }
    text
}

//! Users' text inside our own messages.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// Shows a name in backticks, on one line and at a length that leaves the message readable.
pub struct Quoted<'a>(pub &'a str);

impl Quoted<'_> {
    pub fn write_to(&self, out: &mut impl Write) -> fmt::Result {
        out.write_char('`')?;
        out.write_str(&printable(&shorten(self.0, 80)))?;
        out.write_char('`')
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_to(formatter)
    }
}

pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// Spells out the characters that would steer a terminal, break a line or reverse the text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !has_byte(text, |byte| !matches!(byte, b' '..=b'~')) || !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Quick for the names and sentences that are searched for a byte that they rarely hold.
#[inline]
pub fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    // A fold has no early exit, so the compiler tests a whole block at once.
    fn in_blocks<const N: usize>(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> bool {
        let has = |block: &[u8; N]| block.iter().fold(false, |found, &byte| found | is_wanted(byte));
        bytes.as_chunks().0.iter().any(has) || bytes.last_chunk().is_some_and(has)
    }
    match text.len() {
        16.. => in_blocks::<16>(text.as_bytes(), is_wanted),
        8.. => in_blocks::<8>(text.as_bytes(), is_wanted),
        _ => text.bytes().any(is_wanted),
    }
}

#[cfg(test)]
mod tests {
    use super::has_byte;

    #[test]
    fn a_byte_is_found_at_every_place_of_every_length() {
        for length in 0..40 {
            assert!(!has_byte(&"a".repeat(length), |byte| byte == b'/'));
            for place in 0..length {
                assert!(
                    has_byte(&format!("{}/{}", "a".repeat(place), "a".repeat(length - place - 1)), |byte| byte == b'/')
                );
            }
        }
    }
}

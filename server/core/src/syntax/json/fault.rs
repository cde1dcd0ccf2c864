//! Says what is wrong with a text that the reader gave up on. jsonc-parser's own parser knows the words and the place.

use jsonc_parser::common::Range;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind};

use super::reader::TOKENS;
use crate::syntax::{Span, SyntaxError};

const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: TOKENS.allow_single_quoted_strings,
    allow_hexadecimal_numbers: TOKENS.allow_hexadecimal_numbers,
    allow_unary_plus_numbers: TOKENS.allow_unary_plus_numbers,
    allow_bare_decimal_point_numbers: TOKENS.allow_bare_decimal_point_numbers,
    allow_non_finite_numbers: TOKENS.allow_non_finite_numbers,
    allow_extended_string_escapes: TOKENS.allow_extended_string_escapes,
};

pub(super) fn explain(text: &str, base: usize) -> SyntaxError {
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &JSONC) {
        Ok(_) => SyntaxError::new(Span::new(base, base), "there is no JSON value"),
        Err(error) => in_our_words(&error, text, base),
    }
}

fn in_our_words(error: &ParseError, text: &str, base: usize) -> SyntaxError {
    let Range { start, end } = error.range();
    let start = text.floor_char_boundary(start);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
    let span = Span::new(base + start, base + text.ceil_char_boundary(end.clamp(start, line_end)));
    match error.kind() {
        ParseErrorKind::NestingDepthExceeded => SyntaxError::too_deep(span),
        ParseErrorKind::String(ParseStringErrorKind::UnexpectedControlCharacter) => SyntaxError::new(
            span,
            "a string holds a raw line break, tab or control character: close the string, or escape it",
        ),
        _ if text[start..].starts_with("```") => {
            SyntaxError::new(span, "this is a Markdown code fence, which is no part of JSON: remove it")
        }
        _ if let Some(word) =
            ["NaN", "Infinity", "-Infinity"].iter().find(|word| text[start..].starts_with(**word)) =>
        {
            SyntaxError::new(span, format!("`{word}` is no number in JSON"))
        }
        other => {
            let mut message = other.to_string();
            if let Some(initial) = message.get_mut(..1) {
                initial.make_ascii_lowercase();
            }
            SyntaxError::new(span, message)
        }
    }
}

#[cfg(test)]
mod tests {
    use jsonc_parser::CollectOptions;

    use super::JSONC;
    use crate::syntax::json::reader;

    #[test]
    fn the_reader_takes_exactly_what_the_library_takes() {
        const PIECES: [&str; 18] = [
            " ", "//\n", "/*", "\u{a0}", "\u{c}", "é", "{", "}", "[", "]", ",", ":", "\"a\"", "\"a\":", "1", "null",
            "/**/", "x",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let short =
            (0..200_000).map(|_| (0..random.usize(..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect());
        let deep = [512, 513].map(|depth| "[".repeat(depth) + &"]".repeat(depth));
        for text in short.chain(deep) {
            let theirs = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &JSONC);
            assert_eq!(reader::read(&text, 0).is_some(), theirs.is_ok_and(|result| result.value.is_some()), "{text}");
        }
    }
}

//! Adds to a description, so that the model is still told what a fix takes out of the schema.

use schema_lsp_core::syntax::Edit;

use super::source::{Source, insertion};
use super::spelling::{Manner, escaped};
use crate::program::{ExprId, ExprKind, Operator};

pub const HOLDS_JSON: &str = "Any value, written as JSON text.";

/// Adds a sentence to the string that `expr` gives.
pub fn adding_sentence(source: Source<'_, '_>, expr: ExprId, sentence: &str) -> Option<Edit> {
    let known = source.value(expr).text();
    let last_piece = || match source.kind(expr) {
        ExprKind::Template(pieces) => source.value(*pieces.last()?).text().filter(|piece| !piece.is_empty()),
        _ => None,
    };
    let separator = match known.or_else(last_piece) {
        Some(text) if text.is_empty() || text.ends_with(char::is_whitespace) => "",
        Some(text) if text.ends_with(['.', '!', '?']) => " ",
        _ => ". ",
    };
    appending(source, expr, &[separator, sentence].concat())
}

/// `None` where the value may be no string, or `+` would bind to a part of it.
pub fn appending(source: Source<'_, '_>, expr: ExprId, suffix: &str) -> Option<Edit> {
    let (span, code) = (source.span(expr), source.code(expr));
    let joined = || Some(insertion(span.end, format!(" + {}", Manner::of(source, span).string(suffix))));
    match source.kind(expr) {
        ExprKind::Text(_) | ExprKind::Quoted(..) | ExprKind::Template(_) => {
            let quote = code.chars().next_back()?;
            let is_triple = source.is_python() && code.len() >= 6 && code.ends_with(&quote.to_string().repeat(3));
            let is_prefixed = |word: &str| {
                word.split_once(['"', '\''])
                    .is_some_and(|(prefix, _)| ["r", "rf", "fr"].contains(&&*prefix.to_lowercase()))
            };
            let (added, may_be_raw) =
                (escaped(suffix, quote), source.is_python() && code.split_whitespace().any(is_prefixed));
            let is_template = matches!(source.kind(expr), ExprKind::Template(_));
            if may_be_raw && added != suffix || is_template && suffix.contains(['{', '}']) {
                return joined();
            }
            Some(insertion(span.end - if is_triple { 3 } else { 1 }, added))
        }
        ExprKind::Binary(Operator::Add, ..) => joined(),
        ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Index(..) | ExprKind::Call(..) => {
            source.value(expr).opening().and_then(|_| joined())
        }
        _ => None,
    }
}

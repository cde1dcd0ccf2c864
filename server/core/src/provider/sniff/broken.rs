//! Tells whether text that does not parse is our business.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::schema::sniff::is_meta_schema;
use crate::syntax::Notation;

/// Whether text that does not parse was meant as a schema, a request or a tool list.
pub fn is_broken_schema(text: &str, notation: Notation) -> bool {
    let text = &text[..text.floor_char_boundary(1 << 20)];
    let entries = if notation == Notation::Yaml { yaml_entries(text) } else { json_entries(text) };
    let top = |key: &str| entries.iter().find(|entry| entry.is_top && entry.key == key).map(|entry| &*entry.value);
    let has = |key: &str, value: Option<&str>| {
        entries.iter().any(|entry| entry.key == key && value.is_none_or(|value| entry.value == value))
    };
    if let Some(uri) = top("$schema") {
        return is_meta_schema(uri);
    }
    let is_api_description = top("openapi").or(top("swagger")).or(top("asyncapi")).is_some();
    let is_reply = has("object", Some("response")) || has("object", Some("chat.completion"));
    if is_api_description || is_reply {
        return false;
    }
    let is_bare = match top("type") {
        Some("object") => top("properties").or(top("additionalProperties")).is_some(),
        Some("array") => top("items").is_some(),
        _ => top("$defs").or(top("anyOf")).or(top("oneOf")).or(top("allOf")).is_some(),
    };
    let is_envelope = has("type", Some("json_schema"))
        || has("type", Some("object"))
            && (has("type", Some("function")) && has("parameters", None) || top("strict").is_some())
        || has("inputSchema", None) && top("contributes").is_none();
    // A record of data can have any of a schema's keys.
    is_bare && notation != Notation::JsonLines || is_envelope
}

/// A key with its value, if that is a string.
struct Entry {
    key: String,
    value: String,
    is_top: bool,
}

fn json_entries(text: &str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut depth = 0;
    // One line at a time, so that an unclosed string spoils only its own.
    for line in text.lines() {
        let mut scanner = Scanner::new(line, &ScannerOptions::default());
        let mut previous = None;
        while let Ok(Some(token)) = scanner.scan() {
            match (&previous, &token) {
                (_, Token::OpenBrace | Token::OpenBracket) => depth += 1,
                (_, Token::CloseBrace | Token::CloseBracket) => depth -= 1,
                (Some(key @ (Token::String(_) | Token::Word(_))), Token::Colon) => {
                    entries.push(Entry { key: key.as_str().to_owned(), value: String::new(), is_top: depth <= 1 });
                }
                (Some(Token::Colon), Token::String(value)) if let Some(entry) = entries.last_mut() => {
                    entry.value = value.to_string()
                }
                _ => {}
            }
            previous = Some(token);
        }
    }
    entries
}

fn yaml_entries(text: &str) -> Vec<Entry> {
    let bare = |text: &str| text.trim_matches([' ', '\t', '-', '"', '\'']).to_owned();
    let entry = |line: &str| {
        let (key, value) = line.split_once(':')?;
        Some(Entry { key: bare(key), value: bare(value), is_top: !line.starts_with([' ', '\t', '-']) })
    };
    text.lines().filter_map(entry).collect()
}

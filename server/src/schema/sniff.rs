//! Tells schemas from other JSON, so that a folder walk and the editor stay silent on the rest.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::Types;
use super::vocabulary::*;
use crate::syntax::Keyword::*;
use crate::syntax::{Format as Language, Member, Node};

fn is_meta_schema(uri: &str) -> bool {
    uri.contains("//json-schema.org/")
}

/// Whether `$schema` shows the document to be data.
pub fn follows_another_schema(root: &Node) -> bool {
    root.text(MetaSchema).is_some_and(|uri| !is_meta_schema(uri))
}

pub fn is_schema(node: &Node) -> bool {
    if let Some(uri) = node.text(MetaSchema) {
        return is_meta_schema(uri);
    }
    let keywords = node.keywords();
    let foreign = node
        .members()
        .iter()
        .filter(|member| {
            member.keyword == Other && !member.key.starts_with(['_', '$']) && !member.key.starts_with("x-")
        })
        .count();
    let is_mostly_keywords = foreign * 2 <= node.members().len();
    let declares = |table: &[Member]| table.iter().any(|entry| is_subschema(&entry.value));
    let declares_properties = declares(node.table(Properties)) || declares(node.table(PatternProperties));
    if keywords.has(Type) && !node.get(Type).is_some_and(Node::is_container) || Types::declared(node).is_some() {
        let Some(types) = Types::declared(node) else {
            // A misspelt type must not hide the schema. GeoJSON has no `required`.
            return declares_properties && keywords.has(Required) && foreign == 0;
        };
        let is_described =
            node.get(Properties).is_some_and(Node::is_object) || keywords.has_any(PROPERTY_SCHEMAS.and(COMPOSITION));
        return match () {
            () if types.contains(Types::OBJECT) && declares_properties => true,
            () if types.contains(Types::ARRAY) && node.get(Items).is_some_and(is_subschema) => true,
            () => is_described && is_mostly_keywords || foreign == 0,
        };
    }
    let combines = [AnyOf, OneOf, AllOf].iter().any(|&keyword| node.list(keyword).iter().any(is_subschema));
    let refers = node.text(Ref).is_some_and(|target| target.starts_with('#')) && keywords.has_any(DEFINITIONS);
    is_mostly_keywords && (declares_properties || combines || refers)
}

/// What a document plainly is, if that is no schema. It reads after "is".
pub fn other_kind(root: &Node) -> Option<&'static str> {
    let describes_api = root.text_field("openapi").or(root.text_field("swagger")).is_some();
    (describes_api && !is_schema(root)).then_some("an OpenAPI description")
}

fn is_subschema(node: &Node) -> bool {
    Types::declared(node).is_some() || node.keywords().has_any(COMPOSITION.and(LITERALS).with(Properties))
}

/// Whether text that does not parse was meant as a schema, a request or a tool list.
pub fn is_broken_schema(text: &str, language: Language) -> bool {
    let text = &text[..text.floor_char_boundary(1 << 20)];
    let entries = if language == Language::Yaml { yaml_entries(text) } else { json_entries(text) };
    let top = |key: &str| entries.iter().find(|entry| entry.is_top && entry.key == key).map(|entry| &*entry.value);
    let has = |key: &str, value: Option<&str>| {
        entries.iter().any(|entry| entry.key == key && value.is_none_or(|value| entry.value == value))
    };
    if let Some(uri) = top("$schema") {
        return is_meta_schema(uri);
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
    is_bare || is_envelope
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

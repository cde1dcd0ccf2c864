//! Leads a pointer into a model's schema back to the field that it is about.

use serde::Deserialize;
use serde_json::Value;

use super::protocol::Clue;
use super::{CodeFiles, Location, Model};
use schema_lsp_core::syntax::pointer;

const ORIGIN: &str = "x-schema-lsp-origin";
const FAULT: &str = "x-schema-lsp-fault";
/// Ends a search through references that lead in a circle.
const MOST_HOPS: usize = 8;

/// The generator's schema, with marks that say where each class and field is written. An SDK inlines,
/// merges and renames on the way to what it sends, so a pointer is followed loosely.
pub struct Outline {
    marked: Value,
    model: Vec<Clue>,
}

impl Outline {
    pub fn of(model: &Model) -> Self {
        let marked = model.outline.as_deref().and_then(|text| serde_json::from_str(text).ok());
        Self { marked: marked.unwrap_or_default(), model: model.origin.clone() }
    }

    /// The innermost field or class on the way to `pointer` whose source is known, or else the model.
    pub fn locate(&self, pointer: &str, code_files: &mut CodeFiles) -> Location {
        self.locate_part(pointer, code_files, MOST_HOPS).unwrap_or_else(|| code_files.locate_or_start(&self.model))
    }

    /// The pointer and the generator's message for each part that has no JSON Schema.
    pub fn faults(&self) -> Vec<(String, &str)> {
        texts_under(FAULT, &self.marked)
    }

    fn locate_part(&self, pointer: &str, code_files: &mut CodeFiles, hops: usize) -> Option<Location> {
        let segments: Vec<_> = pointer::segments(pointer).collect();
        let segments: Vec<&str> = segments.iter().map(AsRef::as_ref).collect();
        let mut origins = self.trail(&segments).into_iter().rev().filter_map(|node| node.get(ORIGIN));
        origins.find_map(|origin| code_files.locate(&Vec::deserialize(origin).ok()?)).or_else(|| {
            // A definition with no source of its own is shown at a field that uses it.
            let ["$defs" | "definitions", name, ..] = segments[..] else { return None };
            let mut own = "#/$defs".to_owned();
            pointer::push(&mut own, name);
            let hops = hops.checked_sub(1)?;
            let mut uses = texts_under("$ref", &self.marked).into_iter().filter(|(_, target)| *target == own);
            let (first, _) = uses.find(|(at, _)| !at.starts_with(&format!("{}/", &own[1..])))?;
            self.locate_part(&first, code_files, hops)
        })
    }

    /// The subschemas below the root that the segments pass, as far as they can be followed.
    fn trail(&self, mut segments: &[&str]) -> Vec<&Value> {
        let mut trail = Vec::new();
        while let [keyword, rest @ ..] = segments {
            let is_indexed = rest.first().is_some_and(|next| next.parse::<usize>().is_ok());
            let (keywords, has_key): (&[&str], bool) = match *keyword {
                "$defs" | "definitions" => (&["$defs"], true),
                "anyOf" | "oneOf" => (&["anyOf", "oneOf"], true),
                "items" if is_indexed => (&["prefixItems"], true),
                "additionalItems" => (&["items"], false),
                "properties" | "patternProperties" | "prefixItems" | "allOf" => (&segments[..1], true),
                _ => (&segments[..1], false),
            };
            let Some((key, rest)) = rest.split_at_checked(usize::from(has_key)) else { break };
            let from = trail.last().copied().unwrap_or(&self.marked);
            match self.child(from, keywords, key.first().copied(), MOST_HOPS) {
                Some(child) => trail.push(child),
                // The outline may have no wrapper here, so the rest can still be followed.
                None if matches!(*keyword, "allOf" | "anyOf" | "oneOf") => {}
                None => break,
            }
            segments = rest;
        }
        trail
    }

    /// Looks in `node`, and then in the other subschemas that describe the same value.
    fn child<'a>(&'a self, node: &'a Value, keywords: &[&str], key: Option<&str>, hops: usize) -> Option<&'a Value> {
        let own = keywords.iter().find_map(|keyword| match (node.get(keyword)?, key) {
            (Value::Array(list), Some(index)) => list.get(index.parse::<usize>().ok()?),
            (table, Some(key)) => table.get(key),
            (schema, None) => Some(schema),
        });
        own.or_else(|| {
            let hops = hops.checked_sub(1)?;
            let target = node["$ref"].as_str().and_then(|target| self.marked.pointer(target.strip_prefix('#')?));
            let parts = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|list| node[list].as_array()).flatten();
            target.into_iter().chain(parts).find_map(|part| self.child(part, keywords, key, hops))
        })
    }
}

/// Each text that `key` has anywhere in `root`, with the pointer of the object that holds it.
fn texts_under<'a>(key: &str, root: &'a Value) -> Vec<(String, &'a str)> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), root)];
    while let Some((at, node)) = pending.pop() {
        found.extend(node[key].as_str().map(|text| (at.clone(), text)));
        let members = node.as_object().into_iter().flatten().map(|(name, child)| (name.clone(), child));
        let elements = node.as_array().into_iter().flatten().enumerate().map(|(at, child)| (at.to_string(), child));
        let children: Vec<_> = members.chain(elements).filter(|(name, _)| name != ORIGIN).collect();
        for (name, child) in children.into_iter().rev() {
            let mut below = at.clone();
            pointer::push(&mut below, &name);
            pending.push((below, child));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_pointer_into_an_inlined_and_renamed_union_reaches_its_field() {
        let marked = json!({
            "properties": { "action": { "$ref": "#/$defs/Action", "title": "action" } },
            "$defs": { "Action": { "oneOf": [
                { "properties": { "url": { "title": "first" } } },
                { "properties": { "url": { "title": "second" } } },
            ] } },
        });
        let outline = Outline { marked, model: Vec::new() };
        let trail = outline.trail(&["properties", "action", "anyOf", "1", "properties", "url", "format"]);
        assert_eq!(trail.iter().filter_map(|node| node["title"].as_str()).collect::<Vec<_>>(), ["action", "second"]);
    }
}

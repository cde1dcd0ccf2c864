//! Writes a plain 2020-12 schema as people do: in an older draft, with `$id` and anchors, with OpenAPI's
//! `nullable`, and across files. The plain one stays the measure of what the written one means.

use jsonschema::{Registry, Validator};
use serde_json::{Value as Json, json};

use super::generated::Generator;

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
const LATEST: &str = "https://json-schema.org/draft/2020-12/schema";
pub const LINKED_FILE: &str = "linked.json";

pub struct Spelt {
    pub main: Json,
    /// The content of [`LINKED_FILE`].
    pub linked: Option<Json>,
}

pub fn spelt(plain: &Json, generator: &mut Generator) -> Spelt {
    let (mut main, mut linked) = (plain.clone(), None);
    if !main.is_object() {
        return Spelt { main, linked };
    }
    each_subschema(&mut main, &mut |schema| {
        let is_alone = ["enum", "allOf", "anyOf", "oneOf", "not", "if"].iter().all(|key| schema.get(key).is_none());
        if schema["type"] == json!(["string", "null"]) && is_alone && generator.chance(3) {
            (schema["type"], schema["nullable"]) = (json!("string"), json!(true));
        }
    });
    let is_old = generator.chance(3) && fits_draft_7(&main);
    let definition = &mut main["$defs"]["B"];
    let stands_alone = definition.is_object() && !definition.to_string().contains("$ref");
    let reference = match generator.rng.usize(..6) {
        0 | 1 if stands_alone => {
            let mut file = main["$defs"].as_object_mut().unwrap().shift_remove("B").unwrap();
            let is_old = generator.rng.bool() && fits_draft_7(&file);
            declare_draft(&mut file, is_old);
            linked = Some(file);
            LINKED_FILE
        }
        2 if stands_alone => {
            definition["$id"] = json!("b");
            main["$id"] = json!("https://example.com/root");
            "https://example.com/b"
        }
        3 if stands_alone => {
            definition[if is_old { "$id" } else { "$anchor" }] = json!(if is_old { "#b" } else { "b" });
            "#b"
        }
        _ => "#/$defs/B",
    };
    each_subschema(&mut main, &mut |schema| {
        if schema["$ref"] == "#/$defs/B" {
            schema["$ref"] = json!(reference);
        }
    });
    if is_old || generator.chance(3) {
        declare_draft(&mut main, is_old);
    }
    Spelt { main, linked }
}

/// A stock validator for a spelling that a fix has changed. It is given the other file, and `nullable` as a type.
pub fn validator_for_spelling(main: &Json, linked: Option<&Json>) -> Validator {
    let readable = |schema: &Json| {
        let mut schema = schema.clone();
        each_subschema(&mut schema, &mut |schema| {
            if schema["nullable"] == true {
                schema["type"] = json!(["string", "null"]);
            }
        });
        schema
    };
    let linked = linked.map_or(json!({}), readable);
    let registry = Registry::new().add(format!("json-schema:///{LINKED_FILE}"), linked).unwrap().prepare().unwrap();
    jsonschema::options().should_validate_formats(true).with_registry(&registry).build(&readable(main)).unwrap()
}

fn fits_draft_7(schema: &Json) -> bool {
    !schema.to_string().contains("unevaluatedProperties")
}

fn declare_draft(root: &mut Json, is_old: bool) {
    if is_old {
        each_subschema(root, &mut respell_for_draft_7);
    }
    root["$schema"] = json!(if is_old { DRAFT_7 } else { LATEST });
}

fn respell_for_draft_7(schema: &mut Json) {
    let object = schema.as_object_mut().unwrap();
    let renames = [("items", "additionalItems"), ("prefixItems", "items")];
    let renames = renames.into_iter().filter(|_| object.contains_key("prefixItems")).collect::<Vec<_>>();
    for (new, old) in renames.into_iter().chain([("dependentRequired", "dependencies"), ("$defs", "definitions")]) {
        if let Some(value) = object.shift_remove(new) {
            object.insert(old.to_owned(), value);
        }
    }
    let Some(reference) = object.shift_remove("$ref") else { return };
    let reference = json!(reference.as_str().unwrap().replace("$defs", "definitions"));
    // Draft 7 ignores whatever stands beside a reference.
    if object.is_empty() {
        schema["$ref"] = reference;
    } else {
        object.entry("allOf").or_insert(json!([])).as_array_mut().unwrap().push(json!({ "$ref": reference }));
    }
}

/// Children first, and only those that are objects.
fn each_subschema(schema: &mut Json, visit: &mut impl FnMut(&mut Json)) {
    let Some(object) = schema.as_object_mut() else { return };
    for (key, value) in object {
        match (key.as_str(), value) {
            ("properties" | "patternProperties" | "$defs" | "definitions", Json::Object(table)) => {
                table.values_mut().for_each(|child| each_subschema(child, visit))
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems" | "items", Json::Array(list)) => {
                list.iter_mut().for_each(|child| each_subschema(child, visit))
            }
            ("items" | "additionalItems" | "additionalProperties" | "not" | "if" | "then", child) => {
                each_subschema(child, visit)
            }
            _ => {}
        }
    }
    visit(schema);
}

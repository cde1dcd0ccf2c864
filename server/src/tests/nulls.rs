//! Null, absence and defaults: in the codec, and in what counts as a safe fix.

use serde_json::json;

use super::{assert_translates, codec, holding, json, provider};
use crate::Profile;
use crate::invariants::{analyze, fixed};
use schema_lsp_core::lower::Selection;

fn optional(schema: &str) -> String {
    format!("{{type: object, properties: {{x: {schema}}}, additionalProperties: false}}")
}

fn safely_fixed(flow: &str) -> serde_json::Value {
    let analysis = analyze(&json(flow).to_string(), Profile::OPENAI);
    fixed(&analysis, &analysis.safe_fixes()).document.unwrap().main.root.to_json()
}

#[test]
fn null_and_absence_stay_apart() {
    for schema in [
        "{type: [string, 'null']}",
        "{type: string, nullable: true}",
        "{enum: [a, null]}",
        "{oneOf: [{type: integer}, {type: 'null'}]}",
        "{allOf: [{type: [string, 'null']}, {minLength: 1}]}",
        "{type: [object, 'null'], additionalProperties: {type: string}}",
        "{not: {type: string}}",
        "{type: 'null'}",
        "{}",
    ] {
        let codec = codec(&optional(schema));
        assert_translates(&codec, "{x: null}", "{x: {__null__: true}}");
        assert_translates(&codec, "{}", "{x: null}");
    }
}

#[test]
fn the_marker_is_unlike_the_users_own_keys() {
    let codec =
        codec(&optional("{type: [object, 'null'], properties: {__null__: {type: boolean}}, required: [__null__]}"));
    assert_translates(&codec, "{x: {__null__: true}}", "{x: {__null__: true}}");
    assert_translates(&codec, "{x: null}", "{x: {__null___: true}}");
}

#[test]
fn a_null_default_needs_no_marker() {
    let schema = optional("{type: [string, 'null'], default: null}");
    assert_eq!(provider(&schema)["properties"]["x"], json("{type: [string, 'null'], default: null}"));
    assert_eq!(codec(&schema).encode(r#"{"x": null}"#), Ok(json("{x: null}")));
}

#[test]
fn a_null_that_narrowing_left_out_is_refused() {
    let problems = codec(&optional("{minLength: 1}")).encode(r#"{"x": null}"#).unwrap_err();
    assert!(problems[0].path == "/x" && problems[0].message.contains("stands for an absent"), "{problems:?}");
}

#[test]
fn a_default_is_completed_or_refused_but_never_turned_into_null() {
    let nested = "{type: [object, 'null'], default: {}, properties: {n: {type: [integer, 'null'], default: 3}}}";
    assert_eq!(codec(&optional(nested)).encode("{}"), Ok(json("{x: {n: 3}}")));
    let recursive = codec(&optional("{anyOf: [{$ref: '#'}, {type: 'null'}], default: {}}"));
    assert!(recursive.encode("{}").unwrap_err()[0].message.contains("its default cannot be written"));
}

#[test]
fn each_item_of_a_long_list_keeps_just_the_nulls_that_it_needs() {
    let nullable = "{type: [string, 'null']}";
    let codec = codec(&holding(&format!(
        "{{type: array, items: {{type: object, properties: {{a: {{type: string}}, b: {nullable}, c: {nullable}}}, dependentRequired: {{a: [b]}}}}}}"
    )));
    let answer = json!({ "x": vec![json("{a: a, b: null, c: null}"); 1000] });
    assert_eq!(codec.decode(&answer.to_string()), Ok(json!({ "x": vec![json("{a: a, b: null}"); 1000] })));
}

#[test]
fn a_description_that_speaks_of_omitting_learns_about_null() {
    let described = |schema: &str| provider(&optional(schema))["properties"]["x"]["description"].clone();
    assert_eq!(described("{type: string, description: Omit for all.}"), "Omit for all. Null leaves it out.");
    assert_eq!(described("{type: string, description: Vomiting.}"), "Vomiting.");
    assert!(
        described("{type: [string, 'null'], description: Null clears it.}").as_str().unwrap().contains("plain null")
    );
}

#[test]
fn a_safe_fix_never_hands_over_null_for_a_default_or_for_absence() {
    for (schema, is_fixed) in [
        ("{type: integer}", true),
        ("{type: integer, default: 10}", false),
        ("{anyOf: [{$ref: '#/properties/x/$defs/A'}], $defs: {A: {type: integer, default: 10}}}", false),
        ("{type: [integer, 'null']}", false),
        ("{type: [integer, 'null'], default: null}", true),
        ("{type: [integer, 'null'], default: 10}", true),
    ] {
        assert_eq!(safely_fixed(&optional(schema))["required"] == json("[x]"), is_fixed, "{schema}");
    }
    let nullable = optional("{type: [integer, 'null']}");
    let tool = safely_fixed(&format!("{{type: function, name: f, strict: true, parameters: {nullable}}}"));
    assert_eq!(tool["parameters"]["properties"]["x"], json("{type: [integer, 'null']}"));
    assert_eq!(tool["parameters"]["required"], json("[x]"));
}

#[test]
fn beside_a_default_requiring_the_property_is_offered_first() {
    let analysis = analyze(&json(&optional("{type: integer, default: 10}")).to_string(), Profile::OPENAI);
    let finding = &analysis.findings[0];
    assert!(finding.suggestion_comes_first);
    let after = fixed(&analysis, &Selection::Suggestion(finding.key()));
    let root = after.document.unwrap().main.root.to_json();
    assert_eq!((&root["properties"]["x"]["type"], &root["required"]), (&json("integer"), &json("[x]")));
}

/// The pointers of the properties that `convert` and `--unsafe-fixes` say they have emptied, where `p` is optional.
fn emptied(property: &str) -> [Vec<String>; 2] {
    let never = "{type: integer, minimum: 3, maximum: 1}";
    let schema = format!("{{type: object, properties: {{p: {property}}}, $defs: {{Never: {never}}}}}");
    let analysis = analyze(&json(&schema).to_string(), Profile::OPENAI);
    let document = analysis.document.as_ref().unwrap();
    let converted = schema_lsp_core::lower::convert_document(document, &analysis.contents(), Profile::OPENAI);
    [converted.ok().unwrap().1.remove(0).emptied, analysis.fix(&analysis.all_fixes(), true).emptied]
        .map(|keys| keys.into_iter().map(|key| document.pointer(key)).collect())
}

#[test]
fn an_optional_property_is_listed_however_it_comes_to_be_emptied() {
    for property in [
        "{type: string, minLength: 2, maxLength: 1}",
        "{$ref: '#/$defs/Never'}",
        "{description: Some words., $ref: '#/$defs/Never'}",
        "{type: object, properties: {a: false}, required: [a]}",
        "{type: array, items: {$ref: '#/$defs/Never'}, minItems: 1}",
        "{anyOf: [false, {$ref: '#/$defs/Never'}]}",
    ] {
        assert_eq!(emptied(property), [["/properties/p"]; 2], "{property}");
    }
    let closed = |key| {
        format!(
            "{{type: object, properties: {{{key}: {{type: string}}}}, required: [{key}], additionalProperties: false}}"
        )
    };
    // A fix in place leaves these to their author.
    assert_eq!(emptied(&format!("{{allOf: [{}, {}]}}", closed("a"), closed("b"))), [vec!["/properties/p"], vec![]]);
}

#[test]
fn a_property_that_is_forbidden_on_purpose_or_still_has_a_value_is_not_listed() {
    for property in [
        "false",
        "{type: 'null'}",
        "{anyOf: [{$ref: '#/$defs/Never'}, {type: 'null'}]}",
        "{anyOf: [false, {type: string}]}",
    ] {
        assert!(emptied(property).iter().all(Vec::is_empty), "{property}");
    }
}

//! Fixes as text: small, in the file's own layout, and with every comment kept.

use crate::Profile;
use crate::invariants::{analyze, fixed, only};

fn quick_fix(text: &str, code: &str) -> String {
    let analysis = analyze(text, Profile::OPENAI);
    let finding = analysis.findings.iter().find(|finding| finding.rule.code == code).unwrap();
    fixed(&analysis, &only(finding)).input.text.content.to_string()
}

#[test]
fn a_new_member_follows_the_layout() {
    for (before, after) in [
        (r#"{"type":"object","properties":{}}"#, r#"{"type":"object","properties":{},"additionalProperties":false}"#),
        (
            "{\r\n\t\"type\": \"object\",\r\n\t\"properties\": {} // none\r\n}",
            "{\r\n\t\"type\": \"object\",\r\n\t\"properties\": {}, // none\r\n\t\"additionalProperties\": false\r\n}",
        ),
        (
            "{\n  \"type\": \"object\",\n  \"properties\": {},\n}",
            "{\n  \"type\": \"object\",\n  \"properties\": {},\n  \"additionalProperties\": false,\n}",
        ),
    ] {
        assert_eq!(quick_fix(before, "open-object"), after);
    }
}

#[test]
fn one_fix_leaves_other_findings_and_spellings_alone() {
    let before = r#"{"type": "object", "properties": {"\u0061": {"type": "number", "maximum": 1.50E2}, "b": {}}}"#;
    let after = r#"{"type": "object", "properties": {"\u0061": {"type": ["number", "null"], "maximum": 1.50E2}, "b": {}}, "required": ["a"]}"#;
    assert_eq!(quick_fix(before, "optional-property"), after);
}

#[test]
fn an_overridden_duplicate_survives_an_unrelated_fix() {
    let before = r#"{"title": "a", "title": "b", "type": "object", "properties": {}}"#;
    assert!(quick_fix(before, "open-object").starts_with(r#"{"title": "a", "title": "b", "type""#));
}

#[test]
fn raising_draft_4_respells_every_bound_and_id() {
    let bound = r#"{"minimum": 0, "exclusiveMinimum": true}"#;
    let before = format!(
        r#"{{"$schema": "http://json-schema.org/draft-04/schema#", "id": "urn:a", "properties": {{"a": {bound}, "b": {bound}}}}}"#
    );
    let after = before.replace("draft-04", "draft-06").replace("\"id\"", "\"$id\"").replace("true", "0");
    assert_eq!(quick_fix(&before, "boolean-bound"), after);
}

#[test]
fn closing_a_base_first_merges_what_extends_it() {
    let before = r##"{"allOf": [{"$ref": "#/$defs/A"}, {"properties": {"b": {"type": "string"}}}], "$defs": {"A": {"type": "object", "properties": {"a": {"type": "string"}}}}}"##;
    let after: serde_json::Value = serde_json::from_str(&quick_fix(before, "open-object")).unwrap();
    assert_eq!(after["properties"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(after["$defs"]["A"]["additionalProperties"], false);
}

#[test]
fn making_a_property_nullable_does_not_change_what_refers_to_it() {
    let before = r##"{"type": "object", "properties": {"a": {"type": "string"}, "b": {"$ref": "#/properties/a"}}, "required": ["b"]}"##;
    let after: serde_json::Value = serde_json::from_str(&quick_fix(before, "optional-property")).unwrap();
    assert_eq!(after["properties"]["b"]["$ref"], "#/$defs/a");
    assert_eq!(after["$defs"]["a"]["type"], "string");
}

#[test]
fn merges_that_copy_each_other_are_made_together() {
    let extension = |name: &str| format!(r##"{{"allOf": [{{"$ref": "#/$defs/A"}}, {{"required": ["{name}"]}}]}}"##);
    let before = format!(
        r#"{{"type": "object", "$defs": {{"A": {{"type": "object", "properties": {{"a": {}, "b": {}}}}}}}}}"#,
        extension("a"),
        extension("b")
    );
    assert!(!quick_fix(&before, "all-of").contains("allOf"));
}

#[test]
fn renaming_a_keyword_does_not_uncover_its_duplicate() {
    let before =
        r#"{"type": "object", "properties": {}, "unevaluatedProperties": true, "unevaluatedProperties": false}"#;
    assert_eq!(
        quick_fix(before, "unsupported-keyword"),
        r#"{"type": "object", "properties": {}, "additionalProperties": false}"#
    );
}

#[test]
fn comments_move_with_their_items() {
    let before = r#"{"type": "array", "prefixItems": [/* first */ {"type": "string"}, /* second */ {"type": "number"}], "minItems": 2, "items": false}"#;
    assert!(
        quick_fix(before, "tuple")
            .contains(r#""properties": {/* first */ "0": {"type": "string"}, /* second */ "1": {"type": "number"}}"#)
    );
}

#[test]
fn safe_fixes_do_not_bury_a_misspelt_constraint() {
    let analysis =
        analyze(r#"{"type": "object", "properties": {"a": {"type": "string"}}, "requried": ["a"]}"#, Profile::OPENAI);
    assert_eq!(fixed(&analysis, &analysis.safe_fixes()).input.text.content, analysis.input.text.content);
    assert_eq!(fixed(&analysis, &analysis.all_fixes()).findings[0].rule.code, "misspelt-keyword");
}

#[test]
fn reshaping_a_definition_brings_along_the_patterns_that_also_judge_its_uses() {
    let before = r##"{"$defs": {"A": {"type": "object", "additionalProperties": {"type": "integer"}}},
        "type": "object", "properties": {"a": {"$ref": "#/$defs/A"}}, "patternProperties": {"^a": {"required": ["c"]}}}"##;
    let after = quick_fix(before, "map-object");
    assert!(!after.contains("patternProperties"), "{after}");
}

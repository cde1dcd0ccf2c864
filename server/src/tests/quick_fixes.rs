//! One chosen fix, where other subschemas describe the same value.

use super::{holding, json};
use crate::Profile;
use crate::invariants::{analyze, fixed, only};

/// Applies the fix of the finding at a pointer, after which `x` must still admit the value.
#[track_caller]
fn check_admits(schema: &str, (rule, at): (&str, &str), value: &str) {
    let before = analyze(&json(&holding(schema)).to_string(), Profile::OPENAI);
    let document = before.document.as_ref().unwrap();
    let finding =
        before.findings.iter().find(|finding| finding.rule.code == rule && document.pointer(finding.at) == at).unwrap();
    let after = fixed(&before, &only(finding)).document.unwrap().main.root.to_json();
    assert_ne!(after, document.main.root.to_json());
    assert!(jsonschema::is_valid(&after, &json(&format!("{{x: {value}}}"))), "{after}");
}

const A: &str = "$defs: {A: {type: object, properties: {a: {type: string}}, required: [a]}}";
const B: &str = "{type: object, properties: {b: {type: string}}, required: [b]}";

#[test]
fn closing_a_definition_first_merges_the_unions_that_use_it() {
    for user in [
        format!("{{allOf: [{B}, {{anyOf: [{{$ref: '#/$defs/A'}}, {{type: string}}]}}]}}"),
        format!("{{allOf: [{B}, {{anyOf: [{{oneOf: [{{$ref: '#/$defs/A'}}]}}]}}]}}"),
        "{required: [b], anyOf: [{$ref: '#/$defs/A'}]}".to_owned(),
    ] {
        check_admits(&format!("{user} & {A}"), ("open-object", "/$defs/A"), "{a: a, b: b}");
    }
}

#[test]
fn closing_a_definition_first_merges_the_items_and_map_values_that_use_it() {
    let lists = format!("{{allOf: [{{type: array, items: {B}}}, {{items: {{$ref: '#/$defs/A'}}}}]}} & {A}");
    check_admits(&lists, ("open-object", "/$defs/A"), "[{a: a, b: b}]");
    let map = "{additionalProperties: {$ref: '#/$defs/A'}}";
    let objects = format!("{{allOf: [{{type: object, properties: {{k: {B}}}}}, {map}]}} & {A}");
    check_admits(&objects, ("open-object", "/$defs/A"), "{k: {a: a, b: b}}");
}

#[test]
fn removing_one_condition_does_not_make_its_case_the_only_one() {
    let case = |country: &str, code: &str| {
        format!("{{if: {{properties: {{country: {{const: {country}}}}}}}, then: {{properties: {{code: {code}}}}}}}")
    };
    let cases = [case("US", "{type: integer}"), case("CA", "{type: string}")].join(", ");
    let schema = format!("{{type: object, properties: {{country: {{type: string}}}}, allOf: [{cases}]}}");
    check_admits(&schema, ("unsupported-keyword", "/properties/x/allOf/0/if"), "{country: CA, code: K1A}");
}

#[test]
fn a_property_that_a_merge_rules_out_stays_absent_while_a_pattern_judges_it() {
    let parts = "{properties: {a: {type: string}}}, {patternProperties: {^a: {type: integer}}}";
    check_admits(&format!("{{type: object, allOf: [{parts}]}}"), ("all-of", "/properties/x/allOf"), "{}");
}

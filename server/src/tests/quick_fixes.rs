//! One chosen fix, where other subschemas describe the same value.

use super::{holding, json};
use crate::Profile;
use crate::invariants::{analyze, fixed, only};
use schema_lsp_core::lower::Selection;
use schema_lsp_core::rules::{Effect, Finding};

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

/// Makes the optional `a` and `b` nullable. Returns the forecast for `a`, the count of dropped checks and the new `x`.
fn nullable_beside(check: &str) -> (Effect, usize, serde_json::Value) {
    let properties = "{a: {type: string}, b: {type: string}, c: {type: string}}";
    let object =
        format!("{{type: object, properties: {properties}, required: [c], additionalProperties: false, {check}}}");
    let before = analyze(&json(&holding(&object)).to_string(), Profile::OPENAI);
    let optional = Vec::from_iter(before.findings.iter().filter(|it| it.rule.code == "optional-property"));
    let selection = Selection::only(optional.iter().copied());
    let after = fixed(&before, &selection).document.unwrap().main.root.to_json();
    let dropped = before.fix(&selection, true).cost.dropped_checks;
    (optional[0].fix.as_ref().unwrap().effect, dropped, after["properties"]["x"].clone())
}

#[test]
fn making_a_property_nullable_gives_up_the_checks_on_its_presence() {
    for check in [
        "minProperties: 2",
        "maxProperties: 2",
        "dependentRequired: {a: [b]}",
        "dependentSchemas: {c: {properties: {a: {type: string}}}}",
        "not: {required: [a, b]}",
        "if: {required: [a]}, then: {properties: {c: {const: other}}}",
        "propertyNames: {pattern: '^[bc]'}",
        "enum: [{c: c}, {a: a, c: c}]",
    ] {
        let (forecast, dropped, after) = nullable_beside(check);
        assert_eq!((forecast, dropped), (Effect::Loosens, 1), "{check}");
        assert!(jsonschema::is_valid(&after, &json("{a: null, b: null, c: c}")), "{after}");
        assert!(after["description"].as_str().unwrap().starts_with("Constraint: "), "{after}");
    }
}

#[test]
fn a_check_that_cannot_tell_a_null_from_absence_stays() {
    for check in [
        "minProperties: 1",
        "maxProperties: 3",
        "not: {properties: {c: {const: d}}}",
        "propertyNames: {pattern: '^[a-c]'}",
    ] {
        let (forecast, dropped, after) = nullable_beside(check);
        assert_eq!((forecast, dropped), (Effect::Reshapes, 0), "{check}");
        assert!(after.get(check.split(':').next().unwrap()).is_some(), "{after}");
    }
}

#[test]
fn a_check_on_presence_that_a_merge_brings_in_is_forecast() {
    let schema = "{allOf: [{$ref: '#/$defs/A'}, {minProperties: 1}]} & $defs: {A: {type: object, properties: {a: {type: string}}}}";
    let before = analyze(&json(&holding(schema)).to_string(), Profile::OPENAI);
    let finding: &Finding = before.findings.iter().find(|it| it.rule.code == "optional-property").unwrap();
    assert_eq!(finding.fix.as_ref().unwrap().forecast(), Some("may drop a check"));
    assert_eq!(before.fix(&only(finding), true).cost.dropped_checks, 1);
}

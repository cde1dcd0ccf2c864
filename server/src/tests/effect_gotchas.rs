//! Our behaviour on each point that the manual of Effect's `toCodecOpenAI` warns about.

use super::{assert_translates, codec, holding, json, provider, refusal, residuals};
use crate::{Codec, Format, Profile};

#[test]
fn tuples_records_and_optionals_have_effects_shapes() {
    let codec = codec(
        "{type: object, properties: {t: {type: array, prefixItems: [{type: string}], items: {type: number}, minItems: 1}, r: {type: object, additionalProperties: {type: number}}, o: {type: string}}, required: [t, r]}",
    );
    assert_translates(&codec, "{t: [a, 1], r: {k: 2}}", "{t: {'0': a, __rest__: [1]}, r: [{'0': k, '1': 2}], o: null}");
}

#[test]
fn one_of_becomes_any_of_and_an_overlap_is_still_caught() {
    let schema = holding("{oneOf: [{type: integer, multipleOf: 2}, {type: integer, multipleOf: 5}]}");
    assert_eq!(provider(&schema)["properties"]["x"]["anyOf"].as_array().unwrap().len(), 2);
    assert_eq!(refusal(&codec(&schema), "{x: 10}").1, "/properties/x/oneOf");
}

#[test]
fn patterns_merge_only_without_lookaround() {
    let pattern = |schema: &str| provider(&holding(schema))["properties"]["x"]["pattern"].clone();
    assert_eq!(pattern("{type: string, allOf: [{pattern: '^a'}, {pattern: 'z$'}, {pattern: '^a'}]}"), r"^a[\s\S]*z$");
    let unrelated = "{type: string, allOf: [{pattern: '[a-z]'}, {pattern: '[0-9]'}]}";
    assert_eq!(
        (pattern(unrelated), residuals(&holding(unrelated))),
        ("[a-z]".into(), vec!["/properties/x/allOf/1/pattern".to_owned()])
    );
}

#[test]
fn a_root_union_is_wrapped_instead_of_refused() {
    assert_translates(&codec("{anyOf: [{type: string}, {type: number}]}"), "a", "{value: a}");
}

#[test]
fn a_constraint_in_all_of_without_a_merge_rule_is_residual() {
    let schema = holding("{type: string, allOf: [{format: email, minLength: 3}, {format: hostname}]}");
    assert_eq!(provider(&schema)["properties"]["x"]["minLength"], 3);
    assert_eq!(residuals(&schema), ["/properties/x/allOf/1/format"]);
}

#[test]
fn structure_in_all_of_is_never_merged_into_another_meaning() {
    let sent = provider(
        "{allOf: [{type: object, properties: {a: {type: string}}, required: [a], additionalProperties: false}, {properties: {b: {type: string}}}]}",
    );
    assert_eq!(sent["properties"], json("{a: {type: string}, b: {type: 'null'}}"));
}

#[test]
fn an_unsupported_constraint_is_checked_on_decoding() {
    let codec = codec(&holding("{type: array, items: {type: string}, uniqueItems: true}"));
    assert_eq!(refusal(&codec, "{x: [a, a]}"), ("/x".to_owned(), "/properties/x/uniqueItems".to_owned()));
}

#[test]
fn fine_tuned_models_get_their_smaller_subset() {
    let codec = Codec::new(&holding("{type: integer, minimum: 1}"), Format::Yaml, Profile::OPENAI_FINE_TUNED).unwrap();
    assert_eq!(
        codec.provider_schema()["properties"]["x"],
        json("{type: integer, description: 'Constraint: is at least 1.'}")
    );
    assert_eq!(refusal(&codec, "{x: 0}").1, "/properties/x/minimum");
}

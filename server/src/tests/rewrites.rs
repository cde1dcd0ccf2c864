//! Conversions whose details docs/rewrites.md leaves out.

use super::{assert_translates, codec, holding, json, provider, residuals};
use crate::{Format, Profile};

#[track_caller]
fn check_property(before: &str, after: &str) {
    assert_eq!(provider(&holding(before))["properties"]["x"], json(after));
}

#[test]
fn bounds_types_enums_and_descriptions_merge() {
    check_property(
        "{description: A., allOf: [{type: number, minimum: 1, maximum: 9, multipleOf: 4}, {type: [integer, string], minimum: 2, multipleOf: 6, maxLength: 1, description: B.}]}",
        "{description: \"A.\\n\\nB.\", type: integer, minimum: 2, maximum: 9, multipleOf: 12}",
    );
    check_property("{allOf: [{enum: [a, b, c]}, {enum: [c, b]}]}", "{type: string, enum: [b, c]}");
}

#[test]
fn a_lone_reference_is_not_inlined() {
    check_property("{allOf: [{$ref: '#/$defs/A'}]} & $defs: {A: {type: string}}", "{$ref: '#/$defs/A'}");
}

#[test]
fn old_drafts_ignore_constraints_beside_a_reference() {
    let schema = "{$ref: '#/definitions/A', maxLength: 1} & definitions: {A: {type: string}}";
    check_property(schema, "{type: string, maxLength: 1}");
    check_property(
        &format!("{schema}, $schema: 'http://json-schema.org/draft-07/schema#'"),
        "{$ref: '#/definitions/A'}",
    );
}

#[test]
fn never_moves_upward_through_definitions() {
    let never = "$defs: {A: {type: object, properties: {a: {$ref: '#/$defs/B'}}, required: [a]}, B: false}";
    check_property(
        &format!("{{anyOf: [{{$ref: '#/$defs/A'}}, {{type: string}}]}} & {never}"),
        "{anyOf: [{type: string}]}",
    );
    check_property(
        &format!("{{type: array, items: {{$ref: '#/$defs/A'}}}} & {never}"),
        "{type: array, items: {type: 'null'}, maxItems: 0}",
    );
    let refusal = crate::convert(&holding(&format!("{{$ref: '#/$defs/A'}} & {never}")), Format::Yaml, Profile::OPENAI)
        .unwrap_err();
    assert!(refusal.to_string().contains("no value can satisfy the root"));
}

#[test]
fn a_dangling_reference_is_refused_even_in_a_residual_check() {
    let refusal =
        crate::convert(&holding("{type: string, not: {$ref: '#/$defs/Lost'}}"), Format::Yaml, Profile::OPENAI)
            .unwrap_err();
    assert_eq!((refusal.0[0].rule, &*refusal.0[0].pointer), ("dangling-ref", "/properties/x/not/$ref"));
}

#[test]
fn a_merge_that_holds_itself_stays_recursion() {
    let schema = holding(
        "{$ref: '#/$defs/A'} & $defs: {A: {type: object, properties: {n: {type: integer}, next: {allOf: [{$ref: '#/$defs/A'}, {required: [n]}]}}}}",
    );
    assert!(provider(&schema).to_string().len() < 1000 && residuals(&schema).is_empty());
    assert_translates(
        &codec(&schema),
        "{x: {next: {n: 1, next: {n: 2}}}}",
        "{x: {n: null, next: {n: 1, next: {n: 2, next: null}}}}",
    );
}

#[test]
fn merges_that_double_at_each_level_fall_back_to_the_codec() {
    let level = |n: usize| {
        format!(
            "D{n}: {{type: object, properties: {{a: {{$ref: '#/$defs/D{0}', minProperties: 1}}, b: {{$ref: '#/$defs/D{0}', required: [a]}}}}}}",
            n + 1
        )
    };
    let schema = holding(&format!(
        "{{$ref: '#/$defs/D0'}} & $defs: {{{}, D40: {{type: object}}}}",
        (0..40).map(level).collect::<Vec<_>>().join(", ")
    ));
    let codec = codec(&schema);
    let answer = codec.encode(r#"{"x": {"b": {"a": {"a": {"b": {"a": {"b": {"a": {"a": {}, "b": 1}}}}}}}}}"#);
    assert!(answer.is_err_and(|problems| problems.iter().any(|problem| problem.path == "/x/b/a/a/b/a/b/a/b")));
    assert_eq!(codec.decode(&codec.encode(r#"{"x": {}}"#).unwrap().to_string()), Ok(json("{x: {}}")));
}

#[test]
fn generated_names_avoid_the_users() {
    let schema = "{type: object, properties: {__rest__: {$ref: '#/$defs/JsonValue'}}, required: [__rest__], additionalProperties: true, $defs: {JsonValue: {type: string}}}";
    let sent = provider(schema);
    assert_eq!(
        (&sent["required"], &sent["$defs"]["JsonValue"]),
        (&json("[__rest__, __rest___]"), &json("{type: string}"))
    );
    assert_translates(
        &codec(schema),
        "{__rest__: a, __rest___: 1}",
        "{__rest__: a, __rest___: [{'0': __rest___, '1': 1}]}",
    );
}

#[test]
fn the_largest_subschema_goes_as_text_when_there_are_too_many_properties() {
    let object = |count: usize| {
        format!(
            "{{type: object, properties: {{{}}}}}",
            (0..count).map(|n| format!("p{n}: {{type: integer}}")).collect::<Vec<_>>().join(", ")
        )
    };
    let schema = format!("{{type: object, properties: {{small: {}, large: {}}}}}", object(1), object(5000));
    let codec = codec(&schema);
    assert_translates(&codec, "{small: {p0: 1}, large: {p7: 2}}", r#"{small: {p0: 1}, large: '{"p7":2}'}"#);
    assert_eq!(super::refusal(&codec, r#"{small: null, large: '{"p7":"a"}'}"#).0, "/large/p7");
    assert_eq!(residuals(&schema), ["/properties/large"]);
}

#[test]
fn defaults_and_examples_follow_a_reshape_or_go() {
    let sent = provider(&holding("{type: object, additionalProperties: {type: integer}, default: {a: 1}}"));
    assert_eq!(sent["properties"]["x"]["default"], json("[{'0': a, '1': 1}]"));
    let sent = provider(&holding("{type: array, prefixItems: [{type: integer}], items: false, examples: [[1]]}"));
    assert_eq!(sent["properties"]["x"].get("examples"), None);
}

#[test]
fn nothing_that_the_provider_enforces_is_residual() {
    for schema in [
        "{type: object, propertyNames: {type: string}, properties: {a: {type: string}}, required: [a], minProperties: 1}",
        "{type: array, items: {type: string}, uniqueItems: false}",
        "{type: object, properties: {a: {type: string}}, propertyNames: {maxLength: 3}, maxProperties: 4}",
        "{oneOf: [{type: string}, {type: number}]}",
        "{type: string, pattern: '^(?<name>a)$'}",
    ] {
        assert_eq!(residuals(&holding(schema)), [""; 0], "{schema}");
    }
}

#[test]
fn a_malformed_constraint_is_refused_even_where_a_merge_would_hide_it() {
    let refusal =
        crate::convert(&holding("{type: string, allOf: [{type: strnig}]}"), Format::Yaml, Profile::OPENAI).unwrap_err();
    assert_eq!(refusal.0[0].rule, "invalid-keyword");
}

#[test]
fn a_rest_key_differs_from_the_properties_of_other_branches() {
    let own = "{type: object, properties: {__rest__: {type: array, items: {type: string}}}, required: [__rest__]}";
    let codec = codec(&holding(&format!(
        "{{anyOf: [{own}, {{type: object, additionalProperties: {{type: string}}}}, {{type: array, items: {{type: string}}}}]}}"
    )));
    assert_translates(&codec, "{x: {}}", "{x: {__rest___: []}}");
    assert_translates(&codec, "{x: {__rest__: []}}", "{x: {__rest__: []}}");
}

#[test]
fn an_unused_nested_definition_may_refer_to_an_unused_root_one() {
    check_property(
        "{type: string, $defs: {Inner: {$ref: '#/$defs/A'}}} & $defs: {A: {type: string}}",
        "{type: string}",
    );
}

#[test]
fn a_cycle_of_merges_that_is_longer_than_the_depth_limit_stays_recursion() {
    let ring = |name: &str, length: usize| {
        let link = |n| {
            format!("{name}{n}: {{type: object, properties: {{next: {{$ref: '#/$defs/{name}{}'}}}}}}", (n + 1) % length)
        };
        (0..length).map(link).collect::<Vec<_>>().join(", ")
    };
    let both = "{allOf: [{$ref: '#/$defs/A0'}, {$ref: '#/$defs/B0'}]}";
    let schema = holding(&format!("{both} & $defs: {{{}, {}}}", ring("A", 3), ring("B", 4)));
    assert_eq!(residuals(&schema), [""; 0]);
    assert!(provider(&schema)["$defs"].as_object().unwrap().len() < 10);
}

#[test]
fn an_enum_beside_a_union_gives_its_branches_their_types() {
    let overlapping = "{oneOf: [{enum: [true], oneOf: [{required: [a]}]}, {oneOf: [{required: [b]}]}]}";
    assert!(residuals(&holding(overlapping)).contains(&"/properties/x/oneOf".to_owned()));
}

#[test]
fn a_union_of_only_itself_is_no_cycle_of_references() {
    for definitions in
        ["A: {anyOf: [{$ref: '#/$defs/A'}]}", "A: {anyOf: [{$ref: '#/$defs/B'}]}, B: {anyOf: [{$ref: '#/$defs/A'}]}"]
    {
        let schema = holding(&format!("{{$ref: '#/$defs/A'}} & $defs: {{{definitions}}}"));
        provider(&schema);
        assert!(codec(&schema).decode(r#"{"x": 1}"#).is_err(), "{definitions}");
    }
}

#[test]
fn a_merge_with_itself_keeps_its_other_constraints() {
    let schema = holding("{$ref: '#/$defs/A'} & $defs: {A: {type: string, allOf: [{$ref: '#/$defs/A'}]}}");
    assert_eq!(provider(&schema)["$defs"]["A"], json("{type: string}"));
}

#[test]
fn a_type_beside_a_union_moves_into_a_branch_that_will_be_split() {
    for branch in ["{type: [string, integer], oneOf: [{}, {}]}", "{type: [string, integer], enum: [a, 1]}"] {
        let sent = provider(&holding(&format!("{{type: [string, integer], anyOf: [{branch}]}}")));
        assert_eq!(sent["properties"]["x"].get("type"), None);
    }
}

#[test]
fn an_empty_union_beside_many_keywords_is_refused() {
    let schema =
        holding("{type: object, properties: {a: {type: string}, b: {type: string}, c: {type: string}}, anyOf: []}");
    assert!(crate::convert(&schema, Format::Yaml, Profile::OPENAI).is_err());
}

//! Decoding and encoding.

use super::{assert_translates, codec, holding, json, refusal};
use crate::{Codec, Format, Profile};

#[test]
fn digits_and_key_order_come_through() {
    let answer =
        r#"{"x":{"__rest__":[{"0":"z","1":12345678901234567890123},{"0":"a","1":0.10000000000000000000001}]}}"#;
    let value = codec(&holding("{}")).decode(answer).unwrap();
    assert_eq!(value.to_string(), r#"{"x":{"z":12345678901234567890123,"a":0.10000000000000000000001}}"#);
}

#[test]
fn null_stays_where_absence_would_be_invalid() {
    let codec = codec(
        "{type: object, properties: {a: {type: string}, b: {type: [string, 'null']}, c: {type: [string, 'null']}}, dependentRequired: {a: [b]}}",
    );
    assert_eq!(codec.decode(r#"{"a":"x","b":null,"c":null}"#), Ok(json("{a: x, b: null}")));
    assert_eq!(codec.decode(r#"{"a":null,"b":null,"c":null}"#), Ok(json("{}")));
}

#[test]
fn null_stays_beside_another_default() {
    let codec = codec("{type: object, properties: {a: {type: [integer, 'null'], default: 10}}}");
    assert_translates(&codec, "{a: null}", "{a: null}");
    assert_eq!(codec.encode("{}"), Ok(json("{a: 10}")));
}

#[test]
fn a_repeated_key_is_never_dropped_in_silence() {
    let codec =
        codec(&holding("{type: object, properties: {a: {type: integer}}, additionalProperties: {type: integer}}"));
    for answer in
        ["{x: {a: 1, __rest__: [{'0': b, '1': 1}, {'0': b, '1': 2}]}}", "{x: {a: null, __rest__: [{'0': a, '1': 1}]}}"]
    {
        assert_eq!(refusal(&codec, answer), ("/x".to_owned(), "/properties/x/additionalProperties".to_owned()));
    }
    assert!(codec.decode(r#"{"x": {}, "x": {}}"#).unwrap_err()[0].message.contains("is repeated"));
}

#[test]
fn an_error_names_the_check_in_the_branch_that_fitted() {
    let branch = |tag: &str, url: &str| {
        format!("{{type: object, properties: {{kind: {{const: {tag}}}, url: {url}}}, required: [kind, url]}}")
    };
    let map = format!(
        "{{type: object, additionalProperties: {{oneOf: [{}, {}]}}}}",
        branch("a", "{type: string}"),
        branch("b", "{type: string, format: uri}")
    );
    let expected =
        ("/x/k~1/url".to_owned(), "/properties/x/additionalProperties/oneOf/1/properties/url/format".to_owned());
    assert_eq!(refusal(&codec(&holding(&map)), "{x: [{'0': k/, '1': {kind: b, url: no uri}}]}"), expected);
}

#[test]
fn only_trailing_nulls_of_a_tuple_are_absent() {
    let codec = codec(&holding("{type: array, prefixItems: [{type: number}, {type: number}], items: false}"));
    assert_translates(&codec, "{x: [1]}", "{x: {'0': 1, '1': null}}");
    assert_eq!(refusal(&codec, "{x: {'0': null, '1': 2}}").0, "/x/0");
}

#[test]
fn an_answer_in_the_sources_shape_is_refused() {
    let problems = codec(&holding("{type: object}")).decode(r#"{"x": {"a": 1}}"#).unwrap_err();
    assert!(problems[0].message.contains("provider schema's shape"), "{problems:?}");
}

#[test]
fn a_value_that_the_provider_schema_cannot_carry_is_refused() {
    let problems = codec("{type: object, properties: {a: {type: string}}}").encode(r#"{"b": 1}"#).unwrap_err();
    assert!(problems[0].path == "/b" && problems[0].message.contains("not declared"), "{problems:?}");
    let lossy = codec(&holding("{type: array, prefixItems: [{type: [number, 'null']}], items: false}"));
    assert_eq!(lossy.encode(r#"{"x": [null]}"#).unwrap_err()[0].path, "/x/0");
}

#[test]
fn a_catastrophic_pattern_gives_up() {
    let codec = codec(&holding(r"{type: string, pattern: '^(?=(a+)+\1b)'}"));
    assert_eq!(refusal(&codec, &format!("{{x: {}}}", "a".repeat(200))).1, "/properties/x/pattern");
}

#[test]
fn a_union_that_holds_itself_ends() {
    let codec = codec(&holding(
        "{$ref: '#/$defs/A'} & $defs: {A: {anyOf: [{$ref: '#/$defs/A'}, {$ref: '#/$defs/A'}, {type: object}]}}",
    ));
    assert_translates(&codec, "{x: {a: 1}}", "{x: {__rest__: [{'0': a, '1': 1}]}}");
}

#[test]
fn openapis_nullable_admits_null() {
    assert_translates(&codec(&holding("{type: string, enum: [a], nullable: true}")), "{x: null}", "{x: null}");
}

#[test]
fn validation_that_would_take_exponential_time_is_refused_quickly() {
    for combiner in ["allOf", "anyOf", "oneOf"] {
        let level =
            |n: usize| format!("D{n}: {{{combiner}: [{{$ref: '#/$defs/D{0}'}}, {{$ref: '#/$defs/D{0}'}}]}}", n + 1);
        let levels: Vec<String> = (0..35).map(level).collect();
        let codec = codec(&holding(&format!(
            "{{$ref: '#/$defs/D0'}} & $defs: {{{}, D35: {{type: string}}}}",
            levels.join(", ")
        )));
        assert!(!codec.decode(r#"{"x": 1}"#).unwrap_err().is_empty());
    }
    let branch = |tag: &str| {
        format!("{{type: object, properties: {{n: {{$ref: '#/$defs/D'}}, t: {{const: {tag}}}}}, required: [t]}}")
    };
    let codec = codec(&holding(&format!(
        "{{$ref: '#/$defs/D'}} & $defs: {{D: {{anyOf: [{}, {}]}}}}",
        branch("a"),
        branch("b")
    )));
    let nested = |tag: &str| format!("{{x: {}{{n: null, t: {tag}}}{}}}", "{n: ".repeat(30), ", t: b}".repeat(30));
    assert!(codec.decode(&json(&nested("a")).to_string()).is_ok());
    assert!(!codec.decode(&json(&nested("c")).to_string()).unwrap_err().is_empty());
}

#[test]
fn every_pattern_that_passes_the_check_can_be_run() {
    let codec = codec(&holding(r"{type: object, patternProperties: {'^[\w-.]+$': {type: string, pattern: '^a\Z'}}}"));
    assert_translates(&codec, "{x: {a-b: a}}", "{x: [{'0': a-b, '1': a}]}");
    assert_eq!(refusal(&codec, "{x: [{'0': a-b, '1': b}]}").0, "/x/a-b");
}

#[test]
fn keeping_a_null_never_hides_a_repeated_item() {
    let codec = codec(&holding(
        "{type: array, uniqueItems: true, items: {type: object, properties: {a: {type: [string, 'null']}}}}",
    ));
    assert_eq!(refusal(&codec, "{x: [{a: null}, {a: null}]}").1, "/properties/x/uniqueItems");
}

#[test]
fn a_union_that_lists_itself_allows_only_its_other_branches() {
    let map = "{type: object, additionalProperties: {type: integer}}";
    for definitions in [
        format!("A: {{anyOf: [{{$ref: '#/$defs/A'}}, {{type: string}}, {map}]}}"),
        format!("A: {{oneOf: [{{type: string}}, {{anyOf: [{{$ref: '#/$defs/A'}}, {map}]}}]}}"),
        format!(
            "A: {{anyOf: [{{$ref: '#/$defs/B'}}, {{type: string}}]}}, B: {{anyOf: [{{$ref: '#/$defs/C'}}, {map}]}}, C: {{$ref: '#/$defs/A'}}"
        ),
    ] {
        let codec = codec(&holding(&format!("{{$ref: '#/$defs/A'}} & $defs: {{{definitions}}}")));
        assert_translates(&codec, "{x: text}", "{x: text}");
        let answer = codec.encode(r#"{"x": {"a": 1}}"#).unwrap();
        assert_eq!(codec.decode(&answer.to_string()), Ok(json("{x: {a: 1}}")));
        assert_eq!(refusal(&codec, "{x: 5}").0, "/x", "{definitions}");
        assert!(codec.encode(r#"{"x": true}"#).is_err(), "{definitions}");
    }
}

#[test]
fn a_chain_of_references_past_the_limit_is_refused() {
    let links = (0..25_001).map(|n| format!(r##""D{n}": {{"$ref": "#/$defs/D{}"}},"##, n + 1));
    let text = format!(
        r##"{{"properties": {{"x": {{"$ref": "#/$defs/D0"}}}}, "$defs": {{{} "D25001": {{"type": "string"}}}}}}"##,
        links.collect::<String>()
    );
    let refused = Codec::new(&text, Format::Json, Profile::OPENAI).err().unwrap();
    assert!(refused.to_string().contains("a chain of more than 25000"), "{refused}");
}

#[test]
fn null_is_a_value_where_one_branch_of_a_referenced_one_of_admits_it() {
    let codec = codec(
        "{type: object, properties: {a: {$ref: '#/$defs/A'}}, $defs: {A: {oneOf: [{type: integer}, {type: 'null'}], default: 10}}}",
    );
    assert_translates(&codec, "{a: null}", "{a: null}");
    assert_eq!(codec.encode("{}"), Ok(json("{a: 10}")));
}

#[test]
fn an_answer_that_fits_no_branch_is_read_by_the_closest() {
    let branch = |kind: &str, data: &str| {
        format!("{{type: object, properties: {{kind: {{const: {kind}}}, data: {data}}}, required: [kind, data]}}")
    };
    let (list, map) = ("{type: array, items: {}}", "{type: object, additionalProperties: {type: integer}}");
    let codec = codec(&holding(&format!("{{anyOf: [{}, {}]}}", branch("list", list), branch("map", map))));
    assert_eq!(
        refusal(&codec, "{x: {kind: map, data: [{'0': a, '1': text}]}}"),
        ("/x/data/a".to_owned(), "/properties/x/anyOf/1/properties/data/additionalProperties/type".to_owned())
    );
    let with_extra_key = json("{x: {kind: map, data: [{'0': a, '1': 1}], more: 2}}");
    assert_eq!(codec.decode(&with_extra_key.to_string()), Ok(json("{x: {kind: map, data: {a: 1}, more: 2}}")));
}

#[test]
fn a_branch_under_a_condition_that_fails_holds_nothing() {
    for values in ["{enum: [true, 'q\"']}", "{anyOf: [{type: boolean, enum: [true]}, {type: string, enum: ['q\"']}]}"] {
        let schema = format!("{{type: object, if: {{required: [a]}}, then: {{properties: {{b: {values}}}}}}}");
        assert_eq!(codec(&holding(&schema)).encode(r#"{"x": {"b": "b"}}"#), Ok(json("{x: {a: null, b: b}}")));
    }
}

//! Unions in the codec: tags, overlaps, choosing a branch, and contradictions.

use serde_json::{Value as Json, json};

use super::{assert_translates, codec, holding, json, provider, refusal};
use crate::invariants::{analyze, fixed};
use crate::{Codec, Format, Profile};
use schema_lsp_core::lower::Selection;

const MAP: &str = "{type: object, additionalProperties: {type: string}}";
const LIST: &str = "{type: array, items: {type: string}}";

fn keyed(schema: &str) -> String {
    format!("{{type: object, properties: {{a: {schema}}}, required: [a]}}")
}

#[track_caller]
fn assert_round_trips(codec: &Codec, values: &[Json]) {
    let wire = jsonschema::validator_for(&codec.provider_schema()).unwrap();
    for value in values {
        let answer = codec.encode(&value.to_string()).unwrap();
        assert!(wire.is_valid(&answer), "{answer}");
        assert_eq!(codec.decode(&answer.to_string()).as_ref(), Ok(value), "by {answer}");
    }
}

#[test]
fn two_values_never_share_an_answer() {
    let tuple = "{type: array, prefixItems: [{type: string}], items: false, minItems: 1}";
    let list_of = |items: &str| format!("{{type: array, items: {items}}}");
    let cases = [
        (keyed(MAP), keyed(LIST), "{a: {}}", "{a: []}"),
        (list_of(MAP), list_of(LIST), "[{}]", "[[]]"),
        (keyed(MAP), keyed("{}"), "{a: {}}", "{a: []}"),
        (tuple.into(), "{type: object, properties: {'0': {type: string}}, required: ['0']}".into(), "[s]", "{'0': s}"),
        (
            keyed(MAP),
            keyed(&list_of("{type: array, prefixItems: [{type: string}, {type: string}], items: false}")),
            "{a: {k: v}}",
            "{a: [[k, v]]}",
        ),
        ("{type: object, properties: {a: {type: string}}}".into(), keyed("{type: 'null'}"), "{}", "{a: null}"),
        (
            keyed("{type: object, properties: {n: {const: 1}}, required: [n], additionalProperties: true}"),
            keyed(&format!(
                "{{type: object, properties: {{n: {{const: 1}}, __rest__: {LIST}}}, required: [n, __rest__]}}"
            )),
            "{a: {n: 1}}",
            "{a: {n: 1, __rest__: []}}",
        ),
    ];
    for (one, other, first, second) in cases {
        for union in [format!("{{anyOf: [{one}, {other}]}}"), format!("{{anyOf: [{other}, {one}]}}")] {
            provider(&holding(&union));
            let values = [first, second].map(|value| json!({ "x": json(value) }));
            assert_round_trips(&codec(&holding(&union)), &values);
        }
    }
}

#[test]
fn json_text_is_kept_apart_from_a_string() {
    let properties: Json = (0..5001).map(|n| (format!("p{n}"), json!({ "type": "integer" }))).collect();
    let union = json!({ "anyOf": [{ "type": "object", "properties": properties }, { "type": "string" }] });
    let source = json!({ "type": "object", "properties": { "x": union }, "required": ["x"] });
    let codec = Codec::new(&source.to_string(), Format::Json, Profile::OPENAI).unwrap();
    assert_round_trips(&codec, &[json!({ "x": { "p1": 1 } }), json!({ "x": r#"{"p1":1}"# })]);
}

#[test]
fn branches_that_cannot_overlap_keep_their_shape() {
    let tagged = |tag: &str, data: &str| {
        format!("{{type: object, properties: {{t: {{const: {tag}}}, a: {data}}}, required: [t, a]}}")
    };
    let codec = codec(&holding(&format!("{{anyOf: [{}, {}]}}", tagged("m", MAP), tagged("l", LIST))));
    assert_translates(&codec, "{x: {t: l, a: []}}", "{x: {t: l, a: []}}");
    assert_translates(&codec, "{x: {t: m, a: {}}}", "{x: {t: m, a: []}}");
}

#[test]
fn an_answer_without_its_wrapper_is_read_where_no_earlier_branch_takes_it() {
    let codec = codec(&holding(&format!("{{anyOf: [{}, {}]}}", keyed(LIST), keyed(MAP))));
    assert_translates(&codec, "{x: {a: {}}}", "{x: {__case_2__: {a: []}}}");
    assert_eq!(codec.decode(r#"{"x": {"a": [{"0": "k", "1": "v"}]}}"#), Ok(json("{x: {a: {k: v}}}")));
    assert_eq!(codec.decode(r#"{"x": {"a": []}}"#), Ok(json("{x: {a: []}}")));
}

#[test]
fn a_wrapper_stays_within_the_depth_limit() {
    let union = format!("{{anyOf: [{}, {}]}}", keyed(LIST), keyed(MAP));
    for depth in 7..11 {
        let (schema, value) = (0..depth)
            .fold((union.clone(), json("{a: {}}")), |(schema, value), _| (keyed(&schema), json!({ "a": value })));
        provider(&schema);
        assert_round_trips(&codec(&schema), &[value]);
    }
}

#[test]
fn exactly_one_of_two_keys_works_with_a_nullable_one() {
    let codec = codec(&holding(
        "{type: object, properties: {email: {type: [string, 'null']}, phone: {type: string}}, oneOf: [{required: [email]}, {required: [phone]}]}",
    ));
    assert_eq!(codec.decode(r#"{"x": {"email": null, "phone": "1"}}"#), Ok(json("{x: {phone: '1'}}")));
    assert_round_trips(&codec, &[json("{x: {email: null}}"), json("{x: {phone: '1'}}")]);
}

#[test]
fn a_tag_with_a_default_stays_a_tag() {
    let model = |tag: &str| {
        format!(
            "{{type: object, properties: {{kind: {{type: string, const: {tag}, default: {tag}}}, {tag}: {{type: string}}}}, required: [{tag}]}}"
        )
    };
    let schema = holding(&format!(
        "{{oneOf: [{{$ref: '#/$defs/A'}}, {{$ref: '#/$defs/B'}}]}} & $defs: {{A: {}, B: {}}}",
        model("a"),
        model("b")
    ));
    assert_eq!(provider(&schema)["$defs"]["B"]["properties"]["kind"], json("{type: string, const: b, default: b}"));
    let codec = codec(&schema);
    assert_eq!(codec.encode(r#"{"x": {"b": "1"}}"#), Ok(json("{x: {kind: b, b: '1'}}")));
    assert_eq!(codec.decode(r#"{"x": {"kind": null, "b": "1"}}"#), Ok(json("{x: {kind: b, b: '1'}}")));
    // The same property outside a union is optional like any other.
    assert_eq!(super::codec(&model("a")).encode(r#"{"a": "1"}"#), Ok(json("{kind: null, a: '1'}")));
}

fn expressions(branch: impl Fn(usize) -> String) -> Codec {
    let branches: Vec<String> = (0..20).map(branch).collect();
    codec(&holding(&format!("{{$ref: '#/$defs/E'}} & $defs: {{E: {{anyOf: [{}]}}}}", branches.join(", "))))
}

const OPERANDS: &str = "{type: array, items: {$ref: '#/$defs/E'}}";

#[test]
fn a_deep_tree_of_a_wide_union_is_translated_wherever_its_tag_stands() {
    let tree =
        |node: &dyn Fn(Json) -> Json| json!({ "x": (0..30).fold(node(json!([])), |inner, _| node(json!([inner]))) });
    let last = expressions(|n| {
        format!(
            "{{type: object, properties: {{args: {OPERANDS}, note: {{type: string}}, op: {{const: {n}}}}}, required: [args, op]}}"
        )
    });
    assert_round_trips(&last, &[tree(&|args| json!({ "args": args, "op": 19 }))]);
    let in_tuple = expressions(|n| format!("{{type: array, prefixItems: [{{const: {n}}}, {OPERANDS}], items: false}}"));
    assert_round_trips(&in_tuple, &[tree(&|args| json!([19, args]))]);
    let nested = expressions(|n| {
        let meta = keyed(&format!("{{const: {n}}}"));
        format!(
            "{{type: object, properties: {{meta: {meta}, note: {{type: string}}, args: {OPERANDS}}}, required: [meta, args]}}"
        )
    });
    assert_round_trips(&nested, &[tree(&|args| json!({ "meta": { "a": 19 }, "args": args }))]);
}

#[test]
fn a_long_list_may_need_a_later_branch_for_every_item() {
    let codec = codec(&holding(
        "{type: array, items: {anyOf: [{type: string, format: uri}, {type: string, format: json-pointer}]}}",
    ));
    assert_round_trips(&codec, &[json!({ "x": vec!["/a"; 12_000] })]);
}

#[test]
fn encoding_blames_the_branch_that_was_meant() {
    let tagged = |tag: &str| {
        format!("{{type: object, properties: {{t: {{const: {tag}}}, {tag}: {{type: string}}}}, required: [t]}}")
    };
    let codec = codec(&holding(&format!("{{anyOf: [{}, {}]}}", tagged("a"), tagged("b"))));
    assert_eq!(codec.encode(r#"{"x": {"t": "b", "b": "", "more": 1}}"#).unwrap_err()[0].path, "/x/more");
    assert_eq!(refusal(&codec, "{x: {t: b, b: 1}}").0, "/x/b");
}

#[test]
fn an_answer_too_deep_to_decode_is_not_written() {
    let value = format!(r#"{{"x": {}1{}}}"#, r#"{"a":"#.repeat(172), "}".repeat(172));
    let encode = move || codec(&holding("{}")).encode(&value).unwrap_err();
    let problems =
        std::thread::Builder::new().stack_size(schema_lsp_core::stack::BYTES).spawn(encode).unwrap().join().unwrap();
    assert!(problems[0].message.contains("limit of 512"), "{problems:?}");
}

#[test]
fn a_contradiction_is_named_where_it_stands() {
    let closed = |name: &str| {
        format!(
            "{{type: object, properties: {{{name}: {{type: string}}}}, required: [{name}], additionalProperties: false}}"
        )
    };
    for (schema, pointer, words) in [
        (format!("{{allOf: [{}, {}]}}", closed("a"), closed("b")), "/allOf/1/additionalProperties", "the key `a`"),
        (
            format!("{{type: object, required: [w], anyOf: [{}, {}]}}", closed("a"), closed("b")),
            "/anyOf/0/additionalProperties",
            "the key `w`",
        ),
        ("{allOf: [{type: string}, {type: integer}]}".into(), "/allOf/1/type", "type string and of type integer"),
        ("{type: string, allOf: [{const: a}, {enum: [b]}]}".into(), "/allOf/1/enum", "none in common"),
        (
            "{type: number, minimum: 3, allOf: [{maximum: 2}]}".into(),
            "/allOf/0/maximum",
            "`minimum: 3` and `maximum: 2`",
        ),
        (
            format!("{{allOf: [{}, {}]}}", keyed("{type: string}"), keyed("{type: integer}")),
            "/allOf/1/properties/a/type",
            "its property `a`",
        ),
        ("{type: string, minLength: 3, maxLength: 2}".into(), "/minLength", "between its bounds"),
        ("false".into(), "", "is `false`"),
    ] {
        let refused = crate::convert(&holding(&schema), Format::Yaml, Profile::OPENAI).unwrap_err().0.remove(0);
        assert_eq!(refused.pointer, format!("/properties/x{pointer}"), "{refused:?}");
        assert!(refused.message.contains(words), "{refused:?}");
        let findings = crate::check(&holding(&schema), Format::Yaml, Profile::OPENAI);
        assert!(findings.iter().any(|finding| finding.message.contains(words)), "{findings:?}");
    }
}

#[test]
fn closed_members_of_all_of_get_the_merge_that_was_meant() {
    let closed = |name: &str| {
        format!(
            "{{type: object, properties: {{{name}: {{type: string}}}}, required: [{name}], additionalProperties: false}}"
        )
    };
    let schema =
        holding(&format!("{{allOf: [{{$ref: '#/$defs/A'}}, {}]}} & $defs: {{A: {}}}", closed("b"), closed("a")));
    let analysis = analyze(&json(&schema).to_string(), Profile::OPENAI);
    let finding = analysis.findings.iter().find(|finding| finding.suggestion_comes_first).unwrap();
    let after = fixed(&analysis, &Selection::Suggestion(finding.key()));
    assert_eq!(
        after.document.unwrap().main.root.to_json()["properties"]["x"],
        json(
            "{type: object, properties: {a: {type: string}, b: {type: string}}, required: [a, b], additionalProperties: false}"
        )
    );
}

#[test]
fn a_value_that_only_an_open_object_allows_is_refused_for_its_key() {
    let lists = "{type: object, additionalProperties: {type: array, items: {type: string}}}";
    let codec =
        codec(&holding(&format!("{{anyOf: [{{type: object, properties: {{a: {{type: string}}}}}}, {lists}]}}")));
    let problem = codec.encode(r#"{"x": {"k": 1}}"#).unwrap_err().remove(0);
    assert!(problem.path == "/x/k" && problem.message.contains("its key is not declared"), "{problem:?}");
}

#[test]
fn a_constant_that_its_enum_lacks_is_a_contradiction() {
    let refusal =
        crate::convert(&holding("{type: string, const: a, enum: [b]}"), Format::Yaml, Profile::OPENAI).unwrap_err();
    assert!(refusal.0[0].message.contains("its `const` is not in its enum"), "{refusal}");
}

#[test]
fn a_pair_that_is_kept_apart_decodes_with_its_wrapper_and_without() {
    let maps = "{type: array, items: {type: object, patternProperties: {^x: {type: string}}}}";
    let codec =
        codec(&holding(&format!("{{type: object, additionalProperties: true, patternProperties: {{^k$: {maps}}}}}")));
    let pair = "{'0': k, '1': [{__rest__: [{'0': n, '1': 1}]}]}";
    assert_translates(&codec, "{x: {k: [{n: 1}]}}", &format!("{{x: [{{__case_2__: {pair}}}]}}"));
    assert_translates(&codec, "{x: {other: [[]]}}", "{x: [{__case_2__: {'0': other, '1': [[]]}}]}");
    assert_translates(&codec, "{x: {k: [{}]}}", "{x: [{'0': k, '1': [[]]}]}");
    for (pair, value) in [(pair, "{k: [{n: 1}]}"), ("{'0': other, '1': [[]]}", "{other: [[]]}")] {
        let answer = json(&format!("{{x: [{pair}]}}")).to_string();
        assert_eq!(codec.decode(&answer).unwrap()["x"], json(value));
    }
}

//! What the packages for Python and Node are made of.

use schema_lsp_core::host::{self, Failure, HostCodec};
use serde_json::{Value as Json, json};

const ORDER: &str = r#"{"type": "object", "title": "An order", "required": ["link", "totals", "at"], "properties": {
    "link": {"type": "string", "format": "uri"},
    "note": {"type": "string"},
    "totals": {"type": "object", "additionalProperties": {"type": "integer", "minimum": 1}},
    "at": {"type": "array", "prefixItems": [{"type": "number"}, {"type": "number"}], "items": false, "minItems": 1}
}}"#;
const ANSWER: &str = r#"{"link": "https://a.example/é", "note": null,
    "totals": [{"0": "net", "1": 12345678901234567890123}, {"0": "t\"ax", "1": 2}], "at": {"0": 1.50, "1": null}}"#;

fn codec(schema: &str, has_model: bool) -> HostCodec {
    HostCodec::new(schema, "openai", has_model).unwrap()
}

fn details(failure: &Failure) -> Json {
    serde_json::from_str(&failure.details).unwrap()
}

#[test]
fn beside_a_model_only_the_shapes_are_undone_and_numbers_stay_as_written() {
    let value = r#"{"link":"https://a.example/é","totals":{"net":12345678901234567890123,"t\"ax":2},"at":[1.50]}"#;
    assert_eq!(codec(ORDER, true).decode(ANSWER).unwrap(), value);
    assert_eq!(codec(ORDER, true).decode(&codec(ORDER, true).encode(value).unwrap()).unwrap(), value);
    let refusal = codec(ORDER, false).decode(ANSWER).unwrap_err();
    assert_eq!((refusal.kind, &details(&refusal)["problems"][0]["path"]), ("invalid", &json!("/link")));
}

#[test]
fn beside_a_model_nothing_is_lost_unnoticed() {
    let codec = codec(ORDER, true);
    let faults = [
        (r#""t\"ax""#, r#""net""#, "invalid"),
        (r#""t\"ax""#, r#""\u006eet""#, "invalid"),
        (r#""note": null"#, r#""link": "b""#, "invalid_json"),
        (r#""1": null}}"#, r#""1": null, "2": 3}}"#, "invalid"),
        (r#""1": null}}"#, r#""1": null}} {}"#, "invalid_json"),
        ("1.50", "NaN", "invalid_json"),
        ("é", r"\ud83d", "invalid_json"),
    ];
    for (old, new, kind) in faults {
        assert_eq!(codec.decode(&ANSWER.replace(old, new)).unwrap_err().kind, kind, "{new}");
    }
    assert!(codec.decode(&ANSWER.replace("1.50", "NaN")).unwrap_err().message.contains("`NaN` is no number"));
}

#[test]
fn a_pattern_that_only_the_model_can_run_is_left_to_it() {
    let schema =
        r#"{"type": "object", "properties": {"a": {"type": "string", "pattern": "(?(1)a|b"}}, "required": ["a"]}"#;
    assert_eq!(HostCodec::new(schema, "openai", false).err().map(|failure| failure.kind), Some("schema"));
    assert_eq!(codec(schema, true).decode(r#"{"a": "c"}"#).unwrap(), r#"{"a":"c"}"#);
}

#[test]
fn a_prefix_gives_the_value_so_far() {
    let codec = codec(ORDER, false);
    let until = |end: &str| codec.partial(&ANSWER[..ANSWER.find(end).unwrap() + end.len()]).unwrap();
    let link = r#"{"link":"https://a.example/é""#;
    assert_eq!(codec.partial(" ").unwrap(), None);
    assert_eq!(until(r#"{"li"#).unwrap(), "{}");
    assert_eq!(until("https:").unwrap(), r#"{"link":"https:"}"#);
    assert_eq!(until(r#"{"0": "ne"#).unwrap(), format!(r#"{link},"totals":{{}}}}"#));
    assert_eq!(until("12345").unwrap(), format!(r#"{link},"totals":{{}}}}"#));
    assert!(until(r#""1": 2}"#).unwrap().ends_with(r#""t\"ax":2}}"#));
    assert!(until("1.50,").unwrap().ends_with(r#""at":[1.50]}"#));
    assert_eq!(codec.partial(r#"{"link": "a\ud83d\ude"#).unwrap().unwrap(), r#"{"link":"a"}"#);
    assert_eq!(codec.partial("I cannot help").unwrap_err().kind, "invalid_json");
}

#[test]
fn a_prefix_takes_the_branch_that_has_its_keys() {
    let map = json!({"type": "object", "additionalProperties": {"type": "string"}});
    let small = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    let large = json!({"type": "object", "properties": {"map": map, "x": {}, "y": {}, "z": {}}});
    let codec = codec(&json!({"anyOf": [small, large]}).to_string(), true);
    let value = codec.partial(r#"{"value": {"map": [{"0": "k", "1": "v"#).unwrap();
    assert_eq!(value.unwrap(), r#"{"map":{"k":"v"}}"#);
}

#[test]
fn each_way_that_a_reply_can_fail_has_its_kind() {
    let message = |part: Json| json!([{"type": "message", "content": [part]}]);
    let answer = |reply: Json| host::answer_in(&reply.to_string(), "openai").map_err(|failure| failure.kind);
    let text = message(json!({"type": "output_text", "text": "{}"}));
    let cut = json!({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}, "output": text});
    assert_eq!(answer(json!({"status": "completed", "output": text})), Ok("{}".to_owned()));
    assert_eq!(answer(json!({"choices": [{"message": {"content": "[]"}}]})), Ok("[]".to_owned()));
    assert_eq!(answer(json!({"output": message(json!({"type": "refusal", "refusal": "No."}))})), Err("refusal"));
    assert_eq!(answer(cut), Err("incomplete"));
    assert_eq!(answer(json!({"output": []})), Err("no_output"));
    assert_eq!(answer(json!({"error": {"message": "Busy."}})), Err("api_error"));
    assert_eq!(answer(json!({"link": "a"})), Err("schema"));
}

#[test]
fn a_guard_finds_faults_only_in_requests() {
    let format = json!({"type": "json_schema", "name": "a", "strict": true, "schema": {"type": "array", "items": {"type": "string"}}});
    let request = json!({"model": "gpt-5", "input": "a", "text": {"format": format}}).to_string();
    assert!(host::check_request(&request, "openai").unwrap().contains(r#""severity":"error""#));
    for other in [ORDER, "no JSON", r#"{"model": "text-embedding-3-small", "input": "a"}"#] {
        assert_eq!(host::check_request(other, "openai").unwrap(), "[]");
    }
}

#[test]
fn the_deepest_input_needs_little_stack() {
    let work = || {
        let deep = |levels: usize| ["[".repeat(levels), "]".repeat(levels)].concat();
        for has_model in [true, false] {
            let codec = codec(r##"{"type": "array", "items": {"$ref": "#"}}"##, has_model);
            let answer = codec.encode(&deep(500)).unwrap();
            assert_eq!(codec.decode(&answer).unwrap(), deep(500));
            assert_eq!(codec.partial(&answer[..answer.len() - 501]).unwrap().unwrap(), deep(500));
            assert_eq!(codec.decode(&deep(100_000)).unwrap_err().kind, "invalid_json");
            assert_eq!(host::answer_in(&deep(500), "openai").unwrap_err().kind, "schema");
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn beside_a_model_a_null_stays_where_only_its_key_tells_the_branch() {
    let branch = |key: &str, tag: Json| {
        let optional = json!({"type": ["string", "null"], "default": null});
        json!({"type": "object", "properties": {"id": tag, key: optional}, "required": ["id"]})
    };
    let decoded = |tags: [Json; 2]| {
        let [first, second] = tags;
        let codec = codec(&json!({"anyOf": [branch("reason", first), branch("title", second)]}).to_string(), true);
        assert_eq!(codec.encode(r#"{"id":2,"title":null}"#).unwrap(), r#"{"value":{"id":2,"title":null}}"#);
        codec.encode(r#"{"id":2}"#).unwrap();
        codec.decode(r#"{"value": {"id": 2, "title": null}}"#).unwrap()
    };
    assert_eq!(decoded([json!({"type": "integer"}), json!({"type": "integer"})]), r#"{"id":2,"title":null}"#);
    assert_eq!(decoded([json!({"const": 1}), json!({"const": 2})]), r#"{"id":2}"#);
}

#[test]
fn a_model_with_no_fields_is_no_map() {
    let schema =
        json!({"type": "object", "properties": {"a": {"type": "object", "properties": {}}}, "required": ["a"]});
    assert_eq!(codec(&schema.to_string(), true).encode(r#"{"a":{}}"#).unwrap(), r#"{"a":{}}"#);
    assert_eq!(codec(&schema.to_string(), false).encode(r#"{"a":{}}"#).unwrap(), r#"{"a":[]}"#);
}

#[test]
fn a_record_that_requires_all_its_keys_has_no_place_for_others() {
    let keys = json!(["x", "y"]);
    let record = json!({"type": "object", "propertyNames": {"enum": keys}, "required": keys, "additionalProperties": {"type": "number"}});
    assert_eq!(codec(&record.to_string(), true).encode(r#"{"x":1,"y":2}"#).unwrap(), r#"{"x":1,"y":2}"#);
}

#[test]
fn a_prefix_never_shows_the_marker_for_null() {
    let codec = codec(r#"{"type": "object", "properties": {"a": {"type": ["string", "null"]}}}"#, true);
    let answer = r#"{"a":{"__null__":true}}"#;
    for end in 1..answer.len() - 1 {
        assert_eq!(codec.partial(&answer[..end]).unwrap().unwrap(), "{}");
    }
    assert_eq!(codec.partial(answer).unwrap().unwrap(), r#"{"a":null}"#);
}

#[test]
fn a_root_that_is_a_reference_has_its_targets_title_and_description() {
    let tree = json!({"type": "object", "title": "Tree", "description": "Plants one.", "properties": {"a": {"$ref": "#/$defs/T"}}});
    let codec = codec(&json!({"$ref": "#/$defs/T", "$defs": {"T": tree}}).to_string(), true);
    let tool: Json = serde_json::from_str(&codec.packaged("tool", "plant", None).unwrap()).unwrap();
    assert_eq!((codec.name().as_deref(), tool["description"].as_str()), (Some("Tree"), Some("Plants one.")));
}

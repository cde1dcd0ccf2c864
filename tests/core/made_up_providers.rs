//! A provider is only a table. No rule knows of the ones here.

use schema_lsp_core::provider::{Construct, Row, Support};
use schema_lsp_core::syntax::{Keyword, Keywords};
use schema_lsp_core::{Codec, Notation, Profile, Severity, check, convert};
use serde_json::{Value as Json, json};

/// It takes optional properties, refuses `pattern` and maps, and has one budget.
static ACME: Profile = Profile {
    mode: "Acme",
    refuser: "Acme",
    ..Profile::new(
        "acme",
        &[&[
            Row::keywords(Support::Refused, Keywords::of(&[Keyword::Pattern])).saying("E42: no {} allowed"),
            Row::refused(Construct::Map),
            Row::refused(Construct::MapProperty),
            Row::refused(Construct::EnumValues).past(3),
        ]],
    )
};

fn ticket() -> String {
    let properties = json!({
        "code": { "type": "string", "pattern": "^[A-Z]+$" },
        "state": { "enum": ["new", "open", "done", "lost"] },
        "scores": { "type": "object", "additionalProperties": { "type": "number" } },
        "tags": { "type": "array", "uniqueItems": true },
    });
    json!({ "type": "object", "properties": properties, "required": ["code"] }).to_string()
}

fn codec(schema: Json, profile: &'static Profile) -> Codec {
    Codec::new(&schema.to_string(), Notation::Json, profile).unwrap()
}

#[track_caller]
fn assert_translates(codec: &Codec, value: Json, answer: Json) {
    assert!(jsonschema::is_valid(&codec.provider_schema(), &answer));
    assert_eq!(codec.encode(&value.to_string()), Ok(answer.clone()));
    assert_eq!(codec.decode(&answer.to_string()), Ok(value));
}

#[test]
fn it_is_checked_by_its_own_table_and_in_its_own_words() {
    let messages: Vec<String> = check(&ticket(), Notation::Json, &ACME).into_iter().map(|it| it.message).collect();
    assert_eq!(
        messages,
        [
            "the schema has 4 enum values, over the limit of 3: split it, or check part of it after decoding",
            "`code` has `pattern`, which Acme refuses: remove it and check it after decoding",
            "`scores` has free-form keys, which Acme cannot express: send it as a list of key/value pairs, or declare \
             its properties",
        ]
    );
}

#[test]
fn its_conversion_changes_only_what_it_needs() {
    let provider = convert(&ticket(), Notation::Json, &ACME).unwrap();
    assert_eq!((&provider["required"], provider.get("additionalProperties")), (&json!(["code"]), None));
    let properties = &provider["properties"];
    assert_eq!(
        properties["code"],
        json!({ "type": "string", "description": "Constraint: matches the pattern ^[A-Z]+$." })
    );
    assert_eq!((properties["state"].get("enum"), &properties["scores"]["type"]), (None, &json!("array")));
    assert_eq!(properties["tags"], json!({ "type": "array", "uniqueItems": true }));
    assert_eq!(check(&provider.to_string(), Notation::Json, &ACME), []);
}

#[test]
fn its_answers_leave_out_what_is_absent_and_are_held_to_the_source() {
    let codec = Codec::new(&ticket(), Notation::Json, &ACME).unwrap();
    assert_translates(&codec, json!({ "code": "A" }), json!({ "code": "A" }));
    assert_translates(
        &codec,
        json!({ "code": "A", "scores": { "x": 1 }, "tags": [{}], "other": [null] }),
        json!({ "code": "A", "scores": [{ "0": "x", "1": 1 }], "tags": [{}], "other": [null] }),
    );
    for (answer, pointer) in [
        (json!({ "code": "a" }), "/properties/code/pattern"),
        (json!({ "code": "A", "state": "gone" }), "/properties/state/enum"),
    ] {
        assert_eq!(codec.decode(&answer.to_string()).unwrap_err()[0].pointer, pointer);
    }
}

#[test]
fn a_reshape_is_undone_inside_what_the_provider_takes_as_it_is() {
    let map = json!({ "type": "object", "additionalProperties": { "type": "integer" } });
    let (value, pairs) = (json!({ "k": 1 }), json!([{ "0": "k", "1": 1 }]));
    let tuple = codec(json!({ "type": "array", "prefixItems": [{ "type": "string" }, map] }), &ACME);
    assert_translates(&tuple, json!(["a", value, value]), json!(["a", pairs, value]));
    let union = codec(json!({ "oneOf": [{ "type": "string" }, map] }), &ACME);
    assert_translates(&union, value.clone(), pairs.clone());

    static NO_TUPLES: Profile = Profile::new("no-tuples", &[&[Row::refused(Construct::PrefixItems)]]);
    let tuple = json!({ "type": "array", "prefixItems": [{ "type": "string" }], "items": false, "minItems": 1 });
    for map in [json!({ "additionalProperties": tuple }), json!({ "patternProperties": { "^k": tuple } })] {
        assert_translates(&codec(map, &NO_TUPLES), json!({ "k": ["a"] }), json!({ "k": { "0": "a" } }));
    }
}

#[test]
fn a_reshape_that_a_kept_all_of_would_hide_is_refused() {
    let part = json!({ "properties": { "m": { "type": "object", "additionalProperties": { "type": "integer" } } } });
    let schema = json!({ "allOf": [part, { "required": ["m"] }] }).to_string();
    let refusal = Codec::new(&schema, Notation::Json, &ACME).err().unwrap().to_string();
    assert!(refusal.contains("several parts"), "{refusal}");
}

#[test]
fn a_table_sets_severities_and_turns_rules_off() {
    static LENIENT: Profile = Profile::new(
        "lenient",
        &[&[
            Row::keywords(Support::Ignored, Keywords::of(&[Keyword::MinLength])),
            Row::new(Construct::MisspeltKeyword, Support::Enforced),
        ]],
    );
    let schema = r#"{"type": "string", "minLength": 1, "maxlength": 2}"#;
    let found = |profile| -> Vec<_> {
        check(schema, Notation::Json, profile).into_iter().map(|it| (it.rule, it.severity)).collect()
    };
    assert_eq!(found(&ACME), [("misspelt-keyword", Severity::Warning)]);
    assert_eq!(found(&LENIENT), [("unsupported-keyword", Severity::Warning)]);
}

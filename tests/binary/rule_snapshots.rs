//! What a user sees of each rule: the rendered finding, and the diff of its fix. `UPDATE_EXPECT=1 cargo test` writes
//! the files in tests/snapshots again.

use serde_json::{Value, json};

use crate::support::*;

/// These are shown only in an editor, for models, or for a file too large to keep here.
const TESTED_ELSEWHERE: [&str; 4] = ["input-limit", "invalid-config", "lost-regex-flag", "model-error"];

fn closed(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().unwrap().keys().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

fn property(schema: Value) -> Value {
    closed(json!({ "a": schema }))
}

fn tool(name: &str) -> Value {
    json!({ "type": "function", "name": name, "strict": true, "parameters": closed(json!({})) })
}

fn names(count: usize, length: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |index| format!("{index:0length$}"))
}

fn examples() -> Vec<(&'static str, Value)> {
    let (text, to_a) = (json!({ "type": "string" }), json!({ "$ref": "#/$defs/A" }));
    let defining = |root: Value, body: &Value| with(root, "$defs", json!({ "A": body }));
    let listing = |values: Vec<String>| property(json!({ "type": "string", "enum": values }));
    let parts = |one: Value, other: Value| property(json!({ "allOf": [one, other] }));
    vec![
        ("all-of", parts(text.clone(), json!({ "maxLength": 9 }))),
        ("boolean-bound", property(json!({ "type": "number", "minimum": 0, "exclusiveMinimum": true }))),
        ("boolean-schema", property(json!({ "type": "array", "items": true }))),
        ("contradictory-parts", parts(text.clone(), json!({ "type": "integer" }))),
        ("dangling-ref", defining(property(json!({ "$ref": "#/$defs/a" })), &text)),
        ("enum-mismatch", property(json!({ "type": "integer", "enum": [1, "2"] }))),
        ("enum-value", property(json!({ "type": "string", "enum": ["5\"", "6\""] }))),
        ("escaped-ref", with(property(json!({ "$ref": "#/$defs/A%20B" })), "$defs", json!({ "A B": text }))),
        ("external-ref", property(json!({ "$ref": "other.json" }))),
        ("huge-bound", property(json!({ "type": "integer", "maximum": u64::MAX }))),
        ("inapplicable-keyword", property(json!({ "type": "integer", "maxLength": 3 }))),
        ("invalid-keyword", property(json!({ "type": "str" }))),
        ("invalid-name", tool("orders.find")),
        ("json-mode", json!({ "model": "gpt-5", "input": "Hi", "text": { "format": { "type": "json_object" } } })),
        ("long-enum", listing(names(251, 60).collect())),
        ("map-object", property(json!({ "type": "object", "additionalProperties": text }))),
        ("missing-items", property(json!({ "type": "array" }))),
        ("missing-parameters", json!({ "type": "function", "function": { "name": "ping", "strict": true } })),
        ("missing-properties", property(json!({ "type": "object", "additionalProperties": false }))),
        ("missing-type", property(json!({ "enum": ["on", "off"] }))),
        ("misspelt-keyword", property(json!({ "type": "string", "maxlength": 9 }))),
        ("mixed-enum", property(json!({ "type": ["string", "integer"], "enum": ["auto", 0] }))),
        ("nullable-enum", property(json!({ "type": ["string", "null"], "enum": ["on"] }))),
        ("one-of", property(json!({ "oneOf": [text, { "type": "integer" }] }))),
        ("open-object", json!({ "type": "object", "properties": { "a": text }, "required": ["a"] })),
        ("openapi-nullable", property(json!({ "type": "string", "nullable": true }))),
        ("optional-property", with(property(text.clone()), "required", json!([]))),
        ("property-name", closed(json!({ "5\" disk": text }))),
        ("ref-cycle", defining(property(to_a.clone()), &to_a)),
        ("ref-siblings", defining(property(with(to_a.clone(), "description", json!("A name."))), &text)),
        ("ref-target", closed(json!({ "a": text, "b": { "$ref": "#/properties/a" } }))),
        ("reserved-name", tool("python")),
        ("root-ref", defining(to_a.clone(), &property(text.clone()))),
        ("root-type", json!({ "type": "array", "items": text })),
        ("root-union", json!({ "anyOf": [text, { "type": "integer" }] })),
        ("strict-omitted", json!({ "type": "json_schema", "name": "answer", "schema": closed(json!({})) })),
        ("too-deep", (0..11).fold(text.clone(), |inner, _| property(inner))),
        ("too-many-characters", listing(names(2, 60_001).collect())),
        ("too-many-enum-values", listing(names(1001, 1).collect())),
        ("too-many-properties", property(closed(names(5000, 1).map(|name| (name, text.clone())).collect()))),
        ("too-many-tools", names(129, 1).map(|name| tool(&name)).collect()),
        ("tuple", property(json!({ "type": "array", "prefixItems": [text, text], "items": false, "minItems": 2 }))),
        ("undeclared-required", with(property(text.clone()), "required", json!(["a", "b"]))),
        ("union-siblings", property(with(property(text.clone()), "anyOf", json!([{ "required": ["a"] }])))),
        ("union-type-conflict", property(json!({ "type": "string", "anyOf": [text, { "type": "null" }] }))),
        ("unsatisfiable", property(json!({ "type": ["string", "null"], "minLength": 3, "maxLength": 2 }))),
        ("unsupported-format", property(json!({ "type": "string", "format": "uri" }))),
        ("unsupported-keyword", property(json!({ "type": "array", "items": text, "uniqueItems": true }))),
        ("unsupported-pattern", property(json!({ "type": "string", "pattern": "^(?!admin)[a-z]+$" }))),
        ("unused-suppression", with(closed(json!({})), "$comment", json!("schema-lsp: ignore tuple"))),
        ("wrong-envelope", json!({ "model": "gpt-5", "messages": [], "tools": [tool("ping")] })),
    ]
}

/// Each rule with the text of `a.json`, and whether the config lists that as a source.
fn cases() -> Vec<(&'static str, String, bool)> {
    let source = |schema: Value| format!("{:#}\n", property(schema));
    let unique = json!({ "type": "array", "items": { "type": "string" }, "uniqueItems": true });
    let mut cases = vec![
        ("changed-shape", source(json!({ "type": "object", "additionalProperties": { "type": "string" } })), true),
        ("residual-check", source(unique), true),
        ("stale-generated", source(json!({ "type": "string" })), true),
        ("unconvertible", source(json!(false)), true),
        ("duplicate-key", CLEAN.replacen('{', r#"{"type": "array", "#, 1), false),
        ("nonstandard-json", format!("// A note.\n{CLEAN}"), false),
        ("syntax-error", CLEAN.replacen(',', "", 1), false),
    ];
    cases.extend(examples().into_iter().map(|(rule, document)| (rule, format!("{document:#}\n"), false)));
    cases
}

/// The opening of a text, since a diff that meets a budget runs to thousands of lines.
fn opening(text: &str) -> String {
    let cut = |line: &str| line.chars().take(200).collect::<String>().trim_end().to_owned() + "\n";
    text.lines().take(70).map(cut).collect()
}

#[test]
fn each_rule_shows_what_its_snapshot_does() {
    for (rule, text, is_source) in cases() {
        let config = if is_source { "[generate]\n'a.json' = 'a.openai.json'" } else { "" };
        let project =
            Project::new(&[("a.json", &text), ("other.json", r#"{"type": "string"}"#), ("schema-lsp.toml", config)]);
        let (report, diff) = (project.run("--check a.json"), project.run("--check --diff --unsafe-fixes a.json"));
        assert!(report.stdout.contains(&format!("[{rule}]")), "{rule} is not in:\n{}{}", report.stdout, report.stderr);
        let shown = format!("{}\n{}", opening(&report.stdout), opening(&diff.stdout));
        expect_test::expect_file![format!("{}/../tests/snapshots/{rule}.txt", env!("CARGO_MANIFEST_DIR"))]
            .assert_eq(&shown);
    }
}

#[test]
fn every_rule_has_a_snapshot() {
    let listed = Project::new(&[]).run("explain").stdout;
    let mut covered: Vec<&str> = cases().into_iter().map(|(rule, ..)| rule).chain(TESTED_ELSEWHERE).collect();
    covered.sort_unstable();
    assert_eq!(covered, Vec::from_iter(listed.lines().filter_map(|line| line.split(' ').next())));
}

//! Which files `--check` looks at, and what it says.

use serde_json::json;

use crate::support::*;

#[test]
fn a_finding_has_its_place_its_fix_and_the_apis_wording() {
    let project = Project::new(&[("review.json", REVIEW)]);
    let expected = r#"error[map-object]: `scores` has free-form keys, which strict mode cannot express: send it as a list of key/value pairs, or declare its properties
 --> review.json:9:7
  |
9 |       "additionalProperties": { "type": "number" }
  |       ^^^^^^^^^^^^^^^^^^^^^^
  = fix (changes the answer's shape): Send it as an array of key/value pairs
  = the API reports this as: Extra required key 'scores' supplied

Checked 1 schema in 1 file: 5 errors, 0 warnings.
`--fix` would fix 2, and `--unsafe-fixes` 3 more.
"#;
    project.run("--check").expect(1, expected);
    let optional = &project.run("check --format json review.json").json()["findings"][1];
    assert_eq!(
        (&optional["pointer"], &optional["start"], &optional["end"]),
        (&json!("/properties/source"), &json!({ "line": 5, "column": 5 }), &json!({ "line": 5, "column": 13 }))
    );
    assert_eq!(
        optional["fix"],
        json!({ "title": "Make it required and nullable", "effect": "reshapes", "safe": true })
    );
}

#[test]
fn a_walk_is_sorted_and_passes_over_what_is_ignored_or_no_schema() {
    let project = Project::new(&[
        ("b/z.json", OPEN),
        ("a.jsonc", OPEN),
        (".gitignore", "built/"),
        ("built/a.json", OPEN),
        ("node_modules/a.json", OPEN),
        ("package.json", r#"{"type": "module", "#),
        ("data.json", r#"{"$schema": "./a.jsonc", "type": "object", "properties": {"a": {"type": "string"}}}"#),
        ("broken-data.json", r#"{"name": "a", "#),
        ("place.json", r#"{"type": "Feature", "properties": {"name": "a"}}"#),
        ("abi.json", r#"[{"type": "function", "name": "a.b", "inputs": []}]"#),
        ("workflow.yml", "on: push\njobs: {}\n"),
    ]);
    assert_eq!(project.findings("", "file"), ["a.jsonc", "b/z.json"]);
    assert_eq!(project.rules("built/a.json broken-data.json"), ["open-object", "syntax-error"]);
}

#[test]
fn exit_statuses() {
    let project = Project::new(&[
        ("clean.json", CLEAN),
        ("warned.json", &holding(r#"{"type": "string", "nullable": true}"#)),
        ("empty/data.json", "[]"),
    ]);
    project.run("--check clean.json warned.json").expect(0, "0 errors, 1 warning");
    project.run("--check --deny-warnings warned.json").expect(1, "1 warning");
    project.run("--check empty").expect(2, "nothing was checked");
    project.run("--check lost.json clean.json").expect(2, "cannot read lost.json").expect(2, "Checked 1 schema");
    project.run("--check --profile other").expect(2, "openai-fine-tuned");
}

#[test]
fn standard_input_is_checked_as_json_or_yaml() {
    let project = Project::new(&[]);
    project.pipe("--check - --format concise", OPEN).expect(1, "<stdin>:1:1: error[open-object]");
    project.pipe("--check - --format concise", "type: object\nproperties: {}\n").expect(1, "open-object");
    project.pipe("--check - --stdin-filename a.jsonc", format!("// fine\n{CLEAN}")).expect(0, "nothing is refused");
}

#[test]
fn the_samples_get_their_verdicts() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/samples");
    let project = Project::new(&[]);
    let rules = |name: &str| {
        project.write(name, std::fs::read(format!("{samples}/{name}")).unwrap());
        project.rules(name)
    };
    assert_eq!(rules("envelopes/chat_good.json"), [""; 0]);
    assert_eq!(rules("pydantic/p15_schema_field.json"), [""; 0]);
    assert_eq!(
        rules("envelopes/chat_bad.json"),
        ["invalid-name", "optional-property", "optional-property", "unsupported-format", "open-object", "map-object"]
    );
    assert_eq!(rules("envelopes/contact_bad.yaml"), rules("zod/z01_contact.json"));
}

#[test]
fn explain_and_the_rule_reference_share_one_text() {
    let project = Project::new(&[]);
    project.run("explain map-object").expect(0, "Closing a dictionary").expect(0, "(2026-11-27): <https://");
    project.run("explain map-objet").expect(2, "did you mean `map-object`?");
    assert!(
        project.run("explain --all").stdout == include_str!("../../docs/rules.md"),
        "run `cargo run -- explain --all > docs/rules.md`"
    );
}

#[test]
fn completions_name_the_flags() {
    Project::new(&[]).run("completions bash").expect(0, "--unsafe-fixes");
}

#[test]
fn a_walk_passes_over_json_lines_that_hold_no_requests() {
    let line = r#"{"type": "object", "properties": {"colour": "red"}}"#;
    let project = Project::new(&[("a.json", CLEAN), ("cut.jsonl", &format!("{line}\n{}", &line[..40]))]);
    project.write("huge.jsonl", format!("{line}\n").repeat(2000));
    std::fs::File::options().append(true).open(project.path("huge.jsonl")).unwrap().set_len(1 << 30).unwrap();
    project.run("--check").expect(0, "Checked 1 schema in 1 file: nothing is refused");
}

//! Generated files, references across files, and YAML.

use serde_json::json;

use crate::support::*;

const YAML: &str = "type: object\nproperties:\n  \"é\": &link {type: string, format: uri} # note\n  b:\n    <<: *link\n    title: B\nrequired: [é, b]\nadditionalProperties: false\n";

#[test]
fn a_source_is_never_rewritten_and_its_provider_file_is_kept_fresh() {
    let project = Project::new(&[("a.json", REVIEW), ("schema-lsp.toml", "[generate]\n'a.json' = 'out/a.json'")]);
    project.run("--check").expect(1, "`out/a.json` is missing").expect(1, "hint[residual-check]").expect(1, "1 error,");
    project.run("--check --fix --unsafe-fixes").expect(0, "Wrote out/a.json");
    assert_eq!(
        (project.read("a.json"), project.read("out/a.json")),
        (REVIEW.to_owned(), project.run("convert a.json").stdout)
    );
    project.write("out/a.json", project.read("out/a.json").replace('\n', "\r\n"));
    project.run("--check").expect(0, "nothing is refused");
    project.write("a.json", REVIEW.replace("200", "300"));
    project.run("--check --diff").expect(1, "+      \"maxLength\": 300");
    project.run("--check").expect(1, "is out of date");
}

#[test]
fn a_provider_file_never_replaces_a_file_that_the_source_refers_to() {
    let project = Project::new(&[
        ("a.json", &holding(r#"{"$ref": "b.json"}"#)),
        ("b.json", CLEAN),
        ("schema-lsp.toml", "[generate]\n'a.json' = 'b.json'"),
    ]);
    project.run("--check --fix").expect(1, "would overwrite a source");
    assert_eq!(project.read("b.json"), CLEAN);
}

#[test]
fn a_reference_to_another_file_is_flagged_and_bundled() {
    let common = r##"{"$defs": {"Tags": {"type": "array", "items": {"$ref": "tag.yaml"}, "uniqueItems": true}, "Unused": {"$ref": "#/lost"}}}"##;
    let project = Project::new(&[
        ("a.json", &holding(r##"{"$ref": "lib/common.json#/$defs/Tags"}"##)),
        ("lib/common.json", common),
        ("lib/tag.yaml", "type: string"),
    ]);
    assert_eq!(project.rules("a.json"), ["external-ref"]);
    let provider = project.run("convert a.json").json();
    assert_eq!(
        (&provider["$defs"]["Tags"]["items"], &provider["$defs"]["tag"]),
        (&json!({ "$ref": "#/$defs/tag" }), &json!({ "type": "string" }))
    );
    project.pipe("decode --schema a.json", r#"{"a": ["x", "x"]}"#).expect(1, "common.json#/$defs/Tags/uniqueItems");
    project.run("--check --fix --unsafe-fixes a.json").expect(0, "nothing is refused");
    assert_eq!((project.run("convert a.json").json(), project.read("lib/common.json")), (provider, common.to_owned()));
}

#[test]
fn nothing_outside_the_project_is_read() {
    let project = Project::new(&[
        ("secret.json", r#"{"type": "string", "title": "private"}"#),
        ("inner/schema-lsp.toml", ""),
        ("inner/a.json", &holding(r#"{"$ref": "../secret.json"}"#)),
    ]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../secret.json", project.path("inner/link.json")).unwrap();
        project.write("inner/b.json", holding(r#"{"$ref": "link.json"}"#));
        project.run("convert inner/b.json").expect(1, "outside the project");
    }
    assert_eq!(project.run("convert inner/a.json").expect(1, "outside the project").stdout, "");
}

#[test]
fn yaml_has_exact_ranges_and_a_codec() {
    let project = Project::new(&[("a.yaml", YAML)]);
    assert_eq!(project.findings("", "start"), [r#"{"line":3,"column":29}"#]);
    assert_eq!(project.findings("", "end"), [r#"{"line":3,"column":40}"#]);
    assert_eq!(project.run("convert a.yaml").json()["properties"]["b"]["type"], "string");
    project.pipe("decode --schema a.yaml", r#"{"é": "a:b", "b": "no uri"}"#).expect(1, "The value at /b");
}

#[test]
fn fixing_yaml_generates_a_provider_file() {
    let project = Project::new(&[
        ("api/a.yaml", YAML),
        ("api/b.yaml", YAML),
        ("schema-lsp.toml", "# Ours.\nprofile = 'openai'\n"),
    ]);
    project.run("--check --fix api").expect(0, "Wrote api/a.openai.json");
    assert_eq!(
        (project.read("api/a.yaml"), project.read("api/b.openai.json")),
        (YAML.to_owned(), project.run("convert api/b.yaml").stdout)
    );
    assert!(project.read("schema-lsp.toml").starts_with("# Ours.\nprofile = 'openai'\n"));
    project.run("--check").expect(0, "4 files: nothing is refused");
}

#[test]
fn what_a_source_refers_to_is_a_source_too() {
    let config = "[generate]\n'a.json' = 'out/a.json'";
    let project = Project::new(&[
        ("a.json", &holding(r#"{"$ref": "part.json"}"#)),
        ("part.json", REVIEW),
        ("schema-lsp.toml", config),
    ]);
    project.run("--check --fix --unsafe-fixes .").expect(0, "part.json#/properties/tags/uniqueItems: only the codec");
    assert_eq!(project.read("part.json"), REVIEW);
    project.write("out/a.json", CLEAN);
    project.run("--check out/a.json").expect(1, "is out of date");
}

#[test]
fn a_syntax_error_does_not_lay_the_parts_of_a_source_open_to_fixes() {
    let (source, part) = (holding(r#"{"$ref": "part.yaml#/a"}"#), "a:\n  $ref: inner%20part.json\n");
    for (source, part) in [(&source[..source.len() - 1], part), (&source, &format!("{part}b: [")), (&source, part)] {
        let project = Project::new(&[
            ("schema-lsp.toml", "[generate]\n'source.json' = 'out.json'"),
            ("source.json", source),
            ("part.yaml", part),
            ("inner part.json", REVIEW),
        ]);
        project.run("--check --fix --unsafe-fixes .");
        assert_eq!(project.read("inner part.json"), REVIEW);
    }
}

#[test]
fn a_contradiction_in_another_file_is_named_there() {
    let bad = holding(r#"{"type": "string", "minLength": 3, "maxLength": 1}"#);
    let project = Project::new(&[("a.json", &holding(r#"{"$ref": "bad.json"}"#)), ("bad.json", &bad)]);
    project.run("convert a.json").expect(1, "no string fits between its bounds").expect(1, "--> bad.json:1:");
}

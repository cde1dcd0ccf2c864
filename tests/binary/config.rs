//! `schema-lsp.toml` and suppression.

use crate::support::*;

#[test]
fn the_nearest_config_applies_and_flags_win() {
    let bounded = holding(r#"{"type": "integer", "minimum": 1}"#);
    let config = "include = ['api/**', 'tuned']\nexclude = ['old*.json']\n[rules]\nopen-object = 'warning'\n[[overrides]]\nfiles = ['tuned']\nprofile = 'openai-fine-tuned'\nrules = { open-object = 'off' }";
    let project = Project::new(&[
        ("schema-lsp.toml", config),
        ("api/a.json", OPEN),
        ("api/old.json", OPEN),
        ("other.json", OPEN),
        ("own/schema-lsp.toml", ""),
        ("own/a.json", OPEN),
        ("tuned/a.json", OPEN),
        ("tuned/b.json", &bounded),
    ]);
    assert_eq!(project.findings("", "file"), ["api/a.json", "own/a.json", "tuned/b.json"]);
    assert_eq!(project.findings("", "severity"), ["warning", "error", "error"]);
    assert_eq!(project.rules("tuned --profile openai"), [""; 0]);
    assert_eq!(project.findings("api/old.json", "severity"), ["warning"]);
    project.run("convert tuned/b.json").expect(0, "is at least 1");
}

#[test]
fn a_bad_config_names_its_place_and_the_likely_spelling() {
    for (config, message) in [
        ("\nexclud = []", "schema-lsp.toml:2:1: unknown key `exclud`: did you mean `exclude`?"),
        ("[rules]\nopen-objects = 'off'", "2:1: unknown rule `open-objects`: did you mean `open-object`?"),
        ("[rules]\nopen-object = 'warn'", "2:15: unknown severity `warn`"),
        ("profile = 'openia'", "did you mean `openai`?"),
        ("exclude = ['[']", "1:12: this glob is malformed"),
        ("[generate]\n'a.json' = '../out.json'", "is outside the project"),
        ("[generate]\n'a.json' = './a.json'", "is a source"),
        ("[generate]\n'lost.json' = 'out.json'", "does not exist"),
    ] {
        let project = Project::new(&[("schema-lsp.toml", config), ("a.json", OPEN)]);
        project.run("--check --fix .").expect(2, message);
        assert_eq!(project.read("a.json"), OPEN);
    }
}

#[test]
fn a_directive_covers_its_own_subschema_only() {
    let jsonc = r#"{ "type": "object", "additionalProperties": false, "properties": {
      // schema-lsp: ignore optional-property, missing-items because it is legacy
      "a": { "type": "array" },
      "b": { "type": "array" }, // schema-lsp: ignore missing-items
      "c": { "type": "array", "$comment": "schema-lsp: ignore optional-property" }
    } }"#;
    let yaml = "# schema-lsp: ignore open-object\n\ntype: object\nproperties:\n  # schema-lsp: ignore optional-property\n  a: {type: string}\n  b: {type: string}\n";
    let project = Project::new(&[("a.jsonc", jsonc), ("b.yaml", yaml)]);
    assert_eq!(project.findings("", "pointer"), ["/properties/b", "/properties/c", "/properties/b"]);
    assert_eq!(project.rules(""), ["optional-property", "missing-items", "optional-property"]);
}

#[test]
fn an_unused_directive_is_a_warning() {
    let project =
        Project::new(&[("a.json", &holding(r#"{"type": "string", "$comment": "schema-lsp: ignore one-of, al-of"}"#))]);
    project.run("--check").expect(0, "`one-of` reports nothing here").expect(0, "did you mean `all-of`?");
}

#[test]
fn what_is_suppressed_is_not_fixed_but_is_still_converted() {
    let text = OPEN.replacen('{', r#"{"$comment": "schema-lsp: ignore open-object", "#, 1);
    let project = Project::new(&[("a.json", &text), ("clean.json", CLEAN)]);
    project.run("--check --fix --unsafe-fixes a.json").expect(0, "nothing is refused");
    assert_eq!(
        (project.read("a.json"), project.run("convert a.json").stdout),
        (text, project.run("convert clean.json").stdout)
    );
}

#[test]
fn a_directive_in_data_is_only_data() {
    let project = Project::new(&[(
        "a.json",
        &holding(r#"{"type": "string", "default": {"$comment": "schema-lsp: ignore one-of"}}"#),
    )]);
    assert_eq!(project.rules(""), [""; 0]);
}

#[test]
fn include_can_name_any_extension_but_a_folder_brings_in_only_the_usual_ones() {
    let project = Project::new(&[
        ("schema-lsp.toml", "include = ['*.snap', 'api', 'more/*', 'Schemafile']"),
        ("deep/a.snap", OPEN),
        ("deep/b.snap", "type: object\nproperties: {a: {type: string}}\nrequired: [a]\n"),
        ("deep/prose.snap", "Dear reader: {"),
        ("api/c.txt", OPEN),
        ("more/d.txt", OPEN),
        ("Schemafile", OPEN),
    ]);
    assert_eq!(project.findings("", "file"), ["Schemafile", "deep/a.snap", "deep/b.snap"]);
}

#[test]
fn strict_decides_for_mcp_tools_and_bare_schemas() {
    let tool = format!(r#"{{"name": "f", "inputSchema": {OPEN}}}"#);
    let request = format!(r#"{{"type": "function", "name": "f", "strict": false, "parameters": {OPEN}}}"#);
    let project = Project::new(&[("bare.json", OPEN), ("mcp.json", &tool), ("request.json", &request)]);
    for (config, flag, files) in [
        ("", "", &["bare.json"][..]),
        ("", "--strict", &["bare.json", "mcp.json"]),
        ("strict = true", "", &["bare.json", "mcp.json"]),
        ("strict = false", "", &[]),
        ("strict = false", "--strict", &["bare.json", "mcp.json"]),
        ("strict = false\n[[overrides]]\nfiles = ['mcp.json']\nstrict = true", "", &["mcp.json"]),
    ] {
        project.write("schema-lsp.toml", config);
        assert_eq!(project.findings(flag, "file"), files, "{config} {flag}");
    }
}

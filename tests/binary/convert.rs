//! `convert` and `preview`.

use serde_json::json;

use crate::support::*;

#[test]
fn a_request_is_converted_in_place_and_made_strict() {
    let request = format!(
        r#"{{"model": "m", "input": "i", "tools": [{{"type": "function", "function": {{"name": "f", "parameters": {REVIEW}}}}}]}}"#
    );
    let project = Project::new(&[("a.json", &request)]);
    let run = project.run("convert a.json").expect(0, "3 residual checks; answers need decoding");
    assert_eq!((&run.json()["model"], &run.json()["tools"][0]["strict"]), (&json!("m"), &json!(true)));
    project.pipe("--check -", run.stdout).expect(0, "nothing is refused");
}

#[test]
fn a_schema_can_be_packaged_for_each_api() {
    let project = Project::new(&[("review.json", CLEAN)]);
    for (kind, pointer) in [
        ("responses", "/schema"),
        ("chat", "/json_schema/schema"),
        ("tool", "/parameters"),
        ("chat-tool", "/function/parameters"),
    ] {
        let run = project
            .run(&format!("convert review.json --as {kind}"))
            .expect(0, "\"name\": \"review\"")
            .expect(0, "need no decoding");
        assert_eq!(run.json().pointer(pointer).unwrap()["required"], json!(["a"]));
        project.pipe("--check --deny-warnings -", run.stdout).expect(0, "nothing is refused");
    }
}

#[test]
fn a_schema_without_a_provider_form_prints_nothing() {
    let project = Project::new(&[]);
    for (schema, cause) in [
        (r##"{"$ref": "#/$defs/Lost"}"##, "where there is no schema"),
        ("false", "no value can satisfy the root"),
        (r#"{"type": "str"}"#, "did you mean `\"string\"`"),
    ] {
        assert_eq!(project.pipe("convert -", holding(schema)).expect(1, cause).stdout, "");
    }
}

#[test]
fn a_preview_lists_shapes_checks_and_limits() {
    let project = Project::new(&[("a.json", REVIEW)]);
    project
        .run("preview a.json")
        .expect(0, "  /properties/tags/uniqueItems  a.json:6:63\n    items are unique\n")
        .expect(0, "  properties: 6 of 5000\n");
    let preview = &project.run("preview a.json --format json").json()["schemas"][0];
    let column = |list: &str, field: &str| {
        preview[list].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect::<Vec<_>>()
    };
    assert_eq!(preview["schema"], project.run("convert a.json").json());
    assert_eq!(column("reshapes", "kind"), ["optional", "map"]);
    assert_eq!(
        column("residuals", "pointer"),
        ["/properties/source/format", "/properties/tags/uniqueItems", "/properties/scores/additionalProperties"]
    );
}

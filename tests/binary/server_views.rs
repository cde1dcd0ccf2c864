//! Hover, hints, lenses, navigation and the custom requests.

use serde_json::{Value, json};

use crate::support::*;

fn with_review() -> (Project, Client) {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({ "window": { "showDocument": { "support": true } } }));
    client.open("a.json", REVIEW);
    (project, client)
}

fn hover(client: &mut Client, name: &str, text: &str, needle: &str) -> String {
    client.ask("textDocument/hover", name, json!({ "position": position_of(text, needle) }))["contents"]["value"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn hint_labels(client: &mut Client) -> Vec<Value> {
    let everything =
        json!({ "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } } });
    client
        .ask("textDocument/inlayHint", "a.json", everything)
        .as_array()
        .unwrap()
        .iter()
        .map(|hint| hint["label"].clone())
        .collect()
}

#[test]
fn hover_says_who_enforces_a_keyword_and_what_it_becomes() {
    let (_project, mut client) = with_review();
    for (needle, parts) in [
        ("maxLength", &["Enforced by the provider"][..]),
        ("uniqueItems", &["Refused by the provider", "**Left to the codec:** items are unique", "The model gets"]),
        ("scores", &["key/value pairs", "\"type\": \"array\""]),
        ("{", &["3 residual checks", "properties 6 of 5000"]),
    ] {
        let text = hover(&mut client, "a.json", REVIEW, needle);
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    }
}

#[test]
fn hover_shows_a_schemas_text_as_text() {
    let (_project, mut client) = with_review();
    let text = holding(r#"{"type": "string", "pattern": "(?=![a](b)<i>)"}"#);
    client.open("b.json", &text);
    assert!(hover(&mut client, "b.json", &text, "pattern").contains(r"(?=!\[a\](b)\<i\>)"));
}

#[test]
fn settings_take_effect_at_once() {
    let (_project, mut client) = with_review();
    assert_eq!(hint_labels(&mut client), ["or null", "codec", "codec", "as pairs", "codec"]);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "schema-lsp": { "hints": false, "profile": "openai-fine-tuned" } } }),
    );
    client.diagnostics("a.json", |published| codes(&published["diagnostics"]).len() == 6);
    assert_eq!(hint_labels(&mut client), [""; 0]);
    assert_eq!(client.ask("schema-lsp/status", "a.json", json!({}))["profile"], "openai-fine-tuned");
}

#[test]
fn the_lens_opens_the_preview_in_any_client() {
    let (_project, mut client) = with_review();
    let command = client.ask("textDocument/codeLens", "a.json", json!({}))[0]["command"].take();
    assert_eq!(command["title"], "Preview: 5 errors · 2 changed shapes · 3 residual checks");
    client.request("workspace/executeCommand", command);
    let shown = client.wait_for(|message| message["method"] == "window/showDocument");
    let file = url::Url::parse(shown["params"]["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    assert!(std::fs::read_to_string(&file).unwrap().contains("Residual checks (3)"));
    client.request("shutdown", Value::Null);
    client.send(json!({ "method": "exit" }));
    assert!(client.server.wait().unwrap().success() && !file.exists());
}

#[test]
fn the_preview_is_the_command_lines_with_locations() {
    let (project, mut client) = with_review();
    let preview = client.ask("schema-lsp/preview", "a.json", json!({}))["schemas"][0].take();
    assert_eq!(preview["schema"], project.pipe("convert -", REVIEW).json());
    assert_eq!(preview["residuals"][1]["location"]["range"]["start"], position_of(REVIEW, "\"uniqueItems"));
    assert!(
        client.ask("schema-lsp/convert", "a.json", json!({ "as": "chat" }))["text"]
            .as_str()
            .unwrap()
            .contains("\"json_schema\": {")
    );
    let tried = client.ask(
        "schema-lsp/decode",
        "a.json",
        json!({ "answer": r#"{"summary": "", "source": null, "tags": ["a", "a"], "scores": []}"# }),
    );
    assert_eq!(tried["errors"][0]["location"], preview["residuals"][1]["location"]);
}

#[test]
fn references_lead_both_ways() {
    let text = r##"{"type": "object", "properties": {"a": {"$ref": "#/$defs/N"}, "b": {"$ref": "#/$defs/N"}}, "$defs": {"N": {"type": "string"}}}"##;
    let (_project, mut client) = with_review();
    client.open("b.json", text);
    assert_eq!(
        client.ask("textDocument/definition", "b.json", json!({ "position": position_of(text, "#/") }))["range"]["start"],
        position_of(text, "\"N\"")
    );
    let uses = client.ask(
        "textDocument/references",
        "b.json",
        json!({ "position": position_of(text, "N\":"), "context": { "includeDeclaration": false } }),
    );
    assert_eq!((uses.as_array().unwrap().len(), &uses[0]["range"]["start"]), (2, &position_of(text, "\"$ref")));
}

#[test]
fn references_are_found_in_closed_files_too() {
    let library =
        r##"{"$defs": {"N": {"type": "string"}, "List": {"type": "array", "items": {"$ref": "#/$defs/N"}}}}"##;
    let user = holding(r#"{"$ref": "lib.json#/$defs/N"}"#);
    let project = Project::new(&[
        ("lib.json", library),
        ("a.json", &user),
        ("deep/b.yaml", "type: array\nitems:\n  $ref: ../lib.json#/$defs/N\n"),
        ("api.json", r#"{"openapi": "3.1.0", "paths": {"/a": {"schema": {"$ref": "lib.json#/$defs/N"}}}}"#),
        ("other.json", &holding(r#"{"$ref": "lib.json#/$defs/List"}"#)),
        ("whole.json", &holding(r#"{"$ref": "a.json"}"#)),
    ]);
    let mut client = Client::start(&project, json!({}));
    let mut files = |name: &str, text: &str, needle: &str| {
        client.open(name, text);
        let params = json!({ "position": position_of(text, needle), "context": { "includeDeclaration": false } });
        let uses = client.ask("textDocument/references", name, params);
        let file = |found: &serde_json::Value| found["uri"].as_str().unwrap().replace(&client.uri(""), "");
        Vec::from_iter(uses.as_array().unwrap().iter().map(file))
    };
    assert_eq!(files("a.json", &user, "lib.json"), ["a.json", "api.json", "deep/b.yaml", "lib.json"]);
    for needle in ["\"N\"", "\"string"] {
        assert_eq!(files("lib.json", library, needle), ["lib.json", "a.json", "api.json", "deep/b.yaml"]);
    }
    for needle in ["{", "\"object"] {
        assert_eq!(files("a.json", &user, needle), ["whole.json"]);
    }
    assert_eq!(files("a.json", &user, "\"a\""), [""; 0]);
}

#[test]
fn the_preview_lists_whatever_became_null_or_went() {
    let leftover = CLEAN.replace(r#"["a"]"#, r#"["a", "gone"]"#);
    let nullable = leftover.replace(r#""object""#, r#"["object", "null"]"#);
    let text = format!(
        r##"{{"type": "object", "required": ["nullable", "union", "typed", "list", "by_ref", "nothing"], "properties": {{
            "optional": {leftover},
            "nullable": {nullable},
            "union": {{"anyOf": [{{"type": "string"}}, {leftover}, {{"$ref": "#/$defs/Never"}}]}},
            "typed": {{"type": "string", "anyOf": [{{"type": "string"}}, {{"type": "integer"}}]}},
            "list": {{"type": "array", "items": {leftover}}},
            "by_ref": {{"$ref": "#/$defs/Null"}},
            "nothing": {{"type": "null"}},
            "forbidden": false
        }}, "$defs": {{"Never": {leftover}, "Null": {nullable}}}}}"##
    );
    let expected = [
        "/properties/optional",
        "/properties/nullable",
        "/properties/union/anyOf/1",
        "/properties/union/anyOf/2",
        "/properties/typed/anyOf/1",
        "/properties/list/items",
        "/$defs/Null",
    ];
    let project = Project::new(&[("a.json", &text), ("clean.json", CLEAN)]);
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", &text);
    let shown = client.ask("schema-lsp/preview", "a.json", json!({}));
    for preview in [&shown, &project.run("preview a.json --format json").json()] {
        let emptied = preview["schemas"][0]["emptied"].as_array().unwrap();
        assert_eq!(Vec::from_iter(emptied.iter().map(|entry| entry["pointer"].as_str().unwrap())), expected);
    }
    assert_eq!(shown["schemas"][0]["emptied"][0]["location"]["range"]["start"], position_of(&text, "\"optional"));
    project.run("preview a.json").expect(0, "Emptied (7)");
    assert!(!project.run("preview clean.json").stdout.contains("Emptied"));
}

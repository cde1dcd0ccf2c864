//! Config, generated files, YAML and other files, over the protocol.

use serde_json::json;

use crate::support::*;

#[test]
fn a_changed_config_is_noticed_without_any_message() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    client.open("deep/a.json", OPEN);
    project.write("schema-lsp.toml", "[rules]\nopen-object = 'off'");
    client.wait_for_codes("deep/a.json", &[]);
    project.write("schema-lsp.toml", "rule = 1");
    client.wait_for_codes("deep/a.json", &["invalid-config", "open-object"]);
}

#[test]
fn a_file_becomes_a_source_by_one_action() {
    let project = Project::new(&[("a.json", REVIEW)]);
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", REVIEW);
    let action = client.action("a.json", &position_of(REVIEW, "\"uniqueItems"), "Keep this file as the source");
    client.request("workspace/executeCommand", action["command"].clone());
    client.wait_for_codes(
        "a.json",
        &["changed-shape", "residual-check", "residual-check", "changed-shape", "residual-check"],
    );
    project.run("--check").expect(0, "2 files: nothing is refused");

    let changed = client.change("a.json", 2, json!({ "text": REVIEW.replace("200", "300") }));
    assert_eq!(codes(&changed)[0], "stale-generated");
    assert_eq!(
        client
            .actions("a.json", &position_of(REVIEW, "{"), json!({ "only": ["source.fixAll"], "triggerKind": 1 }))
            .len(),
        0
    );
    let action = client.action("a.json", &position_of(REVIEW, "{"), "Generate the provider file");
    client.request("workspace/executeCommand", action["command"].clone());
    assert!(project.read("a.openai.json").contains("300"));
}

#[test]
fn yaml_is_offered_a_generated_file_and_a_suppression_but_no_rewrite() {
    let text = "type: object\nadditionalProperties: false\nproperties:\n  a:\n    type: string\n";
    let project = Project::new(&[("a.yaml", text)]);
    let mut client = Client::start(&project, json!({}));
    assert_eq!(
        client.open("a.yaml", text)[0]["range"],
        json!({ "start": { "line": 3, "character": 2 }, "end": { "line": 3, "character": 3 } })
    );
    let actions = client.actions("a.yaml", &position_of(text, "a:\n"), json!({}));
    assert_eq!((actions.len(), &actions[0]["command"]["command"]), (2, &json!("schema-lsp.generate")));
    assert_eq!(client.change("a.yaml", 2, json!({ "text": apply_edit(text, &actions[1]) })), json!([]));
}

#[test]
fn another_files_unsaved_text_counts_and_its_dependants_refresh() {
    let (text, library) =
        (holding(r##"{"$ref": "lib.json#/$defs/New"}"##), r#"{"$defs": {"New": {"type": "string"}}}"#);
    let project = Project::new(&[("lib.json", "{}")]);
    let mut client = Client::start(&project, json!({}));
    assert_eq!(codes(&client.open("a.json", &text)), ["dangling-ref"]);
    client.open("lib.json", library);
    client.wait_for_codes("a.json", &["external-ref"]);
    let target = client.ask("textDocument/definition", "a.json", json!({ "position": position_of(&text, "lib.json") }));
    assert_eq!(
        (&target["uri"], &target["range"]["start"]),
        (&json!(client.uri("lib.json")), &position_of(library, "\"New\""))
    );
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("lib.json") } }));
    client.wait_for_codes("a.json", &["dangling-ref"]);
}

#[test]
fn a_file_follows_whether_a_source_refers_to_it() {
    let (alone, referring) = (holding(r#"{"type": "string"}"#), holding(r#"{"$ref": "part.json"}"#));
    let config = "[generate]\n'source.json' = 'out.json'";
    let project = Project::new(&[("schema-lsp.toml", config), ("source.json", &alone), ("part.json", OPEN)]);
    let mut client = Client::start(&project, json!({}));
    assert_eq!(codes(&client.open("part.json", OPEN)), ["open-object"]);

    project.write("source.json", &referring);
    client.wait_for_codes("part.json", &[]);

    client.open("source.json", &referring);
    client.change("source.json", 2, json!({ "text": alone }));
    client.wait_for_codes("part.json", &["open-object"]);

    client.change("source.json", 3, json!({ "text": referring }));
    assert_eq!(client.change("part.json", 2, json!({ "text": OPEN })), json!([]));

    project.write("other.json", &alone);
    project.write("schema-lsp.toml", "[generate]\n'other.json' = 'out.json'");
    assert_eq!(codes(&client.change("part.json", 3, json!({ "text": OPEN }))), ["open-object"]);
}

#[test]
fn a_file_that_is_opened_sees_the_sources_as_they_are_now() {
    let config = "[generate]\n'source.json' = 'out.json'";
    let project = Project::new(&[("schema-lsp.toml", config), ("source.json", OPEN), ("part.json", OPEN)]);
    let mut client = Client::start(&project, json!({}));
    assert_eq!(codes(&client.open("part.json", OPEN)), ["open-object"]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("part.json") } }));
    client.wait_for_codes("part.json", &[]);
    project.write("source.json", holding(r#"{"$ref": "part.json"}"#));
    assert_eq!(client.open("part.json", OPEN), json!([]));
}

/// The text after the fixes that saving it brings.
fn saved(client: &mut Client, name: &str, text: &str) -> String {
    let actions = client.actions(name, &position_of(text, "{"), json!({ "only": ["source.fixAll"], "triggerKind": 2 }));
    actions.first().map_or(text.to_owned(), |action| apply_edit(text, action))
}

#[test]
fn nothing_is_fixed_while_a_config_is_invalid() {
    let tool = strict_tool("f", OPEN);
    let project = Project::new(&[
        ("schema-lsp.toml", ""),
        ("a.json", &tool),
        ("inner/schema-lsp.toml", ""),
        ("inner/a.json", &tool),
    ]);
    let mut client = Client::start(&project, json!({}));
    for name in ["a.json", "inner/a.json"] {
        client.open(name, &tool);
        assert_eq!(saved(&mut client, name, &tool), strict_tool("f", CLEAN));
    }
    project.write(
        "schema-lsp.toml",
        "[generate]\n'a.json' = 'a.out.json'\n'inner/a.json' = 'b.out.json'\n'lost.json' = 'c.json'",
    );
    for name in ["a.json", "inner/a.json"] {
        assert_eq!(saved(&mut client, name, &tool), tool);
    }
}

#[test]
fn saving_does_not_close_a_file_that_another_extends() {
    let project = Project::new(&[("schema-lsp.toml", "fix = ['*']"), ("base.json", OPEN)]);
    let mut client = Client::start(&project, json!({}));
    client.open("base.json", OPEN);
    assert_eq!(saved(&mut client, "base.json", OPEN), CLEAN);
    project.write("user.json", r#"{"allOf": [{"$ref": "base.json"}, {"properties": {"b": {"type": "string"}}}]}"#);
    assert_eq!(saved(&mut client, "base.json", OPEN), OPEN);
}

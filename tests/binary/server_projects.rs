//! Config, generated files, YAML and other files, over the protocol.

use serde_json::{Value, json};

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
    project.write("a.json", REVIEW.replace("200", "300"));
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
    client.wait_for_codes("part.json", &["stale-generated"]);

    client.open("source.json", &referring);
    client.change("source.json", 2, json!({ "text": alone }));
    client.wait_for_codes("part.json", &["open-object"]);

    client.change("source.json", 3, json!({ "text": referring }));
    assert_eq!(codes(&client.change("part.json", 2, json!({ "text": OPEN }))), ["stale-generated"]);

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
    assert_eq!(codes(&client.open("part.json", OPEN)), ["stale-generated"]);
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

/// What the command says.
fn generate(client: &mut Client, name: &str) -> String {
    let uri = client.uri(name);
    client.request("workspace/executeCommand", json!({ "command": "schema-lsp.generate", "arguments": [uri] }));
    client.wait_for(|message| message["method"] == "window/showMessage")["params"]["message"].as_str().unwrap().into()
}

fn messages(diagnostics: &Value) -> Vec<&str> {
    diagnostics.as_array().unwrap().iter().map(|diagnostic| diagnostic["message"].as_str().unwrap()).collect()
}

const PART: &str = r#"{"$defs": {"A": {"type": "string", "title": "one"}, "B": {"type": "string", "title": "two"}}}"#;

/// `a.json` uses `A` of `part.json`, and `b.json` uses both by way of `between.json`. Both are generated.
fn with_two_sources() -> Project {
    let project = Project::new(&[
        ("schema-lsp.toml", "[generate]\n'a.json' = 'a.out.json'\n'b.json' = 'b.out.json'"),
        ("a.json", &holding(r#"{"$ref": "part.json#/$defs/A"}"#)),
        ("b.json", &holding(r#"{"$ref": "between.json"}"#)),
        ("between.json", r#"{"anyOf": [{"$ref": "part.json#/$defs/A"}, {"$ref": "part.json#/$defs/B"}]}"#),
        ("part.json", PART),
    ]);
    project.run("--check --fix").expect(0, "");
    project
}

#[test]
fn a_part_of_closed_sources_shows_and_renews_their_stale_provider_files() {
    let project = with_two_sources();
    let mut client = Client::start(&project, json!({}));
    assert_eq!(client.open("part.json", PART), json!([]));
    assert_eq!(
        messages(&client.change("part.json", 2, json!({ "text": PART.replace("two", "2") }))),
        ["the provider file `b.out.json` of `b.json` is out of date: generate it with the quick fix"]
    );
    assert_eq!(client.change("part.json", 3, json!({ "text": format!(" {PART}") })), json!([]));
    let broken = client.change("part.json", 4, json!({ "text": PART.replace("\"B\"", "\"C\"") }));
    assert_eq!(codes(&broken), ["unconvertible"]);

    let edited = PART.replace("one", "first");
    assert_eq!(codes(&client.change("part.json", 5, json!({ "text": edited }))), ["stale-generated"; 2]);
    let action = client.action("part.json", &position_of(PART, "{"), "Generate the provider files");
    assert_eq!(action["command"]["command"], "schema-lsp.generate");
    assert!(generate(&mut client, "part.json").starts_with("Save part.json first"));
    assert!(!project.read("a.out.json").contains("first"));

    project.write("part.json", &edited);
    assert_eq!(generate(&mut client, "part.json"), "Wrote a.out.json, b.out.json.");
    client.wait_for_codes("part.json", &[]);
    project.run("--check").expect(0, "nothing is refused");
    assert!(generate(&mut client, "part.json").starts_with("There is nothing to generate"));
}

#[test]
fn a_provider_file_shows_that_it_is_stale_and_its_unsaved_text_is_never_overwritten() {
    let project = with_two_sources();
    let (mut client, old) = (Client::start(&project, json!({})), project.read("a.out.json"));
    assert_eq!(client.open("a.out.json", &old), json!([]));
    project.write("part.json", PART.replace("one", "first"));
    client.wait_for_codes("a.out.json", &["stale-generated"]);
    let actions = client.actions("a.out.json", &position_of(&old, "{"), json!({}));
    assert_eq!((actions.len(), &actions[0]["title"]), (1, &json!("Generate the provider file")));

    client.change("a.out.json", 2, json!({ "text": old.replace("one", "mine") }));
    assert!(generate(&mut client, "a.out.json").contains("a.out.json is open with unsaved text"));
    assert_eq!(project.read("a.out.json"), old);

    client.change("a.out.json", 3, json!({ "text": old.replace('\n', "\r\n") }));
    assert_eq!(generate(&mut client, "a.out.json"), "Wrote a.out.json.");
    client.wait_for_codes("a.out.json", &[]);
    assert!(!project.read("b.out.json").contains("first"));
}

#[test]
fn unsaved_text_that_a_provider_file_does_not_rest_on_is_no_obstacle() {
    let project = with_two_sources();
    let (mut client, saved) = (Client::start(&project, json!({})), PART.replace("one", "first"));
    project.write("part.json", &saved);
    client.open("part.json", &saved.replace("two", "second"));
    assert!(generate(&mut client, "part.json").starts_with("Wrote a.out.json. Save part.json first"));
}

#[test]
fn a_part_of_many_sources_names_a_few_and_renews_all() {
    let project = Project::new(&[("part.json", PART)]);
    let entry = |index| {
        project.write(&format!("s{index}.json"), holding(r#"{"$ref": "part.json#/$defs/A"}"#));
        format!("'s{index}.json' = 'out/{index}.json'\n")
    };
    project.write("schema-lsp.toml", format!("[generate]\n{}", String::from_iter((0..8).map(entry))));
    let mut client = Client::start(&project, json!({}));
    let shown = client.open("part.json", PART);
    assert!(messages(&shown).len() == 5 && messages(&shown)[4].contains("3 more sources"), "{shown}");
    generate(&mut client, "part.json");
    project.run("--check").expect(0, "nothing is refused");
}

#[test]
fn a_file_becomes_a_source_only_as_it_is_saved() {
    let project = Project::new(&[("a.json", CLEAN), ("schema-lsp.toml", "")]);
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", REVIEW);
    assert!(generate(&mut client, "a.json").starts_with("Save a.json first"));
    project.write("a.json", REVIEW);
    client.open("schema-lsp.toml", "strict = true");
    assert!(generate(&mut client, "a.json").starts_with("Save schema-lsp.toml first"));
    assert!(!project.path("a.openai.json").exists() && project.read("schema-lsp.toml").is_empty());
}

#[test]
fn a_model_in_code_is_generated_from_any_file_that_it_is_written_in() {
    let inner = "from pydantic import BaseModel\nclass Line(BaseModel):\n    price: int\n";
    let outer = "from pydantic import BaseModel\nfrom lines import Line\nclass Bill(BaseModel):\n    line: Line\n";
    let config = "[generate]\n'bills.py:Bill' = 'bill.json'";
    let project = Project::new(&[("schema-lsp.toml", config), ("lines.py", inner), ("bills.py", outer)]);
    let mut client = Client::start(&project, json!({}));
    client.open("lines.py", &inner.replace("price", "cost"));
    assert!(generate(&mut client, "lines.py").starts_with("Save lines.py first"));
    project.write("lines.py", inner.replace("price", "cost"));
    assert_eq!(generate(&mut client, "lines.py"), "Wrote bill.json.");
    assert_eq!(client.open("bill.json", &project.read("bill.json")), json!([]));
    client.change("lines.py", 2, json!({ "text": inner }));
    client.wait_for_codes("bill.json", &["stale-generated"]);
}

#[test]
fn a_source_warns_of_what_its_conversion_would_make_null() {
    let text = holding(&CLEAN.replace(r#"["a"]"#, r#"["a", "gone"]"#)).replace(r#"["a"]"#, "[]");
    let project = Project::new(&[("schema-lsp.toml", "[generate]\n'a.json' = 'out.json'"), ("a.json", &text)]);
    project.run("--check --fix").expect(0, "warning[undeclared-required]");
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", &text);
    client.action("a.json", &position_of(&text, "\"gone"), "Remove it from `required`");
}

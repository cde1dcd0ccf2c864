//! Clients that send odd things, can do little, or go away.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use wait_timeout::ChildExt;

use crate::support::*;

const BOUNDED: &str = r#"{"type": "object", "properties": {"a": {"type": "string", "minLength": 1}},
    "required": ["a"], "additionalProperties": false}"#;

fn is_request(method: &'static str) -> impl Fn(&Value) -> bool {
    move |message| message["method"] == method
}

fn ends(client: &mut Client) -> bool {
    client.server.wait_timeout(Duration::from_secs(60)).unwrap().is_some()
}

fn profile(client: &mut Client, name: &str) -> Value {
    client.ask("schema-lsp/status", name, json!({}))["profile"].take()
}

#[test]
fn a_message_that_does_not_parse_is_refused_and_the_next_is_served() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    for (body, code) in [("{oops", -32700), ("[]", -32600), ("", -32700)] {
        client.send_text(body);
        client.wait_for(|message| message["error"]["code"] == code && message["id"].is_null());
    }
    assert_eq!(codes(&client.open("a.json", OPEN)), ["open-object"]);
}

#[test]
fn half_an_emoji_counts_as_one_unit() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let text = r#"{"title": "HALF", "type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": false}"#;
    let params =
        json!({ "textDocument": { "uri": client.uri("a.json"), "languageId": "json", "version": 1, "text": text } });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": params });
    client.send_text(&message.to_string().replace("HALF", r"\ud83d"));
    let diagnostics = client.diagnostics("a.json", |_| true);
    assert_eq!(diagnostics[0]["range"]["start"], position_of(&text.replace("HALF", "?"), "\"a\""));
}

#[test]
fn an_answer_that_comes_after_its_command_was_cancelled_does_no_harm() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({ "window": { "showDocument": { "support": true } } }));
    client.answer = |_| None;
    client.open("a.json", OPEN);
    let params = json!({ "command": "schema-lsp.openPreview", "arguments": [client.uri("a.json")] });
    client.send(json!({ "id": "preview", "method": "workspace/executeCommand", "params": params }));
    let question = client.wait_for(is_request("window/showDocument"));
    client.notify("$/cancelRequest", json!({ "id": "preview" }));
    assert_eq!(client.wait_for(|message| message["id"] == "preview")["error"]["code"], -32800);
    client.send(json!({ "id": question["id"], "result": { "success": true } }));
    assert_eq!(profile(&mut client, "a.json"), "openai");
}

#[test]
fn the_server_ends_with_its_input_even_while_it_waits_for_an_answer() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({ "workspace": { "configuration": true } }));
    client.answer = |_| None;
    client.wait_for(is_request("workspace/configuration"));
    drop(client.server.stdin.take());
    assert!(ends(&mut client));
}

#[test]
fn the_server_ends_with_the_clients_process_but_not_for_one_that_it_never_saw() {
    let project = Project::new(&[]);
    let mut editor = Command::new("sleep").arg("600").spawn().unwrap();
    let by_params = json!({ "capabilities": {}, "processId": editor.id() });
    let flag = format!("--stdio --clientProcessId={}", editor.id());
    let mut clients =
        [Client::start_with(&project, "--stdio", by_params.clone()), Client::start_with(&project, &flag, json!({}))];
    editor.kill().unwrap();
    editor.wait().unwrap();
    let mut late = Client::start_with(&project, "--stdio", by_params);
    assert!(clients.iter_mut().all(ends));
    assert_eq!(codes(&late.open("a.json", OPEN)), ["open-object"]);
}

#[test]
fn a_document_keeps_the_uri_that_the_client_gave_it() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    for uri in ["file://", &format!("{}a b.json", client.uri("")), "just-a-name"] {
        let document = json!({ "uri": uri, "languageId": "json", "version": 1, "text": OPEN });
        client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let published = client.wait_for(is_request("textDocument/publishDiagnostics"))["params"].take();
        assert_eq!(published["uri"], uri);
        let params = json!({ "textDocument": { "uri": uri }, "range": published["diagnostics"][0]["range"] });
        assert!(client.request("textDocument/codeAction", params.clone())[0]["edit"]["changes"][uri].is_array());
        assert_eq!(client.request("textDocument/codeLens", params)[0]["command"]["arguments"][0], uri);
    }
}

#[test]
fn settings_of_another_server_leave_ours_alone() {
    let project = Project::new(&[]);
    let params = json!({ "capabilities": {}, "initializationOptions": { "profile": "openai-fine-tuned" } });
    let mut client = Client::start_with(&project, "--stdio", params);
    client.open("a.json", BOUNDED);
    for settings in [json!({ "yaml": { "hover": true } }), json!({ "hints": { "all": true }, "gopls": {} }), json!({})]
    {
        client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
        assert_eq!(profile(&mut client, "a.json"), "openai-fine-tuned");
    }
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "schema-lsp": {}, "yaml": {} } }));
    assert_eq!(profile(&mut client, "a.json"), "openai");
}

#[test]
fn each_folder_is_asked_for_its_own_settings_and_so_is_one_added_later() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({ "workspace": { "configuration": true } }));
    client.answer = |request| {
        let settings = |item: &Value| match item["scopeUri"].as_str() {
            Some(folder) if folder.ends_with("/tuned") => json!({ "profile": "openai-fine-tuned" }),
            _ => json!({ "codeLens": false }),
        };
        Some(request["params"]["items"].as_array()?.iter().map(settings).collect())
    };
    client.wait_for(is_request("workspace/configuration"));
    assert_eq!(client.open("tuned/a.json", BOUNDED), json!([]));
    assert_eq!(client.ask("textDocument/codeLens", "tuned/a.json", json!({})), json!([]));
    let folders = json!([{ "uri": client.uri("tuned"), "name": "tuned" }]);
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": folders, "removed": [] } }));
    client.wait_for_codes("tuned/a.json", &["unsupported-keyword"]);
    assert_eq!(client.open("b.json", BOUNDED), json!([]));
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": folders } }));
    client.wait_for_codes("tuned/a.json", &[]);
}

#[test]
fn a_plain_client_gets_plain_text_and_commands() {
    let project = Project::new(&[]);
    let plain = json!({ "textDocument": { "hover": { "contentFormat": ["plaintext"] }, "codeAction": {} } });
    let mut client = Client::start(&project, plain);
    assert_eq!(client.capabilities["codeActionProvider"], true);
    client.open("a.json", BOUNDED);
    let hover = client.ask("textDocument/hover", "a.json", json!({ "position": position_of(BOUNDED, "minLength") }));
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": "Enforced by the provider." }));

    let start = client.open("b.json", OPEN)[0]["range"]["start"].take();
    let command = client.action("b.json", &start, "Add");
    client.answer = |_| Some(json!({ "applied": true }));
    client.request(
        "workspace/executeCommand",
        json!({ "command": command["command"], "arguments": command["arguments"] }),
    );
    let asked = client.wait_for(is_request("workspace/applyEdit"));
    assert!(apply_edit(OPEN, &asked["params"]).contains(r#""additionalProperties": false"#));
}

#[test]
fn values_from_a_newer_protocol_are_tolerated() {
    let project = Project::new(&[]);
    let capabilities = json!({
        "workspace": { "workspaceEdit": { "resourceOperations": ["copy"], "failureHandling": "retry" } },
        "textDocument": { "hover": { "contentFormat": ["html", "markdown"] } },
    });
    let mut client =
        Client::start_with(&project, "--stdio", json!({ "capabilities": capabilities, "trace": "compact" }));
    client.open("a.json", OPEN);
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 1e30 } });
    let context =
        json!({ "diagnostics": [{ "code": { "value": 1 }, "message": { "kind": "markdown" } }], "triggerKind": 9 });
    assert_ne!(
        client.ask("textDocument/codeAction", "a.json", json!({ "range": range, "context": context })),
        json!([])
    );
    assert_eq!(client.call("$/unheardOf", json!({}))["error"]["code"], -32601);
}

#[test]
fn a_small_file_is_served_while_a_huge_one_is_read() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let text = "- id: 1\n  type: [1, 2, 3]\n".repeat(1_000_000);
    let document = json!({ "uri": client.uri("data.yaml"), "languageId": "yaml", "version": 1, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let document = json!({ "uri": client.uri("a.json"), "languageId": "json", "version": 1, "text": OPEN });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let first = client.wait_for(is_request("textDocument/publishDiagnostics"));
    assert_eq!(first["params"]["uri"], client.uri("a.json"));
}

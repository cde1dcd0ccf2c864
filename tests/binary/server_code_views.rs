//! Hover, lenses, the preview, copying and decoding in code, and how a request picks one schema of several.

use serde_json::{Value, json};

use crate::server_code::{ASK, MODELS};
use crate::support::*;

const ZOD: &str = "import OpenAI from 'openai';
import { zodTextFormat } from 'openai/helpers/zod';
import { z } from 'zod';
const Contact = z.object({ mail: z.email(), age: z.number().min(1).describe(about()) });
const Form = z.object({ field: makeField() });
new OpenAI().responses.parse({ text: { format: zodTextFormat(Contact, 'contact') } });
new OpenAI().responses.parse({ text: { format: zodTextFormat(Form, 'form') } });
";
const TOOLS: &str = r#"[
  {"type": "function", "name": "first", "parameters": {"type": "object", "properties": {"a": {"type": "string"}}}},
  {"type": "function", "name": "ping"},
  {"type": "custom", "name": "free"},
  {"type": "function", "name": "last", "parameters": {"type": "object", "properties": {"b": {"type": "string"}}}}
]"#;

fn invoice() -> (Project, Client) {
    let project = Project::new(&[("models.py", MODELS), ("ask.py", ASK)]);
    let mut client = Client::start(&project, json!({}));
    client.open("models.py", MODELS);
    client.open("ask.py", ASK);
    (project, client)
}

fn opened(name: &str, text: &str) -> (Project, Client) {
    let project = Project::new(&[(name, text)]);
    let mut client = Client::start(&project, json!({}));
    client.open(name, text);
    (project, client)
}

fn hover(client: &mut Client, name: &str, text: &str, needle: &str) -> String {
    let hover = client.ask("textDocument/hover", name, json!({ "position": position_of(text, needle) }));
    hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn the_site_and_its_model_each_have_a_lens() {
    let (_project, mut client) = invoice();
    for (name, start) in [("ask.py", position_of(ASK, "OpenAI()")), ("models.py", position_of(MODELS, "Invoice"))] {
        let lenses = client.ask("textDocument/codeLens", name, json!({}));
        assert_eq!((lenses.as_array().unwrap().len(), &lenses[0]["range"]["start"]), (1, &start));
        assert_eq!(lenses[0]["command"]["title"], "Preview Invoice: 1 error · to OpenAI, strict");
        assert_eq!(lenses[0]["command"]["arguments"], json!([client.uri(name), "Invoice"]));
    }
}

#[test]
fn the_preview_names_the_sdk_and_leads_to_the_field_in_the_other_file() {
    let (_project, mut client) = invoice();
    let preview = client.ask("schema-lsp/preview", "ask.py", json!({}));
    assert_eq!(preview["list"][0]["sentBy"]["summary"], "Sent by the OpenAI SDK (`responses.parse`) to OpenAI, strict");
    let map = &preview["schemas"][0]["reshapes"][0];
    assert_eq!((&map["kind"], &map["pointer"]), (&json!("map"), &json!("/properties/totals")));
    assert_eq!(map["location"]["uri"], client.uri("models.py"));
    assert_eq!(map["location"]["range"]["start"], position_of(MODELS, "totals"));
    let lines = client.ask("schema-lsp/preview", "ask.py", json!({ "asLines": true }))["lines"].to_string();
    assert!(lines.contains("Sent by the OpenAI SDK") && lines.contains("models.py, line 5"), "{lines}");
}

#[test]
fn a_model_is_copied_and_decodes_an_answer() {
    let (_project, mut client) = invoice();
    let copied = client.ask("schema-lsp/convert", "models.py", json!({ "as": "responses" }));
    let format: Value = serde_json::from_str(copied["text"].as_str().unwrap()).unwrap();
    assert_eq!(
        (&format["name"], &format["schema"]["properties"]["totals"]["type"]),
        (&json!("Invoice"), &json!("array"))
    );
    let answer = r#"{"number": "1", "totals": [{"0": "net", "1": 2}]}"#;
    let decoded = client.ask("schema-lsp/decode", "models.py", json!({ "answer": answer }));
    let value: Value = serde_json::from_str(decoded["valueText"].as_str().unwrap()).unwrap();
    assert_eq!(value, json!({ "number": "1", "totals": { "net": 2 } }));
    let refused = client.ask("schema-lsp/decode", "ask.py", json!({ "answer": r#"{"number": 1, "totals": []}"# }));
    assert_eq!(refused["errors"][0]["location"]["range"]["start"], position_of(MODELS, "number"));
}

#[test]
fn hover_is_on_fields_models_and_sites_and_nowhere_else() {
    let (_project, mut client) = invoice();
    let totals = hover(&mut client, "models.py", MODELS, "totals");
    assert!(totals.starts_with("**Refused by the provider.**") && totals.contains("The model gets"), "{totals}");
    assert!(hover(&mut client, "models.py", MODELS, "number").starts_with("**Enforced by the provider**"));
    assert!(hover(&mut client, "models.py", MODELS, "Invoice").contains("Limits: properties 4 of 5000"));
    assert!(hover(&mut client, "ask.py", ASK, "parse").starts_with("Sent by the OpenAI SDK"));
    assert_eq!(hover(&mut client, "models.py", MODELS, "pydantic"), "");
}

#[test]
fn what_was_not_read_is_said_and_never_copied() {
    let (_project, mut client) = opened("a.ts", ZOD);
    let contact = client.ask("schema-lsp/preview", "a.ts", json!({ "schema": "contact" }))["schemas"][0].take();
    assert_eq!(contact["schema"]["properties"]["mail"], json!({ "type": "string", "format": "email" }));
    assert_eq!(contact["unread"][0]["location"]["range"]["start"], position_of(ZOD, "about"));
    let form = client.ask("schema-lsp/preview", "a.ts", json!({ "schema": "form" }));
    assert_eq!(
        (&form["schemas"], &form["errors"][0]["location"]["range"]["start"]),
        (&json!([]), &position_of(ZOD, "makeField"))
    );
    for schema in ["contact", "form"] {
        let refusal = client.ask("schema-lsp/convert", "a.ts", json!({ "schema": schema }))["error"].take();
        assert!(refusal.as_str().unwrap().starts_with("this part is not known"));
    }
}

#[test]
fn the_cursor_picks_a_schema_by_its_site_or_its_model() {
    let (_project, mut client) = opened("a.ts", ZOD);
    for (needle, id) in [("import", "contact"), ("age:", "contact"), ("const Form", "form"), ("'contact'", "contact")] {
        let status = client.ask("schema-lsp/status", "a.ts", json!({ "position": position_of(ZOD, needle) }));
        assert_eq!(status["chosen"], id, "{needle}");
    }
}

#[test]
fn a_tool_is_picked_from_its_first_column_on_even_without_parameters() {
    let (_project, mut client) = opened("tools.json", TOOLS);
    let mut copy = |params: Value| {
        let mut params = params;
        params["as"] = "tool".into();
        let copied = client.ask("schema-lsp/convert", "tools.json", params);
        copied["text"].as_str().map_or(copied["error"].clone(), |text| serde_json::from_str(text).unwrap())
    };
    let at_line = |line: u32| json!({ "position": { "line": line, "character": 0 } });
    assert_eq!(
        [0, 1, 2, 4, 5].map(|line| copy(at_line(line))["name"].take()),
        ["first", "first", "ping", "last", "last"]
    );
    assert_eq!(copy(at_line(2))["parameters"]["properties"], json!({}));
    assert_eq!(copy(at_line(3)), "this tool takes free text, and so has no schema");
    assert_eq!(copy(json!({ "schema": "last", "position": { "line": 1, "character": 9 } }))["name"], "last");
    assert_eq!(copy(json!({ "schema": "gone" })), "the document has no schema `gone` any more");
    let lenses = client.ask("textDocument/codeLens", "tools.json", json!({}));
    assert_eq!(lenses[1]["command"]["arguments"][1], "last");
}

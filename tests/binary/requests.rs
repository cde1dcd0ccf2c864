//! Requests, tool lists, batch files and replies, through the command line.

use serde_json::{Value, json};

use crate::support::*;

fn closed(name: &str) -> Value {
    json!({ "type": "object", "properties": { name: { "type": "string" } }, "required": [name], "additionalProperties": false })
}

fn open() -> Value {
    json!({ "type": "object", "properties": { "a": { "type": "string" } }, "required": ["a"] })
}

fn batch_line(id: &str, schema: Value) -> String {
    let format = json!({ "type": "json_schema", "name": "n", "strict": true, "schema": schema });
    let body = json!({ "model": "m", "input": "i", "text": { "format": format } });
    format!("{}\n", json!({ "custom_id": id, "method": "POST", "url": "/v1/responses", "body": body }))
}

fn calling(name: &Value, arguments: Value) -> String {
    let call = json!({ "type": "function_call", "name": name, "call_id": "c", "arguments": arguments.to_string() });
    json!({ "status": "completed", "output": [call] }).to_string()
}

#[test]
fn a_fault_that_lines_repeat_is_reported_once_and_fixed_on_all() {
    let batch = |schema: Value| [batch_line("1", closed("a")), "\n".into(), batch_line("2", schema).repeat(7)].concat();
    let project = Project::new(&[("batch.jsonl", &batch(open()))]);
    assert_eq!(project.findings(".", "pointer"), ["/1/body/text/format/schema"]);
    project.run("--check --format concise").expect(1, "batch.jsonl:3:").expect(1, "(on 7 lines: 3, 4, 5, 6, 7, …)");
    project.run("--check --fix").expect(0, "nothing is refused");
    assert_eq!(project.read("batch.jsonl"), batch(closed("a")));
}

#[test]
fn a_lone_line_is_fixed_and_line_ends_stay() {
    for end in ["", "\r\n"] {
        let line = |schema| batch_line("1", schema).replace('\n', end);
        let project = Project::new(&[("batch.jsonl", &line(open()))]);
        project.run("--check --fix").expect(0, "nothing is refused");
        assert_eq!(project.read("batch.jsonl"), line(closed("a")));
    }
}

#[test]
fn a_suppression_holds_for_its_own_line_and_a_config_for_all() {
    let mut suppressed = open();
    suppressed["$comment"] = "schema-lsp: ignore open-object".into();
    let lines = |last| [suppressed.clone(), suppressed.clone(), last].map(|schema| batch_line("1", schema)).concat();
    let project = Project::new(&[("batch.jsonl", &lines(open()))]);
    assert_eq!(project.findings(".", "pointer"), ["/2/body/text/format/schema"]);
    project.run("--check --fix").expect(0, "nothing is refused");
    assert_eq!(project.read("batch.jsonl"), lines(closed("a")));

    let batch = batch_line("1", open()).repeat(2);
    let project = Project::new(&[("batch.jsonl", &batch), ("schema-lsp.toml", "[rules]\nopen-object = \"off\"\n")]);
    project.run("--check --fix").expect(0, "nothing is refused");
    assert_eq!(project.read("batch.jsonl"), batch);
}

#[test]
fn a_broken_line_hides_no_other_and_data_gets_nothing() {
    let batch = format!("{{\"custom_id\":\n{}", batch_line("2", open()));
    let project = Project::new(&[("batch.jsonl", &batch), ("log.jsonl", "{\"type\": \"number\"}\n{broken\n[1]\n")]);
    assert_eq!(project.rules("."), ["syntax-error", "open-object"]);
    assert_eq!(project.run("convert batch.jsonl").expect(1, "batch.jsonl:1:").stdout, "");
    project.run("--check --fix").expect(1, "batch.jsonl:1:");
    assert_eq!(project.read("batch.jsonl"), format!("{{\"custom_id\":\n{}", batch_line("2", closed("a"))));
}

#[test]
fn an_indented_request_is_one_fault_in_json_lines() {
    let indented = format!("{:#}", serde_json::from_str::<Value>(&batch_line("1", closed("a"))).unwrap());
    let project = Project::new(&[("batch.jsonl", &indented)]);
    project.run("--check batch.jsonl").expect(1, "runs over several lines").expect(1, "1 error,");
}

#[test]
fn a_batch_is_converted_line_by_line_and_its_output_decoded_by_id() {
    let project = Project::new(&[("batch.jsonl", &(batch_line("1", open()) + &batch_line("2", closed("b"))))]);
    assert_eq!(project.run("convert batch.jsonl").stdout, batch_line("1", closed("a")) + &batch_line("2", closed("b")));
    let output = [json!("2"), json!("1"), json!("3"), Value::Null].map(|id| {
        let body = json!({ "choices": [{ "message": { "content": r#"{"b": ""}"# } }] });
        format!("{}\n", json!({ "custom_id": id, "response": { "status_code": 200, "body": body } }))
    });
    let results = project.pipe("decode --schema batch.jsonl --response --lines", output.concat()).json_lines();
    assert_eq!(results[0]["value"], json!({ "b": "" }));
    for (result, cause) in
        results[1..].iter().zip(["lacks the required property", "no schema for the request `3`", "different schemas"])
    {
        assert!(result["errors"].to_string().contains(cause), "{result}");
    }
}

#[test]
fn a_listing_becomes_tools_that_decode_finds_again() {
    let long = "n".repeat(70);
    let names = ["admin.list", "admin_list", "admin/list", &format!("{long}1"), &format!("{long}2")];
    let tools =
        names.map(|name| json!({ "name": name, "description": "d", "inputSchema": closed(name), "annotations": {} }));
    let project = Project::new(&[("mcp.json", &json!({ "result": { "tools": tools } }).to_string())]);
    for (kind, fields) in [("tool", ""), ("chat-tool", "/function")] {
        let run = project.run(&format!("convert mcp.json --as {kind}")).expect(0, "no place for it: `annotations`");
        project.pipe("--check --deny-warnings -", &run.stdout).expect(0, "Checked 5 schemas");
        for (index, name) in names.into_iter().enumerate() {
            let tool = run.json()[index].pointer(fields).unwrap().clone();
            assert_eq!((tool["name"] == name, &tool["description"]), (name == "admin_list", &json!("d")));
            let reply = calling(&tool["name"], json!({ name: "x" }));
            let call = project.pipe("decode --schema mcp.json --response", reply).json()["calls"][0].take();
            assert_eq!(
                (call.get("source_name").unwrap_or(&call["name"]), &call["value"]),
                (&json!(name), &json!({ name: "x" }))
            );
        }
    }
}

#[test]
fn packaging_keeps_what_the_api_has_a_place_for() {
    let find =
        json!({ "type": "function", "name": "find", "strict": true, "parameters": closed("a"), "defer_loading": true });
    let tools =
        json!([{ "type": "web_search" }, { "type": "namespace", "name": "crm", "description": "d", "tools": [find] }]);
    let project = Project::new(&[("tools.json", &tools.to_string())]);
    assert_eq!(project.run("convert tools.json --as tool").json(), tools);
    assert_eq!(project.run("convert tools.json --as tool --name crm.find").json()["defer_loading"], true);
    assert_eq!(
        project.run("convert tools.json --as chat-tool").expect(0, "the tool `web_search`, `defer_loading`").json(),
        json!([{ "type": "function", "function": { "name": "crm_find", "strict": true, "parameters": closed("a") } }])
    );
    project
        .pipe("decode --schema tools.json --response", calling(&json!("crm_find"), json!({ "a": "" })))
        .expect(0, "crm.find");
}

#[test]
fn a_bare_source_decodes_the_calls_to_its_tool() {
    let project = Project::new(&[("lookup.json", CLEAN)]);
    for option in ["", "--name find.it"] {
        let name = project.run(&format!("convert lookup.json --as tool {option}")).json()["name"].take();
        let run = project
            .pipe(&format!("decode --schema lookup.json --response {option}"), calling(&name, json!({ "a": "x" })));
        assert_eq!(run.json()["calls"][0]["value"], json!({ "a": "x" }));
    }
    project
        .pipe("decode --schema lookup.json --response", calling(&json!("other"), json!({})))
        .expect(5, "with --name");
}

#[test]
fn every_command_refuses_what_is_no_schema() {
    let project = Project::new(&[("api.yaml", "openapi: 3.1.0\npaths: {}\n")]);
    for command in ["convert", "convert --as tool", "preview", "decode --schema", "encode --schema"] {
        let run =
            project.run(&format!("{command} api.yaml")).expect(2, "api.yaml is an OpenAPI description, not a schema");
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn what_cannot_be_converted_or_is_no_document_of_ours_does_not_pass() {
    let format = format!(r#"{{"type": "json_schema", "json_schema": {OPEN}}}"#);
    let request = format!(r#"{{"model": "gpt-5", "messages": [], "response_format": {format}}}"#);
    let project = Project::new(&[("a.json", &request), ("list.json", &format!("[{request}, {request}]"))]);
    project.run("convert a.json").expect(1, "holds the schema itself");
    project.run("--check list.json").expect(2, "a list of requests");
}

#[test]
fn a_call_is_not_decoded_by_one_of_two_tools_with_its_name() {
    let tools = format!("[{}, {}]", strict_tool("f", CLEAN), strict_tool("f", &closed("b").to_string()));
    let reply = calling(&json!("f"), json!({ "a": "x" }));
    Project::new(&[("a.json", &tools)]).pipe("decode --schema a.json --response", reply).expect(1, "different schemas");
}

#[test]
fn a_fix_or_an_advice_never_loses_a_field() {
    let tool = format!(
        r#"{{"type": "function", "description": "x", "function": {{"name": "f", "description": "y", "parameters": {CLEAN}}}}}"#
    );
    let request = format!(r#"{{"model": "gpt-5", "input": "Hi", "tools": [{tool}]}}"#);
    let format =
        format!(r#"{{"type": "json_schema", "name": "a", "strict": true, "parameters": {CLEAN}, "$defs": {{}}}}"#);
    let with_format = format!(r#"{{"model": "gpt-5", "input": "Hi", "text": {{"format": {format}}}}}"#);
    let project = Project::new(&[("a.json", &request), ("b.json", &with_format)]);
    project.run("--check --fix a.json").expect(1, "is nested as for Chat Completions");
    assert_eq!(project.read("a.json"), request);
    project.run("--check b.json").expect(1, "put the schema in `schema`").expect(1, "`$defs`: move it into `schema`");
}

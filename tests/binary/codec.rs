//! `decode` and `encode`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::*;

const ANSWER: &str = r#"{"summary":"s","source":null,"tags":["a"],"scores":[{"0":"k","1":1}]}"#;
const VALUE: &str = r#"{"summary":"s","tags":["a"],"scores":{"k":1}}"#;

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn review() -> Project {
    Project::new(&[("a.json", REVIEW)])
}

#[test]
fn a_value_goes_there_and_back() {
    let project = review();
    assert_eq!(project.pipe("encode --schema a.json", VALUE).json(), parsed(ANSWER));
    assert_eq!(project.pipe("decode --schema a.json", format!("\u{feff}{ANSWER}\r\n")).json(), parsed(VALUE));
    let refused = project.pipe("decode --schema a.json", ANSWER.replace("[\"a\"]", "[\"a\",\"a\"]"));
    assert_eq!(refused.expect(1, "items are unique. (schema: #/properties/tags/uniqueItems)").stdout, "");
    project.pipe("decode --schema lost.json", ANSWER).expect(2, "cannot read lost.json");
}

#[test]
fn each_line_is_answered_as_it_arrives_and_a_bad_one_stops_nothing() {
    let project = review();
    let mut child = project.command("decode --schema a.json --lines").spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, status) in [
        (ANSWER.as_bytes(), "ok"),
        (b"\n{ broken", "invalid"),
        (b"\xff", "invalid"),
        (b"{}", "invalid"),
        (ANSWER.as_bytes(), "ok"),
    ] {
        input.write_all(&[line, b"\n"].concat()).unwrap();
        assert_eq!(parsed(&output.next().unwrap().unwrap())["status"], status);
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn each_kind_of_reply_has_its_own_status() {
    let response = |status: &str, content: Value| json!({ "object": "response", "status": status, "error": null, "output": [{ "type": "reasoning", "summary": [] }, { "type": "message", "content": content }] });
    let text = |text: &str| json!([{ "type": "output_text", "text": text }]);
    let chat = |reason: &str, message: Value| json!({ "choices": [{ "finish_reason": reason, "message": message }] });
    let mut cut_short = response("incomplete", text("{"));
    cut_short["incomplete_details"] = json!({ "reason": "max_output_tokens" });
    let project = review();
    for (reply, exit, status, said) in [
        (response("completed", text(ANSWER)), 0, "ok", "\"k\": 1"),
        (chat("stop", json!({ "content": ANSWER, "refusal": null })), 0, "ok", "\"k\": 1"),
        (response("completed", text("{}")), 1, "invalid", "lacks the required property"),
        (response("completed", json!([{ "type": "refusal", "refusal": "Not that." }])), 3, "refusal", "Not that."),
        (chat("stop", json!({ "content": null, "refusal": "Not that." })), 3, "refusal", "Not that."),
        (cut_short, 4, "incomplete", "max_output_tokens"),
        (chat("content_filter", json!({ "content": "" })), 4, "incomplete", "content_filter"),
        (response("completed", json!([])), 5, "no_output", "no final text"),
        (json!({ "error": { "message": "Slow down." } }), 6, "api_error", "Slow down."),
        (response("completed", text("Sure!")), 7, "invalid_json", "not valid JSON"),
    ] {
        project.pipe("decode --schema a.json --response", reply.to_string()).expect(exit, said);
        let line = json!({ "custom_id": "row-1", "error": null, "response": { "status_code": 200, "body": reply } });
        let result = project.pipe("decode --schema a.json --response --lines", line.to_string()).json_lines().remove(0);
        assert_eq!((&result["status"], &result["custom_id"]), (&json!(status), &json!("row-1")));
    }
}

#[test]
fn a_valid_null_is_not_the_lack_of_an_answer() {
    let project = Project::new(&[("a.json", r#"{"type": ["string", "null"]}"#)]);
    let reply = json!({ "choices": [{ "finish_reason": "stop", "message": { "content": "{\"value\": null}" } }] });
    assert_eq!(
        project.pipe("decode --schema a.json --response --lines", reply.to_string()).stdout,
        "{\"status\":\"ok\",\"value\":null}\n"
    );
}

#[test]
fn each_call_is_decoded_with_the_tool_that_it_names() {
    let project = Project::new(&[(
        "tools.json",
        &format!("[{}, {}]", strict_tool("review", REVIEW), strict_tool("other", CLEAN)),
    )]);
    let call =
        |name: &str, id: &str| json!({ "type": "function_call", "name": name, "call_id": id, "arguments": ANSWER });
    let reply =
        json!({ "status": "completed", "output": [call("review", "c1"), call("other", "c2"), call("lost", "c3")] });
    let calls = project
        .pipe("decode --schema tools.json --response", reply.to_string())
        .expect(1, "no tool named `lost`")
        .json()["calls"]
        .take();
    assert_eq!(calls[0], json!({ "name": "review", "call_id": "c1", "status": "ok", "value": parsed(VALUE) }));
    assert_eq!(calls[1]["status"], "invalid");
    project.pipe("decode --schema tools.json", ANSWER).expect(2, "name one of `review`, `other` with --name");
    assert_eq!(project.pipe("decode --schema tools.json --name review", ANSWER).json(), parsed(VALUE));
}

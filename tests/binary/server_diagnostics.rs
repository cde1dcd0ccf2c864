//! Diagnostics over the protocol, and the server's life.

use serde_json::{Value, json};

use crate::support::*;

fn at(position: &Value, text: &str) -> Value {
    json!({ "range": { "start": position, "end": position }, "text": text })
}

#[test]
fn a_diagnostic_appears_clears_and_is_gone_on_close() {
    let project = Project::new(&[("a.json", REVIEW)]);
    let mut client = Client::start(&project, json!({}));
    let diagnostics = client.open("a.json", REVIEW);
    assert_eq!(codes(&diagnostics), REVIEW_RULES);
    assert_eq!(
        diagnostics[1]["relatedInformation"][0]["location"]["range"]["start"],
        position_of(REVIEW, "\"required\"")
    );
    assert_eq!(client.change("a.json", 2, json!({ "text": CLEAN })), json!([]));
    assert_eq!(codes(&client.change("a.json", 3, json!({ "text": OPEN }))), ["open-object"]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("a.json") } }));
    client.wait_for_codes("a.json", &[]);
}

#[test]
fn columns_are_counted_in_the_negotiated_encoding() {
    let text =
        r#"{"title": "😀", "type": "object", "additionalProperties": false, "properties": {"a": {"type": "string"}}}"#;
    for (offered, chosen, column) in [
        (json!(null), "utf-16", 80),
        (json!(["utf-8", "utf-16"]), "utf-8", 82),
        (json!(["other", "utf-32"]), "utf-32", 79),
    ] {
        let project = Project::new(&[]);
        let mut client = Client::start(&project, json!({ "general": { "positionEncodings": offered } }));
        assert_eq!(client.capabilities["positionEncoding"], chosen);
        assert_eq!(client.open("untitled:One", text)[0]["range"]["start"]["character"], column);
    }
}

#[test]
fn findings_keep_their_moved_places_while_the_text_is_broken() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", REVIEW);
    client.change("a.json", 2, at(&json!({ "line": 1, "character": 0 }), "\"unfinished\n"));
    let broken = client.change("a.json", 3, at(&json!({ "line": 5, "character": 0 }), "\n  "));
    assert_eq!((codes(&broken)[0], &codes(&broken)[1..]), ("syntax-error", &REVIEW_RULES[..]));
    assert_eq!(broken[2]["range"]["start"], json!({ "line": 6, "character": 6 }));
}

#[test]
fn other_json_gets_nothing_even_when_broken() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    for (name, text) in [
        ("package.json", OPEN),
        ("tsconfig.json", "{"),
        ("data.json", r#"{"$schema": "https://example.com/s", "type": "object", "properties": "#),
        ("[id].json", "[1]"),
    ] {
        assert_eq!(client.open(name, text), json!([]));
        assert_eq!(client.ask("textDocument/codeLens", name, json!({})), json!([]));
    }
}

#[test]
fn only_the_first_thousand_findings_are_shown() {
    let properties: Vec<String> = (0..1200).map(|index| format!(r#""p{index}": {{"type": "string"}}"#)).collect();
    let project = Project::new(&[]);
    let diagnostics = Client::start(&project, json!({}))
        .open("a.json", &format!(r#"{{"type": "object", "properties": {{{}}}}}"#, properties.join(",")));
    assert_eq!(codes(&diagnostics).len(), 1001);
    assert!(diagnostics[1000]["message"].as_str().unwrap().contains("first 1,000 of 1201"));
}

#[test]
fn exit_ends_the_process_while_its_input_is_open() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let project = Project::new(&[]);
        let mut client = Client::start(&project, json!({}));
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.send(json!({ "method": "exit" }));
        let _open_input = client.server.stdin.take();
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}

/// The client's own copy of a document, as lines of UTF-16 units with their line ends.
struct Mirror(String);

impl Mirror {
    fn offset(&self, line: usize, column: usize) -> usize {
        let mut start = 0;
        for _ in 0..line {
            let Some(end) = self.0[start..].find(['\r', '\n']) else { return self.0.len() };
            start += end + if self.0[start + end..].starts_with("\r\n") { 2 } else { 1 };
        }
        let mut units = 0;
        let fits = |c: &char| {
            units += c.len_utf16();
            units <= column && !matches!(c, '\r' | '\n')
        };
        start + self.0[start..].chars().take_while(fits).map(char::len_utf8).sum::<usize>()
    }
}

#[test]
fn ten_thousand_random_edits_end_like_a_fresh_open() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let (mut rng, mut mirror) = (fastrand::Rng::with_seed(7), Mirror(REVIEW.to_owned()));
    let resident_pages = |client: &Client| {
        std::fs::read_to_string(format!("/proc/{}/statm", client.server.id()))
            .map_or(0, |statm| statm.split(' ').nth(1).unwrap().parse().unwrap())
    };
    let mut early_pages: usize = 0;
    client.open("a.json", REVIEW);
    for version in 2..10_002 {
        let (line, column) = (rng.usize(..18), rng.usize(..70));
        let (end_line, end_column) = (line + usize::from(rng.usize(..20) == 0), column + rng.usize(..3));
        let text = ["😀", "\r\n", "\n", "\"", "é", "", " ", "\u{2028}"][rng.usize(..8)];
        let position = |line, character| json!({ "line": line, "character": character });
        mirror.0.replace_range(mirror.offset(line, column)..mirror.offset(end_line, end_column), text);
        client.edit("a.json", version, json!({ "range": { "start": position(line, column), "end": position(end_line, end_column) }, "text": text }));
        if version % 50 == 0 {
            let id = format!("hover-{version}");
            client.send(json!({ "id": id, "method": "textDocument/hover", "params": { "textDocument": { "uri": client.uri("a.json") }, "position": position(line, 999) } }));
            client.notify("$/cancelRequest", json!({ "id": id }));
        }
        if version % 500 == 0 {
            // The ranges of the edit that mends the text are right only if both sides agree on all of it.
            let lines = mirror
                .0
                .replace("\r\n", "\n")
                .split(['\r', '\n'])
                .map(|line| line.encode_utf16().count())
                .collect::<Vec<_>>();
            let whole = json!({ "start": position(0, 0), "end": position(lines.len() - 1, lines[lines.len() - 1]) });
            mirror.0 = REVIEW.replace("summary", &format!("😀{version}"));
            let mended = client.change("a.json", -version, json!({ "range": whole, "text": mirror.0 }));
            assert_eq!(mended.to_string(), client.open("b.json", &mirror.0).to_string().replace("b.json", "a.json"));
            early_pages = if version == 2000 { resident_pages(&client) } else { early_pages };
        }
    }
    assert!(resident_pages(&client) <= early_pages * 2, "memory grew from {early_pages} pages");
}

#[test]
fn a_slip_of_one_keystroke_keeps_a_schema_and_is_reported() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let bare = r#"{"type": "object", "properties": {"a": {"type": "string"}}}"#;
    let draft = "https://json-schema.org/draft/2020-12/schema";
    let tool = format!(r#"{{"type": "function", "name": "f", "parameters": {bare}}}"#);
    let nested = format!(r#"{{"type": "function", "function": {{"name": "f", "parameters": {bare}}}}}"#);
    let format = format!(r#"{{"type": "json_schema", "name": "f", "strict": true, "schema": {bare}}}"#);
    for (text, words) in [
        (bare.to_owned(), &["type", "object", "properties"][..]),
        (r#"{"type": "object", "properties": {}}"#.to_owned(), &["type", "object", "properties"]),
        (r#"{"type": "array", "items": {"type": "string"}}"#.to_owned(), &["array", "items"]),
        (r#"{"type": "string"}"#.to_owned(), &["type", "string"]),
        (bare.replacen('{', &format!(r#"{{"$schema": "{draft}", "#), 1), &["$schema", draft]),
        (tool.clone(), &["type", "function", "parameters", "object"]),
        (nested, &["type", "function", "parameters"]),
        (format!(r#"{{"tools": [{tool}]}}"#), &["tools", "type", "function"]),
        (format, &["type", "json_schema"]),
    ] {
        for word in words {
            let (middle, last) = (word.len() / 2, word.len() - 1);
            let replaced = format!("{}q{}", &word[..middle], &word[middle + 1..]);
            let capital = format!("{}{}", &word[..last], word[last..].to_uppercase());
            for slip in [&word[1..], &word[..last], &replaced, &capital, &format!("{word}q")] {
                let slipped = text.replacen(&format!("\"{word}\""), &format!("\"{slip}\""), 1);
                let before = client.open("a.json", &text);
                let after = client.change("a.json", 2, json!({ "text": slipped }));
                let is_new =
                    |found: &Value| before.as_array().unwrap().iter().all(|old| old["message"] != found["message"]);
                assert!(after.as_array().unwrap().iter().any(is_new), "{after} for {slipped}");
            }
        }
    }
}

#[test]
fn a_schema_that_other_data_replaces_goes_quiet() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    for data in [
        r#"{"name": "app", "version": "1.0.0", "type": "module"}"#,
        r#"{"type": "Feature", "properties": {"source": {"type": "string"}}, "geometry": null}"#,
        r#"{"type": "object", "id": 7, "x": 1, "y": 2}"#,
        r#"{"name": "form", "required": ["a"], "tool": "saw"}"#,
        r#"{"$schema": "https://example.com/config", "type": "object"}"#,
        r#"{"type": "string", "value": "hello"}"#,
        "[1, 2]",
        "{}",
    ] {
        client.open("a.json", OPEN);
        assert_eq!(client.change("a.json", 2, json!({ "text": data })), json!([]), "{data}");
    }
}

#[test]
fn a_near_miss_of_a_type_beside_real_properties_is_a_schema_from_the_start() {
    let with_type = |name: &str| format!(r#"{{"type": "{name}", "properties": {{"a": {{"type": "string"}}}}}}"#);
    let project = Project::new(&[
        ("a.json", &with_type("Object")),
        ("b.json", &with_type("bject")),
        ("feature.json", &with_type("Feature")),
        ("scene.json", r#"{"type": "Object", "properties": {"colour": "red"}}"#),
    ]);
    let mut files = project.findings("", "file");
    files.dedup();
    assert_eq!(files, ["a.json", "b.json"]);
    let shown = Client::start(&project, json!({})).open("b.json", &with_type("bject"));
    assert!(shown.to_string().contains("did you mean"), "{shown}");
}

#[test]
fn no_message_in_the_editor_names_a_command() {
    let project = Project::new(&[
        ("schema-lsp.toml", "[generate]\n'source.json' = 'a.json'\n'lines.jsonl' = 'b.json'"),
        ("source.json", OPEN),
        ("lines.jsonl", OPEN),
        ("inner/schema-lsp.toml", "[rules]\nqqq = 'off'"),
    ]);
    let mut client = Client::start(&project, json!({}));
    let mcp = format!(r#"[{{"name": "f", "inputSchema": {CLEAN}}}]"#);
    for (name, text) in [
        ("source.json", OPEN.to_owned()),
        ("lines.jsonl", OPEN.to_owned()),
        ("inner/a.json", CLEAN.to_owned()),
        ("c.json", CLEAN.replacen('{', r#"{"$comment": "schema-lsp: ignore qqq", "#, 1)),
        ("d.json", format!(r#"{{"model": "gpt-5", "messages": [], "response_format": {CLEAN}}}"#)),
        ("e.json", format!(r#"{{"model": "gpt-5", "messages": [], "tools": {mcp}}}"#)),
        ("f.json", format!(r#"{{"model": "gpt-5", "input": "", "tools": {mcp}}}"#)),
    ] {
        project.write(name, &text);
        let shown = client.open(name, &text);
        assert!(!codes(&shown).is_empty() && !shown.to_string().contains("`schema-lsp "), "{name}: {shown}");
    }
    project.run("--check source.json").expect(1, "run `schema-lsp --check --fix`");
}

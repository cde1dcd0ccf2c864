//! Requests, tool lists and replies.

use serde_json::{Value as Json, json};

use super::json;
use crate::invariants::{analyze, fixed};
use crate::{Format, Profile};
use schema_lsp_core::codec::CodecSet;
use schema_lsp_core::provider::Contents;
use schema_lsp_core::provider::sniff;
use schema_lsp_core::rules::Severity;
use schema_lsp_core::syntax::Document;

/// `CLOSED` passes in strict mode. `OPTIONAL` passes in any other, and `BAD` in none.
fn text(flow: &str) -> String {
    let flow = flow
        .replace(
            "CLOSED",
            "{type: object, properties: {a: {type: string}}, required: [a], additionalProperties: false}",
        )
        .replace("OPTIONAL", "{type: object, properties: {b: {type: string}}, additionalProperties: false}")
        .replace("BAD", "{type: object, properties: {c: {type: array}}, required: [c], additionalProperties: false}");
    json(&flow).to_string()
}

fn document(flow: &str) -> Document {
    Document::parse("source.json", text(flow), Format::Json).unwrap()
}

/// Each finding but the hints, as `rule pointer`, with `?` after a warning's rule.
#[track_caller]
fn check_findings(cases: &[(&str, &str)]) {
    for (flow, expected) in cases {
        crate::invariants::fixing(&text(flow), Profile::OPENAI);
        let found = crate::check(&text(flow), Format::Json, Profile::OPENAI).into_iter().filter_map(|finding| {
            let mark = if finding.severity == Severity::Warning { "?" } else { "" };
            (finding.severity != Severity::Hint).then(|| format!("{}{mark} {}", finding.rule, finding.pointer))
        });
        assert_eq!(found.collect::<Vec<_>>().join(", "), *expected, "in {flow}");
    }
}

#[track_caller]
fn check_conversions(cases: &[(&str, &str)]) {
    for (flow, expected) in cases {
        let converted = crate::convert(&text(flow), Format::Json, Profile::OPENAI).unwrap();
        assert_eq!(converted, serde_json::from_str::<Json>(&text(expected)).unwrap(), "in {flow}");
    }
}

fn decoded(source: &str, reply: Json) -> Json {
    let codecs = CodecSet::compile(&document(source).into(), Profile::OPENAI, None).ok().unwrap();
    json!(codecs.decode_reply(&reply.to_string()))
}

fn response(output: &[Json]) -> Json {
    json!({ "object": "response", "status": "completed", "output": output })
}

fn message(phase: Option<&str>, text: &str) -> Json {
    json!({ "type": "message", "phase": phase, "content": [{ "type": "output_text", "text": text }] })
}

fn call(namespace: Option<&str>, name: &str, arguments: &str) -> Json {
    json!({ "type": "function_call", "call_id": "c", "namespace": namespace, "name": name, "arguments": arguments })
}

#[test]
fn tools_are_found_wherever_the_sdk_takes_them() {
    let (flat, nested) =
        ("{type: function, name: f, parameters: BAD}", "{type: function, function: {name: f, parameters: BAD}}");
    let space = format!("{{type: namespace, name: n, description: d, tools: [{flat}]}}");
    let item = |item: &str| format!("{{model: m, input: [{{role: user, content: hi}}, {item}]}}");
    for (flow, place) in [
        (format!("{{model: m, input: i, tools: [{space}]}}"), "/tools/0/tools/0"),
        (space.clone(), "/tools/0"),
        (item(&format!("{{type: additional_tools, role: developer, tools: [{flat}]}}")), "/input/1/tools/0"),
        (item(&format!("{{type: tool_search_output, tools: [{space}]}}")), "/input/1/tools/0/tools/0"),
        (item(&format!("{{type: configuration_update, tools: {{add: [{flat}]}}}}")), "/input/1/tools/add/0"),
        (format!("{{items: [{{type: additional_tools, tools: [{flat}]}}]}}"), "/items/0/tools/0"),
        ("{model: m, input: i, tools: [{type: tool_search, execution: client, parameters: BAD}]}".into(), "/tools/0"),
        (format!("{{type: session.update, session: {{tools: [{flat}]}}}}"), "/session/tools/0"),
        (format!("{{session: {{type: realtime, tools: [{flat}]}}}}"), "/session/tools/0"),
        (format!("{{type: response.create, response: {{tools: [{flat}]}}}}"), "/response/tools/0"),
        (format!("{{type: response.create, model: m, tools: [{flat}]}}"), "/tools/0"),
        (
            format!("{{session: {{delegation: {{responses: {{tools: [{flat}]}}}}}}}}"),
            "/session/delegation/responses/tools/0",
        ),
        ("{model: m, messages: [], functions: [{name: f, parameters: BAD}]}".into(), "/functions/0"),
        (format!("{{assistant_id: a, tools: [{nested}]}}"), "/tools/0/function"),
        (format!("{{input: {{messages: [], tools: [{nested}]}}, preferred_output: []}}"), "/input/tools/0/function"),
        (
            format!("{{data_source: {{type: responses, sampling_params: {{tools: [{flat}]}}}}}}"),
            "/data_source/sampling_params/tools/0",
        ),
        (format!("{{input: i, agent: {{model: gpt-5, tools: [{flat}]}}}}"), "/agent/tools/0"),
    ] {
        check_findings(&[(&flow, &format!("missing-items {place}/parameters/properties/c"))]);
        assert!(!Contents::of(&document(&flow).main, false).is_empty(), "a walk passes over {flow}");
    }
}

#[test]
fn a_wrong_envelope_is_reported_in_the_words_of_its_own_api() {
    const FIELDS: &str = "name: a, strict: true, schema: CLOSED";
    let chat = |more: &str| format!("{{model: gpt-5, messages: [], {more}}}");
    let responses = |more: &str| format!("{{model: gpt-5, input: i, {more}}}");
    for (flow, wording) in [
        (
            responses(&format!("response_format: {{type: json_schema, json_schema: {{{FIELDS}}}}}")),
            "Unsupported parameter: 'response_format'. In the Responses API, this parameter has moved to 'text.format'",
        ),
        (responses(&format!("text: {{format: {{{FIELDS}}}}}")), "Missing required parameter: 'text.format.type'"),
        (
            responses(&format!("text: {{format: {{type: json_schema, {FIELDS}, z: 1}}}}")),
            "Unknown parameter: 'text.format.z'",
        ),
        (
            responses("tools: [{type: web_search}, {name: f, strict: true, parameters: CLOSED}]"),
            "Missing required parameter: 'tools[1].type'",
        ),
        (responses("tools: [{type: function, function: {name: f}}]"), "Missing required parameter: 'tools[0].name'"),
        (responses("tools: [{name: f, inputSchema: CLOSED}]"), "Missing required parameter: 'tools[0].type'"),
        (
            responses("tools: [{type: namespace, name: a.b, description: d, tools: []}]"),
            "Invalid 'tools[0].name': string does not match pattern",
        ),
        (chat("tools: [{type: function, name: f}]"), "Missing required parameter: 'tools[0].function'"),
        (chat("tools: [{type: custom, name: f}]"), "Missing required parameter: 'tools[0].custom'"),
        (chat("tools: [{function: {name: f}}]"), "Missing required parameter: 'tools[0].type'"),
        (chat("functions: [{name: a b}]"), "Invalid 'functions[0].name': string does not match pattern"),
        (chat("response_format: {type: json_schema}"), "Missing required parameter: 'response_format.json_schema'"),
        (
            chat("response_format: {type: json_schema, json_schema: {name: a}}"),
            "Missing required parameter: 'response_format.json_schema.schema'",
        ),
        (chat("response_format: {type: json_object, schema: CLOSED}"), "Unknown parameter: 'response_format.schema'"),
        (
            chat("response_format: {type: json_schema, strict: true, json_schema: {name: a, schema: CLOSED}}"),
            "Unknown parameter: 'response_format.strict'",
        ),
        (
            "{type: realtime, tools: [{type: function, name: f, strict: true, parameters: OPTIONAL}]}".into(),
            "Unknown parameter: 'session.tools[0].strict'",
        ),
    ] {
        let findings = analyze(&text(&flow), Profile::OPENAI).findings;
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).map(|finding| {
            let mut said = String::new();
            finding.append_api_error(&mut said);
            said
        });
        assert_eq!(errors.collect::<Vec<_>>(), [wording], "in {flow}");
    }
}

#[test]
fn other_mistakes_in_envelopes() {
    check_findings(&[
        ("{messages: [], text: {format: {type: json_object}}}", "wrong-envelope /text"),
        ("{model: gpt-5, messages: [], response_format: CLOSED}", "wrong-envelope /response_format/type"),
        ("{model: gpt-5, messages: [], response_format: json_object}", "wrong-envelope /response_format"),
        ("{model: gpt-5, input: i, text: {type: json_schema, name: a, schema: CLOSED}}", "wrong-envelope /text"),
        ("{model: gpt-5, input: i, tools: {type: function, name: f}}", "wrong-envelope /tools"),
        ("{name: a, strict: true, schema: CLOSED, version: 1}", "wrong-envelope /version"),
        ("{type: function, name: a.b}", "invalid-name /name"),
        (
            "{messages: [], response_format: {type: json_schema, json_schema: CLOSED}}",
            "wrong-envelope /response_format/json_schema",
        ),
        ("{messages: [], tools: [{type: namespace, name: n, tools: []}]}", "wrong-envelope /tools/0"),
        ("{model: m, input: i, functions: [{name: f, parameters: CLOSED}]}", "wrong-envelope /functions"),
        (
            "{messages: [], functions: [{name: f, strict: true, parameters: OPTIONAL}]}",
            "wrong-envelope? /functions/0/strict",
        ),
        (
            "{type: function, function: {name: f, strict: true, input_schema: CLOSED}}",
            "wrong-envelope? /function/input_schema",
        ),
        ("{type: function, function: {name: f, strict: true}}", "missing-parameters? /function/strict"),
        ("{type: function, function: {name: python}}", "reserved-name? /function/name"),
        ("{type: function, name: f, parameters: OPTIONAL}", "strict-omitted? /name"),
    ]);
}

#[test]
fn a_right_envelope_gets_nothing() {
    for flow in [
        "{type: function, name: f, parameters: CLOSED}",
        "{type: function, function: {name: f, parameters: OPTIONAL}}",
        "[{name: f, parameters: OPTIONAL}]",
        "{type: realtime, tools: [{type: function, name: f, parameters: OPTIONAL}]}",
        "{model: gpt-5, name: agent, text: {format: {type: json_schema, schema: OPTIONAL}}}",
        "{model: gpt-5, input: i, response_format: null, text: {format: {type: text}}, tools: [{type: custom, name: f}]}",
        "{model: tts-1, input: i, response_format: mp3}",
        "{model: claude-x, messages: [], tools: [{name: f, parameters: OPTIONAL}]}",
    ] {
        check_findings(&[(flow, "")]);
    }
}

#[test]
fn convert_mends_envelopes_and_adds_strict_only_where_it_exists() {
    const FIELDS: &str = "name: a, strict: true, schema: CLOSED";
    let legacy = "{messages: [], functions: [{name: f, parameters: CLOSED}]}";
    let search = "[{type: tool_search, execution: client, parameters: CLOSED}]";
    check_conversions(&[
        (legacy, legacy),
        (search, search),
        (
            "{type: realtime, tools: [{type: function, function: {name: f, strict: true, parameters: CLOSED}}]}",
            "{type: realtime, tools: [{type: function, name: f, parameters: CLOSED}]}",
        ),
        (
            "{model: m, input: i, text: {verbosity: low}, response_format: {json_schema: {name: a, schema: CLOSED}}}",
            &format!("{{model: m, input: i, text: {{verbosity: low, format: {{type: json_schema, {FIELDS}}}}}}}"),
        ),
        (
            "{messages: [], text: {format: {type: json_schema, name: a, schema: CLOSED}}}",
            &format!("{{messages: [], response_format: {{type: json_schema, json_schema: {{{FIELDS}}}}}}}"),
        ),
        (
            "{messages: [], tools: [{name: f, parameters: CLOSED}, {type: function, name: g, strict: true}]}",
            "{messages: [], tools: [{type: function, function: {name: f, strict: true, parameters: CLOSED}}, \
             {type: function, function: {name: g, strict: true, \
             parameters: {type: object, properties: {}, required: [], additionalProperties: false}}}]}",
        ),
    ]);
}

#[test]
fn a_safe_fix_mends_an_envelope_that_has_no_schema() {
    let before = analyze(&text("{type: function, function: {name: f, strict: true}}"), Profile::OPENAI);
    assert_eq!((before.findings.len(), fixed(&before, &before.safe_fixes()).findings.len()), (1, 0));
}

#[test]
fn a_walk_passes_over_replies_and_requests_for_others() {
    for flow in [
        "{object: response, status: completed, output: [], tools: [{type: function, name: f, parameters: BAD}]}",
        "{type: response.completed, response: {tools: [{type: function, name: f, parameters: BAD}]}}",
        "{type: session.updated, session: {type: realtime, tools: [{type: function, name: f, parameters: BAD}]}}",
        "{status: 200, body: {object: response, text: {format: {type: json_schema, name: a, schema: BAD}}}}",
        "{model: m, messages: [], tools: [{name: f, input_schema: BAD}, {type: custom, name: g, input_schema: BAD}]}",
        "{model: anthropic/claude-x, messages: [], tools: [{type: function, function: {name: f, parameters: BAD}}]}",
        "{model: m, messages: [], keep_alive: 1, tools: [{type: function, function: {name: f, parameters: BAD}}]}",
        "{contents: [], tools: [{functionDeclarations: [{name: f, parameters: BAD}]}]}",
        "[{type: function, name: transfer, inputs: []}]",
        "[{type: function, name: Math.abs}]",
        "{messages: [], response_format: BAD}",
    ] {
        assert!(Contents::of(&document(flow).main, false).is_empty(), "{flow}");
    }
}

#[test]
fn what_is_no_schema_is_refused_as_what_it_is() {
    for (flow, kind) in [
        ("{openapi: 3.1.0, info: {}, paths: {}}", "OpenAPI"),
        ("{swagger: 2.0, definitions: {A: CLOSED}}", "Swagger"),
        ("{asyncapi: 3.0.0}", "AsyncAPI"),
        ("{name: a, version: 1.0.0, description: d, type: module, dependencies: {b: ^1}}", "package manifest"),
        ("{dependencies: {b: ^1}}", "package manifest"),
        ("{compilerOptions: {strict: true}}", "TypeScript"),
        ("{apiVersion: v1, kind: Secret, type: Opaque}", "Kubernetes"),
        ("{name: ci, on: push, jobs: {}}", "workflow"),
        ("{$schema: ./other.json, title: a}", "follows another schema"),
        ("{id: r, object: response, output: [], tools: []}", "reply"),
        ("{model: m, messages: [], tools: [{name: f, input_schema: CLOSED}]}", "Anthropic"),
        ("{type: Feature, geometry: null, properties: {name: a}}", "data"),
        ("{items: [{sku: 1}], total: 1}", "data"),
        ("[{sku: 1}]", "list"),
    ] {
        let refusals = [
            crate::convert(&text(flow), Format::Json, Profile::OPENAI).err(),
            crate::Codec::new(&text(flow), Format::Json, Profile::OPENAI).err(),
        ];
        for refusal in refusals.map(|refusal| refusal.expect(flow).to_string()) {
            assert!(refusal.contains(kind), "{refusal} for {flow}");
        }
    }
    for flow in [
        "{}",
        "true",
        "{title: a, description: b, x-note: c}",
        "{type: objet}",
        "{pattern: a, errorMessage: b}",
        "{crop: string, yield: number}",
        "{Crop: CLOSED}",
        "{name: a, version: 1, author: b, properties: {c: {}}}",
        "{$schema: 'https://example.org/meta', self: {}, type: object}",
        "{model: m, input: i}",
    ] {
        assert_eq!(sniff::other_kind(&document(flow).main.root, Format::Json), None, "{flow}");
    }
}

#[test]
fn the_answer_is_the_first_final_text() {
    let (first, second) = (r#"{"a": "first"}"#, r#"{"a": "second"}"#);
    let parts = |one: &str, other: &str| json!({ "type": "message", "content": [{ "type": "output_text", "text": one }, { "type": "output_text", "text": other }] });
    for output in [
        vec![message(Some("final_answer"), first), message(Some("progress"), second)],
        vec![message(Some("commentary"), second), message(None, first)],
        vec![message(None, first), message(None, second)],
        vec![message(None, " "), message(None, first), message(Some("final_answer"), "")],
        vec![message(None, "Let me see."), message(None, first)],
        vec![parts(first, second)],
        vec![parts(&first[..4], &first[4..])],
    ] {
        assert_eq!(
            decoded("CLOSED", response(&output)),
            json!({ "status": "ok", "value": { "a": "first" } }),
            "{output:?}"
        );
    }
    assert_eq!(decoded("CLOSED", response(&[message(Some("progress"), first)]))["status"], "no_output");
}

#[test]
fn a_call_is_matched_by_namespace_and_name() {
    let tools = "[{type: function, name: f, parameters: CLOSED}, \
                 {type: namespace, name: n, description: d, tools: [{type: function, name: f, parameters: OPTIONAL}]}]";
    let first_call = |call| decoded(tools, response(&[call]))["calls"][0].take();
    assert_eq!(
        first_call(call(Some("n"), "f", r#"{"b": null}"#)),
        json!({ "namespace": "n", "name": "f", "call_id": "c", "status": "ok", "value": {} })
    );
    for namespace in [None, Some("f")] {
        assert_eq!(first_call(call(namespace, "f", r#"{"a": ""}"#))["value"], json!({ "a": "" }));
    }
    assert_eq!(first_call(call(Some("m"), "f", "{}"))["errors"][0]["message"], "There is no tool named `f` in `m`.");
}

#[test]
fn a_later_input_item_overrides_the_format() {
    let request = "{model: m, input: [{type: configuration_update, text: {format: {type: json_schema, name: b, schema: OPTIONAL}}}], \
                   text: {format: {type: json_schema, name: a, schema: CLOSED}}}";
    assert_eq!(decoded(request, response(&[message(None, r#"{"b": null}"#)]))["value"], json!({}));
}

#[test]
fn empty_arguments_are_an_empty_object() {
    let tools = "[{type: function, function: {name: none}}, {name: optional, parameters: OPTIONAL}, {name: needs, parameters: CLOSED}]";
    let calls =
        decoded(tools, response(&["none", "optional", "needs"].map(|name| call(None, name, ""))))["calls"].take();
    assert_eq!(
        [&calls[0]["value"], &calls[1]["value"], &calls[2]["status"]],
        [&json!({}), &json!({}), &json!("invalid")]
    );
    let mut cut_short = call(None, "none", "");
    cut_short["status"] = "incomplete".into();
    assert_eq!(decoded(tools, response(&[cut_short]))["status"], "incomplete");
}

#[test]
fn custom_calls_are_listed_with_their_text() {
    let listed = json!({ "status": "ok", "calls": [{ "type": "custom", "name": "sql", "call_id": "c", "status": "ok", "value": "SELECT 1" }] });
    let in_chat = json!({ "type": "custom", "id": "c", "custom": { "name": "sql", "input": "SELECT 1" } });
    for reply in [
        response(&[json!({ "type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "SELECT 1" })]),
        json!({ "choices": [{ "message": { "tool_calls": [in_chat] } }] }),
    ] {
        assert_eq!(decoded("{model: m, input: i, tools: [{type: custom, name: sql}]}", reply), listed);
    }
}

#[test]
fn a_tool_is_chosen_by_its_name_and_in_its_apis_shape() {
    let flat = "{type: function, name: f, strict: true, parameters: CLOSED}";
    let responses = |choice: &str| format!("{{model: gpt-5, input: x, tools: [{flat}], tool_choice: {choice}}}");
    let nested = "{type: function, function: {name: f, strict: true, parameters: CLOSED}}";
    let chat = |choice: &str| format!("{{model: gpt-5, messages: [], tools: [{nested}], tool_choice: {choice}}}");
    check_findings(&[
        (&responses("{type: function, name: f}"), ""),
        (&responses("required"), ""),
        (&responses("{type: function, function: {name: f}}"), "wrong-envelope /tool_choice"),
        (&responses("{type: function, name: g}"), "wrong-envelope? /tool_choice/name"),
        (&chat("{type: function, function: {name: f}}"), ""),
        (&chat("{type: function, name: f}"), "wrong-envelope /tool_choice"),
        (
            "{input: x, response_format: {type: json_schema, json_schema: {name: a, strict: true, schema: CLOSED}}}",
            "wrong-envelope /response_format",
        ),
    ]);
}

//! Code actions.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_finding_offers_its_fix_its_alternatives_and_the_larger_ones() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", REVIEW);
    let mut titles = |needle| {
        client
            .actions("a.json", &position_of(REVIEW, needle), json!({}))
            .iter()
            .map(|action| action["title"].clone())
            .collect::<Vec<_>>()
    };
    let whole = "Make the whole schema compatible (changes the answer's shape, drops 2 checks)";
    assert_eq!(
        titles("\"source\""),
        [
            "Make it required and nullable (null stands for absence)",
            "Make it required, without allowing null",
            "Apply all safe fixes (null stands for absence)",
            whole,
            "Ignore `optional-property` in all of `source`"
        ]
    );
    assert_eq!(
        titles("\"uniqueItems\"")[..2],
        [
            "Move it into the description (drops a check)",
            "Keep this file as the source and generate the provider schema"
        ]
    );
}

#[test]
fn each_action_does_what_its_title_says() {
    let text = r#"{"type": "object", "properties": {"a": {"type": "string", "maxlength": 1}, "b": {"type": "array"}}}"#;
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    for (title, needle, left) in [
        (
            "Make it required and nullable",
            "\"a\"",
            &["open-object", "misspelt-keyword", "optional-property", "missing-items"][..],
        ),
        ("Fix all 2 `optional-property`", "\"a\"", &["open-object", "misspelt-keyword", "missing-items"]),
        (
            "Change it to `maxLength`",
            "\"maxlength",
            &["open-object", "optional-property", "optional-property", "missing-items"],
        ),
        (
            "Ignore `missing-items`",
            "\"b\"",
            &["open-object", "optional-property", "misspelt-keyword", "optional-property"],
        ),
        ("Apply all safe fixes", "\"a\"", &["misspelt-keyword", "missing-items"]),
        ("Make the whole schema compatible", "\"a\"", &["misspelt-keyword"]),
    ] {
        for name in ["a.json", "a.jsonc"] {
            client.open(name, text);
            let fixed = apply_edit(text, &client.action(name, &position_of(text, needle), title));
            assert_eq!(codes(&client.change(name, 2, json!({ "text": fixed }))), left, "{title}: {fixed}");
        }
    }
}

#[test]
fn an_edit_is_resolved_late_and_never_for_a_stale_version() {
    let project = Project::new(&[]);
    let capabilities = json!({ "textDocument": { "codeAction": { "resolveSupport": { "properties": ["edit"] } } }, "workspace": { "workspaceEdit": { "documentChanges": true } } });
    let mut client = Client::start(&project, capabilities);
    client.open("a.json", OPEN);
    let action = client.action("a.json", &position_of(OPEN, "{"), "Add");
    assert_eq!(action.get("edit"), None);
    let resolved = client.request("codeAction/resolve", action.clone());
    assert_eq!(
        (apply_edit(OPEN, &resolved), &resolved["edit"]["documentChanges"][0]["textDocument"]["version"]),
        (CLEAN.to_owned(), &json!(1))
    );
    client.change("a.json", 2, json!({ "text": format!(" {OPEN}") }));
    assert_eq!(client.call("codeAction/resolve", action)["error"]["code"], -32801);
}

#[test]
fn saving_fixes_only_what_is_opted_in() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "schema-lsp": { "fix": ["ours/**"] } } }));
    let tool = strict_tool("f", OPEN);
    for (name, text, trigger, offered) in
        [("any.json", OPEN, 2, 0), ("any.json", OPEN, 1, 1), ("ours/a.json", OPEN, 2, 1), ("tool.json", &tool, 2, 1)]
    {
        client.open(name, text);
        assert_eq!(
            client
                .actions(name, &position_of(text, "{"), json!({ "only": ["source.fixAll"], "triggerKind": trigger }))
                .len(),
            offered,
            "{name}"
        );
    }
}

#[test]
fn an_action_is_titled_by_what_it_really_does_and_one_that_does_nothing_is_not_offered() {
    let project =
        Project::new(&[("tags.json", r#"{"type": "array", "items": {"type": "string"}, "uniqueItems": true}"#)]);
    let mut client = Client::start(&project, json!({}));
    let mut titles = |name: &str, text: &str, needle: &str| -> Vec<String> {
        client.open(name, text);
        let actions = client.actions(name, &position_of(text, needle), json!({}));
        actions.iter().map(|action| action["title"].as_str().unwrap().to_owned()).collect()
    };
    let part = |pattern: &str| OPEN.replace(r#""string""#, &format!(r#""string", "pattern": "{pattern}""#));
    let joined = holding(&format!(r##"{{"allOf": [{{"$ref": "#/$defs/A"}}, {}]}}"##, part("b+")));
    let joined = joined.replacen('{', &format!(r#"{{"$defs": {{"A": {}}}, "#, part("a+")), 1);
    assert_eq!(
        titles("a.json", &joined, "\"A\"")[0],
        "Add `\"additionalProperties\": false`, after merging what else describes the value (drops a check)"
    );
    let linking = titles("b.json", &holding(r#"{"$ref": "tags.json"}"#), "\"$ref\"");
    assert!(linking.contains(&"Make the whole schema compatible (drops a check)".to_owned()), "{linking:?}");
    let never = titles("c.json", &CLEAN.replace(r#"["a"]"#, r#"["a", "gone"]"#), "\"gone\"");
    assert!(
        never.iter().all(|title| !title.starts_with("Drop the object") && !title.starts_with("Make the whole")),
        "{never:?}"
    );
}

/// The title of the action that starts with `start`, and the codes of the findings that it leaves.
fn outcome(text: &str, needle: &str, start: &str) -> (String, Vec<String>) {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    client.open("a.json", text);
    let action = client.action("a.json", &position_of(text, needle), start);
    let left = client.change("a.json", 2, json!({ "text": apply_edit(text, &action) }));
    (action["title"].as_str().unwrap().to_owned(), codes(&left).iter().map(ToString::to_string).collect())
}

#[test]
fn a_finding_under_a_key_that_is_no_keyword_has_its_fix() {
    let list = r#"{"type": "array", "items": {"allOf": [{"type": "string"}]}, "uniqueItems": true}"#;
    let text = holding(r##"{"$ref": "#/x/T"}"##).replacen('{', &format!(r#"{{"x": {{"T": {list}}}, "#), 1);
    let (title, left) = outcome(&text, "\"allOf\"", "Merge the members");
    assert_eq!(title, "Merge the members of `allOf`, with the fix for `ref-target`");
    assert_eq!(left, ["unsupported-keyword"]);
    assert_eq!(outcome(&text, "\"uniqueItems\"", "Move it into").1, ["all-of"]);
}

#[test]
fn fixing_all_of_a_rule_counts_what_it_fixes() {
    // A root that no value satisfies is left as it is.
    let never = CLEAN.replace(r#"["a"]"#, r#"["a", "gone"]"#);
    let open = OPEN.replace(r#"["a"]"#, r#"["a", "more"]"#);
    let (title, left) =
        outcome(&format!("[{}, {}]", strict_tool("f", &never), strict_tool("g", &open)), "\"more\"", "Fix ");
    assert!(title.starts_with("Fix 1 of 2 `undeclared-required` findings"), "{title}");
    assert_eq!(left, ["undeclared-required", "open-object"]);
}

#[test]
fn a_title_names_the_other_rules_whose_fixes_come_along() {
    let text = OPEN.replacen('{', r#"{"dependentRequired": {"a": ["b"]}, "#, 1);
    assert_eq!(
        outcome(&text, "{", "Add").0,
        "Add `\"additionalProperties\": false`, with the fixes for `missing-type` and `optional-property` \
         (changes the answer's shape, drops a check)"
    );
}

#[test]
fn a_title_says_when_the_file_grows_many_times_over() {
    let properties: serde_json::Map<_, _> = (0..10).map(|n| (format!("p{n}"), json!({ "type": "string" }))).collect();
    let long = json!({ "type": "string", "description": "Words. ".repeat(1000) });
    let parts = json!([{ "type": "object", "properties": properties }, { "additionalProperties": long }]);
    let text = holding(&json!({ "allOf": parts }).to_string());
    assert_eq!(
        outcome(&text, "\"allOf\"", "Merge the members").0,
        "Merge the members of `allOf` (makes the file 10 times as large)"
    );
}

#[test]
fn the_outcome_of_a_whole_file_fix_is_kept_for_one_version_only() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let start = json!({ "line": 0, "character": 0 });
    client.open("a.json", OPEN);
    for _ in 0..2 {
        assert_eq!(apply_edit(OPEN, &client.action("a.json", &start, "Make the whole")), CLEAN);
    }
    let renamed = |text: &str| text.replace("\"a\"", "\"other\"");
    client.change("a.json", 2, json!({ "text": renamed(OPEN) }));
    assert_eq!(apply_edit(&renamed(OPEN), &client.action("a.json", &start, "Make the whole")), renamed(CLEAN));
}

fn titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[test]
fn the_likely_intent_comes_first_and_nothing_else_is_preferred() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let leftover = CLEAN.replace(r#"["a"]"#, r#"["a", "gone"]"#);
    let misspelt = CLEAN.replace(r#""a":"#, r#""name":"#).replace(r#"["a"]"#, r#"["nmae"]"#);
    let union = r#"{"anyOf": [{"type": "string"}, {"type": "null"}], "type":  "string"}"#;
    for (text, needle, first, mended) in [
        (leftover.clone(), "\"gone", "Remove it from `required`", Some(CLEAN.to_owned())),
        (holding(&leftover), "\"gone", "Remove it from `required`", Some(holding(CLEAN))),
        (holding(&leftover).replace(r#"["a"]"#, "[]"), "\"gone", "Remove it from `required`", None),
        (OPEN.replace(r#"["a"]"#, r#"["a", "gone"]"#), "\"gone", "Remove it from `required`", Some(OPEN.to_owned())),
        (misspelt.clone(), "\"nmae", "Change it to `name`", Some(misspelt.replace("nmae", "name"))),
        (misspelt.clone(), "\"name", "Change `nmae` to `name`", Some(misspelt.replace("nmae", "name"))),
        (holding(r#"{"type": "string", "enum": ["x", 7]}"#), "7", "Widen the type", None),
        (holding(r#"{"type": "string", "const": 7}"#), "7", "Widen the type", None),
        (holding(r#"{"type": "string", "enum": ["x", "long"], "maxLength": 1}"#), "\"long", "Remove the value", None),
        (holding(union), "\"type\":  ", "Remove `type`", None),
        (CLEAN.replace("false", "true"), "\"additional", "Allow only the declared", Some(CLEAN.to_owned())),
        (CLEAN.replace("required", "requried"), "\"a\"", "Change `requried` to `required`", Some(CLEAN.to_owned())),
        (holding(r#"{"tpye": "string"}"#), "\"a\"", "Change `tpye` to `type`", Some(CLEAN.to_owned())),
    ] {
        client.open("a.json", &text);
        let actions = client.actions("a.json", &position_of(&text, needle), json!({}));
        assert!(titles(&actions)[0].starts_with(first), "{:?} for {text}", titles(&actions));
        let preferred = Vec::from_iter((0..actions.len()).filter(|&index| actions[index]["isPreferred"] == true));
        assert_eq!(preferred, [0], "{text}");
        assert!(mended.is_none_or(|mended| mended == apply_edit(&text, &actions[0])), "{text}");
    }
    client.open("a.json", &misspelt);
    let actions = client.actions("a.json", &position_of(&misspelt, "\"nmae"), json!({}));
    assert!(titles(&actions)[1].starts_with("Remove it from `required`"));
    assert!(!titles(&actions).iter().any(|title| title.starts_with("Keep this file")), "it cannot be converted");
}

#[test]
fn ignoring_says_where_it_applies_and_how_much_it_hides() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project, json!({}));
    let nested = format!(r#"{{"type": "object", "properties": {{"b": {OPEN}, "c": {{"anyOf": [{OPEN}]}}}}}}"#);
    let tools = format!("[{}, {}]", strict_tool("f", OPEN), strict_tool("g", OPEN));
    let uri = holding(r#"{"type": "string", "format": "uri"}"#);
    let yaml = "type: object\nproperties:\n  b:\n    type: object\n    properties:\n      c: {type: string}\n";
    for (name, text, needle, rule, words, hidden) in [
        ("a.json", &*nested, "{", "open-object", "in the whole schema (hides 3 findings)", 3),
        ("a.jsonc", &nested, "{", "open-object", "in the whole schema (hides 3 findings)", 3),
        ("a.json", &nested, "\"b\"", "open-object", "in all of `b`", 1),
        ("a.json", &nested, &format!("{OPEN}]"), "open-object", "in entry 1 of `anyOf`", 1),
        ("a.json", &tools, "\"parameters", "open-object", "in the whole schema", 1),
        ("a.json", &uri, "\"format", "unsupported-format", "in all of `a`", 1),
        ("a.jsonc", &uri, "\"format", "unsupported-format", "on `format`", 1),
        ("a.yaml", yaml, "b:", "optional-property", "in all of `b` (hides 2 findings)", 2),
        ("a.yaml", yaml, "type", "open-object", "in the whole schema (hides 2 findings)", 2),
    ] {
        let before = codes(&client.open(name, text)).len();
        let action = client.action(name, &position_of(text, needle), &format!("Ignore `{rule}`"));
        assert_eq!(action["title"], format!("Ignore `{rule}` {words}"));
        let after = client.change(name, 2, json!({ "text": apply_edit(text, &action) }));
        assert_eq!(before - codes(&after).len(), hidden, "{words}");
    }
}

//! Files as people really save them, and files that are past a limit.

use crate::support::*;

#[test]
fn a_file_gives_the_same_findings_however_it_is_saved() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{REVIEW}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let project = Project::new(&[("clean.json", REVIEW)]);
    let variants = [
        format!("\u{feff}{REVIEW}").into_bytes(),
        REVIEW.replace('\n', "\r\n").into_bytes(),
        REVIEW.replace('\n', "\r").into_bytes(),
        REVIEW.replace("  ", "\t ").into_bytes(),
        REVIEW.replace("200 }", "200, \"title\": \"\u{a0}\", \"x-\u{a0}\": 1 }").into_bytes(),
        REVIEW.replace("\"required\"", "\"\\u0072equired\"").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (index, bytes) in variants.iter().enumerate() {
        project.write("saved.json", bytes);
        for field in ["message", "pointer", "start"] {
            assert_eq!(project.findings("saved.json", field), project.findings("clean.json", field), "variant {index}");
        }
    }
}

#[test]
fn comments_are_fine_in_jsonc_and_warned_of_in_json() {
    let text = format!("// note\n{}", OPEN.replace("[\"a\"]", "[\"a\",]"));
    let project = Project::new(&[("a.jsonc", &text), ("b.json", &text)]);
    assert_eq!(project.rules(""), ["open-object", "nonstandard-json", "open-object"]);
}

#[test]
fn a_syntax_error_has_a_position_and_stops_no_other_file() {
    let project = Project::new(&[("a.json", "{\n  \"type\": \"object\"\n  \"properties\": {}\n}"), ("b.json", OPEN)]);
    project
        .run("--check --format concise")
        .expect(1, "a.json:2:19: error[syntax-error]: expected comma")
        .expect(1, "b.json:1:1");
    for text in ["", "{a: 1}", "[01]", "{'a': 1}", "[\"a\nb\"]", "{} {}", "{\u{a0}}", "[1\u{feff}, 2]"] {
        project.write("c.json", text);
        assert_eq!(project.rules("c.json"), ["syntax-error"], "{text}");
    }
    project.write("c.json", "{\"title\": \"a\tb\"}");
    project.run("--check c.json").expect(1, "a string holds a raw line break, tab or control character");
    project.write("c.json", "```json\n{}\n```");
    project.run("--check c.json").expect(1, "this is a Markdown code fence");
    project.write("c.json", b"{\"title\": \"caf\xe9\"}");
    project.run("--check --fix c.json").expect(1, "not valid UTF-8");
}

#[test]
fn a_duplicate_key_is_reported_and_the_last_one_counts() {
    let project = Project::new(&[("a.json", &CLEAN.replacen('{', "{\"type\": \"array\", ", 1))]);
    assert_eq!(project.rules(""), ["duplicate-key"]);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let nested = |depth| format!("{}{{}}{}", r#"{"type": "array", "items": "#.repeat(depth), "}".repeat(depth));
    let aliases: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let project = Project::new(&[
        ("fine.json", &nested(500)),
        ("deep.json", &nested(100_000)),
        ("bomb.yaml", &format!("a0: &a0 [1]\n{aliases}")),
    ]);
    std::fs::File::create(project.path("huge.json")).unwrap().set_len((64 << 20) + 1).unwrap();
    project.run("convert fine.json").expect(0, "JsonValue");
    project.run("--check deep.json").expect(1, "nested more than 512 deep");
    project.run("--check bomb.yaml").expect(1, "aliases expand to more than");
    project.run("--check huge.json").expect(1, "larger than 64 MiB");
}

#[test]
fn long_chains_and_cycles_of_references_end() {
    let chain = |last: &str| {
        let links: String =
            (0..3000).map(|index| format!(r##""d{index}": {{"$ref": "#/$defs/d{}"}}, "##, index + 1)).collect();
        holding(r##"{"$ref": "#/$defs/d0"}"##).replacen('{', &format!(r#"{{"$defs": {{{links}"d3000": {last}}}, "#), 1)
    };
    let project = Project::new(&[
        ("chain.json", &chain(r#"{"type": "object"}"#)),
        ("cycle.json", &chain(r##"{"$ref": "#/$defs/d0"}"##)),
    ]);
    project.pipe("decode --schema chain.json", r#"{"a": []}"#).expect(0, "\"a\": {}");
    assert_eq!(project.rules("cycle.json"), ["ref-cycle"]);
    project.run("convert cycle.json").expect(1, "refers back to itself");
}

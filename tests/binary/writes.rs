//! What may be written, and that nothing is lost by it.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::*;

const YAML: &str = "type: object\nproperties:\n  a: {type: string}\n";

fn extending(reference: &str) -> String {
    let own = r#"{"type": "object", "properties": {"b": {"type": "string"}}, "required": ["b"]}"#;
    format!(r#"{{"allOf": [{{"$ref": "{reference}"}}, {own}]}}"#)
}

fn files_of(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let paths =
        ignore::Walk::new(project.path("")).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let name = |path: &std::path::Path| path.strip_prefix(project.path("")).unwrap().display().to_string();
    paths.map(|path| (name(&path), std::fs::read(path).unwrap())).collect()
}

#[test]
fn a_file_that_another_extends_is_not_closed() {
    let library = format!(r##"{{"$defs": {{"Base": {{"$ref": "#/$defs/Inner"}}, "Inner": {OPEN}}}, {}"##, &CLEAN[1..]);
    for (base, reference) in [(OPEN, "lib/base.json"), (OPEN, "alias.json"), (&library, "lib/base.json#/$defs/Base")] {
        for path in ["lib/base.json", "."] {
            let project = Project::new(&[
                ("lib/base.json", base),
                ("alias.json", r#"{"$ref": "lib/base.json"}"#),
                ("user.json", &extending(reference)),
            ]);
            assert!(!project.findings("lib/base.json", "fix").concat().contains(r#""safe":true"#));
            project.run(&format!("--check --fix {path}"));
            assert_eq!(project.read("lib/base.json"), base);
            project.pipe("encode --schema user.json", r#"{"a": "1", "b": "2"}"#).expect(0, r#""b""#);
        }
    }
}

#[test]
fn what_a_fix_copies_into_an_extended_file_is_not_closed_either() {
    for base in [r#"{"$ref": "far.json"}"#, r#"{"allOf": [{"$ref": "far.json"}]}"#, &extending("far.json")] {
        let user = extending("base.json").replace(r#""b""#, r#""c""#);
        let project = Project::new(&[("far.json", OPEN), ("base.json", base), ("user.json", &user)]);
        project.run("--check --fix base.json");
        assert_ne!(project.read("base.json"), base);
        let value =
            if base.contains(r#""b""#) { r#"{"a": "1", "b": "2", "c": "3"}"# } else { r#"{"a": "1", "c": "3"}"# };
        project.pipe("encode --schema user.json", value).expect(0, r#""c""#);
    }
}

#[test]
fn a_use_that_cannot_be_followed_counts_as_a_judge() {
    let base = OPEN.replacen('{', r#"{"$id": "https://example.com/base", "#, 1);
    let openapi =
        format!(r#"{{"openapi": "3.1.0", "components": {{"schemas": {{"User": {}}}}}}}"#, extending("base.json"));
    for user in [&extending("base.json")[1..], &extending("https://example.com/base"), &openapi] {
        let project = Project::new(&[("base.json", &base), ("user.json", user)]);
        project.run("--check --fix base.json").expect(1, "`--unsafe-fixes` would fix 1 more");
    }
}

#[test]
fn a_plain_use_is_no_judge() {
    let project = Project::new(&[("base.json", OPEN), ("user.json", &holding(r#"{"$ref": "base.json"}"#))]);
    project.run("--check --fix base.json").expect(0, "Fixed 1");
}

#[test]
fn a_place_that_another_file_refers_to_keeps_its_name_and_its_values() {
    let union = holding(r#"{"oneOf": [{"type": "string"}, {"type": "number"}]}"#);
    let optional = CLEAN.replace(r#"["a"]"#, "[]");
    for (base, place) in [(union, "/properties/a/oneOf/0"), (optional, "/properties/a")] {
        let user = holding(&format!(r#"{{"$ref": "base.json#{place}"}}"#));
        let project = Project::new(&[("base.json", &base), ("user.json", &user)]);
        project.run("--check --fix base.json");
        assert_eq!(project.read("base.json"), base);
    }
}

#[test]
fn every_fix_starts_from_the_files_as_they_were() {
    let project = Project::new(&[("a.json", OPEN), ("z.json", &extending("a.json"))]);
    (0..50).for_each(|number| project.write(&format!("m{number}.json"), OPEN));
    project.run("--check --fix --unsafe-fixes .").expect(0, "nothing is refused");
    project.pipe("encode --schema z.json", r#"{"a": "1", "b": "2"}"#).expect(0, r#""b""#);
}

#[cfg(unix)]
#[test]
fn a_patch_applies_and_gives_what_fixing_gives() {
    let lines = OPEN.replace(", ", ",\n");
    let start = || {
        let project = Project::new(&[
            ("schema-lsp.toml", "\u{feff}[generate]\r\n'source.json' = 'new/out.json'"),
            ("source.json", REVIEW),
            ("a.yaml", YAML),
            ("a.yml", YAML),
            ("deep/b c.yaml", YAML),
            ("crlf.json", &(lines.replace('\n', "\r\n") + "\r\n")),
            ("cr.json", &(lines.replace('\n', "\r") + "\r")),
            ("bom.json", &format!("\u{feff}{OPEN}\n")),
            ("two \"é\" words.json", &lines),
            ("real/a.json", OPEN),
        ]);
        project.write(
            "wide.json",
            format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        );
        project.link("link.json", "real/a.json");
        project
    };
    let fixed = start();
    fixed.run("--check --fix .").expect(0, "Wrote a.openai-2.json");
    for tool in [&["patch", "-p0"][..], &["git", "apply", "-p0"]] {
        let project = start();
        let patch = project.command("--check --diff .").output().unwrap().stdout;
        let mut command = Command::new(tool[0]);
        command.args(&tool[1..]).current_dir(project.path("")).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(&patch).unwrap();
        assert!(child.wait().unwrap().success(), "{tool:?}");
        assert_eq!(files_of(&project), files_of(&fixed), "{tool:?}");
    }
}

#[test]
fn a_patch_that_reaches_above_the_current_folder_says_where_it_applies() {
    let project = Project::new(&[("schema-lsp.toml", ""), ("api/a.yaml", YAML)]);
    let run = Run::of(project.command("--check --diff .").current_dir(project.path("api")).output().unwrap());
    run.expect(1, "+++ api/a.openai.json\n").expect(1, "+++ schema-lsp.toml\n").expect(1, "apply this patch in");
}

#[cfg(unix)]
#[test]
fn the_file_that_was_read_is_the_one_written() {
    let project = Project::new(&[("a.json", "[1]"), ("real/a.json", OPEN), ("real/sub/x", "")]);
    project.link("link", "real/sub");
    project.run("--check --fix link/../a.json").expect(0, "Fixed 1");
    assert_eq!([project.read("a.json"), project.read("real/a.json")], ["[1]", CLEAN]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_out_of_the_project_or_into_git() {
    let project =
        Project::new(&[("out/a.json", OPEN), ("out/config", ""), ("p/.git/a.json", OPEN), ("p/a.yaml", YAML)]);
    project.link("p/out.json", "../out/a.json");
    project.link("p/folder", "../out");
    project.link("p/git.json", ".git/a.json");
    project.link("p/schema-lsp.toml", "../out/config");
    let before = files_of(&project);
    for (path, reason) in [
        ("p/out.json", "out of the project"),
        ("p/folder/a.json", "out of the project"),
        ("p/folder/../out/a.json", "out of the project"),
        ("p/a.yaml", "out of the project"),
        ("p/git.json", "inside .git"),
    ] {
        project.run(&format!("--check --fix {path}")).expect(2, reason);
        assert_eq!(project.run(&format!("--check --diff {path}")).expect(2, reason).stdout, "");
    }
    assert_eq!(files_of(&project), before);
}

#[cfg(unix)]
#[test]
fn a_hard_link_that_is_not_kept_is_reported() {
    let project = Project::new(&[("a.json", OPEN)]);
    std::fs::hard_link(project.path("a.json"), project.path("b.txt")).unwrap();
    project.run("--check --fix a.json").expect(0, "other hard links keep the old text");
}

#[test]
fn runs_at_the_same_time_all_get_into_the_config() {
    let project = Project::new(&[]);
    (0..24).for_each(|number| project.write(&format!("s{number}.yaml"), YAML));
    let start = |number| project.command(&format!("--check --fix s{number}.yaml s0.yaml")).spawn().unwrap();
    for child in (1..24).map(start).collect::<Vec<_>>() {
        Run::of(child.wait_with_output().unwrap()).expect(0, "nothing is refused");
    }
    assert_eq!(project.read("schema-lsp.toml").matches(".yaml").count(), 24);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_to_standard_output_fails_the_run() {
    let project = Project::new(&[("a.json", OPEN)]);
    for arguments in
        ["--check --fix -", "--check --diff a.json", "--check a.json", "convert a.json", "explain", "--help"]
    {
        let (input, full) = (std::fs::File::open(project.path("a.json")), std::fs::File::create("/dev/full"));
        let output = project.command(arguments).stdin(input.unwrap()).stdout(full.unwrap()).output().unwrap();
        Run::of(output).expect(2, "no space left");
    }
}

#[test]
fn a_config_that_cannot_be_read_whole_is_left_alone() {
    let project = Project::new(&[("a.yaml", YAML)]);
    project.write("schema-lsp.toml", b"# caf\xe9\n");
    let before = files_of(&project);
    project.run("--check --fix a.yaml").expect(2, "cannot be read whole");
    assert_eq!(files_of(&project), before);
}

#[test]
fn a_provider_file_replaces_only_a_provider_file() {
    let project = Project::new(&[("a.json", REVIEW), ("schema-lsp.toml", "[generate]\n'a.json' = 'out.json'")]);
    let commented = format!("// Ours.\n{CLEAN}");
    for precious in [r#"{"name": "app"}"#, "[1]", "notes", OPEN, &commented, &strict_tool("f", CLEAN)] {
        project.write("out.json", precious);
        project.run("--check --fix .").expect(1, "is not a provider file");
        assert_eq!(project.read("out.json"), precious);
    }
    for generated in ["", CLEAN] {
        project.write("out.json", generated);
        project.run("--check --fix").expect(0, "Wrote out.json");
    }
}

#[cfg(unix)]
#[test]
fn a_source_and_its_parts_are_not_rewritten_by_any_path() {
    let project = Project::new(&[
        ("schema-lsp.toml", "[generate]\n'v2/a.json' = 'a.out.json'\n'alias.json' = 'b.out.json'"),
        ("v2/schema-lsp.toml", ""),
        ("v2/a.json", &OPEN.replace(r#"{"type": "string"}"#, r#"{"$ref": "part.json"}"#)),
        ("v2/part.json", OPEN),
        ("b.json", OPEN),
    ]);
    for (link, target) in [("alias.json", "b.json"), ("latest", "v2"), ("part.json", "v2/part.json")] {
        project.link(link, target);
    }
    std::fs::hard_link(project.path("b.json"), project.path("hard.json")).unwrap();
    project.run("--check --fix --unsafe-fixes . latest/a.json latest/part.json").expect(0, "Wrote a.out.json");
    assert_eq!(["b.json", "hard.json", "v2/part.json"].map(|name| project.read(name)), [OPEN; 3]);
    assert!(!project.read("v2/a.json").contains("additionalProperties"));
}

#[test]
fn the_parts_of_a_file_that_becomes_a_source_are_not_rewritten_in_that_run() {
    let project = Project::new(&[("a.yaml", &YAML.replace("type: string", "$ref: part.json")), ("part.json", REVIEW)]);
    project.run("--check --fix --unsafe-fixes .").expect(0, "Wrote a.openai.json");
    assert_eq!(project.read("part.json"), REVIEW);
}

#[test]
fn a_document_that_is_no_schema_is_refused_as_what_it_is() {
    let openapi = r#"{"openapi": "3.1.0", "info": {"title": "Lamps", "version": "1"}, "paths": {}}"#;
    for (name, text, kind) in
        [("api.json", openapi, "OpenAPI"), ("package.json", "{}", "npm"), ("tsconfig.json", "{", "TypeScript")]
    {
        let project = Project::new(&[(name, text)]);
        for command in ["--check", "--check --fix --unsafe-fixes", "convert", "preview", "decode --schema"] {
            assert!(project.run(&format!("{command} {name}")).expect(2, "not a schema").stderr.contains(kind));
        }
        assert_eq!(
            project.pipe(&format!("--check --fix --stdin-filename {name} -"), text).expect(2, kind).stdout,
            text
        );
        project.write("schema-lsp.toml", format!("[generate]\n'{name}' = 'out.json'"));
        project.run("--check --fix").expect(2, kind);
        assert_eq!((project.read(name), project.path("out.json").exists()), (text.to_owned(), false));
    }
    Project::new(&[("package.json", OPEN)]).run("--check package.json").expect(1, "open-object");
}

#[test]
fn a_fix_that_would_pass_a_limit_says_so() {
    let deep = format!(r#"{}{{"type": "string"}}{}"#, r#"{"type": "array", "items": "#.repeat(511), "}".repeat(511));
    let project = Project::new(&[("a.json", &deep)]);
    project.run("--check --fix --unsafe-fixes --format concise a.json").expect(2, "nested more than 512 deep");
    assert_eq!(project.read("a.json"), deep);
}

const EXTENSION: &str =
    r#"{"allOf": [{"$ref": "../base.json"}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}]}"#;

#[test]
fn a_base_stays_open_for_a_file_in_a_hidden_folder() {
    let project = Project::new(&[("base.json", OPEN), (".github/extension.json", EXTENSION)]);
    project.run("--check --fix .").expect(1, "open-object");
    assert_eq!(project.read("base.json"), OPEN);
}

#[test]
fn a_base_stays_open_for_a_named_file_that_cannot_read_it() {
    let project = Project::new(&[("here/a.txt", ""), ("base.json", OPEN), ("more/extension.json", EXTENSION)]);
    let mut command = project.command("--check --fix ../base.json ../more/extension.json");
    Run::of(command.current_dir(project.path("here")).output().unwrap()).expect(1, "open-object");
    assert_eq!(project.read("base.json"), OPEN);
}

#[test]
fn a_broken_config_in_another_folder_stops_a_fix() {
    let config = "[generate]\n'../schemas/a.json' = 'out.json'";
    let project = Project::new(&[("schemas/a.json", OPEN), ("app/schema-lsp.toml", config)]);
    project.run("--check --fix .").expect(2, "is outside the project");
    assert_eq!(project.read("schemas/a.json"), OPEN);
}

#[test]
fn a_provider_file_never_replaces_a_request_that_has_nothing_in_common_with_the_source() {
    let request = |tool: String| format!(r#"{{"model": "gpt-5", "input": "Hi", "tools": [{tool}]}}"#);
    let other = request(strict_tool("other", &CLEAN.replace("\"a\"", "\"z\"")));
    let config = "[generate]\n'a.json' = 'b.json'";
    let project =
        Project::new(&[("a.json", &request(strict_tool("f", OPEN))), ("b.json", &other), ("schema-lsp.toml", config)]);
    project.run("--check --fix").expect(1, "is not a provider file");
    assert_eq!(project.read("b.json"), other);
    project.write("b.json", request(strict_tool("renamed", CLEAN)));
    project.run("--check --fix").expect(0, "Wrote b.json");
}

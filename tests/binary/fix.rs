//! `--fix`, `--unsafe-fixes` and `--diff`.

use crate::support::*;

#[test]
fn safe_fixes_come_first_and_unsafe_ones_say_what_they_drop() {
    let project = Project::new(&[("a.json", REVIEW)]);
    project
        .run("--check --fix a.json")
        .expect(1, "Fixed 2 findings in 1 file")
        .expect(1, "`--unsafe-fixes` would fix 3 more");
    project
        .run("--check --fix --unsafe-fixes .")
        .expect(0, "a.json#/properties/tags/uniqueItems (was line 6): items are unique");
    assert_eq!(project.rules(""), [""; 0]);
}

#[test]
fn without_a_path_only_what_is_meant_for_openai_is_fixed() {
    let project = Project::new(&[
        ("any.json", OPEN),
        ("tool.json", &strict_tool("f", OPEN)),
        ("ours/a.json", OPEN),
        ("schema-lsp.toml", "fix = ['ours']"),
    ]);
    project.run("--check --fix").expect(1, "Left 1 finding unfixed");
    assert_eq!(
        [project.read("any.json"), project.read("tool.json"), project.read("ours/a.json")],
        [OPEN, &strict_tool("f", CLEAN), CLEAN]
    );
}

#[test]
fn a_diff_changes_nothing() {
    let project = Project::new(&[("a.json", OPEN)]);
    let run = project.run("--check --diff a.json").expect(1, &format!("+{CLEAN}"));
    assert!(run.stdout.starts_with("--- a.json\n") && project.read("a.json") == OPEN);
}

#[test]
fn standard_input_is_printed_fixed_or_as_it_came() {
    let project = Project::new(&[]);
    for (input, output) in [(OPEN, CLEAN), (CLEAN, CLEAN), ("{ broken", "{ broken")] {
        assert_eq!(project.pipe("--check --fix -", input).stdout, output);
    }
}

#[test]
fn the_encoding_survives_and_an_unchanged_file_is_not_touched() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let project = Project::new(&[("bom.json", &format!("\u{feff}{OPEN}")), ("clean.json", CLEAN)]);
    project.write("wide.json", utf16(OPEN));
    let modified = || project.path("clean.json").metadata().unwrap().modified().unwrap();
    let before = modified();
    project.run("--check --fix .").expect(0, "in 2 files");
    assert_eq!(
        (project.read("bom.json"), std::fs::read(project.path("wide.json")).unwrap(), modified()),
        (format!("\u{feff}{CLEAN}"), utf16(CLEAN), before)
    );
}

#[test]
fn a_read_only_file_is_left_as_it_was() {
    let project = Project::new(&[("a.json", OPEN), ("b.json", OPEN)]);
    let mut permissions = project.path("a.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("a.json"), permissions).unwrap();
    project.run("--check --fix .").expect(2, "cannot write a.json: the file is read-only");
    assert_eq!([project.read("a.json"), project.read("b.json")], [OPEN, CLEAN]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("real/a.json", OPEN)]);
    std::fs::set_permissions(project.path("real/a.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real/a.json", project.path("link.json")).unwrap();
    project.run("--check --fix link.json").expect(0, "Fixed 1");
    assert!(project.path("link.json").is_symlink() && project.read("real/a.json") == CLEAN);
    assert_eq!(project.path("real/a.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

/// A limit on file size makes the write fail as a full disk does, or kills the process midway.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_loses_nothing() {
    let text = OPEN.replacen('{', &format!("{{\"title\": \"{}\", ", "long ".repeat(2000)), 1);
    for (signal, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let project = Project::new(&[("a.json", &text)]);
        let script = format!("{signal} ulimit -c 0; ulimit -f 2; exec \"$0\" --check --fix a.json");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_schema-lsp")])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_eq!((output.status.code(), project.read("a.json")), (status, text.clone()));
    }
}

#[test]
fn a_schema_that_nothing_satisfies_is_left_with_a_reason() {
    let text = holding(r#"{"type": "string", "minLength": 5, "maxLength": 2}"#);
    let project = Project::new(&[("a.json", &text)]);
    project.run("--check --fix --unsafe-fixes a.json").expect(0, "no value can satisfy it");
    assert_eq!(project.read("a.json"), text);
}

#[test]
fn a_property_that_no_value_satisfies_is_never_emptied_in_silence() {
    let optional = |schema: &str| {
        holding(schema)
            .replace(r#""required": ["a"], "additionalProperties": false}"#, r#""additionalProperties": false}"#)
    };
    let project = Project::new(&[("a.json", &optional(r#"{"type": "string", "minLength": 3, "maxLength": 2}"#))]);
    project.run("convert a.json").expect(0, "warning: a.json#/properties/a: no value satisfied its schema");
    project
        .run("--check --fix --unsafe-fixes a.json")
        .expect(0, "a.json#/properties/a (was line 1): no value satisfied");
}

#[test]
fn closed_objects_that_are_joined_by_all_of_are_left_to_their_author() {
    let parts = [CLEAN.to_owned(), CLEAN.replace("\"a\"", "\"b\"")].join(", ");
    let schema = format!(
        r#"{{"type": "object", "properties": {{"x": {{"allOf": [{parts}]}}}}, "additionalProperties": false}}"#
    );
    let project = Project::new(&[("a.json", &schema)]);
    project.run("--check --fix --unsafe-fixes a.json").expect(1, "write one closed object with the properties of all");
    assert!(project.read("a.json").contains(&parts));
}

//! Output formats, with names that could pass for markup.

use std::io::Read;

use crate::support::*;

fn awkward() -> Project {
    Project::new(&[(
        "a,b%.json",
        r#"{"type": "object", "additionalProperties": false, "properties": {"<i>&\u001b[2J\r::error ::%0A": {"type": "string"}}}"#,
    )])
}

#[test]
fn no_format_passes_on_a_control_character() {
    for format in ["human", "concise", "json", "github", "sarif", "junit"] {
        let run = awkward().run(&format!("--check --format {format}")).expect(1, "optional-property");
        assert!(!run.stdout.contains(['\u{1b}', '\r']), "{format}: {}", run.stdout);
    }
}

#[test]
fn ci_formats_escape_what_they_would_misread() {
    let project = awkward();
    let github = project
        .run("--check --format github")
        .expect(1, "::error file=a%2Cb%25.json,line=1,col=66,")
        .expect(1, "::%250A");
    assert_eq!(github.stdout.lines().count(), 1);
    project.run("--check --format junit").expect(1, "`&lt;i&gt;&amp;");
    let sarif = project.run("--check --format sarif").json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%25.json"
    );
}

#[test]
fn colour_is_for_terminals() {
    let project = Project::new(&[("a.json", OPEN)]);
    let forced = project.command("--check").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    assert!(forced.stdout.contains(&0x1b) && !project.run("--check").stdout.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let properties: Vec<String> = (0..3000).map(|index| format!(r#""p{index}": {{}}"#)).collect();
    let project =
        Project::new(&[("a.json", &format!(r#"{{"type": "object", "properties": {{{}}}}}"#, properties.join(",")))]);
    for (arguments, status) in [("--check", 1), ("convert a.json", 0)] {
        let mut child = project.command(arguments).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(status), ""));
    }
}

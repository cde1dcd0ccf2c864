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

#[test]
fn ci_reports_give_paths_from_the_top_of_the_repository() {
    let project = Project::new(&[(".git/HEAD", ""), ("svc/a.json", OPEN), ("lib/b.json", OPEN)]);
    let report = |format: &str| {
        let mut command = project.command(&format!("--check --format {format} a.json ../lib/b.json"));
        String::from_utf8(command.current_dir(project.path("svc")).output().unwrap().stdout).unwrap()
    };
    for name in ["svc/a.json", "lib/b.json"] {
        assert!(report("github").contains(&format!("::error file={name},")));
        assert!(report("github").contains(&format!("title=open-object::{name}:1:")));
        assert!(report("sarif").contains(&format!(r#""uri":"{name}""#)));
        assert!(report("junit").contains(&format!(r#"file="{name}""#)));
    }
    assert!(report("concise").starts_with("a.json:1:"));
}

#[test]
fn sarif_and_junit_show_a_run_that_could_not_be_done() {
    let project =
        Project::new(&[("a.json", CLEAN), ("empty/x.txt", ""), ("bad/schema-lsp.toml", "x"), ("bad/a.json", CLEAN)]);
    for (paths, cause) in [("a.json lost.json", "cannot read lost.json"), ("empty", "no schema"), ("bad", "toml:1:")] {
        let sarif = project.run(&format!("--check --format sarif {paths}")).expect(2, cause).json();
        let invocation = &sarif["runs"][0]["invocations"][0];
        assert_eq!(invocation["executionSuccessful"], false);
        assert!(invocation["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap().contains(cause));
        let junit = project.run(&format!("--check --format junit {paths}")).expect(2, r#"errors="1""#);
        assert!(junit.stdout.contains(cause));
    }
    let sarif = project.run("--check --format sarif a.json").json();
    assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], true);
    for rule in sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!((20..=1024).contains(&rule["fullDescription"]["text"].as_str().unwrap().len()), "{rule}");
    }
}

#[cfg(unix)]
#[test]
fn no_text_of_a_user_or_a_model_starts_a_line() {
    const EVIL: &str = "x\n::error::boom";
    let quoted = serde_json::to_string(EVIL).unwrap();
    let map = holding(r#"{"type": "object", "additionalProperties": {"type": "string"}}"#);
    let named = format!(
        r#"{{"type": "object", "properties": {{{quoted}: {{"type": "array", "not": {{"const": {quoted}}}}}}}}}"#
    );
    let project = Project::new(&[("map.json", &map), ("::error::boom.json", OPEN), (&format!("{EVIL}.json"), &named)]);
    project.write("bad/schema-lsp.toml", format!("{quoted} = 1"));
    let refusal = format!(r#"{{"object": "chat.completion", "choices": [{{"message": {{"refusal": {quoted}}}}}]}}"#);
    let mut outputs = vec![
        project.pipe("decode --schema map.json --response", refusal),
        project.pipe("decode --schema map.json", format!(r#"{{"a": [{{"0": {quoted}, "1": 1}}]}}"#)),
        project.pipe("preview -", &named),
        project.pipe("convert -", &named),
    ];
    for arguments in ["--check", "--check --format concise", "--check bad", "--check --diff --unsafe-fixes ."] {
        outputs.push(project.run(arguments));
    }
    for (arguments, last) in [("--check", EVIL), ("--check --format", EVIL), ("explain", EVIL), ("convert", EVIL)] {
        outputs.push(Run::of(project.command(arguments).arg(last).output().unwrap()));
    }
    outputs.push(project.run("--check --fix --unsafe-fixes ."));
    for output in outputs.iter().map(|run| format!("{}\n{}", run.stdout, run.stderr)) {
        assert!(output.contains("boom"), "{output}");
        assert!(!output.lines().any(|line| line.trim_start().starts_with("::")), "{output}");
    }
}

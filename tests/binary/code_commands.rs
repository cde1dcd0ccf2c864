//! The command line on Python and TypeScript: reports, suppressions, the config, bad input and `FILE:Name`.

use serde_json::json;

use crate::support::marked::check_marked;
use crate::support::*;

const MODELS: &str = "from pydantic import BaseModel\nclass M(BaseModel):\n    scores: dict[str, int]\n";
const MAIN: &str =
    "from openai import OpenAI\nfrom models import M\nOpenAI().responses.parse(model='gpt-5', text_format=M)\n";

fn two_files() -> Project {
    Project::new(&[("models.py", MODELS), ("main.py", MAIN)])
}

#[test]
fn a_field_gets_one_finding_with_all_its_sites() {
    let project = two_files();
    project.write("other.py", MAIN);
    project
        .run("--check")
        .expect(1, "--> models.py:3:5")
        .expect(1, "sent at main.py:3:1, other.py:3:1")
        .expect(1, "replace `dict[str, X]`");
    let report = project.run("--check --format json").json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["pointer"], "/properties/scores/additionalProperties");
    let site = json!({
        "file": "main.py", "start": {"line": 3, "column": 1}, "end": {"line": 3, "column": 55}, "name": "M",
        "via": "responses.parse", "provider": "openai", "profile": "openai", "strict": true, "unread": [],
    });
    assert_eq!(report["schemas"][0], site);
    let sarif = project.run("--check --format sarif").json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["relatedLocations"][1]["physicalLocation"]["artifactLocation"]["uri"],
        "other.py"
    );
    project.run("--check --format github").expect(1, "::error file=models.py,line=3,col=5,");
    project.run("--check --statistics").expect(1, "1 map-object\nChecked 2 schemas");
}

#[test]
fn a_named_model_is_checked_for_sites_elsewhere_and_is_never_edited() {
    let project = two_files();
    project.write(
        "unrelated.py",
        format!("{}{}", MODELS.replace("dict[str, int]", "bytes"), MAIN.replace("from models import M\n", "")),
    );
    assert_eq!(project.findings("models.py", "file"), ["models.py"]);
    assert_eq!(project.findings("main.py", "file"), ["models.py"]);
    assert_eq!(project.run("--check . --fix --unsafe-fixes").status, 1);
    assert_eq!(project.read("models.py"), MODELS);
    let piped = project.pipe("--check - --stdin-filename models.py", MODELS.replace("dict[str, int]", "int"));
    piped.expect(0, "Checked 1 schema");
}

#[test]
fn comments_and_the_config_turn_findings_off() {
    let hidden = [
        (MODELS.replace("int]", "int]  # schema-lsp: ignore map-object"), MAIN.to_owned()),
        (MODELS.replace("class", "# schema-lsp: ignore map-object since it is tested\nclass"), MAIN.to_owned()),
        (format!("# schema-lsp: ignore map-object\n\n{MODELS}"), MAIN.to_owned()),
        (MODELS.to_owned(), MAIN.replace("=M)", "=M)  # schema-lsp: ignore map-object")),
    ];
    for (models, main) in hidden {
        assert_eq!(check_marked(&[("models.py", &models), ("main.py", &main)]).len(), 1);
    }
    let project = two_files();
    project.write("models.py", MODELS.replace("BaseModel\n", "BaseModel  # schema-lsp: ignore map-object\n"));
    assert_eq!(project.rules(""), ["unused-suppression", "map-object"]);
    project.write("schema-lsp.toml", "python = ['models']\n[rules]\nmap-object = 'warning'");
    project.run("--check").expect(0, "Skipped the `python` list");
    project.write("schema-lsp.toml", "exclude = ['main.py']");
    assert!(!project.rules("").contains(&"map-object".to_owned()));
}

#[test]
fn the_summary_says_what_was_not_checked() {
    let project = Project::new(&[("main.py", &MAIN.replace("models", "vendor"))]);
    project
        .run("--check")
        .expect(2, "no schema that was found could be checked")
        .expect(2, "use `--python` or `--zod`");
    project.write(
        "part.py",
        format!(
            "from vendor import X\n{}{}",
            MODELS.replace("dict[str, int]", "X"),
            MAIN.replace("from models import M\n", "")
        ),
    );
    project.run("--check").expect(0, "Of 2 schemas in code: 1 checked only in part; 1 not checked");
    project
        .run("--check --list-schemas")
        .expect(0, "part.py:6:1: `M` via responses.parse, to OpenAI, strict\n  - part.py:1:20 was not read");
}

#[test]
fn files_that_cannot_be_read_stop_nothing_else() {
    let project = two_files();
    project.write("broken.py", "parse(text_format=M\nclass:");
    project.write("broken.ts", "generateObject({ schema: ;");
    project.write("broken.ipynb", "{\"text_format");
    project.write("bundle.js", "generateObject({});".repeat(20_000));
    project.write("deep.ts", format!("generateObject({});", "[\n".repeat(200_000)));
    project.write("long.py", format!("text_format = {}1\n", "1 + \\\n".repeat(50_000)));
    let run = project.run("--check").expect(1, "models.py:3:5");
    for cause in ["broken.py:1:", "broken.ts:1:", "no valid notebook", "it is minified", "nested more than 5000 deep"] {
        assert!(run.stdout.contains(cause), "{cause}: {}", run.stdout);
    }
    project.write("models.py", format!("{MODELS}def (:"));
    project.run("--check").expect(2, "Skipped models.py:4:");
    project.run("--check broken.py").expect(2, "because it has a syntax error");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_finding() {
    let windows = format!("\u{feff}{}", MODELS.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = [MODELS.as_bytes(), b"# caf\xe9\n"].concat();
    for saved in [windows.into_bytes(), utf16, latin] {
        let project = two_files();
        project.write("models.py", saved);
        project.run("--check --format concise").expect(1, "models.py:3:5: error[map-object]");
    }
}

#[test]
fn a_notebooks_positions_are_those_of_its_json() {
    let cell = |source: serde_json::Value| json!({"cell_type": "code", "source": source});
    let cells = [
        cell(json!("%%bash\nls -l *")),
        cell(json!(["!pip list\n", "é = \"\\t\"\n", MODELS])),
        cell(json!(MAIN.replace("from models import M\n", ""))),
    ];
    let text = json!({ "cells": cells }).to_string();
    let column = text[..text.find("scores").unwrap()].chars().count() + 1;
    Project::new(&[("a.ipynb", &text)])
        .run("--check --format concise")
        .expect(1, &format!("a.ipynb:1:{column}: error[map-object]"));
}

#[test]
fn a_model_is_a_source_without_being_run() {
    let zod = "import { z } from 'zod';\nconst tags = z.object({ pair: z.tuple([z.string(), z.number()]), n: z.number().default(1) });";
    let project = Project::new(&[("models.py", &format!("raise SystemExit\n{MODELS}")), ("s.ts", zod)]);
    project.run("preview models.py:M").expect(0, "models.py:4:5");
    assert_eq!(
        project.pipe("decode --schema models.py:M", r#"{"scores": [{"0": "a", "1": 1}]}"#).json(),
        json!({"scores": {"a": 1}})
    );
    assert_eq!(
        project.pipe("decode --schema s.ts:tags", r#"{"pair": {"0": "a", "1": 1}, "n": null}"#).json(),
        json!({"pair": ["a", 1]})
    );
    project.run("convert models.py:Other").expect(2, "it has no `Other`");
    project.run("convert models.py").expect(2, "name a model in it");
    project.write("models.py", MODELS.replace("int]", "int] = make()"));
    project.run("convert models.py:M").expect(1, "this part of the model was not read");
}

#[test]
fn a_provider_file_follows_its_model() {
    let project = Project::new(&[("models.py", MODELS), ("schema-lsp.toml", "[generate]\n'models.py:M' = 'm.json'")]);
    project.run("--check").expect(1, "is missing").expect(1, "--> models.py:2:7");
    project.run("--check --fix").expect(0, "Wrote m.json");
    assert_eq!(project.read("m.json"), project.run("convert models.py:M").stdout);
    project.write("models.py", format!("{MODELS}    title: str\n"));
    project.run("--check m.json").expect(1, "is out of date");
    project.run("--check --fix").expect(0, "Wrote m.json");
    assert!(project.read("m.json").contains("\"title\": {"));
}

//! Diagnostics in Python and TypeScript, as files are edited, opened, closed and changed on disk.

use serde_json::{Value, json};

use crate::support::*;

pub const MODELS: &str = "from pydantic import BaseModel

class Invoice(BaseModel):
    number: str
    totals: dict[str, float]
";
pub const ASK: &str = "from openai import OpenAI
from models import Invoice

OpenAI().responses.parse(model='gpt-5', text_format=Invoice)
";
const WRAPPER: &str = "from openai import OpenAI

def ask(shape):
    return OpenAI().responses.parse(model='gpt-5', text_format=shape)
";

fn whole(text: &str) -> Value {
    json!({ "text": text })
}

fn start(project: &Project) -> Client {
    Client::start(project, json!({}))
}

#[test]
fn a_model_shows_its_findings_though_its_site_is_closed() {
    let project = Project::new(&[("models.py", MODELS), ("ask.py", ASK)]);
    let mut client = start(&project);
    let diagnostics = client.open("models.py", MODELS);
    assert_eq!(codes(&diagnostics), ["map-object"]);
    assert_eq!(diagnostics[0]["range"]["start"], position_of(MODELS, "totals"));
    let site = &diagnostics[0]["relatedInformation"][0]["location"];
    assert_eq!((&site["uri"], &site["range"]["start"]), (&json!(client.uri("ask.py")), &position_of(ASK, "OpenAI()")));
    assert_eq!(client.change("models.py", 2, whole(&MODELS.replace("dict[str, float]", "float"))), json!([]));
}

#[test]
fn an_edit_to_the_site_updates_the_model_and_closing_it_unsaved_undoes_that() {
    let project = Project::new(&[("models.py", MODELS), ("ask.py", ASK)]);
    let mut client = start(&project);
    client.open("ask.py", ASK);
    client.open("models.py", MODELS);
    client.edit("ask.py", 2, whole(&ASK.replace(", text_format=Invoice", "")));
    client.wait_for_codes("models.py", &[]);
    client.close("ask.py");
    client.wait_for_codes("models.py", &["map-object"]);
}

#[test]
fn a_new_call_of_a_wrapper_is_followed_and_so_is_an_edit_to_the_wrapper() {
    let project = Project::new(&[("models.py", MODELS), ("llm.py", WRAPPER)]);
    let mut client = start(&project);
    assert_eq!(client.open("models.py", MODELS), json!([]));
    let calling = format!("{MODELS}\nfrom llm import ask\nask(Invoice)\n");
    assert_eq!(codes(&client.change("models.py", 2, whole(&calling))), ["map-object"]);
    client.open("llm.py", WRAPPER);
    client.edit("llm.py", 2, whole(&WRAPPER.replace("def ask", "def other")));
    client.wait_for_codes("models.py", &[]);
    client.edit("llm.py", 3, whole(WRAPPER));
    client.wait_for_codes("models.py", &["map-object"]);
}

#[test]
fn findings_stay_and_move_while_either_text_does_not_parse() {
    let project = Project::new(&[("models.py", MODELS), ("ask.py", ASK)]);
    let mut client = start(&project);
    client.open("ask.py", ASK);
    client.open("models.py", MODELS);
    client.change("ask.py", 2, whole(&format!("{ASK}def (")));
    assert_eq!(codes(&client.change("models.py", 2, whole(&format!("{MODELS}\n")))), ["map-object"]);
    let broken = format!("import\n{MODELS}\n");
    let diagnostics = client.change("models.py", 3, whole(&broken));
    assert_eq!(codes(&diagnostics), ["map-object"]);
    assert_eq!(diagnostics[0]["range"]["start"], position_of(&broken, "totals"));
    let lenses = client.ask("textDocument/codeLens", "models.py", json!({}));
    assert_eq!(lenses[0]["range"]["start"], position_of(&broken, "Invoice"));
}

#[test]
fn files_that_come_change_and_go_on_disk_are_noticed() {
    let project = Project::new(&[("models.py", MODELS)]);
    let mut client = start(&project);
    assert_eq!(client.open("models.py", MODELS), json!([]));
    project.write("app/ask.py", ASK);
    client.wait_for_codes("models.py", &["map-object"]);
    project.write("app/ask.py", "print()");
    client.wait_for_codes("models.py", &[]);
    project.write("app/ask.py", ASK);
    client.wait_for_codes("models.py", &["map-object"]);
    std::fs::remove_file(project.path("app/ask.py")).unwrap();
    client.wait_for_codes("models.py", &[]);
}

#[test]
fn a_changed_manifest_or_config_takes_effect() {
    let code =
        "import { generateObject } from 'ai';\nimport { openai } from '@ai-sdk/openai';\nimport { z } from 'zod';
        generateObject({ model: openai('gpt-5'), schema: z.object({ nick: z.string().optional() }) });";
    let manifest =
        |ai, openai| format!(r#"{{"dependencies": {{"ai": "{ai}", "@ai-sdk/openai": "{openai}", "zod": "4.1.0"}}}}"#);
    let project = Project::new(&[("a.ts", code), ("package.json", &manifest("5.0.0", "2.0.0"))]);
    let mut client = start(&project);
    assert_eq!(client.open("a.ts", code), json!([]));
    project.write("package.json", manifest("6.0.10", "3.0.10"));
    client.wait_for_codes("a.ts", &["optional-property"]);
    project.write("schema-lsp.toml", "[rules]\noptional-property = 'off'");
    client.wait_for_codes("a.ts", &[]);
    project.write("schema-lsp.toml", "oops");
    client.wait_for_codes("a.ts", &["invalid-config", "optional-property"]);
    project.write("schema-lsp.toml", "exclude = ['*.ts']");
    client.wait_for_codes("a.ts", &[]);
}

#[test]
fn a_directive_hides_a_finding_and_is_reported_once_it_has_none_to_hide() {
    let project = Project::new(&[("models.py", MODELS), ("ask.py", ASK)]);
    let mut client = start(&project);
    let hidden = MODELS.replace("float]", "float]  # schema-lsp: ignore map-object");
    assert_eq!(client.open("models.py", &hidden), json!([]));
    let mended = hidden.replace("dict[str, float]", "float");
    assert_eq!(codes(&client.change("models.py", 2, whole(&mended))), ["unused-suppression"]);
}

#[test]
fn unsaved_and_ignored_code_is_read_but_not_that_of_a_library() {
    let code = format!("{MODELS}{}", ASK.replace("from models import Invoice", ""));
    let project = Project::new(&[(".gitignore", "scratch.py"), ("scratch.py", &code)]);
    let mut client = start(&project);
    assert_eq!(codes(&client.open("scratch.py", &code)), ["map-object"]);
    assert_eq!(client.open("venv/lib/site-packages/a.py", &code), json!([]));
    for (name, expected) in [("untitled:Untitled-1", &["map-object"][..]), ("script", &["map-object"]), ("a.pyi", &[])]
    {
        let document = json!({ "uri": client.uri(name), "languageId": "python", "version": 1, "text": code });
        client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        assert_eq!(codes(&client.diagnostics(name, |_| true)), expected, "{name}");
    }
}

#[test]
fn a_file_with_no_schema_shows_nothing() {
    let project = Project::new(&[("models.py", MODELS), ("ask.py", ASK)]);
    let mut client = start(&project);
    assert_eq!(client.open("plain.py", "class A:\n    b: dict = {"), json!([]));
    assert_eq!(client.ask("schema-lsp/status", "plain.py", json!({})), Value::Null);
    assert_eq!(client.ask("textDocument/codeLens", "plain.py", json!({})), json!([]));
    assert_eq!(client.actions("plain.py", &position_of("", ""), json!({})), [] as [Value; 0]);
}

#[test]
fn a_model_is_found_in_a_submodule_and_behind_a_link() {
    let ask = ASK.replace("from models", "from shared.models");
    let project = Project::new(&[(".git/HEAD", ""), ("real/.git", ""), ("real/models.py", MODELS), ("ask.py", &ask)]);
    project.link("shared", "real");
    let mut client = start(&project);
    for name in ["real/models.py", "shared/models.py"] {
        assert_eq!(codes(&client.open(name, MODELS)), ["map-object"], "{name}");
        assert_eq!(client.change(name, 2, whole(&MODELS.replace("dict[str, float]", "float"))), json!([]));
        client.close(name);
        client.diagnostics(name, |published| published["version"].is_null());
    }
}

#[test]
fn a_listed_models_provider_file_is_shown_as_stale_until_it_is_generated() {
    let project =
        Project::new(&[("models.py", MODELS), ("schema-lsp.toml", "[generate]\n'models.py:Invoice' = 'a.json'")]);
    let mut client = start(&project);
    let diagnostics = client.open("models.py", MODELS);
    assert_eq!(codes(&diagnostics), ["stale-generated"]);
    let command = client.action("models.py", &diagnostics[0]["range"]["start"], "Generate")["command"].take();
    client.request("workspace/executeCommand", command);
    client.wait_for_codes("models.py", &[]);
    assert!(project.read("a.json").contains("totals"));
}

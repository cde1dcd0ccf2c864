//! Names, imports, changed values and versions in Python and TypeScript.

use crate::support::marked::{check_marked, places};
use crate::support::*;

/// The model's file, how it is imported, and the other files.
type Layout<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)]);

const FAULTY: &str =
    "from pydantic import BaseModel\nclass M(BaseModel):\n    scores: dict[str, int]  # error map-object\n";
const SEND: &str = "from openai import OpenAI\nOpenAI().responses.parse(model='gpt-5', input='', text_format=M)\n";
const ZOD: &str =
    "import { z } from 'zod';\nexport const s = z.object({\n  link: z.url(), // error unsupported-format\n});\n";
const SEND_ZOD: &str = "import { zodTextFormat } from 'openai/helpers/zod';\nzodTextFormat(s, 'name');\n";

#[test]
fn python_imports_are_followed_in_every_usual_layout() {
    let layouts: [Layout; 6] = [
        ("src/app/models.py", "from app.models import M", &[("src/app/__init__.py", "")]),
        ("lib/models.py", "import lib.models as m\nM = m.M", &[]),
        ("lib/deep/m.py", "from lib import M", &[("lib/__init__.py", "from .deep.m import *")]),
        ("lib/m.py", "from lib import m\nM = m.M", &[("lib/__init__.py", "from . import m")]),
        ("scripts/models.py", "try:\n    from models import M\nexcept ImportError:\n    M = None", &[]),
        ("packages/core/src/core/__init__.py", "from core import M", &[("packages/core/pyproject.toml", "")]),
    ];
    for (home, import, others) in layouts {
        let main = format!("{import}\n{SEND}");
        assert_eq!(
            check_marked(&[&[(home, FAULTY), ("scripts/main.py", &*main)], others].concat()).len(),
            1,
            "{import}"
        );
    }
}

#[test]
fn node_imports_are_followed_with_nothing_installed_or_built() {
    let workspace = ("package.json", r#"{"workspaces": ["packages/*"]}"#);
    let layouts: [Layout; 6] = [
        ("app/s.ts", "./s.js", &[]),
        ("app/all/s.ts", "./all", &[("app/all/index.ts", "export * from './s';")]),
        (
            "src/s.ts",
            "@/s",
            &[("tsconfig.json", r#"{"extends": "absent/base", "compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#)],
        ),
        (
            "src/s.ts",
            "s",
            &[
                ("tsconfig.json", r#"{"extends": "./base"}"#),
                ("base.json", r#"{"compilerOptions": {"baseUrl": "src"}}"#),
            ],
        ),
        (
            "packages/a/src/s.ts",
            "@own/a/s",
            &[workspace, ("packages/a/package.json", r#"{"name": "@own/a", "exports": {"./*": "./dist/*.js"}}"#)],
        ),
        (
            "libs/a/src/index.ts",
            "a",
            &[
                ("pnpm-workspace.yaml", "packages: [libs/**]"),
                ("libs/a/package.json", r#"{"name": "a", "main": "dist/index.js"}"#),
            ],
        ),
    ];
    for (home, specifier, others) in layouts {
        let main = format!("import {{ s }} from '{specifier}';\n{SEND_ZOD}");
        assert_eq!(check_marked(&[&[(home, ZOD), ("app/main.ts", &*main)], others].concat()).len(), 1, "{specifier}");
    }
}

#[test]
fn a_package_of_the_project_may_be_called_agents() {
    let tool = "from agents import function_tool\n@function_tool\ndef f(a: set[str]): ...";
    assert!(check_marked(&[("agents/__init__.py", "def function_tool(f): return f"), ("main.py", tool)]).is_empty());
    let marked = format!("{tool}  # error unsupported-keyword");
    assert_eq!(check_marked(&[("app/agents/__init__.py", ""), ("app/agents/desk.py", &marked)]).len(), 1);
}

#[test]
fn import_cycles_and_names_that_hold_themselves_end() {
    let sites = check_marked(&[
        ("a.py", &*format!("from b import M\n{SEND}")),
        ("b.py", "from a import *\nfrom a import M"),
        ("c.py", &format!("class M(M): pass\n{SEND}")),
        ("d.py", &format!("def f(): return f()\nM = f()\n{SEND}")),
        ("e.ts", &format!("import {{ s }} from './f';\nexport * from './f';\n{SEND_ZOD}")),
        ("f.ts", "export * from './e';"),
        ("g.py", SEND),
    ]);
    assert_eq!(places(&sites), ["a.py:3?", "c.py:3?", "d.py:4?", "e.ts:4?", "g.py:2?"]);
}

#[test]
fn models_inherit_and_take_type_arguments() {
    check_marked(&[(
        "m.py",
        r#"
from datetime import date
from typing import Annotated, Generic, TypeVar
from pydantic import BaseModel, Field, RootModel
T = TypeVar("T")
class Page(BaseModel, Generic[T]):
    items: list[T]  # error unsupported-keyword
class Base(BaseModel):
    replaced: dict[str, int]
    kept: bytes  # error unsupported-format
class Pairs(RootModel[tuple[int, int]]): ...  # error tuple
class M(Base):
    replaced: Annotated[int, Field(ge=0)]
    date: date
    page: Page[set[str]]
    pairs: "Pairs | None"
from openai import OpenAI
OpenAI().responses.parse(model="gpt-5", input="", text_format=M)
"#,
    )]);
}

fn literal(statements: &str) -> String {
    format!(
        "from openai import OpenAI\n{statements}\nOpenAI().responses.create(model='gpt-5', input='', \
         text={{'format': {{'type': 'json_schema', 'name': 'n', 'strict': True, 'schema': s}}}})\n"
    )
}

#[test]
fn a_literal_is_read_as_the_program_leaves_it() {
    let open = "s = {'type': 'object', 'properties': {'a': {'type': 'string'}}, 'required': ['a']}";
    let whole = [
        format!("{open}  # error open-object"),
        format!("{open}  # error open-object\nprint(s)\nt = {{**s}}\nt['additionalProperties'] = False"),
        format!("{open}\ns['additionalProperties'] = False"),
        format!("{open}\ns.update(additionalProperties=False)"),
        format!("{open}\ns = s | {{'additionalProperties': False}}\ns['properties']['b'] = {{}}  # error missing-type optional-property"),
        "p = {k: {'type': 'string'} for k in ['a', 'b']}\ns = dict(type='object', properties=p, required=list(p), additionalProperties=False)".to_owned(),
    ];
    for statements in whole {
        assert!(!places(&check_marked(&[("a.py", &literal(&statements))]))[0].ends_with('?'), "{statements}");
    }
    let unread = [
        format!("{open}\nif input():\n    s['additionalProperties'] = False"),
        format!("{open}\ndef close(it): it['additionalProperties'] = False\ndef outer(it): close(it)\nouter(s)"),
        format!("{open}\nalias = s\nalias['additionalProperties'] = False"),
        format!("{open}\nfor key in input(): s[key] = False"),
        "from elsewhere import more\ns = {'type': 'object', 'properties': {}, **more}".to_owned(),
    ];
    for statements in unread {
        assert!(places(&check_marked(&[("a.py", &literal(&statements))]))[0].ends_with('?'), "{statements}");
    }
}

#[test]
fn an_unread_field_hides_nothing_beside_it() {
    let model =
        FAULTY.replace("class M(BaseModel):", "from vendor import Money\nclass M(BaseModel):\n    price: Money");
    assert_eq!(places(&check_marked(&[("a.py", &(model + SEND))])), ["a.py:7?"]);
    let schema = ZOD.replace("z.object({", "z.object({ ...more(), price: money().nullable(),");
    assert_eq!(places(&check_marked(&[("a.ts", &(schema + SEND_ZOD))])), ["a.ts:6?"]);
}

#[test]
fn the_client_and_the_model_decide_the_provider() {
    let cases = [
        ("OpenAI()", "input()", "error"),
        ("AzureOpenAI(azure_endpoint=input())", "'own-deployment'", "error"),
        ("OpenAI(base_url=input())", "'gpt-5'", "error"),
        ("OpenAI(base_url=input())", "input()", "warning"),
        ("OpenAI() if input() else OpenAI(base_url='http://localhost:11434/v1')", "input()", "warning"),
        ("OpenAI(base_url='http://localhost:11434/v1')", "'own'", "nothing"),
        ("OpenAI()", "'claude-sonnet-4-5'", "nothing"),
    ];
    for (client, model, verdict) in cases {
        let call =
            format!("from openai import *\nc = {client}\nc.chat.completions.parse(model={model}, response_format=M)");
        assert_eq!(check_marked(&[("a.py", &(FAULTY.replace("error", verdict) + &call))]).len(), 1, "{client}");
    }
}

#[test]
fn a_version_comes_from_the_lock_file_the_installed_package_or_the_manifest() {
    let code = format!("import {{ z }} from 'zod';\nconst s = z.object({{ to: z.email() }});\n{SEND_ZOD}");
    let manifest = ("package.json", r#"{"dependencies": {"zod": "^4.1.0"}}"#);
    let old = "error[unsupported-pattern]|with zod 4.2.0; not from 4.6.0 on";
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&[], "nothing is refused"),
        (&[manifest], "warning[unsupported-pattern]|with zod before 4.6.0, which the project allows"),
        (&[manifest, ("node_modules/zod/package.json", r#"{"version": "4.6.7"}"#)], "nothing is refused"),
        (
            &[manifest, ("package-lock.json", "{\"packages\": {\"node_modules/zod\": {\r\n\"version\": \"4.2.0\"}}}")],
            old,
        ),
        (&[manifest, ("pnpm-lock.yaml", "packages:\n  zod@3.25.0: {}\n  zod@4.2.0: {}\n  not-zod@4.9.0: {}")], old),
        (&[manifest, ("yarn.lock", "\nzod@^4.1.0:\n  version \"4.2.0\"\n")], old),
    ];
    for (files, expected) in cases {
        let run = Project::new(&[files, &[("a.ts", &*code)]].concat()).run("--check");
        assert!(expected.split('|').all(|part| run.stdout.contains(part)), "{files:?}\n{}", run.stdout);
    }
}

#[test]
fn a_middleware_may_turn_strict_mode_off() {
    let main = "
import { openai } from '@ai-sdk/openai';
import { defaultSettingsMiddleware, generateObject, wrapLanguageModel } from 'ai';
import { z } from 'zod';
const model = wrapLanguageModel({ model: openai('gpt-5'), middleware: defaultSettingsMiddleware({ settings }) });
generateObject({ model, schema: z.object({ a: z.string().optional() }) });
";
    assert!(check_marked(&[("a.ts", main)])[0]["strict"].is_null());
}

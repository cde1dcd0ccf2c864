//! After any edits, the index must report what one that starts from nothing does.

use std::collections::BTreeMap;
use std::sync::Mutex;

use schema_lsp_core::provider::Profile;

use super::*;
use crate::report::Location;
use crate::{Files, Settings};

const PYTHON: [(&str, &str); 4] = [
    (
        "common.py",
        "from pydantic import BaseModel\nScores = dict[str, int]\nSTRICT = True\nclass Base(BaseModel):\n    id: str\n",
    ),
    (
        "models.py",
        "from common import *
from openai import OpenAI
client = OpenAI()
class Line(Base):
    scores: Scores
class Bill(Base):
    lines: list['Line']
    tags: set[str]  # schema-lsp: ignore unsupported-keyword
class Plain(Base):
    name: str
SCHEMA = {'type': 'object', 'properties': {'a': {'type': 'string'}}}
fields = SCHEMA['properties']
fields['b'] = {'type': 'array'}
SCHEMA['additionalProperties'] = False
TOOL = {'type': 'function', 'name': 'find', 'strict': STRICT, 'parameters': SCHEMA}
LONE = {'type': 'function', 'name': 'lone', 'strict': True, 'parameters': {'type': 'object', 'properties': {}}}
def one():
    return client.responses.parse(model='gpt-5', text_format=Bill)
def two():
    return client.responses.parse(model='gpt-5', text_format=Plain)
def three():
    return client.responses.create(model='gpt-5', tools=[TOOL])
def four():
    return client.responses.parse(model='gpt-5', text_format=Line)
",
    ),
    (
        "llm.py",
        "from models import client
def ask(shape):
    return client.responses.parse(model='gpt-5', text_format=shape)
def ask_twice(shape):
    return ask(shape)
",
    ),
    ("main.py", "import models\nfrom llm import ask, ask_twice\nask(models.Line)\nask_twice(models.Plain)\n"),
];
const PYTHON_LINES: [&str; 14] = [
    "dict = list",
    "set = list",
    "client = object()",
    "STRICT = False",
    "Scores = int",
    "Plain = Bill",
    "    extra: dict[str, str]",
    "LONE['strict'] = False",
    "alias = LONE",
    "alias['parameters'] = SCHEMA",
    "ask(Bill)",
    "from models import *",
    "if flag: Line = Plain",
    "# schema-lsp: ignore map-object",
];
const TYPESCRIPT: [(&str, &str); 3] = [
    (
        "shapes.ts",
        "import { z } from 'zod';
export const Nick = z.string().optional();
const Tags = z.record(z.string(), z.string());
export const User = z.object({ nick: Nick, tags: Tags, made: make() });
export const Plain = z.object({ name: z.string() });
function make() { return z.url(); }
export { Tags };
export default Plain;
",
    ),
    ("index.ts", "export * from './shapes';\nexport { default as Other } from './shapes';\n"),
    (
        "main.ts",
        "import { z } from 'zod';
import { generateObject } from 'ai';
import { openai } from '@ai-sdk/openai';
import { User, Plain, Other, Tags } from './index';
const model = openai('gpt-5');
generateObject({ model, schema: User });
generateObject({ model, schema: Plain });
generateObject({ model, schema: z.object({ own: own(), tags: Tags }) });
function own() { return z.string().optional(); }
function ask(schema) { return generateObject({ model, schema }); }
ask(Other);
generateObject({ model, schema: late });
",
    ),
];
const TYPESCRIPT_LINES: [&str; 9] = [
    "var late = z.object({ a: z.url() });",
    "function make() { return z.string(); }",
    "function own() { return z.string(); }",
    "export const Plain = z.object({ b: z.any() });",
    "export default User;",
    "module.exports = { User: Plain };",
    "ask(User);",
    "export * from './main';",
    "// schema-lsp: ignore optional-property",
];

struct Texts(Mutex<BTreeMap<PathBuf, String>>);

impl Files for Texts {
    fn read(&self, path: &Path) -> Option<Arc<String>> {
        self.0.lock().unwrap().get(path).cloned().map(Arc::new)
    }

    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let texts = self.0.lock().unwrap();
        let names = texts.keys().filter_map(|path| path.strip_prefix(folder).ok()?.to_str());
        names.map(|name| (name.to_owned(), false)).collect()
    }
}

fn updated<'i, 'f>(index: &'i mut Index<'f>) -> &'i Index<'f> {
    index.update(&|_| Settings { profile: Profile::OPENAI, strict: None });
    index
}

fn place(location: &Location) -> String {
    format!("{}:{:?} of {}", location.path.display(), location.range, location.text.len())
}

fn findings(report: &Report, file: Option<&Path>) -> Vec<String> {
    let wanted = report.findings.iter().filter(|found| file.is_none_or(|file| found.location.is_in(file)));
    let sites = |found: &CodeFinding| Vec::from_iter(found.sites.iter().map(place));
    wanted.map(|found| format!("{} {} {:?}", place(&found.location), found.message(), sites(found))).collect()
}

fn sites(report: &Report) -> Vec<String> {
    let unread = |site: &Site| Vec::from_iter(site.unread.iter().map(|part| place(&part.location)));
    let site =
        |site: &Site| format!("{} {:?} {} {:?}", place(&site.location), site.name, site.destination(), unread(site));
    report.sites.iter().map(site).collect()
}

fn edited(text: &str, original: &str, new_lines: &[&str], random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let (at, other) = (random.usize(..=lines.len()), random.usize(..=lines.len()));
    match random.u8(..6) {
        0 if at < lines.len() => drop(lines.remove(at)),
        1 if at.max(other) < lines.len() => lines.swap(at, other),
        2 => return original.to_owned(),
        3 => lines.insert(at, ""),
        _ => lines.insert(at, new_lines[random.usize(..new_lines.len())]),
    }
    lines.join("\n") + "\n"
}

fn agrees_after_edits(files: &[(&str, &str)], new_lines: &[&str]) {
    let root = PathBuf::from("/project");
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| root.join(name)).collect();
    let texts = Texts(Mutex::new(paths.iter().cloned().zip(files.iter().map(|it| it.1.to_owned())).collect()));
    let fresh = || Index::new(Project::new(root.clone(), paths.clone(), &texts));
    let (mut index, mut random, mut verdicts) = (fresh(), fastrand::Rng::with_seed(1), FxHashSet::default());
    for _ in 0..600 {
        for _ in 0..random.usize(1..3) {
            let (at, old) = (random.usize(..files.len()), texts.0.lock().unwrap().clone());
            let (path, new) = (&paths[at], edited(&old[&paths[at]], files[at].1, new_lines, &mut random));
            index.project.module(path);
            texts.0.lock().unwrap().insert(path.clone(), new);
            // The index keeps the last text that parsed.
            if index.edit(path).is_some() {
                *texts.0.lock().unwrap() = old;
            }
        }
        let (report, expected) = (updated(&mut index).report(), updated(&mut fresh()).report());
        let context = texts.0.lock().unwrap().values().cloned().collect::<Vec<_>>().join("-----\n");
        assert_eq!(
            (findings(&report, None), sites(&report)),
            (findings(&expected, None), sites(&expected)),
            "{context}"
        );
        for path in &paths {
            assert_eq!(findings(&index.report_on(path), Some(path)), findings(&expected, Some(path)), "{context}");
        }
        verdicts.insert(Vec::from_iter(report.findings.iter().map(|found| found.finding.rule.code)));
    }
    assert!(verdicts.len() > 20, "the edits changed too little");
}

#[test]
fn python() {
    agrees_after_edits(&PYTHON, &PYTHON_LINES);
}

#[test]
fn typescript() {
    agrees_after_edits(&TYPESCRIPT, &TYPESCRIPT_LINES);
}

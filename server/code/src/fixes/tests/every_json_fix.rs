//! A literal gets the fixes that the same schema gets as JSON, and is then sent as the fixed JSON would be.

use std::fs;
use std::path::{Path, PathBuf};

use schema_lsp_core::lower::{Selection, fix_document};
use schema_lsp_core::syntax::{Document, Node, Notation, apply_edits};

use super::{Program, settings};
use crate::fixes::fixes_for;

/// The conformance suite's shapes, and what Pydantic and Zod generate for the sample models.
fn schemas() -> Vec<Node> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let read =
        |path: PathBuf, notation| Document::parse("", fs::read_to_string(path).unwrap(), notation).unwrap().main.root;
    let shapes = read(tests.join("conformance/shapes.jsonl"), Notation::JsonLines);
    let samples = ["samples/pydantic", "samples/zod"].into_iter().flat_map(|it| fs::read_dir(tests.join(it)).unwrap());
    let samples = samples.map(|entry| read(entry.unwrap().path(), Notation::Json));
    shapes.elements().iter().map(|shape| shape.field("schema").unwrap().clone()).chain(samples).collect()
}

/// With a line for each item, and a comment on each line.
fn literal(node: &Node, is_python: bool, indent: &str) -> String {
    let (inner, comment) = (format!("{indent}  "), if is_python { "# note" } else { "// note" });
    let line = |key: &str, value: &Node| format!("{inner}{key}{}, {comment}\n", literal(value, is_python, &inner));
    let members = node.members().iter().map(|it| line(&format!("{}: ", Node::from(&*it.key).compact()), &it.value));
    let lines: String = members.chain(node.elements().iter().map(|it| line("", it))).collect();
    match &*node.compact() {
        _ if !lines.is_empty() && node.is_object() => format!("{{\n{lines}{indent}}}"),
        _ if !lines.is_empty() => format!("[\n{lines}{indent}]"),
        "true" if is_python => "True".to_owned(),
        "false" if is_python => "False".to_owned(),
        "null" if is_python => "None".to_owned(),
        other => other.to_owned(),
    }
}

fn check(file: &'static str, declaration: &str) {
    let mut tried = 0;
    for schema in schemas() {
        let schema = schema.compact();
        let tool = format!(r#"{{"type": "function", "name": "f", "strict": true, "parameters": {schema}}}"#);
        let tool = Document::parse("", tool, Notation::Json).unwrap();
        let text = format!("{declaration} = {}\n", literal(&tool.main.root, file.ends_with(".py"), ""));
        let index = Program(vec![(file, text.clone())]).index();
        for found in index.report().findings {
            let sent = index.sent_with(&found, &settings).unwrap();
            let (finding, _) = sent.findings.iter().find(|(_, shown)| shown.key() == found.key()).unwrap();
            let all: Vec<_> = sent.findings.iter().map(|(finding, _)| finding.clone()).collect();
            let mut selections = [Selection::only([finding]), Selection::Suggestion(finding.key())];
            selections.rotate_left(usize::from(finding.suggestion_comes_first));
            let as_json =
                selections.map(|it| fix_document(&sent.document, &sent.contents(), sent.profile, &all, &it, |_| true));
            let as_json: Vec<_> = as_json.iter().filter(|fixed| !fixed.edits.is_empty()).collect();
            let fixes = fixes_for(index.project(), &sent, &found);
            assert_eq!(fixes.len(), as_json.len(), "{}\n{schema}", found.message());
            for (fix, fixed) in fixes.iter().zip(as_json) {
                let expected =
                    Document::parse("", apply_edits(&sent.document.main.text, &fixed.edits), Notation::Json).unwrap();
                let edited = apply_edits(&text, &fix.edits);
                let after = Program(vec![(file, edited.clone())]).index();
                let resent = after.sent_by(&after.report().sites[0], &settings).unwrap();
                assert!(
                    resent.document.main.root == expected.main.root,
                    "{}\n{edited}\n{}",
                    fix.title,
                    expected.main.text
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 100, "only {tried} fixes were tried");
}

#[test]
fn in_python() {
    check("tool.py", "tool");
}

#[test]
fn in_typescript() {
    check("tool.ts", "export const tool");
}

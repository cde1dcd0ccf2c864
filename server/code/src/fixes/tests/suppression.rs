use super::Frame;

const PYTHON: Frame = Frame {
    file: "ask.py",
    before: "from openai import OpenAI\nfrom pydantic import BaseModel\nclass M(BaseModel):\n",
    after: "OpenAI().responses.parse(model='gpt-5', text_format=M)\n",
    others: &[],
};
const TYPESCRIPT: Frame = Frame {
    file: "ask.ts",
    before: "import { z } from 'zod';\nimport { zodTextFormat } from 'openai/helpers/zod';\nzodTextFormat(z.object({\n",
    after: "}), 'm');\n",
    others: &[],
};

#[track_caller]
fn hides(frame: &Frame, rule: &str, before: &str, after: &str) -> String {
    let program = frame.program(frame.text(before));
    let fix = program.suppression(rule);
    program.assert_becomes(rule, fix.as_ref(), &frame.text(after));
    fix.unwrap().title
}

#[test]
fn the_title_says_how_much_is_covered() {
    let title = hides(&PYTHON, "map-object", "    a: dict", "    # schema-lsp: ignore map-object\n    a: dict");
    assert_eq!(title, "Ignore `map-object` on this line");
    let title = hides(
        &TYPESCRIPT,
        "optional-property",
        "  a: z\n    .string()\n    .optional(),",
        "  // schema-lsp: ignore optional-property\n  a: z\n    .string()\n    .optional(),",
    );
    assert_eq!(title, "Ignore `optional-property` on this line and the next 2");
}

#[test]
fn other_directives_keep_their_line() {
    hides(
        &TYPESCRIPT,
        "optional-property",
        "  // schema-lsp: ignore unsupported-format as it is checked\n  a: z.url().optional(),",
        "  // schema-lsp: ignore optional-property, unsupported-format as it is checked\n  a: z.url().optional(),",
    );
    hides(
        &TYPESCRIPT,
        "unsupported-format",
        "  // @ts-expect-error\n  a: z.url(),",
        "  // schema-lsp: ignore unsupported-format\n  // @ts-expect-error\n  a: z.url(),",
    );
}

#[test]
fn none_is_put_into_a_string_or_a_notebook() {
    let program = TYPESCRIPT.program(TYPESCRIPT.text("b: z.null().describe(`B\n`), a: z.url(),"));
    assert!(program.suppression("unsupported-format").is_none());
    let code = PYTHON.text("    a: dict").replace('\n', "\\n");
    let notebook = Frame { file: "ask.ipynb", ..PYTHON }
        .program(format!(r#"{{"cells": [{{"cell_type": "code", "source": "{code}"}}]}}"#));
    assert!(notebook.suppression("map-object").is_none() && notebook.fixes("map-object").is_empty());
}

//! The text that a schema is written in.

use super::Finding;
use crate::rules::prelude::{Construct, Error, Quoted, Rule, Warning};
use crate::syntax::{Notation, ParsedFile, SyntaxError};

pub static SYNTAX_ERROR: Rule = Rule {
    code: "syntax-error",
    severity: Error,
    summary: "The text does not parse",
    manual: r#"
The first syntax error in a JSON, JSONC or YAML file. In the editor, the findings from the last version that parsed stay
in their moved places until the text parses again. In a `.jsonl` file each line is read alone, so the others are still
checked.
"#,
    constructs: &[Construct::NonstandardJson],
    check: None,
};

pub static INPUT_LIMIT: Rule = Rule {
    code: "input-limit",
    severity: Error,
    summary: "The input is too large or too deep to check",
    manual: r#"
A file may have 64 MiB, and objects and arrays may be nested 512 deep. YAML aliases may add 200,000 values. These are
this tool's limits, far above what the API accepts.
"#,
    constructs: &[],
    check: None,
};

pub static NONSTANDARD_JSON: Rule = Rule {
    code: "nonstandard-json",
    severity: Warning,
    summary: "A .json file has a comment or a trailing comma",
    manual: r#"
The schema is still checked, but most JSON parsers will refuse the file. Remove them, or name the file `.jsonc`. Only the
first one is reported.
"#,
    constructs: &[Construct::NonstandardJson],
    check: None,
};

pub static DUPLICATE_KEY: Rule = Rule {
    code: "duplicate-key",
    severity: Warning,
    summary: "An object has the same key twice",
    manual: r#"
JSON parsers keep the last value and silently lose the others, and so does this tool.
"#,
    constructs: &[Construct::NonstandardJson],
    check: None,
};

pub static RULES: [&Rule; 4] = [&SYNTAX_ERROR, &INPUT_LIMIT, &NONSTANDARD_JSON, &DUPLICATE_KEY];

pub fn unreadable(error: SyntaxError) -> Finding {
    Finding::new(if error.over_limit { &INPUT_LIMIT } else { &SYNTAX_ERROR }, error.span, error.message)
}

pub(super) fn check(file: &ParsedFile, findings: &mut Vec<Finding>) {
    if let Some(span) = file.extension.filter(|_| file.notation == Notation::Json) {
        let what = if file.text[span.start as usize..].starts_with('/') { "comments" } else { "trailing commas" };
        findings.push(Finding::new(
            &NONSTANDARD_JSON,
            span,
            format!("JSON has no {what}: remove them, or name the file .jsonc"),
        ));
    }
    findings.extend(file.broken_lines.iter().cloned().map(unreadable));
    for lost in &file.notes.shadowed {
        let message = format!(
            "{} appears twice in this object, and only the last value counts: remove one",
            Quoted(&lost.member.key)
        );
        findings
            .push_mut(Finding::new(&DUPLICATE_KEY, lost.winner, message))
            .related(Some(lost.member.key_span), "this value is lost");
    }
}

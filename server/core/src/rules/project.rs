//! Findings about a project's own files and settings. The layers that know those report them.

use super::Finding;
use super::Severity::Hint;
use crate::rules::prelude::{Error, Rule, Span, Warning};

pub static UNUSED_SUPPRESSION: Rule = Rule {
    code: "unused-suppression",
    severity: Warning,
    summary: "A suppression hides nothing",
    manual: r#"
A `schema-lsp: ignore` directive names a rule that does not exist, or one that reports nothing where the directive
stands. Remove it, so that it cannot hide a later fault.
"#,
    constructs: &[],
    check: None,
};

pub static STALE_GENERATED: Rule = Rule {
    code: "stale-generated",
    severity: Error,
    summary: "A generated provider file is missing or out of date",
    manual: r#"
The `[generate]` table in `schema-lsp.toml` maps this source schema to a provider file, and that file is not what
`convert` makes of the source now. An editor also shows this in the provider file, and in the files that the source refers
to. Its quick fix writes the file, and on the command line `schema-lsp --check --fix` does.
"#,
    constructs: &[],
    check: None,
};

pub static UNCONVERTIBLE: Rule = Rule {
    code: "unconvertible",
    severity: Error,
    summary: "A source schema has no provider form",
    manual: r#"
No value can satisfy the root of this source schema, or a file that it refers to has a fault that no rewrite mends. The
provider file is left as it is.
"#,
    constructs: &[],
    check: None,
};

pub static INVALID_CONFIG: Rule = Rule {
    code: "invalid-config",
    severity: Error,
    summary: "`schema-lsp.toml` cannot be used",
    manual: r#"
The editor shows this on a schema whose config file has an error, and checks the schema with the default settings. On the
command line, a bad config stops the run with exit status 2.
"#,
    constructs: &[],
    check: None,
};

pub static MODEL_ERROR: Rule = Rule {
    code: "model-error",
    severity: Error,
    summary: "A Pydantic or Zod model cannot be sent",
    manual: r#"
The model has no JSON Schema, or the installed OpenAI SDK throws when it builds a format from it. When the SDK throws,
the generator's own schema is checked instead, so that you see every cause and not only the first.
"#,
    constructs: &[],
    check: None,
};

pub static LOST_REGEX_FLAG: Rule = Rule {
    code: "lost-regex-flag",
    severity: Warning,
    summary: "A flag of a model's regular expression is not sent",
    manual: r#"
JSON Schema has no place for flags, so Zod and Pydantic write only the pattern's text. With `/^[a-z]{3}$/i`, the model
cannot answer `USD`. The message gives a pattern that means the same with no flag. `convert` and `decode` use that one.
A flag that makes no difference to its pattern is not reported.
"#,
    constructs: &[],
    check: None,
};

pub static RESIDUAL_CHECK: Rule = Rule {
    code: "residual-check",
    severity: Hint,
    summary: "Only the codec enforces a constraint of a source schema",
    manual: r#"
In a source that `[generate]` lists, what `convert` can rewrite is no error. This hint marks each constraint that the
provider file does not hold. Decode answers with `schema-lsp decode --schema SOURCE` to enforce it.
"#,
    constructs: &[],
    check: None,
};

pub static CHANGED_SHAPE: Rule = Rule {
    code: "changed-shape",
    severity: Hint,
    summary: "Answers differ in shape from a source schema's values",
    manual: r#"
In a source that `[generate]` lists, this hint marks each place where the provider file asks for another shape, such as
pairs for a dictionary. `schema-lsp decode --schema SOURCE` undoes it.
"#,
    constructs: &[],
    check: None,
};

pub static RULES: [&Rule; 8] = [
    &RESIDUAL_CHECK,
    &CHANGED_SHAPE,
    &UNUSED_SUPPRESSION,
    &STALE_GENERATED,
    &UNCONVERTIBLE,
    &INVALID_CONFIG,
    &MODEL_ERROR,
    &LOST_REGEX_FLAG,
];

/// `kind` reads after "is".
pub fn not_a_schema(at: Span, kind: &str) -> Finding {
    Finding::new(&UNCONVERTIBLE, at, format!("this is {kind}, not a schema"))
}

//! The request, format or tool around a schema. Each provider finds these mistakes in its own envelopes.

use super::Severity::Hint;
use super::{Action, Finding, Kind, document, project, repeats};
use crate::provider::{Contents, EnvelopeFix, Mistake, Profile, Purpose, Standard};
use crate::rules::prelude::{Construct, Effect, Error, Fix, Rule, Warning};
use crate::syntax::Document;

pub static INVALID_NAME: Rule = Rule {
    code: "invalid-name",
    severity: Error,
    summary: "A format, a tool or a namespace has a name that the API refuses",
    manual: r#"
A name is required, and may hold only ASCII letters, digits, `_` and `-`. A format's name has at most 64 characters. A
tool's has at most 128; from 65 on it gets a warning, because 64 is the documented limit.

Your code dispatches on a tool's name, so renaming is a code action that `--fix` and plain `convert` never apply.
"#,
    constructs: &[Construct::InvalidName],
    check: None,
};

pub static RESERVED_NAME: Rule = Rule {
    code: "reserved-name",
    severity: Warning,
    summary: "A function has a name that some models keep for themselves",
    manual: r#"
Some models refuse a function named `python`: "The function name 'python' is reserved for use by this model". Choose
another name, such as `run_python`.
"#,
    constructs: &[Construct::ReservedName],
    check: None,
};

pub static WRONG_ENVELOPE: Rule = Rule {
    code: "wrong-envelope",
    severity: Error,
    summary: "A request, a format or a tool does not have its API's shape",
    manual: r#"
Chat Completions takes a format in `response_format`, nested under `json_schema`, and nests a tool under `function`.
Responses takes it in `text.format`, and wants `name`, `schema` or `parameters`, and `strict` directly beside `type`. Each
refuses the other's shape, and the fix moves the fields.

The rule also reports a format or a tool with no `type` or a wrong one, a format with no `schema` or with an unknown key,
a namespace outside Responses or with no description, a `strict` that is no boolean, `strict` on a Realtime tool, and a `tool_choice` in
the other API's shape.

These are warnings, since no refusal is known: `strict` in other places where the SDK's types have none, such as the
legacy `functions`, a function whose schema is under another key than `parameters`, and a `tool_choice` that names no tool.
"#,
    constructs: &[Construct::WrongEnvelope],
    check: None,
};

pub static STRICT_OMITTED: Rule = Rule {
    code: "strict-omitted",
    severity: Warning,
    summary: "A format or a tool does not say `strict`",
    manual: r#"
Without `"strict": true` the schema only guides the model, and only the rules that hold in any mode are checked. For a
format that is rarely what was meant, so it gets a warning.

Responses makes a tool strict if it can. Its optional properties then become mandatory, and the model invents values for
them, so a tool that has any gets a warning. Any other tool gets a hint: Chat Completions takes it as not strict. Write
`"strict": false` to say that you mean it.
"#,
    constructs: &[Construct::StrictOmitted],
    check: None,
};

pub static MISSING_PARAMETERS: Rule = Rule {
    code: "missing-parameters",
    severity: Warning,
    summary: "A strict Chat Completions tool has no `parameters`",
    manual: r#"
A tool that takes no arguments may omit `parameters`, but with `"strict": true` that has been refused. The fix adds an
empty closed object, which says the same.
"#,
    constructs: &[Construct::MissingParameters],
    check: None,
};

pub static JSON_MODE: Rule = Rule {
    code: "json-mode",
    severity: Hint,
    summary: "A request uses `json_object` mode",
    manual: r#"
JSON mode promises only that the answer parses. A `json_schema` format with `"strict": true` also promises its fields
and their types.
"#,
    constructs: &[Construct::JsonMode],
    check: None,
};

pub static TOO_MANY_TOOLS: Rule = Rule {
    code: "too-many-tools",
    severity: Error,
    summary: "A request has more than 128 tools",
    manual: r#"
Chat Completions refuses more than 128 tools. It is not confirmed that the other APIs do, so there it is a warning.
"#,
    constructs: &[Construct::TooManyTools],
    check: None,
};

pub static RULES: [&Rule; 7] =
    [&INVALID_NAME, &RESERVED_NAME, &WRONG_ENVELOPE, &STRICT_OMITTED, &MISSING_PARAMETERS, &JSON_MODE, &TOO_MANY_TOOLS];

pub fn check(contents: &Contents<'_>, profile: &'static Profile, findings: &mut Vec<Finding>) {
    let standard = Standard { profile, purpose: Purpose::Bare, is_strict: true };
    let mistakes = contents.mistakes().into_iter().filter(|mistake| standard.objects_to(mistake.construct));
    findings.extend(mistakes.filter_map(finding_of));
}

fn finding_of(mut mistake: Mistake) -> Option<Finding> {
    let rule = RULES.into_iter().find(|rule| rule.constructs.contains(&mistake.construct))?;
    let as_fix = |EnvelopeFix { title, change, is_safe }| {
        Fix::by(Effect::Exact, title, Action::Envelope(change)).unsafe_if(!is_safe)
    };
    Some(Finding {
        severity: mistake.severity.min(rule.severity),
        site: mistake.site,
        related: mistake.related,
        fix: mistake.fix.take().map(as_fix),
        suggestion: mistake.suggestion.take().map(as_fix),
        ..Finding::of_kind(rule, mistake.at, Kind::Envelope(Box::new(mistake)))
    })
}

/// Refuses a document that is something else than a schema or its envelope, or that has a line that does not parse.
pub fn require_readable(document: &Document, contents: &Contents<'_>) -> Result<(), Vec<Finding>> {
    let file = &document.main;
    let mut faults: Vec<Finding> = file.broken_lines.iter().cloned().map(document::unreadable).collect();
    repeats::fold(file, &mut faults);
    faults.extend(contents.other_kind.map(|kind| project::not_a_schema(file.root.span, kind)));
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

use crate::rules::prelude::*;
use crate::schema::literal;
use crate::syntax::has_byte;

pub static RULE: Rule = Rule {
    code: "enum-value",
    severity: Error,
    summary: "An `enum` or `const` value cannot be written in strict mode",
    manual: r#"
Strict mode refuses a listed string that holds a double quote or a line feed, and a list as `const`. Other lists and
objects among the values are probably refused too, and get a warning.

The fix moves the whole list into `description`, keeps the type, and leaves the list as a residual check.
"#,
    evidence: &[evidence::LINE_FEED, evidence::FOUNDRY],
    check: Some(Check::new(Scope::Strict, check).on_any(LITERALS)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_refused = |value: &&Node| value.as_str().is_some_and(has_refused_character);
    let list_constant = site.node.get(Const).filter(|value| value.is_array());
    let refused = literal::values(site.node).find(is_refused).or(list_constant);
    let Some(value) = refused.or_else(|| literal::values(site.node).find(|value| value.is_container())) else { return };
    let (what, wording) = match value.as_str() {
        Some(text) if text.contains('"') => {
            ("a string with a double quote", "\" is not allowed in string literals for structured outputs")
        }
        Some(_) => ("a string with a line feed", "\\n is not allowed in string literals for structured outputs"),
        None => (if value.is_array() { "an array" } else { "an object" }, "Unexpected constant value"),
    };
    let verb = if refused.is_some() { "refuses" } else { "probably refuses" };
    report
        .add(
            value.span,
            format_args!(
                "{} lists {what}, which strict mode {verb}: change it, or check the value after decoding",
                site.place
            ),
        )
        .api_error(wording)
        .warning_if(refused.is_none())
        .fix(unlist_fix());
}

pub fn has_refused_character(text: &str) -> bool {
    has_byte(text, |byte| matches!(byte, b'"' | b'\n'))
}

pub fn unlist_fix() -> Fix {
    Fix::new(Effect::Loosens, "Move the values into the description", |rewriter, node, _| rewriter.omit_values(node))
}

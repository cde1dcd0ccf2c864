//! References that JSON Schema can follow and the API cannot. One pass of the normalizer fixes all three kinds.

use crate::rules::Action;
use crate::rules::prelude::*;
use crate::schema::{Reach, Unresolved};

pub static REF_TARGET: Rule = Rule {
    code: "ref-target",
    severity: Error,
    summary: "`$ref` leads somewhere other than a root definition",
    manual: r#"
The API follows only `#`, `#/$defs/Name` and `#/definitions/Name`. It refuses a pointer into `properties` or into a
definition, a reference by `$id` or `$anchor`, and `$dynamicRef`.

The fix moves the target to the root's definitions and points every use at it there. Recursion stays recursion.
"#,
    evidence: &[evidence::REF_TARGET, evidence::NODE_SDK],
    check: Some(Check::new(Scope::References, check_elsewhere).on_any(REFERENCES)),
};

pub static ESCAPED_REF: Rule = Rule {
    code: "escaped-ref",
    severity: Warning,
    summary: "A definition's name needs escaping in `$ref`",
    manual: r#"
Reports disagree on whether the API decodes `%20` or `~1` in a reference, or takes a space as it is. The fix gives the
definition a name that needs no escape.
"#,
    evidence: &[evidence::REF_ESCAPES],
    check: Some(Check::new(Scope::References, check_escaped).on_any(REFERENCES)),
};

pub static EXTERNAL_REF: Rule = Rule {
    code: "external-ref",
    severity: Error,
    summary: "`$ref` leads to another document",
    manual: r#"
The API gets one schema and fetches nothing. For a relative path inside the project, the fix, `convert` and the codec
copy the target into the root's definitions. A URL is never fetched: save that schema in the project and refer to the
file.
"#,
    evidence: &[evidence::PROBE],
    check: Some(Check::new(Scope::References, check_external).on_any(REFERENCES)),
};

pub fn rule_for(reach: Reach) -> &'static Rule {
    match reach {
        Reach::Elsewhere => &REF_TARGET,
        Reach::Escaped => &ESCAPED_REF,
        Reach::OtherFile => &EXTERNAL_REF,
    }
}

/// The references here that the API does not read as JSON Schema does, each with its text.
pub(super) fn irregular<'a>(
    site: &'a Site<'_>,
) -> impl Iterator<Item = (Span, Quoted<'a>, Result<(Reach, Span), &'a Unresolved>)> {
    site.node.members_in(REFERENCES).filter_map(|member| {
        let outcome = site.schema.references.irregular(member.value.span)?.as_ref();
        Some((
            member.value.span,
            Quoted(member.value.as_str()?),
            outcome.map(|target| (target.reach, target.node.span)),
        ))
    })
}

fn check_elsewhere(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, text, outcome) in irregular(site) {
        let Ok((Reach::Elsewhere, target)) = outcome else { continue };
        report
            .add(
                at,
                format_args!(
                    "{} refers to {text}, but the API follows only `#/$defs/Name`: move the target there",
                    site.place
                ),
            )
            .api_error("reference can only point to definitions defined at the top level of the schema")
            .related(Some(target), "the target")
            .fix(Fix::by(Effect::Exact, "Move the target to the root's definitions", Action::WholeSchema));
    }
}

fn check_escaped(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, text, outcome) in irregular(site) {
        let Ok((Reach::Escaped, target)) = outcome else { continue };
        report
            .add(
                at,
                format_args!(
                    "{} refers to {text}, a spelling that the API may not resolve: use a plain name",
                    site.place
                ),
            )
            .related(Some(target), "the definition")
            .fix(Fix::by(Effect::Exact, "Give the definition a plain name", Action::WholeSchema));
    }
}

fn check_external(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, text, outcome) in irregular(site) {
        let advice = match outcome {
            Ok((Reach::OtherFile, _)) => "copy the target into this schema's definitions",
            Err(Unresolved::Remote) => "nothing is fetched, so copy the target into this schema's definitions",
            Err(Unresolved::Unreadable(reason)) => reason,
            _ => continue,
        };
        report
            .add(at, format_args!("{} refers to another document, {text}, which the API refuses: {advice}", site.place))
            .api_error("remote references are not permitted")
            .fix(
                outcome.is_ok().then(|| {
                    Fix::by(Effect::Exact, "Copy the target into the root's definitions", Action::WholeSchema)
                }),
            );
    }
}

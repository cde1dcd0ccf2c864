//! References that JSON Schema can follow and the API cannot. One pass, `lower/hoist.rs`, fixes all three kinds.

use lean_string::LeanStr;

use crate::rules::Action;
use crate::rules::kind::ExternalTarget;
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
    constructs: &[Construct::RefElsewhere],
    check: Some(Check::new(Scope::Everywhere, check_elsewhere).on_any(REFERENCES)),
};

pub static ESCAPED_REF: Rule = Rule {
    code: "escaped-ref",
    severity: Warning,
    summary: "A definition's name needs escaping in `$ref`",
    manual: r#"
Reports disagree on whether the API decodes `%20` or `~1` in a reference, or takes a space as it is. The fix gives the
definition a name that needs no escape.
"#,
    constructs: &[Construct::EscapedRef],
    check: Some(Check::new(Scope::Everywhere, check_escaped).on_any(REFERENCES)),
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
    constructs: &[Construct::ExternalRef],
    check: Some(Check::new(Scope::Everywhere, check_external).on_any(REFERENCES)),
};

pub fn rule_for(reach: Reach) -> &'static Rule {
    match reach {
        Reach::Elsewhere => &REF_TARGET,
        Reach::Escaped => &ESCAPED_REF,
        Reach::OtherFile => &EXTERNAL_REF,
    }
}

/// Whether the rule with this code is one of the three.
pub fn hoists(code: &str) -> bool {
    [&REF_TARGET, &ESCAPED_REF, &EXTERNAL_REF].iter().any(|rule| rule.code == code)
}

/// The references here that the API does not read as JSON Schema does, each with its text.
pub(super) fn irregular<'a>(
    site: &'a Site<'_>,
) -> impl Iterator<Item = (Span, LeanStr, Result<(Reach, Span), &'a Unresolved>)> {
    site.node.members_in(REFERENCES).filter_map(|member| {
        let outcome = site.schema.references.irregular(member.value.span)?.as_ref();
        Some((member.value.span, member.value.as_str()?.into(), outcome.map(|target| (target.reach, target.node.span))))
    })
}

fn check_elsewhere(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, reference, outcome) in irregular(site) {
        let Ok((Reach::Elsewhere, target)) = outcome else { continue };
        report
            .add(at, Construct::RefElsewhere, Kind::RefElsewhere { reference })
            .related(Some(target), "the target")
            .fix(hoist("Move the target to the root's definitions"));
    }
}

fn check_escaped(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, reference, outcome) in irregular(site) {
        let Ok((Reach::Escaped, target)) = outcome else { continue };
        report
            .add(at, Construct::EscapedRef, Kind::EscapedRef { reference })
            .related(Some(target), "the definition")
            .fix(hoist("Give the definition a plain name"));
    }
}

fn check_external(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, reference, outcome) in irregular(site) {
        let target = match outcome {
            Ok((Reach::OtherFile, _)) => ExternalTarget::Read,
            Err(Unresolved::Remote) => ExternalTarget::Remote,
            Err(Unresolved::Unreadable(reason)) => ExternalTarget::Unreadable(reason.clone()),
            _ => continue,
        };
        report
            .add(at, Construct::ExternalRef, Kind::ExternalRef { reference, target })
            .fix(outcome.is_ok().then(|| hoist("Copy the target into the root's definitions")));
    }
}

fn hoist(title: &'static str) -> Fix {
    Fix::by(Effect::Exact, title, Action::WholeSchema)
}

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "root-type",
    severity: Error,
    summary: "The root is not of type `object`",
    manual: r#"
The root must say `"type": "object"` and have no `enum`, `const` or `not`. An array, a scalar, a nullable object and
`{}` are all refused, for tools even without strict mode.

The fix adds the type where the keywords already describe an object. Anything else is wrapped as the `value` property
of a new root, and a reference to `#` is pointed at the old root.
"#,
    evidence: &[evidence::GUIDE, evidence::PROBE, evidence::ROOT_KEYWORDS],
    check: Some(Check::new(Scope::StrictOrRoot, check).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let root = site.node;
    let is_malformed = site.keywords.has(Type) && site.declared.is_none() || !root.is_object() && !root.is_bool();
    if site.keywords.has_any(COMPOSITION) || is_malformed {
        return;
    }
    let at = root.member(Type).map_or(root.span, |member| member.key_span);
    let banned = if site.is_strict() { LITERALS } else { LITERALS.with(Not) };
    if let Some(member) = root.members_in(banned).next() {
        report
            .add(
                member.key_span,
                format_args!(
                    "the root has {}, which the API refuses there: make it a property of a root object",
                    Quoted(&member.key)
                ),
            )
            .api_error(super::TOP_LEVEL_ERROR)
            .fix(super::wrap());
        return;
    }
    let takes_no_arguments = site.is_tool_root() && build::is_unconstrained(root);
    match site.declared {
        Some(Types::OBJECT) if root.text(Type).is_some() => {}
        Some(Types::OBJECT) => {
            let message =
                format_args!("the root's type is a list, which the API may refuse: write `\"type\": \"object\"`");
            report.add(at, message).warning_if(true).fix(Fix::new(
                Effect::Exact,
                "Write the type as a string",
                |_, root, _| root.set(Type, "object"),
            ));
        }
        Some(types) => {
            let message = format_args!(
                "the root is of type {}, but the API needs an object: make it a property of one",
                types.to_words()
            );
            report.add(at, message).api_error_on(types.to_words(), super::WRONG_TYPE).fix(super::wrap());
        }
        None if own_types(root) == Types::OBJECT || takes_no_arguments => {
            let fix = Fix::new(Effect::Narrows, "Add `\"type\": \"object\"`", |_, root, _| {
                build::set_types(root, Types::OBJECT)
            });
            report
                .add(at, format_args!("the root has no type: add `\"type\": \"object\"`"))
                .api_error_on("None", super::WRONG_TYPE)
                .fix(fix);
        }
        None => {
            let message = format_args!(
                "the root does not describe an object, which the API needs: give it `type` and `properties`"
            );
            let finding = report.add(at, message).fix(super::wrap());
            if root.is_bool() {
                finding.api_error("expected an object, but got a boolean instead");
            } else if root.members().is_empty() {
                finding.api_error("'additionalProperties' is required to be supplied and to be false");
            } else {
                finding.api_error_on("None", super::WRONG_TYPE);
            }
        }
    }
}

use super::map_object::is_map;
use super::undeclared_required::EXTRA_REQUIRED_KEY;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "missing-properties",
    severity: Error,
    summary: "An object has no `properties`",
    manual: r#"
Even an object with no properties needs `"properties": {}`. At the root of a tool that holds without strict mode too.
The fix adds it.
"#,
    evidence: &[evidence::PROBE],
    check: Some(Check::new(Scope::StrictOrRoot, check).on_types(Types::OBJECT)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    // In strict mode, the finding on an open object covers this.
    if site.keywords.has(Properties) || site.is_strict() && (!shape::is_closed(site.node) || is_map(site)) {
        return;
    }
    let message = format_args!(
        "{} is an object without `properties`, which the API refuses: add `\"properties\": {{}}`",
        site.place
    );
    let fix = Fix::new(Effect::Exact, "Add `\"properties\": {}`", |_, node, _| build::declare(node, []));
    let finding = report.add(site.node.span, message).fix(fix);
    // The API drops such a property, and then blames its parent's `required`.
    match (&site.place.name, site.place.holder) {
        (Some(name), Some(Properties)) => finding.api_error_on(name, EXTRA_REQUIRED_KEY),
        _ => finding.api_error("object schema missing properties"),
    };
}

use super::map_object::is_map;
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
    report
        .add(
            site.node.span,
            format_args!(
                "{} is an object without `properties`, which the API refuses: add `\"properties\": {{}}`",
                site.place
            ),
        )
        .api_error("object schema missing properties")
        .fix(Fix::new(Effect::Exact, "Add `\"properties\": {}`", |_, node, _| build::declare(node, [])));
}

use super::is_reported_as_map;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "missing-properties",
    severity: Error,
    summary: "An object has no `properties`",
    manual: r#"
Even an object with no properties needs `"properties": {}`. At the root of a tool that holds without strict mode too.
The fix adds it.
"#,
    constructs: &[Construct::BareObject, Construct::BareProperty, Construct::BareRoot],
    check: Some(Check::new(Scope::Own, check).on_types(Types::OBJECT)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_reported_as_open = || site.objects_to(Construct::OpenObject) && !shape::is_closed(site.node);
    if site.keywords.has(Properties) || is_reported_as_open() || is_reported_as_map(site) {
        return;
    }
    let construct = match site.place.holder {
        None => Construct::BareRoot,
        Some(Properties) => Construct::BareProperty,
        Some(_) => Construct::BareObject,
    };
    let fix = Fix::new(Effect::Exact, "Add `\"properties\": {}`", |_, node, _| build::declare(node, []));
    report.add(site.node.span, construct, Kind::MissingProperties).fix(fix);
}

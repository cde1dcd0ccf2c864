use crate::rewrite::conditional_properties;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "root-union",
    severity: Error,
    summary: "The root has `anyOf` or `oneOf`",
    manual: r#"
A union is refused at the root, even beside `"type": "object"`, and for tools even without strict mode.

The fix wraps the union as the `value` property of a new root. Where the root is an object and the union only adds
conditions on its properties, the root stays and the union becomes a residual check.
"#,
    constructs: &[Construct::TypedRootUnion, Construct::UntypedRootUnion],
    check: Some(Check::new(Scope::Own, check).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(union) = site.node.members_in(UNIONS).next() else { return };
    let only_adds_conditions = only_adds_conditions(site);
    let omit = |rewriter: &mut Rewriter<'_>, root: &mut Node, _: &[Span]| rewriter.omit(root, UNIONS);
    let fix = match only_adds_conditions {
        true => Fix::new(Effect::Loosens, "Move the union into the description", omit),
        false => super::wrap(),
    };
    let kind = Kind::RootUnion { keyword: union.keyword, only_adds_conditions };
    report.add(union.key_span, construct(site), kind).fix(fix);
}

fn construct(site: &Site<'_>) -> Construct {
    if site.keywords.has(Type) { Construct::TypedRootUnion } else { Construct::UntypedRootUnion }
}

/// Whether this rule takes care of a union here, so that other rules need not.
pub fn is_reported_as_root(site: &Site<'_>) -> bool {
    site.place.is_root() && site.objects_to(construct(site))
}

fn only_adds_conditions(site: &Site<'_>) -> bool {
    if own_types(site.node) != Types::OBJECT || site.node.table(Properties).is_empty() {
        return false;
    }
    let is_declared = shape::name_set(shape::declared_names(site.node));
    shape::is_closed(site.node)
        || conditional_properties(site.schema, site.node)
            .iter()
            .all(|(name, variants)| variants.is_empty() || is_declared(name))
}

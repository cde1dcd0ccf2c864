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
    evidence: &[evidence::GUIDE, evidence::ROOT_KEYWORDS, evidence::LAX_ROOT],
    check: Some(Check::new(Scope::StrictOrRoot, check).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(union) = site.node.members_in(UNIONS).next() else { return };
    let (advice, fix) = if only_adds_conditions(site) {
        let fix = Fix::new(Effect::Loosens, "Move the union into the description", |rewriter, root, _| {
            rewriter.omit(root, UNIONS)
        });
        ("remove it and check it after decoding", fix)
    } else {
        ("make the union a property of a root object", super::wrap())
    };
    let message = format_args!("the root has {}, which the API refuses there: {advice}", Quoted(&union.key));
    let finding = report.add(union.key_span, message).fix(fix);
    // The API looks at the root's type first.
    if site.keywords.has(Type) {
        finding.api_error(super::TOP_LEVEL_ERROR);
    } else {
        finding.api_error_on("None", super::WRONG_TYPE);
    }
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

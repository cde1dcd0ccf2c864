use crate::rules::composition::forecast::merge_fix;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "root-ref",
    severity: Error,
    summary: "The root is a `$ref`",
    manual: r#"
The API does not follow a reference to find the root's type. Generators write such a root for a recursive model. The fix
copies the target to the root and keeps the definition for its other uses.
"#,
    evidence: &[evidence::GUIDE, evidence::NODE_SDK],
    check: Some(Check::new(Scope::Everywhere, check).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(reference) = site.node.member(Ref).filter(|_| site.is_strict() || !site.keywords.has(Type)) else {
        return;
    };
    if !site.schema.references.starts_cycle(site.node) {
        report
            .add(
                reference.key_span,
                format_args!("the root is a reference, but the API needs an object there: inline its target"),
            )
            .api_error_on("None", super::WRONG_TYPE)
            .fix(merge_fix(site, "Inline the target at the root"));
    }
}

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
    constructs: &[Construct::TypedRootRef, Construct::UntypedRootRef],
    check: Some(Check::new(Scope::Everywhere, check).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let construct = if site.keywords.has(Type) { Construct::TypedRootRef } else { Construct::UntypedRootRef };
    if let Some(reference) = site.node.member(Ref)
        && !site.schema.references.starts_cycle(site.node)
    {
        report.add(reference.key_span, construct, Kind::RootRef).fix(merge_fix(site, "Inline the target at the root"));
    }
}

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "ref-cycle",
    severity: Error,
    summary: "References lead only to each other",
    manual: r#"
Recursion is fine when it passes through an object or an array. A cycle made only of `$ref` never says what a value is.
No reply to such a schema has been published; it is an error because no validator could use it.
"#,
    constructs: &[Construct::RefCycle],
    check: Some(Check::new(Scope::Everywhere, check).on(&[Ref])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    if site.schema.references.starts_cycle(site.node)
        && let Some(reference) = site.node.get(Ref)
    {
        report
            .add(reference.span, Construct::RefCycle, Kind::RefCycle)
            .related(site.schema.target_of(site.node).map(|next| next.span), "the next step of the cycle");
    }
}

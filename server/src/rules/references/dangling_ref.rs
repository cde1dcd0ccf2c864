use super::target::irregular;
use crate::rules::prelude::*;
use crate::schema::spelling::closest;
use crate::schema::{Schema, Unresolved, definitions, reference_to};

pub static RULE: Rule = Rule {
    code: "dangling-ref",
    severity: Error,
    summary: "`$ref` leads nowhere, or to no one schema",
    manual: r#"
No schema stands where the reference points. Nothing can be guessed about the values that it was meant to allow, so
`convert` and the codec refuse the schema too. Where a definition has a similar name, a code action points there.

A `$dynamicRef` or `$recursiveRef` is followed where every way to it gives the same target. One that has several, such
as the item of a generic list that is used for two types, cannot become a `$ref`. It is reported at each reference that
would have to move with it.
"#,
    evidence: &[evidence::REF_MISSING],
    check: Some(Check::new(Scope::References, check).on_any(REFERENCES)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, text, outcome) in irregular(site) {
        if let Err(Unresolved::Ambiguous(reason)) = outcome {
            report.add(
                at,
                format_args!("{} refers to {text}, which cannot become a plain reference: {reason}", site.place),
            );
        }
    }
    for (at, text, _) in irregular(site).filter(|(_, _, outcome)| matches!(outcome, Err(Unresolved::Dangling))) {
        let likely = likely_target(site.schema, text.0);
        let advice = likely.as_ref().map_or_else(
            || "define it, or correct the reference".to_owned(),
            |likely| format!("did you mean {}?", Quoted(likely)),
        );
        report
            .add(at, format_args!("{} refers to {text}, where there is no schema: {advice}", site.place))
            .api_error("reference to component which was not found in the schema")
            .suggest(likely.map(|likely| Fix::new(Effect::Exact, format!("Refer to {}", Quoted(&likely)), retarget)));
    }
}

fn likely_target(schema: &Schema<'_>, reference: &str) -> Option<String> {
    let candidates = || definitions(&schema.root).take(500);
    let name = closest(
        reference.strip_prefix('#')?.rsplit('/').next()?,
        candidates().map(|(_, definition)| &*definition.key),
    )?;
    candidates().find(|(_, definition)| definition.key == name).map(|(table, _)| reference_to(table, name))
}

fn retarget(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Some(likely) = node.text(Ref).and_then(|reference| likely_target(rewriter.schema, reference)) {
        node.set(Ref, &*likely);
    }
}

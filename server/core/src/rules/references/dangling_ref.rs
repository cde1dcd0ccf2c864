use super::target::irregular;
use crate::limits::MOST_DEFINITIONS_GUESSED;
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
    constructs: &[Construct::DanglingRef, Construct::AmbiguousRef],
    check: Some(Check::new(Scope::Everywhere, check).on_any(REFERENCES)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    for (at, reference, outcome) in irregular(site) {
        match outcome {
            Err(Unresolved::Ambiguous(reason)) => {
                report.add(at, Construct::AmbiguousRef, Kind::AmbiguousRef { reference, reason: reason.clone() });
            }
            Err(Unresolved::Dangling) => {
                let likely = likely_target(site.schema, &reference);
                let guess = |likely: &str| Fix::new(Effect::Exact, format!("Refer to {}", Quoted(likely)), retarget);
                let suggestion = likely.as_deref().map(guess);
                report.add(at, Construct::DanglingRef, Kind::DanglingRef { reference, likely }).suggest(suggestion);
            }
            _ => {}
        }
    }
}

fn likely_target(schema: &Schema<'_>, reference: &str) -> Option<String> {
    let candidates = || definitions(&schema.root).take(MOST_DEFINITIONS_GUESSED);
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

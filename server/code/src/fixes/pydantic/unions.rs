//! A discriminated union to a plain one.

use super::field::{Field, call_of};
use super::{draft_for, without_arguments, without_metadata, without_value};
use crate::fixes::CodeFix;
use crate::fixes::source::{Source, named};
use crate::program::{Entry, ExprId};

pub fn as_plain(source: Source<'_, '_>, field: &Field<'_>) -> Option<CodeFix> {
    let mut draft = draft_for(source, field, &[]);
    let (mut tags, mut alias): (Vec<ExprId>, _) = (Vec::new(), None);
    let tag_in = |call| -> Option<(&[Entry], &Entry)> {
        let arguments = call_of(source, call, &["Field"])?;
        Some((arguments, named(arguments, "discriminator")?))
    };
    if let Some(call) = field.value
        && let Some((arguments, tag)) = tag_in(call)
    {
        tags.push(tag.value);
        draft.edits.extend(
            without_arguments(source, call, arguments, &[tag])
                .unwrap_or_else(|| vec![without_value(source, field, call)]),
        );
    }
    for annotated in field.types_named(&["Annotated"]) {
        let (mut gone, known) = (Vec::new(), tags.len());
        for &extra in annotated.arguments.iter().skip(1) {
            if let Some((arguments, tag)) = tag_in(extra) {
                tags.push(tag.value);
                match without_arguments(source, extra, arguments, &[tag]) {
                    Some(edits) => draft.edits.extend(edits),
                    None => gone.push(extra),
                }
            } else if let Some(arguments) = call_of(source, extra, &["Discriminator"]) {
                tags.push(arguments.first()?.value);
                gone.push(extra);
            }
        }
        if !gone.is_empty() {
            draft.edits.extend(without_metadata(source, annotated, &gone)?);
        }
        alias = alias.or(annotated.alias.filter(|_| tags.len() > known));
    }
    // With a function in the tag's place, nothing says that the models exclude each other.
    let has_tags = tags.iter().all(|&tag| source.value(tag).text().is_some());
    let cost = if has_tags { "parse errors get vaguer" } else { "the model that fits best is taken" };
    let fix = CodeFix::costing("Remove the discriminator", alias, cost, draft.finish()?);
    Some(CodeFix { is_preferred: has_tags, ..fix })
}

//! A type with a refused format, or any value, to a described string.

use schema_lsp_core::rules::Effect;

use super::draft::Draft;
use super::field::{Fallback, Field, Type, call_of};
use super::{annotated_listing, draft_for, kind_of, with_argument};
use crate::fixes::description::{HOLDS_JSON, adding_sentence};
use crate::fixes::fault::Check;
use crate::fixes::source::{Source, insertion, named, replacement};
use crate::fixes::spelling::Manner;
use crate::fixes::{CodeFix, DROPS_CHECK};
use crate::generators::pydantic::{self, ClassKind};
use crate::program::{ExprId, ExprKind};
use crate::reader::Reader;

pub fn without_check<'a>(source: Source<'_, 'a>, field: &Field<'a>, check: &Check) -> Option<CodeFix> {
    let has_check = |it: &&Type<'_>| {
        let place = source.place(it.expr);
        let is_scalar = it.arguments.is_empty() || it.name == "Pattern";
        is_scalar
            && check.is_in(&pydantic::schema(&Reader::new(source.evaluator, place, &[]), source.value(it.expr), place))
    };
    let types: Vec<_> = field.types.iter().filter(has_check).collect();
    let first = types.first()?;
    if first.name == "Decimal" {
        let has_digits = |(_, arguments): &(_, &[_])| {
            ["max_digits", "decimal_places"].iter().any(|it| named(arguments, it).is_some())
        };
        let draft =
            retyped(source, field, &types, "float").filter(|_| !field.settings(source).iter().any(has_digits))?;
        return Some(CodeFix::costing(
            "Replace `Decimal` with `float`",
            first.alias,
            "may round the value",
            draft.finish()?,
        ));
    }
    let mut draft = retyped(source, field, &types, "str")?;
    let sentence = if first.is_outermost { check.sentence() } else { check.sentence_for_each() };
    describe(source, field, &sentence, &mut draft)?;
    let cost = if first.name.starts_with("Secret") { "the value is no longer masked" } else { DROPS_CHECK };
    Some(CodeFix::costing(
        &format!("Replace `{}` with a described `str`", first.name),
        first.alias,
        cost,
        draft.finish()?,
    ))
}

pub fn as_json_text<'a>(source: Source<'_, 'a>, field: &Field<'a>) -> Option<CodeFix> {
    let types: Vec<_> = field.types_named(&["Any", "object", "JsonValue"]).collect();
    let first = types.first()?;
    let has_content = field.defaults(source).iter().any(|&default| match default {
        Fallback::Value(value) if first.is_outermost => !matches!(source.kind(value), ExprKind::Text(_)),
        _ => first.is_outermost || !default.holds_nothing(source),
    });
    let mut draft = retyped(source, field, &types, "str").filter(|_| !has_content)?;
    describe(
        source,
        field,
        if first.is_outermost { HOLDS_JSON } else { "Each item is any value, written as JSON text." },
        &mut draft,
    )?;
    let command = format!("Replace `{}` with a `str` that holds JSON", first.name);
    Some(CodeFix::costing(&command, first.alias, Effect::CHANGES_SHAPE, draft.finish()?))
}

/// Puts a built-in type in the place of these, and keeps the defaults valid.
fn retyped<'e, 'a>(
    source: Source<'e, 'a>,
    field: &Field<'a>,
    types: &[&Type<'a>],
    builtin: &'static str,
) -> Option<Draft<'e, 'a>> {
    let mut draft = field.may_retype(source, types).then(|| draft_for(source, field, types))?;
    let name = draft.builtin(builtin)?;
    draft.edits.extend(types.iter().map(|it| replacement(source.span(it.expr), &name)));
    let is_plain = |value: ExprId| match source.kind(value) {
        ExprKind::Number(_) => builtin == "float",
        _ => builtin == "str" && source.value(value).text().is_some(),
    };
    let constructors: Vec<&str> = types.iter().map(|it| it.name).collect();
    for default in field.defaults(source).into_iter().filter(|default| !default.holds_nothing(source)) {
        let Fallback::Value(value) = default else { return None };
        match call_of(source, value, &constructors) {
            Some([only]) if is_plain(only.value) => draft.edits.extend(source.unwrapping(value, only.value)),
            _ => is_plain(value).then_some(())?,
        }
    }
    Some(draft)
}

/// Adds to the field's description, or gives it one.
fn describe<'a>(source: Source<'_, 'a>, field: &Field<'a>, sentence: &str, draft: &mut Draft<'_, '_>) -> Option<()> {
    let settings: Vec<_> =
        field.settings(source).into_iter().filter(|&(call, _)| call_of(source, call, &["Field"]).is_some()).collect();
    let annotated = field.types_named(&["Annotated"]).find(|it| it.is_outermost && it.alias.is_none());
    // The SDKs take a string in `Annotated` as the description.
    let bare =
        annotated.and_then(|it| it.arguments[1..].iter().rfind(|&&extra| source.value(extra).opening().is_some()));
    let written =
        settings.iter().rev().find_map(|(_, arguments)| named(arguments, "description")).map(|entry| entry.value);
    if let Some(written) = written.or(bare.copied()) {
        draft.edits.push(adding_sentence(source, written, sentence)?);
        return Some(());
    }
    // A description would hide a docstring that is sent in its place.
    let docstring = field.docstring.filter(|_| source.module.text.contains("use_attribute_docstrings"));
    let text = docstring.map_or_else(|| sentence.to_owned(), |docstring| format!("{} {sentence}", docstring.trim()));
    let argument =
        format!("description={}", Manner::of(source, source.module[field.owner.body(source)].span).string(&text));
    if let Some(&(call, arguments)) = settings.last() {
        draft.edits.extend(with_argument(source, call, arguments, &argument));
        return Some(());
    }
    let function = draft.name("pydantic", "Field")?;
    let is_model = matches!(kind_of(source, field.owner), Some(ClassKind::Model | ClassKind::RootModel));
    match (annotated, field.value) {
        (Some(annotated), _) => {
            let mut listing = annotated_listing(source, annotated)?;
            listing.push(&format!("{function}({argument})"));
            draft.edits.extend(listing.edits(source));
        }
        (None, Some(value)) if is_model => {
            let span = source.span(value);
            draft.edits.extend([
                insertion(span.start, format!("{function}(default=")),
                insertion(span.end, format!(", {argument})")),
            ]);
        }
        (None, None) if is_model => {
            let end = source.with_parentheses(source.span(field.annotation)).end;
            draft.edits.push(insertion(end, format!(" = {function}({argument})")));
        }
        // Anywhere else, `= Field(…)` would be a default.
        (None, _) => {
            let marker = field.types.first().filter(|it| it.expr == field.annotation && it.name.ends_with("Required"));
            let span = source.span(marker.map_or(Some(field.annotation), |it| it.arguments.first().copied())?);
            let opening = format!("{}[", draft.name("typing", "Annotated")?);
            draft
                .edits
                .extend([insertion(span.start, opening), insertion(span.end, format!(", {function}({argument})]"))]);
        }
    }
    Some(())
}

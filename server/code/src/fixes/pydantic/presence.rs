//! Requires a field that has a default or may be left out.

use schema_lsp_core::rules::Effect;

use super::draft::Draft;
use super::field::{Fallback, Field, Owner, default_in};
use super::{draft_for, kind_of, without_arguments, without_value};
use crate::eval::Value;
use crate::fixes::CodeFix;
use crate::fixes::source::{Source, insertion, named, replacement};
use crate::generators::pydantic::{ClassKind, union_members};
use crate::program::{ExprId, ExprKind, ParameterKind};
use crate::reader::Reader;

pub fn require<'a>(source: Source<'_, 'a>, field: &Field<'a>) -> Option<CodeFix> {
    let mut draft = draft_for(source, field, &[]);
    if let Some(marker) = field.types.first().filter(|it| it.name == "NotRequired" && it.alias.is_none()) {
        let (inner, Owner::Class(class)) = (*marker.arguments.first()?, field.owner) else { return None };
        if named(&source.module[class].arguments, "total").is_some() {
            return None;
        }
        admit_none(source, field, inner, &mut draft)?;
        draft.edits.extend(source.unwrapping(marker.expr, inner));
        return Some(CodeFix::costing("Require it, and allow `None`", None, Effect::NULL_FOR_ABSENCE, draft.finish()?));
    }
    let [default] = &field.defaults(source)[..] else { return None };
    let has_default = |arguments| default_in(arguments).or(named(arguments, "default_factory"));
    let in_call = field
        .settings(source)
        .into_iter()
        .find_map(|(call, arguments)| Some((call, arguments, has_default(arguments)?)));
    let removal = match in_call {
        _ if follows_default(source, field) => return None,
        // Other fields may have the same alias.
        Some((call, ..)) if field.metadata().any(|(holder, extra)| extra == call && holder.alias.is_some()) => {
            return None;
        }
        Some((call, arguments, entry)) if let Some(edits) = without_arguments(source, call, arguments, &[entry]) => {
            edits
        }
        Some((call, ..)) if Some(call) != field.value => vec![replacement(source.brackets(call), "()")],
        _ => vec![without_value(source, field, field.value?)],
    };
    let is_none = matches!(*default, Fallback::Value(value) if matches!(source.kind(value), ExprKind::Null));
    if is_none {
        admit_none(source, field, field.annotation, &mut draft)?;
    }
    draft.edits.extend(removal);
    let cost = if is_none { "callers must pass `None` for absence" } else { "drops the default" };
    Some(CodeFix::costing("Require it, without its default", None, cost, draft.finish()?))
}

/// Among arguments that go by position, none without a default may follow one with a default.
fn follows_default(source: Source<'_, '_>, field: &Field<'_>) -> bool {
    match field.owner {
        Owner::Function(function) => {
            let parameters = &source.module[function].parameters;
            let is_by_name = parameters.iter().any(|it| it.span == field.span && it.kind == ParameterKind::KeywordOnly);
            !is_by_name && parameters.iter().take_while(|it| it.span != field.span).any(|it| it.default.is_some())
        }
        Owner::Class(_) if kind_of(source, field.owner) == Some(ClassKind::Model) => false,
        Owner::Class(class) => {
            let class = &source.module[class];
            !class.arguments.is_empty()
                || class.fields.iter().take_while(|it| it.span != field.span).any(|it| it.value.is_some())
        }
    }
}

/// Writes `Optional[X]` or `X | None`, whichever the file does.
fn admit_none(source: Source<'_, '_>, field: &Field<'_>, outer: ExprId, draft: &mut Draft<'_, '_>) -> Option<()> {
    let annotated = field.types_named(&["Annotated"]).find(|it| it.expr == outer);
    let inner = annotated.map_or(Some(outer), |it| it.arguments.first().copied())?;
    let reader = Reader::new(source.evaluator, source.place(inner), &[]);
    if union_members(&reader, source.value(inner)).iter().any(|member| matches!(member, Value::Null)) {
        return Some(());
    }
    let (span, text) = (source.span(inner), &source.module.text);
    // A quoted name has no `|`.
    let is_quoted = matches!(source.kind(inner), ExprKind::Quoted(..));
    let edit = if is_quoted || text.contains("Optional[") && !text.contains("| None") {
        replacement(span, format!("{}[{}]", draft.name("typing", "Optional")?, source.text(span)))
    } else {
        insertion(span.end, " | None")
    };
    draft.edits.push(edit);
    Some(())
}

//! Fixes in Pydantic's words, for models, dataclasses, typed dicts and the parameters of tools.

mod config;
mod containers;
mod draft;
mod entry_class;
mod field;
mod presence;
mod strings;
mod unions;

use schema_lsp_core::syntax::{Edit, Span};

use super::CodeFix;
use super::fault::Fault;
use super::source::{Source, deletion, replacement};
use super::spelling::Listing;
use crate::eval::{ClassValue, Value};
use crate::generators::pydantic::{ClassKind, class_kind};
use crate::program::{BlockKind, ClassId, Entry, ExprId, ExprKind};
use crate::reader::Reader;
use draft::Draft;
use field::{Field, Owner, Type};

pub fn fix(source: Source<'_, '_>, at: Span, fault: &Fault) -> Option<CodeFix> {
    let field = || Field::at(source, at);
    match fault {
        Fault::Optional => presence::require(source, &field()?),
        Fault::Map => containers::as_entries(source, &field()?),
        Fault::Set => containers::as_list(source, &field()?),
        Fault::ExclusiveUnion => unions::as_plain(source, &field()?),
        Fault::Check(check) => strings::without_check(source, &field()?, check),
        Fault::AnyValue => strings::as_json_text(source, &field()?),
        Fault::ExtraKeys | Fault::OpenObject => config::forbid_extra_keys(source, at),
    }
}

fn class_value<'a>(source: Source<'_, 'a>, id: ClassId) -> &'a ClassValue<'a> {
    let frame = source.evaluator.enter(source.module, source.module[id].body, None);
    source.evaluator.keep(ClassValue { frame, id })
}

/// `None` for a function.
fn kind_of(source: Source<'_, '_>, owner: Owner) -> Option<ClassKind> {
    let Owner::Class(id) = owner else { return None };
    let class = class_value(source, id);
    class_kind(&Reader::new(source.evaluator, class.frame.at(class.written().name_span), &[]), Value::Class(class))
}

/// Where the statement starts that holds these types: that of their alias, or else the class or function with the
/// classes around it.
fn statement_of(source: Source<'_, '_>, owner: Owner, types: &[&Type<'_>]) -> u32 {
    let module = source.module;
    let around = module.blocks_around(owner.body(source)).skip(1).map(|block| &module[block]);
    let classes = around
        .take_while(|it| !matches!(it.kind, BlockKind::Function(_)))
        .filter(|it| matches!(it.kind, BlockKind::Class(_)));
    let own = classes.last().unwrap_or(&module[owner.body(source)]).span.start;
    let changes =
        || module.variables.iter().flat_map(|variable| &variable.changes).filter(|it| it.assigned().is_some());
    let aliases = types.iter().filter(|it| it.alias.is_some()).filter_map(|it| {
        changes()
            .map(|change| change.span)
            .filter(|span| span.contains(source.span(it.expr)))
            .min_by_key(|span| span.start)
    });
    aliases.map(|span| span.start).fold(own, u32::min)
}

fn draft_for<'e, 'a>(source: Source<'e, 'a>, field: &Field<'_>, types: &[&Type<'_>]) -> Draft<'e, 'a> {
    Draft::new(
        source,
        source.module[field.annotation].block,
        source.line_start(statement_of(source, field.owner, types)),
    )
}

/// Takes away `= value`.
fn without_value(source: Source<'_, '_>, field: &Field<'_>, value: ExprId) -> Edit {
    let end = source.with_parentheses(source.span(value)).end;
    deletion(source.with_parentheses(source.span(field.annotation)).end, end)
}

/// Removes arguments from a call. `None` if it has nothing left to say, and so should go itself.
fn without_arguments(source: Source<'_, '_>, call: ExprId, arguments: &[Entry], gone: &[&Entry]) -> Option<Vec<Edit>> {
    let is_gone = |entry: &Entry| gone.iter().any(|it| it.span == entry.span);
    if arguments.iter().all(|entry| is_gone(entry) || matches!(source.kind(entry.value), ExprKind::Ellipsis)) {
        return None;
    }
    let mut listing = Listing::in_brackets(source, call, arguments);
    gone.iter().for_each(|entry| listing.remove(entry.span));
    Some(listing.edits(source))
}

/// Adds an argument at the end of a call.
fn with_argument(source: Source<'_, '_>, call: ExprId, arguments: &[Entry], code: &str) -> Vec<Edit> {
    if arguments.is_empty() {
        return vec![replacement(source.brackets(call), format!("({code})"))];
    }
    let mut listing = Listing::in_brackets(source, call, arguments);
    listing.push(code);
    listing.edits(source)
}

/// What is between the brackets of `Annotated[…]`.
fn annotated_listing(source: Source<'_, '_>, annotated: &Type<'_>) -> Option<Listing> {
    let ExprKind::Index(_, index) = *source.kind(annotated.expr) else { return None };
    let ExprKind::List(entries) = source.kind(index) else { return None };
    Some(Listing::in_brackets(source, annotated.expr, entries))
}

/// Removes metadata from `Annotated[…]`, and that too if only its type is left.
fn without_metadata(source: Source<'_, '_>, annotated: &Type<'_>, gone: &[ExprId]) -> Option<Vec<Edit>> {
    let (inner, whole) = (source.span(*annotated.arguments.first()?), source.span(annotated.expr));
    if gone.len() + 1 < annotated.arguments.len() {
        let mut listing = annotated_listing(source, annotated)?;
        gone.iter().for_each(|&extra| listing.remove(source.span(extra)));
        return Some(listing.edits(source));
    }
    let has_comments = source.module.comments.iter().any(|&it| whole.contains(it) && !inner.contains(it));
    if !has_comments && !needs_brackets(source, annotated.arguments[0]) {
        return Some(source.unwrapping(annotated.expr, annotated.arguments[0]).into());
    }
    // The lines stay as they are, in parentheses.
    let comma = source.token_after(source.with_parentheses(inner).end);
    let last = source.token_before(whole.end - 1);
    let before_first = source.module.text[..source.span(*gone.first()?).start as usize].trim_end().len() as u32;
    Some(vec![
        replacement(Span { end: source.brackets(annotated.expr).start + 1, ..whole }, "("),
        deletion(comma, comma + 1),
        deletion(before_first, last),
        replacement(Span { start: whole.end - 1, ..whole }, ")"),
    ])
}

/// Whether it runs over lines that only the brackets around it join.
fn needs_brackets(source: Source<'_, '_>, expr: ExprId) -> bool {
    matches!(source.kind(expr), ExprKind::Binary(..)) && source.code(expr).contains('\n')
}

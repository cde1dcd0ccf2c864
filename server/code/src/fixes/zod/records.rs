//! `z.record(K, V)` to `z.array(z.object({ key: K, value: V }))`.

use schema_lsp_core::rules::Effect;
use schema_lsp_core::syntax::{Edit, Span};

use super::chain::{Chain, Link, is_built_on_elsewhere};
use super::titled;
use crate::fixes::source::{Source, insertion, replacement};
use crate::fixes::spelling::Manner;
use crate::fixes::{CodeFix, VALUES_BECOME_STRINGS};
use crate::program::{ExprId, ExprKind, Key};

pub fn as_entries(source: Source<'_, '_>, chains: &[Chain<'_>]) -> Option<CodeFix> {
    let is_record =
        |chain: &&Chain<'_>| chain.links.first().is_some_and(|it| matches!(it.name, "record" | "partialRecord"));
    let records: Vec<_> = chains.iter().filter(is_record).collect();
    let (mut edits, mut had_any) = (Vec::new(), false);
    for Chain { links, around } in &records {
        let record = &links[0];
        let nested_from = links.iter().position(Link::nests).unwrap_or(links.len());
        // The program's own checks expect an object.
        if links.iter().chain(around).any(Link::hands_value_on) || is_built_on_elsewhere(source, chains, record) {
            return None;
        }
        let defaults = |links: &[Link<'_>]| -> Vec<ExprId> {
            links
                .iter()
                .filter(|link| link.gives_default())
                .filter_map(|link| Some(link.arguments.first()?.value))
                .collect()
        };
        let outer_defaults = [defaults(&links[nested_from..]), defaults(around)].concat();
        if !outer_defaults.into_iter().all(|default| holds_nothing(source, returned(source, default))) {
            return None;
        }
        let is_any = rewrite_record(source, record, &mut edits)?;
        for default in defaults(&links[..nested_from]) {
            rewrite_default(source, returned(source, default), is_any, &mut edits)?;
        }
        had_any |= is_any;
    }
    let cost = if had_any { VALUES_BECOME_STRINGS } else { Effect::CHANGES_SHAPE };
    Some(titled("Replace `z.record()` with an array of entries", &records.first()?.links[0], cost, edits))
}

/// Returns whether its values could be anything, which strict mode cannot express either.
fn rewrite_record(source: Source<'_, '_>, record: &Link<'_>, edits: &mut Vec<Edit>) -> Option<bool> {
    let brackets = source.brackets(record.call);
    let is_schema = |expr| source.value(expr).as_call().is_some() || source.value(expr).cause().is_some();
    let (keys, values) = match record.arguments {
        [values] => (None, values),
        [keys, values] if is_schema(values.value) => (Some(keys), values),
        _ => return None,
    };
    let (last, manner) = (source.extent(values, brackets), Manner::of(source, brackets));
    let first = keys.map_or(last, |keys| source.extent(keys, brackets));
    let is_block = source.starts_line(first.start);
    let gap = if is_block { [source.newline(), source.indent_at(first.start)].concat() } else { " ".to_owned() };
    let padding = if is_block { "" } else { manner.style.padding };
    record.rename(source, "array", edits)?;
    let object = record.function(source, "object")?;
    // Type arguments would be the record's.
    edits.push(replacement(
        Span { start: source.span(record.callee).end, end: brackets.start + 1 },
        format!("({object}({{{padding}"),
    ));
    match keys {
        Some(_) => edits.extend([insertion(first.start, "key: "), insertion(last.start, "value: ")]),
        None => {
            let string = record.function(source, "string")?;
            edits.push(insertion(last.start, format!("key: {string}(),{gap}value: ")));
        }
    }
    let padding = if source.starts_line(brackets.end - 1) { "" } else { manner.style.padding };
    edits.push(replacement(Span { start: brackets.end - 1, ..brackets }, format!("{padding}}}))")));
    let value_chains = super::chain::chains(source, values.value);
    let any = value_chains.first().and_then(|chain| chain.links.first());
    let any = any.filter(|link| matches!(link.name, "any" | "unknown") && link.constant.is_none());
    any.map_or(Some(false), |any| any.rename(source, "string", edits).map(|()| true))
}

/// What `() => value` gives, or else the expression itself.
fn returned(source: Source<'_, '_>, default: ExprId) -> ExprId {
    match *source.kind(default) {
        ExprKind::Function(function) if let [only] = &source.module[function].exits[..] => {
            only.value.unwrap_or(default)
        }
        _ => default,
    }
}

fn holds_nothing(source: Source<'_, '_>, default: ExprId) -> bool {
    match source.kind(default) {
        ExprKind::List(entries) | ExprKind::Object(entries) => entries.is_empty(),
        other => matches!(other, ExprKind::Null | ExprKind::Undefined),
    }
}

fn rewrite_default(source: Source<'_, '_>, default: ExprId, is_any: bool, edits: &mut Vec<Edit>) -> Option<()> {
    let (span, members) = match source.kind(default) {
        ExprKind::Null | ExprKind::Undefined => return Some(()),
        ExprKind::Object(members) => (source.span(default), members),
        _ => return None,
    };
    let manner = Manner::of(source, span);
    let entries = members.iter().map(|member| {
        let Key::Name(key) = &member.key else { return None };
        let stays_valid = match source.kind(member.value) {
            ExprKind::Text(_) => true,
            ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Null => !is_any,
            _ => false,
        };
        let (key, value, padding) = (manner.string(key), source.code(member.value), manner.style.padding);
        stays_valid.then(|| format!("{{{padding}key: {key}, value: {value}{padding}}}"))
    });
    edits.push(replacement(span, format!("[{}]", entries.collect::<Option<Vec<_>>>()?.join(", "))));
    // As in `{} as Record<string, number>`.
    (!source.module.text[source.token_after(span.end) as usize..].starts_with(char::is_alphabetic)).then_some(())
}

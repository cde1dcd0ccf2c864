//! Fixes in Zod's words. Findings of one kind in one field are shown as one, so a fix mends them all.

mod chain;
mod imports;
mod presence;
mod records;
mod strings;

use schema_lsp_core::syntax::{Edit, Span};

use super::CodeFix;
use super::fault::Fault;
use super::source::Source;
use super::spelling::Listing;
use crate::program::{ExprId, ExprKind};
use chain::{Chain, Link};

pub fn fix(source: Source<'_, '_>, at: Span, fault: &Fault) -> Option<CodeFix> {
    let chains = chain::chains(source, schema_at(source, at)?);
    let fix = match fault {
        Fault::Optional => presence::require(source, chains.first()?),
        Fault::Map => records::as_entries(source, &chains),
        Fault::ExtraKeys => without_extra_keys(source, &chains),
        Fault::ExclusiveUnion => as_plain_union(source, &chains),
        Fault::Check(check) => strings::without_check(source, &chains, check),
        Fault::AnyValue => strings::as_json_text(source, &chains),
        Fault::OpenObject => as_strict_object(source, &chains),
        Fault::Set => None,
    }?;
    Some(CodeFix { edits: imports::with_imports(source, fix.edits)?, ..fix })
}

/// A finding is shown at a field's key, or else where its schema starts.
fn schema_at(source: Source<'_, '_>, at: Span) -> Option<ExprId> {
    let calls = source
        .module
        .expressions()
        .filter(|(_, it)| it.span.start == at.start && matches!(it.kind, ExprKind::Call(..)));
    source.entry_with_key(at).map(|(_, field)| field.value).or_else(|| Some(calls.max_by_key(|(_, it)| it.span.end)?.0))
}

fn calls_named<'c, 'a>(chains: &'c [Chain<'a>], names: &'c [&str]) -> impl Iterator<Item = &'c Link<'a>> {
    chains.iter().flat_map(|chain| &chain.links).filter(|link| names.contains(&link.name))
}

/// Other schemas may use a constant too, so the title names it.
fn titled(command: &str, changed: &Link<'_>, cost: &str, edits: Vec<Edit>) -> CodeFix {
    CodeFix::costing(command, changed.constant, cost, edits)
}

fn as_plain_union(source: Source<'_, '_>, chains: &[Chain<'_>]) -> Option<CodeFix> {
    let (unions, mut edits): (Vec<_>, _) = (calls_named(chains, &["discriminatedUnion", "xor"]).collect(), Vec::new());
    for union in &unions {
        union.rename(source, "union", &mut edits)?;
        if let ("discriminatedUnion", [tag, _, ..]) = (union.name, union.arguments) {
            let mut arguments = Listing::in_brackets(source, union.call, union.arguments);
            arguments.remove(tag.span);
            edits.extend(arguments.edits(source));
        }
    }
    let first = unions.first()?;
    let cost = if first.name == "xor" { "several options may match" } else { "parse errors get vaguer" };
    let mut fix = titled(&format!("Replace `z.{}()` with `z.union()`", first.name), first, cost, edits);
    fix.is_preferred = first.name != "xor";
    Some(fix)
}

fn without_extra_keys(source: Source<'_, '_>, chains: &[Chain<'_>]) -> Option<CodeFix> {
    let loose: Vec<_> = calls_named(chains, &["looseObject", "passthrough", "loose", "catchall"]).collect();
    let mut edits = Vec::new();
    for link in &loose {
        if link.is_method { link.remove(source, &mut edits) } else { link.rename(source, "object", &mut edits) }?;
    }
    let first = loose.first()?;
    let command = match first.is_method {
        true => format!("Remove `.{}()`", first.name),
        false => "Replace `z.looseObject()` with `z.object()`".to_owned(),
    };
    Some(titled(&command, first, "drops the other keys", edits))
}

/// Only the input side of a Zod 4 object is open.
fn as_strict_object(source: Source<'_, '_>, chains: &[Chain<'_>]) -> Option<CodeFix> {
    let is_open =
        |chain: &&Chain<'_>| !chain.links.iter().any(|link| matches!(link.name, "strict" | "strip" | "merge"));
    let heads = chains.iter().filter(is_open).filter_map(|chain| chain.links.first());
    let (objects, mut edits): (Vec<_>, _) = (heads.filter(|head| head.name == "object").collect(), Vec::new());
    // The parts of an intersection would refuse each other's keys.
    if calls_named(chains, &["and", "intersection"]).next().is_some() {
        return None;
    }
    objects.iter().try_for_each(|object| object.rename(source, "strictObject", &mut edits))?;
    Some(titled("Replace `z.object()` with `z.strictObject()`", objects.first()?, super::REFUSES_OTHER_KEYS, edits))
}

//! What a conversion has lost because no value satisfies it.

use rustc_hash::FxHashSet;

use super::Conversion;
use super::never::allows_only_null;
use crate::schema::vocabulary::UNIONS;
use crate::schema::{Schema, Types, definitions, walk};
use crate::syntax::Keyword::{Items, Properties};
use crate::syntax::{Document, Node, Span, pointer};

const LEFT_OUT: &str = "no value satisfies this property, so an answer can only leave it out";
const ONLY_NULL: &str = "no value but null satisfies this, so it is always null";
const BRANCH: &str = "no value satisfies this branch, so it is left out";
const ITEMS: &str = "no value satisfies these items, so the array is always empty";

/// Each loss with its summary, in the order of the source. `false` is written on purpose, and is none.
pub(super) fn losses(document: &Document, conversion: &Conversion) -> Vec<(Span, &'static str)> {
    let source = Schema::new(document, conversion.source());
    let mut losses = Vec::from_iter(conversion.emptied.iter().map(|&key| (key, LEFT_OUT)));
    losses.extend(only_null(&source, document, &conversion.provider).into_iter().map(|key| (key, ONLY_NULL)));
    losses.extend(ruled_out(&source.root, conversion));
    losses.sort_by_key(|(at, _)| at.start);
    // What was inside a loss went with it.
    let mut end = 0;
    losses.retain(|&(at, _)| {
        let is_outermost = at.start >= end;
        end = end.max(written_at(document, at).map_or(at, |node| node.span).end);
        is_outermost
    });
    losses
}

fn written_at(document: &Document, at: Span) -> Option<&Node> {
    pointer::descend(&document.file_of(at).root, at.in_text()?).last().map(|step| step.node())
}

/// The keys of the properties and definitions that were written to allow more than null.
fn only_null(source: &Schema<'_>, document: &Document, provider: &Node) -> Vec<Span> {
    let mut members = Vec::from_iter(definitions(provider).map(|(_, definition)| definition));
    walk::each_node(provider, &mut |node| members.extend(node.table(Properties)));
    let allowed_more = |key: &Span| {
        written_at(document, *key).is_some_and(|node| {
            let types = source.possible_types(node);
            // A merge can give an untyped property its type.
            !types.is_all() && !(types - Types::NULL).is_empty()
        })
    };
    let nulls = members.into_iter().filter(|member| allows_only_null(&member.value));
    nulls.map(|member| member.key_span).filter(allowed_more).collect()
}

fn ruled_out(source: &Node, conversion: &Conversion) -> Vec<(Span, &'static str)> {
    let mut gone: FxHashSet<Span> = conversion.plan.ruled_out.iter().filter_map(|span| span.in_text()).collect();
    let mut losses = Vec::new();
    if gone.is_empty() {
        return losses;
    }
    // A merge can rule out one copy of a branch and keep another.
    walk::each_node(&conversion.provider, &mut |node| {
        gone.remove(&node.span);
    });
    walk::each_node(source, &mut |node| {
        walk::each_child(node, |slot, child| match slot.keyword {
            _ if child.is_false() || !gone.contains(&child.span) => {}
            Items => losses.push((child.span, ITEMS)),
            keyword if UNIONS.has(keyword) => losses.push((child.span, BRANCH)),
            _ => {}
        });
    });
    losses
}

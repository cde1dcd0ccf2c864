//! Finds the part of a sent schema that the cursor is on.

use schema_lsp_code::{Location, Sent, Words};

use super::{Hovered, describe, hovered};
use crate::lsp::code::{CodeView, span_of};
use crate::lsp::markdown::prose;
use crate::lsp::revision::Revision;
use crate::lsp::schemas::{Entry, sender_of};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::schema::place::Place;
use schema_lsp_core::schema::vocabulary::DEFINITIONS;
use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::Properties;
use schema_lsp_core::syntax::{Node, Span};

/// Each is read again to find the field, so in a file with more only the nearest are.
const MOST_SCHEMAS_SEARCHED: usize = 200;

/// On a field's name, a model's name, a literal's key, and the first line of a site.
pub fn hover(revision: &Revision, code: &CodeView, cursor: Span) -> Option<(Vec<String>, Span)> {
    let is_hovered = |place: &Location| place.is_in(&code.path) && first_line(place).contains(cursor);
    let mut entries = revision.entries();
    entries.retain(|entry| code.fault.is_none() && entry.site().is_some_and(|site| site.is_checked()));
    let distance = |span: Span| if span.contains(cursor) { 0 } else { span.start.abs_diff(cursor.start) };
    entries.sort_by_cached_key(|entry| distance(entry.span).min(entry.model().map_or(u32::MAX, distance)));
    let on_field = |entry: &Entry<'_>| {
        let subject = entry.read().ok()?;
        let (key, place) = key_at(subject.sent?, subject.found.root, is_hovered)?;
        // The diagnostics know the versions, the config and the suppressions.
        let own = code.own_findings().filter(|found| found.location.is(place));
        let findings: Vec<Finding> = own.map(|found| Finding { at: key, ..found.finding.clone() }).collect();
        let hovered = hovered(subject.found.root, &Place::ROOT, Span { end: key.start + 1, ..key })?;
        let (mut paragraphs, _) = describe(&subject, hovered, &findings, subject.found.is_strict());
        paragraphs.push(prose(&format!("{}.", sender_of(entry.site()?))));
        Some((paragraphs, first_line(place)))
    };
    let on_root = |entry: &Entry<'_>| {
        let site = entry.site()?;
        let place = site.root.iter().chain([&site.location]).find(|place| is_hovered(place))?;
        let mut paragraphs = vec![prose(&format!("{}.", sender_of(site)))];
        match entry.read() {
            Ok(subject) => paragraphs.extend(describe(&subject, Hovered::Root, &[], subject.found.is_strict()).0),
            Err(lines) => paragraphs.extend(lines.first().map(|it| prose(&format!("No preview: {}.", it.text)))),
        }
        Some((paragraphs, first_line(place)))
    };
    entries.iter().take(MOST_SCHEMAS_SEARCHED).find_map(on_field).or_else(|| entries.iter().find_map(on_root))
}

fn first_line(place: &Location) -> Span {
    let line = place.text.get(place.range.clone()).and_then(|text| text.lines().next()).unwrap_or_default();
    Span { end: (place.range.start + line.len()) as u32, ..span_of(place) }
}

/// The key that is written at the hovered place. All the keywords of a model's field are at the field's name, and
/// there it is the property.
fn key_at<'s>(sent: &'s Sent, root: &Node, is_hovered: impl Fn(&Location) -> bool) -> Option<(Span, &'s Location)> {
    let mut keys = Vec::new();
    walk::each_node(root, &mut |node| {
        let definitions = node.members_in(DEFINITIONS).flat_map(|table| table.value.members());
        let entries = node.table(Properties).iter().chain(definitions).map(|member| (member, true));
        for (member, is_entry) in entries.chain(node.members().iter().map(|member| (member, false))) {
            let Some((place, words)) = sent.place_of(member.key_span) else { continue };
            let is_written = || {
                let text = place.text.get(place.range.clone()).unwrap_or_default();
                *words == Words::Json && text.trim_matches(['"', '\'']) == &*member.key
            };
            keys.extend((is_hovered(place) && (is_entry || is_written())).then_some((member.key_span, place)));
        }
    });
    keys.into_iter().min_by_key(|(_, place)| place.range.len())
}

//! Whether the provider enforces a keyword, leaves it to the codec or refuses it, and what it becomes.

mod card;

use card::Card;
use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::lsp::revision::Revision;
use schema_lsp_core::rules;
use schema_lsp_core::schema::place::{Place, Role, Surroundings};
use schema_lsp_core::schema::vocabulary::{DEFINITIONS, HOLDS_TABLE};
use schema_lsp_core::schema::{Schema, walk};
use schema_lsp_core::syntax::Keyword::{Properties, Type};
use schema_lsp_core::syntax::{Member, Node, Span};

/// What the cursor is on.
enum Hovered<'n> {
    Root,
    Keyword {
        member: &'n Member,
        of: &'n Node,
        role: Role,
    },
    /// A property or a definition.
    Entry(&'n Member),
}

pub fn hover(revision: &Revision, position: Position) -> Option<Hover> {
    let (analysis, document) = revision.parsed()?;
    let offset = revision.buffer.offset(position);
    let cursor = Span::new(offset, offset + 1);
    let is_under_cursor = |root: &Node| root.span.contains(cursor) || document.highlight(root.span).contains(cursor);
    let (found, converted) = revision.conversions().into_iter().find(|(found, _)| is_under_cursor(found.root))?;
    // A source's findings are hidden, but whether the provider refuses a keyword is still the question.
    let (standard, mut unfiltered) = (found.strict_standard(analysis.profile), Vec::new());
    if analysis.settings.is_source() {
        rules::check_schema(&Schema::new(document, found.root.clone()), standard, rules::Goal::Choose, &mut unfiltered);
    }
    let findings =
        if analysis.settings.is_source() { &unfiltered } else { rules::within(&analysis.findings, found.root.span) };
    let mut card = Card { standard, document, findings, conversion: converted.as_ref().ok(), paragraphs: Vec::new() };
    let is_strict = found.is_strict() || analysis.settings.is_source();
    if !is_strict {
        card.paragraphs
            .push("**Not strict**, so the schema only guides the model. With `\"strict\": true`:".to_owned());
    }
    let span = match hovered(found.root, &Place::ROOT, cursor)? {
        Hovered::Root => {
            card.root(found.root);
            document.highlight(found.root.span)
        }
        Hovered::Keyword { member, of, role } => {
            card.keyword(member, of, role, is_strict);
            if of.is(found.root) && member.keyword == Type {
                card.root(found.root);
            }
            document.highlight(member.key_span)
        }
        Hovered::Entry(entry) => {
            card.entry(entry);
            entry.key_span
        }
    };
    let contents =
        HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: card.paragraphs.join("\n\n") });
    (!card.paragraphs.is_empty()).then(|| Hover { contents, range: Some(revision.buffer.range(span)) })
}

fn hovered<'n>(node: &'n Node, place: &Place, cursor: Span) -> Option<Hovered<'n>> {
    let Some(member) = node.members().iter().find(|member| member.span().contains(cursor)) else {
        return place.is_root().then_some(Hovered::Root);
    };
    let mut holder = None;
    walk::each_child(node, |slot, child| {
        holder = holder.or((child.is_object() && child.span.contains(cursor)).then_some((slot, child)))
    });
    if let Some((slot, child)) = holder {
        return hovered(child, &Surroundings::of(node, place).place_of(slot), cursor);
    }
    let entry = member.value.members().iter().find(|entry| entry.span().contains(cursor));
    match entry.filter(|_| member.keyword == Properties || DEFINITIONS.has(member.keyword)) {
        Some(entry) => Some(Hovered::Entry(entry)),
        None if HOLDS_TABLE.has(member.keyword) && !member.key_span.contains(cursor) => None,
        None => Some(Hovered::Keyword { member, of: node, role: place.role }),
    }
}

//! Whether the provider enforces a keyword, leaves it to the codec or refuses it, and what it becomes.

mod card;

use card::Card;
use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::lsp::revision::Revision;
use crate::rules;
use crate::schema::place::{Place, Role, Surroundings};
use crate::schema::vocabulary::{DEFINITIONS, HOLDS_TABLE};
use crate::schema::{Schema, walk};
use crate::syntax::Keyword::{Properties, Type};
use crate::syntax::{Member, Node, Span};

/// What the cursor is on.
enum Subject<'n> {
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
    let mut unfiltered = Vec::new();
    if analysis.settings.is_source() {
        rules::check_schema(
            &Schema::new(document, found.root.clone(), found.purpose(), analysis.profile),
            rules::Mode::Strict,
            rules::Detail::Everything,
            &mut unfiltered,
        );
    }
    let findings =
        if analysis.settings.is_source() { &unfiltered } else { rules::within(&analysis.findings, found.root.span) };
    let mut card = Card { analysis, document, findings, conversion: converted.as_ref().ok(), paragraphs: Vec::new() };
    let is_strict = found.is_strict() || analysis.settings.is_source();
    if !is_strict {
        card.paragraphs
            .push("**Not strict**, so the schema only guides the model. With `\"strict\": true`:".to_owned());
    }
    let span = match subject(found.root, &Place::ROOT, cursor)? {
        Subject::Root => {
            card.root(found.root);
            document.highlight(found.root.span)
        }
        Subject::Keyword { member, of, role } => {
            card.keyword(member, of, role, is_strict);
            if of.id() == found.root.id() && member.keyword == Type {
                card.root(found.root);
            }
            document.highlight(member.key_span)
        }
        Subject::Entry(entry) => {
            card.entry(entry);
            entry.key_span
        }
    };
    let contents =
        HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: card.paragraphs.join("\n\n") });
    (!card.paragraphs.is_empty()).then(|| Hover { contents, range: Some(revision.buffer.range(span)) })
}

fn subject<'n>(node: &'n Node, place: &Place, cursor: Span) -> Option<Subject<'n>> {
    let Some(member) = node.members().iter().find(|member| member.span().contains(cursor)) else {
        return place.is_root().then_some(Subject::Root);
    };
    let mut holder = None;
    walk::each_child(node, |slot, child| {
        holder = holder.or((child.is_object() && child.span.contains(cursor)).then_some((slot, child)))
    });
    if let Some((slot, child)) = holder {
        return subject(child, &Surroundings::of(node, place).place_of(slot), cursor);
    }
    let entry = member.value.members().iter().find(|entry| entry.span().contains(cursor));
    match entry.filter(|_| member.keyword == Properties || DEFINITIONS.has(member.keyword)) {
        Some(entry) => Some(Subject::Entry(entry)),
        None if HOLDS_TABLE.has(member.keyword) && !member.key_span.contains(cursor) => None,
        None => Some(Subject::Keyword { member, of: node, role: place.role }),
    }
}

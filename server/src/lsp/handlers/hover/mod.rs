//! Whether the provider enforces a keyword, leaves it to the codec or refuses it, and what it becomes.

mod card;
mod in_code;

use card::Card;

use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::lsp::markdown;
use crate::lsp::revision::Revision;
use crate::lsp::schemas::{Entry, Origin, Subject};
use schema_lsp_core::rules::{self, Finding};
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
    let offset = revision.buffer.offset(position);
    let cursor = Span::new(offset, offset + 1);
    let (paragraphs, span) = match revision.code() {
        Some(code) => in_code::hover(revision, code, cursor),
        None => in_data(revision, cursor),
    }?;
    let text = Some(paragraphs.join("\n\n")).filter(|text| !text.is_empty())?;
    let content = match revision.client.lacks_markdown {
        true => MarkupContent { kind: MarkupKind::PlainText, value: markdown::plain(&text) },
        false => MarkupContent { kind: MarkupKind::Markdown, value: text },
    };
    Some(Hover { contents: HoverContents::Markup(content), range: Some(revision.buffer.range(span)) })
}

fn in_data(revision: &Revision, cursor: Span) -> Option<(Vec<String>, Span)> {
    let (analysis, document) = revision.parsed()?;
    let is_under_cursor = |root: &Node| root.span.contains(cursor) || document.highlight(root.span).contains(cursor);
    let is_hovered =
        |entry: &Entry<'_>| matches!(&entry.origin, Origin::Data(it) if it.has_schema() && is_under_cursor(it.root));
    let subject = revision.entries().into_iter().find(is_hovered)?.read().ok()?;
    // A source's findings are hidden, but whether the provider refuses a keyword is still the question.
    let (found, is_source, mut unfiltered) = (&subject.found, analysis.settings.is_source(), Vec::new());
    if is_source {
        let (schema, standard) = (Schema::new(document, found.root.clone()), found.strict_standard(analysis.profile));
        rules::check_schema(&schema, standard, rules::Goal::Choose, &mut unfiltered);
    }
    let findings = if is_source { &unfiltered } else { rules::within(&analysis.findings, found.root.span) };
    Some(describe(&subject, hovered(found.root, &Place::ROOT, cursor)?, findings, found.is_strict() || is_source))
}

fn describe(subject: &Subject<'_>, hovered: Hovered<'_>, findings: &[Finding], is_strict: bool) -> (Vec<String>, Span) {
    let Subject { document, found, profile, .. } = subject;
    let (standard, conversion) = (found.strict_standard(profile), subject.converted().as_ref().ok());
    let mut card = Card { standard, document, findings, conversion, paragraphs: Vec::new() };
    if !is_strict {
        let flag = if subject.sent.is_some() { "In strict mode" } else { "With `\"strict\": true`" };
        card.paragraphs.push(format!("**Not strict**, so the schema only guides the model. {flag}:"));
    }
    let span = match hovered {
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
    (card.paragraphs, span)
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

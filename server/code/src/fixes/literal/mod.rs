//! The fixes for JSON, written into a dict or an object literal.
//!
//! The core fixes the document that is sent. That change is carried over to the literal as it is written, in which a
//! constant or a spread is one opaque value, and core's differ makes the edits.

mod carry;
mod written;

use schema_lsp_core::lower::{Selection, fix_document};
use schema_lsp_core::rules::{Effect, Finding, Kind};
use schema_lsp_core::syntax::{Document, Edit, Keyword, Node, Notation, Span, apply_edits, pointer};

use super::CodeFix;
use super::source::Source;
use crate::program::ExprId;
use crate::sent::Sent;

pub fn fixes(source: Source<'_, '_>, sent: &Sent, finding: &Finding) -> Vec<CodeFix> {
    let target = Target { source, sent, at: finding.at };
    if matches!(finding.kind, Kind::OptionalProperty { .. }) && target.is_about_unread_property() {
        return Vec::new();
    }
    let (document, contents) = (&*sent.document, sent.contents());
    let mut findings: Vec<Finding> = sent.findings.iter().map(|(finding, _)| finding.clone()).collect();
    findings.sort_by_key(|finding| finding.at.start);
    let fix = finding.fix.as_ref().map(|fix| (fix, Selection::only([finding])));
    let suggestion = finding.suggestion.as_ref().map(|guess| (guess, Selection::Suggestion(finding.key())));
    let in_order = if finding.suggestion_comes_first { [suggestion, fix] } else { [fix, suggestion] };
    let offers = in_order.into_iter().flatten().filter_map(|(fix, selection)| {
        let fixed = fix_document(document, &contents, sent.profile, &findings, &selection, |_| true);
        let after = Document::parse("", apply_edits(&document.main.text, &fixed.edits), Notation::Json).ok()?;
        let edits = target.edits(&document.main.root, &after.main.root)?;
        // A suggestion changes the meaning on purpose, and so leaves no record of a dropped check.
        let (is_guess, mut cost) = (matches!(selection, Selection::Suggestion(_)), fixed.cost);
        cost.dropped_checks = cost.dropped_checks.max(usize::from(is_guess && fix.effect == Effect::Loosens));
        let is_preferred = !is_guess && fix.is_safe() && cost.growth.is_none();
        Some(CodeFix { title: cost.title(&fix.title), edits, is_preferred })
    });
    offers.collect()
}

/// The finding that is being fixed.
#[derive(Clone, Copy)]
struct Target<'s, 'e, 'a> {
    source: Source<'e, 'a>,
    sent: &'s Sent,
    /// In the document.
    at: Span,
}

impl Target<'_, '_, '_> {
    /// The edits for a part of the document that is a literal of its own, or that leads to one.
    fn edits(self, old: &Node, new: &Node) -> Option<Vec<Edit>> {
        if let Some(literal) = self.literal_of(old) {
            return carry::edits(self, literal, old, new);
        }
        let keys = |node: &Node| node.members().iter().map(|member| member.key.clone()).collect::<Vec<_>>();
        let mut changed = old.children().zip(new.children()).filter(|(before, after)| before != after);
        let (before, after) = changed.next()?;
        let is_only_change =
            changed.next().is_none() && keys(old) == keys(new) && old.elements().len() == new.elements().len();
        (is_only_change && self.leads_to_finding(before)).then(|| self.edits(before, after))?
    }

    /// What a shared constant has wrong itself is mended in it. Any other change would reach its other uses.
    fn leads_to_finding(self, node: &Node) -> bool {
        node.span.contains(self.at) && (node.is_object() || node.span != self.at)
    }

    /// A function's literal serves each of its callers, so what one of them passes must not decide its content.
    fn serves_other_callers(self, literal: ExprId) -> bool {
        let (module, shown) = (self.source.module, self.written_at(self.at));
        let mut functions = module.blocks_around(module[literal].block).filter_map(|block| module[block].function);
        functions.any(|function| {
            let function = &module[function];
            !function.parameters.is_empty() && !shown.is_some_and(|shown| module[function.body].span.contains(shown))
        })
    }

    /// Where a key or a value of the document is written, if that is in this file.
    fn written_at(self, span: Span) -> Option<Span> {
        let (location, _) = self.sent.place_of(span)?;
        location.is_in(&self.source.module.path).then(|| Span::new(location.range.start, location.range.end))
    }

    /// An object is shown at its key, or else where it opens. One that an SDK made has the place of what is around it.
    fn literal_of(self, object: &Node) -> Option<ExprId> {
        let (source, place) = (self.source, self.written_at(object.span).filter(|_| object.is_object())?);
        let opening_there =
            source.module.expressions().filter(|(_, expr)| expr.span.start == place.start).map(|(id, _)| id);
        let keys: Vec<Span> = object.members().iter().filter_map(|member| self.written_at(member.key_span)).collect();
        source.entry_with_key(place).map(|(_, entry)| entry.value).into_iter().chain(opening_there).find(|&literal| {
            written::members_of(source, literal).is_some_and(|members| {
                members.iter().any(|member| keys.contains(&member.span))
                    || members.is_empty() && object.members().is_empty()
            })
        })
    }

    /// The document has an empty schema for it, which would seem to admit null already.
    fn is_about_unread_property(self) -> bool {
        let schema = pointer::descend(&self.sent.document.main.root, self.at).last().map(pointer::Step::node);
        let says_what_it_is =
            |schema: &Node| [Keyword::Type, Keyword::AnyOf, Keyword::Ref].iter().any(|&it| schema.has(it));
        !self.sent.gaps.is_empty() && !schema.is_some_and(says_what_it_is)
    }
}

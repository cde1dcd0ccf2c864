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
use crate::reader::Words;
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
        let literal = self.literal_of(old).or_else(|| self.literal_with_finding(old));
        // The innermost literal that holds the whole change shows best how to write it.
        let is_nested = |outer, child| {
            self.literal_of(child).is_some_and(|inner| self.source.span(outer).contains(self.source.span(inner)))
        };
        match self.only_changed_child(old, new) {
            Some((before, after)) if literal.is_none_or(|outer| is_nested(outer, before)) => self.edits(before, after),
            _ => carry::edits(self, literal?, old, new),
        }
    }

    fn only_changed_child<'n>(self, old: &'n Node, new: &'n Node) -> Option<(&'n Node, &'n Node)> {
        let keys = |node: &Node| node.members().iter().map(|member| member.key.clone()).collect::<Vec<_>>();
        let mut changed = old.children().zip(new.children()).filter(|(before, after)| before != after);
        let (before, after) = changed.next()?;
        let is_alone =
            changed.next().is_none() && keys(old) == keys(new) && old.elements().len() == new.elements().len();
        (is_alone && self.leads_to_finding(before)).then_some((before, after))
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

    /// One that adds keywords to a generated schema, as `json_schema_extra` does.
    fn literal_with_finding(self, object: &Node) -> Option<ExprId> {
        let member = object.members().iter().find(|member| [member.key_span, member.value.span].contains(&self.at))?;
        Some(self.source.entry_with_key(self.written_at(member.key_span).filter(|_| self.is_generated(object))?)?.0)
    }

    fn is_generated(self, node: &Node) -> bool {
        self.sent.place_of(node.span).is_some_and(|&(_, words)| words != Words::Json)
    }

    /// The document has an empty schema for it, which would seem to admit null already.
    fn is_about_unread_property(self) -> bool {
        let schema = pointer::descend(&self.sent.document.main.root, self.at).last().map(pointer::Step::node);
        let says_what_it_is =
            |schema: &Node| [Keyword::Type, Keyword::AnyOf, Keyword::Ref].iter().any(|&it| schema.has(it));
        !self.sent.gaps.is_empty() && !schema.is_some_and(says_what_it_is)
    }
}

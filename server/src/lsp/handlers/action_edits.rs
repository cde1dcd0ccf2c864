//! What a code action does. It is run when it is offered, for its title, and again when it is chosen, unless the
//! revision has kept its outcome.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::*;

use crate::lsp::revision::Revision;
use crate::project::Analysis;
use schema_lsp_core::lower::{Fixed, Selection};
use schema_lsp_core::rules::document::{INPUT_LIMIT, SYNTAX_ERROR};
use schema_lsp_core::rules::{Finding, Fix};
use schema_lsp_core::suppress;
use schema_lsp_core::syntax::{Edit, Span, apply_edits, printable};

/// What it takes to compute an action's edit later.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub uri: Url,
    version: i32,
    job: Job,
}

/// A finding, in a form that stays valid if the same version is analysed again.
#[derive(Serialize, Deserialize)]
pub(super) struct Key {
    rule: String,
    start: u32,
    end: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Fix(Key),
    Suggest(Key),
    SuggestSecond(Key),
    Suppress(Key),
    FixRule(String),
    FixSafely { is_asked: bool },
    FixEverything,
}

impl Ticket {
    pub(super) fn new(revision: &Revision, job: Job) -> Self {
        Self { uri: revision.uri.clone(), version: revision.version, job }
    }

    pub fn of(action: &CodeAction) -> Option<Self> {
        Self::deserialize(action.data.as_ref()?).ok()
    }
}

/// `None` if the document has changed since the action was offered.
pub fn resolve(revision: &Revision, action: CodeAction, ticket: &Ticket) -> Option<CodeAction> {
    let analysis = revision.analysis().filter(|_| revision.version == ticket.version)?;
    Some(CodeAction { edit: Some(workspace_edit(revision, &run(revision, analysis, &ticket.job)?.edits)), ..action })
}

pub(super) fn of_rule<'a>(analysis: &'a Analysis, code: &'a str) -> impl Iterator<Item = &'a Finding> {
    analysis.findings.iter().filter(move |finding| finding.rule.code == code)
}

impl Key {
    pub fn of(finding: &Finding) -> Self {
        Self { rule: finding.rule.code.to_owned(), start: finding.at.start, end: finding.at.end }
    }

    fn find<'a>(&'a self, analysis: &'a Analysis) -> Option<&'a Finding> {
        of_rule(analysis, &self.rule).find(|finding| finding.at == Span { start: self.start, end: self.end })
    }
}

pub(super) fn run(revision: &Revision, analysis: &Analysis, job: &Job) -> Option<Arc<Fixed>> {
    let fix = |selection: Selection| analysis.fix(&selection, true);
    Some(match job {
        Job::Suppress(key) => {
            let edits = suppress::edits_to_hide(&analysis.document.as_ref()?.main, key.find(analysis)?)?;
            Fixed { edits, ..Fixed::default() }.into()
        }
        Job::Suggest(key) => fix(Selection::Suggestion(key.find(analysis)?.key())).into(),
        Job::SuggestSecond(key) => fix(Selection::SecondSuggestion(key.find(analysis)?.key())).into(),
        // What is safe depends on other files as they are now, so it is never kept.
        Job::FixSafely { is_asked } => fix_safely(revision, *is_asked).unwrap_or_default().into(),
        _ if !revision.may_be_fixed() => return None,
        Job::Fix(key) => fix(Selection::only([key.find(analysis)?])).into(),
        Job::FixRule(code) => revision.whole_file_fix(Some(code), || fix(Selection::only(of_rule(analysis, code)))),
        Job::FixEverything => revision.whole_file_fix(None, || fix(analysis.all_fixes())),
    })
}

/// All the safe fixes, for somebody who has asked for them. Fails with a sentence that says why there are none.
#[allow(dead_code)]
pub fn safe_fixes(revision: &Revision) -> Result<WorkspaceEdit, String> {
    fix_safely(revision, true).map(|fixed| workspace_edit(revision, &fixed.edits))
}

fn fix_safely(revision: &Revision, is_asked: bool) -> Result<Fixed, String> {
    let analysis = revision.analysis_for_safe_fixes()?;
    let fixed = analysis.fix(&analysis.safe_fixes(), is_asked);
    if fixed.edits.is_empty() {
        return Err(why_none_is_safe(revision, &analysis, &fixed));
    }
    match analysis.target_lost_in(&apply_edits(&analysis.input.text.content, &fixed.edits)) {
        Some(place) => Err(format!("Another file refers to #{}, which the fixes would move.", printable(place))),
        None => Ok(fixed),
    }
}

fn why_none_is_safe(revision: &Revision, analysis: &Analysis, fixed: &Fixed) -> String {
    let has_safe_fix = |it: &Analysis| it.findings.iter().any(|finding| finding.fix.as_ref().is_some_and(Fix::is_safe));
    let reason = match &analysis.findings[..] {
        [] => "Nothing in this file is refused, so there is nothing to fix.",
        [only] if *only.rule == SYNTAX_ERROR => "The text does not parse, so mend its syntax error first.",
        [only] if *only.rule == INPUT_LIMIT => "The text is too large or too deep to check.",
        _ if fixed.met_contradiction => "No value can satisfy the schema, so mend the contradiction first.",
        // The revision's own analysis has not looked at other files.
        _ if !has_safe_fix(analysis) && revision.analysis().is_some_and(has_safe_fix) => {
            "Another file depends on this one, and the fixes would change what it allows."
        }
        [_] => "The one finding has no safe fix: see its quick fixes.",
        findings => return format!("The {} findings have no safe fix: see their quick fixes.", findings.len()),
    };
    reason.to_owned()
}

pub(super) fn workspace_edit(revision: &Revision, edits: &[Edit]) -> WorkspaceEdit {
    let edits = edits.iter().map(|edit| TextEdit::new(revision.buffer.range(edit.span), edit.text.clone()));
    if !revision.client.takes_versioned_edits {
        return WorkspaceEdit::new([(revision.uri.clone(), edits.collect())].into());
    }
    let text_document = OptionalVersionedTextDocumentIdentifier::new(revision.uri.clone(), revision.version);
    let edit = TextDocumentEdit { text_document, edits: edits.map(OneOf::Left).collect() };
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(vec![edit])), ..Default::default() }
}

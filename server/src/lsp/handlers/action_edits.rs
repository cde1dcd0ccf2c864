//! The edit behind a code action, computed when it is offered or when it is chosen.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::*;

use crate::lsp::revision::Revision;
use crate::normalize::Selection;
use crate::project::{Analysis, suppress};
use crate::rules::Finding;
use crate::syntax::{Edit, apply_edits};

/// What it takes to compute an action's edit later.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub uri: Url,
    version: i32,
    job: Job,
}

/// A finding, in a form that stays valid if the same version is analysed again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Key {
    rule: String,
    start: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Fix(Key),
    Suggest(Key),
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
    Some(CodeAction { edit: Some(workspace_edit(revision, edits_for(revision, analysis, &ticket.job)?)), ..action })
}

pub(super) fn of_rule<'a>(analysis: &'a Analysis, code: &'a str) -> impl Iterator<Item = &'a Finding> {
    analysis.findings.iter().filter(move |finding| finding.rule.code == code)
}

impl Key {
    pub fn of(finding: &Finding) -> Self {
        Self { rule: finding.rule.code.to_owned(), start: finding.at.start }
    }

    fn find<'a>(&'a self, analysis: &'a Analysis) -> Option<&'a Finding> {
        of_rule(analysis, &self.rule).find(|finding| finding.at.start == self.start)
    }
}

pub(super) fn edits_for(revision: &Revision, analysis: &Analysis, job: &Job) -> Option<Vec<Edit>> {
    let selection = match job {
        Job::Suppress(key) => return suppress::edits_to_hide(&analysis.document.as_ref()?.main, key.find(analysis)?),
        Job::Suggest(key) => key.find(analysis).map(|found| Selection::Suggestion((found.rule.code, found.at)))?,
        Job::FixSafely { is_asked } => return Some(safe_edits(revision, *is_asked).unwrap_or_default()),
        _ if !revision.may_be_fixed() => return None,
        Job::Fix(key) => Selection::Only(Selection::keys([key.find(analysis)?])),
        Job::FixRule(code) => Selection::Only(Selection::keys(of_rule(analysis, code))),
        Job::FixEverything => analysis.all_fixes(),
    };
    Some(analysis.fix(&selection, true).edits)
}

fn safe_edits(revision: &Revision, is_asked: bool) -> Option<Vec<Edit>> {
    let analysis = revision.analysis_for_safe_fixes()?;
    let edits = analysis.fix(&analysis.safe_fixes(), is_asked).edits;
    analysis.target_lost_in(&apply_edits(&analysis.input.text.content, &edits)).is_none().then_some(edits)
}

pub(super) fn workspace_edit(revision: &Revision, edits: Vec<Edit>) -> WorkspaceEdit {
    let edits = edits.into_iter().map(|edit| TextEdit::new(revision.buffer.range(edit.span), edit.text));
    if !revision.client.takes_versioned_edits {
        return WorkspaceEdit::new([(revision.uri.clone(), edits.collect())].into());
    }
    let text_document = OptionalVersionedTextDocumentIdentifier::new(revision.uri.clone(), revision.version);
    let edit = TextDocumentEdit { text_document, edits: edits.map(OneOf::Left).collect() };
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(vec![edit])), ..Default::default() }
}

//! Quick fixes in Python and TypeScript. None is a `source.fixAll`, so none is applied on save.

use schema_lsp_code::{CodeFinding, CodeFix, fixes_for, suppression_for};
use tower_lsp::lsp_types::*;

use super::action_edits::workspace_edit;
use super::commands;
use crate::lsp::code::CodeView;
use crate::lsp::diagnostics::Shown;
use crate::lsp::revision::Revision;
use schema_lsp_core::rules::project::{INVALID_CONFIG, STALE_GENERATED, UNUSED_SUPPRESSION};

/// Each finding's schema is read again, so a large selection gets fixes for its first findings only.
const MOST_FINDINGS: usize = 12;

pub fn offer(revision: &Revision, code: &CodeView, params: &CodeActionParams) -> CodeActionResponse {
    let wants = |kind: &CodeActionKind| super::is_wanted(kind, params.context.only.as_deref());
    let mut actions = Vec::new();
    if code.fault.is_none() && wants(&CodeActionKind::QUICKFIX) {
        // A finding is on its field's name, and the cursor is as likely to be on the type.
        let lines = params.range.start.line..=params.range.end.line;
        let line_of = |found: &CodeFinding| revision.buffer.position(found.location.range.start as u32).line;
        let findings: Vec<_> =
            code.own_findings().filter(|it| lines.contains(&line_of(it))).take(MOST_FINDINGS).collect();
        actions.extend(findings.iter().flat_map(|found| fixes(revision, code, found)));
        actions.extend(findings.iter().filter_map(|found| suppression(revision, code, found)));
        // One edit may mend two findings on a field.
        let mut seen = Vec::new();
        actions.retain(|action| {
            let is_new = !seen.contains(&(action.title.clone(), action.edit.clone()));
            seen.push((action.title.clone(), action.edit.clone()));
            is_new
        });
    }
    if revision.client.lacks_lenses && !code.schemas.is_empty() && wants(&super::code_actions::PREVIEW) {
        let title = "Open the preview";
        let command = Some(commands::on(revision, commands::OPEN_PREVIEW, title));
        let kind = Some(super::code_actions::PREVIEW);
        actions.push(CodeAction { title: title.to_owned(), kind, command, ..Default::default() });
    }
    actions.into_iter().map(Into::into).collect()
}

fn fixes(revision: &Revision, code: &CodeView, found: &CodeFinding) -> Vec<CodeAction> {
    if *found.finding.rule == STALE_GENERATED {
        let title = "Generate the provider file";
        let command = Some(commands::on(revision, commands::GENERATE, title));
        return vec![CodeAction { command, ..quick_fix(revision, code, found, title.to_owned()) }];
    }
    let fixes = code.with_index(|index| {
        let sent = index.sent_with(found, &|path| revision.workspace.settings_of_sites(path))?;
        Some(fixes_for(index.project(), &sent, found))
    });
    fixes.into_iter().flatten().map(|fix| editing(revision, code, found, fix)).collect()
}

fn suppression(revision: &Revision, code: &CodeView, found: &CodeFinding) -> Option<CodeAction> {
    let can_be_hidden = ![&UNUSED_SUPPRESSION, &INVALID_CONFIG, &STALE_GENERATED].contains(&found.finding.rule);
    let fix = can_be_hidden.then(|| code.with_index(|index| suppression_for(index.project(), found)))??;
    Some(editing(revision, code, found, fix))
}

fn editing(revision: &Revision, code: &CodeView, found: &CodeFinding, fix: CodeFix) -> CodeAction {
    let (edit, is_preferred) = (Some(workspace_edit(revision, &fix.edits)), fix.is_preferred.then_some(true));
    CodeAction { edit, is_preferred, ..quick_fix(revision, code, found, fix.title) }
}

fn quick_fix(revision: &Revision, code: &CodeView, found: &CodeFinding, title: String) -> CodeAction {
    let diagnostics = Shown::in_code(found, &mut code.locator(revision)).owned(revision).map(|it| vec![it]);
    CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), diagnostics, ..Default::default() }
}

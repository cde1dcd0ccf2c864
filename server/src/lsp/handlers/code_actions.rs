//! Quick fixes, fix-all, and the other ways out of a finding.

use std::sync::Arc;

use indexmap::IndexSet;
use tower_lsp::lsp_types::*;

use super::action_edits::{Job, Key, Ticket, of_rule, run, workspace_edit};
use super::commands;
use crate::lsp::diagnostics::Shown;
use crate::lsp::revision::Revision;
use crate::project::{Analysis, setup};
use schema_lsp_core::lower::Fixed;
use schema_lsp_core::rules::{self, Effect, Finding, Fix};
use schema_lsp_core::suppress;
use schema_lsp_core::syntax::{Notation, Quoted};

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.schema-lsp");
const MAKE_COMPATIBLE: CodeActionKind = CodeActionKind::new("refactor.rewrite.schema-lsp");
const PREVIEW: CodeActionKind = CodeActionKind::new("source.preview.schema-lsp");
pub const KINDS: [CodeActionKind; 4] = [CodeActionKind::QUICKFIX, FIX_ALL, MAKE_COMPATIBLE, PREVIEW];

/// Each action is run for its title, so a large selection gets them for its first findings only.
const MOST_FINDINGS: usize = 12;

pub fn offer(revision: &Revision, params: &CodeActionParams) -> CodeActionResponse {
    let Some((analysis, document)) = revision.parsed() else { return Vec::new() };
    let selected = revision.buffer.span(params.range);
    // A highlight starts at the finding's key, which is never far before it.
    let is_selected =
        |finding: &&Finding| finding.at.end >= selected.start && document.highlight(finding.at).touches(selected);
    let near = analysis.findings.iter().take_while(|finding| finding.at.start <= selected.end.saturating_add(4096));
    let findings: Vec<&Finding> = near.filter(is_selected).take(MOST_FINDINGS).collect();
    let (may_edit, only) = (revision.may_be_fixed(), params.context.only.as_deref());
    let mut menu = Menu { revision, analysis, may_edit, only, actions: Vec::new() };
    findings.iter().for_each(|finding| menu.add_fixes(finding));
    menu.add_rule_fixes(&findings);
    menu.add_generation(&findings);
    let trigger = params.context.trigger_kind;
    // A request for fix-all that nobody is known to have made by hand comes from saving.
    let is_asked = trigger == Some(CodeActionTriggerKind::INVOKED) || menu.only.is_none();
    if !findings.is_empty() || menu.only.is_some() || trigger != Some(CodeActionTriggerKind::AUTOMATIC) {
        menu.add_whole_file_fixes(is_asked, trigger == Some(CodeActionTriggerKind::AUTOMATIC));
    }
    findings.iter().for_each(|finding| menu.add_suppression(finding));
    if revision.client.lacks_lenses && menu.wants(&PREVIEW) {
        let title = "Open the preview";
        let command = Some(commands::on(revision, commands::OPEN_PREVIEW, title));
        menu.actions.push(CodeAction { command, ..menu.action(title.to_owned(), PREVIEW, None) });
    }
    menu.actions.into_iter().map(Into::into).collect()
}

struct Menu<'a> {
    revision: &'a Revision,
    analysis: &'a Analysis,
    may_edit: bool,
    only: Option<&'a [CodeActionKind]>,
    actions: Vec<CodeAction>,
}

impl Menu<'_> {
    fn wants(&self, kind: &CodeActionKind) -> bool {
        let covers = |wanted: &CodeActionKind| {
            kind.as_str()
                .strip_prefix(wanted.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.') || wanted.as_str().is_empty())
        };
        self.only.is_none_or(|only| only.iter().any(covers))
    }

    fn action(&self, title: String, kind: CodeActionKind, finding: Option<&Finding>) -> CodeAction {
        let diagnostic = |finding| {
            let shown = Shown::new(finding, self.analysis.document.as_deref());
            serde_json::to_value(shown.on_wire(self.revision)).and_then(serde_json::from_value).ok()
        };
        CodeAction {
            title,
            kind: Some(kind),
            diagnostics: finding.and_then(diagnostic).map(|diagnostic| vec![diagnostic]),
            ..Default::default()
        }
    }

    /// Offers the job under a title that says what it really does, unless it does nothing. `guess` is the effect of
    /// a suggestion, which changes the schema's meaning on purpose and so leaves no record of that.
    fn add(&mut self, command: &str, kind: CodeActionKind, finding: Option<&Finding>, job: Job, guess: Option<Effect>) {
        if let Some(fixed) = self.outcome(&kind, &job) {
            self.add_outcome(command, kind, finding, job, guess, &fixed);
        }
    }

    fn outcome(&self, kind: &CodeActionKind, job: &Job) -> Option<Arc<Fixed>> {
        self.wants(kind).then(|| run(self.revision, self.analysis, job))?.filter(|fixed| !fixed.edits.is_empty())
    }

    fn add_outcome(
        &mut self,
        command: &str,
        kind: CodeActionKind,
        finding: Option<&Finding>,
        job: Job,
        guess: Option<Effect>,
        fixed: &Fixed,
    ) {
        let mut cost = fixed.cost;
        cost.dropped_checks = cost.dropped_checks.max(usize::from(guess == Some(Effect::Loosens)));
        let mut action = self.action(cost.title(command), kind, finding);
        let is_safe = finding.and_then(|finding| finding.fix.as_ref()).is_some_and(|fix| fix.is_safe());
        action.is_preferred = (matches!(job, Job::Fix(_)) && is_safe && cost.growth.is_none()).then_some(true);
        // Most actions are never chosen, and sending their edits would take longer than working them out.
        if self.revision.client.resolves_edits {
            action.data = serde_json::to_value(Ticket::new(self.revision, job)).ok();
        } else {
            action.edit = Some(workspace_edit(self.revision, &fixed.edits));
        }
        self.actions.push(action);
    }

    fn add_command(&mut self, title: &str, command: &str, finding: &Finding) {
        if self.wants(&CodeActionKind::QUICKFIX) {
            let command = commands::on(self.revision, command, title);
            self.actions.push(CodeAction {
                command: Some(command),
                ..self.action(title.to_owned(), CodeActionKind::QUICKFIX, Some(finding))
            });
        }
    }

    fn add_fixes(&mut self, finding: &Finding) {
        let fix = finding.fix.as_ref().filter(|_| self.may_edit).map(|fix| (fix, Job::Fix(Key::of(finding))));
        let suggestion = finding.suggestion.as_ref().filter(|_| self.analysis.input.notation != Notation::Yaml);
        let suggestion = suggestion.map(|suggestion| (suggestion, Job::Suggest(Key::of(finding))));
        let in_order = if finding.suggestion_comes_first { [suggestion, fix] } else { [fix, suggestion] };
        for (fix, job) in in_order.into_iter().flatten() {
            let guess = matches!(job, Job::Suggest(_)).then_some(fix.effect);
            self.add(&fix.title, CodeActionKind::QUICKFIX, Some(finding), job, guess);
        }
    }

    fn add_rule_fixes(&mut self, findings: &[&Finding]) {
        if !self.may_edit {
            return;
        }
        let codes: IndexSet<&str> =
            findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| finding.rule.code).collect();
        for code in codes {
            let fixable = || of_rule(self.analysis, code).filter(|finding| finding.fix.is_some());
            let (total, job) = (fixable().count(), Job::FixRule(code.to_owned()));
            let Some(fixed) = (total > 1).then(|| self.outcome(&CodeActionKind::QUICKFIX, &job)).flatten() else {
                continue;
            };
            let command = match fixable().filter(|finding| !fixed.unfixed.contains(&finding.key())).count() {
                0 => continue,
                count if count == total => format!("Fix all {total} {} findings", Quoted(code)),
                count => format!("Fix {count} of {total} {} findings", Quoted(code)),
            };
            self.add_outcome(&command, CodeActionKind::QUICKFIX, None, job, None, &fixed);
        }
    }

    /// Keeping the file as a source is the way to fix it and lose nothing.
    fn add_generation(&mut self, findings: &[&Finding]) {
        let analysis = self.analysis;
        let would_lose = |finding: &&&Finding| {
            let is_costly = |fix: &Fix| fix.effect >= Effect::Reshapes && !fix.is_safe();
            finding.fix.as_ref().is_some_and(|fix| is_costly(fix) || !analysis.is_editable())
        };
        let can_be_source = analysis.input.path.is_some() && analysis.input.notation != Notation::JsonLines;
        match findings.iter().find(would_lose).filter(|_| can_be_source) {
            Some(stale) if analysis.settings.generates.is_some() => {
                self.add_command("Generate the provider file", commands::GENERATE, stale)
            }
            Some(finding) => self.add_command(setup::SETUP_TITLE, commands::GENERATE, finding),
            None => {}
        }
    }

    fn add_whole_file_fixes(&mut self, is_asked: bool, is_automatic: bool) {
        let analysis = self.analysis;
        if !self.may_edit {
            return;
        }
        let fixes = || analysis.findings.iter().filter_map(|finding| finding.fix.as_ref());
        let may_fix = is_asked || analysis.holds_schema_for_openai();
        // Safe fixes read the whole project, which is too much for each move of the cursor.
        let follows_cursor = is_automatic && self.only.is_none();
        if may_fix && !follows_cursor && fixes().any(|fix| fix.is_safe()) {
            self.add("Apply all safe fixes", FIX_ALL, None, Job::FixSafely { is_asked }, None);
        }
        if fixes().next().is_some() {
            self.add("Make the whole schema compatible", MAKE_COMPATIBLE, None, Job::FixEverything, None);
        }
    }

    fn add_suppression(&mut self, finding: &Finding) {
        let is_about_suppression =
            [&rules::project::UNUSED_SUPPRESSION, &rules::project::INVALID_CONFIG].contains(&finding.rule);
        if !is_about_suppression
            && self.analysis.document.as_ref().is_some_and(|document| suppress::can_hide(&document.main, finding))
        {
            self.add(
                &format!("Ignore {} here", Quoted(finding.rule.code)),
                CodeActionKind::QUICKFIX,
                Some(finding),
                Job::Suppress(Key::of(finding)),
                None,
            );
        }
    }
}

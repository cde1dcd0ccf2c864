//! Quick fixes, fix-all, and the other ways out of a finding.

use indexmap::IndexSet;
use tower_lsp::lsp_types::*;

use super::action_edits::{Job, Key, Ticket, edits_for, of_rule, workspace_edit};
use super::commands;
use crate::lsp::diagnostics::Shown;
use crate::lsp::revision::Revision;
use crate::project::{Analysis, setup, suppress};
use crate::rules::{self, Effect, Finding};
use crate::syntax::{Format, Quoted};

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.schema-lsp");
const MAKE_COMPATIBLE: CodeActionKind = CodeActionKind::new("refactor.rewrite.schema-lsp");
const PREVIEW: CodeActionKind = CodeActionKind::new("source.preview.schema-lsp");
pub const KINDS: [CodeActionKind; 4] = [CodeActionKind::QUICKFIX, FIX_ALL, MAKE_COMPATIBLE, PREVIEW];

/// A large selection gets actions for its first findings only.
const MOST_FINDINGS: usize = 50;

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
        menu.add_whole_file_fixes(is_asked);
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

    fn add(&mut self, title: String, kind: CodeActionKind, finding: Option<&Finding>, job: Job) {
        if !self.wants(&kind) {
            return;
        }
        let mut action = self.action(title, kind, finding);
        action.is_preferred = (matches!(job, Job::Fix(_))
            && finding.and_then(|finding| finding.fix.as_ref()).is_some_and(|fix| fix.is_safe()))
        .then_some(true);
        if self.revision.client.resolves_edits {
            action.data = serde_json::to_value(Ticket::new(self.revision, job)).ok();
        } else {
            let Some(edits) = edits_for(self.revision, self.analysis, &job).filter(|edits| !edits.is_empty()) else {
                return;
            };
            action.edit = Some(workspace_edit(self.revision, edits));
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
        let suggestion = finding.suggestion.as_ref().filter(|_| self.analysis.input.format != Format::Yaml);
        let suggestion = suggestion.map(|suggestion| (suggestion, Job::Suggest(Key::of(finding))));
        let in_order = if finding.suggestion_comes_first { [suggestion, fix] } else { [fix, suggestion] };
        for (fix, job) in in_order.into_iter().flatten() {
            self.add(fix.full_title().into_owned(), CodeActionKind::QUICKFIX, Some(finding), job);
        }
    }

    fn add_rule_fixes(&mut self, findings: &[&Finding]) {
        if !self.may_edit {
            return;
        }
        let codes: IndexSet<&str> =
            findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| finding.rule.code).collect();
        for code in codes {
            let effects: Vec<Effect> =
                of_rule(self.analysis, code).filter_map(|finding| Some(finding.fix.as_ref()?.effect)).collect();
            if effects.len() > 1 {
                let title = format!("Fix all {} {} findings{}", effects.len(), Quoted(code), costs(&effects));
                self.add(title, CodeActionKind::QUICKFIX, None, Job::FixRule(code.to_owned()));
            }
        }
    }

    /// Keeping the file as a source is the way to fix it and lose nothing.
    fn add_generation(&mut self, findings: &[&Finding]) {
        let analysis = self.analysis;
        let would_lose = |finding: &&&Finding| {
            finding
                .fix
                .as_ref()
                .is_some_and(|fix| fix.effect >= Effect::Reshapes && !fix.is_safe() || !analysis.is_editable())
        };
        let can_be_source = analysis.input.path.is_some() && analysis.input.format != Format::JsonLines;
        match findings.iter().find(would_lose).filter(|_| can_be_source) {
            Some(stale) if analysis.settings.generates.is_some() => {
                self.add_command("Generate the provider file", commands::GENERATE, stale)
            }
            Some(finding) => self.add_command(setup::SETUP_TITLE, commands::GENERATE, finding),
            None => {}
        }
    }

    fn add_whole_file_fixes(&mut self, is_asked: bool) {
        let analysis = self.analysis;
        if !self.may_edit {
            return;
        }
        let fixes = || analysis.findings.iter().filter_map(|finding| finding.fix.as_ref());
        let may_fix = is_asked || analysis.holds_schema_for_openai();
        if may_fix && fixes().any(|fix| fix.is_safe()) {
            self.add("Apply all safe fixes".to_owned(), FIX_ALL, None, Job::FixSafely { is_asked });
        }
        let effects: Vec<Effect> = fixes().map(|fix| fix.effect).collect();
        if !effects.is_empty() {
            self.add(
                format!("Make the whole schema compatible{}", costs(&effects)),
                MAKE_COMPATIBLE,
                None,
                Job::FixEverything,
            );
        }
    }

    fn add_suppression(&mut self, finding: &Finding) {
        let is_about_suppression =
            [&rules::project::UNUSED_SUPPRESSION, &rules::project::INVALID_CONFIG].contains(&finding.rule);
        if !is_about_suppression
            && self.analysis.document.as_ref().is_some_and(|document| suppress::can_hide(&document.main, finding))
        {
            self.add(
                format!("Ignore {} here", Quoted(finding.rule.code)),
                CodeActionKind::QUICKFIX,
                Some(finding),
                Job::Suppress(Key::of(finding)),
            );
        }
    }
}

fn costs(effects: &[Effect]) -> String {
    let costs: Vec<&str> = [Effect::Reshapes, Effect::Loosens]
        .into_iter()
        .filter(|effect| effects.contains(effect))
        .filter_map(Effect::cost)
        .collect();
    if costs.is_empty() { String::new() } else { format!(" ({})", costs.join(", ")) }
}

//! Quick fixes, fix-all, and the other ways out of a finding.

mod likely_intent;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use tower_lsp::lsp_types::*;

use self::likely_intent::Choice;
use super::action_edits::{Job, Key, Ticket, of_rule, run, workspace_edit};
use super::commands;
use crate::lsp::diagnostics::Shown;
use crate::lsp::revision::Revision;
use crate::project::{Analysis, setup};
use schema_lsp_core::lower::Fixed;
use schema_lsp_core::rules::project::{INVALID_CONFIG, STALE_GENERATED, UNCONVERTIBLE, UNUSED_SUPPRESSION};
use schema_lsp_core::rules::{Effect, Finding, Fix};
use schema_lsp_core::suppress;
use schema_lsp_core::syntax::pointer::{self, Step};
use schema_lsp_core::syntax::{Notation, ParsedFile, Quoted, Span, shorten};

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.schema-lsp");
const MAKE_COMPATIBLE: CodeActionKind = CodeActionKind::new("refactor.rewrite.schema-lsp");
pub(super) const PREVIEW: CodeActionKind = CodeActionKind::new("source.preview.schema-lsp");
pub const KINDS: [CodeActionKind; 4] = [CodeActionKind::QUICKFIX, FIX_ALL, MAKE_COMPATIBLE, PREVIEW];

/// Each action is run for its title, so a large selection gets them for its first findings only.
const MOST_FINDINGS: usize = 12;

pub fn offer(revision: &Revision, params: &CodeActionParams) -> CodeActionResponse {
    let Some(analysis) = revision.analysis() else { return Vec::new() };
    let highlight = |at| analysis.document.as_ref().map_or(at, |document| document.highlight(at));
    let selected = revision.buffer.span(params.range);
    // A highlight starts at the finding's key, which is never far before it.
    let is_selected = |finding: &&Finding| finding.at.end >= selected.start && highlight(finding.at).touches(selected);
    let near = analysis.findings.iter().take_while(|finding| finding.at.start <= selected.end.saturating_add(4096));
    let findings: Vec<&Finding> = near.filter(is_selected).take(MOST_FINDINGS).collect();
    let (may_edit, only) = (revision.may_be_fixed(), params.context.only.as_deref());
    let mut menu = Menu { revision, analysis, may_edit, only, actions: Vec::new(), outcomes: Vec::new() };
    menu.add_renewal(&findings);
    if analysis.document.is_none() {
        return menu.actions.into_iter().map(Into::into).collect();
    }
    menu.add_fixes(&findings);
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
    /// Of the quick fixes so far, since neighbouring findings can have the same way out.
    outcomes: Vec<Arc<Fixed>>,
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
        let Some(fixed) = self.outcome(&kind, &job) else { return };
        if finding.is_some() {
            if self.outcomes.iter().any(|earlier| earlier.edits == fixed.edits) {
                return;
            }
            self.outcomes.push(fixed.clone());
        }
        self.add_outcome(command, kind, finding, job, guess, &fixed);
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
        // Editors move a preferred action to the top and apply it unseen, so only the first can be one.
        let is_sure = finding.is_some_and(|finding| likely_intent::is_sure(finding, &job));
        action.is_preferred = (self.actions.is_empty() && is_sure && cost.growth.is_none()).then_some(true);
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

    fn add_fixes(&mut self, findings: &[&Finding]) {
        let is_yaml = self.analysis.input.notation == Notation::Yaml;
        for Choice { finding, title, job, guess, .. } in likely_intent::choices(findings, &self.analysis.findings) {
            let is_allowed = if guess.is_some() { !is_yaml } else { self.may_edit };
            if is_allowed {
                self.add(&title, CodeActionKind::QUICKFIX, Some(finding), job, guess);
            }
        }
    }

    fn add_renewal(&mut self, findings: &[&Finding]) {
        let mut stale = findings.iter().filter(|finding| *finding.rule == STALE_GENERATED);
        if let Some(first) = stale.next() {
            let title =
                if stale.next().is_some() { "Generate the provider files" } else { "Generate the provider file" };
            self.add_command(title, commands::GENERATE, first);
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
        let may_be_source = |path: &PathBuf| !self.revision.workspace.is_provider_file(path);
        if let Some(finding) = findings.iter().find(would_lose)
            && self.wants(&CodeActionKind::QUICKFIX)
            && !analysis.settings.is_source()
            && analysis.input.notation != Notation::JsonLines
            && analysis.input.path.as_ref().is_some_and(may_be_source)
            && self.revision.entries().iter().flat_map(|entry| entry.read()).all(|subject| subject.converted().is_ok())
        {
            self.add_command(setup::SETUP_TITLE, commands::GENERATE, finding);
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
        let analysis = self.analysis;
        let is_about_suppression = [&UNUSED_SUPPRESSION, &INVALID_CONFIG].contains(&finding.rule);
        // Only a directive in the source hides these.
        let is_about_a_source = [&STALE_GENERATED, &UNCONVERTIBLE].contains(&finding.rule);
        if is_about_suppression || is_about_a_source && analysis.settings.generates.is_none() {
            return;
        }
        let Some(file) = analysis.document.as_ref().map(|document| &document.main) else { return };
        let Some(extent) = suppress::extent_hidden(file, finding) else { return };
        let count = match of_rule(analysis, finding.rule.code).filter(|other| extent.contains(other.at)).count() {
            0 | 1 => String::new(),
            count => format!(" (hides {count} findings)"),
        };
        let title = format!(
            "Ignore {} {}{count}",
            Quoted(finding.rule.code),
            place_in_words(analysis, file, extent, finding.at)
        );
        self.add(&title, CodeActionKind::QUICKFIX, Some(finding), Job::Suppress(Key::of(finding)), None);
    }
}

/// Where a directive applies that covers `extent` for the sake of the finding `at`.
fn place_in_words(analysis: &Analysis, file: &ParsedFile, extent: Span, at: Span) -> String {
    // In YAML a mapping of one key has that key's extent, so the extent alone does not tell the way down.
    let covers = |step: &Step<'_>| match step {
        Step::Member(member) => member.span().contains(extent),
        Step::Element(_, element) => element.span.contains(extent),
    };
    let steps = Vec::from_iter(pointer::descend(&file.root, at).take_while(covers));
    let node = steps.last().map_or(&file.root, |step| step.node());
    let name = |key: &str| Quoted(&shorten(key, 40)).to_string();
    match &steps[..] {
        _ if analysis.contents().schemas().iter().any(|it| it.root.span == node.span) => "in the whole schema".into(),
        [] => "in the whole file".into(),
        [.., Step::Member(member)] if node.is_container() => format!("in all of {}", name(&member.key)),
        [.., Step::Member(member)] => format!("on {}", name(&member.key)),
        [.., Step::Member(list), Step::Element(index, _)] => format!("in entry {} of {}", index + 1, name(&list.key)),
        [.., Step::Element(index, _)] => format!("in entry {}", index + 1),
    }
}

//! Each fix by example. Every result must parse, and must have lost its finding.

mod literals;
mod pydantic;
mod suppression;
mod zod;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schema_lsp_core::provider::Profile;
use schema_lsp_core::syntax::apply_edits;

use super::{CodeFix, fixes_for, suppression_for};
use crate::{CodeFinding, Files, Index, Project, Settings};

const ROOT: &str = "/project";

/// The first file is the one that is fixed.
#[derive(Clone)]
struct Program(Vec<(&'static str, String)>);

impl Files for Program {
    fn read(&self, path: &Path) -> Option<Arc<String>> {
        self.0.iter().find(|(name, _)| Path::new(ROOT).join(name) == path).map(|(_, text)| Arc::new(text.clone()))
    }

    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        self.0.iter().filter(|_| folder == Path::new(ROOT)).map(|(name, _)| (name.to_string(), false)).collect()
    }
}

fn settings(_: &Path) -> Settings {
    Settings { profile: Profile::ALL[0], strict: None }
}

/// Without the first line break, and the indentation of the first line.
fn dedented(text: &str) -> String {
    let Some(text) = text.strip_prefix('\n') else { return format!("{text}\n") };
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    text.trim_end().lines().map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"].concat()).collect()
}

impl Program {
    fn index(&self) -> Index<'static> {
        let sources: Vec<PathBuf> = self.0.iter().map(|(name, _)| Path::new(ROOT).join(name)).collect();
        let mut index = Index::new(Project::new(ROOT.into(), sources, self.clone()));
        index.update(&settings);
        let report = index.report();
        assert!(report.skipped.is_empty() && report.crashed.is_empty(), "it cannot be read:\n{}", self.0[0].1);
        index
    }

    fn findings(index: &Index<'_>, rule: &str) -> Vec<CodeFinding> {
        index.report().findings.into_iter().filter(|found| found.finding.rule.code == rule).collect()
    }

    /// For the first finding of the rule.
    #[track_caller]
    fn offers(&self, rule: &str, offer: impl Fn(&Index<'_>, &CodeFinding) -> Vec<CodeFix>) -> Vec<CodeFix> {
        let index = self.index();
        let all: Vec<String> = index.report().findings.iter().map(CodeFinding::message).collect();
        let found = Self::findings(&index, rule).into_iter().next();
        offer(&index, &found.unwrap_or_else(|| panic!("no `{rule}` among {all:?} in\n{}", self.0[0].1)))
    }

    #[track_caller]
    fn fixes(&self, rule: &str) -> Vec<CodeFix> {
        self.offers(rule, |index, found| fixes_for(index.project(), &index.sent_with(found, &settings).unwrap(), found))
    }

    #[track_caller]
    fn suppression(&self, rule: &str) -> Option<CodeFix> {
        self.offers(rule, |index, found| Vec::from_iter(suppression_for(index.project(), found))).pop()
    }

    #[track_caller]
    fn assert_becomes(&self, rule: &str, fix: Option<&CodeFix>, expected: &str) {
        let (text, mut after) = (&self.0[0].1, self.clone());
        let fix = fix.unwrap_or_else(|| panic!("no fix for `{rule}` in\n{text}"));
        assert!(fix.edits.is_sorted_by(|one, other| one.span.end < other.span.start));
        after.0[0].1 = apply_edits(text, &fix.edits);
        assert!(after.0[0].1 == expected, "expected\n{expected}\nbut got\n{}", after.0[0].1);
        let [before, after] = [self, &after].map(Self::index);
        assert!(
            Self::findings(&after, rule).len() < Self::findings(&before, rule).len(),
            "`{rule}` stays in\n{expected}"
        );
        let unread = |index: &Index<'_>| index.report().sites.iter().map(|site| site.unread.len()).sum::<usize>();
        assert!(unread(&after) <= unread(&before), "less can be read of\n{expected}");
    }
}

/// What stands around a snippet, to make a program that sends it.
struct Frame {
    file: &'static str,
    before: &'static str,
    after: &'static str,
    others: &'static [(&'static str, &'static str)],
}

impl Frame {
    fn text(&self, snippet: &str) -> String {
        [self.before, &dedented(snippet), self.after].concat()
    }

    fn program(&self, text: String) -> Program {
        Program(
            [(self.file, text)]
                .into_iter()
                .chain(self.others.iter().map(|&(name, text)| (name, text.into())))
                .collect(),
        )
    }

    /// Checks the first fix, with either line end, and returns its title.
    #[track_caller]
    fn fixes(&self, rule: &str, before: &str, after: &str) -> String {
        let mut title = String::new();
        for newline in ["\n", "\r\n"] {
            let program = self.program(self.text(before).replace('\n', newline));
            let fixes = program.fixes(rule);
            program.assert_becomes(rule, fixes.first(), &self.text(after).replace('\n', newline));
            title.clone_from(&fixes[0].title);
        }
        title
    }

    #[track_caller]
    fn offers_nothing(&self, rule: &str, snippet: &str) {
        let text = self.text(snippet);
        if let Some(fix) = self.program(text.clone()).fixes(rule).first() {
            panic!("\"{}\" gives\n{}", fix.title, apply_edits(&text, &fix.edits));
        }
    }
}

//! The closing lines of a run, and its exit status.

use std::collections::BTreeMap;

use super::Checked;
use super::code_summary::CodeSummary;
use crate::cli::args::Check;
use crate::cli::report::Tally;
use crate::cli::{Exit, counted};
use schema_lsp_core::syntax::printable;

#[derive(Default)]
pub struct Summary {
    files: usize,
    schemas: usize,
    tally: Tally,
    fixed: BTreeMap<&'static str, usize>,
    changed_files: usize,
    dropped: Vec<String>,
    generated: Vec<String>,
    remarks: Vec<String>,
    withheld: usize,
    unlinked: Vec<String>,
    pub failures: Vec<String>,
    pub code: CodeSummary,
}

impl Summary {
    pub fn add(&mut self, checked: Checked) {
        let changes = checked.changes;
        self.failures.extend(checked.failure);
        self.files += usize::from(checked.schemas.is_some());
        self.schemas += checked.schemas.unwrap_or(0);
        self.tally.add(checked.tally);
        self.changed_files += usize::from(changes.is_edited);
        changes.fixed.into_iter().for_each(|code| *self.fixed.entry(code).or_default() += 1);
        self.dropped.extend(changes.dropped);
        self.generated.extend(changes.generated);
        self.remarks.extend(changes.remark);
        self.unlinked.extend(changes.unlinked);
        self.withheld += changes.withheld;
    }

    pub fn is_empty(&self) -> bool {
        self.files == 0
    }

    pub fn why_empty(&self) -> &'static str {
        match self.code.sites {
            0 => {
                "no schema was found, so nothing was checked: a model counts where code sends it, and a JSON file when it is named"
            }
            _ => "no schema that was found could be checked: `--list-schemas` says why",
        }
    }

    /// What `--list-schemas` and `--statistics` ask for.
    pub fn details(&self) -> String {
        let mut counts = BTreeMap::<&str, usize>::new();
        self.tally.rules.iter().for_each(|code| *counts.entry(code).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let width = counts.first().map_or(0, |(_, most)| most.to_string().len());
        counts.iter().fold(self.code.listing.clone(), |text, (code, count)| text + &format!("{count:>width$} {code}\n"))
    }

    pub fn exit(&self, options: &Check) -> Exit {
        let would_change = options.diff && (self.changed_files > 0 || !self.generated.is_empty());
        let is_rejected = self.tally.errors > 0 || options.deny_warnings && self.tally.warnings > 0 || would_change;
        if !self.failures.is_empty() {
            return Exit::Failed;
        }
        if is_rejected { Exit::Rejected } else { Exit::Fine }
    }

    pub fn to_text(&self, options: &Check) -> String {
        let Tally { errors, warnings, safe_fixes, unsafe_fixes, .. } = self.tally;
        let (fixed, wrote, holds) = if options.diff {
            ("Would fix", "Would write", "would no longer hold")
        } else {
            ("Fixed", "Wrote", "no longer hold")
        };
        let mut lines = Vec::new();
        if !self.fixed.is_empty() {
            let by_rule: Vec<String> = self.fixed.iter().map(|(code, count)| format!("{count} {code}")).collect();
            lines.push(format!(
                "{fixed} {} in {}: {}.",
                counted(self.fixed.values().sum(), "finding"),
                counted(self.changed_files, "file"),
                by_rule.join(", ")
            ));
        }
        lines.extend(self.generated.iter().map(|name| format!("{wrote} {}.", printable(name))));
        lines.extend(self.unlinked.iter().map(|name| {
            format!("Replaced {} with a new file: its other hard links keep the old text.", printable(name))
        }));
        lines.extend(self.remarks.iter().map(|remark| printable(remark).into_owned()));
        if !self.dropped.is_empty() {
            lines.push(format!("The schemas {holds} these checks, so make them in your own code:"));
            lines.extend(self.dropped.iter().map(|check| format!("  - {check}")));
        }
        let checked = format!("{} in {}", counted(self.schemas, "schema"), counted(self.files, "file"));
        match errors + warnings {
            _ if self.is_empty() => {}
            0 => lines.push(format!("Checked {checked}: nothing is refused.")),
            _ => lines.push(format!(
                "Checked {checked}: {}, {}.",
                counted(errors, "error"),
                counted(warnings, "warning")
            )),
        }
        lines.extend(self.code.gaps.iter().chain(&self.code.omissions).cloned());
        let is_fixing = options.fix || options.diff;
        if self.withheld > 0 {
            lines.push(format!(
                "Left {} unfixed where nothing says that the schema is meant for OpenAI: \
                 name its file or folder, or list it under `fix` in schema-lsp.toml.",
                counted(self.withheld, "finding")
            ));
        }
        match (safe_fixes, unsafe_fixes) {
            (0, 0) => {}
            _ if is_fixing && (options.unsafe_fixes || unsafe_fixes == 0) => {}
            (_, more) if is_fixing => lines.push(format!("`--unsafe-fixes` would fix {more} more.")),
            (safe, 0) => lines.push(format!("`--fix` would fix {safe}.")),
            (0, others) => lines.push(format!("`--fix --unsafe-fixes` would fix {others}.")),
            (safe, more) => lines.push(format!("`--fix` would fix {safe}, and `--unsafe-fixes` {more} more.")),
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

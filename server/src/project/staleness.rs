//! Tells, in a part of a source and in a provider file, that the provider file is stale. `--check` says so on the
//! source, but an editor need not have that open.

use std::path::{Path, PathBuf};

use super::readings::CurrentTexts;
use super::reviews::Verdict;
use super::{Workspace, advice, generate};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::{STALE_GENERATED, UNCONVERTIBLE};
use schema_lsp_core::syntax::{Quoted, Span, counted};

/// Each takes a conversion, and an edit of a shared definition can make hundreds stale. The command renews them all.
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub struct Staleness {
    pub findings: Vec<Finding>,
    /// Empty for a file that is neither a part nor a provider file.
    pub dependencies: Vec<PathBuf>,
}

impl Workspace {
    /// The findings are put at `at`. A file that `has_errors` already shows why its sources cannot be converted.
    pub fn staleness_in(&self, path: &Path, at: Span, has_errors: bool) -> Staleness {
        let (mut staleness, mut texts) = (Staleness::default(), CurrentTexts::default());
        let mut entries = self.entries_around(path);
        entries.retain(|listed| listed.source != path);
        staleness.dependencies.extend(entries.iter().flat_map(|it| [it.source.clone(), it.output.clone()]));
        let (mut entries, mut faults) = (entries.iter(), 0);
        while faults < MOST_NAMED
            && let Some(listed) = entries.next()
        {
            let review = self.kept_review(listed, &mut texts);
            staleness.dependencies.extend(review.readings.iter().map(|reading| reading.path.clone()));
            faults += usize::from(!matches!(review.verdict, Verdict::Current));
            let (source, output) = (self.display(&listed.source), self.display(&listed.output));
            let subject = format!("the provider file {} of {}", Quoted(&output), Quoted(&source));
            let unseen = match entries.len() {
                left if left > 0 && faults == MOST_NAMED => {
                    format!(", as may be those of {}", counted(left, "more source"))
                }
                _ => String::new(),
            };
            staleness.findings.extend(match &review.verdict {
                Verdict::Stale(change, Some(severity)) => {
                    let (state, advice) = (generate::state_of(change), advice::USE_QUICK_FIX);
                    let finding = Finding::new(&STALE_GENERATED, at, format!("{subject} is {state}{unseen}: {advice}"));
                    Some(Finding { severity: *severity, ..finding })
                }
                Verdict::Blocked(reason) if !has_errors => {
                    Some(Finding::new(&UNCONVERTIBLE, at, format!("{subject} cannot be generated: {reason}")))
                }
                _ => None,
            });
        }
        staleness.dependencies.sort_unstable();
        staleness.dependencies.dedup();
        staleness
    }
}

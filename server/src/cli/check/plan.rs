//! Everything that one run writes. It is settled once every file has been read, so that no fix sees the result of
//! another, and `--diff` prints the very changes that `--fix` makes.

use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::candidates::Candidate;
use super::{Checked, parallel};
use crate::cli::fix::{Changes, Intent};
use crate::cli::note;
use crate::cli::report::{Patch, common_folder};
use crate::project::Workspace;
use crate::project::setup::{Listing, NewSource};
use crate::project::writes::{Change, Written};

/// A number is the index of a candidate.
#[derive(Default)]
pub struct Plan {
    /// One change for each file, by its real path.
    writes: IndexMap<PathBuf, (usize, Change)>,
    /// Each with the candidates that it lists.
    listings: Vec<(Vec<usize>, Listing)>,
    patches: Vec<Patch>,
    /// The candidates whose report will not be true once the plan is carried out.
    outdated: FxHashSet<usize>,
}

impl Plan {
    pub fn settle(candidates: &[Candidate], results: &mut [Checked], workspace: &Workspace) -> Self {
        let (mut plan, mut edits, mut sources) = (Self::default(), Vec::new(), Vec::new());
        // A file that is reached twice is fixed under its own name, since its references start from there.
        let mut order: Vec<usize> =
            (0..candidates.len()).filter(|&index| results[index].changes.intent.is_some()).collect();
        order.sort_by_cached_key(|&index| candidates[index].path.is_symlink());
        for index in order {
            match results[index].changes.intent.take() {
                Some(Intent::Edit(change)) => edits.push((index, change)),
                Some(Intent::SetUp(source)) => sources.push((index, source)),
                Some(Intent::Renew(change)) => plan.add_provider_file(index, change, &mut results[index]),
                Some(Intent::Show(patch)) => plan.patches.push(patch),
                None => {}
            }
        }
        let files_of_sources = sources.iter().flat_map(|(_, source)| source.parts.iter().chain([&source.path]));
        let untouchable: FxHashSet<PathBuf> = files_of_sources.map(|path| workspace.real_path(path)).collect();
        plan.add_sources(sources, results, workspace);
        for (index, change) in edits {
            if untouchable.contains(change.path()) || plan.writes.contains_key(change.path()) {
                results[index].changes = Changes::default();
                plan.outdated.insert(index);
            } else {
                plan.writes.insert(change.path().to_owned(), (index, change));
            }
        }
        plan.writes.sort_by_key(|_, (index, _)| *index);
        for (index, candidate) in candidates.iter().enumerate() {
            let real = workspace.real_path(&workspace.absolute(&candidate.path));
            if untouchable.contains(&real) || plan.writes.get(&real).is_some_and(|(writer, _)| *writer != index) {
                plan.outdated.insert(index);
            }
        }
        plan
    }

    fn add_provider_file(&mut self, index: usize, change: Change, result: &mut Checked) {
        self.outdated.insert(index);
        match self.writes.get(change.path()) {
            Some((_, other)) if other.after().content == change.after().content => {}
            Some(_) => result.fail(format!("cannot write {}: it is also generated from another source", change.name)),
            None => {
                result.changes.generated.push(change.name.clone());
                self.writes.insert(change.path().to_owned(), (index, change));
            }
        }
    }

    fn add_sources(&mut self, sources: Vec<(usize, NewSource)>, results: &mut [Checked], workspace: &Workspace) {
        let (mut seen, mut by_config) = (FxHashSet::default(), IndexMap::<_, (Vec<_>, Vec<_>)>::new());
        for (index, source) in sources.into_iter().filter(|(_, source)| seen.insert(workspace.real_path(&source.path)))
        {
            match source.provider_file(workspace, |path| self.writes.contains_key(path)) {
                Ok((change, entry)) => {
                    self.add_provider_file(index, change, &mut results[index]);
                    by_config.entry(source.config).or_default().extend([(index, entry)]);
                }
                Err(reason) => results[index].fail(reason),
            }
        }
        for (config, (listed, entries)) in by_config {
            match Listing::new(config, entries, workspace) {
                Ok(listing) => {
                    results[listed[listed.len() - 1]].changes.generated.push(listing.change.name.clone());
                    self.listings.push((listed, listing));
                }
                Err(reason) => {
                    self.writes.retain(|_, (index, _)| !listed.contains(index));
                    listed.iter().for_each(|&index| results[index].changes = Changes::default());
                    results[listed[0]].fail(reason);
                }
            }
        }
    }

    pub fn print(&self, workspace: &Workspace) -> io::Result<()> {
        let configs = self.listings.iter().map(|(_, listing)| &listing.change);
        let changes: Vec<&Change> = self.writes.values().map(|(_, change)| change).chain(configs).collect();
        let here = workspace.real_path(&workspace.absolute(Path::new(".")));
        let start = common_folder(&here, &Vec::from_iter(changes.iter().map(|change| change.path())));
        if start != here {
            note(&format!("note: apply this patch in {}", start.display()));
        }
        self.patches.iter().try_for_each(Patch::print)?;
        changes.iter().try_for_each(|change| {
            Patch::new(change.path().strip_prefix(start).unwrap_or(change.path()), change.before(), change.after())
                .print()
        })
    }

    /// Returns the candidates that must be checked again.
    pub fn write(mut self, results: &mut [Checked], workspace: &Workspace) -> Result<Vec<usize>, String> {
        let writes: Vec<_> = self.writes.into_values().collect();
        let mut outcomes = Vec::new();
        parallel::in_order(&writes, true, |(_, change)| change.write(), |outcome| outcomes.push(outcome))?;
        for ((index, change), outcome) in writes.iter().zip(outcomes) {
            self.outdated.extend(outcome.is_err().then_some(index));
            record(outcome, &change.name, &mut results[*index]);
        }
        for (listed, listing) in self.listings {
            // A source whose provider file could not be written is not listed.
            let has_provider_file = |index: usize| results[index].failure.is_none();
            let Some(&last) = listed.iter().rfind(|&&index| has_provider_file(index)) else { continue };
            let name = listing.change.name.clone();
            let listing = listing.only(|position| has_provider_file(listed[position]), workspace);
            record(listing.and_then(|listing| listing.write(workspace)), &name, &mut results[last]);
        }
        Ok(self.outdated.into_iter().collect())
    }
}

fn record(outcome: Result<Written, String>, name: &str, result: &mut Checked) {
    match outcome {
        Ok(written) => result.changes.unlinked.extend(written.broke_hard_link.then(|| name.to_owned())),
        Err(reason) => result.fail(reason),
    }
}

//! Every site of a project. `--check` reads them once. The editor keeps them, and after an edit only what rests on the
//! edited file is read again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::callers::{Round, Work};
use crate::eval::Place;
use crate::file_sites::FileSites;
use crate::guard::{FILES_PER_TASK, Guard};
use crate::merge;
use crate::program::{Edit, Module};
use crate::project::Project;
use crate::reader::Purpose;
use crate::report::{CodeFinding, Report, Site, Unread};
use crate::review::{Reviewed, SettingsFor};
use crate::routes::{Outcome, Reading};
use crate::sent::Sent;

pub struct Index<'f> {
    project: Project<'f>,
    guard: Guard,
    /// The sources that may have sites, by their positions.
    files: BTreeMap<usize, FileSites>,
    /// The callers of the wrappers around those sites, then the callers of those, and so on.
    rounds: Vec<Round>,
    /// The outcomes that there is nothing more to follow from.
    finished: Vec<Arc<Outcome>>,
    /// Since the last update: the positions of the sources with a new text, and the edits of the modules.
    changed: Vec<usize>,
    edits: Vec<Edit>,
}

/// What an update has brought or taken away. Dropping it frees the old modules, which takes a while.
pub struct Difference {
    outcomes: Vec<Arc<Outcome>>,
    _edits: Vec<Edit>,
}

impl Difference {
    pub fn concerns(&self, file: &Path) -> bool {
        self.outcomes.iter().flat_map(|outcome| &outcome.reviewed).any(|it| it.concerns(file))
    }
}

impl<'f> Index<'f> {
    /// Nothing is read before the first [`Self::update`].
    pub fn new(project: Project<'f>) -> Self {
        let (guard, files, rounds, finished, edits) = Default::default();
        Self { changed: (0..project.sources.len()).collect(), project, guard, files, rounds, finished, edits }
    }

    pub fn project(&self) -> &Project<'f> {
        &self.project
    }

    /// For when files have come or gone, or a manifest or the settings have changed. No text is read or parsed again.
    pub fn start_over(&mut self, sources: Vec<PathBuf>) {
        self.project.forget_layout(sources);
        self.changed = (0..self.project.sources.len()).collect();
        self.files.clear();
        self.rounds.clear();
    }

    /// Notes that a file has another text.
    pub fn forget(&mut self, path: &Path) {
        match self.project.forget(path) {
            // Whatever tried to import it has no module to show for that.
            Some(None) => self.start_over(self.project.sources.clone()),
            known => self.edits.extend(known.flatten().map(|old| Edit::of_whole(old.file))),
        }
        self.changed.extend(self.project.position_of(path));
    }

    /// The same for a text that is being typed. While it does not parse, the last one that did stays, and the fault is
    /// returned.
    pub fn edit(&mut self, path: &Path) -> Option<Unread> {
        let Some(old) = self.project.parsed(path).filter(|old| old.fault.is_none()) else {
            self.forget(path);
            return None;
        };
        self.project.forget(path);
        let new = self.guard.run(path, || self.project.module(path));
        if let Some(fault) = new.as_deref().and_then(fault_of) {
            self.project.restore(old);
            return Some(fault);
        }
        let file = old.file;
        self.edits.push(new.map_or_else(|| Edit::of_whole(file), |new| Edit::between(old, new)));
        self.changed.extend(self.project.position_of(path));
        None
    }

    /// It runs on the current rayon pool.
    pub fn update(&mut self, settings: SettingsFor<'_>) -> Difference {
        let (changed, edits) = (std::mem::take(&mut self.changed), std::mem::take(&mut self.edits));
        let work = Work { project: &self.project, settings, guard: &self.guard, changed: &changed, edits: &edits };
        let stale = self.files.iter().filter(|(_, file)| edits.iter().any(|edit| file.is_touched_by(edit)));
        let mut positions: Vec<usize> = stale.map(|(&position, _)| position).chain(changed.iter().copied()).collect();
        positions.sort_unstable();
        positions.dedup();
        let earlier: Vec<_> = positions.into_iter().map(|position| (position, self.files.remove(&position))).collect();
        let read = |(position, earlier): (usize, _)| {
            Some((position, FileSites::read(&work, &work.project.sources[position], earlier)?))
        };
        self.files.par_extend(earlier.into_par_iter().with_max_len(FILES_PER_TASK).filter_map(read));

        let at_sites = self.files.values().flat_map(|file| &file.sites).filter_map(|(_, it)| it.result.clone());
        let (mut waiting, mut finished): (Vec<_>, Vec<_>) = at_sites.partition(|outcome| outcome.next.is_some());
        let mut earlier = std::mem::take(&mut self.rounds).into_iter();
        while !waiting.is_empty() {
            let mut round = earlier.next().unwrap_or_default();
            waiting = round.follow(&work, waiting, &mut finished);
            self.rounds.push(round);
        }
        let before = std::mem::replace(&mut self.finished, finished);
        let only_in = |these: &[Arc<Outcome>], others: &[Arc<Outcome>]| {
            let others: FxHashSet<_> = others.iter().map(Arc::as_ptr).collect();
            these.iter().filter(|it| !others.contains(&Arc::as_ptr(it))).cloned().collect::<Vec<_>>()
        };
        let outcomes = [only_in(&before, &self.finished), only_in(&self.finished, &before)].concat();
        Difference { outcomes, _edits: edits }
    }

    pub fn report(&self) -> Report {
        let skipped = self.project.faulty_modules().iter().filter_map(|module| fault_of(module)).collect();
        Report { skipped, crashed: self.guard.crashed(), ..self.merged(self.reviewed().collect()) }
    }

    /// The sites that are in a file or send something that is written in it. The findings in it are those that
    /// [`Self::report`] has, and the others are those of these sites.
    pub fn report_on(&self, file: &Path) -> Report {
        let own: Vec<&Reviewed> = self.reviewed().filter(|it| it.concerns(file)).collect();
        if own.is_empty() {
            return Report::default();
        }
        // A request that sends a changed copy of a tool supersedes it, even if the copy has nothing from this file.
        let homes: FxHashSet<&Path> = own.iter().filter(|it| merge::is_alone(it)).map(|it| &*it.read_at.path).collect();
        let is_needed = |it: &&Reviewed| it.concerns(file) || homes.iter().any(|home| it.concerns(home));
        let mut report = self.merged(if homes.is_empty() { own } else { self.reviewed().filter(is_needed).collect() });
        report.sites.retain(|site| site.files().any(|path| path.as_os_str() == file.as_os_str()));
        report
    }

    fn reviewed(&self) -> impl Iterator<Item = &Reviewed> {
        self.finished.iter().flat_map(|outcome| &outcome.reviewed)
    }

    fn merged(&self, reviewed: Vec<&Reviewed>) -> Report {
        let modules = self.files.values().map(|file| &*file.module);
        merge::report(reviewed, &modules.filter(|module| !module.directives.is_empty()).collect::<Vec<_>>())
    }

    /// What a site sends, to be shown or converted.
    pub fn sent_by(&self, site: &Site, settings: SettingsFor<'_>) -> Option<Sent> {
        self.read_again(site.reading.as_ref()?, settings, Purpose::Show)
    }

    /// The schema that a finding is in, with its fixes.
    pub fn sent_with(&self, found: &CodeFinding, settings: SettingsFor<'_>) -> Option<Sent> {
        self.read_again(found.reading.as_ref()?, settings, Purpose::Fix)
    }

    fn read_again(&self, reading: &Reading, settings: SettingsFor<'_>, purpose: Purpose) -> Option<Sent> {
        let Reading { route, position } = reading;
        let mut read = self.guard.each(&self.project, &route.module, &[route], |evaluator, &route| {
            route.clone().read(evaluator, settings, purpose)?.reviewed.into_iter().nth(*position)?.sent
        });
        read.pop()?.result.map(|sent| *sent)
    }
}

fn fault_of(module: &Module) -> Option<Unread> {
    let (span, reason) = module.fault.clone()?;
    Some(Unread { location: Place { module, span }.into(), reason })
}

#[cfg(test)]
mod tests;

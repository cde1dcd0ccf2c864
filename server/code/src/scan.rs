//! A whole project: every site, each finding once, and the suppressions.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::UNUSED_SUPPRESSION;
use schema_lsp_core::{stack, suppress};

use crate::eval::{Arena, Evaluator, Place};
use crate::program::{Language, Module};
use crate::project::Project;
use crate::report::{CodeFinding, Location, Report, Unread};
use crate::review::{Reviewed, SettingsFor};
use crate::routes::{Outcome, Route};
use crate::{callers, sites};

/// A few files take most of the time, so the work is cut small enough for an idle thread to take some.
pub(crate) const FILES_PER_TASK: usize = 8;
const TASKS_PER_FILE: usize = 8;

/// It runs on the current rayon pool.
pub fn scan(project: &Project<'_>, settings: SettingsFor<'_>) -> Report {
    let guard = Guard::default();
    let read_file = |path: &PathBuf| {
        let module = guard.run(path, || {
            project
                .text(path)
                .filter(|text| Language::of(path).is_some_and(|it| sites::may_have_sites(text, it)))
                .and_then(|_| project.module(path))
        })?;
        let outcomes = guard.each(project, path, &sites::candidates(&module), |evaluator, &site| {
            let outcome = Route { module: module.clone(), site, hops: Vec::new() }.read(evaluator, settings);
            outcome.filter(|it| it.next.is_some() || !it.reviewed.is_empty())
        });
        Some((module, outcomes))
    };
    let (modules, outcomes): (Vec<Arc<Module>>, Vec<Vec<Outcome>>) =
        project.sources.par_iter().with_max_len(FILES_PER_TASK).filter_map(read_file).unzip();
    let (mut outcomes, mut reviewed): (Vec<Outcome>, _) = (outcomes.into_iter().flatten().collect(), Vec::new());
    while !outcomes.is_empty() {
        let (waiting, finished): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(|outcome| outcome.next.is_some());
        reviewed.extend(finished.into_iter().flat_map(|outcome| outcome.reviewed));
        outcomes = if waiting.is_empty() { waiting } else { callers::follow(project, waiting, settings, &guard) };
    }
    let mut report = merged(without_superseded(reviewed));
    apply_directives(&mut report, &modules);
    let faulty = project.faulty_modules();
    let skipped = faulty.iter().filter_map(|module| Some((module, module.fault.clone()?)));
    report.skipped =
        skipped.map(|(module, (span, reason))| Unread { location: Place { module, span }.into(), reason }).collect();
    report.crashed = guard.crashed.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect();
    report
}

/// Gives the reading of a file room to recurse, and keeps a panic in it from stopping the others.
#[derive(Default)]
pub(crate) struct Guard {
    crashed: Mutex<std::collections::BTreeSet<PathBuf>>,
}

impl Guard {
    pub fn run<R: Default>(&self, path: &Path, work: impl FnOnce() -> R) -> R {
        catch_unwind(AssertUnwindSafe(|| stack::with_room_for_schema(work))).unwrap_or_else(|_| {
            self.crashed.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
            R::default()
        })
    }

    /// Works on the items of one file. Neighbours share an evaluator, and so what it has worked out.
    pub fn each<T: Sync, R: Send>(
        &self,
        project: &Project<'_>,
        path: &Path,
        items: &[T],
        work: impl Fn(&Evaluator<'_>, &T) -> Option<R> + Sync,
    ) -> Vec<R> {
        let run = |chunk: &[T]| {
            self.run(path, || {
                let arena = Arena::default();
                let evaluator = Evaluator::new(project, &arena);
                chunk.iter().filter_map(|item| work(&evaluator, item)).collect::<Vec<R>>()
            })
        };
        items.par_chunks(items.len().div_ceil(TASKS_PER_FILE).max(2)).flat_map_iter(run).collect()
    }
}

/// A tool or a format is read where it is made, and again by each request that sends it, which knows more.
fn without_superseded(mut reviewed: Vec<Reviewed>) -> Vec<Reviewed> {
    let is_alone = |it: &Reviewed| it.origin.as_ref().is_some_and(|origin| origin.key() == it.read_at.key());
    let sent: FxHashSet<_> =
        reviewed.iter().filter(|it| !is_alone(it)).filter_map(|it| Some(it.origin.as_ref()?.key())).collect();
    // A literal inside another, or among a call's arguments, is a part of that.
    let mut extents: Vec<_> = reviewed
        .iter()
        .flat_map(|it| it.origin.iter().chain((!it.is_tool).then_some(&it.read_at)))
        .map(Location::key)
        .collect();
    extents.sort_unstable_by(|one, other| (&one.0, one.1, other.2).cmp(&(&other.0, other.1, one.2)));
    extents.dedup_by(|inner, outer| inner.0 == outer.0 && inner.2 <= outer.2);
    let outermost: FxHashSet<_> = extents.into_iter().collect();
    let is_part = |it: &Reviewed| it.site.via == crate::sdks::LITERAL && !outermost.contains(&it.read_at.key());
    // What is sent may be a changed copy of it.
    let is_sent = |it: &Reviewed| {
        it.site.via != crate::sdks::LITERAL || !is_alone(it) || it.site.location.key() != it.read_at.key()
    };
    let sent_keys: FxHashSet<_> =
        reviewed.iter().filter(|it| is_sent(it)).flat_map(|it| &it.literal_keys).map(Location::key).collect();
    let is_own_key =
        |it: &Reviewed, key: &Location| key.path == it.read_at.path && it.read_at.range.contains(&key.range.start);
    let is_copied = |it: &Reviewed| {
        !is_sent(it) && it.literal_keys.iter().any(|key| is_own_key(it, key) && sent_keys.contains(&key.key()))
    };
    reviewed.retain(|it| !(is_alone(it) && (sent.contains(&it.read_at.key()) || is_part(it) || is_copied(it))));
    reviewed
}

fn merged(mut reviewed: Vec<Reviewed>) -> Report {
    reviewed.sort_by_cached_key(|it| {
        (it.site.location.key(), it.site.is_unread, it.site.provider, std::cmp::Reverse(it.site.strict))
    });
    let (mut sites, mut findings) = (IndexMap::new(), IndexMap::<_, CodeFinding>::new());
    for Reviewed { site, read_at, is_tool, findings: own, .. } in reviewed {
        let is_made_elsewhere =
            is_tool && read_at.key() != site.location.key() && site.location.range.len() != read_at.range.len();
        for found in own {
            let gravest = findings.entry(found.key()).or_insert_with(|| found.clone());
            if found.finding.severity > gravest.finding.severity {
                *gravest = CodeFinding { sites: std::mem::take(&mut gravest.sites), ..found };
            }
            gravest.sites.extend([site.location.clone()].into_iter().chain(is_made_elsewhere.then(|| read_at.clone())));
        }
        // One schema is listed once, with the gravest way in which it is sent.
        let name = site.name.clone().filter(|_| !site.is_unread);
        sites.entry((site.location.key(), name, site.is_unread, is_tool)).or_insert(site);
    }
    let mut findings: Vec<CodeFinding> = findings.into_values().collect();
    for found in &mut findings {
        found.sites.sort_by_cached_key(Location::key);
        found.sites.dedup_by_key(|site| site.key());
    }
    findings.sort_by_cached_key(|found| found.location.key());
    Report { sites: sites.into_values().collect(), findings, ..Report::default() }
}

/// A directive hides a finding in the lines that it covers, and one that only the sites in those lines have.
fn apply_directives(report: &mut Report, modules: &[Arc<Module>]) {
    let with_directives: FxHashMap<&Path, &Module> =
        modules.iter().filter(|it| !it.directives.is_empty()).map(|it| (&*it.path, &**it)).collect();
    let mut used = FxHashSet::default();
    report.findings.retain(|found| {
        let covering = |location: &Location| {
            let module = with_directives.get(&*location.path)?;
            let index =
                module.directives.iter().position(|it| it.hides(found.finding.rule.code, location.range.start))?;
            Some((&module.path, index))
        };
        let at_sites: Vec<_> = found.sites.iter().map(covering).collect();
        let at_field = covering(&found.location);
        used.extend(at_sites.iter().chain([&at_field]).flatten().copied());
        at_field.is_none() && at_sites.iter().any(Option::is_none)
    });
    // In a file that has no part in what was checked, a directive may be for `--python` or `--zod`.
    let checked = report.sites.iter().filter(|site| site.is_checked());
    let involved: FxHashSet<&PathBuf> =
        checked.flat_map(|site| site.files.iter().chain([&site.location.path])).collect();
    for module in modules.iter().filter(|module| !module.directives.is_empty() && involved.contains(&module.path)) {
        for (_, directive) in
            module.directives.iter().enumerate().filter(|(index, _)| !used.contains(&(&module.path, *index)))
        {
            let finding = Finding::about_file(&UNUSED_SUPPRESSION, suppress::unused_message(&directive.code));
            report.findings.push(CodeFinding::at(
                finding,
                String::new(),
                Place { module, span: directive.comment }.into(),
            ));
        }
    }
    report.findings.sort_by_cached_key(|found| found.location.key());
}

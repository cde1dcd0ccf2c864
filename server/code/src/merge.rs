//! Makes a report of what the sites gave: each schema and each finding once, and the suppressions.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::UNUSED_SUPPRESSION;
use schema_lsp_core::suppress;

use crate::eval::Place;
use crate::program::Module;
use crate::report::{CodeFinding, Location, Report};
use crate::review::Reviewed;

/// `modules` are those that have directives.
pub fn report(reviewed: Vec<&Reviewed>, modules: &[&Module]) -> Report {
    let mut report = merged(without_superseded(reviewed));
    apply_directives(&mut report, modules);
    report
}

/// Whether it is a tool or a format that was read where it is made.
pub fn is_alone(reviewed: &Reviewed) -> bool {
    reviewed.origin.as_ref().is_some_and(|origin| origin.is(&reviewed.read_at))
}

/// A tool or a format is read where it is made, and again by each request that sends it, which knows more.
fn without_superseded(mut reviewed: Vec<&Reviewed>) -> Vec<&Reviewed> {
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
    let is_sent =
        |it: &Reviewed| it.site.via != crate::sdks::LITERAL || !is_alone(it) || !it.site.location.is(&it.read_at);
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

fn merged(mut reviewed: Vec<&Reviewed>) -> Report {
    reviewed.sort_by_cached_key(|it| {
        (it.site.location.key(), it.site.is_unread, it.site.provider, std::cmp::Reverse(it.site.strict))
    });
    let (mut sites, mut findings) = (IndexMap::new(), IndexMap::<_, CodeFinding>::new());
    for Reviewed { site, read_at, is_tool, findings: own, .. } in reviewed {
        let is_made_elsewhere =
            *is_tool && !read_at.is(&site.location) && site.location.range.len() != read_at.range.len();
        for found in own {
            let own = || CodeFinding { reading: site.reading.clone(), ..found.clone() };
            let gravest = findings.entry(found.key()).or_insert_with(own);
            if found.finding.severity > gravest.finding.severity {
                *gravest = CodeFinding { sites: std::mem::take(&mut gravest.sites), ..own() };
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
    Report { sites: sites.into_values().cloned().collect(), findings, ..Report::default() }
}

/// A directive hides a finding in the lines that it covers, and one that only the sites in those lines have.
fn apply_directives(report: &mut Report, modules: &[&Module]) {
    let with_directives: FxHashMap<&Path, &Module> = modules.iter().map(|&it| (&*it.path, it)).collect();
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
    let involved: FxHashSet<&Path> = checked.flat_map(|site| site.files()).collect();
    for module in modules.iter().filter(|module| involved.contains(&*module.path)) {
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

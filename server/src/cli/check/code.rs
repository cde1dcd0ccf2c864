//! `--check` on Python and TypeScript: one result for each file with a site or a finding.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use schema_lsp_code::{CodeFinding, Index, Location, Project, Report, Site, Unread};

use super::{Checked, parallel};
use crate::cli::args::Check;
use crate::cli::report::in_code;
use crate::project::{Workspace, discover};

/// The code that a run is asked about. All paths are absolute.
#[derive(Default)]
pub struct Wanted {
    /// By the root of their project.
    projects: IndexMap<PathBuf, Asked>,
}

#[derive(Default)]
struct Asked {
    walked: Vec<PathBuf>,
    named: Vec<PathBuf>,
}

/// What was found in code, beside the findings.
#[derive(Default)]
pub struct Coverage {
    pub sites: Vec<Site>,
    pub skipped: Vec<Unread>,
}

impl Wanted {
    pub fn add_folder(&mut self, folder: &Path, files: Vec<PathBuf>, workspace: &Workspace) {
        if !files.is_empty() {
            self.projects.entry(workspace.code_root(&workspace.absolute(folder))).or_default().walked.extend(files);
        }
    }

    pub fn add_file(&mut self, file: PathBuf, workspace: &Workspace) {
        self.projects.entry(workspace.code_root(file.parent().unwrap_or(&file))).or_default().named.push(file);
    }

    pub fn walked(&self) -> impl Iterator<Item = &PathBuf> {
        self.projects.values().flat_map(|asked| &asked.walked)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.projects
            .values()
            .flat_map(|asked| asked.walked.iter().chain(&asked.named))
            .filter_map(|file| file.parent())
    }
}

pub fn check(wanted: Wanted, options: &Check, workspace: &Workspace) -> Result<(Vec<Checked>, Coverage), String> {
    let (mut results, mut coverage) = (Vec::new(), Coverage::default());
    for (root, asked) in wanted.projects {
        let Report { sites, findings, skipped, crashed } = scan(root, &asked, workspace)?;
        let (named, walked) =
            (skipped.into_iter()).partition::<Vec<_>, _>(|file| asked.named.contains(&file.location.path));
        let unreadable = named
            .iter()
            .map(|file| format!("cannot check {}, because {}", in_code::place(&file.location, workspace), file.reason));
        let crashed = crashed.iter().map(|path| {
            format!("an internal error stopped the check of {}: please report it", workspace.display(path))
        });
        results.extend(unreadable.chain(crashed).map(Checked::failed));
        results.extend(by_file(&sites, findings, options, workspace));
        coverage.sites.extend(sites);
        coverage.skipped.extend(walked);
    }
    Ok((results, coverage))
}

/// A named file's models may be sent from anywhere, so the whole project is read for it.
fn scan(root: PathBuf, asked: &Asked, workspace: &Workspace) -> Result<Report, String> {
    let is_named = |path: &Path| asked.named.iter().any(|named| named == path);
    let is_excluded = |path: &Path| workspace.settings_of_code(path).is_excluded && !is_named(path);
    let others = if asked.named.is_empty() { Vec::new() } else { discover::files_in(&root, workspace).code };
    let sources: Vec<PathBuf> = [&asked.walked, &asked.named, &others]
        .into_iter()
        .flatten()
        .filter(|path| !is_excluded(path))
        .cloned()
        .collect();
    let mut index = Index::new(Project::new(root, sources, workspace));
    let pool = parallel::pool(index.project().sources.len())?;
    pool.install(|| index.update(&|path| workspace.settings_of_sites(path)));
    let mut report = index.report();
    // The process ends soon, and freeing every module would only delay that.
    std::mem::forget(index);
    report.findings.retain(|found| !is_excluded(&found.location.path));
    if !asked.named.is_empty() {
        let all: FxHashSet<&Path> = asked.walked.iter().chain(&asked.named).map(PathBuf::as_path).collect();
        let is_asked = |location: &Location| all.contains(&*location.path);
        report.findings.retain(|found| is_asked(&found.location) || found.sites.iter().any(is_asked));
        report.sites.retain(|site| site.files().any(|file| all.contains(file)));
        report.skipped.retain(|file| is_asked(&file.location));
    }
    Ok(report)
}

fn by_file(sites: &[Site], findings: Vec<CodeFinding>, options: &Check, workspace: &Workspace) -> Vec<Checked> {
    let mut files = BTreeMap::<PathBuf, (usize, Vec<CodeFinding>)>::new();
    for site in sites.iter().filter(|site| site.is_checked()) {
        files.entry(site.location.path.clone()).or_default().0 += 1;
    }
    for found in findings.into_iter().filter_map(|found| workspace.configured(found)) {
        files.entry(found.location.path.clone()).or_default().1.push(found);
    }
    let checked = |(path, (schemas, findings)): (PathBuf, (usize, Vec<CodeFinding>))| {
        let mut checked = Checked::default();
        checked.set_report(in_code::report(options.format, &path, &findings, workspace), schemas);
        checked
    };
    files.into_iter().map(checked).collect()
}

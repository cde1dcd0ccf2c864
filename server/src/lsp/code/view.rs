//! What one version of a Python or TypeScript document has: its findings and its schemas.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use schema_lsp_code::{CodeFinding, Index, Location, Sent, Site, Unread};
use schema_lsp_core::rules::project::{INVALID_CONFIG, STALE_GENERATED};
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::syntax::Span;
use tower_lsp::lsp_types::{self, Url};

use super::live::{LiveProject, Update};
use crate::lsp::positions::{Buffer, Change};
use crate::lsp::revision::Revision;
use crate::project::config::ConfigError;
use crate::project::{Workspace, advice};

pub struct CodeView {
    pub path: PathBuf,
    /// In this file, and in the others that its schemas are written in.
    findings: Vec<CodeFinding>,
    /// In the order of the text.
    pub schemas: Vec<CodeSchema>,
    /// The text does not parse, so all else is about the last one that did.
    pub fault: Option<Unread>,
    /// The document was edited again before this version was read, so all else is about a later one.
    pub is_superseded: bool,
    project: Arc<LiveProject>,
    uris: Vec<(PathBuf, Url)>,
}

/// A site in this file, or one elsewhere that sends something which is written here.
pub struct CodeSchema {
    pub site: Site,
    /// The site, or else the schema's root, or else its first part in this file.
    pub anchor: Location,
    sent: OnceLock<Option<Sent>>,
}

impl CodeView {
    pub(super) fn new(
        project: Arc<LiveProject>,
        update: Update,
        path: &Path,
        edit: u64,
        workspace: &Workspace,
    ) -> Self {
        let Update { report, open, fault } = update;
        let own = open.iter().find(|program| program.edit == edit);
        let (is_superseded, counted) = (own.is_none(), open.iter().find(|program| program.path == path));
        let is_shadowed =
            own.zip(counted).is_some_and(|(own, counted)| own.edit != counted.edit && own.text != counted.text);
        let uris = open.into_iter().map(|program| (program.path, program.uri)).collect();
        let mut view = Self {
            path: path.to_owned(),
            findings: Vec::new(),
            schemas: Vec::new(),
            fault,
            is_superseded,
            project,
            uris,
        };
        if is_shadowed {
            return view;
        }
        if !report.sites.is_empty() && !workspace.settings_of_code(path).is_excluded {
            view.schemas = schemas_of(report.sites, path);
            view.findings.extend(view.config_error(workspace));
            view.findings.extend(report.findings.into_iter().filter_map(|found| workspace.configured(found)));
            view.findings.iter_mut().for_each(|found| advice::reword_for_editor(&mut found.finding));
        }
        if view.fault.is_none() {
            view.add_findings_of_sources(workspace);
        }
        view
    }

    /// Those of the models that `[generate]` lists.
    fn add_findings_of_sources(&mut self, workspace: &Workspace) {
        for mut found in workspace.findings_of_model_sources(&self.path) {
            found.location.path.clone_from(&self.path);
            let is_same =
                |other: &CodeFinding| other.location.is(&found.location) && other.finding.rule == found.finding.rule;
            if *found.finding.rule == STALE_GENERATED || !self.findings.iter().any(is_same) {
                self.findings.push(found);
            }
        }
    }

    fn config_error(&self, workspace: &Workspace) -> Option<CodeFinding> {
        let error = workspace.config_for(self.path.parent()?).err()?;
        let message = ConfigError { path: workspace.display(&error.path).into(), ..error }.to_string();
        let start = Location { range: 0..0, ..self.schemas.first()?.anchor.clone() };
        Some(CodeFinding::at(Finding::about_file(&INVALID_CONFIG, message), String::new(), start))
    }

    pub fn own_findings(&self) -> impl Iterator<Item = &CodeFinding> {
        self.findings.iter().filter(|found| found.location.is_in(&self.path))
    }

    /// The errors and the warnings of each site, in whichever file they are.
    pub fn counts(&self) -> impl Fn(&Site) -> (usize, usize) {
        let mut counts = FxHashMap::<_, (usize, usize)>::default();
        for found in &self.findings {
            for site in &found.sites {
                let (errors, warnings) = counts.entry((site.path.as_os_str(), site.range.clone())).or_default();
                *errors += usize::from(found.finding.severity == Severity::Error);
                *warnings += usize::from(found.finding.severity == Severity::Warning);
            }
        }
        move |Site { location, .. }| {
            counts.get(&(location.path.as_os_str(), location.range.clone())).copied().unwrap_or_default()
        }
    }

    pub fn sent<'v>(&self, schema: &'v CodeSchema, workspace: &Workspace) -> Option<&'v Sent> {
        let read = |index: &Index<'_>| index.sent_by(&schema.site, &|path| workspace.settings_of_sites(path));
        schema.sent.get_or_init(|| self.with_index(read)).as_ref()
    }

    pub fn with_index<R: Send>(&self, work: impl FnOnce(&Index<'_>) -> Option<R> + Send) -> Option<R> {
        self.project.with_index(|index| super::threads::in_parallel(|| work(index)))
    }

    pub fn locator<'v>(&'v self, revision: &'v Revision) -> Locator<'v> {
        Locator { view: self, revision, since_parsed: None, others: FxHashMap::default() }
    }
}

/// A model that ten other files send in the same way is listed once.
fn schemas_of(sites: Vec<Site>, file: &Path) -> Vec<CodeSchema> {
    let (mut here, elsewhere): (Vec<_>, Vec<_>) = sites.into_iter().partition(|site| site.location.is_in(file));
    let likeness = |site: &Site| {
        let root = site.root.as_ref().unwrap_or(&site.location);
        (root.path.clone(), root.range.start, site.name.clone(), site.via.clone(), site.provider, site.strict)
    };
    if !elsewhere.is_empty() {
        let mut seen: FxHashSet<_> = here.iter().map(likeness).collect();
        here.extend(elsewhere.into_iter().filter(|site| seen.insert(likeness(site))));
    }
    let anchored = |site: Site| {
        let mut places = std::iter::once(&site.location).chain(&site.root).chain(&site.parts);
        Some(CodeSchema { anchor: places.find(|place| place.is_in(file))?.clone(), site, sent: OnceLock::new() })
    };
    let mut schemas: Vec<_> = here.into_iter().filter_map(anchored).collect();
    schemas.sort_by_key(|schema| schema.anchor.range.start);
    schemas
}

pub fn span_of(location: &Location) -> Span {
    Span::new(location.range.start, location.range.end)
}

/// Turns places in code into locations to show.
pub struct Locator<'v> {
    view: &'v CodeView,
    revision: &'v Revision,
    since_parsed: Option<Change>,
    others: FxHashMap<PathBuf, (Url, Buffer)>,
}

impl Locator<'_> {
    /// Where a place in this document is now, even if the text has not parsed since.
    pub fn span(&mut self, location: &Location) -> Span {
        let (span, rope) = (span_of(location), &self.revision.buffer.rope);
        if self.view.fault.as_ref().is_none_or(|fault| Arc::ptr_eq(&fault.location.text, &location.text)) {
            return span;
        }
        let change = self.since_parsed.get_or_insert_with(|| Change::between(&location.text, &rope.to_string()));
        Span { start: change.carry_offset(span.start), end: change.carry_offset(span.end) }
    }

    pub fn locate(&mut self, location: &Location) -> lsp_types::Location {
        let Self { view, revision, .. } = *self;
        if location.is_in(&view.path) {
            return lsp_types::Location::new(revision.uri.clone(), revision.buffer.range(self.span(location)));
        }
        let (uri, buffer) = self.others.entry(location.path.clone()).or_insert_with(|| {
            let open = view.uris.iter().find(|(path, _)| location.is_in(path)).map(|(_, uri)| uri.clone());
            let uri = open.or_else(|| Url::from_file_path(&location.path).ok());
            (uri.unwrap_or_else(|| revision.uri.clone()), Buffer::new(&location.text, revision.client.encoding))
        });
        lsp_types::Location::new(uri.clone(), buffer.range(span_of(location)))
    }
}

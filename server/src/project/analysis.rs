//! One file, checked. The editor and `--check` both come here, so they report the same findings.

use std::path::PathBuf;
use std::sync::Arc;

use super::config::{ConfigError, Settings};
use super::files::Text;
use super::uses::Uses;
use super::writes::Change;
use super::{Workspace, discover, generate, links};
use schema_lsp_core::lower::{self, Fixed, Selection};
use schema_lsp_core::provider::Profile;
use schema_lsp_core::suppress;

use schema_lsp_core::provider::sniff;
use schema_lsp_core::provider::{Contents, Found};
use schema_lsp_core::rules::{self, Finding, Fix, Goal};
use schema_lsp_core::schema::sniff::resembles_schema;
use schema_lsp_core::syntax::{Document, Notation, Quoted, Span, SyntaxError};

#[derive(Clone)]
pub struct Input {
    /// As it is shown.
    pub name: String,
    /// Absolute. `None` for standard input and for a buffer that was never saved.
    pub path: Option<PathBuf>,
    pub text: Text,
    pub notation: Notation,
    /// The user named it, so it is taken for a schema whatever it looks like.
    pub is_named: bool,
}

pub struct Analysis {
    pub input: Input,
    /// `None` if the text does not parse, or no schema is found in it.
    pub document: Option<Arc<Document>>,
    /// What the file is, where it was asked for but is plainly no schema.
    pub other_kind: Option<&'static str>,
    pub profile: &'static Profile,
    pub settings: Settings,
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// Suppressed or turned off, and so not to be fixed either.
    silenced: Vec<Finding>,
    pub schemas: usize,
    /// Other files that the findings depend on.
    pub dependencies: Vec<PathBuf>,
    /// The provider file of a source, where it is out of date.
    pub stale_output: Option<Change>,
    /// By other files, as far as they were searched.
    uses: Uses,
}

impl Workspace {
    pub fn settings_for(&self, input: &Input) -> Result<Settings, ConfigError> {
        let mut settings = self.nearest_settings(input)?;
        if let Some(path) = input.path.as_ref().filter(|path| self.belongs_to_source(path) == Ok(true)) {
            settings.generates = self.provider_file_of(path);
            settings.is_part_of_source = settings.generates.is_none();
        }
        Ok(settings)
    }

    /// The same for a file that is known to be no symbolic link, which mostly spares a look at the disk.
    pub fn settings_for_plain_file(&self, input: &Input) -> Result<Settings, ConfigError> {
        let folder = input.path.as_ref().and_then(|path| path.parent());
        if folder.is_some_and(|folder| self.may_hold_sources(folder)) {
            return self.settings_for(input);
        }
        self.nearest_settings(input)
    }

    fn nearest_settings(&self, input: &Input) -> Result<Settings, ConfigError> {
        let folder = input.path.as_ref().and_then(|path| path.parent()).or(self.folders.first().map(PathBuf::as_path));
        let config = folder.map(|folder| self.config_for(folder)).transpose()?.flatten();
        Ok(config.map_or_else(Settings::default, |config| match &input.path {
            Some(path) => config.settings(path),
            None => Settings { is_excluded: false, ..config.settings(&config.root) },
        }))
    }

    pub fn profile_for(&self, settings: &Settings) -> &'static Profile {
        self.forced_profile.or(settings.profile).or(self.default_profile).unwrap_or(Profile::OPENAI)
    }

    /// The document with the files that it refers to, and their paths.
    pub fn load(&self, input: &Input) -> Result<(Document, Vec<PathBuf>), SyntaxError> {
        let mut document = parse(input)?;
        let linked = self.link(&mut document, input);
        Ok((document, linked))
    }

    fn link(&self, document: &mut Document, input: &Input) -> Vec<PathBuf> {
        input.path.as_ref().map_or_else(Vec::new, |path| links::load(document, path, self))
    }

    /// `None` for a file that is none of our business.
    pub fn analyze(&self, input: Input, mut settings: Settings) -> Option<Analysis> {
        settings.strict = self.forces_strict.then_some(true).or(settings.strict);
        let is_wanted = input.is_named || settings.generates.is_some();
        if !is_wanted && (settings.is_excluded || discover::is_passed_over(&input)) {
            return None;
        }
        let parsed = parse(&input);
        let other_kind = is_wanted.then(|| discover::other_kind(&input, parsed.as_ref().ok())).flatten();
        let mut analysis = Analysis { other_kind, ..self.empty_analysis(input, settings) };
        if let Some(kind) = other_kind {
            analysis.findings.push(rules::project::not_a_schema(Span::new(0, 0), kind));
            return Some(analysis);
        }
        match parsed {
            Ok(mut document) if !Contents::of(&document.main, is_wanted).is_empty() => {
                analysis.dependencies = self.link(&mut document, &analysis.input);
                self.check(&mut analysis, &document);
                self.count_other_files(&mut analysis, &mut document);
                analysis.document = Some(Arc::new(document));
            }
            Err(error)
                if is_wanted || sniff::is_broken_schema(&analysis.input.text.content, analysis.input.notation) =>
            {
                analysis.findings.push(rules::document::unreadable(error));
            }
            _ => return None,
        }
        Some(analysis)
    }

    /// One with no document and no findings yet.
    pub fn empty_analysis(&self, input: Input, settings: Settings) -> Analysis {
        Analysis {
            profile: self.profile_for(&settings),
            input,
            settings,
            document: None,
            findings: Vec::new(),
            silenced: Vec::new(),
            schemas: 0,
            dependencies: Vec::new(),
            stale_output: None,
            other_kind: None,
            uses: Uses::default(),
        }
    }

    /// For a text that was a schema before its last edit, and that [`Self::analyze`] passes over now. It stays
    /// one if it does not parse or has a slip, and not if other data has taken its place.
    pub fn analyze_former_schema(&self, input: Input, settings: Settings) -> Option<Analysis> {
        let named = || self.analyze(Input { is_named: true, ..input.clone() }, settings.clone());
        let Ok(document) = parse(&input) else { return named().filter(|named| named.other_kind.is_none()) };
        let slip = sniff::hiding_slip(&document.main);
        let is_bare = slip.as_ref().map_or_else(|| resembles_schema(&document.main.root), |it| it.is_in_bare_schema);
        let checked = is_bare.then(named).flatten().filter(|named| named.document.is_some());
        let Some(sniff::Slip { at, written, meant, .. }) = slip else { return checked };
        let mut analysis = checked.unwrap_or_else(|| self.empty_analysis(input.clone(), settings.clone()));
        if !analysis.findings.iter().chain(&analysis.silenced).any(|finding| finding.at == at) {
            let message = format!("{} hides that this file holds a schema: did you mean `{meant}`?", Quoted(&written));
            let mut slips = vec![Finding::new(&rules::MISSPELT_KEYWORD, at, message)];
            settings.apply_severities(&mut slips);
            analysis.findings.append(&mut slips);
            rules::sort(&mut analysis.findings);
        }
        Some(analysis)
    }

    /// Other files are searched only once there is a safe fix that they could make unsafe.
    fn count_other_files(&self, analysis: &mut Analysis, document: &mut Document) {
        let has_safe_fix = || analysis.findings.iter().any(|finding| finding.fix.as_ref().is_some_and(Fix::is_safe));
        let Some(path) = analysis.input.path.as_ref().filter(|_| analysis.is_editable() && has_safe_fix()) else {
            return;
        };
        analysis.uses = self.uses_of(path, &document.main);
        document.judged_elsewhere = analysis.uses.judged_spans(&document.main);
        if !document.judged_elsewhere.is_empty() {
            self.check(analysis, document);
        }
    }

    fn check(&self, analysis: &mut Analysis, document: &Document) {
        let contents = Contents::of(&document.main, true).with_strict(analysis.settings.strict);
        // In a source, whether a finding has a fix decides whether it is one.
        let goal = if analysis.settings.is_source() { Goal::Choose } else { self.goal };
        let mut findings = rules::check_document(document, &contents, analysis.profile, goal);
        if analysis.settings.is_source() {
            generate::keep_faults_of_source(&mut findings);
        }
        if let Some(output) = &analysis.settings.generates {
            analysis.stale_output =
                generate::review_source(document, &contents, analysis.profile, output, self, &mut findings);
            analysis.dependencies.push(output.clone());
            rules::sort(&mut findings);
        }
        analysis.silenced = suppress::apply(&document.main, &mut findings);
        analysis.silenced.extend(analysis.settings.apply_severities(&mut findings));
        rules::sort(&mut findings);
        (analysis.findings, analysis.schemas) = (findings, contents.schemas().len());
    }
}

fn parse(input: &Input) -> Result<Document, SyntaxError> {
    input
        .text
        .fault
        .clone()
        .map_or_else(|| Document::parse(&input.name, input.text.content.clone(), input.notation), Err)
}

impl Settings {
    /// Gives findings their configured severities, and takes out and returns those that are off.
    pub fn apply_severities(&self, findings: &mut Vec<Finding>) -> Vec<Finding> {
        if self.severities.is_empty() {
            return Vec::new();
        }
        let is_off = |finding: &mut Finding| {
            let configured =
                self.severities.iter().rfind(|(code, _)| *code == finding.rule.code).map(|&(_, severity)| severity);
            finding.severity = configured.flatten().unwrap_or(finding.severity);
            configured == Some(None)
        };
        findings.extract_if(.., is_off).collect()
    }
}

impl Analysis {
    pub fn contents(&self) -> Contents<'_> {
        let contents = self.document.as_ref().map(|document| Contents::of(&document.main, true));
        contents.unwrap_or_default().with_strict(self.settings.strict)
    }

    /// Whether fixes may edit this file. YAML and sources get a generated file instead.
    pub fn is_editable(&self) -> bool {
        self.input.notation != Notation::Yaml && !self.settings.is_source()
    }

    pub fn safe_fixes(&self) -> Selection {
        Selection::Safe { except: Selection::keys(&self.silenced) }
    }

    pub fn all_fixes(&self) -> Selection {
        Selection::All { except: Selection::keys(&self.silenced) }
    }

    /// Whether a fix that nobody asked for by name may touch the schema. Many schemas have nothing
    /// to do with OpenAI.
    pub fn is_meant_for_openai(&self, found: &Found<'_>) -> bool {
        self.settings.is_opted_in || found.is_declared_strict()
    }

    pub fn holds_schema_for_openai(&self) -> bool {
        self.contents().schemas().iter().any(|found| self.is_meant_for_openai(found))
    }

    /// A place that another file refers to, and that the fixed text would no longer have.
    pub fn target_lost_in(&self, fixed: &str) -> Option<&str> {
        self.uses.lost_target(fixed, self.input.notation)
    }

    pub fn fix(&self, selection: &Selection, is_asked: bool) -> Fixed {
        let Some(document) = &self.document else { return Fixed::default() };
        lower::fix_document(document, &self.contents(), self.profile, &self.findings, selection, |found| {
            is_asked || self.is_meant_for_openai(found)
        })
    }
}

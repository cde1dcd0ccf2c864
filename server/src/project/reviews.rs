//! Whether a source that need not be open still agrees with its provider file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use schema_lsp_code::{CodeFinding, Location};

use super::code::model_in;
use super::files::{self, Text};
use super::readings::{CurrentTexts, Digest, Reading, digest_of};
use super::source_parts::Listed;
use super::writes::Change;
use super::{Analysis, Workspace};
use schema_lsp_core::lower::convert_document;
use schema_lsp_core::rules::project::{STALE_GENERATED, UNCONVERTIBLE};
use schema_lsp_core::rules::{Finding, Severity};

/// The latest of each source. Converting every source of a part would take too long for each edit of it.
#[derive(Default)]
pub(super) struct Reviews(Mutex<FxHashMap<PathBuf, Arc<Review>>>);

pub(super) struct Review {
    pub verdict: Verdict,
    pub readings: Vec<Reading>,
    /// For a model in code: its findings, and the first place of its schema in each file.
    pub in_code: Vec<CodeFinding>,
    pub places: Vec<Location>,
    output: Digest,
    default_profile: Option<&'static str>,
}

pub(super) enum Verdict {
    Current,
    /// With no severity, the source has silenced the finding.
    Stale(Change, Option<Severity>),
    /// Why there is no provider file to be had.
    Blocked(String),
}

impl Workspace {
    pub(super) fn kept_review(&self, listed: &Listed, texts: &mut CurrentTexts) -> Arc<Review> {
        let kept = || listed.config.reviews.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = kept().get(&listed.source).cloned();
        if let Some(review) = earlier
            && review.default_profile == self.default_profile.map(|profile| profile.name)
            && review.readings.iter().all(|reading| texts.agree_with(reading, self))
            && review.output == digest_of(&Text::read_regular(&listed.output))
        {
            return review;
        }
        let review = Arc::new(self.review(listed));
        // What blocks a source may be mended by a file or a subschema that nothing has read yet.
        if !matches!(review.verdict, Verdict::Blocked(_)) {
            kept().insert(listed.source.clone(), review.clone());
        }
        review
    }

    pub(super) fn review(&self, listed: &Listed) -> Review {
        // This reads every source. Done now, it is not noted among this one's readings.
        self.belongs_to_source(&listed.source).ok();
        let output = digest_of(&Text::read_regular(&listed.output));
        let (mut in_code, mut places) = (Vec::new(), Vec::new());
        let (analysis, mut readings) = self.noting_reads(|workspace| {
            let Some((file, name)) = model_in(&listed.source) else { return workspace.analyze_source(&listed.source) };
            let model = workspace.analyze_model(&listed.source, workspace.model(file, name))?;
            (in_code, places) = (model.findings, model.places);
            model.analysis.ok_or_else(|| in_code.first().map(CodeFinding::message).unwrap_or_default())
        });
        if let Ok(analysis) = &analysis {
            self.note_excerpts(analysis, &mut readings);
        }
        let verdict = analysis.map_or_else(Verdict::Blocked, Verdict::of);
        let default_profile = self.default_profile.map(|profile| profile.name);
        Review { verdict, readings, in_code, places, output, default_profile }
    }

    fn analyze_source(&self, path: &Path) -> Result<Analysis, String> {
        let input = self.input_at(path).map_err(|error| format!("it cannot be read: {}", files::cause(&error)))?;
        let settings = self.settings_for(&input).map_err(|error| error.to_string())?;
        self.analyze(input, settings).ok_or_else(|| "it holds no schema".to_owned())
    }
}

impl Verdict {
    fn of(analysis: Analysis) -> Self {
        let of_rule = |rule| analysis.findings.iter().find(|finding| finding.rule == rule);
        if let Some(change) = &analysis.stale_output {
            return Self::Stale(change.clone(), of_rule(&STALE_GENERATED).map(|finding| finding.severity));
        }
        // An error, such as a tool's name, need not stop a conversion.
        let obstacle = || {
            let error = analysis.findings.iter().find(|finding| finding.severity == Severity::Error)?;
            let Some(document) = &analysis.document else { return Some(error.message()) };
            convert_document(document, &analysis.contents(), analysis.profile).err()?.first().map(Finding::message)
        };
        of_rule(&UNCONVERTIBLE).map(Finding::message).or_else(obstacle).map_or(Self::Current, Self::Blocked)
    }
}

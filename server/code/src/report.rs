//! What a scan finds.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schema_lsp_core::rules::Finding;

use crate::eval::Place;
use crate::routes::Reading;
use crate::sdks::Provider;

#[derive(Default)]
pub struct Report {
    /// In the order of their files and places.
    pub sites: Vec<Site>,
    /// Each once, in the same order.
    pub findings: Vec<CodeFinding>,
    /// The files that may have sites but could not be read.
    pub skipped: Vec<Unread>,
    /// The files whose reading ran into a fault of ours.
    pub crashed: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Location {
    pub path: PathBuf,
    pub text: Arc<String>,
    /// In bytes.
    pub range: Range<usize>,
}

/// A place where a program hands a schema to a model.
#[derive(Clone)]
pub struct Site {
    pub location: Location,
    pub name: Option<String>,
    /// It reads after "sent by". `None` for a literal that is in no request.
    pub sdk: Option<&'static str>,
    /// The SDK's entry point.
    pub via: String,
    pub provider: Provider,
    /// The one that it was checked by, if any.
    pub profile: Option<&'static str>,
    /// `None` where it is not known.
    pub strict: Option<bool>,
    pub unread: Vec<Unread>,
    /// Nothing of its schema was read.
    pub is_unread: bool,
    /// Where the root of its schema is written.
    pub root: Option<Location>,
    /// The first place in each file that its schema is written in.
    pub parts: Vec<Location>,
    pub(crate) reading: Option<Reading>,
}

impl Site {
    /// Whether the rules have seen at least a part of it.
    pub fn is_checked(&self) -> bool {
        self.profile.is_some() && !self.is_unread
    }

    /// Its own file, and those of its schema.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.location).chain(&self.parts).map(|location| &*location.path)
    }

    /// It reads after "sent".
    pub fn destination(&self) -> String {
        let mode = match self.strict {
            Some(true) => "strict",
            Some(false) => "not strict",
            None => "not known to be strict",
        };
        match self.provider {
            Provider::OpenAi => format!("to OpenAI, {mode}"),
            Provider::PerhapsOpenAi => format!("perhaps to OpenAI, {mode}"),
            Provider::Any => format!("to any client, {mode}"),
            Provider::Other => "to another provider, so not checked".to_owned(),
            Provider::Unknown => "to a provider that is not known, so not checked".to_owned(),
        }
    }
}

#[derive(Clone)]
pub struct Unread {
    pub location: Location,
    /// It reads after "because".
    pub reason: String,
}

#[derive(Clone)]
pub struct CodeFinding {
    /// It has no fix, and its spans mean nothing.
    pub finding: Finding,
    /// What the finding depends on, such as an SDK's version.
    pub remark: Option<String>,
    /// Into the schema as it is sent.
    pub pointer: String,
    pub location: Location,
    pub sites: Vec<Location>,
    pub(crate) reading: Option<Reading>,
}

impl CodeFinding {
    pub fn at(finding: Finding, pointer: String, location: Location) -> Self {
        Self { finding, remark: None, pointer, location, sites: Vec::new(), reading: None }
    }

    pub fn message(&self) -> String {
        self.remark
            .as_ref()
            .map_or_else(|| self.finding.message(), |remark| format!("{} ({remark})", self.finding.message()))
    }

    /// The same for one fault, however its schema names the field.
    pub(crate) fn key(&self) -> (LocationKey, String) {
        (self.location.key(), Finding { subject: Default::default(), ..self.finding.clone() }.message())
    }
}

pub(crate) type LocationKey = (std::ffi::OsString, usize, usize);

impl Location {
    pub fn is_in(&self, file: &Path) -> bool {
        self.path.as_os_str() == file.as_os_str()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.range == other.range && self.is_in(&other.path)
    }

    pub(crate) fn key(&self) -> LocationKey {
        (self.path.clone().into(), self.range.start, self.range.end)
    }
}

impl From<Place<'_>> for Location {
    fn from(place: Place<'_>) -> Self {
        Self { path: place.module.path.clone(), text: place.module.text.clone(), range: place.span.range() }
    }
}

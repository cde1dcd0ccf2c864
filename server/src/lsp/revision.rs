//! One version of one document. Whoever first needs its analysis makes it, and the rest share it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{Location, Url};

use super::positions::Buffer;
use super::settings::{Client, Settings};
use crate::project::{Analysis, Workspace};
use schema_lsp_core::lower::{Conversion, Fixed};
use schema_lsp_core::provider::Found;
use schema_lsp_core::rules::Finding;

use schema_lsp_core::syntax::{Document, Notation, Span};

pub struct Revision {
    pub uri: Url,
    pub version: i32,
    pub buffer: Buffer,
    pub notation: Notation,
    /// An earlier version was a schema, so this one is too for as long as it does not parse.
    pub was_schema: bool,
    pub workspace: Workspace,
    pub client: Arc<Client>,
    pub settings: Arc<Settings>,
    pub cache: Cache,
}

pub type Converted = Result<Conversion, Vec<Finding>>;

#[derive(Default)]
pub struct Cache {
    analysis: OnceLock<Option<Analysis>>,
    conversions: OnceLock<Vec<Converted>>,
    /// What fixing all of one rule gives, by its code, and under `None` what fixing everything does.
    whole_file_fixes: Mutex<FxHashMap<Option<String>, LazyFix>>,
}

type LazyFix = Arc<OnceLock<Arc<Fixed>>>;

impl Revision {
    /// `None` for a document that is none of our business.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.cache.analysis.get_or_init(|| self.analyze(&self.workspace)).as_ref()
    }

    /// The analysis and the document, where the text is a schema and parses.
    pub fn parsed(&self) -> Option<(&Analysis, &Arc<Document>)> {
        let analysis = self.analysis()?;
        Some((analysis, analysis.document.as_ref()?))
    }

    /// Each schema with its conversion.
    pub fn conversions(&self) -> Vec<(Found<'_>, &Converted)> {
        let Some((analysis, document)) = self.parsed() else { return Vec::new() };
        let schemas = analysis.contents().schemas();
        let conversions = self
            .cache
            .conversions
            .get_or_init(|| schemas.iter().map(|found| Conversion::of(document, found, analysis.profile)).collect());
        schemas.into_iter().zip(conversions).collect()
    }

    /// Runs `fix` once for this version, since each move of the cursor asks for the same outcome again.
    pub fn whole_file_fix(&self, rule: Option<&str>, fix: impl FnOnce() -> Fixed) -> Arc<Fixed> {
        let mut fixes = self.cache.whole_file_fixes.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = fixes.entry(rule.map(str::to_owned)).or_default().clone();
        drop(fixes);
        outcome.get_or_init(|| Arc::new(fix())).clone()
    }

    /// Turns spans into locations to show, in this file or in one that it refers to.
    pub fn locator<'a>(&'a self, document: &'a Document) -> impl FnMut(Span) -> Location + 'a {
        let mut others = FxHashMap::default();
        move |span| {
            let (source, span) = (document.file_of(span), document.highlight(span));
            if source.base == 0 {
                return Location::new(self.uri.clone(), self.buffer.range(span));
            }
            let buffer = others.entry(source.base).or_insert_with(|| Buffer::new(&source.text, self.client.encoding));
            let uri = Url::from_file_path(self.workspace.absolute(source.name.as_ref()))
                .unwrap_or_else(|()| self.uri.clone());
            Location::new(
                uri,
                buffer.range(Span::new(span.start as usize - source.base, span.end as usize - source.base)),
            )
        }
    }
}

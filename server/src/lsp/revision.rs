//! One version of one document. Whoever first needs its analysis makes it, and the rest share it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use schema_lsp_code::Language;
use tower_lsp::lsp_types::{Location, TextDocumentItem, Url};

use super::client::Client;
use super::code::{CodeView, Projects};
use super::paths::{self, path_of};
use super::positions::Buffer;
use super::settings::Settings;
use crate::project::{Analysis, Workspace, discover, files};
use schema_lsp_core::lower::{Conversion, Fixed};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::syntax::{Document, Notation, Span};

pub struct Revision {
    pub uri: Url,
    pub version: i32,
    /// Tells this text from every other that the document has had.
    pub edit: u64,
    pub buffer: Buffer,
    pub kind: Kind,
    /// An earlier version was a schema, so this one is too for as long as it does not parse.
    pub was_schema: bool,
    pub workspace: Workspace,
    pub projects: Arc<Projects>,
    pub client: Arc<Client>,
    pub settings: Arc<Settings>,
    pub cache: Cache,
}

#[derive(Clone)]
pub enum Kind {
    Data(Notation),
    /// With the path that it is read under. That is made up where its own does not tell the language.
    Code(PathBuf),
    /// A library's code, or a file that only declares types.
    Foreign,
}

impl Kind {
    /// The file's name comes first, so that the editor and `--check` agree. `folders` are the editor's.
    pub fn of(item: &TextDocumentItem, folders: &[PathBuf]) -> Self {
        let (name, path) = (Path::new(item.uri.path()), path_of(&item.uri));
        let extension = match (files::notation_of(name), &*item.language_id) {
            (Some(notation), _) => return Self::Data(notation),
            _ if Language::of(name).is_some() && path.is_some() => "",
            (_, "python") => "py",
            (_, "typescript") => "ts",
            (_, "typescriptreact" | "tsx") => "tsx",
            (_, "javascript" | "javascriptreact" | "jsx") => "jsx",
            (_, "jsonc") => return Self::Data(Notation::Jsonc),
            (_, "jsonl") => return Self::Data(Notation::JsonLines),
            (_, "yaml") => return Self::Data(Notation::Yaml),
            _ => return Self::Data(Notation::Json),
        };
        match path.map(|path| paths::without_links(path, folders)) {
            Some(path) if discover::is_installed(&path) => Self::Foreign,
            Some(path) if extension.is_empty() => Self::Code(path),
            Some(path) if path.extension().is_some() => Self::Foreign,
            Some(script) => Self::Code(script.with_extension(extension)),
            None => {
                let name = item.uri.as_str().replace(|c: char| !c.is_alphanumeric(), "_");
                let folder =
                    folders.first().cloned().unwrap_or_else(|| std::env::temp_dir().join("schema-lsp-unsaved"));
                Self::Code(folder.join(name).with_extension(extension))
            }
        }
    }

    pub fn notation(&self) -> Notation {
        if let Self::Data(notation) = self { *notation } else { Notation::Json }
    }

    pub fn program(&self) -> Option<&Path> {
        if let Self::Code(path) = self { Some(path) } else { None }
    }
}

pub type Converted = Result<Conversion, Vec<Finding>>;

#[derive(Default)]
pub struct Cache {
    analysis: OnceLock<Option<Analysis>>,
    code: OnceLock<CodeView>,
    /// By the position of each schema.
    pub conversions: OnceLock<Vec<OnceLock<Converted>>>,
    /// What fixing all of one rule gives, by its code, and under `None` what fixing everything does.
    whole_file_fixes: Mutex<FxHashMap<Option<String>, LazyFix>>,
}

type LazyFix = Arc<OnceLock<Arc<Fixed>>>;

impl Revision {
    /// `None` for code, and for a document that is none of our business.
    pub fn analysis(&self) -> Option<&Analysis> {
        let Kind::Data(_) = self.kind else { return None };
        self.cache.analysis.get_or_init(|| self.analyze(&self.workspace)).as_ref()
    }

    /// `None` for a document that is not the project's code.
    pub fn code(&self) -> Option<&CodeView> {
        let path = self.kind.program()?;
        Some(self.cache.code.get_or_init(|| self.projects.view(path, self.edit, &self.workspace)))
    }

    /// The analysis and the document, where the text is a schema and parses.
    pub fn parsed(&self) -> Option<(&Analysis, &Arc<Document>)> {
        let analysis = self.analysis()?;
        Some((analysis, analysis.document.as_ref()?))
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

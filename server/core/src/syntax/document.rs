//! A parsed file, with the files that its references lead to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::parsed::{Notes, Parsed, SyntaxError};
use super::{Node, Span, json, pointer, yaml};
use crate::limits::MAX_BYTES;
use crate::stack;

/// How a text writes its tree down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// JSON. Comments and trailing commas are read, with a warning.
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    /// One YAML 1.2 document.
    Yaml,
    /// One JSON document on each line, as in a batch or fine-tuning file. It reads as an array of them.
    JsonLines,
}

/// One text and its tree. Its spans start at `base`, so that a span also tells its file.
#[derive(Debug)]
pub struct ParsedFile {
    /// The file's path, as it is shown.
    pub name: String,
    pub text: Arc<String>,
    pub notation: Notation,
    pub base: usize,
    pub root: Node,
    pub notes: Notes,
    pub comments: Vec<Span>,
    /// The first comment or trailing comma, which plain JSON does not allow.
    pub extension: Option<Span>,
    /// In JSON Lines, the fault of each line that does not parse. The tree has null in its place.
    pub broken_lines: Vec<SyntaxError>,
}

impl ParsedFile {
    pub fn parse(name: &str, text: Arc<String>, notation: Notation, base: usize) -> Result<Self, SyntaxError> {
        if text.len() > MAX_BYTES || base + text.len() > u32::MAX as usize {
            return Err(SyntaxError::too_large());
        }
        let content = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let start = base + text.len() - content.len();
        let mut broken_lines = Vec::new();
        let Parsed { root, notes, comments, extension } = match notation {
            Notation::Json | Notation::Jsonc => json::parse(content, start)?,
            Notation::JsonLines => json::parse_lines(content, start, &mut broken_lines),
            Notation::Yaml => yaml::parse(content, start)?,
        };
        Ok(Self { name: name.to_owned(), text, notation, base, root, notes, comments, extension, broken_lines })
    }
}

/// Where a reference to another file leads: an index into [`Document::linked`] (`None` for the
/// main file itself), or why it leads nowhere.
pub type Link = Result<Option<usize>, String>;

#[derive(Debug)]
pub struct Document {
    pub main: ParsedFile,
    /// In the order of their bases.
    pub linked: Vec<ParsedFile>,
    /// By the span of the reference's value.
    pub links: FxHashMap<Span, Link>,
    /// The subschemas of the main file that another file uses where something else judges the same value.
    pub judged_elsewhere: Vec<Span>,
    /// For a tree that was built: each key and value, with the span that its builder gave it. In order.
    pub(super) given_spans: Vec<(Span, Span)>,
}

impl Document {
    pub fn parse(name: &str, text: impl Into<Arc<String>>, notation: Notation) -> Result<Self, SyntaxError> {
        stack::with_room_for_schema(|| ParsedFile::parse(name, text.into(), notation, 0)).map(Self::alone)
    }

    pub(super) fn alone(main: ParsedFile) -> Self {
        Self {
            main,
            linked: Vec::new(),
            links: FxHashMap::default(),
            judged_elsewhere: Vec::new(),
            given_spans: Vec::new(),
        }
    }

    pub fn file_of(&self, span: Span) -> &ParsedFile {
        let after = self.linked.partition_point(|source| source.base <= span.start as usize);
        after.checked_sub(1).map_or(&self.main, |index| &self.linked[index])
    }

    pub fn is_in_main(&self, span: Span) -> bool {
        self.file_of(span).base == 0
    }

    /// The JSON Pointer of a key or value, within its own file.
    pub fn pointer(&self, span: Span) -> String {
        pointer::to(&self.file_of(span).root, span)
    }

    /// A short range that stands for the key or value at `span`: a keyword with its scalar value,
    /// the key of a container, or else its first character.
    pub fn highlight(&self, span: Span) -> Span {
        let root = &self.file_of(span).root;
        highlight_of(span, pointer::descend(root, span).last(), root)
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator { document: self, cursor: pointer::Cursor::new(&self.main.root) }
    }
}

/// Looks up one span after another, quickly where they are in order.
pub struct Locator<'d> {
    document: &'d Document,
    cursor: pointer::Cursor<'d>,
}

impl Locator<'_> {
    /// The same as [`Document::highlight`].
    pub fn highlight(&mut self, span: Span) -> Span {
        let root = &self.document.file_of(span).root;
        if !std::ptr::eq(root, self.cursor.root) {
            self.cursor = pointer::Cursor::new(root);
        }
        highlight_of(span, self.cursor.seek(span), root)
    }

    /// The JSON Pointer of the latest span.
    pub fn pointer(&mut self) -> &str {
        self.cursor.pointer()
    }
}

fn highlight_of(span: Span, last: Option<pointer::Step<'_>>, root: &Node) -> Span {
    let node = last.map_or(root, pointer::Step::node);
    match last {
        Some(pointer::Step::Member(member)) if span == member.key_span || span == node.span => {
            if node.is_container() {
                member.key_span
            } else {
                member.span()
            }
        }
        _ if span == node.span && node.is_container() => Span { start: span.start, end: span.start + 1 },
        _ => span,
    }
}

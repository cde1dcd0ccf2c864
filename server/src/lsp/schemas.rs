//! The schemas of a document, whether it is JSON or code: their names, which one is meant, and what each converts to.

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use schema_lsp_code::{Sent, Site, Unread};
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Location, Position};

use super::code::{CodeSchema, CodeView};
use super::revision::{Converted, Revision};
use schema_lsp_core::lower::Conversion;
use schema_lsp_core::provider::{Found, HolderKind, Profile};
use schema_lsp_core::syntax::{Document, Notation, Quoted, Span};

/// What a tool that declares no parameters takes.
static NO_PARAMETERS: LazyLock<Arc<Document>> = LazyLock::new(|| {
    let text = r#"{"type": "object", "properties": {}, "required": [], "additionalProperties": false}"#;
    Document::parse("", text.to_owned(), Notation::Json).expect("it is JSON").into()
});

/// One of the document's schemas. Nothing of it has been read or converted for this.
pub struct Entry<'r> {
    /// In this document: the tool or the format with its schema, or in code the site or the model.
    pub span: Span,
    pub origin: Origin<'r>,
    revision: &'r Revision,
    converted: &'r OnceLock<Converted>,
}

pub enum Origin<'r> {
    Data(Found<'r>),
    Code(&'r CodeView, &'r CodeSchema),
}

/// An entry's schema.
pub struct Subject<'r> {
    pub document: &'r Arc<Document>,
    pub found: Found<'r>,
    /// With the tool around it, even where that has no schema.
    pub as_written: Found<'r>,
    pub profile: &'static Profile,
    pub sent: Option<&'r Sent>,
    converted: &'r OnceLock<Converted>,
}

/// A text for the user, with the place that it is about.
#[derive(Clone, Serialize)]
pub struct Line {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// How a request says which schema it means. With neither, it is the first.
#[derive(Default, Deserialize)]
pub struct Choice {
    pub schema: Option<String>,
    pub position: Option<Position>,
}

impl Revision {
    /// In the order of the text.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let origins: Vec<(Span, Origin<'_>)> = match (self.code(), self.analysis()) {
            (Some(code), _) => {
                let mut locator = code.locator(self);
                code.schemas.iter().map(|it| (locator.span(&it.anchor), Origin::Code(code, it))).collect()
            }
            (None, Some(analysis)) => {
                let span = |found: &Found<'_>| found.holder.as_ref().map_or(found.root, |holder| holder.outer).span;
                analysis.contents().entries().into_iter().map(|found| (span(&found), Origin::Data(found))).collect()
            }
            (None, None) => Vec::new(),
        };
        let conversions = self.cache.conversions.get_or_init(|| origins.iter().map(|_| OnceLock::new()).collect());
        let entry = |((span, origin), converted)| Entry { span, origin, revision: self, converted };
        origins.into_iter().zip(conversions).map(entry).collect()
    }

    /// `None` for a document that is none of our business.
    pub fn profile(&self) -> Option<&'static Profile> {
        let Some(code) = self.code() else { return Some(self.analysis()?.profile) };
        (!code.schemas.is_empty()).then(|| self.workspace.settings_of_sites(&code.path).profile)
    }

    /// Why no schema of the document can be read.
    pub fn syntax_errors(&self) -> Vec<Line> {
        if let Some((code, fault)) = self.code().and_then(|code| Some((code, code.fault.as_ref()?))) {
            let text = format!("the file is not read, because {}", fault.reason);
            return vec![Line { text, location: Some(code.locator(self).locate(&fault.location)) }];
        }
        let broken = self.analysis().filter(|analysis| analysis.document.is_none());
        let findings = broken.into_iter().flat_map(|analysis| &analysis.findings);
        findings.map(|finding| Line { text: finding.message(), location: Some(self.here(finding.at)) }).collect()
    }

    pub fn here(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.buffer.range(span))
    }

    /// The position among the entries of the one that is meant.
    pub fn chosen(&self, entries: &[Entry<'_>], choice: &Choice) -> Result<usize, String> {
        if let Some(id) = &choice.schema {
            let position = ids(entries).iter().position(|other| other == id);
            return position.ok_or_else(|| format!("the document has no schema {} any more", Quoted(id)));
        }
        let at_cursor = choice.position.and_then(|position| self.entry_at(entries, position));
        let first_with_schema = || entries.iter().position(Entry::has_schema);
        let first = || (!entries.is_empty()).then_some(0);
        let chosen = if choice.position.is_some() { at_cursor } else { first_with_schema() };
        chosen.or_else(first).ok_or_else(|| "the document holds no schema".to_owned())
    }

    /// The innermost around the cursor, else the first that starts on its line, else the nearest before it.
    fn entry_at(&self, entries: &[Entry<'_>], cursor: Position) -> Option<usize> {
        let offset = self.buffer.offset(cursor) as u32;
        let places = || entries.iter().enumerate().flat_map(|(at, it)| it.places().map(move |span| (span, at)));
        let is_before = |(span, _): &(Span, usize)| span.start <= offset;
        let latest = |(span, at): &(Span, usize)| (span.start, std::cmp::Reverse(*at));
        let around = places().filter(|it| is_before(it) && offset < it.0.end).max_by_key(latest);
        let next = places().filter(|it| !is_before(it)).min();
        let on_line = next.filter(|(span, _)| self.buffer.position(span.start).line == cursor.line);
        let (_, position) = around.or(on_line).or_else(|| places().filter(is_before).max_by_key(latest))?;
        Some(position)
    }
}

/// Each entry's name, numbered where an earlier one has the same. An edit elsewhere leaves it as it is.
pub fn ids(entries: &[Entry<'_>]) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let id = |entry: &Entry<'_>| {
        let name = entry.name();
        match counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} ({count})"),
        }
    };
    entries.iter().map(id).collect()
}

impl<'r> Entry<'r> {
    fn name(&self) -> String {
        match &self.origin {
            Origin::Data(found) => found.qualified_name().unwrap_or_else(|| "schema".to_owned()),
            Origin::Code(_, CodeSchema { site, .. }) => site.name.clone().unwrap_or_else(|| site.via.clone()),
        }
    }

    pub fn site(&self) -> Option<&'r Site> {
        if let Origin::Code(_, schema) = self.origin { Some(&schema.site) } else { None }
    }

    pub fn has_schema(&self) -> bool {
        if let Origin::Data(found) = &self.origin { found.has_schema() } else { true }
    }

    /// Its model's root, where that is in this document but apart from the site.
    pub fn model(&self) -> Option<Span> {
        let Origin::Code(code, schema) = self.origin else { return None };
        let root = schema.site.root.as_ref().filter(|root| root.is_in(&code.path))?;
        Some(code.locator(self.revision).span(root)).filter(|root| !self.span.contains(*root))
    }

    fn places(&self) -> impl Iterator<Item = Span> {
        std::iter::once(self.span).chain(self.model())
    }

    /// Fails with all that keeps it from being shown. Nothing is guessed.
    pub fn read(&self) -> Result<Subject<'r>, Vec<Line>> {
        let (revision, converted) = (self.revision, self.converted);
        let refuse = |text: &str| vec![Line { text: text.to_owned(), location: Some(revision.here(self.span)) }];
        let (document, as_written, profile, sent) = match self.origin {
            Origin::Data(ref found) => {
                let (analysis, document) = revision.parsed().ok_or_else(|| revision.syntax_errors())?;
                (document, found.clone(), analysis.profile, None)
            }
            Origin::Code(code, _) if code.fault.is_some() => return Err(revision.syntax_errors()),
            Origin::Code(code, schema) => {
                let unread = || refuse("its schema could not be read");
                let sent = code.sent(schema, &revision.workspace).ok_or_else(unread)?;
                if !sent.gaps.is_empty() {
                    return Err(self.unread_lines(&sent.gaps));
                }
                (&sent.document, sent.schema().ok_or_else(unread)?, sent.profile, Some(sent))
            }
        };
        let (document, found) = match as_written.holder.as_ref().map(|holder| holder.kind) {
            _ if as_written.has_schema() => (document, as_written.clone()),
            Some(HolderKind::Custom) => return Err(refuse("this tool takes free text, and so has no schema")),
            Some(HolderKind::AnswerFormat) => return Err(refuse("this format has no `schema`")),
            _ => (&*NO_PARAMETERS, Found::standing_for(&NO_PARAMETERS.main.root)),
        };
        Ok(Subject { document, found, as_written, profile, sent, converted })
    }

    pub fn unread_lines(&self, parts: &[Unread]) -> Vec<Line> {
        let Origin::Code(code, _) = self.origin else { return Vec::new() };
        let mut locator = code.locator(self.revision);
        let line = |part: &Unread| Line {
            text: format!("this part is not known, because {}", part.reason),
            location: Some(locator.locate(&part.location)),
        };
        parts.iter().map(line).collect()
    }

    /// Turns spans of its subject's document into locations to show.
    pub fn locator<'s>(&'s self, subject: &'s Subject<'r>) -> Box<dyn FnMut(Span) -> Location + 's> {
        let own = || self.revision.here(self.span);
        match (&self.origin, subject.sent) {
            _ if !subject.as_written.has_schema() => Box::new(move |_| own()),
            (Origin::Code(code, _), Some(sent)) => {
                let mut locator = code.locator(self.revision);
                Box::new(move |span| sent.place_of(span).map_or_else(own, |(place, _)| locator.locate(place)))
            }
            _ => Box::new(self.revision.locator(subject.document)),
        }
    }
}

impl<'r> Subject<'r> {
    pub fn converted(&self) -> &'r Converted {
        self.converted.get_or_init(|| self.convert_anew())
    }

    pub fn convert_anew(&self) -> Converted {
        Conversion::of(self.document, &self.found, self.profile)
    }
}

/// "Sent by the OpenAI SDK (`responses.parse`) to OpenAI, strict"
pub fn sender_of(site: &Site) -> String {
    let (via, destination) = (Quoted(&site.via), site.destination());
    match site.sdk {
        Some(sdk) => format!("Sent by {sdk} ({via}) {destination}"),
        None => format!("A literal in no request that could be read, taken to be sent {destination}"),
    }
}

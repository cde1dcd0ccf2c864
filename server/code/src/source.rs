//! A model in code as the source schema of a conversion: `FILE:Name`.

use std::path::Path;

use schema_lsp_core::stack;
use schema_lsp_core::syntax::{Document, Node, Quoted, Span};

use crate::eval::{Arena, Evaluator, Place, Value};
use crate::generators::{literal, pydantic, zod};
use crate::program::{BlockId, Language};
use crate::project::Project;
use crate::reader::{Reader, Words};
use crate::report::{CodeFinding, Location, Unread};
use crate::settle::{Places, Role, Settled};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::MODEL_ERROR;

/// The schema of the values that the model's own parser takes.
pub struct Source {
    pub document: std::sync::Arc<Document>,
    places: Places,
}

pub enum NoSource {
    NotFound(String),
    /// It is never guessed at.
    Unread(Vec<Unread>),
    /// Its generator throws on these parts.
    NoSchema(Vec<CodeFinding>),
}

impl Source {
    pub fn read(project: &Project<'_>, path: &Path, name: &str) -> Result<Self, NoSource> {
        stack::with_room_for_schema(|| {
            let arena = Arena::default();
            let evaluator = Evaluator::new(project, &arena);
            let module = evaluator
                .keep_module(project.module(path).ok_or_else(|| NoSource::NotFound("it cannot be read".to_owned()))?);
            if let Some((span, reason)) = module.fault.clone() {
                return Err(NoSource::Unread(vec![Unread { location: Place { module, span }.into(), reason }]));
            }
            let place = Place { module, span: Span::NOWHERE };
            let (first, inner) = name.split_once('.').map_or((name, None), |(first, inner)| (first, Some(inner)));
            let variable =
                module.variable_in(BlockId::MODULE, first).or_else(|| module.variable_in(BlockId::EXPORTS, first));
            let variable =
                variable.ok_or_else(|| NoSource::NotFound(format!("it has no {} at its top level", Quoted(first))))?;
            let top = evaluator.final_value(evaluator.module_frame(module), variable, place);
            let value = inner
                .into_iter()
                .flat_map(|inner| inner.split('.'))
                .fold(top, |owner, name| evaluator.attribute(owner, evaluator.keep_text(name), place));
            let reader = Reader::new(&evaluator, value.place().unwrap_or(place), &[]);
            Self::of(&reader, &generated(&reader, value), name)
        })
    }

    fn of(reader: &Reader<'_, '_>, tree: &Node, name: &str) -> Result<Self, NoSource> {
        let mut settled = Settled::of(reader, tree, Role::Schema);
        if !settled.throws.is_empty() {
            let fault = |(place, message): (Place<'_>, String)| {
                CodeFinding::at(Finding::about_file(&MODEL_ERROR, message), String::new(), place.into())
            };
            return Err(NoSource::NoSchema(settled.throws.into_iter().map(fault).collect()));
        }
        let unread = Vec::from_iter(
            settled
                .unread
                .iter()
                .map(|&(place, reason, _)| Unread { location: place.into(), reason: reason.to_owned() }),
        );
        let places = settled.places();
        let mut document = settled.document.take().filter(|_| unread.is_empty()).ok_or(NoSource::Unread(unread))?;
        document.main.name = name.to_owned();
        Ok(Self { document: document.into(), places })
    }

    /// Where a key or a value of the document is written.
    pub fn locate(&self, span: Span) -> Location {
        self.place_of(span).0
    }

    /// Moves a finding in the document to the model's source.
    pub fn in_source(&self, finding: Finding) -> CodeFinding {
        let ((location, words), pointer) = (self.place_of(finding.at), self.document.pointer(finding.at));
        let advice = words.language().and_then(|language| crate::advice::for_finding(&finding.kind, language));
        CodeFinding::at(Finding { advice, fix: None, ..finding }, pointer, location)
    }

    fn place_of(&self, span: Span) -> (Location, Words) {
        self.places.get(&span).or(self.places.get(&self.document.main.root.span)).cloned().unwrap_or_default()
    }
}

fn generated<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> Node {
    let adapted = value
        .as_call()
        .filter(|call| call.callee.is("pydantic", "TypeAdapter"))
        .map(|call| reader.positional(call.arguments, 0));
    match (value, reader.site.module.language) {
        (Value::Object(_), _) => literal::json(reader, value, reader.site),
        _ if let Some(node) = crate::sdks::generated(reader, value) => node,
        (_, Language::Python) => pydantic::schema(reader, adapted.unwrap_or(value), reader.site),
        (_, Language::JavaScript) => zod::schema(
            reader,
            value,
            reader.site,
            zod::Options { stands_in_for_patterns: false, ..zod::Options::INPUT },
        ),
    }
}

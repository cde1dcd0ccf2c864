//! The requests that our own editor plugins make. docs/editors.md describes them.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::{Location, Position, TextDocumentIdentifier};

use crate::lsp::revision::Revision;
use schema_lsp_core::codec::{Codec, Problem};
use schema_lsp_core::lower::Conversion;
use schema_lsp_core::lower::preview::Preview;
use schema_lsp_core::provider::Found;
use schema_lsp_core::provider::names::sent_names;
use schema_lsp_core::provider::openai::Packaging;
use schema_lsp_core::rules::Finding;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConvertParams {
    pub text_document: TextDocumentIdentifier,
    position: Option<Position>,
    #[serde(rename = "as")]
    packaging: Option<Packaging>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DecodeParams {
    pub text_document: TextDocumentIdentifier,
    position: Option<Position>,
    answer: String,
}

#[derive(Serialize)]
struct Located {
    location: Location,
}

#[derive(Serialize)]
struct Line {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Location>,
}

/// The previews of the schemas that convert, and why the others do not.
fn previews(revision: &Revision) -> (Vec<Preview<Located>>, Vec<Line>) {
    let Some((_, document)) = revision.parsed() else {
        let syntax_error = |finding: &Finding| Line {
            text: finding.message(),
            location: Some(Location::new(revision.uri.clone(), revision.buffer.range(finding.at))),
        };
        return (
            Vec::new(),
            revision.analysis().into_iter().flat_map(|analysis| &analysis.findings).map(syntax_error).collect(),
        );
    };
    let (mut previews, mut errors, mut locate) = (Vec::new(), Vec::new(), revision.locator(document));
    for (found, converted) in revision.conversions() {
        match converted {
            Ok(conversion) => {
                previews.push(Preview::new(document, &found, conversion, |span| Located { location: locate(span) }))
            }
            Err(obstacles) => errors.extend(
                obstacles.iter().map(|obstacle| Line { text: obstacle.message(), location: Some(locate(obstacle.at)) }),
            ),
        }
    }
    (previews, errors)
}

fn lines(previews: &[Preview<Located>], errors: &[Line]) -> Vec<Line> {
    let faults = errors
        .iter()
        .map(|error| Line { text: format!("Cannot convert: {}", error.text), location: error.location.clone() });
    let line_number = |place: &Located| format!("line {}", place.location.range.start.line + 1);
    let listed = previews.iter().flat_map(|preview| preview.to_lines(line_number));
    faults
        .chain(listed.map(|(text, place)| Line { text, location: place.map(|place| place.location.clone()) }))
        .collect()
}

pub fn preview_text(revision: &Revision) -> String {
    let (previews, errors) = previews(revision);
    lines(&previews, &errors).into_iter().map(|line| line.text + "\n").collect()
}

/// What a client shows: the structure of `preview --format json`, or the lines of plain `preview`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PreviewParams {
    pub text_document: TextDocumentIdentifier,
    #[serde(default)]
    as_lines: bool,
}

pub fn preview(revision: &Revision, params: &PreviewParams) -> Option<Json> {
    let (profile, (previews, errors)) = (revision.analysis()?.profile.name, previews(revision));
    let mut result = json!({ "version": revision.version, "profile": profile, "errors": errors });
    if params.as_lines {
        result["lines"] = json!(lines(&previews, &errors));
        return Some(result);
    }
    result["schemas"] = json!(previews);
    // JavaScript would round large numbers and move numeric keys to the front.
    for (index, preview) in previews.iter().enumerate() {
        result["schemas"][index]["schemaText"] = preview.schema.pretty().into();
    }
    Some(result)
}

pub fn status(revision: &Revision) -> Option<Json> {
    let analysis = revision.analysis()?;
    Some(json!({ "profile": analysis.profile.name, "schemas": analysis.schemas }))
}

/// The schema at or before a position, or else the first, converted.
fn schema_at(revision: &Revision, position: Option<Position>) -> Result<(Found<'_>, Conversion), String> {
    let (analysis, document) = revision.parsed().ok_or("the schema does not parse")?;
    let offset = position.map_or(0, |position| revision.buffer.offset(position)) as u32;
    let schemas = analysis.contents().schemas();
    let start = |found: &Found<'_>| found.holder.as_ref().map_or(found.root, |holder| holder.outer).span.start;
    let found = schemas
        .iter()
        .rfind(|found| start(found) <= offset)
        .or(schemas.first())
        .ok_or("the document holds no schema")?;
    let conversion = Conversion::of(document, found, analysis.profile)
        .map_err(|obstacles| obstacles.into_iter().map(|obstacle| obstacle.message()).next().unwrap_or_default())?;
    Ok((found.clone(), conversion))
}

pub fn convert(revision: &Revision, params: &ConvertParams) -> Option<Json> {
    let analysis = revision.analysis()?;
    let file = &analysis.input.name;
    Some(match schema_at(revision, params.position) {
        Ok((found, Conversion { provider, .. })) => {
            let entries = analysis.contents().entries();
            let index = entries.iter().position(|entry| entry.root.span == found.root.span)?;
            let name = sent_names(&entries, file, false).swap_remove(index);
            let packaged = params.packaging.map(|packaging| packaging.around(&provider, &found, &name));
            json!({ "text": packaged.unwrap_or(provider).pretty() })
        }
        Err(reason) => json!({ "error": reason }),
    })
}

pub fn decode(revision: &Revision, params: &DecodeParams) -> Option<Json> {
    let analysis = revision.analysis()?;
    let compile = |(found, conversion)| Codec::compile(analysis.document.clone().ok_or("")?, &found, conversion);
    let codec = match schema_at(revision, params.position).and_then(compile) {
        Ok(codec) => codec,
        Err(reason) => return Some(json!({ "status": "unusable", "error": reason })),
    };
    let mut locate = revision.locator(analysis.document.as_ref()?);
    Some(match codec.decode(&params.answer) {
        Ok(value) => json!({ "status": "ok", "valueText": format!("{value:#}") }),
        Err(problems) => {
            let located = |Problem { path, pointer, message, origin, .. }: Problem| {
                let location = origin.map(&mut locate);
                json!({ "path": path, "pointer": pointer, "message": message, "location": location })
            };
            json!({ "status": "invalid", "errors": problems.into_iter().map(located).collect::<Vec<_>>() })
        }
    })
}

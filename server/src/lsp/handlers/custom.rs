//! The requests that our own editor plugins make about one schema. docs/editors.md describes them.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::TextDocumentIdentifier;

use crate::lsp::revision::Revision;
use crate::lsp::schemas::{Choice, Entry, Line, Origin, Subject, ids, sender_of};
use schema_lsp_core::codec::{Codec, Problem};
use schema_lsp_core::provider::names::sent_names;
use schema_lsp_core::provider::openai::Packaging;
use schema_lsp_core::rules::Finding;

/// One type for all of them, since each reads only its own fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocumentIdentifier,
    schema: Option<String>,
    position: Option<tower_lsp::lsp_types::Position>,
    #[serde(rename = "as")]
    packaging: Option<Packaging>,
    #[serde(default)]
    answer: String,
    /// The preview as the lines of plain `preview`, and not as the structure of `preview --format json`.
    #[serde(default)]
    pub as_lines: bool,
}

impl Params {
    pub fn choice(&self) -> Choice {
        Choice { schema: self.schema.clone(), position: self.position }
    }
}

pub fn status(revision: &Revision, params: &Params) -> Option<Json> {
    let (profile, entries) = (revision.profile()?, revision.entries());
    let (ids, count) = (ids(&entries), entries.iter().filter(|entry| entry.has_schema()).count());
    let chosen = revision.chosen(&entries, &params.choice()).ok().map(|position| &ids[position]);
    Some(json!({ "profile": profile.name, "schemas": count, "list": list(revision, &entries, &ids), "chosen": chosen }))
}

pub(super) fn list(revision: &Revision, entries: &[Entry<'_>], ids: &[String]) -> Vec<Json> {
    let mut locator = revision.code().map(|code| code.locator(revision));
    let listed = |(entry, id): (&Entry<'_>, &String)| {
        let mut listed = json!({ "id": id, "name": id, "range": revision.buffer.range(entry.span) });
        if let Some((site, locator)) = entry.site().zip(locator.as_mut()) {
            listed["sentBy"] = json!({
                "sdk": site.sdk, "via": site.via, "strict": site.strict, "summary": sender_of(site),
                "location": locator.locate(&site.location),
            });
        }
        listed
    };
    entries.iter().zip(ids).map(listed).collect()
}

fn chosen<'r>(revision: &'r Revision, entries: &[Entry<'r>], params: &Params) -> Result<(usize, Subject<'r>), String> {
    if !revision.syntax_errors().is_empty() {
        return Err("the text does not parse".to_owned());
    }
    let position = revision.chosen(entries, &params.choice())?;
    Ok((position, entries[position].read().map_err(first_line)?))
}

fn first_line(lines: Vec<Line>) -> String {
    lines.into_iter().next().map(|line| line.text).unwrap_or_default()
}

fn first_message(obstacles: &[Finding]) -> String {
    obstacles.first().map(Finding::message).unwrap_or_default()
}

pub fn convert(revision: &Revision, params: &Params) -> Option<Json> {
    revision.profile()?;
    let entries = revision.entries();
    let text = chosen(revision, &entries, params).and_then(|(position, subject)| {
        // An empty text in place of a description would be sent unnoticed.
        if let Some(sent) = subject.sent.filter(|sent| !sent.unread_details.is_empty()) {
            return Err(first_line(entries[position].unread_lines(&sent.unread_details)));
        }
        let provider = &subject.converted().as_ref().map_err(|obstacles| first_message(obstacles))?.provider;
        let Some(packaging) = params.packaging else { return Ok(provider.pretty()) };
        Ok(packaging.around(provider, &subject.as_written, &name_to_send(revision, &entries, position)).pretty())
    });
    Some(text.map_or_else(|reason| json!({ "error": reason }), |text| json!({ "text": text })))
}

fn name_to_send(revision: &Revision, entries: &[Entry<'_>], position: usize) -> String {
    match (&entries[position].origin, revision.analysis()) {
        (Origin::Data(_), Some(analysis)) => {
            sent_names(&analysis.contents().entries(), &analysis.input.name, false).swap_remove(position)
        }
        _ => entries[position].site().and_then(|site| site.name.clone()).unwrap_or_else(|| "schema".to_owned()),
    }
}

pub fn decode(revision: &Revision, params: &Params) -> Option<Json> {
    revision.profile()?;
    let entries = revision.entries();
    let compiled = chosen(revision, &entries, params).and_then(|(position, subject)| {
        let conversion = subject.convert_anew().map_err(|obstacles| first_message(&obstacles))?;
        Ok((Codec::compile(subject.document.clone(), &subject.found, conversion)?, &entries[position], subject))
    });
    let (codec, entry, subject) = match compiled {
        Ok(compiled) => compiled,
        Err(reason) => return Some(json!({ "status": "unusable", "error": reason })),
    };
    let mut locate = entry.locator(&subject);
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

pub fn safe_fixes(revision: &Revision, _: &Params) -> Option<Json> {
    Some(match super::action_edits::safe_fixes(revision) {
        Ok(edit) => json!({ "edit": edit }),
        Err(reason) => json!({ "reason": reason }),
    })
}

pub fn preview_text(revision: &Revision) -> String {
    super::preview::text(revision)
}

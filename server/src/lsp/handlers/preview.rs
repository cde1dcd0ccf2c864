//! The preview of a document's schemas, or of one of them, as a structure or as lines.

use serde::Serialize;
use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::Location;

use super::custom::{Params, list, summary};
use crate::lsp::revision::Revision;
use crate::lsp::schemas::{Choice, Entry, Line, ids};
use schema_lsp_core::lower::preview::Preview;
use schema_lsp_core::syntax::{Quoted, printable};

/// Each schema in code is read again for its preview, and a file of shared types may have a part in hundreds.
const MOST_READ_AGAIN: usize = 50;

#[derive(Serialize)]
struct Located {
    location: Location,
}

struct Shown {
    /// Among the entries.
    position: usize,
    preview: Preview<Located>,
    unread: Vec<Line>,
}

/// The previews of the schemas that convert, and why the others do not.
fn previews(revision: &Revision, entries: &[Entry<'_>], choice: &Choice) -> (Vec<Shown>, Vec<Line>) {
    let (mut shown, mut errors) = (Vec::new(), revision.syntax_errors());
    let mut wanted: Vec<usize> = match (&choice.schema, revision.chosen(entries, choice)) {
        _ if !errors.is_empty() => return (shown, errors),
        (Some(_), Ok(position)) => vec![position],
        (Some(_), Err(text)) => return (shown, vec![Line { text, location: None }]),
        (None, _) => (0..entries.len()).filter(|&position| entries[position].has_schema()).collect(),
    };
    if revision.code().is_some() && wanted.len() > MOST_READ_AGAIN {
        let text = format!("only the first {MOST_READ_AGAIN} of {} schemas are shown", wanted.len());
        errors.push(Line { text, location: None });
        wanted.truncate(MOST_READ_AGAIN);
    }
    for position in wanted {
        match preview_of(&entries[position]) {
            Ok((preview, unread)) => shown.push(Shown { position, preview, unread }),
            Err(lines) => errors.extend(lines),
        }
    }
    (shown, errors)
}

fn preview_of(entry: &Entry<'_>) -> Result<(Preview<Located>, Vec<Line>), Vec<Line>> {
    let subject = entry.read()?;
    let mut locate = entry.locator(&subject);
    let conversion = subject.converted().as_ref().map_err(|obstacles| {
        Vec::from_iter(obstacles.iter().map(|it| Line { text: it.message(), location: Some(locate(it.at)) }))
    })?;
    let mut preview =
        Preview::new(subject.document, &subject.found, conversion, |span| Located { location: locate(span) });
    preview.name = entry.site().map_or(subject.as_written.name().map(str::to_owned), |site| site.name.clone());
    if subject.sent.is_some() {
        // The envelope that the SDK puts around it is written nowhere.
        let envelope = std::mem::take(&mut preview.pointer);
        let pointers = preview.reshapes.iter_mut().map(|it| &mut it.pointer);
        let pointers = pointers.chain(preview.residuals.iter_mut().map(|it| &mut it.pointer));
        for pointer in pointers.chain(preview.emptied.iter_mut().map(|it| &mut it.pointer)) {
            *pointer = pointer.strip_prefix(&envelope).unwrap_or(pointer).to_owned();
        }
    }
    Ok((preview, subject.sent.map(|sent| entry.unread_lines(&sent.unread_details)).unwrap_or_default()))
}

fn lines(revision: &Revision, entries: &[Entry<'_>], shown: &[Shown], errors: &[Line]) -> Vec<Line> {
    let fault = |error: &Line| Line { text: format!("Cannot convert: {}", error.text), ..error.clone() };
    let name_of = |location: &Location| {
        let line = format!("line {}", location.range.start.line + 1);
        let file = crate::lsp::paths::path_of(&location.uri).filter(|_| location.uri != revision.uri);
        file.map_or(line.clone(), |file| format!("{}, {line}", revision.workspace.display(&file)))
    };
    let mut lines: Vec<Line> = errors.iter().map(fault).collect();
    for Shown { position, preview, unread } in shown {
        if let Some((site, code)) = entries[*position].site().zip(revision.code()) {
            let location = code.locator(revision).locate(&site.location);
            let name = site.name.as_ref().map_or_else(String::new, |name| format!("{}: ", Quoted(name)));
            let text = printable(&format!("{name}{}, at {}", summary(site), name_of(&location))).into_owned();
            lines.push(Line { text, location: Some(location) });
            if !preview.reshapes.is_empty() || !preview.residuals.is_empty() {
                let text = "The SDK does not make the changes below. To get them, send the provider schema instead.";
                lines.push(Line { text: text.to_owned(), location: None });
            }
        }
        lines.extend(unread.iter().map(|part| Line { text: format!("Left empty: {}", part.text), ..part.clone() }));
        let listed = preview.to_lines(|place| name_of(&place.location)).into_iter();
        lines.extend(listed.map(|(text, place)| Line { text, location: place.map(|place| place.location.clone()) }));
    }
    lines
}

pub fn text(revision: &Revision) -> String {
    let entries = revision.entries();
    let (shown, errors) = previews(revision, &entries, &Choice::default());
    lines(revision, &entries, &shown, &errors).into_iter().map(|line| line.text + "\n").collect()
}

pub fn preview(revision: &Revision, params: &Params) -> Option<Json> {
    let (profile, entries) = (revision.profile()?.name, revision.entries());
    let ((shown, errors), ids) = (previews(revision, &entries, &params.choice()), ids(&entries));
    let mut result = json!({ "version": revision.version, "profile": profile, "errors": errors });
    result["list"] = list(revision, &entries, &ids).into();
    if params.as_lines {
        result["lines"] = json!(lines(revision, &entries, &shown, &errors));
        return Some(result);
    }
    let structure = |Shown { position, preview, unread }: &Shown| {
        let mut schema = json!(preview);
        // JavaScript would round large numbers and move numeric keys to the front.
        schema["schemaText"] = preview.schema.pretty().into();
        (schema["id"], schema["unread"]) = (json!(ids[*position]), json!(unread));
        schema
    };
    result["schemas"] = shown.iter().map(structure).collect();
    Some(result)
}

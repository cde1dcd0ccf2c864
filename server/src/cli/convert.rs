//! `convert` and `preview`.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::args::{self, PreviewFormat};
use super::source::Loaded;
use super::{Exit, Stop, counted, note};
use crate::normalize::preview::Preview;
use crate::normalize::{Conversion, Packaging, convert_document};
use crate::project::Workspace;
use crate::rules::{self, Severity};
use crate::schema::envelope::{Contents, Found};
use crate::syntax::{LineColumn, Lines, Quoted, Span, printable};

fn schemas<'d>(contents: &Contents<'d>, loaded: &Loaded<'_>) -> Result<Vec<Found<'d>>, String> {
    Some(contents.schemas())
        .filter(|_| !contents.holders.is_empty() || !contents.schemas().is_empty())
        .ok_or_else(|| format!("{} holds no schema", loaded.document.main.name))
}

pub fn convert(options: &args::Convert, workspace: &Workspace) -> Result<Exit, Stop> {
    let loaded = Loaded::open(options.file.as_deref(), &options.models, workspace, Exit::Rejected)?;
    let (document, profile) = (&*loaded.document, loaded.profile);
    let contents = Contents::of(&document.main, true);
    let schemas = schemas(&contents, &loaded)?;
    let refuse = |obstacles: Vec<_>| loaded.refuse(&obstacles, Exit::Rejected);
    let (output, conversions) = if options.packaging.is_some() || options.name.is_some() {
        let found = pick(&schemas, options.name.as_deref())?;
        let conversion = Conversion::of(document, found, profile).map_err(refuse)?;
        let package = |packaging: Packaging| {
            packaging.around(&conversion.provider, found, options.name.as_deref(), &document.main.name)
        };
        (options.packaging.map_or_else(|| conversion.provider.clone(), package), vec![conversion])
    } else {
        let converted = convert_document(document, &contents, profile).map_err(refuse)?;
        // Only the user can rename a tool, since their code dispatches on the name.
        let mut left = Vec::new();
        rules::envelope::check(&contents, profile, &mut left);
        left.retain(|finding| finding.severity == Severity::Error && finding.fix.is_none());
        left.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
        loaded.show(&left);
        converted
    };
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer_pretty(&mut stdout, &output).map_err(io::Error::from)?;
    writeln!(stdout).and_then(|()| stdout.flush())?;
    let residuals: usize = conversions.iter().map(|conversion| conversion.residuals.len()).sum();
    let decoding = match (conversions.iter().any(|conversion| !conversion.reshapes.is_empty()), residuals) {
        (true, _) => "answers need decoding: see `schema-lsp preview` and `schema-lsp decode`",
        (false, 0) => "answers need no decoding",
        (false, _) => "answers keep their shape, and `schema-lsp decode` runs the checks",
    };
    note(&format!("{}; {decoding}", counted(residuals, "residual check")));
    // The process ends next, and freeing large trees node by node would only delay that.
    std::mem::forget((output, conversions, loaded.document.clone()));
    Ok(Exit::Fine)
}

fn pick<'s, 'd>(schemas: &'s [Found<'d>], name: Option<&str>) -> Result<&'s Found<'d>, String> {
    let only = || schemas.first().filter(|only| schemas.len() == 1 && (name.is_none() || only.name().is_none()));
    schemas.iter().find(|found| name.is_some() && found.name() == name).or_else(only).ok_or_else(|| {
        let names: Vec<String> = schemas.iter().filter_map(Found::name).map(|name| Quoted(name).to_string()).collect();
        format!("choose a schema with --name: one of {}", names.join(", "))
    })
}

#[derive(Serialize)]
struct Place<'d> {
    file: Cow<'d, str>,
    start: LineColumn,
}

pub fn preview(options: &args::Preview, workspace: &Workspace) -> Result<Exit, Stop> {
    let loaded = Loaded::open(options.file.as_deref(), &options.models, workspace, Exit::Rejected)?;
    let document = &*loaded.document;
    let mut cursors = FxHashMap::default();
    let mut place = |span: Span| {
        if let Some((file, start)) = loaded.place_in_model(span) {
            return Place { file: file.into(), start };
        }
        let source = document.source_of(span);
        let lines = cursors.entry(source.base).or_insert_with(|| Lines::new(&source.text));
        Place {
            file: source.name.as_str().into(),
            start: lines.locate(document.highlight(span).start as usize - source.base),
        }
    };
    let mut previews = Vec::new();
    for found in schemas(&Contents::of(&document.main, true), &loaded)? {
        let conversion = Conversion::of(document, &found, loaded.profile)
            .map_err(|obstacles| loaded.refuse(&obstacles, Exit::Rejected))?;
        previews.push(Preview::new(document, &found, &conversion, loaded.profile, &mut place));
    }
    let text = if options.format == PreviewFormat::Json {
        let report = std::collections::BTreeMap::from([("schemas", previews)]);
        serde_json::to_string_pretty(&report).map_err(io::Error::from)? + "\n"
    } else {
        let locate =
            |place: &Place<'_>| format!("{}:{}:{}", printable(&place.file), place.start.line, place.start.column);
        previews
            .iter()
            .flat_map(|preview| preview.to_lines(locate))
            .map(|(line, _)| line)
            .collect::<Vec<_>>()
            .join("\n")
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(Exit::Fine)
}

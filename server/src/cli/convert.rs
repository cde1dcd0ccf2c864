//! `convert` and `preview`.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::args::{self, PreviewFormat};
use super::fix::EMPTIED;
use super::input::Loaded;
use super::{Exit, Stop, counted, note};
use crate::project::Workspace;
use schema_lsp_core::lower::preview::Preview;
use schema_lsp_core::lower::{Conversion, convert_document};
use schema_lsp_core::provider::names::{choose, sent_names};
use schema_lsp_core::provider::openai::Packaging;
use schema_lsp_core::provider::{Contents, Found};
use schema_lsp_core::rules::{self, Severity};
use schema_lsp_core::syntax::{LineColumn, Lines, Node, Notation, Quoted, Span, printable};

/// Fails if there is nothing to convert, with `exit` where lines do not parse.
pub(super) fn contents_of<'l>(loaded: &'l Loaded<'_>, exit: Exit) -> Result<Contents<'l>, Stop> {
    let source = &loaded.document.main;
    let contents = Contents::of(source, true);
    rules::envelope::require_readable(&loaded.document, &contents).map_err(|faults| loaded.refuse(&faults, exit))?;
    if contents.entries().is_empty() {
        return Err(format!("{} holds no schema", source.name).into());
    }
    Ok(contents)
}

pub fn convert(options: &args::Convert, workspace: &Workspace) -> Result<Exit, Stop> {
    let loaded = Loaded::open(options.file.as_deref(), &options.models, workspace, Exit::Rejected)?;
    let contents = contents_of(&loaded, Exit::Rejected)?;
    let has_listing = contents.openai.lists_tools();
    let name = options.name.as_deref();
    let (output, conversions) = match (options.packaging.map(Packaging::from), name) {
        (None, None) => convert_whole(&loaded, &contents)?,
        (Some(packaging), None) if packaging.is_tool() && has_listing => {
            convert_listing(&loaded, &contents, packaging)?
        }
        (packaging, _) => convert_one(&loaded, &contents, packaging, name)?,
    };
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if loaded.document.main.notation == Notation::JsonLines && options.packaging.is_none() && name.is_none() {
        output.elements().iter().try_for_each(|line| writeln!(stdout, "{line}"))?;
    } else {
        serde_json::to_writer_pretty(&mut stdout, &output).map_err(io::Error::from)?;
        writeln!(stdout)?;
    }
    stdout.flush()?;
    for &key in conversions.iter().flat_map(|conversion| &conversion.emptied) {
        let file = loaded.document.file_of(key);
        note(&format!("warning: {}#{}: {EMPTIED}", file.name, loaded.document.pointer(key)));
    }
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

type Converted = Result<(Node, Vec<Conversion>), Stop>;

fn convert_whole(loaded: &Loaded<'_>, contents: &Contents<'_>) -> Converted {
    let source = &loaded.document.main;
    let (output, conversions) = convert_document(&loaded.document, contents, loaded.profile)
        .map_err(|obstacles| loaded.refuse(&obstacles, Exit::Rejected))?;
    // What only the user can mend, such as a name that their code dispatches on.
    let mut left = Vec::new();
    rules::envelope::check(&Contents::of_tree(&output, source.notation, true), loaded.profile, &mut left);
    left.retain(|finding| finding.severity != Severity::Hint);
    if conversions.is_empty() && left.iter().any(|finding| finding.severity == Severity::Error) {
        return Err(loaded.refuse(&left, Exit::Rejected));
    }
    left.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    rules::sort(&mut left);
    rules::repeats::fold(source, &mut left);
    loaded.show(&left);
    Ok((output, conversions))
}

fn convert_listing(loaded: &Loaded<'_>, contents: &Contents<'_>, packaging: Packaging) -> Converted {
    let (mut providers, mut conversions, mut obstacles) = (FxHashMap::default(), Vec::new(), Vec::new());
    for found in contents.schemas().iter().filter(|found| found.is_tool()) {
        match Conversion::of(&loaded.document, found, loaded.profile) {
            Ok(conversion) => {
                providers.insert(found.root.span, conversion.provider.clone());
                conversions.push(conversion);
            }
            Err(findings) => obstacles.extend(findings),
        }
    }
    if !obstacles.is_empty() {
        rules::repeats::fold(&loaded.document.main, &mut obstacles);
        return Err(loaded.refuse(&obstacles, Exit::Rejected));
    }
    let listing = packaging.listing(&contents.openai, &contents.entries(), &providers, &loaded.document.main.name)?;
    for (own, sent) in &listing.renamed {
        note_new_name(own, sent);
    }
    note_left_out(listing.left_out.into_iter().collect());
    Ok((listing.tools, conversions))
}

fn convert_one(
    loaded: &Loaded<'_>,
    contents: &Contents<'_>,
    packaging: Option<Packaging>,
    name: Option<&str>,
) -> Converted {
    let (entries, file) = (contents.entries(), &loaded.document.main.name);
    let index = pick(&entries, file, name)?;
    let found = &entries[index];
    let conversion = Conversion::of(&loaded.document, found, loaded.profile)
        .map_err(|obstacles| loaded.refuse(&obstacles, Exit::Rejected))?;
    let Some(packaging) = packaging else { return Ok((conversion.provider.clone(), vec![conversion])) };
    let sent = sent_names(&entries, file, false).swap_remove(index);
    let sent = name.filter(|name| found.name().is_none() && !name.is_empty()).unwrap_or(&sent);
    if let Some(own) = found.qualified_name().filter(|own| own != sent) {
        note_new_name(&own, sent);
    }
    note_left_out(packaging.left_out(found).into_iter().map(|key| Quoted(key).to_string()).collect());
    Ok((packaging.around(&conversion.provider, found, sent), vec![conversion]))
}

fn note_new_name(own: &str, sent: &str) {
    note(&format!("{} is sent as {}", Quoted(own), Quoted(sent)));
}

fn note_left_out(left_out: Vec<String>) {
    if !left_out.is_empty() {
        note(&format!("left out, as this shape has no place for it: {}", left_out.join(", ")));
    }
}

/// The index of the one schema that is meant. Lines of a file may all repeat it.
fn pick(entries: &[Found<'_>], file: &str, name: Option<&str>) -> Result<usize, String> {
    let mut meant = name.map_or_else(|| (0..entries.len()).collect(), |name| choose(entries, file, name));
    meant.retain(|&index| entries[index].has_schema());
    let identity = |index: usize| (entries[index].qualified_name(), entries[index].root);
    if let Some(&first) = meant.first().filter(|&&first| meant.iter().all(|&other| identity(other) == identity(first)))
    {
        return Ok(first);
    }
    let with_schema = entries.iter().filter(|found| found.has_schema());
    let names: IndexSet<String> =
        with_schema.filter_map(Found::qualified_name).map(|name| Quoted(&name).to_string()).collect();
    let has_one_name = meant.len() > 1 && meant.iter().all(|&other| identity(other).0 == identity(meant[0]).0);
    if has_one_name {
        return Err(format!("{file} has several different schemas that no name tells apart"));
    }
    if names.is_empty() {
        return Err(format!("{file} holds no schema"));
    }
    Err(format!("choose a schema with --name: one of {}", Vec::from_iter(names).join(", ")))
}

#[derive(Serialize)]
struct FilePosition<'d> {
    file: Cow<'d, str>,
    start: LineColumn,
}

pub fn preview(options: &args::Preview, workspace: &Workspace) -> Result<Exit, Stop> {
    let loaded = Loaded::open(options.file.as_deref(), &options.models, workspace, Exit::Rejected)?;
    let document = &*loaded.document;
    let mut cursors = FxHashMap::default();
    let mut place = |span: Span| {
        if let Some((file, start)) = loaded.place_in_model(span) {
            return FilePosition { file: file.into(), start };
        }
        let source = document.file_of(span);
        let lines = cursors.entry(source.base).or_insert_with(|| Lines::new(&source.text));
        FilePosition {
            file: source.name.as_str().into(),
            start: lines.locate(document.highlight(span).start as usize - source.base),
        }
    };
    let mut previews = Vec::new();
    let mut shown = FxHashSet::default();
    for found in contents_of(&loaded, Exit::Rejected)?.schemas() {
        if document.main.notation == Notation::JsonLines
            && !shown.insert((found.qualified_name(), found.root.compact()))
        {
            continue;
        }
        let conversion = Conversion::of(document, &found, loaded.profile)
            .map_err(|obstacles| loaded.refuse(&obstacles, Exit::Rejected))?;
        previews.push(Preview::new(document, &found, &conversion, &mut place));
    }
    let text = if options.format == PreviewFormat::Json {
        let report = std::collections::BTreeMap::from([("schemas", previews)]);
        serde_json::to_string_pretty(&report).map_err(io::Error::from)? + "\n"
    } else {
        let locate = |place: &FilePosition<'_>| {
            format!("{}:{}:{}", printable(&place.file), place.start.line, place.start.column)
        };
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

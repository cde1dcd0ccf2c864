//! The lens over each schema, which opens its preview.

use rustc_hash::FxHashSet;
use schema_lsp_code::Site;
use tower_lsp::lsp_types::CodeLens;

use super::commands::{self, OPEN_PREVIEW};
use crate::lsp::code::CodeView;
use crate::lsp::revision::Revision;
use crate::lsp::schemas::ids;
use crate::project::Analysis;
use schema_lsp_core::rules::{self, Severity};
use schema_lsp_core::syntax::{Notation, Span, counted, printable, shorten};

pub fn code_lenses(revision: &Revision) -> Vec<CodeLens> {
    match (revision.code(), revision.analysis()) {
        _ if !revision.settings.code_lens => Vec::new(),
        (Some(code), _) => in_code(revision, code),
        (None, Some(analysis)) => in_data(revision, analysis),
        (None, None) => Vec::new(),
    }
}

fn lens(revision: &Revision, span: Span, title: &str, id: Option<&str>) -> CodeLens {
    let mut command = commands::on(revision, OPEN_PREVIEW, title);
    command.arguments.get_or_insert_default().extend(id.map(Into::into));
    CodeLens { range: revision.buffer.range(span), command: Some(command), data: None }
}

fn in_data(revision: &Revision, analysis: &Analysis) -> Vec<CodeLens> {
    let Some(document) = &analysis.document else {
        // A lens that came and went with each unfinished edit would make the text jump.
        let bracket = analysis.input.text.content.find(['{', '[']);
        let opening = bracket.filter(|_| analysis.input.notation != Notation::Yaml).unwrap_or(0);
        return vec![lens(revision, Span::new(opening, opening), "Preview: the text does not parse", None)];
    };
    let (entries, mut lenses) = (revision.entries(), Vec::new());
    for (entry, id) in entries.iter().zip(ids(&entries)).filter(|(entry, _)| entry.has_schema()) {
        let Ok(subject) = entry.read() else { continue };
        let root = subject.found.root.span;
        let errors = rules::within(&analysis.findings, root).iter().filter(|it| it.severity == Severity::Error).count();
        let verdict = if errors == 0 { "nothing refused".to_owned() } else { counted(errors, "error") };
        let outcome = match subject.converted() {
            Ok(conversion) => format!(
                "{} · {}",
                counted(conversion.reshapes.len(), "changed shape"),
                counted(conversion.residuals.len(), "residual check")
            ),
            Err(_) => "cannot be converted".to_owned(),
        };
        lenses.push(lens(revision, document.highlight(root), &format!("Preview: {verdict} · {outcome}"), Some(&id)));
    }
    lenses
}

/// One over each site, and one over each model that is written apart from its sites.
fn in_code(revision: &Revision, code: &CodeView) -> Vec<CodeLens> {
    let (entries, counts) = (revision.entries(), code.counts());
    let (mut lenses, mut models) = (Vec::new(), FxHashSet::default());
    for (entry, id) in entries.iter().zip(ids(&entries)) {
        let Some(site) = entry.site() else { continue };
        let is_site_here = site.location.is_in(&code.path);
        let is_model_here = site.root.as_ref().is_some_and(|root| root.is_in(&code.path));
        let model = entry.model().or((is_model_here && !is_site_here).then_some(entry.span));
        let name = site.name.as_deref().map_or_else(String::new, |name| format!(" {}", shorten(name, 40)));
        // VS Code draws `$(name)` as an icon.
        let title = printable(&format!("Preview{name}: {}", verdict(site, counts(site)))).replace("$(", "$ (");
        let spans = is_site_here.then_some(entry.span).into_iter().chain(model.filter(|&span| models.insert(span)));
        lenses.extend(spans.map(|span| lens(revision, Span { end: span.start, ..span }, &title, Some(&id))));
    }
    lenses.sort_by_key(|lens| lens.range.start);
    lenses
}

fn verdict(site: &Site, (errors, warnings): (usize, usize)) -> String {
    let found = match (errors, warnings) {
        _ if site.is_unread => "not read".to_owned(),
        _ if !site.is_checked() => return site.destination(),
        (0, 0) => "nothing refused".to_owned(),
        (0, _) => counted(warnings, "warning"),
        _ => counted(errors, "error"),
    };
    let extent = if site.unread.is_empty() || site.is_unread { "" } else { " in the part that was read" };
    format!("{found}{extent} · {}", site.destination())
}

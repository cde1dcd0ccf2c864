//! Inlay hints and code lenses.

use tower_lsp::lsp_types::*;

use super::commands::{self, OPEN_PREVIEW};
use crate::lsp::revision::Revision;
use schema_lsp_core::lower::preview::ShapeWords;
use schema_lsp_core::rewrite::{NullMeaning, Shape};
use schema_lsp_core::rules::{self, Severity};
use schema_lsp_core::syntax::{Notation, Span, counted, shorten};

pub fn inlay_hints(revision: &Revision, range: Range) -> Vec<InlayHint> {
    let Some((analysis, document)) = revision.parsed().filter(|_| revision.settings.hints) else { return Vec::new() };
    let visible = revision.buffer.span(range);
    let is_visible = |origin: Span| document.is_in_main(origin) && origin.touches(visible);
    // One hint for each place, however much there is to say about it.
    let mut hints: std::collections::BTreeMap<u32, (Vec<&str>, Vec<String>)> = std::collections::BTreeMap::new();
    let mut add = |origin: Span, label: &'static str, explanation: String| {
        let (labels, explanations) = hints.entry(document.highlight(origin).end).or_default();
        labels.extend((!labels.contains(&label)).then_some(label));
        explanations.push(explanation);
    };
    for (found, converted) in revision.conversions() {
        let Some(conversion) = converted.as_ref().ok().filter(|_| found.is_strict() || analysis.settings.is_source())
        else {
            continue;
        };
        for reshape in conversion.reshapes.iter().filter(|reshape| is_visible(reshape.origin)) {
            add(
                reshape.origin,
                label(&reshape.shape),
                format!("Changed shape: {}", ShapeWords::of(&reshape.shape).summary),
            );
        }
        for residual in conversion.residuals.iter().filter(|residual| is_visible(residual.origin)) {
            add(residual.origin, "codec", format!("Only the codec checks this: {}", shorten(&residual.check, 300)));
        }
    }
    let hint = |(offset, (labels, explanations)): (u32, (Vec<&str>, Vec<String>))| InlayHint {
        position: revision.buffer.position(offset),
        label: labels.join(", ").into(),
        tooltip: Some(explanations.join("\n").into()),
        padding_left: Some(true),
        kind: None,
        text_edits: None,
        padding_right: None,
        data: None,
    };
    hints.into_iter().filter(|(offset, _)| (visible.start..=visible.end).contains(offset)).map(hint).collect()
}

fn label(shape: &Shape) -> &'static str {
    match shape {
        Shape::Optional { null: NullMeaning::Null { .. } | NullMeaning::Tag { .. }, .. } => "or default",
        Shape::Optional { .. } => "or null",
        Shape::Pairs { .. } | Shape::Rest { .. } => "as pairs",
        Shape::Tuple { .. } => "as object",
        Shape::AnyValue => "any JSON",
        Shape::Wrapper => "wrapped",
        Shape::Case => "wrapped",
        Shape::NullMarker => "null marker",
        Shape::JsonText => "as text",
    }
}

pub fn code_lenses(revision: &Revision) -> Vec<CodeLens> {
    let Some(analysis) = revision.analysis().filter(|_| revision.settings.code_lens) else { return Vec::new() };
    let lens = |span: Span, summary: &str| CodeLens {
        range: revision.buffer.range(span),
        command: Some(commands::on(revision, OPEN_PREVIEW, &format!("Preview: {summary}"))),
        data: None,
    };
    let Some(document) = &analysis.document else {
        // A lens that came and went with each unfinished edit would make the text jump.
        let opening = analysis
            .input
            .text
            .content
            .find(['{', '['])
            .filter(|_| analysis.input.notation != Notation::Yaml)
            .unwrap_or(0);
        return vec![lens(Span::new(opening, opening), "the text does not parse")];
    };
    let mut lenses = Vec::new();
    for (found, converted) in revision.conversions() {
        let errors = rules::within(&analysis.findings, found.root.span)
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
        let verdict = if errors == 0 { "nothing refused".to_owned() } else { counted(errors, "error") };
        let outcome = match converted {
            Ok(conversion) => format!(
                "{} · {}",
                counted(conversion.reshapes.len(), "changed shape"),
                counted(conversion.residuals.len(), "residual check")
            ),
            Err(_) => "cannot be converted".to_owned(),
        };
        lenses.push(lens(document.highlight(found.root.span), &format!("{verdict} · {outcome}")));
    }
    lenses
}

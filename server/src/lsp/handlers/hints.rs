//! Inlay hints.

use tower_lsp::lsp_types::*;

use crate::lsp::revision::Revision;
use schema_lsp_core::lower::preview::ShapeWords;
use schema_lsp_core::rewrite::{NullMeaning, Shape};

use schema_lsp_core::syntax::{Span, shorten};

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
    for subject in revision.entries().iter().filter_map(|entry| entry.read().ok()) {
        let is_strict = subject.as_written.is_strict() || analysis.settings.is_source();
        let Some(Ok(conversion)) = is_strict.then(|| subject.converted()) else { continue };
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

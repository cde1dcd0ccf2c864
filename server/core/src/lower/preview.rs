//! What the model gets and what the codec checks, in the form that the command line and the
//! editors both show.

use serde::Serialize;

use super::{Conversion, Reshape, emptied};

use crate::provider::{Construct, Found, Standard};
use crate::rewrite::{NullMeaning, Shape};
use crate::schema::Size;
use crate::schema::usage::Bodies;
use crate::syntax::{Document, Node, Quoted, Span, printable, shorten};

/// `P` is how the reader names a place in the source.
#[derive(Serialize)]
pub struct Preview<P> {
    pub pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub schema: Node,
    pub reshapes: Vec<ChangedShape<P>>,
    pub residuals: Vec<ResidualCheck<P>>,
    pub emptied: Vec<Emptied<P>>,
    pub limits: Vec<LimitUse>,
}

/// A property or a branch that became null, or went, because no value satisfies it.
#[derive(Serialize)]
pub struct Emptied<P> {
    pub pointer: String,
    pub summary: &'static str,
    #[serde(flatten)]
    pub place: P,
}

#[derive(Serialize)]
pub struct ChangedShape<P> {
    pub pointer: String,
    #[serde(flatten)]
    pub words: ShapeWords,
    #[serde(flatten)]
    pub place: P,
}

#[derive(Serialize)]
pub struct ShapeWords {
    pub kind: &'static str,
    pub summary: &'static str,
    /// A small value, and the answer that stands for it.
    pub before: String,
    pub after: String,
}

#[derive(Serialize)]
pub struct ResidualCheck<P> {
    pub pointer: String,
    pub check: String,
    #[serde(flatten)]
    pub place: P,
}

#[derive(Serialize)]
pub struct LimitUse {
    pub name: &'static str,
    pub used: usize,
    pub limit: usize,
}

impl<P> Preview<P> {
    pub fn new(
        document: &Document,
        found: &Found<'_>,
        conversion: &Conversion,
        mut place: impl FnMut(Span) -> P,
    ) -> Self {
        let reshape = |reshape: &Reshape| ChangedShape {
            pointer: document.pointer(reshape.origin),
            words: ShapeWords::of(&reshape.shape),
            place: place(reshape.origin),
        };
        let reshapes = conversion.reshapes.iter().map(reshape).collect();
        let residuals = conversion.residuals.iter().map(|residual| ResidualCheck {
            pointer: document.pointer(residual.origin),
            check: residual.check.to_string(),
            place: place(residual.origin),
        });
        let residuals = residuals.collect();
        let emptied = emptied::losses(document, conversion).into_iter().map(|(at, summary)| Emptied {
            pointer: document.pointer(at),
            summary,
            place: place(at),
        });
        Self {
            pointer: found.pointer(&document.main.root),
            name: found.name().map(str::to_owned),
            schema: conversion.provider.clone(),
            reshapes,
            residuals,
            emptied: emptied.collect(),
            limits: limit_use(&conversion.provider, found.strict_standard(conversion.profile)),
        }
    }
}

/// For each budget that the provider has.
pub fn limit_use(provider: &Node, standard: Standard) -> Vec<LimitUse> {
    let (size, largest) = (Size::of(provider), standard.largest_size());
    let depth = Bodies::of(provider).nodes.into_iter().map(Size::depth).max().unwrap_or(0);
    let uses = [
        ("properties", size.properties, largest.properties),
        ("object depth", depth, standard.limit(Construct::ObjectDepth).unwrap_or(usize::MAX)),
        ("enum values", size.enum_values, largest.enum_values),
        ("characters", size.characters, largest.characters),
    ];
    let limited = uses.into_iter().filter(|&(_, _, limit)| limit < usize::MAX);
    limited.map(|(name, used, limit)| LimitUse { name, used, limit }).collect()
}

impl ShapeWords {
    pub fn of(shape: &Shape) -> Self {
        let key = |name: &str| Node::from(&*shorten(name, 40));
        let words = |kind, summary, before: &str, after: &str| Self {
            kind,
            summary,
            before: before.to_owned(),
            after: after.to_owned(),
        };
        const PAIRS: &str = r#"[{"0": "k", "1": …}]"#;
        match shape {
            Shape::Optional { name, null: NullMeaning::Null { default } | NullMeaning::Tag { default } } => {
                let after = format!("{{{}: {}}}", key(name), shorten(&default.to_string(), 40));
                words("optional", "an absent property is sent as its default", "{}", &after)
            }
            Shape::Optional { name, null: NullMeaning::AbsentBesideMarker } => words(
                "optional",
                "an absent property is sent as null, and null as a marker",
                &format!("{{{}: null}}", key(name)),
                &format!(r#"{{{}: {{"__null__": true}}}}"#, key(name)),
            ),
            Shape::NullMarker => words("null", "null is sent as a marker", "null", r#"{"__null__": true}"#),
            Shape::Case => words(
                "case",
                "the branch is sent inside an object, since its answers would also fit an earlier one",
                "…",
                r#"{"__case_2__": …}"#,
            ),
            Shape::Optional { name, .. } => {
                words("optional", "an absent property is sent as null", "{}", &format!("{{{}: null}}", key(name)))
            }
            Shape::Pairs { .. } => words("map", "the object is sent as key/value pairs", r#"{"k": …}"#, PAIRS),
            Shape::Rest { name, .. } => words(
                "map",
                "undeclared keys are sent as key/value pairs",
                r#"{"k": …}"#,
                &format!("{{{}: {PAIRS}}}", key(name)),
            ),
            Shape::Tuple { .. } => {
                words("tuple", "the array is sent as an object with numbered keys", "[a, b]", r#"{"0": a, "1": b}"#)
            }
            Shape::AnyValue => words(
                "any",
                "any value; an object in it is sent as key/value pairs",
                r#"{"k": …}"#,
                &format!(r#"{{"__rest__": {PAIRS}}}"#),
            ),
            Shape::Wrapper => words("root", "the root is sent as the `value` of an object", "…", r#"{"value": …}"#),
            Shape::JsonText => {
                words("json-text", "the value is sent as JSON text in a string", r#"{"k": 1}"#, r#""{\"k\": 1}""#)
            }
        }
    }
}

impl<P> Preview<P> {
    /// The preview as lines of plain text, each with the place that it is about. `locate` writes a
    /// place for the reader.
    pub fn to_lines(&self, locate: impl Fn(&P) -> String) -> Vec<(String, Option<&P>)> {
        let heading = |text: String| [(String::new(), None), (text, None)];
        let entry = |pointer: &str, place, words: &str| {
            let pointer = if pointer.is_empty() { "(root)" } else { pointer };
            [format!("  {pointer}  {}", locate(place)), format!("    {words}")]
                .map(|text| (printable(&text).into_owned(), Some(place)))
        };
        let name = self.name.as_ref().map_or_else(String::new, |name| format!(" of {}", Quoted(name)));
        let mut lines = vec![(format!("Provider schema{name}"), None)];
        lines.extend(self.schema.pretty().lines().map(|line| (format!("  {}", printable(line)), None)));
        if !self.emptied.is_empty() {
            lines.extend(heading(format!("Emptied ({})", self.emptied.len())));
        }
        for Emptied { pointer, summary, place } in &self.emptied {
            lines.extend(entry(pointer, place, summary));
        }
        lines.extend(heading(format!("Changed shapes ({})", self.reshapes.len())));
        for ChangedShape { pointer, words, place } in &self.reshapes {
            lines.extend(entry(pointer, place, &format!("{}: {} → {}", words.summary, words.before, words.after)));
        }
        lines.extend(heading(format!("Residual checks ({})", self.residuals.len())));
        for ResidualCheck { pointer, check, place } in &self.residuals {
            lines.extend(entry(pointer, place, &shorten(check, 400)));
        }
        lines.extend(heading("Limits".to_owned()));
        lines.extend(
            self.limits.iter().map(|limit| (format!("  {}: {} of {}", limit.name, limit.used, limit.limit), None)),
        );
        lines.push((String::new(), None));
        lines
    }
}

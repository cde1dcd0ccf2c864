//! Judges one model with the ordinary rules.

use super::{Language, Location, Model, Outline, Sources, advice, regex_flags};
use crate::profile::Profile;
use crate::rules::project::MODEL_ERROR;
use crate::rules::{self, Finding};
use crate::schema::envelope::Contents;
use crate::syntax::{Document, Format, Quoted, Span, pointer};

pub struct ModelFinding {
    /// It has no fix, and its spans mean nothing.
    pub finding: Finding,
    /// Into the schema that was checked.
    pub pointer: String,
    pub location: Location,
}

/// Checks what the SDK would send. Without that, it checks the generator's own schema.
pub fn review(model: &Model, profile: &'static Profile, sources: &mut Sources) -> Vec<ModelFinding> {
    let outline = Outline::of(model);
    let mut findings = regex_flags::lost(model, &outline, sources);
    let (text, prefix) = match (&model.sent, &model.generated) {
        (Some(Ok(sent)), _) => (sent, "/schema"),
        (_, Err(error)) => return generator_faults(model, error, sources),
        (None, Ok(generated)) => (generated, ""),
        (Some(Err(error)), Ok(generated)) => {
            let (name, generator) = (Quoted(&model.name), model.language.generator());
            let message = format!(
                "the OpenAI SDK throws on {name}, so {generator}'s own schema is checked instead: {}",
                first_line(error)
            );
            findings.push(model_error(message, String::new(), &outline, sources));
            (generated, "")
        }
    };
    match Document::parse(&model.name, text.clone(), Format::Json) {
        Ok(document) => {
            for finding in
                rules::check_document(&document, &Contents::of(&document.main, true), profile, rules::Detail::Messages)
            {
                findings.push(in_source(finding, &document, prefix, model.language, &outline, sources));
            }
        }
        Err(error) => {
            let message = format!("the schema of {} cannot be read: {}", Quoted(&model.name), error.message);
            findings.push(model_error(message, String::new(), &outline, sources));
        }
    }
    findings
}

/// Moves a finding from a model's schema, which is at `prefix` in `document`, to the model's source.
pub fn in_source(
    finding: Finding,
    document: &Document,
    prefix: &str,
    language: Language,
    outline: &Outline,
    sources: &mut Sources,
) -> ModelFinding {
    let pointer = document.pointer(finding.at).strip_prefix(prefix).unwrap_or_default().to_owned();
    let subschema = pointer::node_at(&document.main.root, finding.site).unwrap_or(&document.main.root);
    let keyword = pointer.rsplit('/').next().unwrap_or_default();
    let message = advice::reword(&finding.message, language, finding.rule.code, keyword, subschema);
    let location = outline.locate(&pointer, sources);
    ModelFinding { finding: Finding { message, fix: None, ..finding }, pointer, location }
}

/// Every field that leaves the model without a JSON Schema, or else the model with the generator's `error`.
pub fn generator_faults(model: &Model, error: &str, sources: &mut Sources) -> Vec<ModelFinding> {
    let outline = Outline::of(model);
    let problem = |cause: &str| format!("{} has no JSON Schema ({})", Quoted(&model.name), first_line(cause));
    let advice = advice::for_fault(model.language);
    let mut faults: Vec<_> = outline
        .faults()
        .into_iter()
        .map(|(pointer, cause)| (pointer, format!("{}: {advice}", problem(cause))))
        .collect();
    if faults.is_empty() {
        faults.push((String::new(), problem(error)));
    }
    // There is no schema for a pointer to point into.
    let finding =
        |(at, message)| ModelFinding { pointer: String::new(), ..model_error(message, at, &outline, sources) };
    faults.into_iter().map(finding).collect()
}

fn model_error(message: String, pointer: String, outline: &Outline, sources: &mut Sources) -> ModelFinding {
    let location = outline.locate(&pointer, sources);
    ModelFinding { finding: Finding::new(&MODEL_ERROR, Span::GENERATED, message), pointer, location }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

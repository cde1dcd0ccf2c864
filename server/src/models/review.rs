//! Judges one model with the ordinary rules.

use super::{CodeFiles, CodeFinding, Language, Model, Outline, advice, regex_flags};
use schema_lsp_core::provider::Contents;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::rules::project::MODEL_ERROR;
use schema_lsp_core::rules::{self, Finding};
use schema_lsp_core::syntax::{Document, Notation, Quoted};

/// Checks what the SDK would send. Without that, it checks the generator's own schema.
pub fn review(model: &Model, profile: &'static Profile, code_files: &mut CodeFiles) -> Vec<CodeFinding> {
    let outline = Outline::of(model);
    let mut findings = regex_flags::lost(model, &outline, code_files);
    let (text, prefix) = match (&model.sent, &model.generated) {
        (Some(Ok(sent)), _) => (sent, "/schema"),
        (_, Err(error)) => return generator_faults(model, error, code_files),
        (None, Ok(generated)) => (generated, ""),
        (Some(Err(error)), Ok(generated)) => {
            let (name, generator) = (Quoted(&model.name), model.language.generator());
            let message = format!(
                "the OpenAI SDK throws on {name}, so {generator}'s own schema is checked instead: {}",
                first_line(error)
            );
            findings.push(model_error(message, String::new(), &outline, code_files));
            (generated, "")
        }
    };
    match Document::parse(&model.name, text.clone(), Notation::Json) {
        Ok(document) => {
            for finding in
                rules::check_document(&document, &Contents::of(&document.main, true), profile, rules::Goal::Report)
            {
                findings.push(in_source(finding, &document, prefix, model.language, &outline, code_files));
            }
        }
        Err(error) => {
            let message = format!("the schema of {} cannot be read: {}", Quoted(&model.name), error.message);
            findings.push(model_error(message, String::new(), &outline, code_files));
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
    code_files: &mut CodeFiles,
) -> CodeFinding {
    let pointer = document.pointer(finding.at).strip_prefix(prefix).unwrap_or_default().to_owned();
    let advice = advice::for_finding(&finding.kind, language.of_source());
    let location = outline.locate(&pointer, code_files);
    CodeFinding::at(Finding { advice, fix: None, ..finding }, pointer, location)
}

/// Every field that leaves the model without a JSON Schema, or else the model with the generator's `error`.
pub fn generator_faults(model: &Model, error: &str, code_files: &mut CodeFiles) -> Vec<CodeFinding> {
    let outline = Outline::of(model);
    let problem = |cause: &str| format!("{} has no JSON Schema ({})", Quoted(&model.name), first_line(cause));
    let advice = advice::for_fault(model.language.of_source());
    let mut faults: Vec<_> = outline
        .faults()
        .into_iter()
        .map(|(pointer, cause)| (pointer, format!("{}: {advice}", problem(cause))))
        .collect();
    if faults.is_empty() {
        faults.push((String::new(), problem(error)));
    }
    // There is no schema for a pointer to point into.
    let finding = |(at, message)| {
        let mut found = model_error(message, at, &outline, code_files);
        found.pointer.clear();
        found
    };
    faults.into_iter().map(finding).collect()
}

fn model_error(message: String, pointer: String, outline: &Outline, code_files: &mut CodeFiles) -> CodeFinding {
    let location = outline.locate(&pointer, code_files);
    CodeFinding::at(Finding::about_file(&MODEL_ERROR, message), pointer, location)
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

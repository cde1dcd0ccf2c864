//! Tests of the pure layers together. Schemas are written in YAML's flow style, to be short.

mod codec;
mod documented_rewrites;
mod edits;
mod effect_gotchas;
mod findings;
mod generated;

mod nulls;
mod properties;
mod quick_fixes;
mod references;
mod requests;
mod rewrites;
mod spelling;
mod unions;

use serde_json::Value as Json;

use crate::{Codec, Format, Profile, invariants};
use schema_lsp_core::syntax::Document;

fn json(flow: &str) -> Json {
    Document::parse("", flow.to_owned(), Format::Yaml)
        .unwrap_or_else(|error| panic!("{error:?} in {flow}"))
        .main
        .root
        .to_json()
}

/// A root with nothing to report, whose only property `x` has this schema. Definitions may follow it.
fn holding(schema: &str) -> String {
    let (schema, more) =
        schema.split_once(" & ").map_or((schema, String::new()), |(schema, more)| (schema, format!(", {more}")));
    format!("{{type: object, properties: {{x: {schema}}}, required: [x], additionalProperties: false{more}}}")
}

fn provider(flow: &str) -> Json {
    let text = json(flow).to_string();
    invariants::fixing(&text, Profile::OPENAI);
    invariants::converting(&text, Format::Json, Profile::OPENAI);
    crate::convert(&text, Format::Json, Profile::OPENAI).unwrap()
}

fn codec(flow: &str) -> Codec {
    Codec::new(flow, Format::Yaml, Profile::OPENAI).unwrap()
}

/// The pointers of the residual checks.
fn residuals(flow: &str) -> Vec<String> {
    let document = Document::parse("", flow.to_owned(), Format::Yaml).unwrap();
    let contents = schema_lsp_core::provider::Contents::of(&document.main, true);
    let (_, conversions) =
        schema_lsp_core::lower::convert_document(&document, &contents, Profile::OPENAI).ok().unwrap();
    conversions[0].residuals.iter().map(|residual| document.pointer(residual.origin)).collect()
}

/// The path and pointer of the first reason why an answer is refused.
fn refusal(codec: &Codec, answer: &str) -> (String, String) {
    let problem = codec.decode(&json(answer).to_string()).unwrap_err().remove(0);
    (problem.path, problem.pointer)
}

#[track_caller]
fn assert_translates(codec: &Codec, value: &str, answer: &str) {
    let (value, answer) = (json(value), json(answer));
    assert_eq!(codec.encode(&value.to_string()), Ok(answer.clone()));
    assert_eq!(codec.decode(&answer.to_string()), Ok(value));
}

//! A tree that was built works as its parsed text does.

use schema_lsp_core::syntax::{Member, Node, Span, Value};
use schema_lsp_core::{Codec, Document, Notation, Profile, check, check_document, convert, convert_document};
use serde_json::{Value as Json, json};

#[test]
fn each_sample_gives_the_same_findings_and_conversion_with_no_spans_at_all() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let folders = ["samples/pydantic", "samples/zod", "conformance/verdicts"].map(|folder| samples.join(folder));
    let files: Vec<_> = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).collect();
    assert!(files.len() > 90);
    for file in files {
        let value: Json = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let (text, document) = (value.to_string(), Document::from_tree("", &Node::from(&value)).unwrap());
        assert_eq!(check_document(&document, Profile::OPENAI), check(&text, Notation::Json, Profile::OPENAI));
        assert_eq!(convert_document(&document, Profile::OPENAI), convert(&text, Notation::Json, Profile::OPENAI));
    }
}

#[test]
fn a_field_that_two_models_share_is_reported_in_each_at_its_own_span() {
    let line = Span::new(120, 140);
    let field = Node::from(&json!({ "type": "string", "format": "uri" })).at(line);
    let model = || Node::object([Member::named("properties", Node::object([Member::named("link", field.clone())]))]);
    let root = Node::object([Member::named("anyOf", Node::array([model(), model()]))]);
    let document = Document::from_tree("models.py", &root).unwrap();
    let mut findings = check_document(&document, Profile::OPENAI);
    findings.retain(|finding| finding.rule == "unsupported-format");
    let places: Vec<_> = findings.iter().map(|finding| (&*finding.pointer, finding.given_span)).collect();
    assert_eq!(
        places,
        [("/anyOf/0/properties/link/format", Some(line)), ("/anyOf/1/properties/link/format", Some(line))]
    );

    let codec = Codec::of_document(document, Profile::OPENAI).unwrap();
    assert_eq!(codec.decode(r#"{"value": {"link": null}}"#), Ok(json!({})));
    assert_eq!(codec.decode(r#"{"value": {"link": "no uri"}}"#).unwrap_err()[0].path, "/link");
}

#[test]
fn what_json_cannot_hold_is_refused_at_its_span() {
    let nan = Node::new(Value::Number("NaN".into()), Span::new(7, 10));
    let error = Document::from_tree("", &Node::object([Member::named("minimum", nan)])).unwrap_err();
    assert_eq!((&*error.message, error.span), ("`NaN` is no number in JSON", Span::new(7, 10)));

    let deep = (0..513).fold(Node::null(), |inner, _| Node::array([inner]));
    assert!(Document::from_tree("", &deep).unwrap_err().message.contains("512"));
}

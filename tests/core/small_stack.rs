//! Nothing within the limits overflows a host's stack.

use schema_lsp_core::{Codec, Document, Notation, Profile, check, convert};

fn on_one_mebibyte(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

#[test]
fn the_deepest_schemas_are_checked_converted_and_compiled() {
    on_one_mebibyte(|| {
        for schema in [
            nested(r#"{"type": "array", "items": "#, r#"{"type": "string"}"#, "}", 510),
            nested(r#"{"type": "object", "additionalProperties": "#, r#"{"type": "string"}"#, "}", 510),
            nested(r#"{"properties": {"a": "#, "{}", "}}", 255),
            nested(r#"{"allOf": ["#, r#"{"type": "string"}"#, "]}", 255),
        ] {
            for notation in [Notation::Json, Notation::Yaml] {
                let findings = check(&schema, notation, Profile::OPENAI);
                assert!(!findings.is_empty() && findings.iter().all(|finding| finding.rule != "input-limit"));
            }
            assert_eq!(convert(&schema, Notation::Json, Profile::OPENAI).unwrap()["type"], "object");
            let codec = Codec::new(&schema, Notation::Json, Profile::OPENAI).unwrap();
            assert_eq!(codec.provider_schema()["type"], "object");
        }
    });
}

#[test]
fn the_deepest_values_are_translated() {
    on_one_mebibyte(|| {
        let lists = r##"{"anyOf": [{"type": "integer"}, {"type": "array", "items": {"$ref": "#"}}]}"##;
        let codec = Codec::new(lists, Notation::Json, Profile::OPENAI).unwrap();
        let answer = |leaf| format!(r#"{{"value": {}}}"#, nested("[", leaf, "]", 510));
        assert!(codec.decode(&answer("1")).is_ok() && codec.encode(&nested("[", "1", "]", 510)).is_ok());
        assert_eq!(codec.decode(&answer("true")).unwrap_err()[0].path, "/0".repeat(510));
    });
}

#[test]
fn the_deepest_documents_are_parsed_and_dropped() {
    on_one_mebibyte(|| {
        for (open, close) in [(r#"{"items": "#, "}"), ("[", "]")] {
            for notation in [Notation::Json, Notation::Jsonc, Notation::JsonLines, Notation::Yaml] {
                let document = Document::parse("", nested(open, "{}", close, 511), notation).unwrap();
                assert!(document.main.broken_lines.is_empty());
            }
            assert!(Document::parse("", nested(open, "{}", close, 600), Notation::Json).unwrap_err().over_limit);
        }
    });
}

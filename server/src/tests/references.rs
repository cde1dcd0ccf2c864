//! References, dialects and patterns in the codec, and its limits.

use serde_json::{Value as Json, json};

use super::{assert_translates, codec, holding, json, provider, refusal};
use crate::{Codec, Format, Profile};
use schema_lsp_core::lower::{Conversion, Selection, fix_document};
use schema_lsp_core::provider::Contents;
use schema_lsp_core::rules::{self, Goal};
use schema_lsp_core::syntax::{Document, ParsedFile};

const DRAFT_4: &str = "$schema: 'http://json-schema.org/draft-04/schema#'";
const DRAFT_7: &str = "$schema: 'http://json-schema.org/draft-07/schema#'";
const DRAFT_2020: &str = "$schema: 'https://json-schema.org/draft/2020-12/schema'";

/// A document whose references to other files all lead to `other`.
fn linking(main: &str, other: &str) -> Document {
    let mut document = Document::parse("", json(main).to_string(), Format::Json).unwrap();
    let base = document.main.text.len() + 1;
    document.linked.push(ParsedFile::parse("other.json", json(other).to_string().into(), Format::Json, base).unwrap());
    let references = document.main.notes.outward_references.iter();
    document.links = references.map(|reference| (reference.span, Ok(Some(0)))).collect();
    document
}

/// The codec that validates as `document` says, with the provider schema of `converted`.
fn codec_of(document: Document, converted: &Document) -> Codec {
    let contents = Contents::of(&converted.main, true);
    let found = &contents.schemas()[0];
    let conversion = Conversion::of(converted, found, Profile::OPENAI).ok().unwrap();
    Codec::compile(document.into(), found, conversion).unwrap()
}

fn linked_codec(main: &str, other: &str) -> Codec {
    codec_of(linking(main, other), &linking(main, other))
}

/// After the fix for the first finding of this rule.
fn fixed(document: &Document, rule: &str) -> Json {
    let contents = Contents::of(&document.main, true);
    let findings = rules::check_document(document, &contents, Profile::OPENAI, Goal::Choose);
    let finding = findings.iter().find(|finding| finding.rule.code == rule).unwrap();
    let fixed = fix_document(document, &contents, Profile::OPENAI, &findings, &Selection::only([finding]), |_| true);
    serde_json::from_str(&schema_lsp_core::syntax::apply_edits(&document.main.text, &fixed.edits)).unwrap()
}

fn place(path: &str, pointer: &str) -> (String, String) {
    (path.to_owned(), pointer.to_owned())
}

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

const BOX: &str = "{$id: box, type: object, properties: {v: {$dynamicRef: '#T'}}, required: [v], \
                   $defs: {T: {$dynamicAnchor: T, type: [string, integer]}}}";

#[test]
fn a_dynamic_reference_leads_to_the_outermost_anchor() {
    let source = holding(&format!("{{$ref: box}} & $defs: {{box: {BOX}, T: {{$dynamicAnchor: T, type: string}}}}"));
    assert_translates(&codec(&source), "{x: {v: a}}", "{x: {v: a}}");
    assert_eq!(refusal(&codec(&source), "{x: {v: 1}}"), place("/x/v", "/$defs/T/type"));
    assert!(!provider(&source).to_string().contains("integer"));
}

#[test]
fn a_recursive_reference_leads_to_the_outermost_root() {
    let codec = codec(
        "{$schema: 'https://json-schema.org/draft/2019-09/schema', $recursiveAnchor: true, $ref: list, maxItems: 1, \
          $defs: {list: {$id: list, $recursiveAnchor: true, type: array, items: {$recursiveRef: '#'}}}}",
    );
    assert_translates(&codec, "[[[]]]", "{value: [[[]]]}");
    assert_eq!(refusal(&codec, "{value: [[[], []]]}"), place("/0", "/maxItems"));
}

#[test]
fn a_dynamic_reference_with_two_targets_is_refused_as_that() {
    let of =
        |name: &str| format!("{name}: {{$id: {name}, $ref: box, $defs: {{T: {{$dynamicAnchor: T, type: {name}}}}}}}");
    let definitions = format!("$defs: {{box: {BOX}, {}, {}}}", of("string"), of("integer"));
    for union in ["[{$ref: string}, {$ref: integer}]", "[{$ref: '#/$defs/string'}, {$ref: '#/$defs/integer'}]"] {
        let source = holding(&format!("{{anyOf: {union}}} & {definitions}"));
        let reason = crate::convert(&source, Format::Yaml, Profile::OPENAI).unwrap_err().to_string();
        assert!(reason.contains("the target of `$dynamicRef` `#T` depends on the way to it"), "{reason}");
    }
}

#[test]
fn an_id_beside_a_reference_counts_only_from_draft_2019() {
    let source = |dialect: &str| {
        holding(&format!(
            "{{$id: 'http://example.com/b/', $ref: t}} & {dialect}, $id: 'http://example.com/a/', \
             definitions: {{a: {{$id: t, type: string}}, b: {{$id: 'http://example.com/b/t', type: integer}}}}"
        ))
    };
    assert_translates(&codec(&source(DRAFT_7)), "{x: a}", "{x: a}");
    assert_translates(&codec(&source(DRAFT_2020)), "{x: 1}", "{x: 1}");
}

#[test]
fn sloppy_names_and_unused_definitions_do_no_harm() {
    let codec = codec(&holding(
        "{$id: /properties/x, type: array, items: {$id: 'not a URI', $ref: '#/definitions/a b'}} & \
         $schema: 'http://example.com/own', $id: /properties/x, \
         definitions: {a b: {$id: '#', type: string, title: 1}, unused: {$ref: 'http://example.com/far', type: 5}}",
    ));
    assert_translates(&codec, "{x: [a]}", "{x: [a]}");
    assert_eq!(refusal(&codec, "{x: [1]}"), place("/x/0", "/definitions/a b/type"));
}

#[test]
fn a_wrong_target_in_the_provider_schema_does_not_reach_validation() {
    let main = holding("{$ref: other.json}");
    let codec = codec_of(linking(&main, "{type: string}"), &linking(&main, "{type: number}"));
    assert_eq!(refusal(&codec, "{x: 1}"), place("/x", "/type"));
}

#[test]
fn a_linked_file_is_read_in_its_own_dialect() {
    let main = |dialect: &str| holding(&format!("{{$ref: other.json}} & {dialect}"));
    let short =
        |dialect: &str| format!("{{{dialect}, $ref: '#/$defs/S', maxLength: 2, $defs: {{S: {{type: string}}}}}}");
    assert_eq!(refusal(&linked_codec(&main(DRAFT_7), &short(DRAFT_2020)), "{x: long}"), place("/x", "/maxLength"));
    assert_translates(&linked_codec(&main(DRAFT_2020), &short(DRAFT_7)), "{x: long}", "{x: long}");

    let pair = format!("{{{DRAFT_2020}, type: array, prefixItems: [{{type: string}}], items: false, minItems: 1}}");
    assert_translates(&linked_codec(&main(DRAFT_4), &pair), "{x: [a]}", "{x: {'0': a}}");
    let idle = format!("{{{DRAFT_4}, type: integer, const: 1}}");
    assert_translates(&linked_codec(&main(DRAFT_2020), &idle), "{x: 2}", "{x: 2}");
}

#[test]
fn a_copy_raises_the_dialect_only_where_it_must() {
    let main = holding(&format!("{{$ref: other.json, minLength: 9}} & {DRAFT_7}"));
    let plain = fixed(&linking(&main, &format!("{{{DRAFT_2020}, type: string}}")), "external-ref");
    assert_eq!(plain["$schema"], "http://json-schema.org/draft-07/schema#");

    let later = format!("{{{DRAFT_2020}, type: object, dependentRequired: {{a: [b]}}}}");
    let raised = fixed(&linking(&main, &later), "external-ref");
    assert_eq!(raised["$schema"], "https://json-schema.org/draft/2020-12/schema");
    assert_eq!(raised["properties"]["x"], json("{$ref: '#/definitions/other'}"));
}

#[test]
fn a_fix_leaves_no_root_pointer_under_a_nested_id() {
    let source = holding(
        "{$id: 'https://example.com/list', type: array, items: {$ref: '#/$defs/T'}, $defs: {T: {type: string}}} & \
         $defs: {T: {type: integer}}",
    );
    let after = fixed(&linking(&source, "{}"), "ref-target");
    assert_eq!(after["properties"]["x"], json("{type: array, items: {$ref: '#/$defs/T_2'}}"));
    assert_eq!(after["$defs"]["T_2"], json("{type: string}"));
}

#[test]
fn patterns_that_mean_the_same_each_keep_their_schema() {
    let codec = codec(&holding(r"{type: object, patternProperties: {'\d': {minimum: 5}, '[0-9]': {maximum: 7}}}"));
    let pointer = |value: &str| codec.encode(value).unwrap_err().remove(0).pointer;
    assert_eq!(pointer(r#"{"x": {"1": 4}}"#), r"/properties/x/patternProperties/\d/minimum");
    assert_eq!(pointer(r#"{"x": {"1": 8}}"#), "/properties/x/patternProperties/[0-9]/maximum");
}

#[test]
fn an_error_blames_the_branch_of_the_right_type_and_tag() {
    let shape = |kind: &str, key: &str| {
        format!(
            "{{type: object, properties: {{kind: {{const: {kind}}}, {key}: {{type: number}}}}, required: [kind, {key}]}}"
        )
    };
    let codec =
        codec(&holding(&format!("{{oneOf: [{{type: number}}, {}, {}]}}", shape("a", "side"), shape("b", "radius"))));
    let problems = codec.encode(r#"{"x": {"kind": "b", "side": 1}}"#).unwrap_err();
    let pointers: Vec<_> = problems.iter().map(|problem| &problem.pointer).collect();
    assert_eq!(pointers, ["/properties/x/oneOf/2/required"]);
}

#[test]
fn a_fault_under_many_unions_is_found() {
    let node = |kind: &str| {
        format!(
            "{{type: object, properties: {{next: {{$ref: '#/$defs/N'}}, kind: {{const: {kind}}}}}, required: [next, kind]}}"
        )
    };
    let union = format!("{{anyOf: [{}, {}, {{type: string, minLength: 2}}]}}", node("a"), node("b"));
    let codec = codec(&holding(&format!("{{$ref: '#/$defs/N'}} & $defs: {{N: {union}}}")));
    let value = format!(r#"{{"x":{}"s"{}}}"#, r#"{"kind":"b","next":"#.repeat(400), "}".repeat(400));
    let problems = codec.encode(&value).unwrap_err();
    assert_eq!(problems.len(), 1);
    assert_eq!(problems[0].path, format!("/x{}", "/next".repeat(400)));
    assert_eq!(problems[0].pointer, "/$defs/N/anyOf/2/minLength");
}

/// Each level of a value passes `length` unions.
fn chain_of_unions(length: usize) -> Codec {
    let reference = |index: usize| json!({"$ref": format!("#/$defs/d{index}")});
    let object =
        json!({"type": "object", "properties": {"a": reference(0), "b": {"type": "string"}}, "required": ["a"]});
    let mut source = object.clone();
    for index in 0..length {
        source["$defs"][format!("d{index}")] = json!({"anyOf": [reference(index + 1), {"type": "boolean"}]});
    }
    source["$defs"][format!("d{length}")] = json!({"anyOf": [object, {"type": "integer"}]});
    Codec::new(&source.to_string(), Format::Json, Profile::OPENAI).unwrap()
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_long_chain_times_a_deep_value_fits_a_small_stack() {
    on_small_stack(|| {
        let codec = chain_of_unions(40);
        let value = codec.decode(&nested(r#"{"b":null,"a":"#, "1", "}", 512)).unwrap();
        assert_eq!(value.pointer(&"/a".repeat(512)), Some(&json!(1)));
        let answer = codec.encode(&nested(r#"{"b":"s","a":"#, "1", "}", 512)).unwrap();
        assert_eq!(answer.pointer(&format!("{}/b", "/a".repeat(511))), Some(&json!("s")));
        let problems = codec.encode(&nested(r#"{"a":"#, "0.5", "}", 512)).unwrap_err();
        assert_eq!(problems[0].path, "/a".repeat(512));
    });
}

#[test]
fn past_that_the_limit_is_named() {
    on_small_stack(|| {
        let codec = chain_of_unions(600);
        assert_eq!(codec.decode(r#"{"a": 1, "b": null}"#), Ok(json!({"a": 1})));
        let problems = codec.decode(&nested(r#"{"b":null,"a":"#, "1", "}", 500)).unwrap_err();
        assert!(problems[0].message.contains("more than 500000, which is the limit"), "{problems:?}");
    });
}

#[test]
fn a_long_chain_of_definitions_fits_a_small_stack() {
    on_small_stack(|| {
        let list = |index: usize| json!({"type": "array", "items": {"$ref": format!("#/$defs/d{index}")}});
        let mut source = list(0);
        source["$defs"] = (0..3_000).map(|index| (format!("d{index}"), list(index + 1))).collect();
        source["$defs"]["d3000"] = json!({"type": "string"});
        let codec = Codec::new(&source.to_string(), Format::Json, Profile::OPENAI).unwrap();
        assert_eq!(codec.encode("[[]]"), Ok(json!({"value": [[]]})));
        assert_eq!(codec.encode("[[1]]").unwrap_err()[0].pointer, "/$defs/d1/type");
    });
}

#[test]
fn the_deepest_schema_fits_a_small_stack() {
    on_small_stack(|| {
        let source = nested(r#"{"type":"array","items":"#, r#"{"type":"string"}"#, "}", 511);
        for format in [Format::Json, Format::Yaml] {
            assert_eq!(crate::check(&source, format, Profile::OPENAI)[0].rule, "root-type");
            assert_eq!(crate::convert(&source, format, Profile::OPENAI).unwrap()["required"], json!(["value"]));
            let codec = Codec::new(&source, format, Profile::OPENAI).unwrap();
            assert_eq!(codec.provider_schema()["required"], json!(["value"]));
            let answer = codec.encode(&nested("[", r#""s""#, "]", 511)).unwrap();
            assert_eq!(answer["value"].pointer(&"/0".repeat(511)), Some(&json!("s")));
            assert_eq!(codec.encode(&nested("[", "1", "]", 511)).unwrap_err()[0].path, "/0".repeat(511));
        }
    });
}

#[test]
fn yaml_nests_as_deeply_as_json() {
    let block = |depth: usize| (0..depth).map(|level| format!("{}a:\n", " ".repeat(level))).collect::<String>();
    let flow = |depth: usize| nested("[", "", "]", depth);
    for text in [block(512), flow(512)] {
        assert!(Document::parse("", text, Format::Yaml).is_ok());
    }
    for text in [block(513), flow(513), flow(5_000)] {
        let error = Document::parse("", text, Format::Yaml).unwrap_err();
        assert_eq!(error.message, "objects and arrays are nested more than 512 deep, which is the limit");
    }
}

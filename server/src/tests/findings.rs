//! Each rule's verdict, place and severity.

use super::{holding, json};
use crate::invariants::{analyze, fixed, only};
use crate::{Format, Profile};
use schema_lsp_core::rules::Severity;

/// Each finding as `rule pointer`, with `?` after a warning's rule and `.` after a hint's. Every
/// fix is tried as well.
fn findings_for(profile: &'static Profile, flow: &str) -> String {
    let text = format!("{:#}", json(flow));
    crate::invariants::fixing(&text, profile);
    let analysis = analyze(&text, profile);
    let count = |analysis: &crate::project::Analysis, code| {
        analysis.findings.iter().filter(|finding| finding.rule.code == code).count()
    };
    for finding in analysis.findings.iter().filter(|finding| finding.fix.is_some()) {
        let (code, after) = (finding.rule.code, fixed(&analysis, &only(finding)));
        assert!(count(&after, code) < count(&analysis, code), "{code} is still in {}", after.input.text.content);
    }
    let written = |finding: crate::Diagnostic| {
        let mark = [(Severity::Warning, "?"), (Severity::Hint, ".")]
            .iter()
            .find(|(severity, _)| *severity == finding.severity)
            .map_or("", |(_, mark)| mark);
        format!("{}{mark} {}", finding.rule, finding.pointer.replacen("/properties/x", "x", 1)).trim_end().to_owned()
    };
    crate::check(&text, Format::Json, profile).into_iter().map(written).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check_documents(cases: &[(&str, &str)]) {
    for (flow, expected) in cases {
        assert_eq!(findings_for(Profile::OPENAI, flow), *expected, "in {flow}");
    }
}

#[track_caller]
fn check_properties(cases: &[(&str, &str)]) {
    cases.iter().for_each(|(schema, expected)| check_documents(&[(&holding(schema), expected)]));
}

const CLOSED: &str = "type: object, properties: {}, additionalProperties: false";

#[test]
fn what_is_accepted_gets_nothing() {
    check_properties(&[
        (
            "{type: string, minLength: 1, maxLength: 9, pattern: '^a', format: email, default: a, examples: [a], x-any: 1}",
            "",
        ),
        ("{type: [string, integer, 'null'], $comment: a, $id: 'urn:x', discriminator: {}, deprecated: true}", ""),
        ("{type: [string, 'null'], enum: [a, null]}", ""),
        ("{type: string, anyOf: [{type: string, format: date}, {type: string, maxLength: 0}]}", ""),
        (&format!("{{{CLOSED}}}"), ""),
        ("{type: array, items: {$ref: '#'}}", ""),
    ]);
}

#[test]
fn names_and_data_are_not_keywords() {
    check_properties(&[
        (
            "{type: object, properties: {allOf: {type: string}, required: {type: string}, $ref: {type: string}}, required: [allOf, required, $ref], additionalProperties: false}",
            "",
        ),
        ("{type: string, default: {oneOf: 1, $ref: nowhere}, examples: [{not: {}, requried: 1}]}", ""),
    ]);
}

#[test]
fn huge_bounds() {
    check_properties(&[
        ("{type: integer, minimum: -9007199254740992, maximum: 9007199254740992}", ""),
        ("{type: integer, maximum: 9223372036854775807}", "huge-bound? x/maximum"),
        ("{type: integer, minimum: -9223372036854775808}", "huge-bound x/minimum"),
        ("{type: number, exclusiveMaximum: 1.7e308}", "huge-bound x/exclusiveMaximum"),
    ]);
}

#[test]
fn too_many_properties_only_in_sum_is_a_warning() {
    let severity = |in_root: usize, in_definition: usize| {
        let object = |count: usize| {
            let properties: serde_json::Value = (0..count).map(|n| (format!("p{n}"), json("{type: string}"))).collect();
            serde_json::json!({ "type": "object", "properties": properties })
        };
        let mut root = object(in_root);
        root["$defs"]["A"] = object(in_definition);
        let findings = crate::check(&root.to_string(), Format::Json, Profile::OPENAI);
        findings.iter().find(|finding| finding.rule == "too-many-properties").map(|finding| finding.severity)
    };
    assert_eq!(severity(3000, 3000), Some(Severity::Warning));
    assert_eq!(severity(1, 5001), Some(Severity::Error));
}

#[test]
fn roots() {
    check_documents(&[
        ("{type: array, items: {type: string}}", "root-type /type"),
        ("{}", "root-type"),
        ("true", "root-type"),
        ("{type: [object, 'null'], properties: {}, additionalProperties: false}", "root-type /type"),
        ("{type: [object], properties: {}, additionalProperties: false}", "root-type? /type"),
        ("{properties: {}, additionalProperties: false}", "root-type"),
        (&format!("{{anyOf: [{{{CLOSED}}}]}}"), "root-union /anyOf"),
        (&format!("{{oneOf: [{{{CLOSED}}}, {{type: string}}]}}"), "root-union /oneOf"),
        (&format!("{{$ref: '#/$defs/A', $defs: {{A: {{{CLOSED}}}}}}}"), "root-ref /$ref"),
        ("{type: object, properties: {}}", "open-object"),
        ("{type: object, additionalProperties: false}", "missing-properties"),
    ]);
}

#[test]
fn objects() {
    check_properties(&[
        ("{type: object, properties: {a: {type: string}}}", "open-object x, optional-property x/properties/a"),
        (
            "{type: object, properties: {a: {type: string}}, required: [a, b]}",
            "open-object x, undeclared-required x/required/1",
        ),
        (
            "{type: object, properties: {'a\"': {type: string}}, required: ['a\"'], additionalProperties: false}",
            "property-name? x/properties/a\"",
        ),
        (&format!("{{{CLOSED}, patternProperties: {{'^a': {{type: string}}}}}}"), "map-object? x/patternProperties"),
    ]);
}

#[test]
fn a_dictionary_is_one_finding() {
    check_properties(&[
        ("{type: object}", "map-object x"),
        ("{type: object, additionalProperties: {}}", "map-object x/additionalProperties"),
        (
            "{type: object, propertyNames: {enum: [a]}, required: [a], minProperties: 1, additionalProperties: {type: string}}",
            "map-object x/additionalProperties",
        ),
    ]);
}

#[test]
fn arrays() {
    check_properties(&[
        ("{type: array}", "missing-items x"),
        ("{type: array, items: {}}", "missing-type x/items"),
        ("{type: array, items: true}", "boolean-schema x/items"),
        ("{type: array, items: [{type: string}]}", "tuple x/items"),
        ("{type: array, prefixItems: [{type: string}], items: false}", "tuple x/prefixItems"),
        ("{type: array, prefixItems: [{type: string}], items: {type: number}}", "tuple? x/prefixItems"),
    ]);
}

#[test]
fn values() {
    check_properties(&[
        ("{enum: [a]}", "missing-type x"),
        ("true", "boolean-schema? x"),
        ("{type: string, enum: [a, null]}", "enum-mismatch x/enum/1"),
        ("{type: string, pattern: '^a', enum: [a, b]}", "enum-mismatch x/enum/1"),
        ("{type: integer, enum: [1.0, 2]}", ""),
        ("{type: [string, 'null'], enum: [a]}", "nullable-enum? x/enum"),
        ("{type: [string, number], enum: [a, 1]}", "mixed-enum? x/enum"),
        ("{type: string, const: \"a\\nb\"}", "enum-value x/const"),
        ("{type: array, items: {type: string}, enum: [[a]]}", "enum-value? x/enum/0"),
        ("{type: string, format: uri}", "unsupported-format x/format"),
        ("{type: integer, format: int32}", "unsupported-format? x/format"),
        ("{type: [integer, string], minimum: 1.2, maximum: 1.8}", "unsatisfiable? x/minimum"),
    ]);
}

#[test]
fn patterns() {
    check_properties(&[
        ("{type: string, pattern: '^(?!a)b'}", "unsupported-pattern x/pattern"),
        (r"{type: string, pattern: '\p{L}'}", "unsupported-pattern x/pattern"),
        (r"{type: string, pattern: '(a)\1'}", "unsupported-pattern? x/pattern"),
        ("{type: string, pattern: '(?<n>a)'}", "unsupported-pattern? x/pattern"),
        ("{type: string, pattern: '[(?=]'}", ""),
        ("{type: string, pattern: '(a'}", "invalid-keyword x/pattern"),
    ]);
}

#[test]
fn keywords() {
    check_properties(&[
        ("{type: string, if: {minLength: 2}, then: {pattern: a}, else: {pattern: b}}", "unsupported-keyword x/if"),
        ("{type: array, items: {type: string}, uniqueItems: false}", "unsupported-keyword? x/uniqueItems"),
        ("{type: string, contentEncoding: base64}", "unsupported-keyword? x/contentEncoding"),
        ("{type: number, minimum: 0, exclusiveMinimum: true}", "boolean-bound x/exclusiveMinimum"),
        ("{type: string, nullable: true}", "openapi-nullable? x/nullable"),
        ("{type: string, maxlength: 3}", "misspelt-keyword? x/maxlength"),
        ("{type: integer, minLength: 3}", "inapplicable-keyword? x/minLength"),
        ("{type: str}", "invalid-keyword x/type"),
        ("{type: string, required: true}", "invalid-keyword x/required"),
        ("{type: string, nullable: true, enum: [a, null]}", "enum-mismatch x/enum/1"),
        ("{type: string, minLength: '3'}", "invalid-keyword x/minLength"),
        (
            "{type: object, properties: {a: {type: string}}, required: [a, a], additionalProperties: false}",
            "invalid-keyword x/required/1",
        ),
    ]);
}

#[test]
fn composition() {
    check_properties(&[
        ("{allOf: [{type: object, properties: {a: {type: string}}}, {required: [a]}]}", "all-of x/allOf"),
        ("{oneOf: [{type: string}, {type: number}]}", "one-of x/oneOf"),
        ("{type: object, properties: {a: {type: string}}, anyOf: [{required: [a]}]}", "union-siblings x/anyOf"),
        ("{type: string, anyOf: [{minLength: 1}]}", "union-siblings x/anyOf/0"),
        ("{type: string, anyOf: [{type: string}, {type: number}]}", "union-type-conflict? x/type"),
    ]);
    let message = |schema| crate::check(&holding(schema), Format::Yaml, Profile::OPENAI).remove(0).message;
    assert!(message("{allOf: [{properties: {}}]}").contains("holds structure"));
    assert!(message("{type: string, allOf: [{minLength: 1}]}").contains("holds only constraints"));
}

#[test]
fn references() {
    check_properties(&[
        ("{$ref: '#/$defs/A', description: a} & $defs: {A: {type: string}}", "ref-siblings x/$ref"),
        ("{$ref: '#/$defs/A/items'} & $defs: {A: {type: array, items: {type: string}}}", "ref-target x/$ref"),
        ("{$ref: '#a'} & $defs: {A: {$anchor: a, type: string}}", "ref-target x/$ref"),
        ("{$ref: '#/$defs/A%20B'} & $defs: {A B: {type: string}}", "escaped-ref? x/$ref"),
        ("{$ref: '#/$defs/A'}", "dangling-ref x/$ref"),
        ("{$ref: 'https://example.com/a.json'}", "external-ref x/$ref"),
        ("{$ref: '#/$defs/A'} & $defs: {A: {$ref: '#/$defs/B'}, B: {$ref: '#/$defs/A'}}", "ref-cycle /$defs/A/$ref"),
        ("{type: string} & $defs: {Unused: {type: array}}", "missing-items /$defs/Unused"),
    ]);
}

#[test]
fn limits_are_exact() {
    let nested = |levels| (1..levels).fold(holding("{type: string}"), |inner, _| holding(&inner));
    let values = |count: usize, width: usize| {
        holding(&format!(
            "{{type: string, enum: [{}]}}",
            (0..count).map(|n| format!("v{}{n:03}", "0".repeat(width - 3))).collect::<Vec<_>>().join(", ")
        ))
    };
    let properties = |count: usize| {
        let names: Vec<String> = (1..count).map(|n| format!("p{n}")).collect();
        holding(&format!(
            "{{type: object, properties: {{{}: {{type: string}}}}, required: [{}], additionalProperties: false}}",
            names.join(": {type: string}, "),
            names.join(", ")
        ))
    };
    check_documents(&[
        (&nested(10), ""),
        (&nested(11), &format!("too-deep x{}", "/properties/x".repeat(9))),
        (&values(1000, 3), ""),
        (&values(1001, 3), "too-many-enum-values"),
        (&values(251, 60), "long-enum? x/enum"),
        (&values(1, 119_998), ""),
        (&values(1, 119_999), "too-many-characters"),
        (&holding(&format!("{{type: string, const: {}}}", "é".repeat(119_999))), ""),
        (&holding(&format!("{{type: string, const: {}}}", "é".repeat(120_000))), "too-many-characters"),
        (&properties(5000), ""),
        (&properties(5001), "too-many-properties"),
    ]);
}

#[test]
fn fine_tuned_models_refuse_value_constraints() {
    let schema = holding("{type: array, minItems: 1, items: {type: string, format: date, pattern: '(?=a)'}}");
    let expected =
        "unsupported-keyword x/minItems, unsupported-format x/items/format, unsupported-keyword x/items/pattern";
    assert_eq!(findings_for(Profile::OPENAI_FINE_TUNED, &schema), expected);
}

#[test]
fn envelopes() {
    let tool = |more: &str| format!("{{type: function, name: f, {more}}}");
    let named =
        |length| format!("{{type: function, name: {}, strict: true, parameters: {{{CLOSED}}}}}", "n".repeat(length));
    let lax =
        "parameters: {type: object, properties: {a: {type: string, format: uri, pattern: '(?=a)'}, b: {type: array}}}";
    check_documents(&[
        (&named(64), ""),
        (&named(65), "invalid-name? /name"),
        (&named(129), "invalid-name /name"),
        (
            &tool(&format!("strict: false, {lax}")),
            "unsupported-pattern? /parameters/properties/a/pattern, missing-items /parameters/properties/b",
        ),
        (&tool("parameters: {type: object}"), "strict-omitted. /name, missing-properties /parameters"),
        (&format!("{{name: a.b, inputSchema: {{{CLOSED}}}}}"), "invalid-name /name"),
        (&format!("{{name: a, schema: {{{CLOSED}}}}}"), "strict-omitted? /name"),
        ("{model: m, messages: [], response_format: {type: json_object}}", "json-mode. /response_format/type"),
        (
            &format!(
                "{{model: m, input: i, text: {{format: {{type: json_schema, json_schema: {{name: a, strict: true, schema: {{{CLOSED}}}}}}}}}}}"
            ),
            "wrong-envelope /text/format/json_schema",
        ),
        (&format!("{{model: m, messages: [], tools: [{}]}}", named(1)), "wrong-envelope /tools/0"),
        (&format!("[{}]", vec!["{type: function, function: {name: f}}"; 129].join(", ")), "too-many-tools"),
    ]);
}

#[test]
fn a_fix_that_is_not_exact_is_unsafe_where_something_else_judges_the_value() {
    const OPEN: &str = "{type: object, properties: {a: {type: string}}, required: [a]}";
    let is_safe = |flow: String| {
        let analysis = analyze(&json(&flow).to_string(), Profile::OPENAI);
        analysis
            .findings
            .iter()
            .find(|finding| finding.rule.code == "open-object")
            .unwrap()
            .fix
            .as_ref()
            .unwrap()
            .is_safe()
    };
    let used = |user: &str| holding(&format!("{user} & $defs: {{A: {OPEN}}}"));
    assert!(is_safe(used("{$ref: '#/$defs/A'}")));
    assert!(is_safe(used("{oneOf: [{$ref: '#/$defs/A'}, {type: string}]}")));
    assert!(!is_safe(used("{allOf: [{$ref: '#/$defs/A'}, {required: [b]}]}")));
    assert!(!is_safe(used("{type: array, items: {$ref: '#/$defs/A'}, uniqueItems: true}")));
    assert!(!is_safe(used("{type: string, not: {$ref: '#/$defs/A'}}")));
}

#[test]
fn a_reference_that_an_alias_repeats_is_no_cycle() {
    let schema = holding("{anyOf: [&a {$ref: '#/$defs/A'}, *a]} & $defs: {A: {$ref: '#/$defs/B'}, B: {type: string}}");
    assert_eq!(crate::check(&schema, Format::Yaml, Profile::OPENAI), []);
}

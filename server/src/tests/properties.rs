//! Seeded property tests. `SCHEMA_LSP_SEEDS=1000 cargo test properties` tries more schemas.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value as Json;

use super::generated::Generator;
use crate::invariants::{self, analyze, fixed, only};
use crate::project::Analysis;
use crate::rules::{Detail, Effect, Severity, check_document};
use crate::{Codec, Format, Profile};

fn for_each_schema(test: impl FnMut(&mut Generator, &Json, &'static Profile) + Send) {
    for_each(true, test);
}

/// Runs on a stack as large as the program's, and names every seed that fails.
fn for_each(is_recursive: bool, mut test: impl FnMut(&mut Generator, &Json, &'static Profile) + Send) {
    let seeds = std::env::var("SCHEMA_LSP_SEEDS").map_or(200, |count| count.parse().unwrap());
    let fails = |&seed: &u64| {
        let mut generator = Generator::new(seed);
        let schema = generator.document(is_recursive);
        let profile = if seed % 5 == 0 { Profile::OPENAI_FINE_TUNED } else { Profile::OPENAI };
        let outcome = catch_unwind(AssertUnwindSafe(|| test(&mut generator, &schema, profile)));
        outcome.inspect_err(|_| println!("seed {seed} was {schema}")).is_err()
    };
    let failed: Vec<u64> = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(crate::stack::BYTES);
        thread.spawn_scoped(scope, || (0..seeds).filter(fails).collect()).unwrap().join().unwrap()
    });
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

fn tree(analysis: &Analysis) -> Json {
    analysis.document.as_ref().unwrap().main.root.to_json()
}

#[test]
fn fixes_parse_converge_and_keep_comments_and_property_order() {
    for_each_schema(|generator, schema, profile| {
        let text = generator.text(schema);
        invariants::fixing(&text, profile);
        invariants::converting(&text, Format::Jsonc, profile);
        let analysis = analyze(&text, profile);
        let after = tree(&fixed(&analysis, &analysis.all_fixes()));
        let names = |root: &Json| -> Vec<String> {
            root["properties"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect()
        };
        if schema.get("allOf").is_none() && after["properties"].get("value").is_none() {
            assert_eq!(
                names(&after).into_iter().filter(|name| names(schema).contains(name)).collect::<Vec<_>>(),
                names(schema),
                "{schema}"
            );
        }
    });
}

#[test]
fn quick_fixes_in_any_order_end_with_no_error() {
    for_each(false, |generator, schema, profile| {
        if crate::convert(&schema.to_string(), Format::Json, profile).is_err() {
            return;
        }
        let mut analysis = analyze(&generator.text(schema), profile);
        for _ in 0..1000 {
            let errors: Vec<_> =
                analysis.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
            let Some(finding) = generator.rng.choice(errors) else { return };
            assert!(analysis.input.text.content.len() < 300_000, "the fixes do not converge");
            let after = fixed(&analysis, &only(finding));
            let keeps_values = crate::convert(&after.input.text.content, Format::Jsonc, profile).is_ok();
            let pointer = analysis.document.as_ref().unwrap().pointer(finding.at);
            assert!(keeps_values, "{} at {pointer} leaves no value in {}", finding.rule.code, tree(&analysis));
            analysis = after;
        }
        let left: Vec<_> = analysis.findings.iter().map(|finding| &finding.message).collect();
        panic!("{left:?} are left of {schema}\nin {}", tree(&analysis));
    });
}

#[test]
fn an_exact_fix_keeps_the_verdict_on_every_value() {
    for_each_schema(|generator, schema, profile| {
        let (analysis, before) = (analyze(&schema.to_string(), profile), jsonschema::validator_for(schema).unwrap());
        let values: Vec<Json> = (0..150).map(|_| generator.value(3)).collect();
        for finding in analysis
            .findings
            .iter()
            .filter(|finding| finding.fix.as_ref().is_some_and(|fix| fix.effect == Effect::Exact && fix.is_safe()))
        {
            let changed = tree(&fixed(&analysis, &only(finding)));
            let after = jsonschema::validator_for(&changed).unwrap();
            for value in &values {
                assert_eq!(
                    before.is_valid(value),
                    after.is_valid(value),
                    "{}: {value}\n{schema}\n{changed}",
                    finding.message
                );
            }
        }
    });
}

#[test]
fn decoding_is_sound_and_safe_fixes_keep_its_verdicts() {
    for_each_schema(|generator, schema, profile| {
        let Ok(codec) = Codec::new(&schema.to_string(), Format::Json, profile) else { return };
        let (provider, analysis) = (codec.provider_schema(), analyze(&schema.to_string(), profile));
        let safe = tree(&fixed(&analysis, &analysis.safe_fixes()));
        let safe_codec = Codec::new(&safe.to_string(), Format::Json, profile).unwrap();
        let (source, wire) =
            (jsonschema::validator_for(schema).unwrap(), jsonschema::validator_for(&provider).unwrap());
        for answer in (0..40).map(|_| generator.answer(&provider, &provider, 12)).filter(|answer| wire.is_valid(answer))
        {
            let decoded = codec.decode(&answer.to_string());
            assert!(decoded.iter().all(|value| source.is_valid(value)), "{answer} gave {decoded:?} under {schema}");
            assert_eq!(
                decoded.is_ok(),
                safe_codec.decode(&answer.to_string()).is_ok(),
                "{answer} gave {decoded:?}\n{schema}\n{safe}"
            );
        }
    });
}

#[test]
fn decoded_values_make_the_round_trip() {
    fn without_nulls(value: &Json) -> Json {
        match value {
            Json::Object(members) => members
                .iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key, without_nulls(value)))
                .collect(),
            Json::Array(items) => items.iter().map(without_nulls).collect(),
            scalar => scalar.clone(),
        }
    }
    let (mut tried, mut carried) = (0, 0);
    for_each_schema(|generator, schema, profile| {
        let Ok(codec) = Codec::new(&schema.to_string(), Format::Json, profile) else { return };
        let provider = codec.provider_schema();
        let wire = jsonschema::validator_for(&provider).unwrap();
        let answers =
            (0..40).map(|_| generator.answer(&provider, &provider, 12)).filter(|answer| wire.is_valid(answer));
        for value in answers.filter_map(|answer| codec.decode(&answer.to_string()).ok()) {
            tried += 1;
            if let Ok(answer) = codec.encode(&value.to_string()) {
                carried += 1;
                assert!(wire.is_valid(&answer), "{answer} under {schema}");
                assert_eq!(
                    without_nulls(&codec.decode(&answer.to_string()).unwrap()),
                    without_nulls(&value),
                    "{schema}"
                );
            }
        }
    });

    assert!(tried > 1000 && carried * 100 >= tried * 99, "{carried} of {tried} values were encoded");
}

#[test]
fn leaving_out_fixes_changes_no_finding() {
    for_each_schema(|_, schema, profile| {
        let analysis = analyze(&schema.to_string(), profile);
        let findings = |detail| -> Vec<_> {
            let all = check_document(analysis.document.as_ref().unwrap(), &analysis.contents(), profile, detail);
            all.into_iter().map(|finding| (finding.rule.code, finding.at, finding.severity, finding.message)).collect()
        };
        assert_eq!(findings(Detail::Messages), findings(Detail::Everything), "{schema}");
    });
}

//! Seeded property tests. `SCHEMA_LSP_SEEDS=1000 cargo test properties` tries more schemas.
//!
//! Each schema is generated as plain 2020-12 and then spelt another way. The product gets the spelling, and
//! a stock validator on the plain form says which values are valid.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jsonschema::Validator;
use serde_json::Value as Json;

use super::generated::{DEFAULTED, Generator};
use super::spelling::{LINKED_FILE, Spelt, spelt, validator_for_spelling};
use crate::invariants::{self, analyze_at, fixed, only};
use crate::project::Analysis;
use crate::{Codec, Format, Profile};
use schema_lsp_core::codec::CodecSet;
use schema_lsp_core::host::HostCodec;
use schema_lsp_core::lower::Selection;
use schema_lsp_core::rules::{Effect, Goal, Severity, check_document};

struct Case {
    generator: Generator,
    plain: Json,
    oracle: Validator,
    spelt: Spelt,
    profile: &'static Profile,
    folder: tempfile::TempDir,
}

impl Case {
    fn new(seed: u64, is_recursive: bool) -> Self {
        let mut generator = Generator::new(seed);
        let plain = generator.document(is_recursive);
        let (spelt, folder) = (spelt(&plain, &mut generator), tempfile::tempdir().unwrap());
        if let Some(linked) = &spelt.linked {
            std::fs::write(folder.path().join(LINKED_FILE), linked.to_string()).unwrap();
        }
        let profile = if seed.is_multiple_of(5) { Profile::OPENAI_FINE_TUNED } else { Profile::OPENAI };
        Self { generator, oracle: validator(&plain), plain, spelt, profile, folder }
    }

    fn analyze(&self, text: &str) -> Analysis {
        analyze_at(Some(self.folder.path().join("main.json")), text, self.profile)
    }

    fn analysis(&self) -> Analysis {
        self.analyze(&self.spelt.main.to_string())
    }

    fn commented(&mut self) -> Analysis {
        let text = self.generator.text(&self.spelt.main);
        self.analyze(&text)
    }

    /// Valid and invalid ones.
    fn values(&mut self) -> Vec<Json> {
        let mut values = Vec::from_iter((0..60).map(|_| self.generator.instance(&self.plain, &self.plain, 8)));
        values.extend((0..30).map(|_| self.generator.value(3)));
        values
    }

    /// `None` only where the schema is refused as unsatisfiable, and the oracle finds no value for it either.
    fn codec(&mut self) -> Option<Codec> {
        let reason = match codec_of(&self.analysis()) {
            Ok(codec) => return Some(codec),
            Err(reason) => reason,
        };
        assert!(reason.contains("no value can satisfy"), "{reason}");
        // A subschema with no type is narrowed to the one that its keywords suggest, so only typed ones count.
        let is_narrowed = self.analysis().findings.iter().any(|finding| finding.rule.code == "missing-type");
        let witness = self.values().into_iter().find(|value| self.oracle.is_valid(value));
        assert!(is_narrowed || witness.is_none(), "{reason}, but {witness:?} does");
        None
    }

    /// Answers that the provider would allow.
    fn answers(&mut self, provider: &Json) -> Vec<Json> {
        let wire = validator(provider);
        (0..40).map(|_| self.generator.answer(provider, provider, 12)).filter(|answer| wire.is_valid(answer)).collect()
    }
}

fn validator(schema: &Json) -> Validator {
    jsonschema::options().should_validate_formats(true).build(schema).unwrap()
}

fn codec_of(analysis: &Analysis) -> Result<Codec, String> {
    let codecs = CodecSet::compile(analysis.document.as_ref().unwrap(), analysis.profile, None);
    codecs.map_err(|findings| findings[0].message())?.into_only()
}

fn tree(analysis: &Analysis) -> Json {
    analysis.document.as_ref().unwrap().main.root.to_json()
}

fn for_each_schema(test: impl FnMut(&mut Case) + Send) {
    for_each(true, test);
}

/// Runs on a stack as large as the program's, and names every seed that fails.
fn for_each(is_recursive: bool, mut test: impl FnMut(&mut Case) + Send) {
    let seeds = std::env::var("SCHEMA_LSP_SEEDS").map_or(200, |count| count.parse().unwrap());
    let fails = |&seed: &u64| {
        let mut case = Case::new(seed, is_recursive);
        let outcome = catch_unwind(AssertUnwindSafe(|| test(&mut case)));
        let Spelt { main, linked } = &case.spelt;
        outcome.inspect_err(|_| println!("seed {seed} was {main} with {}", linked.clone().unwrap_or_default())).is_err()
    };
    let failed: Vec<u64> = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(schema_lsp_core::stack::BYTES);
        thread.spawn_scoped(scope, || (0..seeds).filter(fails).collect()).unwrap().join().unwrap()
    });
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

#[test]
fn fixes_parse_converge_and_keep_comments_and_property_order() {
    for_each_schema(|case| {
        let analysis = case.commented();
        invariants::fixing_analysis(&analysis);
        if let Some(codec) = case.codec() {
            invariants::converting(&codec.provider_schema().to_string(), Format::Json, case.profile);
            invariants::converting(&analysis.input.text.content, Format::Jsonc, case.profile);
        }
        let after = tree(&fixed(&analysis, &analysis.all_fixes()));
        let names = |root: &Json| -> Vec<String> {
            root["properties"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect()
        };
        let before = names(&case.plain);
        if case.plain.get("allOf").is_none() && after["properties"].get("value").is_none() {
            assert_eq!(names(&after).into_iter().filter(|name| before.contains(name)).collect::<Vec<_>>(), before);
        }
    });
}

#[test]
fn quick_fixes_in_any_order_end_with_no_error() {
    for_each(false, |case| {
        let Some(_) = case.codec() else { return };
        let mut analysis = case.commented();
        for _ in 0..1000 {
            let errors: Vec<_> =
                analysis.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
            let Some(finding) = case.generator.rng.choice(errors) else { return };
            assert!(analysis.input.text.content.len() < 300_000, "the fixes do not converge");
            let action = if finding.fix.is_some() { only(finding) } else { Selection::Suggestion(finding.key()) };
            let after = fixed(&analysis, &action);
            let document = after.document.as_ref().unwrap();
            let keeps_values =
                schema_lsp_core::lower::convert_document(document, &after.contents(), case.profile).is_ok();
            let pointer = analysis.document.as_ref().unwrap().pointer(finding.at);
            assert!(keeps_values, "{} at {pointer} leaves no value in {}", finding.rule.code, tree(&analysis));
            analysis = after;
        }
        let left: Vec<_> = analysis.findings.iter().map(|finding| finding.message()).collect();
        panic!("{left:?} are left in {}", tree(&analysis));
    });
}

#[test]
fn an_exact_fix_keeps_the_verdict_on_every_value() {
    for_each_schema(|case| {
        let (analysis, values) = (case.analysis(), case.values());
        let exact = analysis
            .findings
            .iter()
            .filter(|finding| finding.fix.as_ref().is_some_and(|fix| fix.effect == Effect::Exact && fix.is_safe()));
        for finding in exact {
            let changed = tree(&fixed(&analysis, &only(finding)));
            let after = validator_for_spelling(&changed, case.spelt.linked.as_ref());
            for value in &values {
                assert_eq!(
                    case.oracle.is_valid(value),
                    after.is_valid(value),
                    "{}: {value}\n{changed}",
                    finding.message()
                );
            }
        }
    });
}

#[test]
fn no_fix_costs_more_than_its_forecast() {
    for_each_schema(|case| {
        let analysis = case.analysis();
        for (finding, fix) in analysis.findings.iter().filter_map(|finding| Some((finding, finding.fix.as_ref()?))) {
            let cost = analysis.fix(&only(finding), true).cost;
            let is_harmless = !cost.reshapes && !cost.merges_others && cost.emptied_properties == 0;
            let pointer = analysis.document.as_ref().unwrap().pointer(finding.at);
            assert!(
                cost.effect() <= fix.effect && (is_harmless || !fix.is_safe()),
                "{} at {pointer} is {:?}, and costs {cost:?}",
                finding.rule.code,
                fix.effect
            );
        }
    });
}

#[test]
fn decoding_is_sound_and_safe_fixes_keep_its_verdicts() {
    for_each_schema(|case| {
        let Some(codec) = case.codec() else { return };
        let analysis = case.analysis();
        let safe = fixed(&analysis, &analysis.safe_fixes());
        let safe_codec = codec_of(&safe).unwrap();
        for answer in case.answers(&codec.provider_schema()) {
            let decoded = codec.decode(&answer.to_string());
            assert!(decoded.iter().all(|value| case.oracle.is_valid(value)), "{answer} gave {decoded:?}");
            let verdict_after = safe_codec.decode(&answer.to_string()).is_ok();
            assert_eq!(decoded.is_ok(), verdict_after, "{answer} gave {decoded:?}\n{}", tree(&safe));
        }
    });
}

/// The value without the one property whose default may stand in for its absence, where it holds a scalar.
fn without_defaults(value: &Json) -> Json {
    match value {
        Json::Object(members) => members
            .iter()
            .filter(|(key, value)| *key != DEFAULTED || value.is_object() || value.is_array())
            .map(|(key, value)| (key, without_defaults(value)))
            .collect(),
        Json::Array(items) => items.iter().map(without_defaults).collect(),
        scalar => scalar.clone(),
    }
}

#[test]
fn valid_values_come_back_whole_and_never_share_an_answer() {
    let (mut valid, mut carried) = (0, 0);
    for_each_schema(|case| {
        let Some(codec) = case.codec() else { return };
        let (wire, mut values_by_answer) = (validator(&codec.provider_schema()), HashMap::new());
        for value in case.values() {
            let encoded = codec.encode(&value.to_string());
            if !case.oracle.is_valid(&value) {
                assert!(encoded.is_err(), "{value} is invalid");
                continue;
            }
            valid += 1;
            let answer = match encoded {
                Ok(answer) => answer,
                // Only narrowing may leave a value out: a reshape that loses it to another is a fault.
                Err(problems) => {
                    let message = &problems[0].message;
                    assert!(message.contains("carr") && !message.contains("another value"), "{value}: {message}");
                    continue;
                }
            };
            carried += 1;
            assert!(wire.is_valid(&answer), "{value} gave {answer}");
            let value = without_defaults(&value);
            assert_eq!(without_defaults(&codec.decode(&answer.to_string()).unwrap()), value, "by {answer}");
            assert_eq!(*values_by_answer.entry(answer.to_string()).or_insert(value.clone()), value, "by {answer}");
        }
    });
    assert!(valid > 1000 && carried * 100 >= valid * 60, "{carried} of {valid} valid values were encoded");
}

#[test]
fn what_an_answer_decodes_to_can_be_encoded() {
    let (mut tried, mut carried) = (0, 0);
    for_each_schema(|case| {
        let Some(codec) = case.codec() else { return };
        for answer in case.answers(&codec.provider_schema()) {
            let Ok(value) = codec.decode(&answer.to_string()) else { continue };
            tried += 1;
            carried += usize::from(codec.encode(&value.to_string()).is_ok());
        }
    });
    assert!(tried > 1000 && carried * 100 >= tried * 99, "{carried} of {tried} values were encoded");
}

#[test]
fn no_contradiction_is_reported_that_a_value_escapes() {
    for_each_schema(|case| {
        let analysis = case.analyze(&case.plain.to_string());
        let is_of_root = |finding: &&schema_lsp_core::rules::Finding| {
            finding.rule.code == "contradictory-parts" && finding.message().starts_with("the root")
        };
        if let Some(finding) = analysis.findings.iter().find(is_of_root) {
            let witness = case.values().into_iter().find(|value| case.oracle.is_valid(value));
            assert_eq!(witness, None, "{}", finding.message());
        }
    });
}

#[test]
fn leaving_out_fixes_changes_no_finding() {
    for_each_schema(|case| {
        let analysis = case.analysis();
        let findings = |goal| -> Vec<_> {
            let all = check_document(analysis.document.as_ref().unwrap(), &analysis.contents(), case.profile, goal);
            all.into_iter()
                .map(|finding| (finding.rule.code, finding.at, finding.severity, finding.message()))
                .collect()
        };
        assert_eq!(findings(Goal::Report), findings(Goal::Choose));
    });
}

/// For a host, a usual answer is reshaped as it is read, by other code than the rest.
#[test]
fn a_host_gets_the_same_value_with_a_model_and_no_prefix_fails() {
    for_each_schema(|case| {
        let (schema, profile) = (case.plain.to_string(), case.profile.name);
        let [Ok(validating), Ok(shaping)] = [false, true].map(|it| HostCodec::new(&schema, profile, it)) else {
            return;
        };
        // The two would give an object with no fields different shapes.
        if validating.schema() != shaping.schema() {
            return;
        }
        let json = |text: &str| serde_json::from_str::<Json>(text).unwrap();
        let by_tree = Codec::new(&schema, Format::Json, case.profile).unwrap();
        for answer in case.answers(&json(&validating.schema())).iter().take(12).map(Json::to_string) {
            let value = validating.decode(&answer).ok();
            assert_eq!(value.as_deref().map(json), by_tree.decode(&answer).ok(), "{answer}");
            let Some(value) = value else { continue };
            let shaped = shaping.decode(&answer).unwrap();
            // Only validation can tell that a null must stay, and only a model's choice of class needs one.
            assert_eq!(without_nulls(json(&shaped)), without_nulls(json(&value)), "{answer}");
            for (end, _) in answer.char_indices().step_by(answer.len() / 16 + 1) {
                shaping.partial(&answer[..end]).unwrap();
            }
            assert!(shaping.partial(&answer).unwrap().is_some(), "{answer}");
        }
    });
}

fn without_nulls(value: Json) -> Json {
    match value {
        Json::Array(items) => items.into_iter().map(without_nulls).collect(),
        Json::Object(members) => members
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, it)| (key, without_nulls(it)))
            .collect(),
        scalar => scalar,
    }
}

use crate::provider::{Objection, Support};
use crate::rules::kind::PatternRemedy;
use crate::rules::prelude::*;
use crate::schema::pattern::{Features, Reading};

pub static RULE: Rule = Rule {
    code: "unsupported-pattern",
    severity: Error,
    summary: "A pattern uses a feature that the API refuses",
    manual: r#"
Strict mode refuses lookahead and lookbehind, which Pydantic writes for `Decimal`. The API also compiles patterns with
Python, so `\p{…}` and `\u{…}` are refused in any mode. All this holds for the keys of `patternProperties` too. These get
a warning, because reports disagree or are missing: lookaround without strict mode, backreferences, atomic groups,
possessive quantifiers, `(?<name>…)`, and other syntax that Python lacks. So does a pattern that the codec cannot run with
ECMA-262's meaning, such as one with a conditional group or a backreference to a repeated group.

The fix respells the pattern where that is exact. Otherwise it keeps a wider pattern or none, says the original in
`description`, and leaves it as a residual check. In strict mode, the fix of `map-object` takes care of keys.
"#,
    constructs: &[
        Construct::Lookaround,
        Construct::UnicodeProperty,
        Construct::BracedEscape,
        Construct::NamedGroup,
        Construct::Backtracking,
        Construct::ForeignPatternSyntax,
        Construct::UnrunnablePattern,
    ],
    check: Some(Check::new(Scope::Everywhere, check).on(&[Pattern, PatternProperties])),
};

/// In the order in which they are reported, since a pattern gets one finding.
const FEATURES: [(Features, Construct); 6] = [
    (Features::UNICODE_PROPERTY, Construct::UnicodeProperty),
    (Features::BRACED_ESCAPE, Construct::BracedEscape),
    (Features::LOOKAROUND, Construct::Lookaround),
    (Features::NAMED_GROUP, Construct::NamedGroup),
    (Features::BACKTRACKING, Construct::Backtracking),
    (Features::RESPELLABLE.union(Features::FOREIGN), Construct::ForeignPatternSyntax),
];

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_sent = site.is_in(Scope::Own);
    // In strict mode, a condition and what stands beside `$ref` have a finding as a whole.
    if !is_sent && site.standard.is_strict {
        return;
    }
    if let Some(member) = site.node.member(Pattern)
        && let Some(text) = member.value.as_str()
        && !site.standard.objected_keywords().has(Pattern)
    {
        check_pattern(site, member.key_span, &Reading::of(text), is_sent, report);
    }
    // A map's rewrite makes each key the `pattern` of a pair, which is then checked as any other.
    if !site.goal.fixes_all() {
        for entry in site.node.table(PatternProperties) {
            check_key(site, entry, report);
        }
    }
}

fn check_pattern(site: &Site<'_>, at: Span, reading: &Reading<'_>, is_sent: bool, report: &mut Report<'_>) {
    let Some(objection) = first_objection(site, reading).filter(|it| is_sent || it.support == Support::Refused) else {
        return check_runs(site, at, false, reading, report);
    };
    let (remedy, fix) = if reading.is_exactly_portable() {
        (PatternRemedy::Respell, Some(Fix::new(Effect::Exact, "Respell the pattern", rewrite)))
    } else if !is_sent {
        // Under `not`, a wider pattern would allow less.
        (PatternRemedy::DoWithout, None)
    } else if reading.portable().is_some() {
        (PatternRemedy::Widen, Some(Fix::new(Effect::Loosens, "Widen the pattern", rewrite)))
    } else {
        (PatternRemedy::LeaveToCodec, Some(Fix::new(Effect::Loosens, "Move the pattern into the description", rewrite)))
    };
    let (feature, remedy) = (objection.row.construct, reading.obstacle().map_or(remedy, PatternRemedy::Simplify));
    report.add(at, feature, Kind::UnsupportedPattern { is_key: false, feature, remedy }).fix(fix);
}

fn check_key(site: &Site<'_>, entry: &Member, report: &mut Report<'_>) {
    let reading = Reading::of(&entry.key);
    // A doubt would add nothing to the finding on the map itself.
    let is_worth_telling = |it: &Objection| it.support == Support::Refused || !site.objects_to(Construct::Map);
    let Some(objection) = first_objection(site, &reading).filter(is_worth_telling) else {
        return check_runs(site, entry.key_span, true, &reading, report);
    };
    let respelt = reading.portable().filter(|_| reading.is_exactly_portable());
    let (feature, remedy) = (objection.row.construct, respelt.map_or(PatternRemedy::DoWithout, PatternRemedy::WriteAs));
    report.add(entry.key_span, feature, Kind::UnsupportedPattern { is_key: true, feature, remedy });
}

fn check_runs(site: &Site<'_>, at: Span, is_key: bool, reading: &Reading<'_>, report: &mut Report<'_>) {
    if !site.goal.fixes_all()
        && !reading.features.contains(Features::MALFORMED)
        && let Some(obstacle) = reading.obstacle()
    {
        report.add(at, Construct::UnrunnablePattern, Kind::UnrunnablePattern { is_key, obstacle });
    }
}

/// `None` for a pattern with a syntax error too, which is an invalid keyword.
fn first_objection(site: &Site<'_>, reading: &Reading<'_>) -> Option<Objection> {
    let used = FEATURES.into_iter().filter(|&(features, _)| reading.features.intersects(features));
    let mut objections = used.filter_map(|(_, construct)| site.standard.objection(construct));
    objections.next().filter(|_| !reading.features.contains(Features::MALFORMED))
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let Some(original) = node.member(Pattern).cloned() else { return };
    let reading = Reading::of(original.value.as_str().unwrap_or_default());
    match reading.portable() {
        Some(portable) => node.set(Pattern, &*portable),
        None => drop(node.remove(Pattern)),
    }
    if !reading.is_exactly_portable() {
        rewriter.omit_part(node, &Node::object([original]));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::provider::Contents;
    use crate::provider::Profile;
    use crate::rules::{Finding, check_document};
    use crate::syntax::{Document, Notation};

    /// This rule's findings on a tool's only argument, as `severity pointer wording`, and `+fix` if there is one.
    fn findings(is_strict: bool, argument: Value) -> Vec<String> {
        let parameters = json!({ "type": "object", "properties": { "x": argument }, "required": ["x"], "additionalProperties": false });
        let tool = json!({ "type": "function", "name": "f", "strict": is_strict, "parameters": parameters });
        let document = Document::parse("", tool.to_string(), Notation::Json).unwrap();
        let all = check_document(&document, &Contents::of(&document.main, true), Profile::OPENAI, Goal::Choose);
        let describe = |finding: &Finding| {
            let pointer = document.pointer(finding.at).replace("/parameters/properties/x/", "");
            let mut text = format!("{:?} {pointer}", finding.severity);
            let mut wording = String::new();
            if finding.append_api_error(&mut wording) {
                text += &format!(" {wording}");
            }
            text + if finding.fix.is_some() { " +fix" } else { "" }
        };
        all.iter().filter(|finding| *finding.rule == RULE).map(describe).collect()
    }

    fn string(pattern: &str) -> Value {
        json!({ "type": "string", "pattern": pattern })
    }

    fn map(key: &str) -> Value {
        json!({ "type": "object", "patternProperties": { key: { "type": "string" } }, "additionalProperties": false })
    }

    #[test]
    fn a_braced_escape_is_refused_in_any_mode_and_before_lookaround() {
        for is_strict in [true, false] {
            for pattern in [r"[\u{1F600}-\u{1F64F}]", r"(?=a)\u{61}"] {
                assert_eq!(findings(is_strict, string(pattern)), ["Error pattern is not a 'regex' +fix"]);
            }
            assert!(findings(is_strict, string(r"\\u{2}\u0061{2}")).is_empty());
        }
    }

    #[test]
    fn a_key_is_checked_as_a_pattern_is() {
        for is_strict in [true, false] {
            assert_eq!(findings(is_strict, map(r"\p{L}")), [r"Error patternProperties/\p{L} is not a 'regex'"]);
            assert_eq!(findings(is_strict, map(r"\u{61}")), [r"Error patternProperties/\u{61} is not a 'regex'"]);
            assert!(findings(is_strict, map("^a")).is_empty());
        }
        assert_eq!(findings(true, map("(?!a)")), ["Error patternProperties/(?!a) regex lookaround is not supported"]);
        assert_eq!(findings(false, map("(?!a)")), ["Warning patternProperties/(?!a)"]);
    }

    #[test]
    fn without_strict_mode_a_condition_is_checked_but_never_widened() {
        let not = |pattern| json!({ "type": "string", "not": { "pattern": pattern } });
        assert_eq!(findings(false, not(r"\p{L}")), ["Error not/pattern is not a 'regex'"]);
        assert_eq!(findings(false, not(r"\u{61}")), ["Error not/pattern is not a 'regex' +fix"]);
        assert!(findings(false, not("(?=a)")).is_empty());
    }

    #[test]
    fn what_the_codec_cannot_run_does_not_pass_in_silence() {
        let nested = format!("{}a{}", "(".repeat(70), ")".repeat(70));
        assert_eq!(findings(true, string(&nested)), ["Warning pattern"]);
        assert_eq!(findings(false, string("(a)?(?(1)b|c)")), ["Warning pattern"]);
        assert!(findings(false, string(r"(a)\1")).is_empty());
    }
}

use std::fmt::Arguments;

use crate::rules::Finding;
use crate::rules::prelude::*;
use crate::schema::pattern::{Analysis, Features};
use crate::schema::place::Role;
use crate::syntax::printable;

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
    evidence: &[
        evidence::LOOKAROUND,
        evidence::UNICODE_PROPERTY,
        evidence::BRACED_ESCAPE,
        evidence::KEY_PATTERN,
        evidence::PROXY,
    ],
    check: Some(Check::new(Scope::Everywhere, check).on(&[Pattern, PatternProperties])),
};

/// The API checks the whole schema against the metaschema, with Python's regular expressions, before all else.
const NOT_A_REGEX: &str = "is not a 'regex'";

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let is_sent = site.place.role != Role::Condition && !site.keywords.has(Ref);
    // In strict mode, a condition and what stands beside `$ref` have a finding as a whole.
    if !is_sent && site.is_strict() {
        return;
    }
    if let Some(member) = site.node.member(Pattern)
        && let Some(text) = member.value.as_str()
        && !(site.is_strict() && site.profile.refused.has(Pattern))
    {
        check_pattern(site, member.key_span, &Analysis::of(text), is_sent, report);
    }
    // A map's rewrite makes each key the `pattern` of a pair, which is then checked as any other.
    if !site.is_thorough() {
        for entry in site.node.table(PatternProperties) {
            check_key(site, entry, report);
        }
    }
}

fn check_pattern(site: &Site<'_>, at: Span, analysis: &Analysis<'_>, is_sent: bool, report: &mut Report<'_>) {
    let subject = format_args!("the pattern of {}", site.place);
    let Some(problem) = Problem::of(site, analysis).filter(|problem| is_sent || problem.wording.is_some()) else {
        return check_runs(site, at, subject, analysis, report);
    };
    let (advice, fix) = if analysis.is_exactly_portable() {
        ("respell it", Some(Fix::new(Effect::Exact, "Respell the pattern", rewrite)))
    } else if !is_sent {
        // Under `not`, a wider pattern would allow less.
        ("write it without that", None)
    } else if analysis.portable().is_some() {
        let fix = Fix::new(Effect::Loosens, "Widen the pattern", rewrite);
        ("send a wider pattern and check this one after decoding", Some(fix))
    } else {
        ("check it after decoding", Some(Fix::new(Effect::Loosens, "Move the pattern into the description", rewrite)))
    };
    match analysis.obstacle() {
        Some(obstacle) => {
            let advice = format!("simplify it, since with {obstacle} the codec cannot check it reliably either");
            problem.report(at, subject, &advice, report).fix(fix)
        }
        None => problem.report(at, subject, advice, report).fix(fix),
    };
}

fn check_key(site: &Site<'_>, entry: &Member, report: &mut Report<'_>) {
    let subject = format_args!("a key pattern of {}", site.place);
    let analysis = Analysis::of(&entry.key);
    // In strict mode the map has a finding of its own, to which a doubt would add nothing.
    let Some(problem) = Problem::of(site, &analysis).filter(|problem| problem.wording.is_some() || !site.is_strict())
    else {
        return check_runs(site, entry.key_span, subject, &analysis, report);
    };
    let advice = match analysis.portable().filter(|_| analysis.is_exactly_portable()) {
        Some(portable) => format!("write it as `{}`", printable(&portable)),
        None => "write it without that".to_owned(),
    };
    problem.report(entry.key_span, subject, &advice, report);
}

fn check_runs(site: &Site<'_>, at: Span, subject: Arguments<'_>, analysis: &Analysis<'_>, report: &mut Report<'_>) {
    if site.is_thorough() || analysis.features.contains(Features::MALFORMED) {
        return;
    }
    if let Some(obstacle) = analysis.obstacle() {
        report
            .add(at, format_args!("{subject} has {obstacle}, so the codec cannot check it reliably: simplify it"))
            .warning_if(true);
    }
}

/// The gravest thing in a pattern that the API refuses or may refuse.
struct Problem {
    what: &'static str,
    /// The API's, if the refusal is certain.
    wording: Option<&'static str>,
}

impl Problem {
    fn of(site: &Site<'_>, analysis: &Analysis<'_>) -> Option<Self> {
        let has = |feature| analysis.features.contains(feature);
        let is_harmless =
            analysis.features.is_empty() || analysis.features == Features::BACKTRACKING && !site.is_strict();
        // A syntax error is an invalid keyword.
        if is_harmless || has(Features::MALFORMED) {
            return None;
        }
        let (what, wording) = if has(Features::UNICODE_PROPERTY) {
            ("`\\p{…}`", Some(NOT_A_REGEX))
        } else if has(Features::BRACED_ESCAPE) {
            ("`\\u{…}`", Some(NOT_A_REGEX))
        } else if has(Features::LOOKAROUND) {
            ("lookaround", site.is_strict().then_some("regex lookaround is not supported"))
        } else if has(Features::NAMED_GROUP) {
            ("a named group", None)
        } else if has(Features::BACKTRACKING) {
            ("a backreference, an atomic or conditional group or a possessive quantifier", None)
        } else {
            ("syntax that Python lacks", None)
        };
        Some(Self { what, wording })
    }

    fn report<'r>(
        &self,
        at: Span,
        subject: Arguments<'_>,
        advice: &str,
        report: &'r mut Report<'_>,
    ) -> &'r mut Finding {
        let verb = if self.wording.is_some() { "refuses" } else { "may refuse" };
        report
            .add(at, format_args!("{subject} uses {}, which the API {verb}: {advice}", self.what))
            .api_error(self.wording.unwrap_or_default())
            .warning_if(self.wording.is_none())
    }
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let Some(original) = node.member(Pattern).cloned() else { return };
    let analysis = Analysis::of(original.value.as_str().unwrap_or_default());
    match analysis.portable() {
        Some(portable) => node.set(Pattern, &*portable),
        None => drop(node.remove(Pattern)),
    }
    if !analysis.is_exactly_portable() {
        rewriter.omit_part(node, &Node::object([original]));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::profile::Profile;
    use crate::rules::{Detail, check_document};
    use crate::schema::envelope::Contents;
    use crate::syntax::{Document, Format};

    /// This rule's findings on a tool's only argument, as `severity pointer wording`, and `+fix` if there is one.
    fn findings(is_strict: bool, argument: Value) -> Vec<String> {
        let parameters = json!({ "type": "object", "properties": { "x": argument }, "required": ["x"], "additionalProperties": false });
        let tool = json!({ "type": "function", "name": "f", "strict": is_strict, "parameters": parameters });
        let document = Document::parse("", tool.to_string(), Format::Json).unwrap();
        let all = check_document(&document, &Contents::of(&document.main, true), Profile::OPENAI, Detail::Everything);
        let describe = |finding: &Finding| {
            let pointer = document.pointer(finding.at).replace("/parameters/properties/x/", "");
            let mut text = format!("{:?} {pointer}", finding.severity);
            if let Some(wording) = &finding.api_error {
                text.push(' ');
                wording.append_to(&mut text);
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

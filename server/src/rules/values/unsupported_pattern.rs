use crate::rules::prelude::*;
use crate::schema::pattern::{self, Analysis, Features};

pub static RULE: Rule = Rule {
    code: "unsupported-pattern",
    severity: Error,
    summary: "A `pattern` uses a feature that the API refuses",
    manual: r#"
Strict mode refuses lookahead and lookbehind, which Pydantic writes for `Decimal`. The API also compiles patterns with
Python, so `\p{…}` is refused in any mode. These get a warning, because reports disagree or are missing: lookaround
without strict mode, backreferences, atomic groups, possessive quantifiers, `(?<name>…)`, and other syntax that Python
lacks.

The fix respells the pattern where that is exact. Otherwise it keeps a wider pattern or none, says the original in
`description`, and leaves it as a residual check.
"#,
    evidence: &[evidence::LOOKAROUND, evidence::UNICODE_PROPERTY, evidence::PROXY],
    check: Some(Check::new(Scope::AnyMode, check).on(&[Pattern])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some((member, text)) = site.node.member(Pattern).and_then(|member| Some((member, member.value.as_str()?)))
    else {
        return;
    };
    let analysis = Analysis::of(text);
    let features = analysis.features;
    if features.is_empty()
        || site.is_strict() && site.profile.refused.has(Pattern)
        || pattern::syntax_error(text).is_some()
    {
        return;
    }
    let (what, wording) = match () {
        () if features.contains(Features::UNICODE_PROPERTY) => ("`\\p{…}`", Some("is not a 'regex'")),
        () if features.contains(Features::LOOKAROUND) => {
            ("lookaround", site.is_strict().then_some("regex lookaround is not supported"))
        }
        () if features.contains(Features::NAMED_GROUP) => ("a named group", None),
        () if features == Features::BACKTRACKING && !site.is_strict() => return,
        () if features.contains(Features::BACKTRACKING) => {
            ("a backreference, an atomic group or a possessive quantifier", None)
        }
        () => ("syntax that Python lacks", None),
    };
    let (advice, fix) = match analysis.portable() {
        _ if analysis.is_exactly_portable() => ("respell it", Fix::new(Effect::Exact, "Respell the pattern", rewrite)),
        Some(_) => (
            "send a wider pattern and check this one after decoding",
            Fix::new(Effect::Loosens, "Widen the pattern", rewrite),
        ),
        None => {
            ("check it after decoding", Fix::new(Effect::Loosens, "Move the pattern into the description", rewrite))
        }
    };
    let verb = if wording.is_some() { "refuses" } else { "may refuse" };
    report
        .add(member.key_span, format_args!("the pattern of {} uses {what}, which the API {verb}: {advice}", site.place))
        .api_error(wording.unwrap_or_default())
        .warning_if(wording.is_none())
        .fix(fix);
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let Some(original) = node.member(Pattern).cloned() else { return };
    let analysis = Analysis::of(original.value.as_str().unwrap_or_default());
    match analysis.portable() {
        Some(portable) => node.set(Pattern, portable),
        None => drop(node.remove(Pattern)),
    }
    if !analysis.is_exactly_portable() {
        rewriter.omit_part(node, &Node::object([original]));
    }
}

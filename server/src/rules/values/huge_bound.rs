use crate::rules::prelude::*;
use crate::syntax::number;

pub static RULE: Rule = Rule {
    code: "huge-bound",
    severity: Error,
    summary: "A numeric bound is too large for the API",
    manual: r#"
Generators write the range of a 64-bit integer or of a float as `minimum` and `maximum`. The API refuses a bound of 2^63 or
more in size, for tools even without strict mode. Where its threshold lies is unknown, so one above 2^53 gets a warning.

The fix moves the bound into `description` and leaves it as a residual check.
"#,
    evidence: &[evidence::HUGE_BOUND],
    check: Some(Check::new(Scope::AnyMode, check).on_any(BOUNDS)),
};

const BOUNDS: Keywords = Keywords::of(&[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum]);
const LARGEST_EXACT: &str = "9007199254740992";
const SMALLEST_REFUSED: &str = "9223372036854775808";

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let reported_anyway = if site.is_strict() { site.profile.refused } else { Keywords::NONE };
    for bound in site.node.members_in(BOUNDS.except(reported_anyway)) {
        let Some(size) = bound.value.as_number().map(|digits| digits.trim_start_matches('-')) else { continue };
        if number::compare(size, LARGEST_EXACT).is_le() {
            continue;
        }
        let is_refused = number::compare(size, SMALLEST_REFUSED).is_ge();
        let verb = if is_refused { "refuses" } else { "may refuse" };
        let message = format_args!(
            "{} of {} is so large that the API {verb} it: remove it and check it after decoding",
            Quoted(&bound.key),
            site.place
        );
        report
            .add(bound.key_span, message)
            .api_error("a numeric value in the function parameters is too large")
            .warning_if(!is_refused)
            .fix(Fix::new(Effect::Loosens, "Move the bound into the description", move_to_description));
    }
}

fn move_to_description(rewriter: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let bounds = node.members_in(BOUNDS).filter(|bound| chosen.contains(&bound.key_span));
    let keywords = bounds.fold(Keywords::NONE, |keywords, bound| keywords.with(bound.keyword));
    rewriter.omit(node, keywords);
}

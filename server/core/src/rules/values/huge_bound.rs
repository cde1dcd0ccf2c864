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
    constructs: &[Construct::BoundPast53Bits, Construct::BoundPast63Bits],
    check: Some(Check::new(Scope::Own, check).on_any(BOUNDS)),
};

const BOUNDS: Keywords = Keywords::of(&[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum]);
const TWO_TO_THE_53: &str = "9007199254740992";
const TWO_TO_THE_63: &str = "9223372036854775808";

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    for bound in site.node.members_in(BOUNDS.except(site.standard.objected_keywords())) {
        let Some(size) = bound.value.as_number().map(|digits| digits.trim_start_matches('-')) else { continue };
        if number::compare(size, TWO_TO_THE_53).is_le() {
            continue;
        }
        let fits_63_bits = number::compare(size, TWO_TO_THE_63).is_lt();
        let construct = if fits_63_bits { Construct::BoundPast53Bits } else { Construct::BoundPast63Bits };
        let fix = Fix::new(Effect::Loosens, "Move the bound into the description", move_to_description);
        report.add(bound.key_span, construct, Kind::HugeBound { keyword: bound.keyword }).fix(fix);
    }
}

fn move_to_description(rewriter: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let bounds = node.members_in(BOUNDS).filter(|bound| chosen.contains(&bound.key_span));
    let keywords = bounds.fold(Keywords::NONE, |keywords, bound| keywords.with(bound.keyword));
    rewriter.omit(node, keywords);
}

//! A provider's budgets for the size of a schema.

use super::values::enum_value::unlist_fix;
use super::{Action, Finding};
use crate::provider::Standard;
use crate::rules::prelude::*;
use crate::schema::{Schema, Size, definitions};

pub static TOO_DEEP: Rule = Rule {
    code: "too-deep",
    severity: Error,
    summary: "Objects are nested more than 10 deep",
    manual: r#"
The root object is level 1, and each object written inside another adds one. Depth reached through `$ref` does not
count. Whether arrays count has not been measured, so objects and arrays over 10 deep together get a warning.

The fix moves the eleventh level to the root's definitions.
"#,
    constructs: &[Construct::ObjectDepth, Construct::ContainerDepth],
    check: Some(Check::new(Scope::Own, check_depth).on(&[Properties, Items])),
};

pub static LONG_ENUM: Rule = Rule {
    code: "long-enum",
    severity: Warning,
    summary: "An enum of over 250 values has over 15,000 characters",
    manual: r#"
The guide states this limit, but a probe with 300 values and 18,000 characters passed. The fix moves the values into
`description` and leaves them as a residual check.
"#,
    constructs: &[Construct::LongEnumCharacters],
    check: Some(Check::new(Scope::Own, check_long_enum).on(&[Enum])),
};

pub static TOO_MANY_PROPERTIES: Rule = Rule {
    code: "too-many-properties",
    severity: Error,
    summary: "A schema has more than 5,000 properties",
    manual: r#"
All properties in the schema count, those of each definition once. One source says that the root and each definition are
counted alone, so where only their sum is over the limit, that is a warning. The fix drops definitions that nothing uses,
and then sends the largest subschemas as JSON text in a string, which the codec parses and validates.
"#,
    constructs: &[Construct::Properties, Construct::TotalProperties],
    check: None,
};

pub static TOO_MANY_ENUM_VALUES: Rule = Rule {
    code: "too-many-enum-values",
    severity: Error,
    summary: "A schema has more than 1,000 enum values",
    manual: r#"
All enums in the schema count together. The fix drops definitions that nothing uses, and then moves the largest enums
into their descriptions and leaves them as residual checks.
"#,
    constructs: &[Construct::EnumValues],
    check: None,
};

pub static TOO_MANY_CHARACTERS: Rule = Rule {
    code: "too-many-characters",
    severity: Error,
    summary: "Names and values have more than 120,000 characters",
    manual: r#"
Property names, definition names, and `enum` and `const` strings count, in code points. Descriptions do not. The fix
drops definitions that nothing uses, then makes the largest enums residual, and last sends subschemas as JSON text.
"#,
    constructs: &[Construct::Characters],
    check: None,
};

pub static TOTALS: [&Rule; 3] = [&TOO_MANY_PROPERTIES, &TOO_MANY_ENUM_VALUES, &TOO_MANY_CHARACTERS];

fn check_depth(site: &Site<'_>, report: &mut Report<'_>) {
    let (Some(types), place) = (site.declared, site.place) else { return };
    let object_limit = site.standard.limit(Construct::ObjectDepth);
    let depth = || place.objects + Size::depth(site.node);
    let fix = || Fix::new(Effect::Exact, "Move it to the root's definitions", move_to_definition);
    let is_first_container_past_limit =
        types.intersects(Types::CONTAINERS) && site.standard.limit(Construct::ContainerDepth) == Some(place.containers);
    if types.contains(Types::OBJECT) && object_limit == Some(place.objects) {
        report.add(site.node.span, Construct::ObjectDepth, Kind::ObjectsTooDeep { depth: depth() }).fix(fix());
    } else if is_first_container_past_limit && object_limit.is_none_or(|limit| depth() <= limit) {
        report.add(site.node.span, Construct::ContainerDepth, Kind::ContainersTooDeep).suggest(fix());
    }
}

fn move_to_definition(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    *node = build::reference(&rewriter.define(&rewriter.name_here(), node.clone()));
}

fn check_long_enum(site: &Site<'_>, report: &mut Report<'_>) {
    let is_past = |budget, count: usize| site.standard.limit(budget).is_some_and(|limit| count > limit);
    let values = site.node.list(Enum).len();
    let Some(member) = site.node.member(Enum).filter(|_| is_past(Construct::LongEnum, values)) else { return };
    let characters = Size::literal_characters(site.node);
    if is_past(Construct::LongEnumCharacters, characters) {
        let kind = Kind::LongEnum { values, characters };
        report.add(member.key_span, Construct::LongEnumCharacters, kind).fix(unlist_fix());
    }
}

pub(super) fn check_totals(size: Size, schema: &Schema<'_>, standard: Standard, findings: &mut Vec<Finding>) {
    let is_past = |budget, count: usize| standard.limit(budget).is_some_and(|limit| count > limit);
    let is_one_body_past = is_past(Construct::Properties, size.properties)
        && is_past(Construct::Properties, most_properties_in_one_body(&schema.root));
    let totals = [
        (if is_one_body_past { Construct::Properties } else { Construct::TotalProperties }, size.properties),
        (Construct::EnumValues, size.enum_values),
        (Construct::Characters, size.characters),
    ];
    for (rule, (budget, count)) in TOTALS.into_iter().zip(totals) {
        let Some(objection) = standard.objection(budget).filter(|_| is_past(budget, count)) else { continue };
        findings.push(Finding {
            severity: objection.severity,
            objection: Some(objection),
            fix: Some(Fix::by(Effect::Loosens, "Leave the largest parts to the codec", Action::WholeSchema)),
            ..Finding::of_kind(rule, schema.root.span, Kind::OverBudget { budget, count })
        });
    }
}

fn most_properties_in_one_body(root: &Node) -> usize {
    let of_definitions: Vec<usize> = definitions(root).map(|(_, body)| Size::of(&body.value).properties).collect();
    let of_root = Size::of(root).properties - of_definitions.iter().sum::<usize>();
    of_definitions.into_iter().fold(of_root, usize::max)
}

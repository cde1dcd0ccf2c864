//! The limits on a schema's size.

use super::values::enum_value::unlist_fix;
use super::{Action, Finding};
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
    evidence: &[evidence::GUIDE, evidence::LIMITS_PROBE, evidence::JAVA_SDK],
    check: Some(Check::new(Scope::Strict, check_depth).on(&[Properties, Items])),
};

pub static LONG_ENUM: Rule = Rule {
    code: "long-enum",
    severity: Warning,
    summary: "An enum of over 250 values has over 15,000 characters",
    manual: r#"
The guide states this limit, but a probe with 300 values and 18,000 characters passed. The fix moves the values into
`description` and leaves them as a residual check.
"#,
    evidence: &[evidence::GUIDE, evidence::LIMITS_PROBE],
    check: Some(Check::new(Scope::Strict, check_long_enum).on(&[Enum])),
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
    evidence: &[evidence::GUIDE],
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
    evidence: &[evidence::GUIDE],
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
    evidence: &[evidence::GUIDE],
    check: None,
};

pub static TOTALS: [&Rule; 3] = [&TOO_MANY_PROPERTIES, &TOO_MANY_ENUM_VALUES, &TOO_MANY_CHARACTERS];

fn check_depth(site: &Site<'_>, report: &mut Report<'_>) {
    let (limit, place) = (site.profile.limits.depth, site.place);
    let Some(types) = site.declared.filter(|_| place.containers >= limit) else { return };
    let depth = || place.objects + Size::depth(site.node);
    if types.contains(Types::OBJECT) && place.objects == limit {
        let depth = depth();
        let message = format_args!(
            "objects are nested {depth} deep from {place} on, over the limit of {limit}: move it to a definition"
        );
        report
            .add(site.node.span, message)
            .api_error_on(format!("{depth} levels of nesting exceeds limit of {limit}"), &["", ""])
            .fix(Fix::new(Effect::Exact, "Move it to the root's definitions", move_to_definition));
    } else if types.intersects(Types::CONTAINERS) && place.containers == limit && depth() <= limit {
        let message = format_args!(
            "{place} is {} objects and arrays deep, and the limit of {limit} may count both: move it to a definition",
            limit + 1
        );
        report.add(site.node.span, message).warning_if(true).suggest(Fix::new(
            Effect::Exact,
            "Move it to the root's definitions",
            move_to_definition,
        ));
    }
}

fn move_to_definition(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    *node = build::reference(&rewriter.define(&rewriter.name_here(), node.clone()));
}

fn check_long_enum(site: &Site<'_>, report: &mut Report<'_>) {
    let limits = &site.profile.limits;
    let Some(values) = site.node.member(Enum).filter(|values| values.value.elements().len() > limits.long_enum_values)
    else {
        return;
    };
    let (characters, limit) = (Size::literal_characters(site.node), limits.long_enum_characters);
    if characters > limit {
        let count = values.value.elements().len();
        let message = format_args!(
            "the {count} values of {} have {characters} characters, over the documented limit of {limit}: shorten them",
            site.place
        );
        report.add(values.key_span, message).fix(unlist_fix());
    }
}

pub(super) fn check_totals(size: Size, schema: &Schema<'_>, findings: &mut Vec<Finding>) {
    let limits = &schema.profile.limits;
    let totals = [
        (size.properties, limits.properties, "properties", "parameters exceeds limit of 5000"),
        (
            size.enum_values,
            limits.enum_values,
            "enum values",
            "Expected at most 1000 enum values in total within a single schema",
        ),
        (size.characters, limits.characters, "characters in names and values", ""),
    ];
    for (rule, (count, limit, what, wording)) in
        TOTALS.into_iter().zip(totals).filter(|(_, (count, limit, ..))| count > limit)
    {
        let message = format!(
            "the schema has {count} {what}, over the limit of {limit}: split it, or check part of it after decoding"
        );
        let finding = findings.push_mut(Finding::new(rule, schema.root.span, message));
        finding.fix(Fix::by(Effect::Loosens, "Leave the largest parts to the codec", Action::WholeSchema));
        if !wording.is_empty() {
            finding.api_error(wording);
        }
        finding.warning_if(*rule == TOO_MANY_PROPERTIES && most_properties_in_one_body(&schema.root) <= limit);
    }
}

fn most_properties_in_one_body(root: &Node) -> usize {
    let of_definitions: Vec<usize> = definitions(root).map(|(_, body)| Size::of(&body.value).properties).collect();
    let of_root = Size::of(root).properties - of_definitions.iter().sum::<usize>();
    of_definitions.into_iter().fold(of_root, usize::max)
}

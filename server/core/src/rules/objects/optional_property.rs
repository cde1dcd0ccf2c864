use rustc_hash::FxHashSet;

use crate::rewrite::{NullMeaning, PresenceChecks, Shape, Step, tell};

use crate::rules::prelude::*;
use crate::schema::{Schema, literal};

pub static RULE: Rule = Rule {
    code: "optional-property",
    severity: Error,
    summary: "A property is missing from `required`",
    manual: r#"
Strict mode has no optional properties: every declared one must be in `required`, nullable or not.

The fix requires the property and lets it be null, and the codec decodes that null to absent. A union's tag that has a
`default` is only required. So is a property that admits null already; where that has no `default`, `convert` adds
`{"__null__": true}` for a real null, so that "clear it" and "leave it" stay apart.

Every answer then has the property. So a check on the same object that tests whether it is there, such as
`minProperties`, `dependentRequired`, `not` or `if`, moves into the description and becomes a residual check.

The fix is not safe where something else judges the same object, where an MCP server will validate the arguments, or where
the application would get null in place of a `default` or of an absent property that may be null. The last is safe under
`"strict": true`. A code action requires the property without making it nullable.
"#,
    constructs: &[Construct::OptionalProperty],
    check: Some(Check::new(Scope::Own, check).on(&[Properties])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let required = site.node.member(Required);
    if !site.shaped.contains(Types::OBJECT) || required.is_some_and(|required| !required.value.is_array()) {
        return;
    }
    // A name in `required` that matches nothing may be a slip for one of these.
    let may_be_slip = std::cell::LazyCell::new(|| {
        shape::is_closed(site.node) && shape::undeclared_required(site.node).next().is_some()
    });
    let presence_checks = std::cell::LazyCell::new(|| PresenceChecks::of(site.schema, site.node));
    for property in shape::optional_properties(site.node) {
        let is_nullable = site.schema.admits_null(&property.value);
        let default = default_of(site.schema, &property.value);
        let meaning = null_meaning(site.schema, property, default, is_nullable, false);
        let needs_null = !is_nullable && !matches!(meaning, NullMeaning::Tag { .. });
        let hides_default = needs_null && default.is_some_and(|it| !it.is_null());
        let only_require = || Fix::new(Effect::Narrows, "Make it required, without allowing null", require);
        let kind = Kind::OptionalProperty { name: property.key.clone(), needs_null };
        let finding = report
            .add(property.key_span, Construct::OptionalProperty, kind)
            .related(required.map(|required| required.key_span), "missing from this list")
            .suggest(needs_null.then(only_require))
            .prefer_suggestion_if(hides_default);
        if site.goal == Goal::Report {
            continue;
        }
        let title = if needs_null { "Make it required and nullable" } else { "Add it to `required`" };
        let merges_null_and_absence = matches!(meaning, NullMeaning::AbsentBesideMarker) && !site.is_declared_strict();
        let has_draft3_flag = property.value.get(Required).is_some_and(Node::is_true);
        let effect = if matches!(meaning, NullMeaning::Tag { .. }) { Effect::Narrows } else { Effect::Reshapes };
        finding.fix(
            Fix::new(effect, title, make_nullable)
                .safe_when_alone()
                .unsafe_if(hides_default || merges_null_and_absence || has_draft3_flag || *may_be_slip)
                .dropping_a_check_if(site.place.shared && presence_checks.watch(&property.key)),
        );
    }
}

/// The positions in `properties` of the chosen optional properties.
fn chosen_indices(node: &Node, chosen: &[Span]) -> Vec<usize> {
    let chosen: FxHashSet<_> = chosen.iter().collect();
    let is_required = shape::name_set(shape::required_names(node));
    let properties = node.table(Properties).iter().enumerate();
    properties
        .filter(|(_, property)| chosen.contains(&property.key_span) && !is_required(&property.key))
        .map(|(index, _)| index)
        .collect()
}

fn require(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let object = node.clone();
    build::require(
        node,
        chosen_indices(&object, chosen).into_iter().map(|index| &*object.table(Properties)[index].key),
    );
}

pub fn make_nullable(rewriter: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let indices = chosen_indices(node, chosen);
    rewriter.omit_presence_checks(node, &indices);
    require(rewriter, node, chosen);
    for index in indices {
        let Some(properties) = node.get_mut(Properties) else { return };
        let property = &mut properties.members_mut()[index];
        let (is_nullable, is_never) = (rewriter.admits_null(&property.value), build::is_never(&property.value));
        let is_reshaped = rewriter.plan.shapes(&property.value).next().is_some();
        let default = default_of(rewriter.schema, &property.value);
        let null = match null_meaning(rewriter.schema, property, default, is_nullable, is_reshaped) {
            NullMeaning::AbsentBesideMarker if rewriter.goal != Goal::Convert => NullMeaning::AbsentOrNull,
            meaning => meaning,
        };
        let schema = &mut property.value;
        if !is_nullable && !matches!(null, NullMeaning::Tag { .. }) {
            build::allow_null(schema);
        }
        match null {
            NullMeaning::Absent if speaks_of(schema, &OMITTING) => tell(schema, "Null leaves it out."),
            NullMeaning::AbsentOrNull if has_null_default(rewriter.schema, schema) && speaks_of(schema, &OMITTING) => {
                tell(schema, "Null leaves it out.")
            }
            NullMeaning::AbsentBesideMarker => {
                if speaks_of(schema, &OMITTING) || speaks_of(schema, &["null", "none"]) {
                    tell(schema, "A plain null leaves it out here; a real null is the object that says so.");
                }
                build::add_alternative(schema, rewriter.null_marker());
            }
            _ => {}
        }
        let (name, origin) = (property.key.clone(), property.key_span.or(rewriter.context.origin));
        rewriter.record_reshape(node, origin, Shape::Optional { name, null });
        if is_never {
            rewriter.plan.record(node, Step::Emptied { origin });
        }
    }
}

/// What null will stand for once the property is required. A reshaped subschema cannot judge its own default.
fn null_meaning(
    schema: &Schema<'_>,
    property: &Member,
    default: Option<&Node>,
    is_nullable: bool,
    is_reshaped: bool,
) -> NullMeaning {
    let node = &property.value;
    let is_valid =
        |default: &&Node| is_reshaped || default.is_null() || literal::broken_keyword(node, default).is_none();
    // `{"allOf": [{"type": ["string", "null"]}, {"minLength": 1}]}` shows that it admits null only once it is merged.
    let has_other_type = Types::declared(node).is_some_and(|types| !types.contains(Types::NULL));
    let may_be_null = is_nullable || !has_other_type && schema.intended_types(node).contains(Types::NULL);
    let is_listed = |default| schema.listed_values(node).is_some_and(|values| values.contains(default));
    // Judging a default may compile a pattern, so it is left until the verdict matters.
    match default.filter(|&default| may_be_null || is_listed(default)).filter(is_valid) {
        Some(default) if default.is_null() && may_be_null => NullMeaning::AbsentOrNull,
        Some(default) if may_be_null => NullMeaning::Null { default: default.clone() },
        Some(default) if schema.is_tag(property) => NullMeaning::Tag { default: default.clone() },
        None if may_be_null => NullMeaning::AbsentBesideMarker,
        _ => NullMeaning::Absent,
    }
}

fn default_of<'n>(schema: &'n Schema<'_>, node: &'n Node) -> Option<&'n Node> {
    schema.aliases(node).find_map(|alias| alias.get(DefaultValue))
}

fn has_null_default(schema: &Schema<'_>, node: &Node) -> bool {
    default_of(schema, node).is_some_and(Node::is_null)
}

/// How descriptions speak of leaving a property out.
const OMITTING: [&str; 15] = [
    "omit",
    "leave out",
    "leave it out",
    "leave this out",
    "left out",
    "leave unset",
    "absent",
    "unspecified",
    "not provided",
    "not specified",
    "not given",
    "not set",
    "not present",
    "not supplied",
    "if missing",
];

/// Whether a word of the description starts with one of the phrases.
fn speaks_of(node: &Node, phrases: &[&str]) -> bool {
    let Some(description) = node.text(Description).map(str::to_ascii_lowercase) else { return false };
    let starts_word = |(at, _): (usize, _)| !description[..at].ends_with(char::is_alphabetic);
    phrases.iter().any(|phrase| description.match_indices(phrase).any(starts_word))
}

use crate::rules::kind::Impossibility;
use crate::rules::prelude::*;
use crate::syntax::number;

pub static RULE: Rule = Rule {
    code: "unsatisfiable",
    severity: Warning,
    summary: "Constraints contradict each other",
    manual: r#"
A lower bound above the upper one, an empty enum, a `const` that the enum lacks and `"not": {}` allow no value, so the
model cannot answer.

The fix moves "never" upward: an optional property becomes `{"type": "null"}`, a branch of a union goes, an array can
only be empty, and a required property makes its object never. A root that is never cannot be converted.
"#,
    constructs: &[Construct::Contradiction],
    check: Some(Check::new(Scope::Own, check).on_any(FOR_NUMBERS.union(Keywords::of(&[
        MinLength,
        MinItems,
        MinProperties,
        Enum,
        Not,
    ])))),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some((member, lost)) = contradiction(site.node) else { return };
    let impossibility = match member.keyword {
        Enum if member.value.elements().is_empty() => Impossibility::EmptyEnum,
        Enum => Impossibility::UnlistedConstant,
        Not => Impossibility::NotAnything,
        _ => Impossibility::CrossedBounds(lost & own_types(site.node)),
    };
    report.add(member.key_span, Construct::Contradiction, Kind::Unsatisfiable(impossibility)).fix(
        (!site.shaped.is_empty() || lost.is_all())
            .then(|| Fix::new(Effect::Reshapes, "Drop what no value can satisfy", rewrite)),
    );
}

/// A keyword that leaves no value of some of the subschema's types, and those types.
fn contradiction(node: &Node) -> Option<(&Member, Types)> {
    let crosses = |member: &Member, upper: Keyword| {
        member.value.as_count().zip(node.count(upper)).is_some_and(|(least, most)| least > most)
    };
    node.members().iter().find_map(|member| {
        let lost = match member.keyword {
            Enum if member.value.is_array() && member.value.elements().is_empty() => Types::all(),
            Enum if member.value.is_array()
                && node.get(Const).is_some_and(|only| !member.value.elements().contains(only)) =>
            {
                Types::all()
            }
            Not if member.value.is_true() || member.value.is_object() && member.value.members().is_empty() => {
                Types::all()
            }
            MinLength if crosses(member, MaxLength) => Types::STRING,
            MinItems if crosses(member, MaxItems) => Types::ARRAY,
            MinProperties if crosses(member, MaxProperties) => Types::OBJECT,
            Minimum | ExclusiveMinimum if has_empty_range(node, member) => Types::NUMBER,
            _ => return None,
        };
        (lost.is_all() || lost.intersects(own_types(node))).then_some((member, lost))
    })
}

fn has_empty_range(node: &Node, lower: &Member) -> bool {
    let Some(least) = lower.value.as_number() else { return false };
    [Maximum, ExclusiveMaximum].into_iter().any(|upper| {
        let Some(most) = node.get(upper).and_then(Node::as_number) else { return false };
        let (excludes_least, excludes_most) = (lower.keyword == ExclusiveMinimum, upper == ExclusiveMaximum);
        let order = number::compare(least, most);
        let (least, most) = (number::approximate(least), number::approximate(most));
        let first_integer = if excludes_least { least.floor() + 1.0 } else { least.ceil() };
        let lacks_integer = least.abs() < 1e15 && (first_integer > most || excludes_most && first_integer == most);
        let excludes_only_value = order.is_eq() && (excludes_least || excludes_most);
        order.is_gt() || excludes_only_value || lacks_integer && !own_types(node).contains(Types::FRACTION)
    })
}

fn rewrite(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Some((_, lost)) = contradiction(node) {
        // An untyped subschema still allows every other type.
        build::restrict_to(node, Types::declared(node).unwrap_or(Types::all()) - lost);
    }
}

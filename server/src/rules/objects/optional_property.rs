use rustc_hash::FxHashSet;

use crate::rewrite::{NullMeaning, Shape};
use crate::rules::Safety;
use crate::rules::prelude::*;
use crate::schema::literal;

pub static RULE: Rule = Rule {
    code: "optional-property",
    severity: Error,
    summary: "A property is missing from `required`",
    manual: r#"
Strict mode has no optional properties: every declared one must be in `required`, nullable or not.

The fix requires the property and lets it be null, and the codec decodes that null to absent. Null stays null where
absence would be invalid, or where the source admits null and has another `default`. The fix is safe unless something
else judges the same object, or an MCP server will validate the arguments. A code action requires the property without
making it nullable.
"#,
    evidence: &[evidence::GUIDE, evidence::PROBE],
    check: Some(Check::new(Scope::Strict, check).on(&[Properties])),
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
    for property in shape::optional_properties(site.node) {
        let is_nullable = site.schema.admits_null(&property.value);
        let (advice, title) = if is_nullable {
            ("", "Add it to `required`")
        } else {
            (" and allow null", "Make it required and nullable")
        };
        let only_require = || Fix::new(Effect::Narrows, "Make it required, without allowing null", require);
        report
            .add(
                property.key_span,
                format_args!(
                    "{} is optional, which strict mode refuses: add it to `required`{advice}",
                    Quoted(&property.key)
                ),
            )
            .api_error_on(&property.key, &["to be an array including every key in properties. Missing '", "'"])
            .related(required.map(|required| required.key_span), "missing from this list")
            .fix(
                Fix { safety: Safety::WhenAlone, ..Fix::new(Effect::Reshapes, title, make_nullable) }
                    .unsafe_if(*may_be_slip || property.value.get(Required).is_some_and(Node::is_true)),
            )
            .suggest((!is_nullable).then(only_require));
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
    require(rewriter, node, chosen);
    for index in indices {
        let Some(properties) = node.get_mut(Properties) else { return };
        let property = &mut properties.members_mut()[index];
        let null = if rewriter.admits_null(&property.value) {
            other_default(rewriter, &property.value)
                .map_or(NullMeaning::AbsentOrNull, |default| NullMeaning::Null { default })
        } else {
            build::allow_null(&mut property.value);
            NullMeaning::Absent
        };
        let (name, origin) = (property.key.clone(), property.key_span.or(rewriter.context.origin));
        rewriter.record_reshape(node, origin, Shape::Optional { name, null });
    }
}

/// A default that an absent property takes and a null one does not.
fn other_default(rewriter: &Rewriter<'_>, property: &Node) -> Option<Node> {
    let default = property.get(DefaultValue).or_else(|| rewriter.schema.target_of(property)?.get(DefaultValue))?;
    let is_reshaped = rewriter.plan.shapes(property).next().is_some();
    (!default.is_null() && (is_reshaped || literal::broken_keyword(property, default).is_none()))
        .then(|| default.clone())
}

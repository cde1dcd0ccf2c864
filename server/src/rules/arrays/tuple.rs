use crate::rewrite::{REST_KEY, Shape, tell};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "tuple",
    severity: Error,
    summary: "An array has a schema for each position",
    manual: r#"
Strict mode needs one schema for all the items of an array. It refuses a list as `items`, and `prefixItems` without an
`items` schema. Beside one, `prefixItems` is probably accepted, and gets a warning.

The fix sends the tuple as an object with the keys `"0"`, `"1"` and so on, and any further items in `__rest__`.
Positions past `minItems` are nullable, and trailing nulls there decode to absent.
"#,
    evidence: &[evidence::PROBE, evidence::LIST_ITEMS, evidence::PROXY],
    check: Some(Check::new(Scope::AnyMode, check).on(&[Items, PrefixItems])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(tuple) = site.schema.tuple(site.node) else { return };
    // A list as `items` fails the metaschema, which is checked in any mode.
    let is_list = tuple.positions.keyword == Items;
    let is_refused_here = is_list || site.is_strict() && site.shaped.contains(Types::ARRAY);
    if !is_refused_here || !tuple.positions.value.is_array() {
        return;
    }
    let is_doubtful = !is_list && site.node.get(Items).is_some_and(Node::is_object);
    let verb = if is_doubtful { "may not enforce" } else { "refuses" };
    let fix = Fix::new(Effect::Reshapes, "Send it as an object with numbered keys", rewrite);
    report
        .add(
            tuple.positions.key_span,
            format_args!(
                "{} is a tuple, which the API {verb}: use an object with a property for each position",
                site.place
            ),
        )
        .api_error(if is_list { "is not of type 'object', 'boolean'" } else { "array schema missing items" })
        .warning_if(is_doubtful)
        .fix(site.shaped.contains(Types::ARRAY).then_some(fix));
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let types = own_types(node);
    if types.contains(Types::OBJECT) {
        return build::split_by_type(node, types);
    }
    let Some(tuple) = rewriter.schema.tuple(node) else { return };
    let (positions, rest) = (tuple.positions.clone(), tuple.rest.map(|rest| rest.value.clone()));
    let (least, most) = (node.count(MinItems).unwrap_or(0), node.count(MaxItems).unwrap_or(usize::MAX));
    let schemas = &positions.value.elements()[..positions.value.elements().len().min(most)];
    let has_rest = most > schemas.len() && !rest.as_ref().is_some_and(Node::is_false);
    if least > schemas.len() && !has_rest {
        return build::restrict_to(node, types - Types::ARRAY);
    }
    let mut properties: Vec<Member> = schemas
        .iter()
        .enumerate()
        .map(|(index, schema)| Member::named(&index.to_string(), build::as_remainder(schema)))
        .collect();
    if has_rest {
        let mut further = build::array_of(rest.as_ref().map_or_else(build::any_value, build::as_remainder));
        for bound in node.members().iter().filter(|member| matches!(member.keyword, MinItems | MaxItems)) {
            let left = bound.value.as_count().unwrap_or(0).saturating_sub(schemas.len());
            if left > 0 {
                further.push(Member { value: left.into(), ..bound.clone() });
            }
        }
        tell(&mut further, "The items after the numbered ones.");
        properties.push(Member::named(REST_KEY, further));
    }
    let origin = rewriter.context.origin;
    let optional = least.min(schemas.len())..schemas.len();
    if optional.len() + usize::from(has_rest && !optional.is_empty()) > 1 {
        rewriter.record_reshape_check(
            node,
            positions.key_span.or(origin),
            "a null that is followed by an item is valid at its position",
        );
    }
    for property in &mut properties[optional.clone()] {
        if !rewriter.schema.admits_null(&property.value) {
            build::allow_null(&mut property.value);
        }
    }
    node.take(FOR_OBJECTS.and(ITEM_SCHEMAS).and(Keywords::of(&[MinItems, MaxItems])));
    // What is left about arrays, or about the value as a whole, cannot be said of the object.
    rewriter.omit(node, FOR_ARRAYS.and(IN_PLACE).and(LITERALS));
    build::set_types(node, types.replacing(Types::ARRAY, Types::OBJECT));
    node.edit_members(|members| members.extend_from_slice(&build::closed_object(properties).members()[1..]));
    tell(node, "A list, with each item under the number of its position.");
    if !optional.is_empty() {
        tell(node, "Nulls at its end are left out.");
    }
    rewriter.record_reshape(node, origin, Shape::Tuple { required: optional.start });
}

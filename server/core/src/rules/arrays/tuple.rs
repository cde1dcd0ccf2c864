use crate::rewrite::wire::{self, REST_KEY};
use crate::rewrite::{Shape, tell};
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
    constructs: &[Construct::PrefixItems, Construct::ListOfItems, Construct::PrefixItemsBesideItems],
    check: Some(Check::new(Scope::Own, check).on(&[Items, PrefixItems])),
};

/// What is about arrays, or about the value as a whole, and cannot be said of the object that stands for one.
const LEFT_TO_CODEC: Keywords = FOR_ARRAYS.union(IN_PLACE).union(LITERALS).except(CARRIED_OVER);
const CARRIED_OVER: Keywords = ITEM_SCHEMAS.with(MinItems).with(MaxItems);

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let Some(tuple) = site.schema.tuple(site.node) else { return };
    let (is_list, is_array) = (tuple.positions.keyword == Items, site.shaped.contains(Types::ARRAY));
    if !tuple.positions.value.is_array() || !is_list && !is_array {
        return;
    }
    let construct = match site.node.get(Items) {
        _ if is_list => Construct::ListOfItems,
        Some(items) if items.is_object() => Construct::PrefixItemsBesideItems,
        _ => Construct::PrefixItems,
    };
    let fix = Fix::new(Effect::Reshapes, "Send it as an object with numbered keys", rewrite)
        .may_cost_if(Effect::Loosens, site.has_check_among(LEFT_TO_CODEC));
    report.add(tuple.positions.key_span, construct, Kind::Tuple).fix(is_array.then_some(fix));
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
        .map(|(index, schema)| Member::named(&wire::position_key(index), build::as_remainder(schema)))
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
    node.take(FOR_OBJECTS.union(CARRIED_OVER));
    rewriter.omit(node, LEFT_TO_CODEC);
    build::set_types(node, types.replacing(Types::ARRAY, Types::OBJECT));
    node.edit_members(|members| members.extend_from_slice(&build::closed_object(properties).members()[1..]));
    tell(node, "A list, with each item under the number of its position.");
    if !optional.is_empty() {
        tell(node, "Nulls at its end are left out.");
    }
    rewriter.record_reshape(node, origin, Shape::Tuple { required: optional.start });
}

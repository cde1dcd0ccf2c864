//! The intersection of several subschemas, keyword by keyword.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{Part, objects};
use crate::limits::MOST_COMBINATIONS;
use crate::schema::vocabulary::*;
use crate::schema::{Schema, Types, build, pattern};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Member, Node, Value, number};

/// Keywords that only mean something together.
const GROUPS: [Keywords; 5] = [CONDITIONAL, CONTAINMENT, ITEM_SCHEMAS, LITERALS, UNIONS];

/// The constraints that hold where all `parts` hold. `None` if no value can satisfy them.
pub(super) fn intersect(
    schema: &Schema<'_>,
    parts: &[Part],
    joins_patterns: bool,
    omitted: &mut Vec<Node>,
) -> Option<Vec<Member>> {
    let mut merged: Vec<Member> = Vec::new();
    let mut has_objects = false;
    for Part { node: part, is_set_aside } in parts {
        let mut done = Keywords::NONE;
        for member in part.members_in(CONSTRAINTS) {
            let keyword = member.keyword;
            if done.has(keyword) {
                continue;
            }
            if PROPERTY_SCHEMAS.with(Required).has(keyword) {
                if !std::mem::replace(&mut has_objects, true) {
                    merged.extend(objects::intersect(&Vec::from_iter(parts.iter().map(|part| &part.node)), omitted));
                }
                continue;
            }
            let group = GROUPS.into_iter().find(|group| group.has(keyword)).unwrap_or(Keywords::of(&[keyword]));
            done = done.union(group);
            let is_in_group = |member: &Member| group.has(member.keyword);
            let theirs = part.members_in(group).cloned();
            if *is_set_aside {
                omitted.push(Node::object(theirs));
                continue;
            }
            let Some(place) = merged.iter().position(is_in_group) else {
                merged.extend(theirs);
                continue;
            };
            let (ours, theirs) =
                (Node::object(merged.iter().filter(|ours| is_in_group(ours)).cloned()), Node::object(theirs));
            let both = match keyword {
                _ if ours == theirs => Some(theirs.clone()),
                Pattern if !joins_patterns => None,
                _ => combine(schema, keyword, &ours, &theirs),
            };
            match both {
                Some(both) if both.is_false() => return None,
                Some(both) => {
                    merged.retain(|member| !is_in_group(member));
                    merged.splice(place..place, both.members().iter().cloned());
                }
                None => omitted.push(theirs),
            }
        }
    }
    Some(merged)
}

/// One group of keywords that means both `ours` and `theirs`, if there is a rule for it.
fn combine(schema: &Schema<'_>, keyword: Keyword, ours: &Node, theirs: &Node) -> Option<Node> {
    let (first, second) = (&ours.members()[0], &theirs.members()[0]);
    let with_value = |value: Node| Some(Node::object([Member { value, ..first.clone() }]));
    let tighter = |wanted: Ordering| {
        let order = number::compare(second.value.as_number()?, first.value.as_number()?);
        Some(if order == wanted { theirs } else { ours }.clone())
    };
    match keyword {
        Type => match Types::declared(ours)? & Types::declared(theirs)? {
            common if common.is_empty() => Some(build::never()),
            common => with_value(common.to_node()),
        },
        Enum | Const => Some(common_values(ours, theirs)),
        Minimum | ExclusiveMinimum | MinLength | MinItems | MinProperties => tighter(Ordering::Greater),
        Maximum | ExclusiveMaximum | MaxLength | MaxItems | MaxProperties => tighter(Ordering::Less),
        MultipleOf => {
            let multiple = number::least_common_multiple(first.value.as_number()?, second.value.as_number()?)?;
            with_value(Value::Number(multiple.into()).into())
        }
        UniqueItems => Some(if first.value.is_true() { ours } else { theirs }.clone()),
        Pattern => with_value(pattern::both(first.value.as_str()?, second.value.as_str()?)?.as_str().into()),
        PropertyNames => with_value(build::all_of([&first.value, &second.value])),
        Items | AdditionalItems | PrefixItems => common_items(schema, ours, theirs),
        AnyOf | OneOf => {
            let combinations = first.value.elements().len() * second.value.elements().len();
            if ours.members().len() > 1 || combinations > MOST_COMBINATIONS {
                return None;
            }
            let narrowed =
                |branch: &Node| Node::object([build::pending_merge([branch.clone(), theirs.clone()])]).at(branch.span);
            with_value(Node::array(first.value.elements().iter().map(narrowed)))
        }
        _ => None,
    }
}

fn common_values(ours: &Node, theirs: &Node) -> Node {
    let lists: Vec<&Member> = ours.members().iter().chain(theirs.members()).collect();
    let values = |member: &'_ Member| -> Vec<Node> {
        if member.keyword == Const { vec![member.value.clone()] } else { member.value.elements().to_vec() }
    };
    let mut kept = Member::clone(lists.iter().find(|member| member.keyword == Const).unwrap_or(&lists[0]));
    let mut common = values(&kept);
    for list in lists {
        let allowed: FxHashSet<Node> = values(list).into_iter().collect();
        common.retain(|value| allowed.contains(value));
    }
    if common.is_empty() {
        return build::never();
    }
    if kept.keyword == Enum {
        kept.value.edit_elements(|elements| *elements = common);
    }
    Node::object([kept])
}

/// Two lists intersect item by item, as long as at most one of them is a tuple.
fn common_items(schema: &Schema<'_>, ours: &Node, theirs: &Node) -> Option<Node> {
    let (tuple, uniform) = if schema.tuple(theirs).is_some() { (theirs, ours) } else { (ours, theirs) };
    if schema.tuple(uniform).is_some() {
        return None;
    }
    let Some(each) = uniform.member(Items) else { return Some(tuple.clone()) };
    let narrow = |item: Option<&Node>| build::all_of(item.into_iter().chain([&each.value]));
    let Some(tuple) = schema.tuple(tuple) else {
        return Some(Node::object([Member { value: narrow(tuple.get(Items)), ..each.clone() }]));
    };
    let positions = Node::array(tuple.positions.value.elements().iter().map(|item| narrow(Some(item))));
    let rest_keyword = if tuple.positions.keyword == Items { AdditionalItems } else { Items };
    let rest = Member::new(rest_keyword, narrow(tuple.rest.map(|rest| &rest.value)));
    Some(Node::object([Member { value: positions, ..tuple.positions.clone() }, rest]))
}

//! Small schemas, and small changes to a schema, that several rewrites share.

use super::Types;
use super::vocabulary::{CONSTRAINTS, IN_PLACE, LITERALS};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Mark, Member, Node, Span};

pub fn typed(types: Types) -> Node {
    Node::object([Member::new(Type, types.to_node())])
}

pub fn any_value() -> Node {
    Node::object([])
}

/// A subschema for a new place. A map's `{}` or `false` had no finding of its own, so it loses its place in the
/// text: whatever fix moves it then rewrites it too, as it does every node that it makes.
pub fn as_remainder(schema: &Node) -> Node {
    if schema.is_false() {
        return schema.clone().at(Span::NOWHERE).marked(Mark::Never);
    }
    schema.clone().at(if is_unconstrained(schema) { Span::NOWHERE } else { schema.span })
}

pub fn reference(target: &str) -> Node {
    Node::object([Member::new(Ref, target)])
}

pub fn array_of(items: Node) -> Node {
    Node::object([Member::new(Type, "array"), Member::new(Items, items)])
}

pub fn closed_object(properties: impl IntoIterator<Item = Member>) -> Node {
    let properties = Node::object(properties);
    let required = Node::array(properties.members().iter().map(|property| Node::from(&*property.key)));
    Node::object([
        Member::new(Type, "object"),
        Member::new(Properties, properties),
        Member::new(Required, required),
        Member::new(AdditionalProperties, false),
    ])
}

/// A subschema that a rewrite found to have no valid value. The lowering moves it upward.
pub fn never() -> Node {
    Node::from(false).marked(Mark::Never)
}

pub fn is_never(node: &Node) -> bool {
    node.is_false() && node.mark == Mark::Never
}

/// Whether every value is valid.
pub fn is_unconstrained(node: &Node) -> bool {
    !node.is_false() && !node.keywords().has_any(CONSTRAINTS)
}

/// A subschema that holds where all of `schemas` hold, to be merged when the lowering gets there.
pub fn all_of<'a>(schemas: impl IntoIterator<Item = &'a Node>) -> Node {
    let mut schemas = schemas.into_iter().peekable();
    let first = schemas.next();
    if let Some(only) = first.filter(|first| schemas.peek().is_none() && first.is_object() && !first.has(AllOf)) {
        return only.clone();
    }
    let mut members: Vec<&Node> = Vec::new();
    for schema in first.into_iter().chain(schemas) {
        // Flattening keeps recursive schemas from nesting without end.
        for part in pending_parts(schema) {
            if !members.contains(&part) {
                members.push(part);
            }
        }
    }
    if members.iter().any(|member| member.is_false()) {
        return never();
    }
    let first = members.first().copied();
    members.retain(|member| !member.members().is_empty());
    match members[..] {
        [] => first.cloned().unwrap_or_else(any_value),
        [only] => only.clone(),
        [first, ..] => Node::object([pending_merge(members.into_iter().cloned())]).at(first.span),
    }
}

/// An `allOf` for a later rewrite to merge.
pub fn pending_merge(parts: impl IntoIterator<Item = Node>) -> Member {
    Member::new(AllOf, Node::array(parts).marked(Mark::PendingMerge))
}

pub fn is_pending_merge(node: &Node) -> bool {
    node.get(AllOf).is_some_and(|parts| parts.mark == Mark::PendingMerge)
}

/// The members of a subschema that is only a pending merge. Anything else is its own.
pub fn pending_parts(node: &Node) -> &[Node] {
    if node.members().len() == 1 && is_pending_merge(node) { node.list(AllOf) } else { std::slice::from_ref(node) }
}

/// Sets `type`, keeping the order of the names that stay.
pub fn set_types(node: &mut Node, types: Types) {
    if Types::declared(node) == Some(types) {
        return;
    }
    let wanted = types.to_node();
    match node.get_mut(Type) {
        Some(declared) if declared.is_array() && wanted.is_array() => declared.edit_elements(|names| {
            names.retain(|name| wanted.elements().contains(name));
            let missing = wanted.elements().iter().filter(|name| !names.contains(name));
            names.extend(missing.cloned().collect::<Vec<_>>());
            names.sort_by_key(|name| name.as_str() == Some("null"));
        }),
        Some(declared) => *declared = wanted,
        None => node.edit_members(|members| {
            let first_constraint = members.iter().position(|member| CONSTRAINTS.has(member.keyword));
            members.insert(first_constraint.unwrap_or(members.len()), Member::new(Type, wanted));
        }),
    }
}

/// Keeps only values of `types`, and only the keywords that are about them.
pub fn restrict_to(node: &mut Node, types: Types) {
    if types.is_empty() {
        *node = never();
        return;
    }
    set_types(node, types);
    node.take(types.idle_keywords());
    let fits = |value: &Node| types.contains(Types::of_value(value));
    if !node.list(Enum).iter().all(fits)
        && let Some(values) = node.get_mut(Enum)
    {
        values.edit_elements(|values| values.retain(fits));
    }
    if node.get(Enum).is_some_and(|values| values.is_array() && values.elements().is_empty())
        || !node.get(Const).is_none_or(fits)
    {
        *node = never();
    }
}

/// Turns a subschema with several types into an `anyOf` with one branch for each.
pub fn split_by_type(node: &mut Node, types: Types) {
    let constraints = Node::object(node.members_in(CONSTRAINTS).cloned());
    let branches = types.each().map(|(_, one)| {
        let mut branch = constraints.clone();
        restrict_to(&mut branch, one);
        if one == Types::NULL {
            branch.take(LITERALS);
        }
        branch
    });
    replace_constraints(node, Member::new(AnyOf, Node::array(branches)));
}

/// Puts `replacement` where the first constraint stood and removes the others.
pub fn replace_constraints(node: &mut Node, replacement: Member) {
    node.edit_members(|members| {
        let first = members.iter().position(|member| CONSTRAINTS.has(member.keyword));
        members.retain(|member| !CONSTRAINTS.has(member.keyword));
        members.insert(first.unwrap_or(members.len()), replacement);
    });
}

/// Points the subschema at a definition. Annotations may not stand beside `$ref`, so they get an
/// `anyOf` to stand beside.
pub fn replace_with_reference(node: &mut Node, reference: Member) {
    let is_annotated = node.members().iter().any(|member| !CONSTRAINTS.has(member.keyword));
    let replacement =
        if is_annotated { Member::new(AnyOf, Node::array([Node::object([reference])])) } else { reference };
    replace_constraints(node, replacement);
}

/// Lets null through as well, in the least intrusive spelling.
pub fn allow_null(node: &mut Node) {
    let may_exclude_null = if node.list(Enum).iter().any(Node::is_null) { IN_PLACE } else { IN_PLACE.union(LITERALS) };
    if node.is_false() {
        *node = typed(Types::NULL);
    } else if let Some(types) = Types::declared(node).filter(|_| !node.keywords().has_any(may_exclude_null)) {
        set_types(node, types | Types::NULL);
    } else {
        add_alternative(node, typed(Types::NULL));
    }
}

/// Lets the values of `alternative` through as well.
pub fn add_alternative(node: &mut Node, alternative: Node) {
    if !node.keywords().has_any(CONSTRAINTS.without(AnyOf))
        && let Some(branches) = node.get_mut(AnyOf)
    {
        if !branches.elements().contains(&alternative) {
            branches.edit_elements(|branches| branches.push(alternative));
        }
        return;
    }
    // `{title, type}` becomes `{title, anyOf: [{type}, alternative]}`. The branch is the old node, with its place and
    // its steps, and what stands around it is new.
    let mut branch = node.clone();
    branch.edit_members(|members| members.retain(|member| CONSTRAINTS.has(member.keyword)));
    replace_constraints(node, Member::new(AnyOf, Node::array([branch, alternative])));
    *node = node.value.clone().into();
}

pub fn declare(object: &mut Node, properties: impl IntoIterator<Item = Member>) {
    let mut table = object.get(Properties).cloned().unwrap_or_else(any_value);
    table.edit_members(|members| members.extend(properties));
    object.set_after(Keywords::of(&[Type]), Properties, table);
}

pub fn require<'a>(object: &mut Node, names: impl IntoIterator<Item = &'a str>) {
    let mut required = object.get(Required).cloned().unwrap_or_else(|| Node::array([]));
    required.edit_elements(|list| list.extend(names.into_iter().map(Node::from)));
    // Draft 4 does not allow an empty list.
    if !required.elements().is_empty() {
        object.set_after(Keywords::of(&[Properties]), Required, required);
    }
}

pub fn close(object: &mut Node) {
    if !object.has(Properties) {
        declare(object, []);
    }
    object.set_after(Keywords::of(&[Properties, Required]), AdditionalProperties, false);
}

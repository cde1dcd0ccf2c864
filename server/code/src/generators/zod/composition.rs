//! Unions and intersections.

use indexmap::{IndexMap, IndexSet};
use schema_lsp_core::syntax::Keyword::{AdditionalProperties, AllOf, AnyOf, OneOf, Properties, Required, Type};
use schema_lsp_core::syntax::{Member, Node};

use super::model::{Exclusion, Schema, Zod};
use super::{Generator, ZOD};
use crate::generators::{object, put};
use crate::project::Version;

impl<'a> Generator<'_, '_, 'a> {
    pub(super) fn union(&mut self, options: &[Schema<'a>], exclusion: Exclusion, schema: &Zod<'a>) -> Node {
        let branches = options.iter().map(|option| self.node(option)).collect();
        let is_exclusive = match exclusion {
            Exclusion::None => false,
            Exclusion::Xor => self.options.plain_for.is_none(),
            Exclusion::ByTag => {
                !schema.is_third_version && !self.options.tags_as_any_of && self.reader.has(ZOD, Version(4, 1, 13))
            }
        };
        if is_exclusive { object([("oneOf", Node::array(branches))]) } else { any_of(branches) }
    }

    pub(super) fn intersection(&mut self, left: &Schema<'a>, right: &Schema<'a>, schema: &Zod<'a>) -> Node {
        let flattened = |node: Node| {
            if node.members().len() == 1 && node.has(AllOf) { node.list(AllOf).to_vec() } else { vec![node] }
        };
        let mut parts = [flattened(self.node(left)), flattened(self.node(right))].concat();
        if let Some(unread) = parts.iter().find(|part| self.reader.is_stand_in(part)) {
            return unread.clone();
        }
        // `openai` leaves out repeats, and `z.any()` beside an object.
        if self.options.tags_as_any_of && !schema.is_third_version {
            parts.dedup();
            if parts.iter().any(|part| part.has(Properties)) {
                parts.retain(|part| !part.members().is_empty());
            }
            if let [only] = &parts[..] {
                return only.clone();
            }
        }
        if let Some(merged) = self.options.plain_for.and_then(|_| merged(&parts)) {
            return merged;
        }
        if schema.is_third_version {
            parts
                .iter_mut()
                .filter(|part| part.get(AdditionalProperties).is_some_and(Node::is_false))
                .for_each(|part| drop(part.remove(AdditionalProperties)));
        } else if let Some(merged) = merged_with_union(&parts)
            .filter(|_| self.options.merges_intersections && self.reader.has(ZOD, Version(4, 5, 0)))
        {
            return merged;
        }
        object([("allOf", Node::array(parts))])
    }
}

/// Branches that are only a type become a list of types.
pub(super) fn any_of(branches: Vec<Node>) -> Node {
    let types_of = |branch: &Node| {
        let kind = branch.get(Type).filter(|_| branch.members().len() == 1)?;
        Some(
            kind.as_str()
                .into_iter()
                .chain(kind.elements().iter().filter_map(Node::as_str))
                .map(str::to_owned)
                .collect::<Vec<_>>(),
        )
    };
    match branches
        .iter()
        .map(types_of)
        .collect::<Option<Vec<_>>>()
        .map(|lists| lists.concat().into_iter().collect::<IndexSet<_>>())
    {
        Some(types) if types.len() == 1 => object([("type", types[0].as_str().into())]),
        Some(types) if !types.is_empty() => {
            object([("type", Node::array(types.iter().map(|kind| kind.as_str().into())))])
        }
        _ => object([("anyOf", Node::array(branches))]),
    }
}

/// Objects beside one union go into each of its branches.
fn merged_with_union(parts: &[Node]) -> Option<Node> {
    let Some(index) = parts.iter().position(|part| part.has(AnyOf) || part.has(OneOf)) else { return merged(parts) };
    let ([union], others) = (parts[index].members(), [&parts[..index], &parts[index + 1..]].concat()) else {
        return None;
    };
    let branches =
        union.value.elements().iter().map(|branch| merged(&[&others[..], std::slice::from_ref(branch)].concat()));
    Some(object([(&union.key, Node::array(branches.collect::<Option<Vec<_>>>()?))]))
}

/// One object for several that say nothing but their properties.
fn merged(objects: &[Node]) -> Option<Node> {
    let is_plain = |it: &Node| {
        it.text(Type) == Some("object")
            && it
                .members()
                .iter()
                .all(|member| matches!(member.keyword, Type | Properties | Required | AdditionalProperties))
    };
    if !objects.iter().all(is_plain) {
        return None;
    }
    let others_of = |it: &Node| it.get(AdditionalProperties).filter(|others| !others.members().is_empty()).cloned();
    let mut properties = IndexMap::new();
    for property in objects.iter().flat_map(|it| it.table(Properties)) {
        properties.entry(&property.key).or_insert_with(|| {
            let mut parts: Vec<Node> = objects
                .iter()
                .filter_map(|it| it.get(Properties)?.field(&property.key).cloned().or_else(|| others_of(it)))
                .collect();
            parts.dedup();
            let value = if parts.len() == 1 {
                parts.remove(0)
            } else {
                merged(&parts).unwrap_or_else(|| object([("allOf", Node::array(parts))]))
            };
            Member { value, ..property.clone() }
        });
    }
    let required: IndexSet<&str> = objects.iter().flat_map(|it| it.list(Required)).filter_map(Node::as_str).collect();
    let mut node = object([
        ("type", "object".into()),
        ("properties", Node::object(properties.into_values())),
        ("required", Node::array(required.into_iter().map(Node::from))),
    ]);
    if objects.iter().all(|it| it.get(AdditionalProperties).is_some_and(Node::is_false)) {
        put(&mut node, "additionalProperties", false);
    } else if let Some(others) = objects.iter().find_map(others_of) {
        put(&mut node, "additionalProperties", others);
    }
    Some(node)
}

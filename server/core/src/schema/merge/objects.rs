//! The intersection of object descriptions. Each key is held to what every part says about it, so
//! a closed part still forbids the properties of its siblings.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Part;
use crate::schema::vocabulary::{IN_PLACE, UNEVALUATED};
use crate::schema::{build, shape};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Member, Node};

/// Each key's first entry, and the other schemas that apply to it. Most have none.
type Table<'n> = IndexMap<&'n str, (&'n Member, Vec<&'n Node>), FxBuildHasher>;

pub(super) fn intersect(parts: &[&Node], omitted: &mut Vec<Node>) -> Vec<Member> {
    let mut properties = gather(parts, Properties);
    let mut patterns = gather(parts, PatternProperties);
    for part in parts.iter().filter(|part| part.has(AdditionalProperties) || part.has(PatternProperties)) {
        let is_declared = shape::name_set(shape::declared_names(part));
        for (name, (_, schemas)) in properties.iter_mut().filter(|(name, _)| !is_declared(name)) {
            schemas.extend(shape::governing(part, name));
        }
        let Some(additional) = part.member(AdditionalProperties).filter(|rest| !build::is_unconstrained(&rest.value))
        else {
            continue;
        };
        match part.member(PatternProperties) {
            None => patterns.values_mut().for_each(|(_, schemas)| schemas.push(&additional.value)),
            // Which keys of another part's pattern also match this part's cannot be written down.
            Some(own) if own.value.members().len() < patterns.len() => omitted.push(Node::object([additional.clone()])),
            Some(_) => {}
        }
    }
    let additional: Vec<&Node> = parts.iter().filter_map(|part| part.get(AdditionalProperties)).collect();
    let closed = additional.iter().find(|schema| schema.is_false()).map(|&closed| closed.clone());
    let forbids =
        |(first, others): &(&Member, Vec<&Node>)| first.value.is_false() || others.iter().any(|it| it.is_false());
    if closed.is_some() && patterns.values().all(forbids) {
        patterns.clear();
    }
    let required: IndexSet<&Node, FxBuildHasher> = parts.iter().flat_map(|part| part.list(Required)).collect();

    let values = [
        (Properties, Some(merged_table(properties))),
        (Required, Some(Node::array(required.into_iter().cloned()))),
        (PatternProperties, Some(patterns).filter(|patterns| !patterns.is_empty()).map(merged_table)),
        (AdditionalProperties, closed.or_else(|| Some(build::all_of(additional)))),
    ];
    let member = |(keyword, value): (Keyword, Option<Node>)| {
        let (first, value) = (parts.iter().find_map(|part| part.member(keyword))?, value?);
        // A list or table keeps the place of the first one, and with it that one's comments.
        let span = if keyword == AdditionalProperties { value.span } else { first.value.span };
        Some(Member { value: value.at(span), ..first.clone() })
    };
    values.into_iter().filter_map(member).collect()
}

fn gather<'n>(parts: &[&'n Node], keyword: Keyword) -> Table<'n> {
    let entries = parts.iter().map(|part| part.table(keyword).len()).sum();
    let mut table = Table::with_capacity_and_hasher(entries, FxBuildHasher);
    for entry in parts.iter().flat_map(|part| part.table(keyword)) {
        table.entry(&entry.key).and_modify(|(_, others)| others.push(&entry.value)).or_insert((entry, Vec::new()));
    }
    table
}

fn merged_table(table: Table<'_>) -> Node {
    Node::object(table.into_values().map(|(first, others)| Member {
        key: first.key.clone(),
        value: build::all_of(std::iter::once(&first.value).chain(others)),
        ..*first
    }))
}

/// `unevaluatedProperties` sees only its own subschema, so in a part it cannot move to the host.
/// With nothing else applied there, it means `additionalProperties`. Otherwise it is set aside.
pub(super) fn settle_unevaluated(part: &mut Node, has_nested_parts: bool, parts: &mut Vec<Part>) {
    let is_alone = !has_nested_parts && !part.keywords().has_any(IN_PLACE);
    for member in part.take(UNEVALUATED) {
        if member.keyword == UnevaluatedItems || !is_alone {
            parts.push(Part { node: Node::object([member]), is_set_aside: true });
        } else if !part.has(AdditionalProperties) {
            part.push(member.renamed(AdditionalProperties));
        }
    }
}

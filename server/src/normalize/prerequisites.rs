//! What else must be fixed for one chosen fix to keep the schema's meaning.

use rustc_hash::FxHashSet;

use super::Selection;
use crate::rules::{self, Effect, Finding, Fix};
use crate::schema::vocabulary::{DEFINITIONS, ITEM_SCHEMAS, PROPERTY_SCHEMAS};
use crate::schema::{Schema, build, shape, walk};
use crate::syntax::Keyword::Properties;
use crate::syntax::{Keywords, Node, Span, pointer};

/// How many descriptions of one value are compared.
const MOST_JUDGES: usize = 128;

/// Closing or reshaping one of several descriptions of a value would break the others, so a chosen
/// fix of that kind brings along the merges that join them. `None` if the selection needs nothing.
pub(super) fn with_prerequisites(
    schema: &Schema<'_>,
    findings: &[Finding],
    selection: &Selection,
) -> Option<Selection> {
    let Selection::Only(chosen) = selection else { return None };
    let is_risky = |finding: &&Finding| {
        let changes_shape =
            |fix: &Fix| matches!(fix.effect, Effect::Narrows | Effect::Reshapes) || rules::may_reshape(finding.rule);
        selection.fix_for(finding).is_some_and(|fix| !fix.is_safe() && changes_shape(fix))
    };
    let sites: FxHashSet<Span> = findings.iter().filter(is_risky).map(|finding| finding.site).collect();
    let mut hosts = Vec::new();
    for root in std::iter::once(&schema.root).chain(schema.references.outlying()).filter(|_| !sites.is_empty()) {
        walk::each_node(root, &mut |node| hosts.extend(joins(schema, node, &sites).then_some(node)));
    }
    let joined = hosts.iter().map(|host| host.span).collect();

    let mut chosen = chosen.clone();
    for finding in findings {
        let host = || pointer::node_at(&schema.root, finding.site);
        if rules::merges(finding.rule) && selection.fix_for(finding).is_some() {
            hosts.extend(host());
        } else if *finding.rule == rules::MAP_OBJECT && host().is_some_and(|map| patterns_reach(schema, map, &sites)) {
            chosen.insert((finding.rule.code, finding.at));
        }
    }
    let mut inside: Vec<Span> = Vec::new();
    for host in hosts {
        if !inside.iter().any(|part| part.contains(host.span)) {
            inside.extend(copy_cycle(schema, host));
        }
    }
    Some(Selection::WithMerges { chosen, joined, inside })
}

/// Whether one of the sites is in the subschema, or in a definition that it uses.
fn leads_to_any(schema: &Schema<'_>, node: &Node, sites: &FxHashSet<Span>) -> bool {
    let holds_any = |node: &Node| sites.iter().any(|&site| node.span.contains(site));
    holds_any(node) || schema.reachable_from(vec![node]).into_iter().any(holds_any)
}

/// The subschemas that describe the value at `host`, if there is anything to merge there.
fn parts_of<'n>(schema: &'n Schema<'_>, host: &'n Node) -> Vec<&'n Node> {
    let mut parts = if schema.has_several_parts(host) { schema.conjuncts(host) } else { Vec::new() };
    let mut seen = FxHashSet::default();
    for index in 0..MOST_JUDGES {
        let Some(part) = parts.get(index) else { break };
        let nested = shape::branches(part).iter().flat_map(|branch| schema.conjuncts(branch));
        parts.extend(nested.filter(|nested| seen.insert(nested.span)).collect::<Vec<_>>());
    }
    parts
}

/// Whether merging at `host` joins one of the sites with another description of the same value.
fn joins(schema: &Schema<'_>, host: &Node, sites: &FxHashSet<Span>) -> bool {
    let parts = parts_of(schema, host);
    parts.iter().enumerate().any(|(index, part)| {
        let mut is_joined = sites.contains(&part.span);
        walk::each_child(part, |slot, child| {
            let is_also_judged = || parts.iter().enumerate().any(|(other, part)| other != index && judges(part, slot));
            is_joined = is_joined || is_also_judged() && leads_to_any(schema, child, sites);
        });
        is_joined
    })
}

/// Whether `part` says something about the values that another part's child in `slot` describes.
fn judges(part: &Node, slot: walk::Slot<'_>) -> bool {
    match slot.name.filter(|_| slot.keyword == Properties) {
        Some(name) => {
            shape::declared_names(part).any(|own| own == &**name)
                || shape::governing(part, name).iter().any(|rest| !rest.is_false() && !build::is_unconstrained(rest))
        }
        None => {
            let is_rival = |group: Keywords| group.has(slot.keyword) && part.keywords().has_any(group);
            is_rival(PROPERTY_SCHEMAS) || is_rival(ITEM_SCHEMAS)
        }
    }
}

/// Whether a declared property and a pattern judge one value, and either is about to change.
fn patterns_reach(schema: &Schema<'_>, object: &Node, sites: &FxHashSet<Span>) -> bool {
    let changes = |node: &Node| leads_to_any(schema, node, sites);
    object.table(Properties).iter().any(|property| {
        shape::matching_patterns(object, &property.key)
            .any(|pattern| sites.contains(&object.span) || changes(&property.value) || changes(pattern))
    })
}

/// The subschemas that merging at `host` copies, and that their merges copy in turn, if `host`
/// stands in one of them.
fn copy_cycle(schema: &Schema<'_>, host: &Node) -> Vec<Span> {
    let copied = |host: &Node| -> Vec<Node> {
        parts_of(schema, host).into_iter().filter(|part| !host.span.contains(part.span)).cloned().collect()
    };
    let (mut seen, mut is_cycle) = (FxHashSet::default(), false);
    let mut pending = copied(host);
    while let Some(mut part) = pending.pop() {
        if seen.insert(part.span) {
            part.take(DEFINITIONS);
            walk::each_node(&part, &mut |node| {
                is_cycle |= node.span == host.span;
                pending.extend(copied(node));
            });
        }
    }
    seen.into_iter().filter(|_| is_cycle).collect()
}

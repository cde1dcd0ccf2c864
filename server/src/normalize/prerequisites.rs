//! What else must be fixed for one chosen fix to keep the schema's meaning.

use rustc_hash::FxHashSet;

use super::Selection;
use crate::rules::{self, Effect, Finding, Fix};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS};
use crate::schema::{Schema, shape, walk};
use crate::syntax::Keyword::{AllOf, Properties, Ref};
use crate::syntax::{Keywords, Member, Node, Span, pointer};

const NAMING: Keywords = Keywords::of(&[Ref, AllOf]);

/// Closing or reshaping one of several descriptions of a value would break the others, so a chosen
/// fix of that kind brings along the merges that join them. `None` if the selection needs nothing.
pub(super) fn with_prerequisites(
    schema: &Schema<'_>,
    findings: &[Finding],
    selection: &Selection,
) -> Option<Selection> {
    let Selection::Only(chosen) = selection else { return None };
    // An unsafe merge can find that nothing is valid, which reshapes what stands around it.
    let is_risky = |finding: &&Finding| {
        let changes_shape =
            |fix: &Fix| matches!(fix.effect, Effect::Narrows | Effect::Reshapes) || rules::merges(finding.rule);
        selection.fix_for(finding).is_some_and(|fix| !fix.is_safe() && changes_shape(fix))
    };
    let sites: FxHashSet<Span> = findings.iter().filter(is_risky).map(|finding| finding.site).collect();
    let (mut chosen, mut inside) = (chosen.clone(), Vec::new());
    for finding in findings.iter().filter(|finding| rules::merges(finding.rule) || *finding.rule == rules::MAP_OBJECT) {
        let Some(host) = pointer::node_at(&schema.root, finding.site) else { continue };
        let is_merge = rules::merges(finding.rule);
        let is_needed = !sites.is_empty()
            && if is_merge { joins(schema, host, &sites) } else { patterns_reach(schema, host, &sites) };
        if is_needed || selection.fix_for(finding).is_some() {
            chosen.insert((finding.rule.code, finding.at));
            if is_merge && !inside.iter().any(|part: &Span| part.contains(host.span)) {
                inside.extend(copy_cycle(schema, host));
            }
        }
    }
    Some(if inside.is_empty() { Selection::Only(chosen) } else { Selection::WithMerges { chosen, inside } })
}

/// Whether one of the sites is in the subschema, or in a definition that it uses.
fn leads_to_any(schema: &Schema<'_>, node: &Node, sites: &FxHashSet<Span>) -> bool {
    let holds_any = |node: &Node| sites.iter().any(|&site| node.span.contains(site));
    holds_any(node) || schema.reachable_from(vec![node]).into_iter().any(holds_any)
}

fn parts_of<'n>(schema: &'n Schema<'_>, host: &'n Node) -> Vec<&'n Node> {
    let mut parts = schema.conjuncts(host);
    if shape::is_tangled_union(host) {
        parts.extend(shape::branches(host).iter().flat_map(|branch| schema.conjuncts(branch)));
    }
    parts
}

/// Whether merging at `host` joins one of the sites with another description of the same value.
fn joins(schema: &Schema<'_>, host: &Node, sites: &FxHashSet<Span>) -> bool {
    let parts = parts_of(schema, host);
    let is_declared_twice =
        |name: &str| parts.iter().filter(|part| shape::declared_names(part).any(|own| own == name)).count() > 1;
    let is_joined =
        |property: &Member| is_declared_twice(&property.key) && leads_to_any(schema, &property.value, sites);
    !schema.is_plain_reference(host)
        && parts.iter().any(|part| sites.contains(&part.span) || part.table(Properties).iter().any(is_joined))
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
        let parts = if schema.is_plain_reference(host) { Vec::new() } else { parts_of(schema, host) };
        parts.into_iter().filter(|part| !host.span.contains(part.span)).cloned().collect()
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

impl Schema<'_> {
    /// Whether the subschema is only another name for a target, so that nothing is merged there.
    fn is_plain_reference(&self, node: &Node) -> bool {
        self.conjuncts(node).iter().filter(|part| part.keywords().has_any(CONSTRAINTS.except(NAMING))).count() <= 1
            && !shape::is_tangled_union(node)
    }
}

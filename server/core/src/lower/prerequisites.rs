//! What else must be fixed for one chosen fix to keep the schema's meaning.

use rustc_hash::FxHashSet;

use super::selection::{Chosen, Selection};
use crate::rules::{self, Finding};
use crate::schema::judges::Joined;
use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::{Schema, walk};

use crate::syntax::{Node, Span, pointer};

/// Closing or reshaping one of several descriptions of a value would break the others, so a chosen
/// fix of that kind brings along the merges that join them. `None` if the selection needs nothing.
pub(super) fn with_prerequisites(
    schema: &Schema<'_>,
    findings: &[Finding],
    selection: &Selection,
) -> Option<Selection> {
    let Selection::Only(chosen) = selection else { return None };
    let is_risky = |finding: &&Finding| selection.fix_for(finding).is_some() && finding.may_need_merges();
    let sites: FxHashSet<Span> = findings.iter().filter(is_risky).map(|finding| finding.site).collect();
    let mut hosts = Vec::new();
    for root in std::iter::once(&schema.root).chain(schema.references.outlying()).filter(|_| !sites.is_empty()) {
        walk::each_node(root, &mut |node| {
            hosts.extend(joins_any(schema, &sites, |it| it.add_merge(schema, node)).then_some(node))
        });
    }
    let joined = hosts.iter().map(|host| host.span).collect();

    let mut chosen = chosen.findings.clone();
    for finding in findings {
        let host = || pointer::node_at(&schema.root, finding.site);
        if rules::merges(finding.rule) && selection.fix_for(finding).is_some() {
            hosts.extend(host());
        } else if *finding.rule == rules::MAP_OBJECT
            && host().is_some_and(|map| joins_any(schema, &sites, |it| it.add_patterns(map)))
        {
            chosen.insert(finding.key());
        }
    }
    let mut copy_cycles: Vec<Span> = Vec::new();
    for host in hosts {
        if !copy_cycles.iter().any(|part| part.contains(host.span)) {
            copy_cycles.extend(copy_cycle(schema, host));
        }
    }
    Some(Selection::Only(Chosen { findings: chosen, joined, copy_cycles }))
}

/// Whether one of the sites is among what `add` joins.
fn joins_any<'n>(schema: &'n Schema<'_>, sites: &FxHashSet<Span>, add: impl FnOnce(&mut Joined<'n>)) -> bool {
    let mut joined = Joined::default();
    add(&mut joined);
    !joined.is_empty() && sites.iter().copied().any(joined.into_test(schema))
}

/// The subschemas that merging at `host` copies, and that their merges copy in turn, if `host`
/// stands in one of them.
fn copy_cycle(schema: &Schema<'_>, host: &Node) -> Vec<Span> {
    let copied = |host: &Node| -> Vec<Node> {
        schema.parts_of(host).parts.into_iter().filter(|part| !host.span.contains(part.span)).cloned().collect()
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

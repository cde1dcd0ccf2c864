//! Selected fixes, as edits of the text.

use rustc_hash::FxHashSet;

use super::{Residual, Selection, normalize, outcome};
use crate::profile::Profile;
use crate::rules::{self, Action, Effect, Finding};
use crate::schema::envelope::{Contents, Found};
use crate::schema::{Schema, shape};
use crate::syntax::Keyword::Properties;
use crate::syntax::{Document, Edit, Member, Node, Span, edits, pointer};

/// An exact merge can leave a definition with one judge, which makes more fixes safe.
const MOST_SAFE_ROUNDS: usize = 8;

#[derive(Default)]
pub struct Fixed {
    pub edits: Vec<Edit>,
    /// The checks that the text no longer holds.
    pub dropped: Vec<Residual>,
}

/// Applies the selection to the schemas that `may_change` allows. `findings` are the document's.
pub fn fix_document(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    findings: &[Finding],
    selection: &Selection,
    may_change: impl Fn(&Found<'_>) -> bool,
) -> Fixed {
    let original = &document.main.root;
    let (mut root, mut dropped) = (original.clone(), Vec::new());
    let mut is_any_allowed = false;
    for found in contents.schemas().iter().filter(|found| may_change(found)) {
        is_any_allowed = true;
        let own = rules::within(findings, found.root.span);
        if !own.iter().any(|finding| selection.fix_for(finding).is_some()) {
            continue;
        }
        let mut schema = Schema::new(document, found.root.clone(), found.purpose(), profile);
        let widened = with_prerequisites(&schema, own, selection);
        let selection = widened.as_ref().unwrap_or(selection);
        for _ in 0..MOST_SAFE_ROUNDS {
            // A schema that nothing can satisfy is left for its author to mend.
            let Ok(normalized) = normalize(&schema, found.mode(), selection) else { break };
            let mut residuals =
                outcome::residuals(&normalized.plan, &normalized.root, || schema.with_root(Node::null()));
            dropped.append(&mut residuals);
            let is_settled = !matches!(selection, Selection::Safe { .. }) || normalized.root == schema.root;
            replace_schema(&mut root, &found.pointer(original), normalized.root.clone());
            if is_settled {
                break;
            }
            let mut next = normalized.root;
            crate::schema::walk::each_node_mut(&mut next, &mut |node| node.tag = 0);
            schema = schema.with_root(next);
        }
    }
    if is_any_allowed {
        fix_envelopes(&mut root, original, contents, profile, selection);
    }
    Fixed { edits: edits(&document.main, &root), dropped }
}

pub(super) fn replace_schema(root: &mut Node, at: &str, schema: Node) {
    if let Some(slot) = pointer::get_mut(root, at) {
        *slot = schema;
    }
}

pub(super) fn fix_envelopes(
    root: &mut Node,
    original: &Node,
    contents: &Contents<'_>,
    profile: &Profile,
    selection: &Selection,
) {
    let mut findings = Vec::new();
    rules::envelope::check(contents, profile, &mut findings);
    for finding in &findings {
        if let Some(Action::Envelope(change)) = selection.fix_for(finding).map(|fix| fix.action) {
            pointer::get_mut(root, &pointer::to(original, finding.site)).into_iter().for_each(change);
        }
    }
}

/// Closing or reshaping one of several descriptions of a value would break the others, so a chosen
/// fix of that kind brings along the merges that join them.
fn with_prerequisites(schema: &Schema<'_>, findings: &[Finding], selection: &Selection) -> Option<Selection> {
    let Selection::Only(chosen) = selection else { return None };
    let is_risky = |finding: &&Finding| {
        selection
            .fix_for(finding)
            .is_some_and(|fix| !fix.is_safe() && matches!(fix.effect, Effect::Narrows | Effect::Reshapes))
    };
    let sites: FxHashSet<Span> = findings.iter().filter(is_risky).map(|finding| finding.site).collect();
    if sites.is_empty() {
        return None;
    }
    let joins_a_site = |merge: &&Finding| {
        let Some(host) = pointer::node_at(&schema.root, merge.site) else { return false };
        if *merge.rule == rules::MAP_OBJECT {
    let is_matched = |property: &&Member| shape::matching_patterns(host, &property.key).next().is_some();
    let is_touched = |property: &Member| sites.iter().any(|&site| site == host.span || property.value.span.contains(site));
    return host.table(Properties).iter().filter(is_matched).any(is_touched);
}
let mut parts = schema.conjuncts(host);
        if shape::is_tangled_union(host) {
            parts.extend(shape::branches(host).iter().flat_map(|branch| schema.conjuncts(branch)));
        }
        let is_declared_twice =
            |name: &str| parts.iter().filter(|part| shape::declared_names(part).any(|own| own == name)).count() > 1;
        parts.len() > 1
            && parts.iter().any(|part| {
                let holds_a_site = |value: &Node| sites.iter().any(|&site| value.span.contains(site));
                sites.contains(&part.span)
                    || part
                        .table(Properties)
                        .iter()
                        .any(|property| holds_a_site(&property.value) && is_declared_twice(&property.key))
            })
    };
    let merges = findings.iter().filter(|finding| rules::merges(finding.rule)).filter(joins_a_site);
    Some(Selection::Only(chosen.iter().copied().chain(Selection::keys(merges)).collect()))
}

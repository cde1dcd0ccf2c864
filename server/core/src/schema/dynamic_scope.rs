//! Where `$dynamicRef` and `$recursiveRef` lead, which depends on the resources passed on the way to them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scopes;
use super::vocabulary::{DEFINITIONS, REFERENCES};
use super::walk;
use crate::limits::MOST_DYNAMIC_SCOPES;
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, NodeId, Quoted, Span};

/// `$recursiveAnchor` works as a `$dynamicAnchor` with this name, which no real one can have.
pub(super) const RECURSIVE: &str = "";

/// The outermost anchor of each name.
type Bindings<'n> = BTreeMap<&'n str, &'n Node>;

/// The target of each dynamic reference that the root leads to. Fails if one has several, since a `$ref` cannot.
pub(super) fn bind<'n>(scopes: &mut Scopes<'n>, root: &'n Node) -> Result<FxHashMap<Span, &'n Node>, String> {
    let mut declarations: FxHashMap<&str, usize> = FxHashMap::default();
    for &(name, _) in scopes.dynamic_anchors.values().flatten() {
        *declarations.entry(name).or_default() += 1;
    }
    declarations.retain(|_, count| *count > 1);
    let mut targets: FxHashMap<Span, &Node> = FxHashMap::default();
    if declarations.is_empty() {
        return Ok(targets);
    }

    let mut known: IndexMap<Vec<(&str, NodeId)>, Bindings<'n>> = IndexMap::from([Default::default()]);
    let (mut visited, mut pending) = (FxHashSet::default(), vec![(root, 0)]);
    while let Some((node, outer)) = pending.pop() {
        let mut bindings = known[outer].clone();
        for &(name, anchor) in scopes.dynamic_anchors_around(node) {
            if declarations.contains_key(name) {
                bindings.entry(name).or_insert(anchor);
            }
        }
        let key = bindings.iter().map(|(&name, anchor)| (name, anchor.id())).collect();
        let (scope, _) = known.insert_full(key, bindings);
        if scope == MOST_DYNAMIC_SCOPES {
            return Err(format!(
                "what its dynamic anchors mean depends on the way to them, and there are more than {MOST_DYNAMIC_SCOPES} ways"
            ));
        }
        if !visited.insert((node.id(), scope)) {
            continue;
        }
        for member in node.members_in(REFERENCES) {
            let Ok(written) = scopes.locate(node, &member.value) else { continue };
            let bound = anchor_name(member, written).and_then(|name| known[scope].get(name));
            let target = bound.copied().unwrap_or(written);
            if member.keyword != Ref && targets.insert(member.value.span, target).is_some_and(|it| !it.is(target)) {
                return Err(format!(
                    "the target of `{}` {} depends on the way to it: write a copy with a plain `$ref` for each use",
                    member.key,
                    Quoted(member.value.as_str().unwrap_or_default())
                ));
            }
            pending.push((target, scope));
        }
        walk::each_child(node, |slot, child| {
            if !DEFINITIONS.has(slot.keyword) {
                pending.push((child, scope));
            }
        });
    }
    Ok(targets)
}

/// A reference is dynamic only if it names a dynamic anchor in the first place.
fn anchor_name<'n>(reference: &Member, written: &'n Node) -> Option<&'n str> {
    match reference.keyword {
        DynamicRef => {
            let (_, fragment) = reference.value.as_str()?.split_once('#')?;
            written.text(DynamicAnchor).filter(|&name| name == fragment)
        }
        RecursiveRef => written.get(RecursiveAnchor).is_some_and(Node::is_true).then_some(RECURSIVE),
        _ => None,
    }
}

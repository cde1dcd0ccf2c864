//! References that the validator cannot follow as they are written.

use rustc_hash::FxHashSet;

use crate::limits::{LONGEST_CHAIN, MOST_LOOPING_BRANCHES};
use crate::schema::usage::{self, Bodies};
use crate::schema::vocabulary::{CONSTRAINTS, IN_PLACE, UNIONS};
use crate::schema::{build, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node};

pub(super) fn refuse_long_chains(root: &Node) -> Result<(), String> {
    if Bodies::of(root).depths().into_iter().flatten().any(|depth| depth > LONGEST_CHAIN) {
        return Err(format!("its references form a chain of more than {LONGEST_CHAIN}, which is the limit"));
    }
    Ok(())
}

/// At least as many subschemas as can hand one value on to each other, by references, unions and the like.
pub(super) fn longest_chain_in_place(bodies: &Bodies<'_>) -> usize {
    let count = bodies.nodes.len();
    let (mut users, mut unsettled) = (vec![Vec::new(); count], vec![0_usize; count]);
    let (mut heights, mut longest_lead) = (Vec::with_capacity(count), 0);
    for (index, body) in bodies.nodes.iter().enumerate() {
        heights.push(height_in_place(body, &mut longest_lead, &mut |reference| {
            if let Some(target) = bodies.target(reference) {
                users[target].push(index);
                unsettled[index] += 1;
            }
        }));
    }
    let (mut beyond, mut longest) = (vec![0; count], 0);
    let mut settled: Vec<usize> = (0..count).filter(|&index| unsettled[index] == 0).collect();
    while let Some(index) = settled.pop() {
        let length = heights[index] + beyond[index];
        longest = longest.max(length);
        for &user in &users[index] {
            beyond[user] = beyond[user].max(length);
            unsettled[user] -= 1;
            settled.extend((unsettled[user] == 0).then_some(user));
        }
    }
    // The validator goes round a loop once.
    let in_loops: usize = (0..count).filter(|&index| unsettled[index] > 0).map(|index| heights[index]).sum();
    longest_lead + in_loops + longest
}

/// Offers the references that get the same value as `node`. `longest_lead` becomes the greatest height of a
/// subschema for some part of that value.
fn height_in_place(node: &Node, longest_lead: &mut usize, offer: &mut dyn FnMut(&Node)) -> usize {
    if let Some(reference) = node.get(Ref) {
        offer(reference);
    }
    let mut height = 0;
    walk::each_child(node, |slot, child| {
        if IN_PLACE.has(slot.keyword) {
            height = height.max(height_in_place(child, longest_lead, offer));
        } else {
            let lead = height_in_place(child, longest_lead, &mut |_| {});
            *longest_lead = lead.max(*longest_lead);
        }
    });
    height + 1
}

/// A branch that leads back to its own union allows nothing new that way, but the validator lets any
/// value through it. Such a branch becomes a union of what else it leads to.
pub(super) fn open_union_loops(root: &mut Node) -> Result<(), String> {
    let before = root.clone();
    let bodies = Bodies::of(&before);
    let mut loops = Loops { may_loop: may_loop(&bodies), bodies, steps_left: MOST_LOOPING_BRANCHES };
    loops.open(Bodies::ROOT, root);
    usage::update_definitions(root, |index, body| loops.open(index, body));
    if loops.steps_left == 0 { Err("too many of its unions lead back to themselves".to_owned()) } else { Ok(()) }
}

struct Loops<'n> {
    bodies: Bodies<'n>,
    may_loop: Vec<bool>,
    steps_left: usize,
}

impl Loops<'_> {
    /// `union` is the body at `home`, or a branch of it.
    fn open(&mut self, home: usize, union: &mut Node) {
        if !self.may_loop[home] {
            return;
        }
        union.update_values(UNIONS, |_, _, branches| {
            branches.update_elements(|branch| {
                if only_passes_on(branch) && !branch.has(Ref) {
                    self.open(home, branch);
                } else if let Some(ends) = self.ends_beside(home, branch) {
                    let rest = (!ends.is_empty()).then(|| Node::object([Member::new(AnyOf, Node::array(ends))]));
                    *branch = rest.unwrap_or_else(build::never);
                }
            });
        });
    }

    /// The subschemas that a branch comes down to, if the body at `home` would be one of them.
    fn ends_beside(&mut self, home: usize, branch: &Node) -> Option<Vec<Node>> {
        let (mut ends, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![branch]);
        while let Some(node) = pending.pop() {
            self.steps_left = self.steps_left.checked_sub(1)?;
            match alias_of(&self.bodies, node) {
                Some(target) if !seen.insert(target) || target == home => {}
                Some(target) if self.may_loop[target] && only_passes_on(self.bodies.nodes[target]) => {
                    pending.extend(alternatives(self.bodies.nodes[target]));
                }
                _ => ends.push(node.clone()),
            }
        }
        seen.contains(&home).then_some(ends)
    }
}

/// Whether the subschema's only constraint is a union or a reference.
fn only_passes_on(node: &Node) -> bool {
    let mut constraints = node.members_in(CONSTRAINTS);
    constraints.next().is_some_and(|only| UNIONS.with(Ref).has(only.keyword)) && constraints.next().is_none()
}

/// The body that a subschema is only another name for.
fn alias_of(bodies: &Bodies<'_>, node: &Node) -> Option<usize> {
    bodies.target(node.get(Ref).filter(|_| only_passes_on(node))?)
}

/// A union's branches, with those of a plain union among them in its place. Anything else is its own.
fn alternatives(node: &Node) -> Vec<&Node> {
    let open = |branch| if only_passes_on(branch) { alternatives(branch) } else { vec![branch] };
    if node.keywords().has_any(UNIONS) { shape::branches(node).iter().flat_map(open).collect() } else { vec![node] }
}

/// For each body, whether following its alternatives can go on forever.
fn may_loop(bodies: &Bodies<'_>) -> Vec<bool> {
    let count = bodies.nodes.len();
    let (mut users, mut unsettled) = (vec![Vec::new(); count], vec![0_usize; count]);
    for (index, body) in bodies.nodes.iter().enumerate() {
        for target in alternatives(body).into_iter().filter_map(|node| alias_of(bodies, node)) {
            users[target].push(index);
            unsettled[index] += 1;
        }
    }
    let mut settled: Vec<usize> = (0..count).filter(|&index| unsettled[index] == 0).collect();
    while let Some(index) = settled.pop() {
        for &user in &users[index] {
            unsettled[user] -= 1;
            settled.extend((unsettled[user] == 0).then_some(user));
        }
    }
    unsettled.into_iter().map(|left| left > 0).collect()
}

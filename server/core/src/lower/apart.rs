//! Keeps two values from sharing an answer. A reshape can make the branches of a union overlap: `[]` is
//! both an empty list and an empty map. The later of two such branches goes into an object of its own, as
//! `{"__case_2__": …}`.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::limits::{DEEPEST_OVERLAP_COMPARISON, MOST_OVERLAP_COMPARISONS, MOST_WRAPPING_ROUNDS};
use crate::provider::Construct;
use crate::rewrite::{NullMeaning, Plan, PlannedId, Rewriter, Shape, tell, wire};
use crate::schema::usage::Bodies;
use crate::schema::vocabulary::DEFINITIONS;
use crate::schema::{Size, Types, build, reference_to, share_a_value, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Span, parse_value};

/// Returns whether it changed anything.
pub(super) fn keep_apart(rewriter: &mut Rewriter<'_>, root: &mut Node) -> bool {
    for round in 0..MOST_WRAPPING_ROUNDS {
        let before = root.clone();
        let clashing = Comparison::new(&rewriter.plan, &before).clashing_branches(&before);
        if clashing.is_empty() {
            return round > 0;
        }
        let mut wrapper = Wrapper { rewriter, clashing, definitions: Vec::new() };
        wrapper.visit(root, 0, Span::NOWHERE);
        let definitions = wrapper.definitions;
        rewriter.names.append_to(root, definitions);
    }
    true
}

struct Wrapper<'r, 's> {
    rewriter: &'r mut Rewriter<'s>,
    /// The positions of the branches to wrap, for each union.
    clashing: FxHashMap<PlannedId, FxHashSet<usize>>,
    definitions: Vec<Member>,
}

impl Wrapper<'_, '_> {
    /// `objects` counts those around the subschema.
    fn visit(&mut self, node: &mut Node, objects: usize, origin: Span) {
        let origin = node.span.or(origin);
        if let Some(positions) = self.clashing.get(&PlannedId::of(node)).cloned()
            && let Some(branches) = node.get_mut(AnyOf)
        {
            for (position, branch) in branches.elements_mut().iter_mut().enumerate() {
                if positions.contains(&position) {
                    *branch = self.wrapped(branch, position, objects, origin);
                }
            }
        }
        let objects = objects + usize::from(walk::is_object_schema(node));
        walk::each_child_mut(node, |slot, child| {
            self.visit(child, if DEFINITIONS.has(slot.keyword) { 0 } else { objects }, origin);
        });
    }

    fn wrapped(&mut self, branch: &Node, position: usize, objects: usize, origin: Span) -> Node {
        let room = self.rewriter.standard.limit(Construct::ObjectDepth).unwrap_or(usize::MAX).saturating_sub(objects);
        let inner = if Size::depth(branch) < room { branch.clone() } else { self.define(branch.clone()) };
        let key = self.rewriter.unused_key(&wire::case_key(position));
        let mut wrapper = build::closed_object([Member::named(&key, inner)]);
        tell(&mut wrapper, "This object only tells the alternative in it from the others.");
        self.rewriter.record_reshape(&mut wrapper, branch.span.or(origin), Shape::Case);
        if room > 0 { wrapper } else { self.define(wrapper) }
    }

    fn define(&mut self, body: Node) -> Node {
        let name = self.rewriter.names.claim("Case");
        self.definitions.push(Member::named(&name, body));
        build::reference(&reference_to(self.rewriter.names.table, &name))
    }
}

/// What an object in an answer stands for.
#[derive(PartialEq)]
enum ObjectMeaning<'p> {
    Object { rest: Option<&'p str> },
    List,
    Content,
    Null,
}

struct Comparison<'n> {
    plan: &'n Plan,
    bodies: Bodies<'n>,
    overlaps: FxHashMap<(PlannedId, PlannedId), bool>,
    /// Pairs whose common answers are known to mean the same to both.
    agreeing: FxHashSet<(PlannedId, PlannedId)>,
    comparisons_left: usize,
}

impl<'n> Comparison<'n> {
    fn new(plan: &'n Plan, root: &'n Node) -> Self {
        let (overlaps, agreeing) = Default::default();
        Self { plan, bodies: Bodies::of(root), overlaps, agreeing, comparisons_left: MOST_OVERLAP_COMPARISONS }
    }

    fn clashing_branches(mut self, root: &'n Node) -> FxHashMap<PlannedId, FxHashSet<usize>> {
        let mut clashing = FxHashMap::default();
        walk::each_node(root, &mut |node| {
            let is_plain_null = |branch: &&Node| branch.text(Type) == Some("null");
            if node.list(AnyOf).iter().filter(|branch| !is_plain_null(branch)).nth(1).is_some() {
                let positions = self.clashing_positions(node);
                clashing.extend((!positions.is_empty()).then(|| (PlannedId::of(node), positions)));
            }
        });
        clashing
    }

    fn clashing_positions(&mut self, union: &'n Node) -> FxHashSet<usize> {
        let mut seen = FxHashSet::from_iter([PlannedId::of(union)]);
        let mut leaves = Vec::new();
        for (position, branch) in union.list(AnyOf).iter().enumerate() {
            leaves.extend(self.leaves(branch, &mut seen).into_iter().map(|leaf| (position, leaf)));
        }
        let mut positions = FxHashSet::default();
        for group in self.groups(&leaves) {
            for (index, &(position, leaf)) in group.iter().enumerate() {
                let mut earlier = group[..index].iter().take_while(|&&(other, _)| other < position);
                if !positions.contains(&position) && earlier.any(|&(_, other)| self.clash(other, leaf)) {
                    positions.insert(position);
                }
            }
        }
        positions
    }

    /// Sorts the leaves so that only those of one group can clash, which keeps a wide union quick.
    fn groups(&self, leaves: &[(usize, &'n Node)]) -> Vec<Vec<(usize, &'n Node)>> {
        let of_type = |types| leaves.iter().copied().filter(move |&(_, leaf)| types_of(leaf).contains(types));
        let mut groups = vec![of_type(Types::ARRAY).collect()];
        if leaves.iter().any(|&(_, leaf)| self.is_text(leaf)) {
            groups.push(of_type(Types::STRING).collect());
        }
        let mut by_keys: IndexMap<u64, Vec<_>, FxBuildHasher> = IndexMap::default();
        for (position, object) in of_type(Types::OBJECT) {
            let keys = object.table(Properties).iter().map(|property| FxBuildHasher.hash_one(&property.key));
            by_keys.entry(keys.fold(0, u64::wrapping_add)).or_default().push((position, object));
        }
        groups.extend(by_keys.into_values().flat_map(split_by_tag));
        groups
    }

    /// The subschemas with a type that this one comes down to, but for those that are `seen`.
    fn leaves(&mut self, node: &'n Node, seen: &mut FxHashSet<PlannedId>) -> Vec<&'n Node> {
        let (mut leaves, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            if !seen.insert(PlannedId::of(node)) {
                continue;
            }
            match node.get(Ref) {
                Some(reference) => pending.extend(self.bodies.target(reference).map(|body| self.bodies.nodes[body])),
                None if node.has(AnyOf) => pending.extend(node.list(AnyOf).iter().rev()),
                None => leaves.push(node),
            }
        }
        leaves
    }

    fn leaf_pairs(&mut self, one: &'n Node, other: &'n Node) -> Vec<(&'n Node, &'n Node)> {
        let (ones, others) = (self.leaves(one, &mut <_>::default()), self.leaves(other, &mut <_>::default()));
        self.comparisons_left = self.comparisons_left.saturating_sub(ones.len() * others.len());
        let pairs = ones.into_iter().flat_map(|one| others.iter().map(move |&other| (one, other)));
        pairs.filter(|&(one, other)| types_of(one).intersects(types_of(other))).take(self.comparisons_left).collect()
    }

    /// Whether some answer fits both leaves, and stands for another value in each.
    fn clash(&mut self, one: &'n Node, other: &'n Node) -> bool {
        let (mut visited, mut pending) = (FxHashSet::default(), vec![(one, other)]);
        while let Some((one, other)) = pending.pop() {
            self.comparisons_left = self.comparisons_left.saturating_sub(1);
            let pair = (PlannedId::of(one), PlannedId::of(other));
            if pair.0 == pair.1 || self.agreeing.contains(&pair) || !visited.insert(pair) {
                continue;
            }
            let mut children = Vec::new();
            if self.strings_clash(one, other)
                || self.arrays_clash(one, other, &mut children)
                || self.objects_clash(one, other, &mut children)
            {
                return true;
            }
            // The uses of one definition agree, since each union in it is kept apart by itself.
            children.retain(|(one, other)| !one.has(Ref) || one.get(Ref) != other.get(Ref));
            children.into_iter().for_each(|(one, other)| pending.extend(self.leaf_pairs(one, other)));
        }
        self.agreeing.extend(visited);
        self.comparisons_left == 0
    }

    fn is_text(&self, leaf: &Node) -> bool {
        self.plan.shapes(leaf).any(|shape| matches!(shape, Shape::JsonText))
    }

    fn strings_clash(&self, one: &Node, other: &Node) -> bool {
        let is_json = |value: &Node| value.as_str().is_some_and(|text| parse_value(text).is_ok());
        let admits_json =
            |leaf| types_of(leaf).contains(Types::STRING) && listed(leaf).is_none_or(|all| all.iter().any(is_json));
        self.is_text(one) != self.is_text(other) && admits_json(one) && admits_json(other)
    }

    /// Adds to `children` the pairs that the verdict is left to.
    fn arrays_clash(&mut self, one: &'n Node, other: &'n Node, children: &mut Vec<(&'n Node, &'n Node)>) -> bool {
        let Some((items, other_items)) = one.get(Items).zip(other.get(Items)) else { return false };
        if !self.arrays_overlap(one, other, 0) {
            return false;
        }
        let is_map = |leaf| self.plan.shapes(leaf).any(|shape| matches!(shape, Shape::Pairs { .. }));
        children.push((items, other_items));
        is_map(one) != is_map(other)
    }

    /// Like [`Self::arrays_clash`].
    fn objects_clash(&mut self, one: &'n Node, other: &'n Node, children: &mut Vec<(&'n Node, &'n Node)>) -> bool {
        if !self.objects_overlap(one, other, 0) {
            return false;
        }
        if self.meaning(one) != self.meaning(other) {
            return true;
        }
        let (drops, other_drops) = (self.null_readings(one), self.null_readings(other));
        for (name, child, other_child) in paired_properties(one, other).unwrap_or_default() {
            let reads_null_otherwise = drops(name).zip(other_drops(name)).is_some_and(|(ours, theirs)| ours != theirs);
            if reads_null_otherwise && self.admits_null(child) && self.admits_null(other_child) {
                return true;
            }
            children.push((child, other_child));
        }
        false
    }

    fn meaning(&self, object: &Node) -> ObjectMeaning<'n> {
        let meaning = self.plan.shapes(object).find_map(|shape| match shape {
            Shape::Rest { name, .. } => Some(ObjectMeaning::Object { rest: Some(name) }),
            Shape::Tuple { .. } => Some(ObjectMeaning::List),
            Shape::Wrapper | Shape::Case => Some(ObjectMeaning::Content),
            Shape::NullMarker => Some(ObjectMeaning::Null),
            _ => None,
        });
        meaning.unwrap_or(ObjectMeaning::Object { rest: None })
    }

    /// Tells whether a null under a key is left out of the value. `None` where both mean the same.
    fn null_readings(&self, object: &Node) -> impl Fn(&str) -> Option<bool> + use<'n> {
        let (mut optional, mut first_optional_position) = (FxHashMap::default(), usize::MAX);
        for shape in self.plan.shapes(object) {
            match shape {
                Shape::Optional { name, null } => drop(optional.insert(name.as_str(), null)),
                Shape::Tuple { required } => first_optional_position = *required,
                _ => {}
            }
        }
        move |key| match optional.get(key) {
            Some(NullMeaning::AbsentOrNull) => None,
            Some(null) => Some(matches!(null, NullMeaning::Absent | NullMeaning::AbsentBesideMarker)),
            None => Some(key.parse().is_ok_and(|position: usize| position >= first_optional_position)),
        }
    }

    fn admits_null(&mut self, node: &'n Node) -> bool {
        let admits =
            |leaf| types_of(leaf).contains(Types::NULL) && listed(leaf).is_none_or(|all| all.contains(&Node::null()));
        self.leaves(node, &mut <_>::default()).into_iter().any(admits)
    }

    /// Whether one answer may fit both subschemas.
    fn overlap(&mut self, one: &'n Node, other: &'n Node, depth: usize) -> bool {
        let pair = (PlannedId::of(one), PlannedId::of(other));
        if depth > DEEPEST_OVERLAP_COMPARISON {
            return true;
        }
        if let Some(&known) = self.overlaps.get(&pair) {
            return known;
        }
        // A recursive pair is taken to overlap while that is being worked out.
        self.overlaps.insert(pair.clone(), true);
        let overlap = self.leaf_pairs(one, other).into_iter().any(|(one, other)| {
            if let Some((values, other_values)) = listed(one).zip(listed(other)) {
                return share_a_value(values, other_values);
            }
            !((types_of(one) & types_of(other)) - Types::CONTAINERS).is_empty()
                || self.arrays_overlap(one, other, depth)
                || self.objects_overlap(one, other, depth)
        });
        let overlap = overlap || self.comparisons_left == 0;
        self.overlaps.insert(pair, overlap);
        overlap
    }

    fn arrays_overlap(&mut self, one: &'n Node, other: &'n Node, depth: usize) -> bool {
        let Some((items, other_items)) = one.get(Items).zip(other.get(Items)) else { return false };
        let least = one.count(MinItems).max(other.count(MinItems)).unwrap_or(0);
        let has_room = [one, other].iter().all(|array| array.count(MaxItems).is_none_or(|most| most >= least));
        has_room && (least == 0 || self.overlap(items, other_items, depth + 1))
    }

    fn objects_overlap(&mut self, one: &'n Node, other: &'n Node, depth: usize) -> bool {
        paired_properties(one, other)
            .is_some_and(|pairs| pairs.into_iter().all(|(_, one, other)| self.overlap(one, other, depth + 1)))
    }
}

fn types_of(leaf: &Node) -> Types {
    Types::declared(leaf).unwrap_or(Types::empty())
}

fn listed(leaf: &Node) -> Option<&[Node]> {
    leaf.get(Const).map(std::slice::from_ref).or_else(|| leaf.get(Enum).map(Node::elements))
}

/// Each key with its two subschemas, if both are objects with the same keys.
fn paired_properties<'n>(one: &'n Node, other: &'n Node) -> Option<Vec<(&'n str, &'n Node, &'n Node)>> {
    let (ours, theirs) = (one.get(Properties)?.members(), other.get(Properties)?.members());
    if ours.len() != theirs.len() {
        return None;
    }
    let theirs: FxHashMap<_, _> = theirs.iter().map(|property| (&property.key, &property.value)).collect();
    ours.iter().map(|property| Some((&*property.key, &property.value, *theirs.get(&property.key)?))).collect()
}

/// Splits objects with the same keys by each property that has one value in all of them.
fn split_by_tag(objects: Vec<(usize, &Node)>) -> Vec<Vec<(usize, &Node)>> {
    fn tag<'n>(object: &'n Node, name: &str) -> Option<&'n [Node]> {
        listed(object.get(Properties)?.field(name)?).filter(|values| values.len() == 1)
    }
    let candidates = objects[0].1.table(Properties).iter().filter(|property| listed(&property.value).is_some());
    let tags: Vec<&str> = candidates
        .map(|property| &*property.key)
        .filter(|name| objects.iter().all(|&(_, object)| tag(object, name).is_some()))
        .collect();
    let mut by_tags: IndexMap<Vec<_>, Vec<_>, FxBuildHasher> = IndexMap::default();
    for (position, object) in objects {
        by_tags.entry(tags.iter().map(|name| tag(object, name)).collect()).or_default().push((position, object));
    }
    by_tags.into_values().collect()
}

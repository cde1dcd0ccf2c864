//! Writes `allOf`, or constraints beside `$ref`, as one subschema with the same meaning. What has
//! no rule that keeps its meaning is handed back, never merged into another meaning.

mod constraints;
mod objects;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::vocabulary::*;
use super::{Schema, Types, build, shape};
use crate::limits::MOST_INLINED;
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node, NodeId};

pub struct Merged {
    pub node: Node,
    /// Constraints that `node` does not hold, each group as a subschema of its own.
    pub omitted: Vec<Node>,
    pub inlines: bool,
}

pub enum Failure {
    UnresolvedReference,
    OverBudget,
}

/// How the merged subschema may be written.
#[derive(Clone, Copy)]
pub struct Options {
    /// A lone reference that needs no merging may stay a reference.
    pub keeps_reference: bool,
    /// Two patterns may become one. Where no pattern is sent, each is better left to the codec under its own place.
    pub joins_patterns: bool,
}

impl Schema<'_> {
    pub fn merge(&self, host: &Node, options: Options) -> Result<Merged, Failure> {
        self.merge_after(host, options, |_| {})
    }

    /// The merge that is left once no part has `additionalProperties: false`. It allows more than the host does.
    pub fn merge_as_if_open(&self, host: &Node, options: Options) -> Result<Merged, Failure> {
        self.merge_after(host, Options { keeps_reference: false, ..options }, |part| {
            if shape::is_closed(part) {
                part.remove(AdditionalProperties);
            }
        })
    }

    fn merge_after(&self, host: &Node, options: Options, prepare: fn(&mut Node)) -> Result<Merged, Failure> {
        let mut parts = Parts {
            schema: self,
            follow: false,
            nodes: Vec::new(),
            references: Vec::new(),
            seen: <_>::default(),
            is_never: false,
        };
        parts.add(host, true)?;
        if options.keeps_reference
            && !parts.is_never
            && let Some(node) = parts.as_one_reference(host)
        {
            return Ok(Merged { node, omitted: Vec::new(), inlines: false });
        }
        let inlines = !parts.references.is_empty();
        if inlines {
            parts = Parts { follow: true, nodes: Vec::new(), ..parts };
            parts.add(host, true)?;
        }
        parts.nodes.iter_mut().for_each(|part| prepare(&mut part.node));
        let mut merged = Merged { node: build::never(), omitted: Vec::new(), inlines };
        if !parts.is_never
            && let Some(constraints) =
                constraints::intersect(self, &parts.nodes, options.joins_patterns, &mut merged.omitted)
        {
            merged.node = laid_over(annotations(host, &parts.nodes).chain(constraints).collect(), host);
            if let Some(types) = Types::declared(&merged.node) {
                build::restrict_to(&mut merged.node, types);
            }
        }
        Ok(merged)
    }
}

/// The subschemas that all apply to one value, in the order in which they were written.
struct Parts<'s> {
    schema: &'s Schema<'s>,
    follow: bool,
    nodes: Vec<Part>,
    references: Vec<Member>,
    seen: FxHashSet<NodeId>,
    is_never: bool,
}

struct Part {
    node: Node,
    /// It is an `unevaluated…` keyword torn from its own subschema, which no merge can hold.
    is_set_aside: bool,
}

impl Parts<'_> {
    fn add(&mut self, node: &Node, is_host: bool) -> Result<(), Failure> {
        self.is_never |= node.is_false();
        let mut own = node.clone();
        self.schema.modernize(&mut own);
        // The model writes properties in order, so inherited ones keep their place before or after.
        let position = |keywords: Keywords| own.members().iter().position(|member| keywords.has(member.keyword));
        let nested_keywords = Keywords::of(&[AllOf, Ref]);
        let comes_last = position(Keywords::of(&[Properties])) > position(nested_keywords);
        let nested = own.take(nested_keywords);
        if !is_host {
            own.take(IDENTITY);
            objects::settle_unevaluated(&mut own, !nested.is_empty(), &mut self.nodes);
        }
        let index = self.nodes.len();
        for member in nested {
            if member.keyword == AllOf {
                member.value.elements().iter().try_for_each(|part| self.add(part, false))?;
                continue;
            }
            let target = self.schema.references.resolve(&member.value).map_err(|_| Failure::UnresolvedReference)?;
            if !self.follow {
                self.references.push(member);
            } else if self.seen.insert(target.id()) || target.is_bool() {
                if self.seen.len() > MOST_INLINED {
                    return Err(Failure::OverBudget);
                }
                self.add(target, false)?;
            }
        }
        self.nodes.insert(if comes_last { self.nodes.len() } else { index }, Part { node: own, is_set_aside: false });
        Ok(())
    }

    /// The host as a plain reference, if its target already says all that the other parts say.
    fn as_one_reference(&self, host: &Node) -> Option<Node> {
        let (reference, others) = self.references.split_first()?;
        // A host that is its own target says nothing until its other parts are merged.
        let target = self.schema.references.resolve(&reference.value).ok().filter(|target| !target.is(host))?;
        let is_implied = |member: &Member, part: &Node| match member.keyword {
            Type => Types::declared(part).is_some_and(|types| types.contains(self.schema.possible_types(target))),
            Required => {
                !target.has(Ref) && shape::required_names(part).all(shape::name_set(shape::required_names(target)))
            }
            keyword => !CONSTRAINTS.has(keyword),
        };
        let adds_nothing = others.iter().all(|other| other.value == reference.value)
            && self
                .nodes
                .iter()
                .all(|Part { node: part, .. }| part.members().iter().all(|member| is_implied(member, part)));
        adds_nothing.then(|| {
            let mut node = laid_over(annotations(host, &self.nodes).chain([reference.clone()]).collect(), host);
            build::replace_with_reference(&mut node, reference.clone());
            node
        })
    }
}

/// The host's annotations, then those that only other parts have. Descriptions are joined.
fn annotations(host: &Node, parts: &[Part]) -> impl Iterator<Item = Member> {
    let mut members: Vec<Member> = Vec::new();
    let mut keys = FxHashSet::default();
    let mut descriptions = IndexSet::with_hasher(FxBuildHasher);
    for member in std::iter::once(host).chain(parts.iter().map(|part| &part.node)).flat_map(Node::members) {
        if member.keyword == Description {
            descriptions.extend(member.value.as_str());
        }
        if !CONSTRAINTS.has(member.keyword) && member.keyword != Nullable && keys.insert(&member.key) {
            members.push(member.clone());
        }
    }
    if descriptions.len() > 1
        && let Some(description) = members.iter_mut().find(|member| member.keyword == Description)
    {
        description.value = Vec::from_iter(descriptions).join("\n\n").as_str().into();
    }
    members.into_iter()
}

/// Makes a subschema of `members` that takes the place and the key order of `template`, so that
/// the edit is small. New keywords go where its `allOf` or `$ref` stood, or else at the end.
pub fn laid_over(members: Vec<Member>, template: &Node) -> Node {
    let mut ordered = Vec::with_capacity(members.len());
    let mut unplaced: IndexMap<_, _, FxBuildHasher> =
        members.into_iter().map(|member| (member.key.clone(), Some(member))).collect();
    let mut opening = None;
    for old in template.members() {
        let Some(mut member) = unplaced.get_mut(&old.key).and_then(Option::take) else {
            opening = opening.or(matches!(old.keyword, AllOf | Ref).then_some(ordered.len()));
            continue;
        };

        if member.value == old.value && old.keyword != Properties {
            member = old.clone();
        } else if matches!(old.keyword, Properties | Required | Type | Description) {
            (member.key_span, member.value.span) = (old.key_span, old.value.span);
        }
        ordered.push(member);
    }
    // A type reads best before the keywords that depend on it.
    let new_type = unplaced.get_mut(Type.name()).and_then(Option::take);
    let opening = opening.unwrap_or(ordered.len());
    ordered.splice(opening..opening, unplaced.into_values().flatten());
    if let Some(new_type) = new_type {
        ordered.insert(ordered.iter().position(|member| CONSTRAINTS.has(member.keyword)).unwrap_or(opening), new_type);
    }
    Node { value: Node::object(ordered).value, ..*template }
}

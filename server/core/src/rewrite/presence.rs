//! The checks on an object that can tell whether it has a property. Once null stands for absence every answer has
//! the property, so `"minProperties": 1` would always hold and `"maxProperties": 1` might never.

use rustc_hash::FxHashSet;

use super::{Rewriter, is_check};
use crate::schema::vocabulary::*;
use crate::schema::{Schema, literal, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Node};

const COUNTS: Keywords = Keywords::of(&[MinProperties, MaxProperties]);
const TESTS: Keywords = COUNTS.union(CONDITIONAL).union(DEPENDENCIES).union(LITERALS).with(Not).with(PropertyNames);
/// Inside a test, these look at keys that they do not name.
const ABOUT_ANY_KEY: Keywords = COUNTS.union(Keywords::of(&[
    PropertyNames,
    PatternProperties,
    AdditionalProperties,
    UnevaluatedProperties,
    DynamicRef,
    RecursiveRef,
]));

pub struct PresenceChecks<'n>(Vec<(Keywords, Watched<'n>)>);

enum Watched<'n> {
    Every,
    Named(FxHashSet<&'n str>),
    /// The keys that this `propertyNames` may forbid.
    ForbiddenBy(&'n Node),
}

impl<'n> PresenceChecks<'n> {
    pub fn of(schema: &'n Schema<'_>, object: &'n Node) -> Self {
        let checks = object.members_in(TESTS).filter(|member| is_check(schema, object, object, member));
        let watching = checks.filter_map(|member| {
            let group = [CONDITIONAL, LITERALS].into_iter().find(|group| group.has(member.keyword));
            let group = group.unwrap_or(Keywords::of(&[member.keyword]));
            let watched = match member.keyword {
                Enum | Const => lists_objects(object).then_some(Watched::Every)?,
                PropertyNames => Watched::ForbiddenBy(&member.value),
                _ => watched_by(schema, object, group),
            };
            Some((group, watched))
        });
        Self(watching.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn watch(&self, name: &str) -> bool {
        self.0.iter().any(|(_, watched)| watched.includes(name))
    }
}

impl Watched<'_> {
    fn includes(&self, name: &str) -> bool {
        match self {
            Self::Every => true,
            Self::Named(names) => names.contains(name),
            Self::ForbiddenBy(names) => {
                let key = Node::from(name);
                let is_unlisted = names.keywords().has_any(LITERALS) && !literal::values(names).any(|it| *it == key);
                let is_undecided = names.keywords().has_any(IN_PLACE.with(Format));
                names.is_false() || is_unlisted || is_undecided || literal::broken_keyword(names, &key).is_some()
            }
        }
    }
}

fn lists_objects(node: &Node) -> bool {
    literal::values(node).any(Node::is_object)
}

/// What the object's keywords in `group` look at, through every subschema that they hand the object to.
fn watched_by<'n>(schema: &'n Schema<'_>, object: &'n Node, group: Keywords) -> Watched<'n> {
    let (mut names, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![(object, group)]);
    while let Some((node, read)) = pending.pop() {
        let is_inner = read != group;
        if node.members_in(read).any(|member| ABOUT_ANY_KEY.has(member.keyword)) || is_inner && lists_objects(node) {
            return Watched::Every;
        }
        let dependencies = node.members_in(DEPENDENCIES).filter(|member| read.has(member.keyword));
        for entry in dependencies.flat_map(|member| member.value.members()) {
            names.insert(&*entry.key);
            names.extend(entry.value.elements().iter().filter_map(Node::as_str));
        }
        let mut next = Vec::new();
        if is_inner {
            names.extend(shape::declared_names(node).chain(shape::required_names(node)));
            next.extend(schema.target_of(node));
        }
        walk::each_child(node, |slot, child| {
            next.extend((IN_PLACE.has(slot.keyword) && read.has(slot.keyword)).then_some(child))
        });
        pending.extend(next.into_iter().filter(|child| seen.insert(child.id())).map(|child| (child, CONSTRAINTS)));
    }
    Watched::Named(names)
}

impl Rewriter<'_> {
    /// Omits the checks that watch any of these properties, which are about to be in every answer.
    pub fn omit_presence_checks(&mut self, object: &mut Node, indices: &[usize]) {
        let is_watching = |(_, watched): &(Keywords, Watched<'_>)| {
            indices.iter().any(|&index| watched.includes(&object.table(Properties)[index].key))
        };
        let checks = PresenceChecks::of(self.schema, object).0.into_iter().filter(is_watching);
        let Some(keywords) = checks.map(|(group, _)| group).reduce(Keywords::union) else { return };
        if keywords.has_any(LITERALS) {
            self.omit_values(object);
        }
        self.omit(object, keywords);
    }
}

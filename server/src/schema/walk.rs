//! Visits subschemas, and knows what part each one plays. Data under `default`, `enum` or
//! `examples` is never visited, and a property's name is never read as a keyword.

use std::fmt;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::vocabulary::*;
use super::{Schema, Types, shape};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node, Quoted};

/// Where a subschema stands in its parent.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub keyword: Keyword,
    /// Its key, under a keyword such as `properties`.
    pub name: Option<&'a SmolStr>,
}

pub fn is_schema(node: &Node) -> bool {
    node.is_object() || node.is_bool()
}

pub fn is_object_schema(node: &Node) -> bool {
    Types::declared(node).is_some_and(|types| types.contains(Types::OBJECT))
}

pub fn each_child<'a>(node: &'a Node, mut visit: impl FnMut(Slot<'a>, &'a Node)) {
    for member in node.members().iter().filter(|member| HOLDS_SUBSCHEMAS.has(member.keyword)) {
        let (keyword, value) = (member.keyword, &member.value);
        let mut offer = |name, child: &'a Node| {
            if is_schema(child) {
                visit(Slot { keyword, name }, child);
            }
        };
        if HOLDS_TABLE.has(keyword) {
            value.members().iter().for_each(|entry| offer(Some(&entry.key), &entry.value));
        } else if value.is_array() && HOLDS_LIST.has(keyword) {
            value.elements().iter().for_each(|element| offer(None, element));
        } else if HOLDS_ONE.has(keyword) {
            offer(None, value);
        }
    }
}

pub fn each_child_mut(node: &mut Node, mut visit: impl FnMut(Slot<'_>, &mut Node)) {
    if !node.keywords().has_any(HOLDS_SUBSCHEMAS) {
        return;
    }
    for member in node.members_mut() {
        let (keyword, value) = (member.keyword, &mut member.value);
        let mut offer = |name: Option<&SmolStr>, child: &mut Node| {
            if is_schema(child) {
                visit(Slot { keyword, name }, child);
            }
        };
        if HOLDS_TABLE.has(keyword) {
            value.members_mut().iter_mut().for_each(|entry| offer(Some(&entry.key), &mut entry.value));
        } else if value.is_array() && HOLDS_LIST.has(keyword) {
            value.elements_mut().iter_mut().for_each(|element| offer(None, element));
        } else if HOLDS_ONE.has(keyword) {
            offer(None, value);
        }
    }
}

/// Visits a subschema and then everything under it.
pub fn each_node<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    visit(node);
    each_child(node, |_, child| each_node(child, visit));
}

/// In the order of [`each_node_mut`].
pub fn each_node_after_children<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    each_child(node, |_, child| each_node_after_children(child, visit));
    visit(node);
}

/// Tells a table of definitions from the schema of a property that is named `definitions`.
pub fn is_definition_table(value: &Node) -> bool {
    value.children().all(is_schema) && !value.has(Items) && !value.has(AdditionalProperties)
}

pub fn any_node(root: &Node, test: impl Fn(&Node) -> bool) -> bool {
    let mut found = false;
    each_node(root, &mut |node| found = found || test(node));
    found
}

/// Visits everything under a subschema and then the subschema itself.
pub fn each_node_mut(node: &mut Node, visit: &mut impl FnMut(&mut Node)) {
    each_child_mut(node, |_, child| each_node_mut(child, visit));
    visit(node);
}

/// Every reference under a subschema, outside its tables of definitions.
pub fn each_reference<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    node.members().iter().filter(|member| REFERENCES.has(member.keyword)).for_each(|member| visit(&member.value));
    each_child(node, |slot, child| {
        if !DEFINITIONS.has(slot.keyword) {
            each_reference(child, visit);
        }
    });
}

/// How much of a value's description a subschema is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A test that the provider never sees, such as the inside of `not` or `if`.
    Condition,
    /// One of several descriptions of a value, such as a member of `allOf`. Completing it alone
    /// would change what they mean together.
    Part,
    Whole,
}

#[derive(Clone)]
pub struct Place {
    /// The keyword that holds the subschema. `None` at the root.
    pub holder: Option<Keyword>,
    /// The nearest property or definition.
    pub name: Option<SmolStr>,
    pub role: Role,
    /// Something else also judges this value, so only an exact fix keeps every verdict.
    pub shared: bool,
    /// It stands for the other keys of an object or the further items of a tuple.
    pub is_remainder: bool,
    /// The objects around this subschema, up to the root or a definition.
    pub objects: usize,
    /// The objects and arrays around it.
    pub containers: usize,
}

impl Place {
    pub const ROOT: Self = Self {
        holder: None,
        name: None,
        role: Role::Whole,
        shared: false,
        is_remainder: false,
        objects: 0,
        containers: 0,
    };

    pub fn definition(name: &str) -> Self {
        Self { holder: Some(Defs), name: Some(name.into()), ..Self::ROOT }
    }

    pub fn is_root(&self) -> bool {
        self.holder.is_none()
    }
}

/// The subject of a message.
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.holder {
            None | Some(Properties | Defs | Definitions) => "",
            Some(Items | PrefixItems | AdditionalItems) => "an item of ",
            Some(AdditionalProperties | PatternProperties) => "a value of ",
            Some(AnyOf | OneOf) => "a branch of ",
            Some(AllOf) => "a part of ",
            Some(_) => "a condition on ",
        })?;
        match &self.name {
            Some(name) => Quoted(name).fmt(formatter),
            None => formatter.write_str("the root"),
        }
    }
}

/// What the children of one subschema inherit from it.
pub struct Surroundings {
    place: Place,
    has_parts_for_branches: bool,
    is_reference: bool,
    has_positions: bool,
    has_listed_items: bool,
}

impl Surroundings {
    pub fn of(node: &Node, place: &Place) -> Self {
        let types = Types::declared(node).unwrap_or(Types::empty());
        let place = Place {
            objects: place.objects + usize::from(types.contains(Types::OBJECT)),
            containers: place.containers + usize::from(types.intersects(Types::CONTAINERS)),
            ..place.clone()
        };
        let has_parts_for_branches = place.role == Role::Part || shape::is_tangled_union(node);
        Self {
            place,
            has_parts_for_branches,
            is_reference: node.has(Ref),
            has_positions: node.has(PrefixItems),
            has_listed_items: node.get(Items).is_some_and(Node::is_array),
        }
    }

    pub fn place_of(&self, slot: Slot<'_>) -> Place {
        let role = match slot.keyword {
            Defs | Definitions => return Place::definition(slot.name.map_or("", SmolStr::as_str)),
            _ if self.place.role == Role::Condition || self.is_reference => Role::Condition,
            AnyOf | OneOf if self.has_parts_for_branches => Role::Part,
            AllOf => Role::Part,
            AnyOf | OneOf | Properties | PatternProperties | AdditionalProperties | Items | PrefixItems => Role::Whole,
            AdditionalItems if self.has_listed_items => Role::Whole,
            _ => Role::Condition,
        };
        let name = if slot.keyword == Properties { slot.name } else { self.place.name.as_ref() };
        let is_remainder = matches!(slot.keyword, AdditionalProperties | PatternProperties | AdditionalItems)
            || slot.keyword == Items && self.has_positions;
        Place { holder: Some(slot.keyword), name: name.cloned(), role, is_remainder, ..self.place }
    }
}

impl Schema<'_> {
    /// Whether anything besides the subschema's own shape judges its value.
    pub fn is_shared(&self, node: &Node) -> bool {
        self.has_second_judge(node) || self.references.any() && self.shared_targets().contains(&node.id())
    }

    fn has_second_judge(&self, node: &Node) -> bool {
        const ALWAYS: Keywords = CONDITIONAL.and(DEPENDENCIES).and(UNEVALUATED).and(Keywords::of(&[
            Not,
            Contains,
            MinProperties,
            MaxProperties,
        ]));
        const SOMETIMES: Keywords = UNIONS.and(LITERALS).and(Keywords::of(&[
            AllOf,
            Ref,
            Items,
            PrefixItems,
            UniqueItems,
            PatternProperties,
            PropertyNames,
        ]));
        let keywords = node.keywords();
        if !keywords.has_any(SOMETIMES) || keywords.has_any(ALWAYS) {
            return keywords.has_any(ALWAYS);
        }
        let is_alone = |keyword: Keyword| !keywords.has_any(CONSTRAINTS.except(Keywords::of(&[keyword])));
        let declares = !node.table(Properties).is_empty();
        keywords.has(AllOf) && !(is_alone(AllOf) && node.list(AllOf).len() == 1)
            || keywords.has(Ref) && !is_alone(Ref) && !self.dialect.ignores_ref_siblings()
            || keywords.has_any(UNIONS) && keywords.has_any(FOR_OBJECTS.and(FOR_ARRAYS).and(LITERALS))
            || keywords.has_any(UNIONS) && keywords.has_any(FOR_ONE_TYPE.with(Type)) && self.has_untyped_branch(node)
            || keywords.has(OneOf) && !self.has_disjoint_branches(node)
            // A null in an optional position is judged as an item only when another follows it.
|| self.tuple(node).is_some_and(|tuple| node.count(MinItems).unwrap_or(0) < tuple.positions.value.elements().len())
|| node.get(UniqueItems).is_some_and(Node::is_true)
            || declares && keywords.has_any(Keywords::of(&[PatternProperties, PropertyNames]))
            || node.table(PatternProperties).len() > 1
            || super::literal::values(node).any(Node::is_container)
    }

    fn has_untyped_branch(&self, union: &Node) -> bool {
        shape::branches(union).iter().any(|branch| self.possible_types(branch).is_all())
    }

    /// The targets of the references that stand where a value is judged twice.
    fn shared_targets(&self) -> &FxHashSet<usize> {
        self.shared_targets.get_or_init(|| {
            let mut pending = Vec::new();
            for root in std::iter::once(&self.root).chain(self.references.outlying()) {
                self.find_second_judges(root, &mut pending);
            }
            self.reachable_from(pending).into_iter().map(Node::id).collect()
        })
    }

    fn find_second_judges<'n>(&self, node: &'n Node, found: &mut Vec<&'n Node>) {
        let is_judged_twice = self.has_second_judge(node);
        if is_judged_twice {
            found.push(node);
        }
        each_child(node, |slot, child| {
            if !is_judged_twice || DEFINITIONS.has(slot.keyword) {
                self.find_second_judges(child, found);
            }
        });
    }

    /// Every target that references lead to from these subschemas, directly or not, once each.
    pub fn reachable_from<'n>(&'n self, mut pending: Vec<&'n Node>) -> Vec<&'n Node> {
        let (mut seen, mut targets) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            each_reference(node, &mut |reference| {
                if let Ok(target) = self.references.resolve(reference)
                    && seen.insert(target.id())
                {
                    targets.push(target);
                    pending.push(target);
                }
            });
        }
        targets
    }

    /// A subschema and those that `$ref` and `allOf` add to it, as far as a short search finds them.
    pub fn conjuncts<'n>(&'n self, node: &'n Node) -> Vec<&'n Node> {
        let (mut pending, mut found) = (vec![node], Vec::new());
        for _ in 0..32 {
            let Some(node) = pending.pop() else { break };
            pending.extend(self.target_of(node));
            if !(node.has(Ref) && self.dialect.ignores_ref_siblings()) {
                pending.extend(node.list(AllOf).iter().rev());
                found.push(node);
            }
        }
        found
    }
}

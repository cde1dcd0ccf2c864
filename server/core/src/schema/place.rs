//! What part a subschema plays where it stands.

use std::fmt;

use lean_string::LeanStr;

use super::walk::Slot;
use super::{Types, shape};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Node, Quoted};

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
    pub name: Option<LeanStr>,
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

    pub fn definition(name: impl Into<LeanStr>) -> Self {
        Self { holder: Some(Defs), name: Some(name.into()), ..Self::ROOT }
    }

    pub fn subject(&self) -> Subject {
        Subject { holder: self.holder, name: self.name.clone() }
    }

    pub fn is_root(&self) -> bool {
        self.holder.is_none()
    }
}

/// How a message names a subschema: "an item of `tags`".
#[derive(Clone, Default)]
pub struct Subject {
    holder: Option<Keyword>,
    name: Option<LeanStr>,
}

impl Subject {
    /// The nearest property or definition.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn write_to(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str(match self.holder {
            None | Some(Properties | Defs | Definitions) => "",
            Some(Items | PrefixItems | AdditionalItems) => "an item of ",
            Some(AdditionalProperties | PatternProperties) => "a value of ",
            Some(AnyOf | OneOf) => "a branch of ",
            Some(AllOf) => "a part of ",
            Some(_) => "a condition on ",
        })?;
        match &self.name {
            Some(name) => Quoted(name).write_to(out),
            None => out.write_str("the root"),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_to(formatter)
    }
}

/// What the children of one subschema inherit from it.
pub struct Surroundings<'p> {
    place: &'p Place,
    types: Types,
    has_parts_for_branches: bool,
    is_reference: bool,
    has_positions: bool,
    has_listed_items: bool,
}

impl<'p> Surroundings<'p> {
    pub fn of(node: &Node, place: &'p Place) -> Self {
        let has_parts_for_branches = place.role == Role::Part || shape::is_tangled_union(node);
        Self {
            place,
            types: Types::declared(node).unwrap_or(Types::empty()),
            has_parts_for_branches,
            is_reference: node.has(Ref),
            has_positions: node.has(PrefixItems),
            has_listed_items: node.get(Items).is_some_and(Node::is_array),
        }
    }

    pub fn place_of(&self, slot: Slot<'_>) -> Place {
        let role = match slot.keyword {
            Defs | Definitions => return Place::definition(slot.name.cloned().unwrap_or_default()),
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
        Place {
            holder: Some(slot.keyword),
            name: name.cloned(),
            role,
            is_remainder,
            shared: self.place.shared,
            objects: self.place.objects + usize::from(self.types.contains(Types::OBJECT)),
            containers: self.place.containers + usize::from(self.types.intersects(Types::CONTAINERS)),
        }
    }
}

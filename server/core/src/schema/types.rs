//! Sets of JSON types, and which of them a subschema admits.

use super::Schema;
use super::vocabulary::*;
use crate::limits::MOST_VISITED_FOR_TYPES;
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Node, Value, number};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Types: u8 {
        const STRING = 1;
        const INTEGER = 2;
        /// A number that is no integer.
        const FRACTION = 4;
        const BOOLEAN = 8;
        const OBJECT = 16;
        const ARRAY = 32;
        const NULL = 64;
        const NUMBER = Self::INTEGER.bits() | Self::FRACTION.bits();
        const CONTAINERS = Self::OBJECT.bits() | Self::ARRAY.bits();
    }
}

const NAMES: [(&str, Types); 7] = [
    ("string", Types::STRING),
    ("object", Types::OBJECT),
    ("array", Types::ARRAY),
    ("number", Types::NUMBER),
    ("integer", Types::INTEGER),
    ("boolean", Types::BOOLEAN),
    ("null", Types::NULL),
];

const KEYWORDS: [(Types, Keywords); 4] = [
    (Types::OBJECT, FOR_OBJECTS),
    (Types::ARRAY, FOR_ARRAYS),
    (Types::STRING, FOR_STRINGS),
    (Types::NUMBER, FOR_NUMBERS),
];

impl Types {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, types)| types)
    }

    pub fn all_names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|&(name, _)| name)
    }

    /// What the subschema's `type` says, if it has one that is well formed.
    pub fn declared(node: &Node) -> Option<Self> {
        let declared = node.get(Type)?;
        match declared.elements() {
            [] => Self::named(declared.as_str()?),
            names => names.iter().map(|name| Self::named(name.as_str()?)).collect(),
        }
    }

    pub fn of_value(value: &Node) -> Self {
        match &value.value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(digits) if number::is_integer(digits) => Self::INTEGER,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub fn of_values(values: &[Node]) -> Self {
        values.iter().map(Self::of_value).collect()
    }

    /// The types that the keywords of an untyped subschema are about.
    pub fn suggested_by(keywords: Keywords) -> Option<Self> {
        let about = |keywords: Keywords| {
            KEYWORDS.iter().filter(move |(_, group)| keywords.has_any(*group)).map(|&(types, _)| types)
        };
        // `format` is also used on numbers, so it decides only when nothing else does.
        let types: Self = about(keywords.without(Format)).collect();
        if types.is_empty() { about(keywords).next() } else { Some(types) }
    }

    /// The keywords that say nothing about any of these types.
    pub fn idle_keywords(self) -> Keywords {
        KEYWORDS
            .iter()
            .filter(|(types, _)| !self.intersects(*types))
            .fold(Keywords::NONE, |all, (_, group)| all.union(*group))
    }

    /// The fewest named types that make up this set.
    pub fn each(self) -> impl Iterator<Item = (&'static str, Self)> {
        let covered_by_number = move |types: Self| types == Self::INTEGER && self.contains(Self::NUMBER);
        NAMES.into_iter().filter(move |&(_, types)| self.contains(types) && !covered_by_number(types))
    }

    pub fn replacing(self, old: Self, new: Self) -> Self {
        (self - old) | new
    }

    /// A value for `type`.
    pub fn to_node(self) -> Node {
        let names = || self.each().map(|(name, _)| Node::from(name));
        names().next().filter(|_| names().nth(1).is_none()).unwrap_or_else(|| Node::array(names()))
    }

    pub fn to_words(self) -> String {
        self.each().map(|(name, _)| name).collect::<Vec<_>>().join(" or ")
    }
}

impl Schema<'_> {
    /// No value of another type is valid.
    pub fn possible_types(&self, node: &Node) -> Types {
        self.types(node, false, &mut { MOST_VISITED_FOR_TYPES })
    }

    /// The types that are left once untyped subschemas have been given the type that they suggest.
    pub fn intended_types(&self, node: &Node) -> Types {
        self.types(node, true, &mut { MOST_VISITED_FOR_TYPES })
    }

    fn types(&self, node: &Node, guess: bool, fuel: &mut u32) -> Types {
        if node.is_false() {
            return Types::empty();
        }
        let Some(left) = fuel.checked_sub(1) else { return Types::all() };
        *fuel = left;
        let keywords = node.keywords();
        let nullable = if node.get(Nullable).is_some_and(Node::is_true) { Types::NULL } else { Types::empty() };
        let mut types = self.target_of(node).map_or(Types::all(), |target| self.types(target, guess, fuel));
        if keywords.has(Ref) && self.dialect.ignores_ref_siblings() {
            return types | nullable;
        }
        types &= Types::declared(node).unwrap_or(Types::all());
        types &= self.literals(node).map_or(Types::all(), Types::of_values);
        for member in node.list(AllOf) {
            types &= self.types(member, false, fuel);
        }
        for union in [AnyOf, OneOf].into_iter().filter_map(|keyword| node.get(keyword)) {
            // Branches take the types that the keywords beside them give.
            let guess = guess && types.is_all() && !keywords.has_any(FOR_ONE_TYPE);
            types &= union.elements().iter().map(|branch| self.types(branch, guess, fuel)).collect();
        }
        if guess && types.is_all() {
            let parts = node.list(AllOf).iter().map(|part| self.target_of(part).unwrap_or(part));
            types = Types::suggested_by(parts.map(Node::keywords).fold(keywords, Keywords::union)).unwrap_or(types);
        }
        types | nullable
    }

    /// The only values that the source allows here, by `const` or `enum`.
    pub fn literals<'n>(&self, node: &'n Node) -> Option<&'n [Node]> {
        let constant = node.get(Const).filter(|_| !self.dialect.unknown_keywords().has(Const));
        constant.map(std::slice::from_ref).or_else(|| node.get(Enum).map(Node::elements))
    }

    /// Whether null is surely valid here, both as written and after every rewrite.
    pub fn admits_null(&self, node: &Node) -> bool {
        let has_other_type = !node.has(Nullable) && Types::declared(node).is_some_and(|it| !it.contains(Types::NULL));
        !has_other_type && self.surely_admits_null(node, &mut { MOST_VISITED_FOR_TYPES })
    }

    fn surely_admits_null(&self, node: &Node, fuel: &mut u32) -> bool {
        let keywords = node.keywords();
        if node.get(Nullable).is_some_and(Node::is_true) || !keywords.has_any(CONSTRAINTS) {
            return !node.is_false();
        }
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        if keywords.has_any(Keywords::of(&[Not, If, DynamicRef, RecursiveRef])) {
            return false;
        }
        let mut admits = |node: &Node| self.surely_admits_null(node, fuel);
        let verdicts = [
            Types::declared(node).map(|types| types.contains(Types::NULL)),
            node.get(Enum).map(|values| values.elements().iter().any(Node::is_null)),
            node.get(Const).map(Node::is_null),
            node.get(Ref).map(|_| self.target_of(node).is_some_and(&mut admits)),
            node.get(AnyOf).map(|branches| branches.elements().iter().rev().any(&mut admits)),
            node.get(AllOf).map(|members| members.elements().iter().all(&mut admits)),
            node.get(OneOf).map(|branches| self.one_admits_null(branches.elements(), fuel)),
        ];
        // With none of these, the subschema is about to be given a type that excludes null.
        verdicts.into_iter().flatten().reduce(|all, one| all && one).unwrap_or(false)
    }

    fn one_admits_null(&self, branches: &[Node], fuel: &mut u32) -> bool {
        let mut candidates = branches.iter().filter(|branch| self.types(branch, false, fuel).contains(Types::NULL));
        match (candidates.next(), candidates.next()) {
            (Some(only), None) => self.surely_admits_null(only, fuel),
            _ => false,
        }
    }
}

//! Finds what several descriptions of one value disagree on, so that no value satisfies them all.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::vocabulary::LITERALS;
use super::{Schema, Types, shape, share_a_value};
use crate::limits::DEEPEST_CONTRADICTION;
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Member, Node, Quoted, Span, number};

const BOUNDS: [(Keyword, Keyword, Types); 7] = [
    (MinLength, MaxLength, Types::STRING),
    (MinItems, MaxItems, Types::ARRAY),
    (MinProperties, MaxProperties, Types::OBJECT),
    (Minimum, Maximum, Types::NUMBER),
    (Minimum, ExclusiveMaximum, Types::NUMBER),
    (ExclusiveMinimum, Maximum, Types::NUMBER),
    (ExclusiveMinimum, ExclusiveMaximum, Types::NUMBER),
];

/// Two keywords, in different subschemas, that cannot both hold.
pub struct Contradiction<'n> {
    pub at: Span,
    pub other: Span,
    /// The required property that it is about, if it is not about the value itself.
    property: Option<&'n str>,
    kind: Kind<'n>,
}

enum Kind<'n> {
    Types(Types, Types),
    Values,
    Bounds(&'n Member, &'n Member),
    /// One subschema requires this key, and another is closed without it.
    ForbiddenKey(&'n str),
}

/// Reads after "because".
impl fmt::Display for Contradiction<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.property.map_or_else(|| "it".to_owned(), |name| format!("its property {}", Quoted(name)));
        match self.kind {
            Kind::Types(one, other) => {
                write!(formatter, "{subject} must be of type {} and of type {}", one.to_words(), other.to_words())
            }
            Kind::Values => write!(formatter, "{subject} has two lists of values with none in common"),
            Kind::Bounds(lower, upper) => {
                write!(formatter, "{subject} has `{}: {}` and `{}: {}`", lower.key, lower.value, upper.key, upper.value)
            }
            Kind::ForbiddenKey(key) => write!(
                formatter,
                "{subject} must have the key {}, which an `additionalProperties: false` forbids",
                Quoted(key)
            ),
        }
    }
}

impl Schema<'_> {
    /// Why no value satisfies all of `subschemas`, where that lies between two of their parts. What one
    /// part gets wrong by itself has a finding of its own.
    pub fn contradiction<'n>(&'n self, subschemas: &[&'n Node]) -> Option<Contradiction<'n>> {
        self.contradiction_within(subschemas, DEEPEST_CONTRADICTION)
    }

    fn contradiction_within<'n>(&'n self, subschemas: &[&'n Node], depth: usize) -> Option<Contradiction<'n>> {
        let mut parts = Vec::new();
        for node in subschemas {
            self.each_conjunct(node, |part| parts.push(part));
        }
        let admits_null = subschemas.iter().chain(&parts).any(|part| part.has(Nullable));
        if parts.len() < 2 || admits_null {
            return None;
        }
        // What contradicts for one type leaves the others, but only untyped parts would mean them.
        let types = parts.iter().filter_map(|part| Types::declared(part)).fold(Types::all(), Types::intersection);
        let is_only = |wanted: Types| !types.is_empty() && wanted.contains(types);
        let between = |one: &'n Node, other: &'n Node| {
            let of_objects = || is_only(Types::OBJECT).then(|| forbidden_key(one, other))?;
            self.of_types_or_values(one, other).or_else(|| crossing_bounds(one, other, is_only)).or_else(of_objects)
        };
        let mut pairs = parts.iter().flat_map(|&one| parts.iter().map(move |&other| (one, other)));
        pairs
            .find_map(|(one, other)| (one.span != other.span).then(|| between(one, other))?)
            .or_else(|| (is_only(Types::OBJECT) && depth > 0).then(|| self.of_properties(&parts, depth - 1))?)
    }

    fn of_types_or_values<'n>(&self, one: &'n Node, other: &'n Node) -> Option<Contradiction<'n>> {
        let typed = |node: &'n Node| {
            let listed = || Some((node.members_in(LITERALS).next()?, Types::of_values(self.literals(node)?)));
            node.member(Type).zip(Types::declared(node)).or_else(listed).filter(|(_, types)| !types.is_empty())
        };
        let ((first, types), (second, other_types)) = typed(one).zip(typed(other))?;
        if !types.intersects(other_types) {
            return Some(Contradiction::between(second, first, Kind::Types(types, other_types)));
        }
        let (first, second) = one.members_in(LITERALS).next().zip(other.members_in(LITERALS).next())?;
        (!share_a_value(self.literals(one)?, self.literals(other)?))
            .then(|| Contradiction::between(second, first, Kind::Values))
    }

    fn of_properties<'n>(&'n self, parts: &[&'n Node], depth: usize) -> Option<Contradiction<'n>> {
        let is_required = shape::name_set(parts.iter().flat_map(|part| shape::required_names(part)));
        let mut declarations: IndexMap<&str, Vec<&Node>, FxBuildHasher> = IndexMap::default();
        for property in parts.iter().flat_map(|part| part.table(Properties)).filter(|it| is_required(&it.key)) {
            declarations.entry(&property.key).or_default().push(&property.value);
        }
        declarations.into_iter().filter(|(_, schemas)| schemas.len() > 1).find_map(|(name, schemas)| {
            let found = self.contradiction_within(&schemas, depth)?;
            Some(Contradiction { property: found.property.or(Some(name)), ..found })
        })
    }
}

impl<'n> Contradiction<'n> {
    fn between(at: &Member, other: &Member, kind: Kind<'n>) -> Self {
        Self { at: at.key_span, other: other.key_span, property: None, kind }
    }
}

fn crossing_bounds<'n>(one: &'n Node, other: &'n Node, is_only: impl Fn(Types) -> bool) -> Option<Contradiction<'n>> {
    BOUNDS.into_iter().filter(|&(_, _, types)| is_only(types)).find_map(|(least, most, _)| {
        let (lower, upper) = one.member(least).zip(other.member(most))?;
        let order = number::compare(lower.value.as_number()?, upper.value.as_number()?);
        let is_exclusive = least == ExclusiveMinimum || most == ExclusiveMaximum;
        (order.is_gt() || order.is_eq() && is_exclusive)
            .then(|| Contradiction::between(upper, lower, Kind::Bounds(lower, upper)))
    })
}

fn forbidden_key<'n>(requiring: &'n Node, closed: &'n Node) -> Option<Contradiction<'n>> {
    let closing = closed.member(AdditionalProperties).filter(|member| member.value.is_false())?;
    let is_declared = shape::name_set(shape::declared_names(closed));
    let is_forbidden = |name: &str| !is_declared(name) && shape::matching_patterns(closed, name).next().is_none();
    let entry = requiring.list(Required).iter().find(|entry| entry.as_str().is_some_and(is_forbidden))?;
    let kind = Kind::ForbiddenKey(entry.as_str()?);
    Some(Contradiction { at: closing.key_span, other: entry.span, property: None, kind })
}

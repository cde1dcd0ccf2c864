//! The order in which the rules look at one subschema, and which of them need to.

use std::sync::LazyLock;

use strum::VariantArray;

use super::{Check, Rule, Site, arrays, budgets, composition, keywords, objects, references, root, values};
use crate::provider::Standard;
use crate::schema::Types;
use crate::syntax::Keyword::{self, Type};

/// A subschema is rewritten in this order: spelling, then composition, then types and
/// values, and the shape of containers last.
pub(super) static SUBSCHEMA_RULES: [&Rule; 40] = [
    &keywords::invalid_keyword::RULE,
    &keywords::misspelt_keyword::RULE,
    &keywords::boolean_bound::RULE,
    &keywords::openapi_nullable::RULE,
    &references::target::REF_TARGET,
    &references::target::ESCAPED_REF,
    &references::target::EXTERNAL_REF,
    &references::dangling_ref::RULE,
    &references::ref_cycle::RULE,
    &composition::contradictory_parts::RULE,
    &references::ref_siblings::RULE,
    &root::root_ref::RULE,
    &composition::all_of::RULE,
    &root::root_union::RULE,
    &composition::one_of::RULE,
    &composition::union_siblings::RULE,
    &composition::union_type_conflict::RULE,
    &values::boolean_schema::RULE,
    &values::enum_mismatch::RULE,
    &values::unsatisfiable::RULE,
    &values::missing_type::RULE,
    &keywords::inapplicable_keyword::RULE,
    &keywords::unsupported_keyword::RULE,
    &root::root_type::RULE,
    &values::mixed_enum::RULE,
    &values::enum_value::RULE,
    &values::nullable_enum::RULE,
    &values::unsupported_format::RULE,
    &values::unsupported_pattern::RULE,
    &values::huge_bound::RULE,
    &budgets::LONG_ENUM,
    &arrays::tuple::RULE,
    &arrays::missing_items::RULE,
    &objects::map_object::RULE,
    &objects::undeclared_required::RULE,
    &objects::missing_properties::RULE,
    &objects::open_object::RULE,
    &objects::property_name::RULE,
    &budgets::TOO_DEEP,
    &objects::optional_property::RULE,
];

/// A set of [`SUBSCHEMA_RULES`], which yields them in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleSet(u64);

impl RuleSet {
    /// How best to allow null depends on what a property's own rewrites have made of it.
    pub const AFTER_CHILDREN: Self = Self(1 << (SUBSCHEMA_RULES.len() - 1));
    pub const BEFORE_CHILDREN: Self = Self(Self::AFTER_CHILDREN.0 - 1);

    pub const NONE: Self = Self(0);

    /// The rules that can find anything under this standard.
    pub fn under(standard: Standard) -> Self {
        Self::matching(|rule| rule.constructs.iter().any(|&construct| standard.objects_to(construct)))
    }

    /// The same for rewriting. Looking for contradictions takes long, and gives nothing to rewrite.
    pub fn rewriting_under(standard: Standard) -> Self {
        Self(Self::under(standard).0 & !Self::of(&[&composition::contradictory_parts::RULE]).0)
    }

    pub fn of(rules: &[&Rule]) -> Self {
        Self::matching(|rule| rules.iter().any(|other| std::ptr::eq(rule, *other)))
    }

    fn matching(test: impl Fn(&Rule) -> bool) -> Self {
        Self(SUBSCHEMA_RULES.iter().enumerate().filter(|(_, rule)| test(rule)).map(|(index, _)| 1 << index).sum())
    }

    pub fn insert(&mut self, rule: &Rule) {
        self.0 |= Self::of(&[rule]).0;
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for RuleSet {
    type Item = &'static Rule;

    fn next(&mut self) -> Option<Self::Item> {
        let rule = SUBSCHEMA_RULES.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(rule)
    }
}

/// The rules that each trigger calls for. Most subschemas call for two or three.
struct Triggers {
    by_keyword: Vec<u64>,
    by_types: Vec<u64>,
    when_untyped: u64,
    at_root: u64,
}

static TRIGGERS: LazyLock<Triggers> = LazyLock::new(|| {
    let rules = |is_triggered: &dyn Fn(&Check) -> bool| {
        RuleSet::matching(|rule| rule.check.as_ref().is_some_and(is_triggered)).0
    };
    Triggers {
        by_keyword: Keyword::VARIANTS.iter().map(|&keyword| rules(&|check| check.keywords.has(keyword))).collect(),
        by_types: (0..=Types::all().bits()).map(|bits| rules(&|check| check.types.bits() & bits != 0)).collect(),
        when_untyped: rules(&|check| check.when_untyped),
        at_root: rules(&|check| check.at_root),
    }
});

impl Site<'_> {
    pub fn triggered_rules(&self) -> RuleSet {
        let triggers = &*TRIGGERS;
        let by_keyword =
            self.node.members().iter().fold(0, |rules, member| rules | triggers.by_keyword[member.keyword as usize]);
        let when_untyped = if self.keywords.has(Type) { 0 } else { triggers.when_untyped };
        let at_root = if self.place.is_root() { triggers.at_root } else { 0 };
        RuleSet(by_keyword | triggers.by_types[usize::from(self.shaped.bits())] | when_untyped | at_root)
    }
}

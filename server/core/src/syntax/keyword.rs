//! Object keys that JSON Schema gives a meaning, interned so that looking one up compares a byte.

use strum::{EnumString, IntoStaticStr, VariantArray};

/// The keyword that a key spells. Whether the key *is* that keyword depends on where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "camelCase")]
#[repr(u64)] // Whole words make members quicker to move, and no larger.
pub enum Keyword {
    Type,
    Description,
    Properties,
    Required,
    #[strum(serialize = "$ref")]
    Ref,
    Items,
    Title,
    Enum,
    Const,
    Nullable,
    #[strum(serialize = "$schema")]
    MetaSchema,
    #[strum(serialize = "$id")]
    Id,
    #[strum(serialize = "id")]
    Draft4Id,
    #[strum(serialize = "$anchor")]
    Anchor,
    #[strum(serialize = "$dynamicAnchor")]
    DynamicAnchor,
    #[strum(serialize = "$recursiveAnchor")]
    RecursiveAnchor,
    #[strum(serialize = "$dynamicRef")]
    DynamicRef,
    #[strum(serialize = "$recursiveRef")]
    RecursiveRef,
    #[strum(serialize = "$defs")]
    Defs,
    Definitions,
    #[strum(serialize = "$comment")]
    Comment,
    #[strum(serialize = "default")]
    DefaultValue,
    Examples,
    Deprecated,
    ReadOnly,
    WriteOnly,
    AllOf,
    AnyOf,
    OneOf,
    Not,
    If,
    Then,
    Else,
    AdditionalProperties,
    PatternProperties,
    PropertyNames,
    MinProperties,
    MaxProperties,
    UnevaluatedProperties,
    Dependencies,
    DependentRequired,
    DependentSchemas,
    PrefixItems,
    AdditionalItems,
    UnevaluatedItems,
    Contains,
    MinContains,
    MaxContains,
    MinItems,
    MaxItems,
    UniqueItems,
    MinLength,
    MaxLength,
    Pattern,
    Format,
    ContentEncoding,
    ContentMediaType,
    ContentSchema,
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
    /// Any other key.
    #[strum(serialize = "")]
    Other,
}

impl Keyword {
    pub fn of(key: &str) -> Self {
        key.parse().unwrap_or(Self::Other)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A set of keywords.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keywords([u64; 2]);

const _: () = assert!(Keyword::VARIANTS.len() <= 2 * u64::BITS as usize);

impl Keywords {
    pub const NONE: Self = Self([0; 2]);
    pub const ALL: Self = Self([u64::MAX; 2]);

    pub const fn of(keywords: &[Keyword]) -> Self {
        let mut set = Self::NONE;
        let mut index = 0;
        while index < keywords.len() {
            set = set.with(keywords[index]);
            index += 1;
        }
        set
    }

    const fn only(keyword: Keyword) -> Self {
        let bit = 1_u128 << keyword as u8;
        Self([bit as u64, (bit >> u64::BITS) as u64])
    }

    pub const fn with(self, keyword: Keyword) -> Self {
        self.union(Self::only(keyword))
    }

    pub const fn without(self, keyword: Keyword) -> Self {
        self.except(Self::only(keyword))
    }

    pub const fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    pub const fn except(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    pub const fn count(self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    pub const fn has(self, keyword: Keyword) -> bool {
        self.has_any(Self::only(keyword))
    }

    pub const fn has_any(self, other: Self) -> bool {
        self.0[0] & other.0[0] | self.0[1] & other.0[1] != 0
    }
}

//! Keywords, grouped by what they do.

use crate::syntax::Keyword::*;
use crate::syntax::Keywords;

pub const DEFINITIONS: Keywords = Keywords::of(&[Defs, Definitions]);
pub const REFERENCES: Keywords = Keywords::of(&[Ref, DynamicRef, RecursiveRef]);
pub const UNIONS: Keywords = Keywords::of(&[AnyOf, OneOf]);
pub const LITERALS: Keywords = Keywords::of(&[Enum, Const]);
pub const CONDITIONAL: Keywords = Keywords::of(&[If, Then, Else]);
pub const CONTAINMENT: Keywords = Keywords::of(&[Contains, MinContains, MaxContains]);
pub const CONTENT: Keywords = Keywords::of(&[ContentEncoding, ContentMediaType, ContentSchema]);
pub const DEPENDENCIES: Keywords = Keywords::of(&[Dependencies, DependentRequired, DependentSchemas]);
pub const UNEVALUATED: Keywords = Keywords::of(&[UnevaluatedProperties, UnevaluatedItems]);
pub const PROPERTY_SCHEMAS: Keywords = Keywords::of(&[Properties, PatternProperties, AdditionalProperties]);
pub const ITEM_SCHEMAS: Keywords = Keywords::of(&[Items, PrefixItems, AdditionalItems]);

/// Keywords that hand the same value to other subschemas, which then give it its shape.
pub const COMPOSITION: Keywords = REFERENCES.union(UNIONS).with(AllOf);
/// Keywords that hand the same value to other subschemas, for any purpose.
pub const IN_PLACE: Keywords =
    COMPOSITION.union(CONDITIONAL).union(Keywords::of(&[Not, Dependencies, DependentSchemas]));

/// What names a schema or holds other schemas for reference, and so stays where it is written.
pub const IDENTITY: Keywords =
    DEFINITIONS.union(Keywords::of(&[MetaSchema, Id, Draft4Id, Anchor, DynamicAnchor, RecursiveAnchor]));

pub const FOR_OBJECTS: Keywords = PROPERTY_SCHEMAS.union(DEPENDENCIES).union(Keywords::of(&[
    Required,
    PropertyNames,
    MinProperties,
    MaxProperties,
    UnevaluatedProperties,
]));
pub const FOR_ARRAYS: Keywords =
    ITEM_SCHEMAS.union(CONTAINMENT).union(Keywords::of(&[MinItems, MaxItems, UniqueItems, UnevaluatedItems]));
pub const FOR_STRINGS: Keywords = CONTENT.union(Keywords::of(&[MinLength, MaxLength, Pattern, Format]));
pub const FOR_NUMBERS: Keywords = Keywords::of(&[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf]);
pub const FOR_ONE_TYPE: Keywords = FOR_OBJECTS.union(FOR_ARRAYS).union(FOR_STRINGS).union(FOR_NUMBERS);

/// Every keyword that can make a value invalid.
pub const CONSTRAINTS: Keywords = FOR_ONE_TYPE.union(IN_PLACE).union(LITERALS).with(Type);

/// The annotations that tell a model something.
pub const GUIDANCE: Keywords = Keywords::of(&[Title, Description, DefaultValue, Examples]);

pub const HOLDS_TABLE: Keywords =
    DEFINITIONS.union(Keywords::of(&[Properties, PatternProperties, DependentSchemas, Dependencies]));
pub const HOLDS_LIST: Keywords = Keywords::of(&[AllOf, AnyOf, OneOf, PrefixItems, Items]);
pub const HOLDS_ONE: Keywords = CONDITIONAL.union(UNEVALUATED).union(Keywords::of(&[
    Items,
    AdditionalItems,
    AdditionalProperties,
    Not,
    Contains,
    PropertyNames,
    ContentSchema,
]));
pub const HOLDS_SUBSCHEMAS: Keywords = HOLDS_TABLE.union(HOLDS_LIST).union(HOLDS_ONE);

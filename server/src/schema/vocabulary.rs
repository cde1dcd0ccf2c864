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
pub const COMPOSITION: Keywords = REFERENCES.and(UNIONS).with(AllOf);
/// Keywords that hand the same value to other subschemas, for any purpose.
pub const IN_PLACE: Keywords = COMPOSITION.and(CONDITIONAL).and(Keywords::of(&[Not, Dependencies, DependentSchemas]));

/// What names a schema or holds other schemas for reference, and so stays where it is written.
pub const IDENTITY: Keywords =
    DEFINITIONS.and(Keywords::of(&[MetaSchema, Id, Draft4Id, Anchor, DynamicAnchor, RecursiveAnchor]));

pub const FOR_OBJECTS: Keywords = PROPERTY_SCHEMAS.and(DEPENDENCIES).and(Keywords::of(&[
    Required,
    PropertyNames,
    MinProperties,
    MaxProperties,
    UnevaluatedProperties,
]));
pub const FOR_ARRAYS: Keywords =
    ITEM_SCHEMAS.and(CONTAINMENT).and(Keywords::of(&[MinItems, MaxItems, UniqueItems, UnevaluatedItems]));
pub const FOR_STRINGS: Keywords = CONTENT.and(Keywords::of(&[MinLength, MaxLength, Pattern, Format]));
pub const FOR_NUMBERS: Keywords = Keywords::of(&[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf]);
pub const FOR_ONE_TYPE: Keywords = FOR_OBJECTS.and(FOR_ARRAYS).and(FOR_STRINGS).and(FOR_NUMBERS);

/// Every keyword that can make a value invalid.
pub const CONSTRAINTS: Keywords = FOR_ONE_TYPE.and(IN_PLACE).and(LITERALS).with(Type);

/// What is known to pass in strict mode. `convert` drops the rest.
pub const KNOWN_TO_PASS: Keywords = FOR_NUMBERS.and(LITERALS).and(Keywords::of(&[
    Type,
    Ref,
    AnyOf,
    Properties,
    Required,
    AdditionalProperties,
    Items,
    MinItems,
    MaxItems,
    MinLength,
    MaxLength,
    Pattern,
    Format,
    Title,
    Description,
    DefaultValue,
    Examples,
]));

pub const HOLDS_TABLE: Keywords =
    DEFINITIONS.and(Keywords::of(&[Properties, PatternProperties, DependentSchemas, Dependencies]));
pub const HOLDS_LIST: Keywords = Keywords::of(&[AllOf, AnyOf, OneOf, PrefixItems, Items]);
pub const HOLDS_ONE: Keywords = CONDITIONAL.and(UNEVALUATED).and(Keywords::of(&[
    Items,
    AdditionalItems,
    AdditionalProperties,
    Not,
    Contains,
    PropertyNames,
    ContentSchema,
]));
pub const HOLDS_SUBSCHEMAS: Keywords = HOLDS_TABLE.and(HOLDS_LIST).and(HOLDS_ONE);

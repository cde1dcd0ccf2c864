//! Everything that a rule can see, and that a provider's table can therefore object to.

/// Two cases are two constructs wherever a provider treats or words them differently. Where a comment names a
/// `{}`, that is what stands for it in a row's wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount)]
pub enum Construct {
    // Keywords
    /// Any of the row's keywords. `{}` is the keyword.
    Keyword,
    /// `"uniqueItems": false`, where `uniqueItems` is objected to.
    FalseUniqueItems,
    MalformedKeyword,
    MisspeltKeyword,
    /// `minLength` on an integer.
    InapplicableKeyword,
    /// Draft 4's `"exclusiveMinimum": true`.
    BooleanBound,
    OpenApiNullable,
    /// A bound that a 64-bit float may not hold exactly.
    BoundPast53Bits,
    /// A bound that no signed 64-bit integer holds.
    BoundPast63Bits,
    /// A string's format that is not among the profile's. `{}` is the format.
    UnknownFormat,
    /// `{}` is the format.
    FormatOnOtherType,

    // Patterns
    MalformedPattern,
    /// The codec cannot run it with ECMA-262's meaning.
    UnrunnablePattern,
    UnicodeProperty,
    /// `\u{…}`
    BracedEscape,
    Lookaround,
    NamedGroup,
    /// A backreference, an atomic or conditional group, or a possessive quantifier.
    Backtracking,
    /// Anything else that Python cannot compile.
    ForeignPatternSyntax,

    // Types and values
    MissingType,
    /// `true` or `false` as `items`.
    BooleanItems,
    /// The same anywhere else.
    BooleanSchema,
    /// No value satisfies the subschema.
    Contradiction,
    /// A listed value breaks the keywords beside it.
    EnumMismatch,
    MixedEnum,
    /// The type allows null, and the enum does not.
    NullableEnum,
    QuoteInLiteral,
    LineFeedInLiteral,
    ListConstant,
    /// Any other array or object in `enum` or `const`.
    ContainerLiteral,

    // Objects
    OpenObject,
    /// `{}` is the property.
    OptionalProperty,
    /// `{}` is the name.
    UndeclaredRequired,
    /// A quote or a line feed in a property's name.
    OddPropertyName,
    Map,
    /// A property that is a map and declares nothing. `{}` is the property.
    MapProperty,
    /// `patternProperties` on a closed object.
    ClosedPatternMap,
    /// An object with no `properties`.
    BareObject,
    /// The same as a property. `{}` is the property.
    BareProperty,
    /// The same as the root.
    BareRoot,

    // Arrays
    MissingItems,
    /// A list as `items`.
    ListOfItems,
    PrefixItems,
    /// `prefixItems` with a schema as `items`.
    PrefixItemsBesideItems,

    // Composition
    AllOf,
    OneOf,
    /// What stands beside `anyOf` leaves it or its branches incomplete.
    UnionSiblings,
    /// The `type` beside `anyOf` rules out a branch.
    UnionTypeConflict,

    // References
    /// `{}` is the first keyword beside `$ref`.
    RefSiblings,
    /// It leads elsewhere than to the root or a root definition.
    RefElsewhere,
    EscapedRef,
    ExternalRef,
    DanglingRef,
    /// A dynamic reference has several targets.
    AmbiguousRef,
    RefCycle,

    // The root
    /// `{}` is its type.
    RootOfOtherType,
    /// `"type": ["object"]`
    RootTypeList,
    UntypedRoot,
    BooleanRoot,
    EmptyRoot,
    /// `enum`, `const` or `not`.
    RootKeyword,
    RootAllOf,
    TypedRootUnion,
    UntypedRootUnion,
    TypedRootRef,
    UntypedRootRef,

    // Budgets for one schema. Each holds past its row's limit.
    /// Objects that are written inside each other. `{}` is the depth.
    ObjectDepth,
    /// Objects and arrays together.
    ContainerDepth,
    /// In the root, or in one definition.
    Properties,
    /// In the root and all definitions together.
    TotalProperties,
    EnumValues,
    /// Of names and listed strings.
    Characters,
    /// The values from which an enum is long.
    LongEnum,
    LongEnumCharacters,

    // The text and the envelope around a schema
    NonstandardJson,
    InvalidName,
    ReservedName,
    WrongEnvelope,
    StrictOmitted,
    MissingParameters,
    JsonMode,
    TooManyTools,
}

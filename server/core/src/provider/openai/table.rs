//! What OpenAI does with each construct, in its own words, and how that is known.

use super::evidence::*;
use super::replies;
use crate::provider::Construct::*;
use crate::provider::Support::{Doubtful, Enforced, Refused};
use crate::provider::{Profile, Row};
use crate::schema::vocabulary::{CONDITIONAL, CONTAINMENT, CONTENT, FOR_NUMBERS, GUIDANCE, LITERALS, UNEVALUATED};
use crate::syntax::{Keyword as K, Keywords};

pub const STANDARD: Profile = Profile {
    mode: "strict mode",
    refuser: "strict mode",
    formats: &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"],
    sent: SENT,
    // The reports of refusals without strict mode are all about tools.
    worst_in_lax_formats: Doubtful,
    read_reply: replies::turns,
    ..Profile::new("openai", &[SCHEMAS, ROOT, BUDGETS, ENVELOPES])
};

pub const FINE_TUNED: Profile = Profile {
    name: "openai-fine-tuned",
    refuser: "strict mode on a fine-tuned model",
    formats: &[],
    table: Profile::new("", &[SCHEMAS, ROOT, BUDGETS, ENVELOPES, ON_FINE_TUNED_MODELS]).table,
    ..STANDARD
};

const LENGTHS: Keywords = Keywords::of(&[K::MinLength, K::MaxLength, K::MinItems, K::MaxItems]);

const SENT: Keywords = FOR_NUMBERS.union(LENGTHS).union(LITERALS).union(GUIDANCE).union(Keywords::of(&[
    K::Type,
    K::Ref,
    K::AnyOf,
    K::Properties,
    K::Required,
    K::AdditionalProperties,
    K::Items,
    K::Pattern,
    K::Format,
]));

const REFUSED_KEYWORDS: Keywords = CONDITIONAL.union(CONTAINMENT).union(UNEVALUATED).union(Keywords::of(&[
    K::DependentRequired,
    K::DependentSchemas,
    K::PropertyNames,
    K::MinProperties,
    K::MaxProperties,
    K::UniqueItems,
]));

const NOT_PERMITTED: &str = "'{}' is not permitted";
const NOT_A_FORMAT: &str = "'{}' is not a valid format";
/// The API checks the whole schema against the metaschema, with Python's regular expressions, before all else.
const NOT_A_REGEX: &str = "is not a 'regex'";
const NOT_CLOSED: &str = "'additionalProperties' is required to be supplied and to be false";
/// The API also says this of a property that it has dropped, such as a map.
const EXTRA_KEY: &str = "Extra required key '{}' supplied";
const NO_PROPERTIES: &str = "object schema missing properties";
const NO_ITEMS: &str = "array schema missing items";
const TOP_LEVEL: &str =
    "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'const'/'not' at the top level";
/// The API looks at the root's type first.
const NO_TYPE: &str = r#"schema must be a JSON Schema of 'type: "object"', got 'type: "None"'"#;

const SCHEMAS: &[Row] = &[
    // Keywords
    Row::keywords(Refused, REFUSED_KEYWORDS).saying(NOT_PERMITTED).by(&[GUIDE, PROBE, NODE_SDK_DOCS]),
    Row::keywords(Refused, Keywords::of(&[K::Not])).saying("Unsupported keywords ('{}',)"),
    Row::keywords(Doubtful, CONTENT.with(K::Dependencies)),
    Row::doubtful(FalseUniqueItems),
    Row::refused(MalformedKeyword).in_any_mode().by(&[METASCHEMA]),
    Row::ignored(MisspeltKeyword).in_any_mode().by(&[PROBE]),
    Row::refused(BooleanBound).in_any_mode().saying("is not of type 'number'").by(&[METASCHEMA]),
    Row::ignored(OpenApiNullable).by(&[NULLABLE]),
    Row::doubtful(BoundPast53Bits).in_any_mode(),
    Row::refused(BoundPast63Bits)
        .in_any_mode()
        .saying("a numeric value in the function parameters is too large")
        .by(&[HUGE_BOUND]),
    Row::refused(UnknownFormat).saying(NOT_A_FORMAT).by(&[GUIDE, URI_FORMAT]),
    Row::doubtful(FormatOnOtherType),
    // Patterns
    Row::refused(MalformedPattern).in_any_mode().saying(NOT_A_REGEX),
    Row::refused(Lookaround).without_strict(Doubtful).saying("regex lookaround is not supported").by(&[LOOKAROUND]),
    Row::refused(UnicodeProperty).in_any_mode().saying(NOT_A_REGEX).by(&[UNICODE_PROPERTY]),
    Row::refused(BracedEscape).in_any_mode().saying(NOT_A_REGEX).by(&[BRACED_ESCAPE, KEY_PATTERN]),
    Row::doubtful(NamedGroup).in_any_mode(),
    Row::doubtful(Backtracking).by(&[PROXY]),
    Row::doubtful(ForeignPatternSyntax).in_any_mode(),
    // Types and values
    Row::refused(MissingType).saying("schema must have a 'type' key").by(&[UNTYPED, PROBE]),
    Row::refused(BooleanItems).saying("array schema items is not an object").by(&[PROXY]),
    Row::doubtful(BooleanSchema).by(&[NODE_SDK]),
    Row::refused(EnumMismatch).saying("enum value does not validate against the schema").by(&[FOUNDRY]),
    Row::doubtful(MixedEnum).by(&[STRESS_TEST]),
    Row::ignored(NullableEnum).by(&[GUIDE]),
    Row::refused(QuoteInLiteral).saying(r#"" is not allowed in string literals for structured outputs"#),
    Row::refused(LineFeedInLiteral)
        .saying(r"\n is not allowed in string literals for structured outputs")
        .by(&[LINE_FEED]),
    Row::refused(ListConstant).saying("Unexpected constant value").by(&[FOUNDRY]),
    Row::doubtful(ContainerLiteral),
    // Objects
    Row::refused(OpenObject).saying(NOT_CLOSED).by(&[GUIDE, PROBE]),
    Row::refused(OptionalProperty)
        .saying("to be an array including every key in properties. Missing '{}'")
        .by(&[GUIDE, PROBE]),
    Row::refused(UndeclaredRequired).saying(EXTRA_KEY).by(&[GUIDE]),
    Row::doubtful(OddPropertyName).by(&[LINE_FEED]),
    Row::refused(Map).saying(NOT_CLOSED).by(&[GUIDE]),
    Row::refused(MapProperty).saying(EXTRA_KEY).by(&[PROXY]),
    Row::doubtful(ClosedPatternMap).by(&[PROBE]),
    Row::refused(BareObject).saying(NO_PROPERTIES).by(&[PROBE]),
    Row::refused(BareProperty).saying(EXTRA_KEY),
    // Arrays
    Row::refused(MissingItems).in_any_mode().saying(NO_ITEMS).by(&[PROBE, LAX_ITEMS]),
    Row::refused(PrefixItems).saying(NO_ITEMS).by(&[PROBE]),
    Row::refused(ListOfItems).in_any_mode().saying("is not of type 'object', 'boolean'").by(&[LIST_ITEMS]),
    Row::doubtful(PrefixItemsBesideItems).by(&[PROXY]),
    // Composition
    Row::refused(AllOf).saying("'allOf' is not permitted").by(&[GUIDE, PROBE]),
    Row::refused(OneOf).saying("'oneOf' is not permitted").by(&[PROBE, FOUNDRY]),
    Row::refused(UnionSiblings).by(&[GUIDE, UNTYPED]),
    Row::ignored(UnionTypeConflict).by(&[PROXY]),
    // References
    Row::refused(RefSiblings).saying("$ref cannot have keywords {'{}'}").by(&[REF_SIBLINGS]),
    Row::refused(RefElsewhere)
        .saying("reference can only point to definitions defined at the top level of the schema")
        .by(&[REF_TARGET, NODE_SDK]),
    Row::doubtful(EscapedRef).by(&[REF_ESCAPES]),
    Row::refused(ExternalRef).saying("remote references are not permitted").by(&[PROBE]),
    Row::refused(DanglingRef).saying("reference to component which was not found in the schema").by(&[REF_MISSING]),
    Row::refused(RefCycle).by(&[PROBE]),
];

const ROOT: &[Row] = &[
    Row::refused(RootOfOtherType)
        .in_any_mode()
        .saying(r#"schema must be a JSON Schema of 'type: "object"', got 'type: "{}"'"#)
        .by(&[GUIDE, PROBE]),
    Row::doubtful(RootTypeList).in_any_mode(),
    Row::refused(UntypedRoot).in_any_mode().saying(NO_TYPE),
    Row::refused(BooleanRoot).in_any_mode().saying("expected an object, but got a boolean instead"),
    Row::refused(EmptyRoot).in_any_mode().saying(NOT_CLOSED),
    Row::refused(BareRoot).in_any_mode().saying(NO_PROPERTIES),
    Row::refused(RootKeyword).in_any_mode().saying(TOP_LEVEL).by(&[ROOT_KEYWORDS]),
    Row::refused(RootAllOf).in_any_mode().saying(TOP_LEVEL),
    Row::refused(TypedRootUnion).in_any_mode().saying(TOP_LEVEL).by(&[GUIDE, ROOT_KEYWORDS]),
    Row::refused(UntypedRootUnion).in_any_mode().saying(NO_TYPE).by(&[LAX_ROOT]),
    Row::refused(TypedRootRef).saying(NO_TYPE).by(&[GUIDE, NODE_SDK]),
    Row::refused(UntypedRootRef).in_any_mode().saying(NO_TYPE),
];

const BUDGETS: &[Row] = &[
    Row::refused(ObjectDepth).past(10).saying("{} levels of nesting exceeds limit of 10").by(&[GUIDE, LIMITS_PROBE]),
    Row::doubtful(ContainerDepth).past(10).by(&[JAVA_SDK]),
    Row::refused(Properties).past(5000).saying("parameters exceeds limit of 5000").by(&[GUIDE]),
    Row::doubtful(TotalProperties).past(5000),
    Row::refused(EnumValues)
        .past(1000)
        .saying("Expected at most 1000 enum values in total within a single schema")
        .by(&[GUIDE]),
    Row::refused(Characters).past(120_000).by(&[GUIDE]),
    Row::new(LongEnum, Enforced).past(250),
    Row::doubtful(LongEnumCharacters).past(15_000).by(&[GUIDE, LIMITS_PROBE]),
];

/// `mistakes` finds and words these.
const ENVELOPES: &[Row] = &[
    Row::refused(InvalidName).in_any_mode().by(&[SPECIFICATION, NAME_PATTERN]),
    Row::doubtful(ReservedName).in_any_mode().by(&[RESERVED_NAME]),
    Row::refused(WrongEnvelope).in_any_mode().by(&[SPECIFICATION, FORMAT_SHAPE]),
    Row::ignored(StrictOmitted).in_any_mode().by(&[SPECIFICATION, FUNCTION_GUIDE, INVENTED_ARGUMENTS]),
    Row::doubtful(MissingParameters).in_any_mode().by(&[NO_PARAMETERS]),
    Row::ignored(JsonMode).in_any_mode().by(&[GUIDE]),
    Row::refused(TooManyTools).in_any_mode().by(&[SPECIFICATION]),
];

const ON_FINE_TUNED_MODELS: &[Row] = &[
    Row::keywords(Refused, FOR_NUMBERS.union(LENGTHS).with(K::Pattern).with(K::Format).with(K::PatternProperties))
        .saying(NOT_PERMITTED)
        .by(&[GUIDE, NODE_SDK_DOCS]),
    Row::refused(FormatOnOtherType).saying(NOT_A_FORMAT),
];

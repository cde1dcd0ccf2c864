//! What to do about a finding, in the words of the model's language.

use crate::Language;
use schema_lsp_core::provider::Construct;
use schema_lsp_core::rules::Kind;
use schema_lsp_core::syntax::Keyword;

/// `None` where the rule's own advice holds in any language.
pub fn for_finding(kind: &Kind, language: Language) -> Option<&'static str> {
    let (python, zod) = match kind {
        Kind::OptionalProperty { .. } => (
            "remove its default, and write `X | None` if it may be empty",
            "use `.nullable()` in place of `.optional()`, `.nullish()`, `.default()` or `.partial()`",
        ),
        Kind::OpenObject => (
            "set `model_config = ConfigDict(extra=\"forbid\")`",
            "use `z.object()` or `z.strictObject()`, without `.catchall()`",
        ),
        Kind::Map { declares_properties: true } => (
            "replace `extra=\"allow\"` with `extra=\"forbid\"`, and put other keys in a list of entry models",
            "use `z.object()` in place of `z.looseObject()` or `.catchall()`, and put other keys in an array of entries",
        ),
        Kind::Map { .. }
        | Kind::MissingProperties
        | Kind::UndeclaredRequired { .. }
        | Kind::UnsupportedKeyword { keyword: Keyword::PropertyNames } => (
            "replace `dict[str, X]` with `list[Entry]`, where `Entry` is a model with `key` and `value` fields",
            "replace `z.record()` with `z.array(z.object({ key, value }))`, or with `z.object()` if the keys are known",
        ),
        Kind::Tuple => (
            "replace `tuple[A, B]` with a model that has a field for each position, or with `list[X]`",
            "replace `z.tuple()` with a `z.object()` that has a field for each position, or with `z.array()`",
        ),
        Kind::OneOf => (
            "use a plain union, `A | B`, without `discriminator`; the `Literal` tags still tell the models apart",
            "use `z.union()` in place of `z.discriminatedUnion()` or `z.xor()`; literal tags still tell the objects apart",
        ),
        Kind::RootUnion { .. } => (
            "make the union a field of a `BaseModel`, such as `result: A | B`",
            "make the union a field of an object, such as `z.object({ result: … })`",
        ),
        Kind::RootOfOtherType { .. } | Kind::RootKeyword { .. } | Kind::RootTypeList | Kind::UntypedRoot { .. } => (
            "use a `BaseModel` with this type as a field, such as `items: list[X]`",
            "make it a field of an object, such as `z.object({ items: … })`",
        ),
        Kind::RootRef => (
            "make the recursive model a field of another `BaseModel`",
            "remove the `id` from the root's `.meta()`, or make it a field of another `z.object()`",
        ),
        Kind::RefElsewhere { .. } => (
            "use the model itself as the field's type",
            "the converter points at the first use of a shared or recursive object, so make a new one for each use, or use Zod 4",
        ),
        Kind::DanglingRef { .. } => (
            "make the type a field of a `BaseModel`, and send that",
            "the SDK nests this schema under `elements` with its definitions, so send `z.object({ items: z.array(…) })` as an object",
        ),
        Kind::AllOf { .. } => (
            "declare all the fields in one model, or inherit them",
            "write one schema, with `.extend()` in place of `.and()` or `z.intersection()`, and one `.regex()` in place of several string checks; the AI SDK 6 also wraps a tool's `z.lazy()` and a schema with an `id` in one",
        ),
        Kind::RefSiblings { .. } => (
            "remove the field's default and `Field(…)` arguments, and describe the type in its class's docstring",
            "call `.describe()` or `.meta()` where the shared schema is defined, not where it is used",
        ),
        Kind::MissingType { lists_values: false, .. } | Kind::MissingItems | Kind::BooleanSchema { .. } => (
            "replace `Any`, `object` or a bare `list` with a concrete type, or with `str` that holds JSON",
            "replace `z.any()` or `z.unknown()` with a concrete schema, or with a `z.string()` that holds JSON",
        ),
        Kind::MixedEnum | Kind::MissingType { .. } => (
            "give all the values of the `Literal` or `Enum` one type, or upgrade Pydantic if they already have one",
            "use a `z.union()` with one `z.literal()` or `z.enum()` for each type",
        ),
        Kind::UnsupportedFormat { format, .. } if format == "uri" => (
            "use `str` in place of `HttpUrl` or `AnyUrl`, and check it in a `field_validator`",
            "use `z.string()` in place of `z.url()`, and check it with `.refine()`",
        ),
        Kind::UnsupportedFormat { .. } => (
            "use `str` in place of this type, and check it in a `field_validator`",
            "use a plain `z.string()`, and check it with `.refine()`",
        ),
        Kind::UnsupportedPattern { .. } | Kind::UnrunnablePattern { .. } => (
            "use `str` without `pattern` (or `float` in place of `Decimal`), and check it in a `field_validator`",
            "use a plain `z.string()` in place of this format or `.regex()`, and check it with `.refine()`",
        ),
        Kind::UnsupportedKeyword { keyword: Keyword::UniqueItems } => (
            "use `list[X]` in place of `set[X]`, and remove repeats in a `field_validator`",
            "remove it from `.meta()`, and check it with `.refine()`",
        ),
        Kind::UnsupportedKeyword { .. } => (
            "remove the constraint from the type or its `Field(…)`, and check it in a `field_validator`",
            "remove the method or `.meta()` key that adds it, and check it with `.refine()`",
        ),
        Kind::UnwritableLiteral(_) => (
            "change that value of the `Literal` or `Enum`, or use `str` with a `field_validator`",
            "change that value of the `z.enum()` or `z.literal()`, or use `z.string()` with `.refine()`",
        ),
        Kind::OddPropertyName { .. } => ("change the field's `alias`", "rename the key"),
        Kind::ObjectsTooDeep { .. } | Kind::ContainersTooDeep => (
            "the SDK inlines a model whose field has a default or `Field(…)` arguments, so remove those from an inner field",
            "give an inner object `.meta({ id: \"Name\" })`, which makes it a definition",
        ),
        Kind::Envelope(mistake) if mistake.construct == Construct::InvalidName => (
            "the SDK sends the class's name, so subclass it under a short, plain one, such as `class ItemPage(Page[Item])`",
            "pass a short, plain name to the SDK's helper",
        ),
        _ => return None,
    };
    Some(if language == Language::Python { python } else { zod })
}

/// For a part of a model that has no JSON Schema.
pub fn for_fault(language: Language) -> &'static str {
    match language {
        Language::Python => "use a type that JSON can hold, and convert it after parsing",
        Language::JavaScript => {
            "use a schema that JSON can hold, such as `z.iso.datetime()` for `z.date()`, and convert it after parsing"
        }
    }
}

//! What to do about a finding, in the words of the model's language.

use super::Language;
use crate::syntax::Node;

/// Keeps the part of a rule's message that names the problem, and replaces its advice. `keyword` is
/// the last step of the finding's pointer, and `subschema` is what the rule was checking.
pub fn reword(message: &str, language: Language, rule: &str, keyword: &str, subschema: &Node) -> String {
    let Some((python, zod)) = advice(rule, keyword, subschema) else { return message.to_owned() };
    format!("{}: {}", problem(message), if language == Language::Python { python } else { zod })
}

/// Up to the first colon that is not in backticks.
fn problem(message: &str) -> &str {
    let is_outside = |&(at, _): &(usize, &str)| message[..at].matches('`').count().is_multiple_of(2);
    message.match_indices(": ").find(is_outside).map_or(message, |(at, _)| &message[..at])
}

/// For Pydantic and for Zod. `None` where the rule's own advice holds in any language.
fn advice(rule: &str, keyword: &str, subschema: &Node) -> Option<(&'static str, &'static str)> {
    let format = subschema.text_field("format");
    let lists_values = subschema.field("enum").or(subschema.field("const")).is_some();
    let has_fields = subschema.field("properties").is_some_and(|properties| !properties.members().is_empty());
    Some(match (rule, keyword) {
        ("optional-property", _) => (
            "remove its default, and write `X | None` if it may be empty",
            "use `.nullable()` in place of `.optional()`, `.nullish()` or `.partial()`",
        ),
        ("open-object", _) => (
            "set `model_config = ConfigDict(extra=\"forbid\")`",
            "use `z.object()` or `z.strictObject()`, without `.catchall()`",
        ),
        ("map-object", _) if has_fields => (
            "replace `extra=\"allow\"` with `extra=\"forbid\"`, and put other keys in a list of entry models",
            "use `z.object()` in place of `z.looseObject()` or `.catchall()`, and put other keys in an array of entries",
        ),
        ("map-object" | "missing-properties" | "undeclared-required", _) | (_, "propertyNames") => (
            "replace `dict[str, X]` with `list[Entry]`, where `Entry` is a model with `key` and `value` fields",
            "replace `z.record()` with `z.array(z.object({ key, value }))`, or with `z.object()` if the keys are known",
        ),
        ("tuple", _) => (
            "replace `tuple[A, B]` with a model that has a field for each position, or with `list[X]`",
            "replace `z.tuple()` with a `z.object()` that has a field for each position, or with `z.array()`",
        ),
        ("one-of", _) => (
            "use a plain union, `A | B`, without `discriminator`; the `Literal` tags still tell the models apart",
            "use `z.union()` in place of `z.discriminatedUnion()` or `z.xor()`; literal tags still tell the objects apart",
        ),
        ("root-union", _) => (
            "make the union a field of a `BaseModel`, such as `result: A | B`",
            "make the union a field of an object, such as `z.object({ result: … })`",
        ),
        ("root-type", _) => (
            "use a `BaseModel` with this type as a field, such as `items: list[X]`",
            "make it a field of an object, such as `z.object({ items: … })`",
        ),
        ("root-ref", _) => (
            "make the recursive model a field of another `BaseModel`",
            "remove the `id` from the root's `.meta()`, or make it a field of another `z.object()`",
        ),
        ("all-of", _) => (
            "declare all the fields in one model, or inherit them",
            "write one schema, with `.extend()` in place of `.and()` or `z.intersection()`, and one `.regex()` in place of several string checks",
        ),
        ("ref-siblings", _) => (
            "remove the field's default and `Field(…)` arguments, and describe the type in its class's docstring",
            "call `.describe()` or `.meta()` where the shared schema is defined, not where it is used",
        ),
        ("missing-type" | "missing-items" | "boolean-schema", _) if !lists_values => (
            "replace `Any`, `object` or a bare `list` with a concrete type, or with `str` that holds JSON",
            "replace `z.any()` or `z.unknown()` with a concrete schema, or with a `z.string()` that holds JSON",
        ),
        ("mixed-enum" | "missing-type", _) => (
            "give all the values of the `Literal` or `Enum` one type, or upgrade Pydantic if they already have one",
            "use a `z.union()` with one `z.literal()` or `z.enum()` for each type",
        ),
        ("unsupported-format", _) if format == Some("uri") => (
            "use `str` in place of `HttpUrl` or `AnyUrl`, and check it in a `field_validator`",
            "use `z.string()` in place of `z.url()`, and check it with `.refine()`",
        ),
        ("unsupported-format", _) => (
            "use `str` in place of this type, and check it in a `field_validator`",
            "use a plain `z.string()`, and check it with `.refine()`",
        ),
        ("unsupported-pattern", _) => (
            "use `str` without `pattern` (or `float` in place of `Decimal`), and check it in a `field_validator`",
            "use a plain `z.string()` in place of this format or `.regex()`, and check it with `.refine()`",
        ),
        ("unsupported-keyword", "uniqueItems") => (
            "use `list[X]` in place of `set[X]`, and remove repeats in a `field_validator`",
            "remove it from `.meta()`, and check it with `.refine()`",
        ),
        ("unsupported-keyword", _) => (
            "remove the constraint from the type or its `Field(…)`, and check it in a `field_validator`",
            "remove the method or `.meta()` key that adds it, and check it with `.refine()`",
        ),
        ("enum-value", _) => (
            "change that value of the `Literal` or `Enum`, or use `str` with a `field_validator`",
            "change that value of the `z.enum()` or `z.literal()`, or use `z.string()` with `.refine()`",
        ),
        ("property-name", _) => ("change the field's `alias`", "rename the key"),
        ("too-deep", _) => (
            "the SDK inlines a model whose field has a default or `Field(…)` arguments, so remove those from an inner field",
            "give an inner object `.meta({ id: \"Name\" })`, which makes it a definition",
        ),
        ("invalid-name", _) => (
            "the SDK sends the class's name, so subclass it under a short, plain one, such as `class ItemPage(Page[Item])`",
            "pass a short, plain name to the SDK's helper",
        ),
        _ => return None,
    })
}

/// For a part of a model that has no JSON Schema.
pub fn for_fault(language: Language) -> &'static str {
    match language {
        Language::Python => "use a type that JSON can hold, and convert it after parsing",
        Language::Zod => {
            "use a schema that JSON can hold, such as `z.iso.datetime()` for `z.date()`, and convert it after parsing"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_in_a_name_does_not_end_the_problem() {
        let message = "`a: b` allows undeclared keys: add `\"additionalProperties\": false`";
        assert_eq!(
            reword(message, Language::Python, "open-object", "a", &Node::null()),
            "`a: b` allows undeclared keys: set `model_config = ConfigDict(extra=\"forbid\")`"
        );
    }
}

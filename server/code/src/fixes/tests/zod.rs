use super::Frame;

/// The AI SDK repairs least.
const MODULE: Frame = Frame {
    file: "ask.ts",
    before: "",
    after: "import { generateObject } from \"ai\";\nimport { openai } from \"@ai-sdk/openai\";\n\
            generateObject({ model: openai(`gpt-5`), schema });\n",
    others: &[("shared.ts", "import { z } from 'zod';\nexport const link = z.url(), maybe = z.string().optional();\n")],
};
const FIELD: Frame = Frame {
    before: "import { z } from \"zod\";\nimport { link, maybe } from \"./shared\";\nconst schema = z.object({\n",
    after: "});\nimport { generateObject } from \"ai\";\nimport { openai } from \"@ai-sdk/openai\";\n\
            generateObject({ model: openai(`gpt-5`), schema });\n",
    ..MODULE
};
const HELPER_FIELD: Frame = Frame {
    after: "});\nimport { zodTextFormat } from \"openai/helpers/zod\";\nzodTextFormat(schema, `s`);\n",
    ..FIELD
};
const THIRD_FIELD: Frame = Frame { before: "import { z } from \"zod/v3\";\nconst schema = z.object({\n", ..FIELD };

#[test]
fn optional_becomes_nullable() {
    let rule = "optional-property";
    for frame in [FIELD, THIRD_FIELD] {
        let title = frame.fixes(rule, "a: z.string().optional(),", "a: z.string().nullable(),");
        assert_eq!(title, "Replace `.optional()` with `.nullable()` (null stands for absence)");
        frame.fixes(rule, "a: z.string().nullish().describe('A'),", "a: z.string().nullable().describe('A'),");
        frame.fixes(rule, "a: z.string().optional().nullable(),", "a: z.string().nullable(),");
        frame.fixes(rule, "a: z.string().nullable().optional(),", "a: z.string().nullable(),");
        frame.fixes(rule, "a: z.optional(z.string()),", "a: z.nullable(z.string()),");
        frame.fixes(rule, "a: z.optional(z.string().nullable()),", "a: z.string().nullable(),");
        frame.fixes(rule, "get a() { return z.string().optional() },", "get a() { return z.string().nullable() },");
    }
    FIELD.fixes(rule, "a: link.optional(),", "a: link.nullable(),");
}

#[test]
fn a_default_goes_and_brings_no_null() {
    let title = FIELD.fixes("optional-property", "a: z.number().default(5),", "a: z.number(),");
    assert_eq!(title, "Require it, without `.default()` (drops the default)");
    FIELD.fixes("optional-property", "a: z.number().optional().default(5),", "a: z.number(),");
    FIELD.fixes("optional-property", "a: z.number().nullish().default(null),", "a: z.number().nullable(),");
}

#[test]
fn a_chain_keeps_its_lines_and_comments() {
    FIELD.fixes(
        "optional-property",
        "
        a: z
          .string()
          .nullable() // for old rows
          .optional()
          .describe('A'),",
        "
        a: z
          .string()
          .nullable() // for old rows
          .describe('A'),",
    );
    FIELD.fixes(
        "unsupported-format",
        "
        a: z
          .string()
          .url()
          .max(99),",
        r#"
        a: z
          .string()
          .max(99)
          .describe("The value is in the uri format."),"#,
    );
}

#[test]
fn a_constant_of_this_file_is_edited_and_named() {
    let title = MODULE.fixes(
        "optional-property",
        "
        import * as zod from 'zod';
        const note = zod.string().optional();
        const schema = zod.object({ note });",
        "
        import * as zod from 'zod';
        const note = zod.string().nullable();
        const schema = zod.object({ note });",
    );
    assert_eq!(title, "Replace `.optional()` with `.nullable()` in `note` (null stands for absence)");
}

#[test]
fn nothing_is_offered_that_would_not_work() {
    MODULE.offers_nothing(
        "map-object",
        "
        import { z } from 'zod';
        const scores = z.record(z.string(), z.number()), stored = scores.default({});
        const schema = z.object({ scores });",
    );
    FIELD.offers_nothing("optional-property", "a: maybe,");
    FIELD.offers_nothing("optional-property", "a: maybe.optional(),");
    FIELD
        .offers_nothing("optional-property", "a: z.string().optional().refine((it) => it === undefined || it.length),");
    FIELD.offers_nothing("optional-property", "a: z.object({ b: z.string().optional() }).partial(),");
    FIELD.offers_nothing("unsupported-format", "a: link.describe('A'),");
    FIELD.offers_nothing("map-object", "a: z.record(z.string(), z.number()).refine((it) => it.total),");
    FIELD.offers_nothing("map-object", "a: z.record(z.string(), z.number()).default(start),");
    FIELD.offers_nothing("map-object", "a: z.record(z.string(), z.number()).array().default([{ b: 1 }]),");
}

#[test]
fn a_discriminated_union_becomes_plain() {
    let title = FIELD.fixes(
        "one-of",
        "a: z.discriminatedUnion('k', [z.object({ k: z.literal(1) }), z.object({ k: z.literal(2) })]).array(),",
        "a: z.union([z.object({ k: z.literal(1) }), z.object({ k: z.literal(2) })]).array(),",
    );
    assert_eq!(title, "Replace `z.discriminatedUnion()` with `z.union()` (parse errors get vaguer)");
    FIELD.fixes(
        "one-of",
        "
        a: z.discriminatedUnion(
          'k',
          [z.object({ k: z.literal(1) }), z.object({ k: z.literal(2) })], // both
        ),",
        "
        a: z.union(
          [z.object({ k: z.literal(1) }), z.object({ k: z.literal(2) })], // both
        ),",
    );
}

#[test]
fn a_format_becomes_a_description() {
    let rule = "unsupported-format";
    let title = FIELD.fixes(rule, "a: z.url(),", r#"a: z.string().describe("The value is in the uri format."),"#);
    assert_eq!(title, "Replace `z.url()` with a described `z.string()` (drops a check)");
    FIELD.fixes(
        rule,
        "a: z.url({ error: 'no' }).nullable().describe('Home page'),",
        "a: z.string().nullable().describe('Home page. The value is in the uri format.'),",
    );
    THIRD_FIELD.fixes(
        rule,
        "a: z.array(z.string().url().describe(`Of ${who}.`)),",
        "a: z.array(z.string().describe(`Of ${who}. The value is in the uri format.`)),",
    );
    FIELD.fixes(
        rule,
        "a: z.cuid().meta({ description: 'Its id.' }),",
        "a: z.string().meta({ description: 'Its id. The value is in the cuid format.' }),",
    );
    HELPER_FIELD.fixes(
        "unsupported-pattern",
        "a: z.iso.duration(),",
        r#"a: z.string().describe("The value is in the duration format."),"#,
    );
    HELPER_FIELD.fixes(
        "unsupported-pattern",
        r"a: z.string().regex(/^(?!_)\w+$/),",
        r#"a: z.string().describe("The value matches the pattern ^(?!_)\\w+$."),"#,
    );
}

#[test]
fn a_record_becomes_entries() {
    let rule = "map-object";
    let title = FIELD.fixes(
        rule,
        "a: z.record(z.string(), z.number()).describe('A'),",
        "a: z.array(z.object({ key: z.string(), value: z.number() })).describe('A'),",
    );
    assert_eq!(title, "Replace `z.record()` with an array of entries (changes the answer's shape)");
    THIRD_FIELD.fixes(
        rule,
        "a: z.record(z.record(z.number())).default({}),",
        "a: z.array(z.object({ key: z.string(), value: z.array(z.object({ key: z.string(), value: z.number() })) })).default([]),",
    );
    FIELD.fixes(
        rule,
        "a: z.record(z.string(), z.number()).default(() => ({ b: 1 })),",
        r#"a: z.array(z.object({ key: z.string(), value: z.number() })).default(() => ([{ key: "b", value: 1 }])),"#,
    );
    let title = FIELD.fixes(
        rule,
        "
        a: z.record(
          z.string(), // its name
          z.unknown(),
        ),",
        "
        a: z.array(z.object({
          key: z.string(), // its name
          value: z.string(),
        })),",
    );
    assert!(title.ends_with("(changes the answer's shape, and the values become strings)"));
}

#[test]
fn functions_that_are_imported_by_name_are_added() {
    MODULE.fixes(
        "map-object",
        "
        import { number, object, record, string } from 'zod';
        const schema = object({ a: record(string(), number()) });",
        "
        import { array, number, object, string } from 'zod';
        const schema = object({ a: array(object({ key: string(), value: number() })) });",
    );
    MODULE.offers_nothing(
        "map-object",
        "
        import { number, object, record, string } from 'zod';
        const array = [], schema = object({ a: record(string(), number()) });",
    );
}

#[test]
fn other_keys_and_any_value() {
    let title = FIELD.fixes("map-object", "a: z.looseObject({ b: z.null() }),", "a: z.object({ b: z.null() }),");
    assert_eq!(title, "Replace `z.looseObject()` with `z.object()` (drops the other keys)");
    FIELD.fixes("map-object", "a: z.object({ b: z.null() }).catchall(z.number()),", "a: z.object({ b: z.null() }),");
    let input = Frame {
        after: "export const tool = { type: 'function', name: 'f', strict: true, parameters: z.toJSONSchema(schema, { io: 'input' }) };\n",
        before: "import { z } from 'zod';\n",
        ..FIELD
    };
    input.fixes(
        "open-object",
        "const schema = z.object({ a: z.null() });",
        "const schema = z.strictObject({ a: z.null() });",
    );
    FIELD.fixes("missing-type", "a: z.any(),", r#"a: z.string().describe("Any value, written as JSON text."),"#);
}

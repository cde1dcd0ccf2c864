// Asks Zod for a model's JSON Schema, and marks the flags of regular expressions, which Zod leaves out.

/** @typedef {import("./origins.mjs").Schema} Schema */
/** @typedef {import("./outline.mjs").Zod} Zod */
/** @typedef {import("zod/v4/core").JSONSchema.BaseSchema} JsonSchema */
/** @typedef {"input" | "output"} Side */

/**
 * @param {Zod} zod
 * @param {Schema} model
 * @param {Side} io
 * @param {(schema: Schema, generated: JsonSchema) => void} [adjust]
 */
export function generate(zod, model, io, adjust) {
  const whole = zod.toJSONSchema(model, {
    io,
    override: ({ zodSchema, jsonSchema }) => adjust?.(zodSchema, jsonSchema),
  });
  if (io === "input") closeEmptyObjects(whole);
  return whole;
}

/**
 * With `(?#flags:i)` before each pattern that has flags, or nothing if none has.
 * @param {Zod} zod
 * @param {Schema} model
 * @param {Side} io
 */
export function generateWithFlags(zod, model, io) {
  /** @type {Set<RegExp>} */
  const marked = new Set();
  const whole = generate(zod, model, io, (schema, generated) => {
    const regexes = regexesOf(schema);
    /** @param {string} source */
    const mark = (source) => {
      const regex = regexes.find((candidate) => candidate.source === source);
      if (!regex || !/[imsvy]/.test(regex.flags)) return source;
      marked.add(regex);
      return `(?#flags:${regex.flags})${source}`;
    };
    const { pattern, allOf, patternProperties } = generated;
    if (pattern !== undefined) generated.pattern = mark(pattern);
    if (allOf && regexes.length > 0) {
      generated.allOf = allOf.map((part) => (part.pattern ? { ...part, pattern: mark(part.pattern) } : part));
    }
    if (patternProperties) {
      const entries = Object.entries(patternProperties);
      generated.patternProperties = Object.fromEntries(entries.map(([key, value]) => [mark(key), value]));
    }
  });
  return marked.size > 0 ? whole : undefined;
}

/**
 * Those of a string, or of a record's keys.
 * @param {Schema} schema
 * @returns {RegExp[]}
 */
function regexesOf(schema) {
  const { def } = schema._zod;
  if ("keyType" in def) return regexesOf(/** @type {Schema} */ (def.keyType));
  const definitions = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
  return definitions.flatMap((own) => ("pattern" in own && own.pattern instanceof RegExp ? [own.pattern] : []));
}

/**
 * A plain `z.object()` takes other keys and drops them, so its input side is open. `convert` closes such an object,
 * but would take `z.object({})` for a dictionary. A member of an intersection stays open for the others' keys.
 * @param {JsonSchema | boolean | undefined} schema
 * @param {boolean} [isMember]
 */
function closeEmptyObjects(schema, isMember = false) {
  if (typeof schema !== "object") return;
  const isEmpty = schema.properties !== undefined && Object.keys(schema.properties).length === 0;
  if (isEmpty && !isMember) schema.additionalProperties ??= false;
  for (const member of schema.allOf ?? []) closeEmptyObjects(member, true);
  for (const branch of [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])]) closeEmptyObjects(branch, isMember);
  const tables = [schema.properties, schema.patternProperties, schema.$defs].flatMap((table) =>
    Object.values(table ?? {}),
  );
  const others = [schema.additionalProperties, schema.items, schema.prefixItems].flat();
  for (const child of [...tables, ...others]) closeEmptyObjects(child);
}

// Zod's types that JSON lacks. One that coerces is asked for as a string, and any other is an error.

export interface TypeDefinition {
  type: string;
  coerce?: boolean;
  values?: unknown[];
}

const DIGITS = "^-?[0-9][0-9]*$";

const COERCED: Partial<Record<string, object>> = {
  date: { type: "string", format: "date-time" },
  bigint: { type: "string", pattern: DIGITS },
};

const ANY_REMEDY = "a JSON type with .transform()";
const REMEDIES: Partial<Record<string, string>> = {
  date: "z.coerce.date()",
  bigint: "z.coerce.bigint()",
  map: "z.record() with .transform()",
  set: "z.array() with .transform()",
  undefined: ".optional()",
  void: ".optional()",
  custom: ANY_REMEDY,
  function: ANY_REMEDY,
  nan: ANY_REMEDY,
  symbol: ANY_REMEDY,
};

/** The keywords that Zod does not write for this type. `path` leads to it in the JSON Schema. */
export function keywordsFor({ type, coerce, values }: TypeDefinition, path: (string | number)[]): object | undefined {
  if (coerce) return COERCED[type];
  const kind = type === "literal" && values?.some((value) => typeof value === "bigint") ? "bigint" : type;
  const remedy = REMEDIES[kind];
  if (remedy === undefined) return undefined;
  throw new Error(`${placeOf(path)} has the type ${kind}, which JSON cannot hold. Use ${remedy}.`);
}

/** Whether this JSON Schema, as text, was written for a model with `z.coerce.bigint()`. */
export function hasCoercedBigInt(schema: string): boolean {
  return schema.includes(`"pattern":"${DIGITS}"`);
}

function placeOf(path: (string | number)[]): string {
  const names = [];
  for (let at = 0; at < path.length; at++) if (path[at] === "properties") names.push(path[++at]);
  return names.length > 0 ? `the field "${names.join(".")}"` : "the value";
}

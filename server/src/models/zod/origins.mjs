// Zod keeps no source positions, so this records the call stack under which each schema is made.

import { dirname, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("zod/v4/core").$ZodType} Schema */
/** @typedef {{file: string, line: number, column: number}} Frame */
/** @typedef {Frame & {kind: "exact" | "declaration" | "argument" | "value", key?: string}} Clue */

const OWN_FOLDER = dirname(fileURLToPath(import.meta.url));

/** @type {Map<Schema, Error>} In the order of their making. */
const births = new Map();
/** @type {Map<Schema, Frame[]>} */
const parsedBirths = new Map();

/** Every Zod 4 constructor begins by defining `_zod`, in either build and in any copy of the package. */
export function recordBirths() {
  const defineProperty = Object.defineProperty;
  Error.stackTraceLimit = 30;
  Object.defineProperty = (target, key, descriptor) => {
    if (key === "_zod") births.set(/** @type {Schema} */ (target), new Error());
    return defineProperty(target, key, descriptor);
  };
}

/**
 * The user's frames, innermost first, up to the top level of the module that was running.
 * @param {unknown} error
 * @returns {Frame[]}
 */
export function framesOf(error) {
  const frames = [];
  for (const text of error instanceof Error ? (error.stack ?? "").split("\n") : []) {
    const [, where, line, column] = /^ +at (?:async )?(?:.*? \((?=.*\)$))?(.+):(\d+):(\d+)\)?$/.exec(text) ?? [];
    if (where === undefined) continue;
    if (where.startsWith("node:internal/modules") && frames.length > 0) break;
    const file = where.startsWith("file:") ? fileURLToPath(where) : where;
    if (isAbsolute(file) && !file.startsWith(OWN_FOLDER) && !file.includes(`${sep}node_modules${sep}`)) {
      frames.push({ file, line: Number(line), column: Number(column) });
    }
  }
  return frames;
}

/** @param {Schema} schema */
function birthOf(schema) {
  const frames = parsedBirths.get(schema) ?? framesOf(births.get(schema));
  parsedBirths.set(schema, frames);
  return frames;
}

/** @type {Map<Schema, string>} */
const identities = new Map();
/** @type {Map<string, number>} */
const birthsByStack = new Map();

/**
 * The same for a schema in every process. The count tells apart those that one loop made.
 * @param {Schema} schema
 */
export function identify(schema) {
  for (const born of identities.has(schema) ? [] : [...births.keys(), schema]) {
    if (identities.has(born)) continue;
    const stack = JSON.stringify(birthOf(born));
    const count = (birthsByStack.get(stack) ?? 0) + 1;
    birthsByStack.set(stack, count);
    identities.set(born, `${stack} ${String(count)}`);
  }
  return identities.get(schema);
}

/**
 * @param {Schema} schema
 * @param {string} file the module that exports it
 * @returns {Clue[]}
 */
export function originOfModel(schema, file) {
  const outermost = birthOf(schema).at(-1);
  return [outermost ? { kind: "declaration", ...outermost } : { kind: "exact", file, line: 1, column: 1 }];
}

/**
 * @param {Schema} schema
 * @returns {Record<string, Schema>}
 */
function shapeOf(schema) {
  return /** @type {{shape?: Record<string, Schema>}} */ (schema._zod.def).shape ?? {};
}

/**
 * A field's schema and those inside it: `.partial()` and `.required()` wrap the one that was written.
 * @param {Schema | undefined} schema
 * @returns {Schema[]}
 */
function layersOf(schema) {
  return schema ? [schema, ...layersOf(/** @type {{innerType?: Schema}} */ (schema._zod.def).innerType)] : [];
}

/** @type {Map<Schema, Schema[]> | undefined} The objects that hold each schema as a field. */
let holders;

/** @param {Schema} value */
function holdersOf(value) {
  if (!holders) {
    holders = new Map();
    // A copy, because reading a shape runs its getters, which may make schemas without end.
    for (const object of [...births.keys()]) {
      try {
        for (const field of Object.values(shapeOf(object))) {
          if (!holders.get(field)?.push(object)) holders.set(field, [object]);
        }
      } catch {
        continue; // A getter that throws is reported with the model that needs it.
      }
    }
  }
  return holders.get(value) ?? [];
}

/**
 * Where each field of an object may be written, the likeliest place first: in the call that made the
 * object; in that of an object which it was spread, extended or picked from; or around the field's value.
 * @param {Schema} object
 * @returns {Map<string, Clue[]>}
 */
export function originsOfFields(object) {
  // A copy's call, such as `.meta({ id })`, has keys that are no fields.
  if (object._zod.parent) return originsOfFields(object._zod.parent);
  const fields = Object.entries(shapeOf(object)).map(([key, value]) => ({ key, layers: layersOf(value) }));
  /** @type {Map<Schema, number>} How many fields each other object has in common with this one. */
  const kinship = new Map();
  const withRelatives = fields.map(({ key, layers }) => {
    const relatives = layers.flatMap((layer) => holdersOf(layer).filter((holder) => shapeOf(holder)[key] === layer));
    for (const relative of relatives) kinship.set(relative, (kinship.get(relative) ?? 0) + 1);
    return { key, layers, relatives };
  });
  return new Map(
    withRelatives.map(({ key, layers, relatives }) => {
      const closest = relatives.sort((a, b) => (kinship.get(b) ?? 0) - (kinship.get(a) ?? 0)).slice(0, 16);
      /** @type {(kind: Clue["kind"], schemas: Schema[]) => Clue[]} */
      const clues = (kind, schemas) => schemas.flatMap(birthOf).map((frame) => ({ kind, key, ...frame }));
      return [key, [...clues("argument", [object, ...closest]), ...clues("value", layers), ...clues("exact", layers)]];
    }),
  );
}

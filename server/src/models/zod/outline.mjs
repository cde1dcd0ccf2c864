// Generates a model's schema again, with a mark on each field that says where it is written.

import { describe } from "./loading.mjs";
import { originsOfFields } from "./origins.mjs";

/** @typedef {import("./origins.mjs").Schema} Schema */
/** @typedef {typeof import("zod/v4/core")} Zod */

const ORIGIN = "x-schema-lsp-origin";
const FAULT = "x-schema-lsp-fault";

/** Definitions with one of these only pass on the fault of a schema inside them. */
const HOLDS_SCHEMAS = ["shape", "element", "items", "options", "left", "innerType", "in", "getter"];

/**
 * @param {Zod} zod
 * @param {Schema} model
 * @param {import("./generation.mjs").Side} io
 * @param {Set<Schema>} parts receives every schema inside the model
 */
export function outline(zod, model, io, parts) {
  return zod.toJSONSchema(model, {
    io,
    // Going on finds every field that has no JSON Schema, and not only the first.
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      /** @type {Schema | undefined} */
      let part = zodSchema;
      // `.describe()` and `.meta()` make a copy, whose parent is the schema that was exported.
      for (; part; part = part._zod.parent) parts.add(part);
      const definition = zodSchema._zod.def;
      if (definition.type === "object") {
        const properties = { ...jsonSchema.properties };
        for (const [key, origin] of originsOfFields(zodSchema)) {
          const value = properties[key];
          // Fields may share one value, so the mark goes on a wrapper.
          if (typeof value === "object") properties[key] = { allOf: [value], [ORIGIN]: origin };
        }
        jsonSchema.properties = properties;
      } else if (definition.type !== "record" && !HOLDS_SCHEMAS.some((key) => key in definition)) {
        try {
          zod.toJSONSchema(zodSchema, { io });
        } catch (error) {
          jsonSchema[FAULT] = describe(error);
        }
      }
    },
  });
}

// Gets the JSON Schema of a source.

import { SchemaError } from "./errors.js";
import { documentText } from "./json.js";
import { isModel, type Model, type Source } from "./source.js";
import { zodInputSchema } from "./zod.js";

const TARGET = "draft-2020-12";

/** An answer is what a model's validator takes, so a codec needs the input side. */
export function schemaText(source: Source, side: "input" | "output"): string {
  if (isModel(source)) return documentText(generate(source, side));
  // Before 3.24, Zod had no `~standard`.
  if (Object(source) === source && "safeParse" in (source as object)) throw withoutJsonSchema("zod");
  return documentText(source);
}

function generate(model: Model, side: "input" | "output"): unknown {
  const { vendor, jsonSchema } = model["~standard"];
  if (!jsonSchema) throw withoutJsonSchema(vendor);
  try {
    const isZodInput = vendor === "zod" && side === "input";
    return isZodInput ? zodInputSchema(jsonSchema.input, TARGET) : jsonSchema[side]({ target: TARGET });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new SchemaError(`This ${vendor} schema has no JSON Schema: ${reason}`, [], { cause });
  }
}

function withoutJsonSchema(vendor: string): SchemaError {
  const advice =
    vendor === "zod"
      ? "Zod 3, Zod Mini and Zod before 4.2 do not provide one. Use Zod 4.2 or later"
      : "it does not implement Standard JSON Schema. Use its library's adapter";
  return new SchemaError(
    `This ${vendor} schema has no JSON Schema of its own: ${advice}, or give Codec the option \`jsonSchema\`.`,
  );
}

// A codec as a schema for the AI SDK, which this package does not import.

import { rememberAnswer } from "./ai-replay.js";
import { codecOf, type CodecOptions, type ValueOf } from "./codec.js";
import { CheckError, CodecError } from "./errors.js";
import { valueText } from "./json.js";
import { refuseRounded } from "./numbers.js";
import type { JsonSchema, Source, StandardResult } from "./source.js";

/** A Standard JSON Schema whose input is an answer, and whose output is the decoded value. */
export interface AiSchema<Output> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: "schema-lsp";
    readonly types?: { readonly input: unknown; readonly output: Output };
    readonly validate: (answer: unknown) => Promise<StandardResult<Output>>;
    readonly jsonSchema: { readonly input: () => JsonSchema; readonly output: () => JsonSchema };
  };
}

type SdkResult<Output> = { success: true; value: Output } | { success: false; error: CodecError };

/** For `Output.object({ schema })` and `tool({ inputSchema })`. It takes a codec, or what a codec is made from. */
export function aiSchema<S extends Source>(source: S, options?: CodecOptions): AiSchema<ValueOf<S>> {
  const codec = codecOf(source, options);

  async function validate(answer: unknown): Promise<SdkResult<ValueOf<S>>> {
    try {
      const text = valueText(answer);
      // The SDK has rounded the number already, and it would pass for exact.
      if (codec.largeIntegers !== "round") refuseRounded(text);
      const value = (await codec.decodeAsync(text)) as ValueOf<S>;
      rememberAnswer(value, answer);
      return { success: true, value };
    } catch (error) {
      if (error instanceof CodecError) return { success: false, error };
      throw error;
    }
  }

  const standard: AiSchema<ValueOf<S>>["~standard"] = {
    version: 1,
    vendor: "schema-lsp",
    async validate(answer) {
      const result = await validate(answer);
      if (result.success) return { value: result.value };
      return { issues: result.error instanceof CheckError ? result.error.problems.map(messageOnly) : [result.error] };
    },
    jsonSchema: {
      input: () => codec.schema,
      output() {
        throw new CodecError("A codec has a JSON Schema only for its input.");
      },
    },
  };

  // The SDK edits the JSON Schema of a Standard Schema, and keeps only the issues of a failure. With its own mark, it
  // takes the schema as it is, and the `CheckError` stays among the causes of what it throws.
  const marked = {
    [Symbol.for("vercel.ai.schema")]: true,
    get jsonSchema() {
      return codec.schema;
    },
    validate,
    "~standard": standard,
  };
  return marked;
}

/** A problem's message names its place, and its `path` is not the list that Standard Schema expects. */
function messageOnly({ message }: { message: string }): { message: string } {
  return { message };
}

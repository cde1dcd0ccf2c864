// Gives a model's own validation the last word.

import { SchemaError } from "./errors.js";
import { checkError } from "./native.js";
import { isModel, type Source, type StandardIssue, type StandardResult } from "./source.js";

/** Each gives the model's output, or throws a `CheckError`. */
export interface Validator {
  run(value: unknown): unknown;
  runAsync(value: unknown): Promise<unknown>;
}

type ZodResult = { success: true; data: unknown } | { success: false; error: { issues: StandardIssue[] } };

interface Zod {
  safeParse(value: unknown): ZodResult;
  safeParseAsync(value: unknown): Promise<ZodResult>;
}

export function validatorOf(source: Source): Validator | undefined {
  if (isZod(source)) return ofZod(source);
  const standard = isModel(source) ? source["~standard"] : undefined;
  const validate = standard?.validate?.bind(standard);
  if (!validate) return undefined;
  return {
    run(value) {
      const result = validate(value);
      if (!("then" in result)) return outputOf(result);
      // Nobody waits for it, and a rejection that is not handled ends the process.
      result.then(undefined, () => undefined);
      throw needsAsync();
    },
    runAsync: async (value) => outputOf(await validate(value)),
  };
}

function isZod(source: unknown): source is Zod {
  return typeof source === "object" && source !== null && "safeParse" in source && "safeParseAsync" in source;
}

/** Zod's `~standard.validate` starts again when it meets a promise or an exception, which runs transforms twice. */
function ofZod(model: Zod): Validator {
  const dataOf = (result: ZodResult): unknown => (result.success ? result.data : outputOf(result.error));
  return {
    run(value) {
      try {
        return dataOf(model.safeParse(value));
      } catch (error) {
        throw error instanceof Error && /during (a )?synchronous parse/.test(error.message) ? needsAsync() : error;
      }
    },
    runAsync: async (value) => dataOf(await model.safeParseAsync(value)),
  };
}

function outputOf(result: StandardResult<unknown>): unknown {
  if (!result.issues) return result.value;
  throw checkError(
    Array.from(result.issues, ({ path = [], message }) => ({
      path: Array.from(path, (step) => String(typeof step === "object" ? step.key : step)),
      message,
    })),
  );
}

function needsAsync(): SchemaError {
  return new SchemaError("This schema validates asynchronously: use parseAsync or decodeAsync.");
}

// Makes the text that the addon takes. `JSON.stringify` alone would write NaN as null and a Map as {}.

import { InvalidJsonError, SchemaError } from "./errors.js";
import { checkError, type Issue } from "./native.js";
import { BigIntCarrier } from "./numbers.js";
import { isModel } from "./source.js";

const LONE_SURROGATE = "a lone surrogate is not Unicode text";

/** A value to encode or to decode. A BigInt is an error, unless `bigIntAs` says how to write it. */
export function valueText(value: unknown, bigIntAs?: "number" | "string"): string {
  const errorOf = (issue: Issue): Error => checkError([issue]);
  if (bigIntAs !== "number") return stringify(value, errorOf, bigIntAs && String);
  const carrier = new BigIntCarrier();
  return carrier.unwrapAll(stringify(value, errorOf, (integer) => carrier.wrap(integer)));
}

/** A schema or a request, which may be JSON text already. */
export function documentText(document: unknown): string {
  if (typeof document === "string" && document.isWellFormed()) return document;
  return stringify(document, (issue) => new SchemaError(`The schema is not JSON: ${located(issue)}`));
}

export function replyText(reply: unknown): string {
  if (typeof reply !== "object" || reply === null) throw new TypeError(`Expected a reply, but got ${kindOf(reply)}`);
  if ("then" in reply) throw new TypeError("Expected a reply, but got a promise: await it first");
  try {
    return withSurrogatesSpelt(JSON.stringify(reply));
  } catch {
    // Only the answer's text is read, so the slower way is needed just to name the cause.
    return stringify(reply, (issue) => notJson(`The reply is not JSON: ${located(issue)}`));
  }
}

/**
 * The addon would refuse the whole reply for a lone surrogate in any string. Spelt as an escape within that string, it
 * is a fault only where the string is read as JSON in its turn: in an answer.
 */
function withSurrogatesSpelt(json: string): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|ud)/g, (escape) => (escape === "\\ud" ? "\\\\ud" : escape));
}

/** Node would hand a lone surrogate to the addon as U+FFFD. */
export function answerText(answer: unknown): string {
  if (typeof answer !== "string") throw new TypeError(`Expected the answer's text, but got ${kindOf(answer)}`);
  if (!answer.isWellFormed()) throw notJson(`The answer is not JSON: ${LONE_SURROGATE}`);
  return answer;
}

function notJson(message: string): InvalidJsonError {
  return new InvalidJsonError(message, [{ path: "", pointer: "", message }], message);
}

function located({ path, message }: Issue): string {
  return path.length > 0 ? `${message}, at /${path.join("/")}` : message;
}

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  return `a value of type ${Object.prototype.toString.call(value).slice("[object ".length, -1)}`;
}

/** Why JSON cannot hold this value, leaving aside what is inside it. */
function faultOf(value: unknown): string | undefined {
  if (value === null || typeof value === "boolean" || Array.isArray(value)) return undefined;
  if (typeof value === "string") return value.isWellFormed() ? undefined : LONE_SURROGATE;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : `JSON cannot hold ${String(value)}`;
  if (isModel(value)) return `JSON cannot hold a ${value["~standard"].vendor} schema`;
  return Object.prototype.toString.call(value) === "[object Object]" ? undefined : `JSON cannot hold ${kindOf(value)}`;
}

function stringify(root: unknown, errorOf: (issue: Issue) => Error, writeBigInt?: (integer: bigint) => string): string {
  const open: { holder: unknown; key: string }[] = [];
  const ancestors = new Set<unknown>();

  function inspect(this: Record<string, unknown>, key: string, value: unknown): unknown {
    while (open.length > 0 && open.at(-1)?.holder !== this) ancestors.delete(open.pop()?.holder);
    // TypeScript lets an optional property be undefined, which means that it is absent.
    if (value === undefined && open.length > 0 && !Array.isArray(this)) return undefined;
    if (writeBigInt && typeof value === "bigint") value = writeBigInt(value);
    let message = faultOf(key) ?? faultOf(value);
    if (ancestors.has(value)) message = "JSON cannot hold a cyclic object";
    if (value === null && this[key] instanceof Date) message = "JSON cannot hold an invalid Date";
    if (message !== undefined) throw errorOf({ path: [...open.map((step) => step.key), key].slice(1), message });
    if (typeof value === "object" && value !== null) {
      open.push({ holder: value, key });
      ancestors.add(value);
    }
    return value;
  }

  try {
    return JSON.stringify(root, inspect);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw errorOf({ path: [], message: `it is nested too deeply or is too large (${error.message})` });
  }
}

// The core keeps every digit, but `JSON.parse` rounds. A rounded identifier is another identifier.

import { checkError, type Issue } from "./native.js";

/** What becomes of an integer that a JavaScript number cannot hold. */
export type LargeIntegers = "refuse" | "bigint" | "round";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?\d+$/;

/** `JSON.parse`, with no silent change to an integer, and no infinite number. */
export function parseValue(text: string, largeIntegers: LargeIntegers): unknown {
  if (largeIntegers === "round") return JSON.parse(text);
  const carrier = largeIntegers === "bigint" ? new BigIntCarrier() : undefined;
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    if (!(Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER)) return token;
    if (carrier && INTEGER.test(token)) return `"${carrier.wrap(token)}"`;
    return wouldChange(token) ? "1e999" : token;
  });
  const value: unknown = JSON.parse(marked, (_, inner: unknown) => carrier?.bigIntIn(inner) ?? inner);
  const issues = infinitiesIn(value, []);
  if (issues.length > 0) throw checkError(issues);
  return value;
}

/** A double keeps any 15 significant digits, as in 602214076000000000000000. */
function wouldChange(token: string): boolean {
  return !Number.isFinite(Number(token)) || (INTEGER.test(token) && /^-?\d{15}0*[1-9]/.test(token));
}

function infinitiesIn(value: unknown, path: string[]): Issue[] {
  if (value === Infinity) return [{ path, message: "this number is too large for JavaScript to hold exactly" }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => infinitiesIn(inner, [...path, key]));
}

/** Takes integers through `JSON` inside strings that no input can foresee. Node 20 has no `JSON.rawJSON`. */
export class BigIntCarrier {
  private readonly mark = crypto.randomUUID();

  wrap(integer: bigint | string): string {
    return this.mark + String(integer);
  }

  bigIntIn(value: unknown): bigint | undefined {
    return typeof value === "string" && value.startsWith(this.mark) ? BigInt(value.slice(this.mark.length)) : undefined;
  }

  unwrapAll(text: string): string {
    return text.replace(new RegExp(`"${this.mark}(-?\\d+)"`, "g"), "$1");
  }
}

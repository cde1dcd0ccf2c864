// The core keeps every digit, but `JSON.parse` rounds. A rounded identifier is another identifier.

import { checkError, type Issue } from "./native.js";

/** What becomes of an integer that a JavaScript number cannot hold. */
export type LargeIntegers = "refuse" | "bigint" | "round";

const NUMBER = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;
// It stands for a number that is refused, so that the parsed value tells its place.
const INFINITY = "1e999";

/** `JSON.parse`, with no silent change to an integer, and no infinite number. */
export function parseValue(text: string, largeIntegers: LargeIntegers): unknown {
  if (largeIntegers === "round") return JSON.parse(text);
  const carrier = largeIntegers === "bigint" ? new BigIntCarrier() : undefined;
  const marked = replaceLarge(text, (token) => {
    const integer = integerIn(token);
    if (carrier && integer !== undefined) return `"${carrier.wrap(integer)}"`;
    const number = Number(token);
    return Number.isFinite(number) && (integer === undefined || holds(number, integer)) ? token : INFINITY;
  });
  return finite(JSON.parse(marked, (_, inner: unknown) => carrier?.bigIntIn(inner) ?? inner));
}

/** For JSON that has been through `JSON.parse` before. That keeps any 15 significant digits, but may have changed more. */
export function refuseRounded(text: string): void {
  const marked = replaceLarge(text, (token) => (/^-?\d{15}0*[1-9]/.test(token) ? INFINITY : token));
  if (marked !== text) finite(JSON.parse(marked));
}

/** Replaces each number beyond the safe integers. A regular expression for a whole string would overflow the stack. */
function replaceLarge(json: string, replace: (token: string) => string): string {
  let [result, copied, inString] = ["", 0, false];
  for (const { 0: token, index } of json.matchAll(/\\.|"|-?\d[\d.eE+-]*/g)) {
    if (token === '"') inString = !inString;
    else if (!inString && Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER) {
      result += json.slice(copied, index) + replace(token);
      copied = index + token.length;
    }
  }
  return result + json.slice(copied);
}

/** The integer, if every digit of it is written, as in 12.0 or 1.2e1. One like 6.02e23 is a measure, and may be rounded. */
function integerIn(token: string): string | undefined {
  const [, sign = "", whole = "", fraction = "", exponent = "0"] = NUMBER.exec(token) ?? [];
  const digits = whole + fraction;
  const point = whole.length + Number(exponent);
  return point > digits.length || /[1-9]/.test(digits.slice(point)) ? undefined : sign + digits.slice(0, point);
}

/** Whether the number is that integer or is printed as it. 2 ** 64 is 18446744073709551616, and prints as 18446744073709552000. */
function holds(number: number, integer: string): boolean {
  const [mantissa = "", exponent] = number.toExponential().split("e");
  const places = mantissa.split(".").at(1)?.length ?? 0;
  const printed = BigInt(mantissa.replace(".", "") + "0".repeat(Number(exponent) - places));
  return [BigInt(number), printed].includes(BigInt(integer));
}

function finite(value: unknown): unknown {
  const issues = infinitiesIn(value, []);
  if (issues.length > 0) throw checkError(issues);
  return value;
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

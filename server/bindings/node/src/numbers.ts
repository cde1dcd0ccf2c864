// The core keeps every digit, but `JSON.parse` rounds. A rounded identifier is another identifier.

import { checkError, type Issue } from "./native.js";

const LONG_DIGITS = /\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.parse`, but it refuses an integer that would lose digits, and a number that would become infinite. */
export function parseExactly(text: string): unknown {
  if (LONG_DIGITS.test(text) || text.includes("e+")) {
    const marked = text.replace(STRING_OR_NUMBER, (token) => (isTooLarge(token) ? "1e999" : token));
    if (marked !== text) throw checkError(infinitiesIn(JSON.parse(marked), []));
  }
  return JSON.parse(text);
}

function isTooLarge(token: string): boolean {
  const number = Math.abs(Number(token));
  if (!(number > Number.MAX_SAFE_INTEGER)) return false;
  // A double keeps any 15 significant digits, as in 602214076000000000000000.
  return number === Infinity || (/^-?\d+$/.test(token) && /^-?\d{15}0*[1-9]/.test(token));
}

function infinitiesIn(value: unknown, path: string[]): Issue[] {
  if (value === Infinity) return [{ path, message: "this number is too large for JavaScript to hold exactly" }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => infinitiesIn(inner, [...path, key]));
}

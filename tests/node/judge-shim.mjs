// `convert FILE`, and `decode` or `encode` with `--schema FILE --lines`, through the package.

import { readFileSync } from "node:fs";
import { CheckError, Codec, SchemaError } from "schema-lsp";

const [verb, ...rest] = process.argv.slice(2);

// The judge's integers may be beyond 2^53, so they pass through `JSON` as marked strings.

/** @param {string} line */
function parse(line) {
  const marked = line.replace(/"(?:[^"\\]|\\.)*"|[-\d.e+]+/g, (token) =>
    /^-?\d{16,}$/.test(token) ? `"bigint:${token}"` : token,
  );
  return /** @type {unknown} */ (
    JSON.parse(marked, (_, /** @type {unknown} */ value) =>
      typeof value === "string" && value.startsWith("bigint:") ? BigInt(value.slice(7)) : value,
    )
  );
}

/** @param {unknown} root */
function stringify(root) {
  const marked = JSON.stringify(root, (_, /** @type {unknown} */ value) =>
    typeof value === "bigint" ? `bigint:${String(value)}` : value,
  );
  return marked.replace(/"bigint:(-?\d+)"/g, "$1");
}

/**
 * @param {Codec} codec
 * @param {string} line
 */
function resultOf(codec, line) {
  try {
    const value = verb === "encode" ? codec.encode(parse(line)) : stringify(codec.decode(line));
    return `{"status":"ok","value":${value}}`;
  } catch (error) {
    if (error instanceof CheckError) return JSON.stringify({ status: "invalid", errors: error.problems });
    throw error;
  }
}

try {
  const codec = new Codec(readFileSync(rest.find((word) => !word.startsWith("--")) ?? "", "utf8"), {
    largeIntegers: "bigint",
  });
  if (verb === "convert") console.log(JSON.stringify(codec.schema));
  else for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) console.log(resultOf(codec, line));
} catch (error) {
  // The judge takes a status up to 5 for an orderly end, and Node's own for a crash is 1.
  process.exitCode = error instanceof SchemaError ? 2 : 70;
  console.error(error);
}

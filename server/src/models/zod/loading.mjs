// Imports the user's module and the packages that it sees, and says why when that fails.

import module from "node:module";
import { pathToFileURL } from "node:url";
import { framesOf } from "./origins.mjs";

/** Nothing can be checked. The message is for the user. */
export class UnusableTarget extends Error {}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} file
 * @returns {Promise<Record<string, unknown>>} its exports
 */
export async function load(file) {
  const isTypeScript = /\.[cm]?tsx?$/.test(file);
  if (isTypeScript) await enableTypeScript(file);
  try {
    /** @type {unknown} */
    const imported = await import(pathToFileURL(file).href);
    /** @type {unknown} */
    const commonJs = module.createRequire(file).cache[file]?.exports;
    // Node finds only some names of a CommonJS module by itself.
    const isPlain = typeof commonJs === "object" && commonJs !== null && !("safeParse" in commonJs);
    return /** @type {Record<string, unknown>} */ (isPlain ? commonJs : imported);
  } catch (error) {
    const code = error instanceof Error && "code" in error ? error.code : undefined;
    if (isTypeScript && (code === "ERR_UNKNOWN_FILE_EXTENSION" || code === "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX")) {
      throw new UnusableTarget(
        `Node ${process.versions.node} cannot run this TypeScript by itself (${describe(error)}): ` +
          "add tsx, esbuild or typescript to the project",
      );
    }
    const where = framesOf(error).map((frame) => `\n  at ${frame.file}:${String(frame.line)}`);
    throw new UnusableTarget(`the import failed: ${describe(error)}${where.join("")}`);
  }
}

/**
 * Loads a package as `file` would. Zod's CommonJS and ES builds may each keep their own
 * descriptions and ids, so this takes the build that the user's module took.
 * @param {string} specifier
 * @param {string} file
 * @returns {Promise<unknown>}
 */
export async function loadPackage(specifier, file) {
  const require = module.createRequire(file);
  /** @type {unknown} */
  const loaded =
    require.resolve("zod/v4/core") in require.cache
      ? require(specifier)
      : await import(import.meta.resolve(specifier, pathToFileURL(file).href));
  return loaded;
}

/**
 * @param {string} name
 * @param {string} file
 */
function installed(name, file) {
  try {
    return pathToFileURL(module.createRequire(file).resolve(name)).href;
  } catch {
    return undefined;
  }
}

/**
 * The project's tools come before Node's own type stripping, which refuses enums.
 * @param {string} file
 */
async function enableTypeScript(file) {
  const tsx = installed("tsx", file);
  if (tsx) {
    await import(tsx);
    return;
  }
  const compilers = { esbuild: installed("esbuild", file), typescript: installed("typescript", file) };
  module.register("./typescript-hooks.mjs", import.meta.url, { data: compilers });
}

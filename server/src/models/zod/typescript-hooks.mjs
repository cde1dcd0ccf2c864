// Module hooks that run TypeScript in a project without tsx.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

/** @typedef {{esbuild?: string, typescript?: string}} Compilers */

/** @type {((code: string, file: string) => string) | undefined} Without one, Node strips the types. */
let compile;

/** @type {import("node:module").InitializeHook<Compilers>} */
export const initialize = async (compilers) => {
  const url = compilers.esbuild ?? compilers.typescript;
  if (!url) return;
  /** @type {unknown} */
  const imported = await import(url);
  const tool = /** @type {{default: typeof import("esbuild") | typeof import("typescript")}} */ (imported).default;
  if ("transformSync" in tool) {
    compile = (code, sourcefile) => {
      const loader = sourcefile.endsWith("x") ? "tsx" : "ts";
      return tool.transformSync(code, { sourcefile, loader, sourcemap: "inline", target: "es2022" }).code;
    };
  } else if ("transpileModule" in tool) {
    const compilerOptions = {
      module: tool.ModuleKind.ESNext,
      target: tool.ScriptTarget.ES2022,
      jsx: tool.JsxEmit.React,
      inlineSourceMap: true,
    };
    compile = (code, fileName) => tool.transpileModule(code, { fileName, compilerOptions }).outputText;
  }
};

/**
 * TypeScript lets an import say `./a`, `./a.js` or a folder where the file is `a.ts` or `index.ts`.
 * @type {import("node:module").ResolveHook}
 */
export const resolve = async (specifier, context, next) => {
  const spellings = specifier.startsWith(".")
    ? [specifier.replace(/\.([cm]?)js$/, ".$1ts"), `${specifier}.ts`, `${specifier}.tsx`, `${specifier}/index.ts`]
    : [];
  const isFromTypeScript = /\.[cm]?tsx?$/.test(context.parentURL ?? "");
  for (const spelling of isFromTypeScript ? spellings : []) {
    try {
      return await next(spelling, context);
    } catch {
      continue;
    }
  }
  return next(specifier, context);
};

/** @type {import("node:module").LoadHook} */
export const load = async (url, context, next) => {
  if (!compile || !/\.m?tsx?$/.test(url)) return next(url, context);
  const file = fileURLToPath(url);
  return { format: "module", source: compile(await readFile(file, "utf8"), file), shortCircuit: true };
};

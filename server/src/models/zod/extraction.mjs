// Finds a module's schemas, and asks Zod and the OpenAI SDK for their JSON Schemas. It judges nothing.

import { realpathSync } from "node:fs";
import { generate, generateWithFlags } from "./generation.mjs";
import { UnusableTarget, describe, load, loadPackage } from "./loading.mjs";
import { identify, originOfModel, recordBirths } from "./origins.mjs";
import { outline } from "./outline.mjs";

/** @typedef {import("./origins.mjs").Schema} Schema */
/** @typedef {import("./outline.mjs").Zod} Zod */
/** @typedef {"sent" | "raw" | "input"} Wanted */
/** @typedef {{zodResponseFormat: (model: Schema, name: string) => {json_schema: unknown}}} Sdk */

/**
 * @param {string} path
 * @param {string | null} name
 * @param {Wanted} wanted
 */
export async function extract(path, name, wanted) {
  const file = realpathSync(path);
  recordBirths();
  const models = modelsIn(await load(file), name);
  if (models.size === 0) return { models: [] };
  const zod = /** @type {Zod} */ (
    await loadPackage("zod/v4/core", file).catch((/** @type {unknown} */ error) => {
      throw new UnusableTarget(`Zod 4 cannot be loaded from its folder: ${describe(error)}`);
    })
  );
  const { sdk, absence } = wanted === "sent" ? await loadSdk(file) : {};
  const io = wanted === "input" ? "input" : "output";
  return {
    sdk_absence: absence,
    models: [...models].map(([model, name]) => {
      /** @type {Set<Schema>} */
      const parts = new Set();
      const marked = attempt(() => outline(zod, model, io, parts));
      // A model is a variant of its parents. It does not hold them.
      for (let parent = model._zod.parent; parent; parent = parent._zod.parent) parts.delete(parent);
      const flagged = attempt(() => generateWithFlags(zod, model, io));
      return {
        name,
        id: identify(model),
        uses: [...parts].map(identify),
        origin: originOfModel(model, file),
        outline: marked.Ok,
        generated: attempt(() => generate(zod, model, io)),
        flagged: flagged.Ok === undefined ? undefined : flagged,
        // The caller chooses the name, so ours must not be a cause of findings.
        sent: sdk && attempt(() => sdk.zodResponseFormat(model, "answer").json_schema),
      };
    }),
  };
}

/**
 * @param {string} file
 * @returns {Promise<{sdk?: Sdk, absence?: string}>}
 */
async function loadSdk(file) {
  try {
    return { sdk: /** @type {Sdk} */ (await loadPackage("openai/helpers/zod", file)) };
  } catch (error) {
    return { absence: describe(error) };
  }
}

/**
 * @param {Record<string, unknown>} exported
 * @param {string | null} wanted
 * @returns {Map<Schema, string>}
 */
function modelsIn(exported, wanted) {
  /** @type {Map<Schema, string>} */
  const models = new Map();
  for (const [name, value] of Object.entries(exported)) {
    if (typeof value !== "object" || value === null || (wanted !== null && name !== wanted)) continue;
    if ("_zod" in value) {
      const model = /** @type {Schema} */ (value);
      if ((models.get(model) ?? "default") === "default") models.set(model, name);
    } else if ("_def" in value && "safeParse" in value) {
      throw new UnusableTarget(`\`${name}\` is a Zod 3 schema, but Zod 4 is needed`);
    }
  }
  if (wanted !== null && models.size === 0) {
    const known = [...modelsIn(exported, null).values()].join(", ") || "none";
    throw new UnusableTarget(`it exports no Zod schema \`${wanted}\`; its models: ${known}`);
  }
  return models;
}

/**
 * @param {() => unknown} build
 * @returns {{Ok?: string, Err?: string}}
 */
function attempt(build) {
  try {
    return { Ok: JSON.stringify(build()) };
  } catch (error) {
    return { Err: describe(error) };
  }
}

// Mends what Zod's JSON Schema leaves out, as `convert --zod` does.

import { native } from "./native.js";
import type { Generate } from "./source.js";
import { keywordsFor, type TypeDefinition } from "./zod-types.js";

interface Definition extends TypeDefinition {
  pattern?: unknown;
  keyType?: Part;
  checks?: Part[];
}

interface Part {
  _zod: { def: Definition };
}

type Subschema = Generated | boolean | undefined;

interface Generated {
  pattern?: string;
  allOf?: Generated[];
  patternProperties?: Record<string, Subschema>;
  additionalProperties?: Subschema;
}

interface Visit {
  zodSchema: Part;
  jsonSchema: Generated;
  path: (string | number)[];
}

export function zodInputSchema(generate: Generate, target: string): object {
  // Zod's own error for a type that JSON lacks has no path, and comes before `override`.
  return generate({ target, libraryOptions: { unrepresentable: "any", override: mend } });
}

function mend(visit: Visit): void {
  Object.assign(visit.jsonSchema, keywordsFor(visit.zodSchema._zod.def, visit.path));
  keepFlags(visit);
}

/** Zod drops the `i` of `/^[a-z]+$/i`. A pattern that cannot hold its flags is left to Zod's own check. */
function keepFlags({ zodSchema, jsonSchema }: Visit): void {
  const flagged = regexesOf(zodSchema).filter((regex) => /[imsvy]/.test(regex.flags));
  if (flagged.length === 0) return;
  const flagless = (source: string): string | null => {
    const regex = flagged.find((candidate) => candidate.source === source);
    return regex ? native.withoutFlags(source, regex.flags) : source;
  };
  // A copy of a schema shares these members with its parent.
  if (jsonSchema.allOf) jsonSchema.allOf = jsonSchema.allOf.map((member) => ({ ...member }));
  for (const holder of [jsonSchema, ...(jsonSchema.allOf ?? [])]) {
    if (holder.pattern !== undefined) holder.pattern = flagless(holder.pattern) ?? undefined;
  }
  if (!jsonSchema.patternProperties) return;
  const entries = Object.entries(jsonSchema.patternProperties).map(([key, value]) => [flagless(key), value] as const);
  const kept = entries.filter((entry): entry is [string, Subschema] => entry[0] !== null);
  if (kept.length === entries.length) jsonSchema.patternProperties = Object.fromEntries(kept);
  else jsonSchema.patternProperties = jsonSchema.additionalProperties = undefined;
}

/** Those of a string, or of a record's keys. */
function regexesOf({ _zod: { def } }: Part): RegExp[] {
  if (def.keyType) return regexesOf(def.keyType);
  const definitions = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
  return definitions.flatMap(({ pattern }) => (pattern instanceof RegExp ? [pattern] : []));
}

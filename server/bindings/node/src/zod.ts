// Mends what Zod's JSON Schema leaves out, as `convert --zod` does.

import { native } from "./native.js";
import type { Generate } from "./source.js";

interface Definition {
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

export function zodInputSchema(generate: Generate, target: string): object {
  return generate({ target, libraryOptions: { override: keepFlags } });
}

/** Zod drops the `i` of `/^[a-z]+$/i`. A pattern that cannot hold its flags is left to Zod's own check. */
function keepFlags({ zodSchema, jsonSchema }: { zodSchema: Part; jsonSchema: Generated }): void {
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

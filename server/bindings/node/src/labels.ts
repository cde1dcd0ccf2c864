// A generator writes a model that has an identifier as a reference, and leaves its title and description at the target.

import { unescape } from "node:querystring";

export interface Labels {
  title?: string;
  description?: string;
}

/** For a root that is a reference: its own, or else its target's. `schema` is JSON text. */
export function labelsOf(schema: string): Labels {
  const root = parsed(schema);
  if (textAt(root, "$ref") === undefined) return {};
  const chain = new Set([root]);
  // The loop meets what it adds, and so ends at a cycle.
  for (const node of chain) chain.add(targetOf(textAt(node, "$ref"), root));
  const first = (key: string): string | undefined => [...chain].map((node) => textAt(node, key)).find(Boolean);
  return { title: first("title"), description: first("description") };
}

/** The core also takes text with comments or trailing commas, which no generator writes. */
function parsed(schema: string): unknown {
  try {
    return JSON.parse(schema);
  } catch {
    return undefined;
  }
}

function targetOf(reference: string | undefined, root: unknown): unknown {
  if (!reference?.startsWith("#/")) return undefined;
  const keys = reference.split("/").slice(1);
  return keys.map((key) => unescape(key).replaceAll("~1", "/").replaceAll("~0", "~")).reduce(memberOf, root);
}

function memberOf(node: unknown, key: string): unknown {
  return (node as Record<string, unknown> | null | undefined)?.[key];
}

function textAt(node: unknown, key: string): string | undefined {
  const member = memberOf(node, key);
  return typeof member === "string" ? member : undefined;
}

// The wrappers in which each API takes a schema. The core writes them.

import { SchemaError } from "./errors.js";
import type { JsonSchema } from "./source.js";

export type Api = "responses" | "chat";

export interface PackagingOptions<A extends Api> {
  /** `"responses"` by default. */
  api?: A;
  name?: string;
  description?: string;
}

interface Named {
  name: string;
  description?: string;
  strict: true;
}

/** A `text.format`, or a `response_format`. */
export type Format<A extends Api = "responses"> = A extends "chat"
  ? { type: "json_schema"; json_schema: Named & { schema: JsonSchema } }
  : Named & { type: "json_schema"; schema: JsonSchema };

/** An item of `tools`. */
export type Tool<A extends Api = "responses"> = A extends "chat"
  ? { type: "function"; function: Named & { parameters: JsonSchema } }
  : Named & { type: "function"; parameters: JsonSchema };

/** @internal The core's names for the wrappers of an API. */
export function packagingsOf(api = "responses"): { format: string; tool: string } {
  if (api === "responses") return { format: "responses", tool: "tool" };
  if (api === "chat") return { format: "chat", tool: "chat-tool" };
  throw new SchemaError(`The api must be "responses" or "chat", not ${JSON.stringify(api)}.`);
}

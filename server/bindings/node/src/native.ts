// Loads the addon, whose other side is native/lib.rs, and turns its failures into errors.

import { createRequire } from "node:module";
import * as errors from "./errors.js";
import { prebuilt } from "./prebuilt.js";

export const DEFAULT_PROFILE = "openai";

interface Failure {
  kind: string;
  message: string;
  details: string;
}

/** Each kind of failure has only its own. */
interface Details {
  findings: errors.Finding[];
  problems: errors.Problem[];
  feedback: string;
  refusal: string;
  reason: string;
  error: unknown;
}

export interface Issue {
  path: string[];
  message: string;
}

/** JSON that `JSON.parse` might change. */
interface WithLargeNumber {
  text: string;
}

export interface Compiled {
  schema(): string;
  residuals(): string;
  name(): string | null;
  packaged(packaging: string, name: string, description?: string): string | Failure;
  decode(answer: string): string | WithLargeNumber | Failure;
  encode(value: string): string | Failure;
  partial(prefix: string): string | null | Failure;
}

interface Addon {
  compile(schema: string, profile: string, hasModel: boolean): Compiled | Failure;
  failureOfModel(issues: Issue[]): Failure;
  sentName(name: string): string;
  answerIn(reply: string, profile: string): string | Failure;
  callsIn(reply: string, profile: string): string | Failure;
  check(text: string, profile: string): string | Failure;
  checkRequest(body: string, profile: string): string | Failure;
  withoutFlags(source: string, flags: string): string | null;
}

export const native = createRequire(__filename)(prebuilt("schema-lsp.node")) as Addon;

export function unwrap<T extends string | null | Compiled | WithLargeNumber>(outcome: T | Failure): T {
  if (typeof outcome === "object" && outcome !== null && "kind" in outcome) throw errorOf(outcome);
  return outcome;
}

/** The error for what was found on this side, worded as the core words its own. */
export function checkError(issues: Issue[]): errors.CodecError {
  return errorOf(native.failureOfModel(issues));
}

function errorOf({ kind, message, details: text }: Failure): errors.CodecError {
  const details = JSON.parse(text) as Details;
  switch (kind) {
    case "schema":
      return new errors.SchemaError(message, details.findings);
    case "invalid":
      return new errors.CheckError(message, details.problems, details.feedback);
    case "invalid_json":
      return new errors.InvalidJsonError(message, details.problems, details.feedback);
    case "refusal":
      return new errors.RefusalError(message, details.refusal);
    case "incomplete":
      return new errors.IncompleteError(message, details.reason);
    case "no_output":
      return new errors.NoOutputError(message);
    case "api_error":
      return new errors.ApiError(message, details.error);
    default:
      return new errors.CodecError(message);
  }
}

import type { CheckOptions } from "./check.js";
import { RequestError, type Finding } from "./errors.js";
import { DEFAULT_PROFILE, native, unwrap } from "./native.js";
import { choiceOf } from "./options.js";

export interface GuardOptions extends CheckOptions {
  /** What a request that passes goes on to. The global `fetch` by default. */
  fetch?: typeof fetch;
  /** The mildest finding that stops a request. `"error"` by default. */
  failOn?: "error" | "warning";
}

/** A `fetch` that checks each request, and fails with a `RequestError` in place of sending a bad one. */
export function guard(options: GuardOptions = {}): typeof fetch {
  if (typeof options === "function") throw new TypeError("Expected options: write guard({ fetch })");
  const { fetch: next = globalThis.fetch, profile = DEFAULT_PROFILE } = options;
  const failOn = choiceOf("failOn", options.failOn, ["error", "warning"]);
  const stopping = (body: string): Finding[] =>
    (JSON.parse(unwrap(native.checkRequest(body, profile))) as Finding[]).filter(
      ({ severity }) => severity === "error" || severity === failOn,
    );
  // An unknown profile fails here, where no SDK wraps the error.
  stopping("{}");

  return async (input, init) => {
    const request = typeof input === "object" && "clone" in input ? input : undefined;
    const findings = stopping(await textOf(init?.body, request));
    if (findings.length === 0) return next(input, init);
    const error = new RequestError(findings);
    if (new Headers(init?.headers ?? request?.headers).has("x-stainless-retry-count")) return failingResponse(error);
    throw error;
  };
}

/** Empty for a form, and for a stream, which reading would use up. */
async function textOf(body: RequestInit["body"], request: Request | undefined): Promise<string> {
  if (typeof body === "string") return body;
  if (body === undefined || body === null) return request ? request.clone().text() : "";
  const isWhole = body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  return isWhole ? new Response(body).text() : "";
}

/**
 * The openai package, which that header marks, retries a `fetch` that throws and then reports "Connection error.", or
 * a timeout if a finding has that word. An error from reading `ok` reaches its caller at once and unchanged.
 */
function failingResponse(error: RequestError): Response {
  // A wrapper that copies the response still passes on a failure.
  const response = Response.json({ error: { message: error.message } }, { status: 400 });
  return Object.defineProperty(response, "ok", {
    get() {
      throw error;
    },
  });
}

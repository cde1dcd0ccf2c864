// Loaded before each of the manual's programs, in place of the API.

import assert from "node:assert/strict";
import { check } from "schema-lsp";
import { called, response, said } from "./support.js";

const answer = '{"summary":"Sturdy.","source":null,"scores":[{"0":"build","1":4.5}]}';

function streamed(): Response {
  const pieces = [answer.slice(0, 15), answer.slice(15, 35), answer.slice(35)];
  const events = pieces.map((delta) => `data: ${JSON.stringify({ type: "response.output_text.delta", delta })}\n\n`);
  return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
}

globalThis.fetch = async (input, init) => {
  const body = (await new Request(input, init).json()) as { input: unknown; stream?: boolean; tools?: unknown };
  assert.ok(check(body).every(({ severity }) => severity !== "error"));
  if (body.stream) return streamed();
  if (body.tools) return Response.json(response([called("save", answer)]));
  // The example that sends feedback gets a wrong answer until it has.
  const isWrong = process.argv[1].endsWith("retry.mts") && !JSON.stringify(body.input).includes("Invalid URL");
  return Response.json(response([said(isWrong ? answer.replace("null", '"the box"') : answer)]));
};

import assert from "node:assert/strict";
import { it } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { Output, generateText } from "ai";
import { Codec, RequestError, SchemaError, guard } from "schema-lsp";
import { Review, answer, clientOf, mock, response, said } from "./support.js";

// The openai package takes an error from `fetch` that says "timeout" for one, and drops it.
const schema = { type: "object", properties: { timeout: { type: "number" } } };
const bad = {
  model: "gpt-5",
  input: "Hi.",
  text: { format: { type: "json_schema" as const, name: "a", strict: true, schema } },
};
const url = "http://localhost/v1/responses";

it("passes a good request on unchanged", async () => {
  const { fetch, bodies } = mock(response([said(answer)]));
  const good = { ...bad, text: { format: new Codec(Review).format() } };
  await clientOf(guard({ fetch })).responses.create(good);
  assert.deepEqual(bodies, [good]);
});

it("gives the findings to a caller of the openai package, with no retry and nothing sent", async () => {
  const { fetch, bodies } = mock();
  const guarded = guard({ fetch });
  let tries = 0;
  const client = clientOf((input, init) => {
    tries++;
    return guarded(input, init);
  });
  await assert.rejects(client.responses.create(bad), (error) => {
    assert.ok(error instanceof RequestError);
    assert.ok(error.findings.every(({ pointer }) => pointer.startsWith("/text/format/schema")));
    assert.match(error.message, /timeout/);
    return true;
  });
  assert.deepEqual([tries, bodies], [1, []]);
  await assert.rejects(client.responses.parse(bad), RequestError);
  await assert.rejects(client.responses.create(bad).asResponse(), RequestError);
  await assert.rejects(client.responses.create({ ...bad, stream: true }), RequestError);
  await assert.rejects(
    client.responses.stream(bad).finalResponse(),
    (error: Error) => error.cause instanceof RequestError && error.message === error.cause.message,
  );
});

it("gives them to a caller of the AI SDK", async () => {
  const model = createOpenAI({ apiKey: "mock", fetch: guard({ fetch: mock().fetch }) })("gpt-5");
  await assert.rejects(generateText({ model, prompt: "Hi.", output: Output.object({ schema: Review }) }), RequestError);
});

it("reads text, bytes, a Blob and a Request", async () => {
  const guarded = guard({ fetch: mock().fetch });
  const text = JSON.stringify(bad);
  for (const body of [text, Buffer.from(text), new Blob([text])]) {
    await assert.rejects(guarded(url, { method: "POST", body }), RequestError);
    await assert.rejects(guarded(new Request(url, { method: "POST", body })), RequestError);
  }
});

it("leaves other requests alone, with their bodies unread", async () => {
  const guarded = guard({ fetch: (input, init) => Promise.resolve(new Response(new Request(input, init).body)) });
  for (const body of ["not JSON", JSON.stringify(schema), '{"model":"text-embedding-3-small","input":"Hi."}']) {
    assert.equal(await (await guarded(new Request(url, { method: "POST", body }))).text(), body);
  }
  assert.ok((await guarded(url)).ok);
  assert.ok((await guarded(url, { method: "POST", body: new FormData() })).ok);
});

it("stops at a warning on request", async () => {
  const lax = { ...bad, text: { format: { ...bad.text.format, strict: undefined } } };
  await clientOf(guard({ fetch: mock(response([])).fetch })).responses.create(lax);
  await assert.rejects(clientOf(guard({ fetch: mock().fetch, failOn: "warning" })).responses.create(lax), RequestError);
});

it("refuses an unknown profile or severity at once", () => {
  assert.throws(() => guard({ fetch: mock().fetch, profile: "opnai" }), SchemaError);
  assert.throws(() => guard({ fetch: mock().fetch, failOn: "warn" as never }), SchemaError);
});

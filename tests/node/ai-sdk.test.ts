import assert from "node:assert/strict";
import { it } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { Output, generateText, stepCountIs, tool } from "ai";
import { CheckError, Codec, aiSchema, guard, replayCalls } from "schema-lsp";
import { z } from "zod";
import { Review, answer, called, completion, mock, response, review, said } from "./support.js";

const providerOf = (fetch: typeof globalThis.fetch) => createOpenAI({ apiKey: "mock", fetch: guard({ fetch }) });
const prompt = "Review this kettle.";

function counted() {
  const runs: string[] = [];
  const summary = z.string().transform((text) => `${text}${String(runs.push("transform"))}`);
  const model = Review.extend({ summary, source: z.string().default(() => String(runs.push("default"))) });
  return { runs, codec: new Codec(model.refine(() => Promise.resolve(true))) };
}

it("decodes an output once, from a schema that is sent unchanged", async () => {
  const { runs, codec } = counted();
  const { fetch, bodies } = mock(response([said(answer)]));
  runs.length = 0;
  const { output } = await generateText({
    model: providerOf(fetch)("gpt-5"),
    prompt,
    output: Output.object({ schema: aiSchema(codec) }),
  });
  assert.deepEqual(output, { ...review, summary: "Sturdy.1", source: "2" });
  assert.deepEqual(runs, ["transform", "default"]);
  assert.deepEqual(bodies[0].text, { format: codec.format({ name: "response" }) });
});

it("decodes a tool's input once", async () => {
  const { runs, codec } = counted();
  const { fetch, bodies } = mock(response([called("save", answer)]));
  runs.length = 0;
  const save = tool({
    inputSchema: aiSchema(codec),
    strict: true,
    execute: ({ summary, scores }) => [summary, scores.build],
  });
  const { toolResults } = await generateText({ model: providerOf(fetch)("gpt-5"), prompt, tools: { save } });
  assert.deepEqual(toolResults[0].output, ["Sturdy.1", 4.5]);
  assert.deepEqual(runs, ["transform", "default"]);
  assert.deepEqual(bodies[0].tools, [codec.tool({ name: "save" })]);
});

it("replays a call as the model wrote it", async () => {
  const { fetch, bodies } = mock(response([called("save", answer)]), response([said("Saved.")]));
  const { steps } = await generateText({
    model: providerOf(fetch)("gpt-5"),
    prompt,
    tools: { save: tool({ inputSchema: aiSchema(Review), strict: true, execute: () => "Done." }) },
    stopWhen: stepCountIs(2),
    prepareStep: replayCalls,
    providerOptions: { openai: { store: false } },
  });
  assert.deepEqual(steps[0].toolCalls[0].input, review);
  assert.deepEqual(
    (bodies[1].input as { arguments?: string }[]).flatMap((item) => item.arguments ?? []),
    [answer],
  );
});

it("takes a list whose elements need references", async () => {
  const Tree = z.object({
    note: z.string().nullish(),
    get children() {
      return z.array(Tree);
    },
  });
  const codec = new Codec(z.array(Tree));
  const trees = [{ note: null, children: [{ children: [] }] }];
  const model = providerOf(mock(response([said(codec.encode(trees))])).fetch)("gpt-5");
  const { output } = await generateText({ model, prompt, output: Output.object({ schema: aiSchema(codec) }) });
  assert.deepEqual(output, trees);
});

it("takes a model, a root that is no object, and Chat", async () => {
  const Scores = z.record(z.string(), z.number());
  const model = providerOf(mock(completion({ content: new Codec(Scores).encode({ a: 1 }) })).fetch).chat("gpt-5");
  const { output } = await generateText({ model, prompt, output: Output.object({ schema: aiSchema(Scores) }) });
  assert.deepEqual(output, { a: 1 });
});

it("keeps the CheckError among the causes, also for an integer that the SDK has rounded", async () => {
  for (const text of [answer.replace("null", '"nowhere"'), answer.replace("4.5", "9007199254740993")]) {
    const model = providerOf(mock(response([said(text)])).fetch)("gpt-5");
    await assert.rejects(
      generateText({ model, prompt, output: Output.object({ schema: aiSchema(Review) }) }),
      (error: Error) => (error.cause as Error).cause instanceof CheckError,
    );
  }
});

it("makes no BigInt of an integer that the SDK has rounded", async () => {
  const schema = aiSchema({ type: "object", properties: { id: { type: "integer" } } }, { largeIntegers: "bigint" });
  assert.ok((await schema["~standard"].validate({ id: 2 ** 53 })).issues);
});

it("is a Standard Schema too", async () => {
  const standard = aiSchema(Review)["~standard"];
  assert.deepEqual(await standard.validate(JSON.parse(answer)), { value: review });
  assert.ok((await standard.validate({})).issues?.length);
  assert.deepEqual(standard.jsonSchema.input(), new Codec(Review).schema);
});

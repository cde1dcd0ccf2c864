import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  ApiError,
  CheckError,
  Codec,
  IncompleteError,
  InvalidJsonError,
  NoOutputError,
  RefusalError,
  SchemaError,
  Tools,
  check,
} from "schema-lsp";
import { z } from "zod";
import {
  Review,
  answer,
  called,
  clientOf,
  completion,
  mock,
  refused,
  response,
  review,
  said,
  thrown,
} from "./support.js";

const codec = new Codec(Review);
const model = "gpt-5";
const messages = [{ role: "user" as const, content: "Review this kettle." }];
const errorsIn = (body: object) => check(body).filter(({ severity }) => severity === "error");

describe("a format", () => {
  it("goes through Responses", async () => {
    const { fetch, bodies } = mock(response([said(answer)]));
    const reply = await clientOf(fetch).responses.create({ model, input: messages, text: { format: codec.format() } });
    assert.deepEqual(codec.parse(reply), review);
    const format = { type: "json_schema", name: "answer", strict: true, schema: codec.schema };
    assert.deepEqual(bodies[0].text, { format });
    assert.deepEqual(errorsIn(bodies[0]), []);
  });

  it("goes through Chat", async () => {
    const { fetch, bodies } = mock(completion({ content: answer }));
    const reply = await clientOf(fetch).chat.completions.create({
      model,
      messages,
      response_format: codec.format({ api: "chat", name: "review" }),
    });
    assert.deepEqual(codec.parse(reply), review);
    assert.deepEqual(errorsIn(bodies[0]), []);
  });

  it("has an error for each way in which a reply can fail", () => {
    assert.equal(thrown(RefusalError, () => codec.parse(completion({ refusal: "No." }))).refusal, "No.");
    thrown(IncompleteError, () => codec.parse(completion({ content: "{" }, "length")));
    thrown(NoOutputError, () => codec.parse(response([])));
    thrown(InvalidJsonError, () => codec.parse(response([said("Sure!")])));
    thrown(CheckError, () => codec.parse(response([said("{}")])));
    const error = { code: "server_error", message: "Sorry." } as const;
    assert.deepEqual(thrown(ApiError, () => codec.parse(response([], { status: "failed", error }))).error, error);
  });
});

describe("a set of tools", () => {
  const tools = new Tools({ "reviews.save": codec, ping: z.object({}).describe("Tests the line.") });
  const calls = [
    { name: "reviews.save", callId: "a", value: review },
    { name: "ping", callId: "b", value: {} },
  ];

  it("goes through Responses", async () => {
    const { fetch, bodies } = mock(response([called("reviews_save", answer, "a"), called("ping", "", "b")]));
    const reply = await clientOf(fetch).responses.create({ model, input: messages, tools: tools.definitions() });
    assert.deepEqual(tools.parse(reply), calls);
    assert.deepEqual(await tools.parseAsync(reply), calls);
    assert.equal(tools.definitions()[1].description, "Tests the line.");
    assert.deepEqual(errorsIn(bodies[0]), []);
  });

  it("goes through Chat", async () => {
    const tool_calls = [
      { type: "function" as const, id: "a", function: { name: "reviews_save", arguments: answer } },
      { type: "function" as const, id: "b", function: { name: "ping", arguments: "{}" } },
    ];
    const { fetch, bodies } = mock(completion({ tool_calls }, "tool_calls"));
    const reply = await clientOf(fetch).chat.completions.create({
      model,
      messages,
      tools: tools.definitions({ api: "chat" }),
    });
    assert.deepEqual(tools.parse(reply), calls);
    assert.deepEqual(errorsIn(bodies[0]), []);
  });

  it("finds no calls in an answer, and a refusal in a refusal", () => {
    assert.deepEqual(tools.parse(response([said("Hello.")])), []);
    thrown(RefusalError, () => tools.parse(response([refused("No.")])));
  });

  it("throws for a call that fails, or settles each", async () => {
    const reply = response([
      called("constructor", "{}", "c"),
      called("reviews_save", "{", "a"),
      called("ping", "", "b"),
    ]);
    assert.match(thrown(CheckError, () => tools.parse(reply)).feedback, /no function named "constructor"/);
    await assert.rejects(tools.parseAsync(reply), CheckError);
    assert.deepEqual(
      (await tools.settle(reply)).map(({ name, callId, error }) => [name, callId, error?.name]),
      [
        ["constructor", "c", "CheckError"],
        ["reviews.save", "a", "InvalidJsonError"],
        ["ping", "b", undefined],
      ],
    );
  });

  it("names the tool that cannot be used", () => {
    assert.match(thrown(SchemaError, () => new Tools({ "a.b": codec, a_b: codec })).message, /"a\.b" and "a_b"/);
    assert.match(thrown(SchemaError, () => new Tools({ when: z.date() })).message, /"when"/);
  });
});

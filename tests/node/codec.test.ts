import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Schema } from "effect";
import { CheckError, Codec, InvalidJsonError, SchemaError, check } from "schema-lsp";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { z as old } from "zod3";
import { Review, answer, review, thrown } from "./support.js";

describe("with Zod", () => {
  const codec = new Codec(Review);

  it("decodes and encodes", () => {
    assert.deepEqual(codec.decode(answer), review);
    assert.deepEqual(codec.parse(answer), review);
    assert.equal(codec.encode({ ...review, source: undefined }), answer);
  });

  it("gives a schema that strict mode takes, and what that leaves unchecked", () => {
    assert.ok(check(Review).some(({ severity }) => severity === "error"));
    assert.ok(check(codec).every(({ severity }) => severity !== "error"));
    assert.ok(codec.residuals.some(({ pointer }) => pointer === "/properties/source/format"));
  });

  it("lets Zod have the last word", () => {
    const source = "https://example.com/café";
    assert.equal(codec.decode(codec.encode({ ...review, source })).source, source);
    const error = thrown(CheckError, () => codec.decode(answer.replace("null", '"nowhere"')));
    assert.deepEqual(
      error.problems.map(({ path }) => path),
      ["/source"],
    );
    assert.match(error.feedback, /\/source.*Invalid URL/);
  });

  it("runs transforms and defaults once, also beside an async refinement", async () => {
    const runs: string[] = [];
    const counted = z.object({
      word: z.string().transform((word) => `${word}${String(runs.push("transform"))}`),
      count: z.number().default(() => runs.push("default")),
    });
    const text = '{"word":"a","count":null}';
    const awaited = new Codec(counted.refine(() => Promise.resolve(true)));
    const plain = new Codec(counted);
    for (const decode of [() => plain.decode(text), () => awaited.decodeAsync(text), () => awaited.parseAsync(text)]) {
      runs.length = 0;
      assert.equal((await decode()).word, "a1");
      assert.deepEqual(runs, ["transform", "default"]);
    }
    assert.match(thrown(SchemaError, () => awaited.decode(text)).message, /parseAsync/);
  });

  it("passes on what a transform throws", () => {
    const failing = new Codec(z.object({ url: z.string().transform((text) => new URL(text)) }));
    assert.throws(() => failing.decode('{"url":""}'), { code: "ERR_INVALID_URL" });
  });

  it("writes a regular expression's flags into its pattern, or leaves it to Zod", () => {
    const flagged = new Codec(
      z.object({ a: z.string().regex(/^ab$/i).describe("A"), b: z.string().regex(/^(a)\1$/i) }),
    );
    const { a, b } = flagged.schema.properties as Record<string, { pattern?: string }>;
    assert.equal(a.pattern, "^[aA][bB]$");
    assert.notEqual(b.pattern, "^(a)\\1$");
    assert.deepEqual(flagged.decode('{"a":"Ab","b":"aA"}'), { a: "Ab", b: "aA" });
    thrown(CheckError, () => flagged.decode('{"a":"Ab","b":"ab"}'));
  });

  it("does not take an empty object for a dictionary", () => {
    assert.equal(new Codec(z.object({ none: z.object({}) })).encode({ none: {} }), '{"none":{}}');
  });

  it("takes a root that is no object, a union and recursion", () => {
    const Tree = z.object({
      leaf: z.discriminatedUnion("is", [z.object({ is: z.literal("a") }), z.object({ is: z.literal("b") })]),
      get children() {
        return z.array(Tree).optional();
      },
    });
    const forest = new Codec(z.array(Tree));
    const value: z.input<typeof Tree>[] = [{ leaf: { is: "a" }, children: [{ leaf: { is: "b" } }] }];
    assert.deepEqual(forest.decode(forest.encode(value)), value);
  });

  it("says why a model has no JSON Schema", () => {
    for (const model of [z3.object({}), old.object({}), mini.object({}), { safeParse: () => null }]) {
      assert.match(thrown(SchemaError, () => new Codec(model as object)).message, /Zod 4\.2.*`jsonSchema`/);
    }
  });

  it("takes the JSON Schema of such a model as an option", () => {
    const jsonSchema = { type: "object", properties: { n: { type: "number" } } };
    const three = new Codec(z3.object({ n: z3.number().default(3) }), { jsonSchema });
    assert.deepEqual(three.decode('{"n":null}'), { n: 3 });
    const small = mini.object({ n: mini.optional(mini.number()) });
    assert.deepEqual(new Codec(small, { jsonSchema: mini.toJSONSchema(small) }).decode('{"n":null}'), {});
  });

  it("takes what z.toJSONSchema gave as a plain schema, with its edits", () => {
    for (const target of ["draft-2020-12", "openapi-3.0"] as const) {
      const schema = z.toJSONSchema(z.object({ a: z.string() }), { target });
      schema.properties = { a: { type: "string", enum: ["x"] }, b: { type: "number" } };
      schema.required = ["a", "b"];
      assert.deepEqual(new Codec(schema).decode('{"a":"x","b":1}'), { a: "x", b: 1 });
      thrown(CheckError, () => new Codec(schema).decode('{"a":"y","b":1}'));
    }
  });

  it("keeps the title and description of a root that has an id", () => {
    const model = z.object({ a: z.string() }).meta({ id: "notes/save", title: "Save", description: "Saves." });
    for (const source of [model, z.toJSONSchema(model)]) {
      const { name, description } = new Codec<unknown>(source).tool();
      assert.deepEqual([name, description], ["Save", "Saves."]);
    }
    assert.equal(new Codec(model.describe("Keeps.")).tool({ name: "keep" }).description, "Keeps.");
  });

  it("makes a closed object of a record with listed keys", () => {
    const { schema } = new Codec(z.record(z.enum(["x", "y"]), z.number()));
    assert.deepEqual([Object.keys(schema.properties as object), schema.additionalProperties], [["x", "y"], false]);
  });

  it("shows no object so far for a null", () => {
    const nullish = new Codec(z.object({ a: z.object({ b: z.string() }).nullish() }));
    const text = nullish.encode({ a: null });
    assert.equal(text, '{"a":{"__null__":true}}');
    for (let end = 0; end <= text.length; end++) assert.equal(nullish.partial(text.slice(0, end))?.a ?? null, null);
  });

  it("gives the value so far", () => {
    assert.equal(codec.partial(""), undefined);
    assert.deepEqual(codec.partial('{"summary":"Stu'), { summary: "Stu" });
    assert.deepEqual(codec.partial('{"summary":"a\ud83d'), { summary: "a" });
    for (let end = 0; end < answer.length; end++) codec.partial(answer.slice(0, end));
    assert.deepEqual(codec.partial(answer), review);
  });
});

describe("with another Standard JSON Schema", () => {
  const scores = () => Schema.Struct({ scores: Schema.Record(Schema.String, Schema.Finite) });

  it("takes Effect's", () => {
    const codec = new Codec(Schema.toStandardJSONSchemaV1(Schema.toStandardSchemaV1(scores())));
    assert.deepEqual(codec.decode('{"scores":[{"0":"a","1":1}]}').scores, { a: 1 });
  });

  it("validates by itself where the model cannot", () => {
    const codec = new Codec(Schema.toStandardJSONSchemaV1(scores()));
    thrown(CheckError, () => codec.decode('{"scores":[{"0":"a","1":"b"}]}'));
  });

  it("reads paths of either kind, and waits only when asked to", async () => {
    const validate = () => Promise.resolve({ issues: [{ message: "No.", path: [{ key: "a/b" }, 0] }] });
    const jsonSchema = { input: () => ({ type: "object", properties: {}, additionalProperties: false }) };
    const codec = new Codec(Object.assign(() => null, { "~standard": { vendor: "own", validate, jsonSchema } }));
    await assert.rejects(codec.decodeAsync("{}"), { name: "CheckError", message: /\/a~1b\/0/ });
    thrown(SchemaError, () => codec.decode("{}"));
  });
});

describe("with a plain schema", () => {
  const schema = {
    title: "My tags",
    type: "object",
    properties: { tags: { type: "array", items: { type: "string" }, uniqueItems: true } },
  };
  const codec = new Codec(schema);

  it("makes a format from text with a comment", () => {
    assert.equal(new Codec('{"title":"Note", /* Empty. */ "type":"object"}').format().name, "Note");
  });

  it("validates against the source", () => {
    assert.deepEqual(codec.decode('{"tags":null}'), {});
    const [problem] = thrown(CheckError, () => codec.decode('{"tags":["a","a"]}')).problems;
    assert.deepEqual([problem.path, problem.pointer], ["/tags", "/properties/tags/uniqueItems"]);
    thrown(CheckError, () => codec.encode({ tags: ["a", "a"] }));
    thrown(InvalidJsonError, () => codec.decode("Sure!"));
  });

  it("takes text, and a format", () => {
    assert.deepEqual(new Codec(JSON.stringify(schema)).schema, codec.schema);
    assert.equal(new Codec({ type: "json_schema", name: "own", schema }).format().name, "own");
  });

  it("names a format and a tool", () => {
    assert.equal(codec.format().name, "My_tags");
    assert.equal(codec.tool({ api: "chat", name: "a.b" }).function.name, "a_b");
    assert.equal(new Codec(Review).format().name, "answer");
    thrown(SchemaError, () => new Codec(Review).tool());
  });

  it("refuses what cannot be used", () => {
    assert.ok(thrown(SchemaError, () => new Codec({ $ref: "#/nowhere" })).findings.length > 0);
    assert.match(thrown(SchemaError, () => new Codec(schema, { profile: "opnai" })).message, /opnai/);
    thrown(SchemaError, () => codec.format({ api: "other" as "chat" }));
  });
});

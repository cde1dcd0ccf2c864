// What JavaScript has and JSON lacks, and the reverse.

import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, it } from "node:test";
import { Worker } from "node:worker_threads";
import { CheckError, Codec, CodecError, InvalidJsonError, SchemaError, check } from "schema-lsp";
import { z } from "zod";
import { response, said, thrown } from "./support.js";

const holding = (x: object) => ({ type: "object", properties: { x }, required: ["x"] });
const strings = new Codec(holding({ type: "array", items: { type: "string" } }));

describe("a value that JSON cannot hold", () => {
  const cyclic: unknown[] = [];
  cyclic.push(cyclic);
  const causes: [unknown, RegExp][] = [
    [NaN, /NaN/],
    [-Infinity, /Infinity/],
    [1n, /BigInt/],
    [undefined, /undefined/],
    [() => 1, /Function/],
    [Symbol(), /Symbol/],
    [new Map(), /Map/],
    [z.string(), /zod schema/],
    [new Date(NaN), /invalid Date/],
    ["\ud800", /lone surrogate/],
    [{ "\ud800": 1 }, /lone surrogate/],
    [cyclic, /cyclic/],
  ];
  for (const [value, cause] of causes) {
    it(`is named: ${cause.source}`, () => {
      const { message } = thrown(CheckError, () => strings.encode({ x: ["a", value] }));
      assert.match(message, cause);
      assert.match(message, /\/x\/1/);
      assert.match(thrown(SchemaError, () => new Codec({ enum: [value] })).message, cause);
      assert.match(thrown(SchemaError, () => check({ enum: [value] })).message, cause);
    });
  }

  it("is not one that is merely used twice", () => {
    const shared = { type: "string" };
    assert.ok(new Codec({ type: "object", properties: { a: shared, b: shared } }).schema);
  });

  it("is not a record with the key ~standard", () => {
    const codec = new Codec(z.record(z.string(), z.any()));
    for (const member of [null, "x", { vendor: "zod" }]) {
      assert.deepEqual(codec.decode(codec.encode({ "~standard": member })), { "~standard": member });
    }
  });

  it("does no harm in a reply outside the answer", () => {
    const reply = response([said(String.raw`{"x":["\ud83d\ude00","\\ud83d"]}`)], { instructions: "Cut \ud83d" });
    assert.deepEqual(strings.parse(reply), { x: ["😀", "\\ud83d"] });
  });

  it("is named in an answer and in a reply", () => {
    assert.match(thrown(InvalidJsonError, () => strings.decode('{"x":["\ud800"]}')).message, /surrogate/);
    assert.match(thrown(CodecError, () => strings.decode('{"x":["\\ud800"]}')).message, /surrogate/);
    assert.match(thrown(CodecError, () => strings.parse(response([said('{"x":["\ud800"]}')]))).message, /surrogate/);
    assert.match(thrown(InvalidJsonError, () => strings.parse({ output: cyclic })).message, /cyclic/);
    assert.match(thrown(TypeError, () => strings.decode(null as never)).message, /null/);
    assert.match(thrown(TypeError, () => strings.parse(Promise.resolve())).message, /await/);
    assert.match(thrown(SchemaError, () => new Codec(undefined as never)).message, /undefined/);
  });
});

describe("a Zod type that JSON lacks", () => {
  it("is a string if it coerces", () => {
    const model = z.object({
      at: z.coerce.date(),
      ends: z.array(z.coerce.date().describe("End.")).optional(),
      id: z.coerce.bigint().default(0n),
    });
    const value = { at: new Date(0), ends: [new Date(1)], id: 9007199254740993n };
    const text = '{"at":"1970-01-01T00:00:00.000Z","ends":["1970-01-01T00:00:00.001Z"],"id":"9007199254740993"}';
    for (const codec of [new Codec(model), new Codec(model, { largeIntegers: "bigint" })]) {
      assert.deepEqual((codec.schema.properties as { at: object }).at, { type: "string", format: "date-time" });
      assert.deepEqual(check(codec), []);
      assert.equal(codec.encode(value), text);
      assert.deepEqual(codec.decode(text), value);
    }
  });

  it("is otherwise named, with its field and a remedy", () => {
    const remedies: [z.ZodType, string][] = [
      [z.date().min(new Date(0)).optional(), "z.coerce.date()"],
      [z.bigint(), "z.coerce.bigint()"],
      [z.literal(1n), "z.coerce.bigint()"],
      [z.set(z.string()), "z.array()"],
      [z.map(z.string(), z.string()), "z.record()"],
      [z.instanceof(URL), ".transform()"],
    ];
    for (const [due, remedy] of remedies) {
      const { message } = thrown(SchemaError, () => new Codec(z.object({ tasks: z.array(z.object({ due })) })));
      assert.ok(message.includes('"tasks.due"') && message.includes(remedy), message);
    }
  });
});

describe("deep nesting", () => {
  for (const depth of [600, 100_000]) {
    it(`is an error at ${String(depth)} levels`, () => {
      const text = `${'{"x":'.repeat(depth)}1${"}".repeat(depth)}`;
      const value = JSON.parse(text) as object;
      const works = [() => strings.decode(text), () => strings.encode(value), () => strings.parse(value)];
      for (const work of [...works, () => new Codec(value)])
        assert.match(thrown(CodecError, work).message, /deep|nest/);
    });
  }
});

describe("a large number", () => {
  const schema = holding({ type: "array", items: { type: ["number", "string"] } });
  const codec = new Codec(schema);

  it("is refused where it would change", () => {
    for (const number of [
      "9007199254740993",
      "9007199254740993.0",
      "9.007199254740993e15",
      "-12345678901234567890",
      "1e999",
      "-1.5E+999",
    ]) {
      for (const each of [codec, new Codec(z.object({ x: z.array(z.union([z.number(), z.string()])) }))]) {
        for (const before of ["0", '"é\\""', '"\\\\"']) {
          const [problem] = thrown(CheckError, () => each.decode(`{"x":[${before},${number}]}`)).problems;
          assert.match(problem.message, /\/x\/1 .*too large/);
        }
      }
    }
  });

  it("is kept where it would not", () => {
    const text =
      '{"x":[9007199254740991,602214076000000000000000,0.30000000000000004,1e300,"\\"12345678901234567890"]}';
    assert.deepEqual(codec.decode(text), JSON.parse(text));
  });

  it("is kept where a double holds it", () => {
    const value = { x: [2 ** 53, 2 ** 64, -(2 ** 70), Number.MAX_VALUE] };
    assert.deepEqual(codec.decode(codec.encode(value)), value);
    assert.deepEqual(codec.decode('{"x":[18446744073709551616,9007199254740992.0]}'), { x: [2 ** 64, 2 ** 53] });
  });

  it("is found beside a string with millions of escapes", () => {
    const value = { x: ["x\n".repeat(6e6), 6.02e20] };
    assert.deepEqual(
      new Codec(z.object({ x: z.array(z.union([z.string(), z.number()])) })).decode(JSON.stringify(value)),
      value,
    );
  });

  it("has no misspelt option", () => {
    assert.match(
      thrown(SchemaError, () => new Codec(schema, { largeIntegers: "BigInt" as never })).message,
      /"bigint"/,
    );
  });

  it("is a BigInt on request, both ways", () => {
    const exact = new Codec(schema, { largeIntegers: "bigint" });
    const text = '{"x":[1,-12345678901234567890123,"9007199254740993",9007199254740993]}';
    const value = { x: [1, -12345678901234567890123n, "9007199254740993", 9007199254740993n] };
    assert.deepEqual(exact.decode(text), value);
    assert.deepEqual(exact.partial(text.slice(0, -1)), value);
    assert.equal(exact.encode(value), text);
    assert.deepEqual(exact.decode('{"x":[9007199254740993.0]}'), { x: [9007199254740993n] });
    thrown(CheckError, () => exact.decode('{"x":[1e999]}'));
  });

  it("is rounded on request", () => {
    assert.deepEqual(new Codec(schema, { largeIntegers: "round" }).decode('{"x":[9007199254740993]}'), {
      x: [2 ** 53],
    });
  });
});

describe("a key named __proto__", () => {
  const text = '{"x":[{"0":"__proto__","1":{"admin":true}}]}';
  const model = z.object({ x: z.record(z.string(), z.object({ admin: z.boolean() })) });

  it("is an own property with a plain schema", () => {
    const codec = new Codec<{ x: object }>(JSON.stringify(z.toJSONSchema(model)));
    const value = codec.decode(text);
    assert.deepEqual(Object.keys(value.x), ["__proto__"]);
    assert.equal(Object.getPrototypeOf(value.x), Object.prototype);
    assert.equal(codec.encode(value), text);
  });

  it("is dropped by Zod", () => {
    assert.deepEqual(new Codec(model).decode(text), { x: {} });
  });
});

it("works in worker threads with a small stack, and after they end", async () => {
  const program = `
    const { Codec } = require("schema-lsp");
    const codec = new Codec({ type: "object", properties: { x: { $ref: "#" } } });
    const nested = (depth) => '{"x":'.repeat(depth) + "null" + "}".repeat(depth);
    const same = codec.encode(codec.decode(nested(200))) === nested(200);
    try { codec.decode(nested(100000)); } catch (error) {
      require("node:worker_threads").parentPort.postMessage([same, error instanceof require("schema-lsp").CodecError]);
    }`;
  const inWorker = async (): Promise<unknown> => {
    const worker = new Worker(program, { eval: true, execArgv: [], resourceLimits: { stackSizeMb: 0.5 } });
    const [message] = await Promise.all([once(worker, "message"), once(worker, "exit")]);
    return message[0];
  };
  for (const result of await Promise.all([inWorker(), inWorker(), inWorker()])) assert.deepEqual(result, [true, true]);
  assert.deepEqual(strings.decode('{"x":[]}'), { x: [] });
});

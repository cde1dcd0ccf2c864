// Effect and schema-lsp derive their wire shapes from the same type, and each reads the other's answers.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { Schema } from "effect";
import { OpenAiStructuredOutput } from "effect/ai";

const { Finite, NullOr, optionalKey, Struct, Tuple, TupleWithRest } = Schema;
const Text = Schema.String;

interface Case {
  type: Schema.Codec<unknown, unknown>;
  values: unknown[];
  /** Answers that neither side may accept. */
  wrong: unknown[];
}

const cases: Record<string, Case> = {
  optionals: {
    type: Struct({ name: Text, nick: optionalKey(Text), home: optionalKey(Struct({ floor: optionalKey(Finite) })) }),
    values: [{ name: "a" }, { name: "a", nick: "" }, { name: "a", home: {} }, { name: "a", home: { floor: 0 } }],
    wrong: [{ name: null, nick: null, home: null }],
  },
  "a required null beside an optional": {
    type: Struct({ kept: NullOr(Text), dropped: optionalKey(Text) }),
    values: [{ kept: null }, { kept: "a", dropped: "b" }],
    wrong: [{ kept: 1, dropped: null }],
  },
  "tuples with a rest": {
    type: Struct({ row: TupleWithRest(Tuple([Text, Schema.Boolean]), [Finite]) }),
    values: [{ row: ["a", true] }, { row: ["a", false, 1, 2.5] }],
    wrong: [{ row: { 0: "a", 1: true, __rest__: ["b"] } }],
  },
  "tuples with an optional position": {
    type: Struct({ point: Tuple([Finite, optionalKey(Finite)]) }),
    values: [{ point: [1] }, { point: [1, 2] }],
    wrong: [{ point: { 0: null, 1: 2 } }],
  },
  records: {
    type: Struct({ scores: Schema.Record(Text, Finite) }),
    values: [{ scores: {} }, { scores: { b: 1, "": 2, "a/~😀": 3, __rest__: 4 } }],
    wrong: [{ scores: [{ 0: "a", 1: "b" }] }],
  },
  "all three inside each other": {
    type: Struct({ groups: Schema.Record(Text, TupleWithRest(Tuple([Text]), [Struct({ note: optionalKey(Text) })])) }),
    values: [{ groups: { first: ["a"], second: ["b", {}, { note: "c" }] } }],
    wrong: [{ groups: [{ 0: "first", 1: { 0: "a", __rest__: [{ note: 1 }] } }] }],
  },
};

const folder = mkdtempSync(join(tmpdir(), "effect-"));
after(() => rmSync(folder, { recursive: true }));

function translate(verb: "encode" | "decode", source: string, inputs: unknown[]) {
  const binary = process.env.SCHEMA_LSP_BINARY ?? assert.fail("start this through tests/interop/run");
  const input = inputs.map((one) => `${JSON.stringify(one)}\n`).join("");
  const { stdout, stderr } = spawnSync(binary, [verb, "--lines", "--schema", source], { input, encoding: "utf8" });
  assert.equal(stderr, "");
  const lines = stdout.trimEnd().split("\n");
  assert.equal(lines.length, inputs.length);
  return lines.map((line): { status: string; value?: unknown } => JSON.parse(line));
}

for (const [name, { type, values, wrong }] of Object.entries(cases)) {
  describe(name, () => {
    const source = join(folder, `${name}.json`);
    writeFileSync(source, JSON.stringify(Schema.toJsonSchemaDocument(type, { onExcessProperty: "error" }).schema));
    const { codec } = OpenAiStructuredOutput.toCodecOpenAI(type);
    const effectDecode = (answer: unknown) => Schema.decodeUnknownSync(codec)(answer, { onExcessProperty: "error" });
    const theirs = values.map((value) => Schema.encodeUnknownSync(codec)(value));
    const ours = () => translate("encode", source, values).map((result) => result.value);

    it("schema-lsp decodes Effect's answers", () => {
      const expected = values.map((value) => ({ status: "ok", value }));
      assert.deepEqual(translate("decode", source, theirs), expected);
    });

    it("Effect decodes schema-lsp's answers", () => assert.deepEqual(ours().map(effectDecode), values));

    it("both write the same answers", () => assert.deepEqual(ours(), theirs));

    it("both refuse a wrong answer", () => {
      for (const result of translate("decode", source, wrong)) assert.equal(result.status, "invalid");
      for (const answer of wrong) assert.throws(() => effectDecode(answer), Schema.isSchemaError);
    });
  });
}

// From the same text to the same value, with maps, tuples and optionals. in_node.sh starts this.

import assert from "node:assert/strict";
import { cpus } from "node:os";
import { Schema } from "effect";
import { OpenAiStructuredOutput } from "effect/ai";
import { Codec } from "schema-lsp";
import { z } from "zod";

const ROUNDS = 301;
const BYTES_A_ROUND = 100_000;

const Order = z.object({
  summary: z.string(),
  link: z.string().optional(),
  scores: z.record(z.string(), z.number()),
  items: z.array(
    z.object({
      sku: z.string(),
      price: z.number(),
      note: z.string().optional(),
      size: z.tuple([z.number(), z.number()]),
      labels: z.record(z.string(), z.string()),
    }),
  ),
});

const { Finite, optionalKey, Struct } = Schema;
const EffectOrder = Struct({
  summary: Schema.String,
  link: optionalKey(Schema.String),
  scores: Schema.Record(Schema.String, Finite),
  items: Schema.Array(
    Struct({
      sku: Schema.String,
      price: Finite,
      note: optionalKey(Schema.String),
      size: Schema.Tuple([Finite, Finite]),
      labels: Schema.Record(Schema.String, Schema.String),
    }),
  ),
});

function order(count: number): z.input<typeof Order> {
  const items = Array.from({ length: count }, (_, index) => ({
    sku: `KET-${String(1000 + index)}`,
    price: 19.5 + index,
    ...(index % 2 === 0 && { note: "Leave it with the neighbour" }),
    size: [20 + index, 31.5] as [number, number],
    labels: { colour: "steel", origin: "Portugal" },
  }));
  return { summary: "Kettles for the second floor, to arrive before Friday.", scores: { speed: 4.5, care: 3 }, items };
}

const withZod = new Codec(Order);
const withSchema = new Codec(JSON.stringify(z.toJSONSchema(Order)));
const effectDecode = Schema.decodeUnknownSync(OpenAiStructuredOutput.toCodecOpenAI(EffectOrder).codec);

const decoders: [string, (text: string) => unknown][] = [
  ["Effect", (text) => effectDecode(JSON.parse(text))],
  ["schema-lsp with Zod", (text) => withZod.decode(text)],
  ["schema-lsp with a plain schema", (text) => withSchema.decode(text)],
];

/** In microseconds. The decoders take turns, so that a busy moment slows them alike. */
function medians(text: string): number[] {
  const repeats = Math.ceil(BYTES_A_ROUND / text.length);
  const times = decoders.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    decoders.forEach(([, decode], index) => {
      const start = performance.now();
      for (let repeat = 0; repeat < repeats; repeat++) decode(text);
      times[index].push(((performance.now() - start) * 1000) / repeats);
    });
  }
  return times.map((own) => own.sort((a, b) => a - b)[ROUNDS >> 1]);
}

console.log(`Node ${process.versions.node}, ${cpus()[0].model}\n`);
console.log("| Answer | Decoder | Median | Times as fast as Effect |\n| --- | --- | --- | --- |");
for (const value of [order(3), order(160)]) {
  // Through a buffer, so that the text is one flat string, as it is from the network.
  const text = Buffer.from(withZod.encode(value)).toString();
  for (const [, decode] of decoders) assert.deepEqual(decode(text), value);
  const times = medians(text);
  decoders.forEach(([name], index) => {
    const [time, ratio] = [times[index], times[0] / times[index]];
    console.log(`| ${String(text.length)} bytes | ${name} | ${time.toFixed(1)} µs | ${ratio.toFixed(2)} |`);
  });
}

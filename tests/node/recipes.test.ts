// The recipes of a Portuguese guide to Structured Outputs, with a codec in place of the SDK's Zod helpers.

import assert from "node:assert/strict";
import { it } from "node:test";
import { zodResponsesFunction, zodTextFormat } from "openai/helpers/zod";
import { CheckError, Codec, IncompleteError, NoOutputError, RefusalError, Tools, check } from "schema-lsp";
import { z } from "zod/v4";
import { called, clientOf, mock, refused, response, said } from "./support.js";

const Saida = z.object({ categoria: z.string(), resumo: z.string().nullable() });
const codec = new Codec(Saida);
const request = { model: "gpt-4o-mini", input: "Classifique: entrega atrasada" };
const text = '{"categoria":"entrega","resumo":null}';

async function classify(reply: object): Promise<z.output<typeof Saida>> {
  const format = codec.format({ name: "saida" });
  return codec.parse(await clientOf(mock(reply).fetch).responses.create({ ...request, text: { format } }));
}

it("keeps a null, as the SDK's own helper does", async () => {
  const format = zodTextFormat(Saida, "saida");
  const theirs = await clientOf(mock(response([said(text)])).fetch).responses.parse({ ...request, text: { format } });
  assert.deepEqual(await classify(response([said(text)])), { categoria: "entrega", resumo: null });
  assert.deepEqual(codec.parse(theirs), theirs.output_parsed);
  assert.deepEqual(codec.schema.required, format.schema.required);
});

it("refuses valid JSON of the wrong shape", async () => {
  await assert.rejects(classify(response([said('{"categoria":7,"resumo":null}')])), CheckError);
});

it("tells a refusal, a cut reply and no output apart", async () => {
  await assert.rejects(
    classify(response([refused("Não posso.")])),
    (error) => error instanceof RefusalError && error.refusal === "Não posso.",
  );
  for (const reason of ["max_output_tokens", "content_filter"] as const) {
    const cut = response([said(text.slice(0, 20))], { status: "incomplete", incomplete_details: { reason } });
    await assert.rejects(classify(cut), (error) => error instanceof IncompleteError && error.reason === reason);
  }
  await assert.rejects(classify(response([])), NoOutputError);
});

it("reads a call's arguments, and does not take them for the answer", async () => {
  const reply = response([called("registrar", text)]);
  const tools = [zodResponsesFunction({ name: "registrar", parameters: Saida })];
  const theirs = await clientOf(mock(reply).fetch).responses.parse({ ...request, tools });
  assert.deepEqual(new Tools({ registrar: Saida }).parse(theirs)[0].value, JSON.parse(text));
  await assert.rejects(classify(reply), NoOutputError);
});

it("applies a business rule", () => {
  const known = new Codec(Saida.refine(({ categoria }) => categoria === "pagamento", "categoria desconhecida"));
  assert.throws(() => known.parse(text), { name: "CheckError", feedback: /categoria desconhecida/ });
});

it("finds, and converts, what the guide says that the API refuses", () => {
  const open = { type: "object", properties: { categoria: { type: "string" } } };
  for (const schema of [open, { anyOf: [open, { type: "string" }] }, { allOf: [open, { required: ["categoria"] }] }]) {
    assert.ok(check(schema).some(({ severity }) => severity === "error"));
    assert.ok(check(new Codec(schema).format()).every(({ severity }) => severity !== "error"));
  }
});

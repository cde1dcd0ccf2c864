// Only tsc reads this file.

import { Output, generateText, type LanguageModel } from "ai";
import type { JSONSchema7 } from "json-schema";
import type OpenAI from "openai";
import { Codec, Tools, aiSchema } from "schema-lsp";
import { z } from "zod";

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
declare function typeOf<A>(value: A): { is<B>(same: Same<A, B>): B };
declare const reply: OpenAI.Responses.Response;
declare const model: LanguageModel;
declare const plain: JSONSchema7;

const Word = z.object({ size: z.string().transform((text) => text.length), tag: z.enum(["a", "b"]).default("a") });
type Word = { size: number; tag: "a" | "b" };
const codec = new Codec(Word);

typeOf(codec.parse(reply)).is<Word>(true);
typeOf(await codec.decodeAsync("")).is<Word>(true);
typeOf(codec.partial("")).is<{ size?: string; tag?: string } | undefined>(true);
codec.encode({ size: "a" });
// @ts-expect-error: `encode` takes the model's input.
codec.encode({ size: 1 });

typeOf(new Codec(plain).decode("")).is<unknown>(true);
typeOf(new Codec({ type: "object" }).decode("")).is<unknown>(true);
typeOf(new Codec<Word>(plain).decode("")).is<Word>(true);
// @ts-expect-error: a model's type cannot be overruled.
new Codec<string>(Word);

codec.format() satisfies OpenAI.Responses.ResponseFormatTextConfig;
codec.format({ api: "chat" }) satisfies OpenAI.ResponseFormatJSONSchema;
codec.tool({ name: "a" }) satisfies OpenAI.Responses.Tool;
codec.tool({ api: "chat", name: "a" }) satisfies OpenAI.ChatCompletionTool;
// @ts-expect-error: Chat needs `api: "chat"`.
codec.format() satisfies OpenAI.ResponseFormatJSONSchema;

const tools = new Tools({ word: codec, count: z.object({ n: z.number() }), plain });
for (const call of tools.parse(reply)) {
  typeOf(call.name).is<"word" | "count" | "plain">(true);
  if (call.name === "word") typeOf(call.value).is<Word>(true);
  if (call.name === "count") typeOf(call.value).is<{ n: number }>(true);
  if (call.name === "plain") typeOf(call.value).is<unknown>(true);
}
for (const call of await tools.settle(reply)) {
  if (call.error) typeOf(call.error.feedback).is<string>(true);
  else if (call.name === "word") typeOf(call.value).is<Word>(true);
}

for (const schema of [aiSchema(codec), aiSchema(Word)]) {
  typeOf((await generateText({ model, prompt: "", output: Output.object({ schema }) })).output).is<Word>(true);
}

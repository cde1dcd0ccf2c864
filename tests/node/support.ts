// A model that needs the common reshapes, and a mock of the API whose replies have the openai package's types.

import assert from "node:assert/strict";
import OpenAI from "openai";
import { z } from "zod";

export const Review = z.object({
  summary: z.string().max(200),
  source: z.url().optional(),
  scores: z.record(z.string(), z.number()),
  size: z.tuple([z.number(), z.string()]),
});
export const review = { summary: "Sturdy.", scores: { build: 4.5 }, size: [2, "l"] as [number, string] };
export const answer = '{"summary":"Sturdy.","source":null,"scores":[{"0":"build","1":4.5}],"size":{"0":2,"1":"l"}}';

type Item = OpenAI.Responses.ResponseOutputItem;

function message(part: OpenAI.Responses.ResponseOutputMessage["content"][number]): Item {
  return { type: "message", id: "msg_1", role: "assistant", status: "completed", content: [part] };
}

export const said = (text: string): Item => message({ type: "output_text", text, annotations: [] });
export const refused = (refusal: string): Item => message({ type: "refusal", refusal });

export function called(name: string, input: string, id = "call_1"): Item {
  return { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: input, status: "completed" };
}

export function response(output: Item[], rest: Partial<OpenAI.Responses.Response> = {}): object {
  return { id: "resp_1", object: "response", created_at: 1, model: "gpt-5", status: "completed", output, ...rest };
}

export function completion(
  said: Partial<OpenAI.ChatCompletionMessage>,
  finish_reason: OpenAI.ChatCompletion.Choice["finish_reason"] = "stop",
): OpenAI.ChatCompletion {
  const message = { role: "assistant", content: null, refusal: null, ...said } as const;
  const choices = [{ index: 0, message, finish_reason, logprobs: null }];
  return { id: "chatcmpl_1", object: "chat.completion", created: 1, model: "gpt-5", choices };
}

/** A `fetch` that gives these replies in turn, and keeps the bodies that it was sent. */
export function mock(...replies: object[]): { fetch: typeof fetch; bodies: Record<string, unknown>[] } {
  const bodies: Record<string, unknown>[] = [];
  return {
    bodies,
    async fetch(input, init) {
      bodies.push((await new Request(input, init).json()) as Record<string, unknown>);
      return Response.json(replies.shift() ?? assert.fail("one request too many"));
    },
  };
}

export function clientOf(fetch: typeof globalThis.fetch): OpenAI {
  return new OpenAI({ apiKey: "mock", fetch });
}

export function thrown<E>(kind: new (...parts: never[]) => E, work: () => unknown): E {
  try {
    work();
  } catch (error) {
    if (error instanceof kind) return error;
    throw error;
  }
  assert.fail("nothing was thrown");
}

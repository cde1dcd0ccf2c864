import OpenAI from "openai";
import { zodTextFormat } from "openai/helpers/zod";
import { z } from "zod";

const Ticket = z.object({
  title: z.string(),
  assignee: z.string().optional(),
});

export function readTicket(input: string) {
  return new OpenAI().responses.parse({ model: "gpt-5", input, text: { format: zodTextFormat(Ticket, "ticket") } });
}

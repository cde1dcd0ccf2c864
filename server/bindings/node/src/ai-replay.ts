// The AI SDK keeps a tool call's decoded input, and sends that to the model in later steps.

const answers = new WeakMap<object, unknown>();

/** @internal */
export function rememberAnswer(decoded: unknown, answer: unknown): void {
  if (typeof decoded === "object" && decoded !== null) answers.set(decoded, answer);
}

interface Part {
  type: string;
  input?: object;
}

/** A `prepareStep` that shows the model its tool calls as it wrote them, so that they fit the tools' schemas. */
export function replayCalls<Message extends { content: unknown }>(step: {
  messages: Message[];
}): { messages: Message[] } {
  const messages = step.messages.map((message) =>
    Array.isArray(message.content) ? { ...message, content: message.content.map(asWritten) } : message,
  );
  return { messages };
}

function asWritten(part: Part): Part {
  const input = part.type === "tool-call" && part.input ? answers.get(part.input) : undefined;
  return input ? { ...part, input } : part;
}

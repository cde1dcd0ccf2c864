import { codecOf, type Codec, type CodecOptions, type ValueOf } from "./codec.js";
import { CheckError, InvalidJsonError, SchemaError } from "./errors.js";
import { replyText } from "./json.js";
import { DEFAULT_PROFILE, checkError, native, unwrap } from "./native.js";
import type { Api, Tool } from "./packaging.js";
import type { Source } from "./source.js";

/** Models, schemas or codecs, by the tool's name. */
export type ToolSet = Record<string, Source>;

/** A decoded call. Testing its `name` narrows its `value`. */
export type Call<T extends ToolSet> = {
  [Name in keyof T & string]: { name: Name; callId: string; value: ValueOf<T[Name]>; error?: undefined };
}[keyof T & string];

export interface FailedCall {
  name: string;
  callId: string;
  error: CheckError | InvalidJsonError;
}

interface SentCall {
  name: string;
  call_id: string;
  input: string;
  is_custom: boolean;
}

interface Entry {
  name: string;
  codec: Codec;
}

/** A set of function tools, which decodes each call of a reply by its name. */
export class Tools<T extends ToolSet> {
  /** By the name that the API takes. */
  private readonly entries = new Map<string, Entry>();
  private readonly profile: string;

  constructor(tools: T, options: Pick<CodecOptions, "profile" | "largeIntegers"> = {}) {
    this.profile = options.profile ?? DEFAULT_PROFILE;
    if (Array.isArray(tools)) throw new TypeError("Expected an object of tools by name, but got an array");
    for (const [name, source] of Object.entries(tools)) {
      const sent = native.sentName(name);
      const other = this.entries.get(sent)?.name;
      if (other !== undefined)
        throw new SchemaError(`The tools "${other}" and "${name}" would both be sent as "${sent}".`);
      try {
        this.entries.set(sent, { name, codec: codecOf(source, options) });
      } catch (error) {
        if (!(error instanceof SchemaError)) throw error;
        throw new SchemaError(`The tool "${name}": ${error.message}`, error.findings, { cause: error });
      }
    }
  }

  /** The `tools` of a request. */
  definitions(options?: { api?: "responses" }): Tool[];
  definitions<A extends Api>(options: { api: A }): Tool<A>[];
  definitions({ api = "responses" }: { api?: Api } = {}): Tool<Api>[] {
    return Array.from(this.entries.values(), ({ name, codec }) => codec.tool({ api, name }));
  }

  /** The calls in a whole reply of Responses or Chat, in order. It throws for the first that fails. */
  parse(reply: object): Call<T>[] {
    return this.callsIn(reply).map((call) => {
      const { name, codec } = this.entryFor(call);
      return { name, callId: call.call_id, value: codec.decode(call.input) } as Call<T>;
    });
  }

  /** `parse`, for models that validate asynchronously. */
  async parseAsync(reply: object): Promise<Call<T>[]> {
    return (await this.settle(reply)).map((call) => {
      if (call.error) throw call.error;
      return call;
    });
  }

  /** Like `parseAsync`, but a call that fails has an `error`, so that every call can be answered. */
  async settle(reply: object): Promise<(Call<T> | FailedCall)[]> {
    return Promise.all(this.callsIn(reply).map((call) => this.settled(call)));
  }

  private async settled(call: SentCall): Promise<Call<T> | FailedCall> {
    try {
      const { name, codec } = this.entryFor(call);
      return { name, callId: call.call_id, value: await codec.decodeAsync(call.input) } as Call<T>;
    } catch (error) {
      if (!(error instanceof CheckError || error instanceof InvalidJsonError)) throw error;
      return { name: this.entries.get(call.name)?.name ?? call.name, callId: call.call_id, error };
    }
  }

  private callsIn(reply: object): SentCall[] {
    return JSON.parse(unwrap(native.callsIn(replyText(reply), this.profile))) as SentCall[];
  }

  private entryFor({ name, is_custom }: SentCall): Entry {
    const entry = is_custom ? undefined : this.entries.get(name);
    if (entry) return entry;
    const known = [...this.entries.keys()].join(", ");
    throw checkError([{ path: [], message: `there is no function named "${name}"; the functions are: ${known}` }]);
  }
}

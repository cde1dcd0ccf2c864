import { SchemaError } from "./errors.js";
import { schemaText } from "./generation.js";
import { answerText, replyText, valueText } from "./json.js";
import { DEFAULT_PROFILE, native, unwrap, type Compiled } from "./native.js";
import { parseValue, type LargeIntegers } from "./numbers.js";
import { choiceOf } from "./options.js";
import { packagingsOf, type Api, type Format, type PackagingOptions, type Tool } from "./packaging.js";
import type { DeepPartial, JsonSchema, OutputOf, Source, SourceOf } from "./source.js";
import { validatorOf, type Validator } from "./validator.js";
import { hasCoercedBigInt } from "./zod-types.js";

export interface CodecOptions {
  /** `"openai"` by default. */
  profile?: string;
  /** For `format` and `tool`, in place of the schema's own name or title. */
  name?: string;
  /** For `format` and `tool`. */
  description?: string;
  /** The JSON Schema of a model's input, for a model that has none of its own. */
  jsonSchema?: Source;
  /** What happens to an integer that a JavaScript number cannot hold. `"refuse"` by default. */
  largeIntegers?: LargeIntegers;
}

/** A check that the API does not enforce, so that an answer can fail it. */
export interface Residual {
  pointer: string;
  check: string;
}

/** Derives the schema that strict mode accepts from a source, and turns answers back into the source's values. */
export class Codec<Output = unknown, Input = Output> {
  readonly largeIntegers: LargeIntegers;
  private readonly bigIntAs: "number" | "string" | undefined;
  private readonly compiled: Compiled;
  private readonly validator: Validator | undefined;
  private readonly options: CodecOptions & { profile: string };

  constructor(source: SourceOf<Output, Input>, options: CodecOptions = {}) {
    this.options = { ...options, profile: options.profile ?? DEFAULT_PROFILE };
    this.largeIntegers = choiceOf("largeIntegers", options.largeIntegers, ["refuse", "bigint", "round"]);
    this.validator = validatorOf(source);
    const sourceText = schemaText(options.jsonSchema ?? source, "input");
    this.compiled = unwrap(native.compile(sourceText, this.options.profile, this.validator !== undefined));
    if (this.validator && hasCoercedBigInt(sourceText)) this.bigIntAs = "string";
    else if (this.largeIntegers === "bigint") this.bigIntAs = "number";
  }

  /** The provider schema. Each read gives a new copy. */
  get schema(): JsonSchema {
    return JSON.parse(this.compiled.schema()) as JsonSchema;
  }

  get residuals(): Residual[] {
    return JSON.parse(this.compiled.residuals()) as Residual[];
  }

  /** The `text.format` of a Responses request, or the `response_format` of a Chat request. */
  format(options?: PackagingOptions<"responses">): Format;
  format<A extends Api>(options: PackagingOptions<A> & { api: A }): Format<A>;
  format(options: PackagingOptions<Api> = {}): Format<Api> {
    return this.packaged(packagingsOf(options.api).format, options, "answer") as Format<Api>;
  }

  /** A function tool whose arguments this codec decodes. */
  tool(options?: PackagingOptions<"responses">): Tool;
  tool<A extends Api>(options: PackagingOptions<A> & { api: A }): Tool<A>;
  tool(options: PackagingOptions<Api> = {}): Tool<Api> {
    return this.packaged(packagingsOf(options.api).tool, options) as Tool<Api>;
  }

  /** The value in a whole reply of Responses or Chat. A string is taken for the answer's text. */
  parse(reply: object | string): Output {
    return this.decode(this.answerIn(reply));
  }

  /** `parse`, for a model that validates asynchronously. */
  async parseAsync(reply: object | string): Promise<Output> {
    return this.decodeAsync(this.answerIn(reply));
  }

  /** From the JSON text that the model wrote to a valid value. */
  decode(answer: string): Output {
    const value = this.reshaped(answer);
    return (this.validator ? this.validator.run(value) : value) as Output;
  }

  /** `decode`, for a model that validates asynchronously. */
  async decodeAsync(answer: string): Promise<Output> {
    const value = this.reshaped(answer);
    return (this.validator ? await this.validator.runAsync(value) : value) as Output;
  }

  /** The JSON text that the model would write for a value. A model's validator is not run. */
  encode(value: Input): string {
    return unwrap(this.compiled.encode(valueText(value, this.bigIntAs)));
  }

  /** The value so far from the start of an answer, unvalidated. Undefined until there is one. */
  partial(prefix: string): DeepPartial<Input> | undefined {
    // A stream may stop between the halves of a character.
    const whole = typeof prefix === "string" && /[\ud800-\udbff]/.test(prefix.slice(-1)) ? prefix.slice(0, -1) : prefix;
    const text = unwrap(this.compiled.partial(answerText(whole)));
    // Nothing is refused before the answer is whole.
    const largeIntegers = this.largeIntegers === "bigint" ? "bigint" : "round";
    return text === null ? undefined : (parseValue(text, largeIntegers) as DeepPartial<Input>);
  }

  private answerIn(reply: object | string): string {
    return typeof reply === "string" ? reply : unwrap(native.answerIn(replyText(reply), this.options.profile));
  }

  private reshaped(answer: string): unknown {
    const decoded = unwrap(this.compiled.decode(answerText(answer)));
    return typeof decoded === "string" ? JSON.parse(decoded) : parseValue(decoded.text, this.largeIntegers);
  }

  private packaged(packaging: string, options: PackagingOptions<Api>, defaultName?: string): unknown {
    const name = options.name ?? this.options.name ?? this.compiled.name() ?? defaultName;
    if (name === undefined) throw new SchemaError("A tool needs a name: pass `name`, or give the schema a title.");
    const description = options.description ?? this.options.description;
    return JSON.parse(unwrap(this.compiled.packaged(packaging, name, description)));
  }
}

/** What a codec gives, or one that is made from this source. */
export type ValueOf<S> = S extends { residuals: Residual[]; decode(answer: string): infer Output }
  ? Output
  : OutputOf<S>;

/** @internal */
export function codecOf(source: Source, options?: CodecOptions): Codec {
  return source instanceof Codec ? (source as Codec) : new Codec(source, options);
}

// What a codec can be made from, and the types that follow from it.

export type JsonSchema = Record<string, unknown>;

/** Zod, any Standard JSON Schema, or a plain JSON Schema as an object or as text. */
export type Source = object | string;

interface Typed<Input, Output> {
  readonly "~standard": { readonly types?: { readonly input: Input; readonly output: Output } | undefined };
}

/** A source that gives these types. A model that cannot validate cannot transform either. */
export type SourceOf<Output, Input> =
  | (Typed<Input, Output> & { readonly "~standard": { readonly validate: unknown } })
  | (Typed<Input, Output> & Typed<NoInfer<Output>, unknown>)
  | (object & { readonly "~standard"?: undefined })
  // An object literal needs this one, and an interface the one above.
  | (JsonSchema & { readonly "~standard"?: undefined })
  | string;

/** What a model gives. */
export type OutputOf<S> =
  S extends Typed<infer Input, infer Output>
    ? S["~standard"] extends { validate: unknown }
      ? Output
      : Input
    : unknown;

/** A value that is still being written: anything may be missing, and a string may be cut short. */
export type DeepPartial<T> = T extends string ? string : T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export type StandardResult<T> =
  { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

export type Generate = (options: { target: string; libraryOptions?: Record<string, unknown> }) => JsonSchema;

/** The parts of Standard Schema and Standard JSON Schema that are used here. A model may have either or both. */
export interface Model {
  readonly "~standard": {
    readonly vendor: string;
    readonly validate?: (value: unknown) => StandardResult<unknown> | Promise<StandardResult<unknown>>;
    readonly jsonSchema?: { readonly input: Generate; readonly output: Generate };
  };
}

export function isModel(source: unknown): source is Model {
  // ArkType's models are functions.
  if (typeof source !== "function" && (typeof source !== "object" || source === null)) return false;
  // In data, "~standard" is a key like any other.
  const standard = (source as Partial<Model>)["~standard"];
  const hasMethod = typeof standard?.validate === "function" || typeof standard?.jsonSchema?.input === "function";
  return hasMethod && !isGenerated(source);
}

/** What `z.toJSONSchema` returns has a hidden `~standard` too, which knows neither its options nor later edits. */
function isGenerated(source: object): boolean {
  const isHidden = Object.getOwnPropertyDescriptor(source, "~standard")?.enumerable === false;
  return "$schema" in source || (isHidden && !("_zod" in source) && (source as Model)["~standard"].vendor === "zod");
}

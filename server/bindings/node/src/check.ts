import { Codec } from "./codec.js";
import type { Finding } from "./errors.js";
import { schemaText } from "./generation.js";
import { DEFAULT_PROFILE, native, unwrap } from "./native.js";
import type { Source } from "./source.js";

export interface CheckOptions {
  /** `"openai"` by default. */
  profile?: string;
}

/** The findings in a schema or a whole request. A model is checked as its library writes it, without a codec. */
export function check(subject: Source, { profile = DEFAULT_PROFILE }: CheckOptions = {}): Finding[] {
  const text = schemaText(subject instanceof Codec ? subject.schema : subject, "output");
  return JSON.parse(unwrap(native.check(text, profile))) as Finding[];
}

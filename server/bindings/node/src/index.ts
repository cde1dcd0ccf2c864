// There is one build, in CommonJS, which `import` loads too. So a class is the same class from either side.

export { replayCalls } from "./ai-replay.js";
export { aiSchema, type AiSchema } from "./ai-sdk.js";
export { check, type CheckOptions } from "./check.js";
export { Codec, type CodecOptions, type Residual, type ValueOf } from "./codec.js";
export {
  ApiError,
  CheckError,
  CodecError,
  IncompleteError,
  InvalidJsonError,
  NoOutputError,
  RefusalError,
  RequestError,
  SchemaError,
  type Finding,
  type Problem,
} from "./errors.js";
export { guard, type GuardOptions } from "./guard.js";
export type { LargeIntegers } from "./numbers.js";
export type { Api, Format, PackagingOptions, Tool } from "./packaging.js";
export type { DeepPartial, JsonSchema, Source } from "./source.js";
export { Tools, type Call, type FailedCall, type ToolSet } from "./tools.js";

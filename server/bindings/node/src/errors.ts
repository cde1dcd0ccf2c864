/** What a rule found in a schema or a request. */
export interface Finding {
  rule: string;
  severity: "error" | "warning" | "hint";
  message: string;
  pointer: string;
}

/** One reason why a value is refused. */
export interface Problem {
  /** A JSON Pointer into the value. */
  path: string;
  /** A JSON Pointer to the failing keyword in the source. Empty for what a model's own validator found. */
  pointer: string;
  message: string;
}

/** The base of this package's errors. */
export class CodecError extends Error {
  override name = "CodecError";
}

/** The schema, the profile or an option cannot be used. */
export class SchemaError extends CodecError {
  override name = "SchemaError";
  constructor(
    message: string,
    readonly findings: Finding[] = [],
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** The model refused to answer. */
export class RefusalError extends CodecError {
  override name = "RefusalError";
  constructor(
    message: string,
    readonly refusal: string,
  ) {
    super(message);
  }
}

/** The reply was cut short, as by `max_output_tokens` or `content_filter`. */
export class IncompleteError extends CodecError {
  override name = "IncompleteError";
  constructor(
    message: string,
    readonly reason: string,
  ) {
    super(message);
  }
}

/** The reply has no final text. */
export class NoOutputError extends CodecError {
  override name = "NoOutputError";
}

/** The reply is an error, or a failed response. */
export class ApiError extends CodecError {
  override name = "ApiError";
  constructor(
    message: string,
    readonly error: unknown,
  ) {
    super(message);
  }
}

/** The reply or its text is not JSON. `feedback` is a text to send back to the model. */
export class InvalidJsonError extends CodecError {
  override name = "InvalidJsonError";
  constructor(
    message: string,
    readonly problems: Problem[],
    readonly feedback: string,
  ) {
    super(message);
  }
}

/** The value failed a check. `feedback` is a text to send back to the model. */
export class CheckError extends CodecError {
  override name = "CheckError";
  constructor(
    message: string,
    readonly problems: Problem[],
    readonly feedback: string,
  ) {
    super(message);
  }
}

/** The guard stopped a request. */
export class RequestError extends CodecError {
  override name = "RequestError";
  constructor(readonly findings: Finding[]) {
    const lines = findings.map(({ severity, rule, pointer, message }) => `${severity}[${rule}] ${pointer}: ${message}`);
    super(["schema-lsp stopped this request:", ...lines].join("\n  "));
  }
}

// The server's own requests, as docs/editors.md describes them.

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

export interface ChangedShape {
  pointer: string;
  summary: string;
  before: string;
  after: string;
  location: Location;
}

export interface ResidualCheck {
  pointer: string;
  check: string;
  location: Location;
}

export interface LimitUse {
  name: string;
  used: number;
  limit: number;
}

export interface SchemaPreview {
  pointer: string;
  name?: string;
  schemaText: string;
  reshapes: ChangedShape[];
  residuals: ResidualCheck[];
  limits: LimitUse[];
}

export interface Preview {
  profile: string;
  schemas: SchemaPreview[];
  errors: { text: string; location?: Location }[];
}

export type Decoded =
  | { status: "ok"; valueText: string }
  | { status: "invalid"; errors: { message: string; location: Location | null }[] }
  | { status: "unusable"; error: string };

export type Packaging = "responses" | "chat" | "tool" | "chat-tool";

/** Each request also names a `textDocument`, and gives null where that is no schema. */
export interface Requests {
  status: { params: object; result: { profile: string } };
  preview: { params: object; result: Preview };
  convert: { params: { position?: Position; as?: Packaging }; result: { text: string } | { error: string } };
  decode: { params: { position?: Position; answer: string }; result: Decoded };
}

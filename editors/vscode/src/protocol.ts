// The server's own requests, as docs/editors.md describes them.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  uri: string;
  range: Range;
  /** What a row calls the file. The extension adds it. */
  file?: string;
}

export interface Remark {
  text: string;
  location?: Location | null;
}

export interface Sender {
  summary: string;
  location: Location;
}

export interface ListedSchema {
  /** The same across edits, unless the schema is renamed. */
  id: string;
  name: string;
  range: Range;
  sentBy?: Sender | null;
}

export interface Status {
  profile: string;
  /** Empty while the text does not parse. */
  list: ListedSchema[];
  chosen: string | null;
}

export interface EmptiedPart {
  pointer: string;
  summary: string;
  location: Location;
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
  id: string;
  pointer: string;
  schemaText: string;
  emptied?: EmptiedPart[];
  unread?: Remark[];
  reshapes: ChangedShape[];
  residuals: ResidualCheck[];
  limits: LimitUse[];
}

export interface Preview {
  profile: string;
  list: ListedSchema[];
  schemas: SchemaPreview[];
  errors: Remark[];
}

export type Decoded =
  | { status: "ok"; valueText: string }
  | { status: "invalid"; errors: { message: string; location: Location | null }[] }
  | { status: "unusable"; error: string };

export type Packaging = "responses" | "chat" | "tool" | "chat-tool";

/** Each request also names a `textDocument`, and gives null where that is no schema. */
export interface Requests {
  status: { params: { position?: Position }; result: Status };
  preview: { params: { schema?: string }; result: Preview };
  convert: { params: { schema?: string; as?: Packaging }; result: { text: string } | { error: string } };
  decode: { params: { schema?: string; answer: string }; result: Decoded };
  safeFixes: { params: object; result: { edit: object } | { reason: string } };
}

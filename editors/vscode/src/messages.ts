// What the extension and the preview's page say to each other.

import type { Decoded, ListedSchema, Location, Remark, SchemaPreview, Sender } from "./protocol";

export type Remedy = "Open Settings" | "Restart Server" | "Show Log";

/** What the preview is about. */
export interface Subject {
  uri: string;
  id?: string;
  isKept: boolean;
}

/** What the page stores, and VS Code hands back after a reload. */
export interface Saved {
  subject?: Subject;
  answer?: string;
}

/** All that the page shows of the source. */
export interface Content {
  subject: Subject;
  fileName: string;
  profile: string;
  list: ListedSchema[];
  name?: string;
  sentBy?: Sender | null;
  schema?: SchemaPreview;
  /** Whether `schema` is from an earlier version of the text. */
  isStale: boolean;
  errors: Remark[];
  /** Why no server runs. */
  failure?: string;
}

export type ToPage =
  { kind: "content"; content: Content } | { kind: "decoded"; decoded: Decoded | null } | { kind: "focusAnswer" };

export type FromPage =
  | { kind: "ready"; answer: string }
  | { kind: "reveal"; location: Location }
  | { kind: "answer"; text: string }
  | { kind: "choose"; id?: string }
  | { kind: "copy"; text: string }
  | { kind: "remedy"; remedy: Remedy };

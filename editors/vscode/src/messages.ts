// What the extension and the preview's page say to each other.

import type { Decoded, Location, Preview } from "./protocol";

export type ToPage =
  | { kind: "preview"; uri: string; fileName: string; preview: Preview | null }
  | { kind: "decoded"; decoded: Decoded | null }
  | { kind: "focusAnswer" };

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; location: Location }
  | { kind: "answer"; text: string }
  | { kind: "copy"; text: string };

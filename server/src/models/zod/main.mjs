// Answers request.json in this folder with reply.json. `protocol.rs` describes both.

import { readFileSync, writeFileSync } from "node:fs";
import { extract } from "./extraction.mjs";
import { UnusableTarget } from "./loading.mjs";

/** @type {unknown} */
const parsed = JSON.parse(readFileSync(new URL("request.json", import.meta.url), "utf8"));
const request = /** @type {{module: string, name: string | null, wanted: import("./extraction.mjs").Wanted}} */ (parsed);
const reply = await extract(request.module, request.name, request.wanted).then(
  (extracted) => ({ extracted }),
  (/** @type {unknown} */ error) => {
    if (error instanceof UnusableTarget) return { failed: error.message };
    throw error;
  },
);
writeFileSync(new URL("reply.json", import.meta.url), JSON.stringify(reply));
// A timer or a server that the user's module started must not keep the process alive.
process.exit(0);

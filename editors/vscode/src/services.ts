import type { Choices } from "./choices";
import type { Diagnostics } from "./diagnostics";
import type { Server } from "./server";

/** What the preview, the status bar and the commands share. */
export interface Services {
  server: Server;
  diagnostics: Diagnostics;
  choices: Choices;
}

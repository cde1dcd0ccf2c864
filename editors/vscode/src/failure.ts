import * as vscode from "vscode";
import { PATH_SETTING } from "./binary";
import type { Remedy } from "./messages";
import { withoutLinks } from "./plain";

const REMEDIES: Record<Remedy, [command: string, ...string[]]> = {
  "Open Settings": ["workbench.action.openSettings", PATH_SETTING],
  "Restart Server": ["schema-lsp.restart"],
  "Show Log": ["schema-lsp.showLog"],
};

export async function applyRemedy(remedy: Remedy): Promise<void> {
  await vscode.commands.executeCommand(...REMEDIES[remedy]);
}

/** Tells the user that the server is not running, if that is so. */
export async function reportFailure(failure: string | undefined): Promise<void> {
  if (failure === undefined) return;
  const message = withoutLinks(`schema-lsp is not running. ${failure}`);
  const remedy = await vscode.window.showErrorMessage(message, ...(Object.keys(REMEDIES) as Remedy[]));
  if (remedy) await applyRemedy(remedy);
}

import * as vscode from "vscode";
import { withoutLinks } from "./plain";
import type { Server } from "./server";
import { documentOf } from "./source";

/** Needs no editor, so it also works from the preview. */
export async function applySafeFixes(server: Server, uri: vscode.Uri): Promise<void> {
  const obstacle = await apply(server, uri);
  if (obstacle) void vscode.window.showInformationMessage(withoutLinks(obstacle));
  else vscode.window.setStatusBarMessage("$(check) Applied the safe fixes", 4000);
}

/** Gives the reason if nothing was fixed. */
async function apply(server: Server, uri: vscode.Uri): Promise<string | undefined> {
  const version = documentOf(uri)?.version;
  const fixes = await server.request("safeFixes", uri, {});
  if (fixes && "reason" in fixes) return fixes.reason;
  const edit = fixes && (await server.asWorkspaceEdit(fixes.edit));
  if (!edit) return "Nothing was fixed: the server gave no answer.";
  if (documentOf(uri)?.version !== version) return "Nothing was fixed: the text changed meanwhile.";
  return (await vscode.workspace.applyEdit(edit)) ? undefined : "Nothing was fixed: the file cannot be edited.";
}

import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import type { Server } from "./server";

/** Shows the status item, the title button and the commands on schemas, and hides them on other files. */
export function trackStatus(server: Server, currentUri: () => vscode.Uri | undefined): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("profile", vscode.StatusBarAlignment.Right, 100);
  item.name = "schema-lsp profile";
  item.tooltip = "The profile that schema-lsp checks against. Click to open the preview.";
  item.command = "schema-lsp.openPreviewToSide";

  const update = coalesce(async () => {
    const current = currentUri();
    const status = current ? await server.request("status", current, {}) : null;
    if (status) {
      item.text = `schema-lsp: ${status.profile}`;
      item.show();
    } else {
      item.hide();
    }
    await vscode.commands.executeCommand("setContext", "schema-lsp.isSchema", status !== null);

    const visibleSchemas = [];
    for (const { document } of vscode.window.visibleTextEditors) {
      if (await server.request("status", document.uri, {})) visibleSchemas.push(document.uri.fsPath);
    }
    await vscode.commands.executeCommand("setContext", "schema-lsp.visibleSchemas", visibleSchemas);
  });

  return vscode.Disposable.from(
    item,
    server.onDidAnalyse(update),
    server.onDidStop(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
  );
}

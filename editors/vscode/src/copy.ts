import * as vscode from "vscode";
import type { Packaging } from "./protocol";
import type { Server } from "./server";
import { cursorIn } from "./source";

export async function copyConverted(server: Server, uri: vscode.Uri, as?: Packaging): Promise<void> {
  const converted = await server.request("convert", uri, { position: cursorIn(uri), as });
  if (converted && "text" in converted) return copyText(converted.text);
  // The reason quotes the schema, and a notification would turn parts of it into links.
  if (await vscode.window.showErrorMessage("Nothing was copied: this schema cannot be converted.", "Show Why")) {
    await vscode.commands.executeCommand("schema-lsp.openPreviewToSide", uri);
  }
}

export async function copyText(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage("$(check) Copied to the clipboard", 4000);
}

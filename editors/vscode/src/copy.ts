import * as vscode from "vscode";
import type { Choice } from "./choices";
import { withoutIcons } from "./plain";
import type { Packaging } from "./protocol";
import type { Server } from "./server";

export async function copyConverted(server: Server, uri: vscode.Uri, choice: Choice, as?: Packaging): Promise<void> {
  const converted = await server.request("convert", uri, { schema: choice.id, as });
  if (converted && "text" in converted) return copyText(converted.text, choice.schema?.name);
  // The reason quotes the schema, and a notification would turn parts of it into links.
  if (await vscode.window.showErrorMessage("Nothing was copied: this schema cannot be converted.", "Show Why")) {
    await vscode.commands.executeCommand("schema-lsp.openPreviewToSide", uri);
  }
}

export async function copyText(text: string, name = "the schema"): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`$(check) Copied ${withoutIcons(name)}`, 8000);
}

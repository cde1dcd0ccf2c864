import * as vscode from "vscode";
import { PATH_SETTING } from "./binary";
import { copyConverted } from "./copy";
import { PreviewPanel } from "./preview-panel";
import { Server } from "./server";
import { trackStatus } from "./status";

let running: Server | undefined;

export async function activate({ extensionUri, subscriptions }: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("schema-lsp", { log: true });
  const server = (running = new Server(extensionUri, log));
  let preview: PreviewPanel | undefined;

  const currentUri = () => preview?.focusedSource ?? vscode.window.activeTextEditor?.document.uri;
  const openPreview = (uri: vscode.Uri) => {
    preview?.show(uri);
    return (preview ??= new PreviewPanel(server, extensionUri, uri, () => (preview = undefined)));
  };
  /** Menus and code lenses pass the document that they are on. */
  const onSchema = (run: (uri: vscode.Uri) => unknown) => async (given: unknown) => {
    const uri = given instanceof vscode.Uri ? given : currentUri();
    if (uri && (await server.request("status", uri, {}))) await run(uri);
    else void vscode.window.showInformationMessage("Open a JSON Schema, a request or a list of tools first.");
  };

  const commands: Record<string, (given: unknown) => unknown> = {
    openPreviewToSide: onSchema(openPreview),
    tryAnswer: onSchema((uri) => openPreview(uri).focusAnswer()),
    copySchema: onSchema((uri) => copyConverted(server, uri)),
    copyAsResponses: onSchema((uri) => copyConverted(server, uri, "responses")),
    copyAsChat: onSchema((uri) => copyConverted(server, uri, "chat")),
    copyAsTool: onSchema((uri) => copyConverted(server, uri, "tool")),
    copyAsChatTool: onSchema((uri) => copyConverted(server, uri, "chat-tool")),
    fixAll: () =>
      vscode.commands.executeCommand("editor.action.codeAction", { kind: "source.fixAll.schema-lsp", apply: "first" }),
    restart: () => server.restart(),
    showLog: () => log.show(),
  };

  subscriptions.push(
    log,
    trackStatus(server, currentUri),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`schema-lsp.${name}`, run)),
    // Trusting a workspace also counts as a change, if the workspace sets a path.
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) await server.restart();
      else if (change.affectsConfiguration("schema-lsp")) await server.sendSettings();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

import * as vscode from "vscode";
import { FileChangeType } from "vscode-languageclient/node";
import { PATH_SETTING } from "./binary";
import { Choices } from "./choices";
import { documentCommands } from "./commands";
import { Diagnostics } from "./diagnostics";
import { reportFailure } from "./failure";
import { CONFIG_NAME } from "./generate";
import { middleware } from "./middleware";
import { PREVIEW_TYPE, Previews } from "./previews";
import { Server } from "./server";
import { trackStatus } from "./status";

let running: Server | undefined;

export function activate({ extensionUri, subscriptions }: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("schema-lsp", { log: true });
  const diagnostics = new Diagnostics();
  const server = (running = new Server(extensionUri, log, middleware(diagnostics)));
  const services = { server, diagnostics, choices: new Choices(server) };
  const previews = new Previews(services, vscode.Uri.joinPath(extensionUri, "dist"));
  const currentUri = () => previews.focusedSource ?? vscode.window.activeTextEditor?.document.uri;
  const status = trackStatus(services, currentUri);
  const explainFailure = () => void reportFailure(server.failure);

  const commands = {
    ...documentCommands(services, previews, currentUri),
    restart: () => server.restart(),
    showLog: () => log.show(),
    explainFailure,
  };

  subscriptions.push(
    log,
    diagnostics,
    services.choices,
    status,
    watchConfigs(server),
    previews.onDidChangeFocus(status.update),
    server.onDidChangeState(explainFailure),
    vscode.window.registerWebviewPanelSerializer(PREVIEW_TYPE, previews),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`schema-lsp.${name}`, run)),
    // Trusting a workspace also counts as a change, if the workspace sets a path.
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) await server.restart();
      // With no settings in it, this makes the server ask for each folder's.
      else if (change.affectsConfiguration("schema-lsp")) {
        await server.notify("workspace/didChangeConfiguration", { settings: null });
      }
    }),
  );
  // Not awaited: a program that hangs must not hold up the commands or a restored preview.
  void server.restart();
}

/** The server would notice a changed config by itself, but only after some seconds. */
function watchConfigs(server: Server): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${CONFIG_NAME}`);
  const report = (type: FileChangeType) => (uri: vscode.Uri) =>
    server.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uri.toString(), type }] });
  watcher.onDidCreate(report(FileChangeType.Created));
  watcher.onDidChange(report(FileChangeType.Changed));
  watcher.onDidDelete(report(FileChangeType.Deleted));
  return watcher;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

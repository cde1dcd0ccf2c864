import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

export const PATH_SETTING = "schema-lsp.path";

/** The server to run. If it does not run, tells the user what to do and gives `undefined`. */
export async function findBinary(extension: vscode.Uri, log: vscode.LogOutputChannel): Promise<string | undefined> {
  // VS Code withholds an untrusted workspace's value, since package.json restricts this setting.
  const configured = vscode.workspace.getConfiguration().get<string>(PATH_SETTING);
  const name = process.platform === "win32" ? "schema-lsp.exe" : "schema-lsp";
  const binary = configured || vscode.Uri.joinPath(extension, "bin", name).fsPath;
  try {
    const { stdout } = await promisify(execFile)(binary, ["--version"], { timeout: 30_000 });
    log.info(`Running ${stdout.trim()} from ${binary}`);
    return binary;
  } catch (error) {
    log.error(`Cannot run ${binary}: ${String(error)}`);
    void offerSettings(
      configured
        ? `Cannot run the server at ${configured}. Correct the setting ${PATH_SETTING}, or clear it to use the bundled server.`
        : `Cannot run the bundled server. Build one with "cargo install --locked --path server" in a clone, and set ${PATH_SETTING} to it.`,
    );
    return undefined;
  }
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}

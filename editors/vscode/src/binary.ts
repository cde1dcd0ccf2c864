import { execFile, type ExecFileException } from "node:child_process";
import * as vscode from "vscode";

export const PATH_SETTING = "schema-lsp.path";

const VERSION_TIMEOUT_MS = 15_000;

export interface Binary {
  path: string;
  isBundled: boolean;
}

export function findBinary(extension: vscode.Uri): Binary {
  // VS Code withholds an untrusted workspace's value, since package.json restricts this setting.
  const configured = vscode.workspace.getConfiguration().get<string>(PATH_SETTING);
  const name = process.platform === "win32" ? "schema-lsp.exe" : "schema-lsp";
  return { path: configured || vscode.Uri.joinPath(extension, "bin", name).fsPath, isBundled: !configured };
}

/** Rejects, with words that follow the program's name, unless it is schema-lsp. */
export function versionOf({ path }: Binary, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: VERSION_TIMEOUT_MS, killSignal: "SIGKILL", signal } as const;
    const child = execFile(path, ["--version"], options, (error, stdout) => {
      if (!error && stdout.startsWith("schema-lsp ")) resolve(stdout.trim());
      else reject(new Error(whatIsWrong(error)));
    });
    // A wrong program may wait for input.
    child.stdin?.end();
  });
}

function whatIsWrong(error: ExecFileException | null): string {
  if (error?.code === "ENOENT") return "was not found";
  if (error?.syscall) return `cannot be run (${String(error.code)})`;
  if (error?.killed) return "does not answer";
  if (error?.signal) return `crashed (${error.signal})`;
  return "is not schema-lsp";
}

/** What went wrong and what to do about it, for the user. */
export function explain({ path, isBundled }: Binary, fault: string): string {
  return isBundled
    ? `The bundled server ${fault}. Restart it, or name another in the setting ${PATH_SETTING}.`
    : `The program ${path} ${fault}. Correct the setting ${PATH_SETTING}, or clear it to use the bundled server.`;
}

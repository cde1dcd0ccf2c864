import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";

const START_TIMEOUT_MS = 15_000;

/** The library's own notifications would repeat ours, without naming the setting. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown, showNotification?: boolean | "force"): void {
    super.error(message, data, showNotification !== "force" && showNotification);
  }
}

/** One run of the server. It owns the process, since the library cannot stop one that never answers. */
export class Connection {
  readonly client: LanguageClient;
  /** Resolves when the process is gone, with words that follow its name. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(path: string, options: LanguageClientOptions) {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    const cwd = folder && existsSync(folder) ? folder : undefined;
    const child = (this.child = spawn(path, ["--stdio"], { cwd, windowsHide: true }));
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(`cannot be run (${error.message})`));
      child.on("exit", (code, signal) => resolve(`stopped (${signal ?? `exit status ${String(code)}`})`));
    });
    void this.ended.then((fault) => this.waiting.forEach((reject) => reject(new Error(fault))));
    this.client = new QuietClient("schema-lsp", "schema-lsp", () => Promise.resolve(child), {
      ...options,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          // A process that has closed its output is of no more use, but may be about to give its exit status.
          setTimeout(() => child.kill("SIGKILL"), 1000);
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
  }

  /** Rejects with words that follow the program's name. */
  async start(signal: AbortSignal): Promise<void> {
    const kill = () => this.child.kill("SIGKILL");
    const timer = setTimeout(kill, START_TIMEOUT_MS);
    signal.addEventListener("abort", kill);
    try {
      await this.unlessEnded(this.client.start());
    } catch (cause) {
      const fault = this.child.killed ? "does not answer" : "did not start as a language server";
      kill();
      throw new Error(fault, { cause });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", kill);
    }
  }

  request<Result>(method: string, params: object): Promise<Result> {
    return this.unlessEnded(this.client.sendRequest<Result>(method, params));
  }

  async stop(): Promise<void> {
    try {
      if (this.client.isRunning()) await this.client.dispose();
    } finally {
      // It gets a moment to remove its temporary files.
      const timer = setTimeout(() => this.child.kill("SIGKILL"), 1000);
      await this.ended;
      clearTimeout(timer);
    }
  }

  /** The library leaves a request pending for ever if the server is stopped while it hangs. */
  private unlessEnded<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void work.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }
}

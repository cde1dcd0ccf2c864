import * as vscode from "vscode";
import type { LanguageClientOptions, Middleware } from "vscode-languageclient/node";
import { type Binary, explain, findBinary, versionOf } from "./binary";
import { Connection } from "./connection";
import { DOCUMENTS } from "./languages";
import type { Requests } from "./protocol";

const NAME = "schema-lsp";
/** A server that stops this often within this time is left stopped. */
const [MOST_CRASHES, CRASH_WINDOW_MS] = [3, 180_000];

/** The language server, across restarts. */
export class Server {
  /** Why no server runs and what to do about it, once that is known. */
  failure: string | undefined;
  private connection: Connection | undefined;
  private transition = Promise.resolve();
  private starting = new AbortController();
  private crashes: number[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server has started, or has failed. */
  readonly onDidChangeState = this.changed.event;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
    private readonly middleware: Middleware,
  ) {}

  restart(): Promise<void> {
    this.crashes = [];
    return this.replace();
  }

  stop(): Promise<void> {
    // A corrected setting must not wait for the wrong program's time to run out.
    this.starting.abort();
    return this.inTurn(async () => {
      const connection = this.connection;
      this.connection = undefined;
      await connection?.stop();
    });
  }

  notify(method: string, params: object): Promise<void> {
    return this.inTurn(async () => {
      await this.connection?.client.sendNotification(method, params);
    });
  }

  /** Null for a document that is no schema, and when no server answers. */
  async request<Method extends keyof Requests>(
    method: Method,
    uri: vscode.Uri,
    params: Requests[Method]["params"],
  ): Promise<Requests[Method]["result"] | null> {
    await this.transition;
    try {
      const textDocument = { uri: uri.toString() };
      return (await this.connection?.request(`${NAME}/${method}`, { textDocument, ...params })) ?? null;
    } catch (error) {
      this.log.error(`${NAME}/${method} failed: ${String(error)}`);
      return null;
    }
  }

  async asWorkspaceEdit(edit: object): Promise<vscode.WorkspaceEdit | undefined> {
    return this.connection?.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  }

  private replace(): Promise<void> {
    void this.stop();
    const { signal } = (this.starting = new AbortController());
    return this.inTurn(async () => {
      const binary = findBinary(this.extension);
      try {
        await this.start(binary, signal);
      } catch (error) {
        if (!signal.aborted) this.fail(binary, error instanceof Error ? error.message : String(error));
      }
    });
  }

  private async start(binary: Binary, signal: AbortSignal): Promise<void> {
    this.log.info(`Running ${await versionOf(binary, signal)} from ${binary.path}`);
    signal.throwIfAborted();
    const connection = new Connection(binary.path, this.clientOptions());
    await connection.start(signal);
    this.connection = connection;
    void connection.ended.then((fault) => {
      if (this.connection === connection && !signal.aborted) this.recover(binary, fault);
    });
    this.failure = undefined;
    this.changed.fire();
  }

  private recover(binary: Binary, fault: string): void {
    this.log.error(`The server ${fault}`);
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (this.crashes.length < MOST_CRASHES) return void this.replace();
    void this.stop();
    this.fail(binary, `${fault} ${MOST_CRASHES} times`);
  }

  private fail(binary: Binary, fault: string): void {
    this.failure = explain(binary, fault);
    this.log.error(this.failure);
    this.changed.fire();
  }

  /** A client cannot be stopped while it starts, so each step waits for the one before. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    this.transition = this.transition.then(step).catch((error: unknown) => this.log.error(String(error)));
    return this.transition;
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      // The server asks for each folder's settings once it runs. These serve until then.
      initializationOptions: vscode.workspace.getConfiguration().get(NAME),
      middleware: this.middleware,
    };
  }
}

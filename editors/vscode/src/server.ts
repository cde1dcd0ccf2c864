import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import type { Requests } from "./protocol";

const NAME = "schema-lsp";
const DOCUMENTS = ["json", "jsonc", "jsonl", "yaml"].flatMap((language) => [
  { language, scheme: "file" },
  { language, scheme: "untitled" },
]);

const settings = (): unknown => vscode.workspace.getConfiguration().get(NAME);

/** The language server, across restarts. */
export class Server {
  private client: LanguageClient | undefined;
  private transition = Promise.resolve();
  private readonly analysed = new vscode.EventEmitter<vscode.Uri>();
  /** Fires whenever a document's findings are published: after an edit, or a change of config or settings. */
  readonly onDidAnalyse = this.analysed.event;
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onDidStop = this.stopped.event;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  restart(): Promise<void> {
    void this.stop();
    return this.inTurn(async () => {
      const command = await findBinary(this.extension, this.log);
      if (command === undefined) return;
      this.client = new LanguageClient(NAME, NAME, { command, args: ["--stdio"] }, this.clientOptions());
      await this.client.start();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(async () => {
      const client = this.client;
      this.client = undefined;
      this.stopped.fire();
      await client?.dispose();
    });
  }

  sendSettings(): Promise<void> {
    return this.inTurn(async () => {
      await this.client?.sendNotification("workspace/didChangeConfiguration", { settings: settings() });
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
      return (await this.client?.sendRequest(`${NAME}/${method}`, { textDocument, ...params })) ?? null;
    } catch (error) {
      this.log.error(`${NAME}/${method} failed: ${String(error)}`);
      return null;
    }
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
      initializationOptions: settings,
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, diagnostics);
          this.analysed.fire(uri);
        },
        // The server's own preview is a static file, meant for editors that have no better one.
        executeCommand: (command, args, next): unknown =>
          command === `${NAME}.openPreview`
            ? vscode.commands.executeCommand(`${NAME}.openPreviewToSide`, vscode.Uri.parse(String(args[0])))
            : next(command, args),
      },
    };
  }
}

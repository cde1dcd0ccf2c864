import { posix } from "node:path";
import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import { copyText } from "./copy";
import type { FromPage, ToPage } from "./messages";
import { previewPage } from "./preview-page";
import type { Server } from "./server";
import { cursorIn, editorOf, reveal } from "./source";

/** The live preview. It follows the active editor from schema to schema, and stays put on other files. */
export class PreviewPanel {
  private readonly panel: vscode.WebviewPanel;
  /** Messages sent before the page listens would be lost. */
  private readonly pageLoaded: Promise<void>;
  private sourceColumn = vscode.ViewColumn.One;
  private answer = "";
  private isClosed = false;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
    private source: vscode.Uri,
    onClose: () => void,
  ) {
    const assets = vscode.Uri.joinPath(extension, "dist");
    this.panel = vscode.window.createWebviewPanel(
      "schema-lsp.preview",
      "Preview",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [assets] },
    );
    const { webview } = this.panel;
    this.pageLoaded = new Promise((resolve) => webview.onDidReceiveMessage(() => resolve()));
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      this.panel.onDidChangeViewState(this.refresh),
      server.onDidAnalyse((uri) => {
        if (this.shows(uri)) this.refresh();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (this.answer && this.shows(textEditor.document.uri)) this.decode();
      }),
      vscode.window.onDidChangeActiveTextEditor(async (editor) => {
        if (editor && (await server.request("status", editor.document.uri, {}))) this.follow(editor.document.uri);
      }),
    );
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      listeners.dispose();
      onClose();
    });
    webview.html = previewPage(webview, assets);
    this.follow(source);
  }

  /** The schema that commands are about while the preview has the focus. */
  get focusedSource(): vscode.Uri | undefined {
    return this.panel.active ? this.source : undefined;
  }

  show(source: vscode.Uri): void {
    this.follow(source);
    if (!this.panel.visible) this.panel.reveal(vscode.ViewColumn.Beside, true);
  }

  async focusAnswer(): Promise<void> {
    await this.pageLoaded;
    this.panel.reveal();
    await this.post({ kind: "focusAnswer" });
  }

  private shows(uri: vscode.Uri): boolean {
    return uri.toString() === this.source.toString();
  }

  private follow(source: vscode.Uri): void {
    this.source = source;
    this.sourceColumn = editorOf(source)?.viewColumn ?? this.sourceColumn;
    this.refresh();
  }

  private readonly refresh = coalesce(async () => {
    if (this.isClosed || !this.panel.visible) return;
    const source = this.source;
    const fileName = posix.basename(source.path);
    this.panel.title = `Preview ${fileName}`;
    const preview = await this.server.request("preview", source, {});
    await this.post({ kind: "preview", uri: source.toString(), fileName, preview });
    this.decode();
  });

  private readonly decode = coalesce(async () => {
    const params = { answer: this.answer, position: cursorIn(this.source) };
    const decoded = this.answer.trim() ? await this.server.request("decode", this.source, params) : null;
    await this.post({ kind: "decoded", decoded });
  });

  private async post(message: ToPage): Promise<void> {
    await this.pageLoaded;
    if (!this.isClosed) await this.panel.webview.postMessage(message);
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        // The page loads again, empty, when its tab moves to another window.
        this.answer = "";
        this.refresh();
        break;
      case "answer":
        this.answer = message.text;
        this.decode();
        break;
      case "reveal":
        return reveal(message.location, this.sourceColumn);
      case "copy":
        return copyText(message.text);
    }
  }
}

import * as vscode from "vscode";
import { coalesce } from "./coalesce";
import { copyText } from "./copy";
import { applyRemedy } from "./failure";
import { locationsIn, nameFiles } from "./locations";
import type { Content, FromPage, ToPage } from "./messages";
import { PreviewContent } from "./preview-content";
import { previewPage } from "./preview-page";
import type { Services } from "./services";
import { editorOf, isSame, reveal } from "./source";

/** The live preview. It follows the active editor from schema to schema, and stays put on other files. */
export class PreviewPanel {
  /** Messages sent before the page listens would be lost. */
  private readonly pageLoaded: Promise<void>;
  private readonly content: PreviewContent;
  private shown: Content | undefined;
  private sourceColumn = vscode.ViewColumn.One;
  /** The file that a row has led to. It is a part of this schema, so the preview does not move on to it. */
  private revealed: vscode.Uri | undefined;
  private answer = "";
  private isClosed = false;

  constructor(
    private readonly services: Services,
    readonly panel: vscode.WebviewPanel,
    assets: vscode.Uri,
    public source: vscode.Uri,
  ) {
    const { webview } = panel;
    const refreshIfSource = (uri: vscode.Uri) => {
      if (isSame(uri, this.source)) this.refresh();
    };
    this.pageLoaded = new Promise((resolve) => webview.onDidReceiveMessage(() => resolve()));
    this.content = new PreviewContent(services);
    const listeners = vscode.Disposable.from(
      this.content,
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      panel.onDidChangeViewState(this.refresh),
      services.server.onDidChangeState(this.refresh),
      services.diagnostics.onDidAnalyse(refreshIfSource),
      services.choices.onDidChange(refreshIfSource),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.followIfSchema(editor.document.uri)),
    );
    panel.onDidDispose(() => {
      this.isClosed = true;
      services.choices.setPreviewed(undefined);
      listeners.dispose();
    });
    webview.options = { enableScripts: true, localResourceRoots: [assets] };
    webview.html = previewPage(webview, assets);
    this.follow(source);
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

  private async followIfSchema(uri: vscode.Uri): Promise<void> {
    if (isSame(uri, this.revealed)) return;
    this.revealed = undefined;
    if ((await this.services.server.request("status", uri, {})) && !this.isClosed) this.follow(uri);
  }

  private follow(source: vscode.Uri): void {
    this.source = source;
    this.services.choices.setPreviewed(source);
    this.sourceColumn = editorOf(source)?.viewColumn ?? this.sourceColumn;
    this.refresh();
  }

  private readonly refresh = coalesce(async () => {
    if (this.isClosed || !this.panel.visible) return;
    this.shown = await this.content.of(this.source);
    await this.post({ kind: "content", content: this.shown });
    this.decode();
  });

  /** Always with the schema that the page names. */
  private readonly decode = coalesce(async () => {
    if (!this.shown) return;
    const source = vscode.Uri.parse(this.shown.subject.uri);
    const params = { answer: this.answer, schema: this.shown.subject.id };
    const decoded = this.answer.trim() ? await this.services.server.request("decode", source, params) : null;
    nameFiles(locationsIn(decoded), source);
    await this.post({ kind: "decoded", decoded });
  });

  private async post(message: ToPage): Promise<void> {
    await this.pageLoaded;
    if (this.isClosed) return;
    if (message.kind === "content") this.panel.title = `Preview ${message.content.fileName}`;
    await this.panel.webview.postMessage(message);
  }

  private choose(id: string | undefined): void {
    if (this.shown) this.services.choices.keep(vscode.Uri.parse(this.shown.subject.uri), id);
  }

  private keepShown(): void {
    if (this.shown?.subject.isKept === false) this.choose(this.shown.subject.id);
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        // The page loads again after a reload, and when its tab moves to another window.
        this.answer = message.answer;
        this.refresh();
        break;
      case "answer":
        this.answer = message.text;
        // An answer is to one schema, wherever the cursor goes next.
        this.keepShown();
        this.decode();
        break;
      case "choose":
        this.choose(message.id);
        break;
      case "reveal":
        this.revealed = vscode.Uri.parse(message.location.uri);
        // The row may lead to a definition that lies within another schema, or above all of them.
        this.keepShown();
        return reveal(message.location, this.sourceColumn);
      case "copy":
        return copyText(message.text, this.shown?.name);
      case "remedy":
        return applyRemedy(message.remedy);
    }
  }
}

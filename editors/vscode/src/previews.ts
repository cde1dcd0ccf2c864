import * as vscode from "vscode";
import type { Saved } from "./messages";
import { PreviewPanel } from "./preview-panel";
import type { Services } from "./services";
import { editorOf } from "./source";

export const PREVIEW_TYPE = "schema-lsp.preview";

/** Opens the window's one preview, and brings it back after a reload. */
export class Previews implements vscode.WebviewPanelSerializer<Saved | undefined> {
  private current: PreviewPanel | undefined;
  private readonly focusChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeFocus = this.focusChanged.event;

  constructor(
    private readonly services: Services,
    private readonly assets: vscode.Uri,
  ) {}

  /** The document that commands are about while the preview has the focus. */
  get focusedSource(): vscode.Uri | undefined {
    return this.current?.panel.active ? this.current.source : undefined;
  }

  open(source: vscode.Uri): PreviewPanel {
    this.current?.show(source);
    if (this.current) return this.current;
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableFindWidget: true, retainContextWhenHidden: true };
    return this.adopt(vscode.window.createWebviewPanel(PREVIEW_TYPE, "Preview", place, options), source);
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, saved: Saved | undefined): Promise<void> {
    if (saved?.subject) {
      const { uri, id, isKept } = saved.subject;
      const source = vscode.Uri.parse(uri);
      // VS Code revives a tab only when it comes to the front, by when another preview may be open.
      this.current?.panel.dispose();
      if (isKept || !editorOf(source)) this.services.choices.keep(source, id);
      this.adopt(panel, source);
    } else {
      panel.dispose();
    }
    return Promise.resolve();
  }

  private adopt(panel: vscode.WebviewPanel, source: vscode.Uri): PreviewPanel {
    this.current = new PreviewPanel(this.services, panel, this.assets, source);
    panel.onDidChangeViewState(() => this.focusChanged.fire());
    panel.onDidDispose(() => {
      this.current = undefined;
      this.focusChanged.fire();
    });
    this.focusChanged.fire();
    return this.current;
  }
}

import * as vscode from "vscode";
import { isDuplicate, mayBeDuplicate } from "./duplicates";
import { documentOf } from "./source";

/** VS Code checks JSON half a second after an edit. Until then, a syntax error of ours would only flicker. */
const HEAD_START_MS = 1000;

type Show = (diagnostics: vscode.Diagnostic[]) => void;

/** Shows the server's diagnostics, less those that VS Code has reported itself. */
export class Diagnostics implements vscode.Disposable {
  private readonly analysed = new vscode.EventEmitter<vscode.Uri>();
  /** Fires whenever a document's findings are published: after an edit, or a change of what they rest on. */
  readonly onDidAnalyse = this.analysed.event;
  /** By URI, for the documents whose findings depend on what VS Code reports. */
  private readonly watches = new Map<string, vscode.Disposable>();

  publish(uri: vscode.Uri, found: vscode.Diagnostic[], show: Show): void {
    const key = uri.toString();
    this.watches.get(key)?.dispose();
    this.watches.delete(key);
    const document = documentOf(uri);
    if (document && found.some((one) => mayBeDuplicate(one, document))) {
      this.watches.set(key, showWithoutDuplicates(document, found, show));
    } else {
      show(found);
    }
    this.analysed.fire(uri);
  }

  dispose(): void {
    vscode.Disposable.from(this.analysed, ...this.watches.values()).dispose();
  }
}

function showWithoutDuplicates(document: vscode.TextDocument, found: vscode.Diagnostic[], show: Show) {
  let shown = found.filter((one) => !mayBeDuplicate(one, document));
  let listener: vscode.Disposable | undefined;
  const update = () => {
    const wanted = found.filter((one) => !mayBeDuplicate(one, document) || !isDuplicate(one, document));
    // Showing them is itself a change of diagnostics.
    if (wanted.length !== shown.length || wanted.some((one, index) => one !== shown[index])) show((shown = wanted));
  };
  show(shown);
  const timer = setTimeout(() => {
    listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      if (uris.some((uri) => uri.toString() === document.uri.toString())) update();
    });
    update();
  }, HEAD_START_MS);
  return new vscode.Disposable(() => {
    clearTimeout(timer);
    listener?.dispose();
  });
}

import * as vscode from "vscode";
import type { Location } from "./protocol";

export const isSame = (a: vscode.Uri, b: vscode.Uri | undefined): boolean => a.toString() === b?.toString();

export function documentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isSame(uri, document.uri));
}

export function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => isSame(uri, editor?.document.uri));
}

export function filesInTabs(): vscode.Uri[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => {
      if (input instanceof vscode.TabInputTextDiff) return [input.modified];
      return input instanceof vscode.TabInputText ? [input.uri] : [];
    });
}

/** The server knows only open documents, and after a reload VS Code opens only those of the tabs in front. */
export async function load(uri: vscode.Uri): Promise<void> {
  if (uri.scheme !== "file" || documentOf(uri)) return;
  // A file that is gone holds no schema, which is what the preview will say.
  await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
}

export async function reveal({ uri, range: { start, end } }: Location, column: vscode.ViewColumn): Promise<void> {
  const target = vscode.Uri.parse(uri);
  await vscode.window.showTextDocument(target, {
    viewColumn: editorOf(target)?.viewColumn ?? column,
    selection: new vscode.Range(start.line, start.character, end.line, end.character),
  });
}

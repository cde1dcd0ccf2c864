import * as vscode from "vscode";
import type { Location, Position } from "./protocol";

export function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document.uri.toString() === uri.toString());
}

/** The cursor picks one schema out of a file that holds several. */
export function cursorIn(uri: vscode.Uri): Position | undefined {
  const cursor = editorOf(uri)?.selection.active;
  return cursor && { line: cursor.line, character: cursor.character };
}

export async function reveal({ uri, range: { start, end } }: Location, column: vscode.ViewColumn): Promise<void> {
  const target = vscode.Uri.parse(uri);
  await vscode.window.showTextDocument(target, {
    viewColumn: editorOf(target)?.viewColumn ?? column,
    selection: new vscode.Range(start.line, start.character, end.line, end.character),
  });
}

import { posix } from "node:path";
import * as vscode from "vscode";
import { isServed } from "./languages";
import { isSame } from "./source";

export const GENERATE = "schema-lsp.generate";
export const CONFIG_NAME = "schema-lsp.toml";

const [SAVE, SKIP] = ["Save and Generate", "Generate Without Saving"];
const MOST_NAMES = 10;

/** The server reads and writes files on disk, so this offers to save first. Gives whether to go on. */
export async function saveBeforeGenerating(uri: vscode.Uri): Promise<boolean> {
  const folderOf = (file: vscode.Uri) => vscode.workspace.getWorkspaceFolder(file)?.index;
  const dirty = vscode.workspace.textDocuments.filter((document) => document.isDirty && document.uri.scheme === "file");
  const needed = dirty.filter((document) => isSame(document.uri, uri) || isConfigOf(uri, document.uri));
  // Only the server knows whether these are involved, and it refuses if they are. It never sees the config's buffer.
  const others = dirty.filter((one) => !needed.includes(one) && isServed(one) && folderOf(one.uri) === folderOf(uri));
  const unsaved = [...needed, ...others];
  if (unsaved.length === 0) return true;

  const names = unsaved.slice(0, MOST_NAMES).map((document) => vscode.workspace.asRelativePath(document.uri));
  const more = unsaved.length > MOST_NAMES ? ` and ${unsaved.length - MOST_NAMES} more` : "";
  const answer = await vscode.window.showWarningMessage(
    "Save before generating?",
    { modal: true, detail: `Provider files are made from saved text. Unsaved: ${names.join(", ")}${more}` },
    ...(needed.length > 0 ? [SAVE] : [SAVE, SKIP]),
  );
  if (answer !== SAVE) return answer === SKIP;
  await Promise.all(unsaved.map(async (document) => document.save()));
  // VS Code has said why, if a file could not be saved.
  return needed.every((document) => !document.isDirty);
}

function isConfigOf(file: vscode.Uri, config: vscode.Uri): boolean {
  return posix.basename(config.path) === CONFIG_NAME && file.path.startsWith(config.path.slice(0, -CONFIG_NAME.length));
}

import * as vscode from "vscode";
import { PATH_SETTING } from "./binary";
import type { Choice } from "./choices";
import { coalesce } from "./coalesce";
import { isServed } from "./languages";
import { withoutIcons } from "./plain";
import type { Services } from "./services";
import { documentOf, editorOf, isSame } from "./source";

const LONGEST_NAME = 40;

/** Shows the status items, the title button and the commands on schemas, and hides them on other files. */
export function trackStatus(services: Services, currentUri: () => vscode.Uri | undefined) {
  const { server, diagnostics, choices } = services;
  const profile = vscode.window.createStatusBarItem("profile", vscode.StatusBarAlignment.Right, 100);
  profile.name = "schema-lsp profile";
  const schema = vscode.window.createStatusBarItem("schema", vscode.StatusBarAlignment.Right, 99.9);
  schema.name = "schema-lsp schema";
  schema.command = "schema-lsp.chooseSchema";

  const update = coalesce(async () => {
    const uri = currentUri();
    const document = uri && documentOf(uri);
    const served = document && !isServed(document) ? undefined : uri;
    const choice = served ? await choices.of(served) : null;
    // With no server, any file of these languages may hold a schema.
    const failure = served && server.failure;
    showProfile(profile, choice, failure);
    showSchema(schema, choice);
    await setContext("isSchema", choice !== null || failure !== undefined);
    await setContext("hasChoice", choice !== null && hasAlternatives(choice));
    await setContext("isStale", served !== undefined && isStale(served));

    const visibleSchemas = [];
    for (const { document } of vscode.window.visibleTextEditors.filter((editor) => isServed(editor.document))) {
      const status = isSame(document.uri, uri) ? choice : await server.request("status", document.uri, {});
      if (status) visibleSchemas.push(document.uri.fsPath);
    }
    await setContext("visibleSchemas", visibleSchemas);
  });
  const updateIfInView = (uri: vscode.Uri) => {
    if (editorOf(uri) || isSame(uri, currentUri())) update();
  };

  const listeners = vscode.Disposable.from(
    profile,
    schema,
    diagnostics.onDidAnalyse(updateIfInView),
    choices.onDidChange(updateIfInView),
    server.onDidChangeState(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
  );
  return { update, dispose: (): unknown => listeners.dispose() };
}

function showProfile(item: vscode.StatusBarItem, choice: Choice | null, failure: string | undefined): void {
  if (failure) {
    item.text = `$(error) schema-lsp is not running: check ${PATH_SETTING}`;
    item.tooltip = failure;
    item.command = "schema-lsp.explainFailure";
    item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
  } else if (choice) {
    item.text = `schema-lsp: ${choice.profile}`;
    item.tooltip = "The profile that schema-lsp checks against. Click to open the preview.";
    item.command = "schema-lsp.openPreviewToSide";
    item.backgroundColor = undefined;
  }
  if (failure || choice) item.show();
  else item.hide();
}

function showSchema(item: vscode.StatusBarItem, choice: Choice | null): void {
  if (!choice || !hasAlternatives(choice)) {
    item.hide();
    return;
  }
  const name = choice.schema?.name ?? "Choose a schema";
  const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
  item.text = `$(${choice.isKept ? "pinned" : "symbol-structure"}) ${withoutIcons(short)}`;
  const how = choice.isKept ? "It is kept until you pick another." : "It follows the cursor until you pick one.";
  item.tooltip = `The schema that the preview, Copy and Try an Answer use. ${how}`;
  item.show();
}

function hasAlternatives({ list, id }: Choice): boolean {
  return list.some((schema) => schema.id !== id);
}

function isStale(uri: vscode.Uri): boolean {
  return vscode.languages.getDiagnostics(uri).some(({ code }) => code === "stale-generated");
}

const contexts = new Map<string, string>();

/** This runs on every keystroke, and nearly always has nothing new to tell the window. */
async function setContext(name: string, value: unknown): Promise<void> {
  const text = JSON.stringify(value);
  if (contexts.get(name) === text) return;
  contexts.set(name, text);
  await vscode.commands.executeCommand("setContext", `schema-lsp.${name}`, value);
}

import * as vscode from "vscode";
import type { Choice } from "./choices";
import { copyConverted } from "./copy";
import { reportFailure } from "./failure";
import { applySafeFixes } from "./fix-all";
import { GENERATE } from "./generate";
import { pickSchema, settleSchema } from "./picker";
import type { Previews } from "./previews";
import type { Packaging } from "./protocol";
import type { Services } from "./services";

/** Menus and code lenses pass the document that they are on, and a lens its schema too. */
type Command = (given?: unknown, id?: unknown) => unknown;
type Action = (uri: vscode.Uri, choice: Choice) => unknown;

/** The commands that are about the current document, by their names after `schema-lsp.`. */
export function documentCommands(
  { server, choices }: Services,
  previews: Previews,
  currentUri: () => vscode.Uri | undefined,
): Record<string, Command> {
  const target = (given: unknown) => (given instanceof vscode.Uri ? given : currentUri());
  const decline = () => {
    if (server.failure) void reportFailure(server.failure);
    else void vscode.window.showInformationMessage("Open a schema, a list of tools, or code that sends one first.");
  };
  const onDocument = (act: Action) => async (given: unknown) => {
    const uri = target(given);
    const choice = uri && (await choices.of(uri));
    if (uri && choice) await act(uri, choice);
    else decline();
  };
  const onSchema = (act: Action) =>
    onDocument(async (uri, choice) => {
      const settled = await settleSchema(choices, uri, choice);
      if (settled) await act(uri, settled);
    });
  const copy = (as?: Packaging) => onSchema((uri, choice) => copyConverted(server, uri, choice, as));

  return {
    openPreviewToSide: async (given, id) => {
      const uri = target(given);
      if (uri && typeof id === "string") choices.keep(uri, id);
      // With no server, the preview says why.
      if (uri && ((await choices.of(uri)) || server.failure)) previews.open(uri);
      else decline();
    },
    chooseSchema: onDocument((uri, choice) => pickSchema(choices, uri, choice)),
    tryAnswer: onSchema((uri) => previews.open(uri).focusAnswer()),
    copySchema: copy(),
    copyAsResponses: copy("responses"),
    copyAsChat: copy("chat"),
    copyAsTool: copy("tool"),
    copyAsChatTool: copy("chat-tool"),
    fixAll: onDocument((uri) => applySafeFixes(server, uri)),
    generateProviderFiles: async (given) => {
      const uri = target(given);
      // A part may hold no schema of its own. The request waits for a server that is starting.
      if (uri) await choices.of(uri);
      if (uri && !server.failure) await vscode.commands.executeCommand(GENERATE, uri.toString());
      else decline();
    },
  };
}

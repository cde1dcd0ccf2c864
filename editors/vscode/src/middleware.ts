import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import type { Diagnostics } from "./diagnostics";
import { GENERATE, saveBeforeGenerating } from "./generate";
import { isCode } from "./languages";

/** Where the extension steps in between VS Code and the server. */
export function middleware(diagnostics: Diagnostics): Middleware {
  return {
    handleDiagnostics: (uri, found, next) => diagnostics.publish(uri, found, (shown) => next(uri, shown)),
    executeCommand: async (command, args, next): Promise<unknown> => {
      const uri = vscode.Uri.parse(String(args[0]));
      // The server's own preview is a static file, meant for editors that have no better one.
      if (command === "schema-lsp.openPreview") {
        return vscode.commands.executeCommand("schema-lsp.openPreviewToSide", uri, args[1]);
      }
      if (command === GENERATE && !(await saveBeforeGenerating(uri))) return;
      return next(command, args);
    },
    // VS Code waits for every provider, so in code neither a save nor a jump may reach this server.
    provideCodeActions: (document, range, context, token, next) =>
      isCode(document) && context.only?.intersects(vscode.CodeActionKind.Source)
        ? []
        : next(document, range, context, token),
    provideDefinition: (document, position, token, next) => (isCode(document) ? null : next(document, position, token)),
    provideReferences: (document, position, options, token, next) =>
      isCode(document) ? null : next(document, position, options, token),
  };
}

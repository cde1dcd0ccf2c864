import * as vscode from "vscode";

/** The preview's empty page. No text from a schema is ever part of it: that arrives in messages. */
export function previewPage(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset("preview.css")}">
    <title>Preview</title>
  </head>
  <body><script src="${asset("preview.js")}"></script></body>
</html>`;
}

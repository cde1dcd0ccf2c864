import * as vscode from "vscode";

const DATA = ["json", "jsonc", "jsonl", "yaml"];
const CODE = ["python", "typescript", "typescriptreact", "javascript", "javascriptreact"];

export const DOCUMENTS = [...DATA, ...CODE].flatMap((language) => [
  { language, scheme: "file" },
  { language, scheme: "untitled" },
]);

export const isServed = (document: vscode.TextDocument): boolean => vscode.languages.match(DOCUMENTS, document) > 0;

export const isCode = (document: vscode.TextDocument): boolean => CODE.includes(document.languageId);

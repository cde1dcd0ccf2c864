// Tells which of our findings VS Code's own JSON support reports too.

import * as vscode from "vscode";

const LANGUAGES = ["json", "jsonc"];
// From `ErrorCode` in vscode-json-languageservice.
const [FIRST_SYNTAX_CODE, LAST_SYNTAX_CODE] = [0x101, 0x210];
const [TRAILING_COMMA, DUPLICATE_KEY, COMMENT] = [0x207, 0x208, 0x209];

export function mayBeDuplicate({ code }: vscode.Diagnostic, document: vscode.TextDocument): boolean {
  return LANGUAGES.includes(document.languageId) && (code === "syntax-error" || code === "nonstandard-json");
}

export function isDuplicate(ours: vscode.Diagnostic, document: vscode.TextDocument): boolean {
  const isSameKind = ours.code === "syntax-error" ? isSyntaxError : isLeniency;
  return vscode.languages
    .getDiagnostics(document.uri)
    .some((other) => LANGUAGES.includes(other.source ?? "") && isSameKind(other) && isNear(ours, other, document));
}

function isLeniency({ code }: vscode.Diagnostic): boolean {
  return code === TRAILING_COMMA || code === COMMENT;
}

function isSyntaxError(diagnostic: vscode.Diagnostic): boolean {
  // "End of file expected" has no code. Nor has a breach of a `$schema`, but that is a warning.
  if (!diagnostic.code) return diagnostic.severity === vscode.DiagnosticSeverity.Error;
  const code = Number(diagnostic.code);
  return code >= FIRST_SYNTAX_CODE && code <= LAST_SYNTAX_CODE && code !== DUPLICATE_KEY && !isLeniency(diagnostic);
}

/** On one line, or with only white space between: two parsers may blame either side of a gap. */
function isNear({ range: a }: vscode.Diagnostic, { range: b }: vscode.Diagnostic, text: vscode.TextDocument): boolean {
  const [first, second] = a.start.isBefore(b.start) ? [a, b] : [b, a];
  return first.end.line >= second.start.line || text.getText(new vscode.Range(first.end, second.start)).trim() === "";
}

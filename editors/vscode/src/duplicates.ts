// Tells which of our findings VS Code's own JSON support reports too.

import * as vscode from "vscode";

const LANGUAGES = ["json", "jsonc"];
// From `ErrorCode` in vscode-json-languageservice.
const [FIRST_SYNTAX_CODE, LAST_SYNTAX_CODE] = [0x101, 0x210];
const [NO_BRACKET, NO_BRACE, TRAILING_COMMA, DUPLICATE_KEY, COMMENT] = [0x205, 0x206, 0x207, 0x208, 0x209];

export function mayBeDuplicate({ code }: vscode.Diagnostic, document: vscode.TextDocument): boolean {
  return LANGUAGES.includes(document.languageId) && (code === "syntax-error" || code === "nonstandard-json");
}

export function isDuplicate(ours: vscode.Diagnostic, document: vscode.TextDocument): boolean {
  // Its report of a comment has no source.
  const theirs = vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ source, code }) => (source ? LANGUAGES.includes(source) : code === COMMENT));
  if (ours.code === "nonstandard-json") return theirs.some((one) => isLeniency(one) && isNear(ours, one, document));
  // We blame a bracket that is never closed, and VS Code the place where it gives up.
  const isOnBracket = /^[[{]/.test(document.getText(ours.range));
  const isUnclosed = ({ code }: vscode.Diagnostic) => isOnBracket && (code === NO_BRACKET || code === NO_BRACE);
  return theirs.some((one) => isUnclosed(one) || (isSyntaxError(one) && isNear(ours, one, document)));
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

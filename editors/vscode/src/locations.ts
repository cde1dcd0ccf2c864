// The places that the preview's rows point to.

import { posix } from "node:path";
import * as vscode from "vscode";
import type { Location, Position, Range } from "./protocol";

export interface Edit {
  uri: string;
  range: Range;
  text: string;
}

export function editsOf({ document, contentChanges }: vscode.TextDocumentChangeEvent): Edit[] {
  return contentChanges.map(({ range, text }) => ({ uri: document.uri.toString(), range, text }));
}

/** Every `location` in one of the server's answers. */
export function locationsIn(answer: unknown): Location[] {
  if (typeof answer !== "object" || answer === null) return [];
  return Object.entries(answer).flatMap(([key, value]) =>
    key === "location" && value ? [value as Location] : locationsIn(value),
  );
}

/** Names each file as seen from the source, and spells its URI as VS Code does. */
export function nameFiles(locations: Location[], source: vscode.Uri): void {
  const folder = posix.dirname(vscode.Uri.parse(source.toString()).path);
  for (const location of locations) {
    location.uri = vscode.Uri.parse(location.uri).toString();
    location.file = posix.relative(folder, vscode.Uri.parse(location.uri).path);
  }
}

/** Moves the locations with the text. */
export function carryLocations(locations: Location[], edits: Edit[]): void {
  for (const edit of edits) {
    for (const { range } of locations.filter(({ uri }) => uri === edit.uri)) {
      range.start = carry(range.start, edit);
      // What is typed right after a range is no part of it.
      if (isBefore(edit.range.start, range.end)) range.end = carry(range.end, edit);
      if (isBefore(range.end, range.start)) range.end = range.start;
    }
  }
}

/** Where a position is after an edit. One in replaced text goes to the start of that text. */
export function carry(position: Position, { range: { start, end }, text }: Edit): Position {
  if (isBefore(position, start)) return position;
  if (isBefore(position, end)) return { line: start.line, character: start.character };
  const lines = text.split("\n");
  const line = position.line - end.line + start.line + lines.length - 1;
  if (position.line > end.line) return { line, character: position.character };
  const newEnd = (lines.length > 1 ? 0 : start.character) + (lines.at(-1)?.length ?? 0);
  return { line, character: newEnd + position.character - end.character };
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

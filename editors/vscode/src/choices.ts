import * as vscode from "vscode";
import { carry, editsOf } from "./locations";
import type { ListedSchema, Position, Status } from "./protocol";
import type { Server } from "./server";
import { editorOf, filesInTabs } from "./source";

/** A document's schemas, and the one that the preview and the commands are about. */
export interface Choice {
  profile: string;
  list: ListedSchema[];
  /** A kept id stays even while no schema has it, so that no other schema silently takes its place. */
  id: string | undefined;
  schema: ListedSchema | undefined;
  isKept: boolean;
  /** The schema that the user has moved the cursor to since they picked another. */
  rival: ListedSchema | undefined;
}

interface Kept {
  id: string;
  /** The document's ids when this one was last among them. */
  ids: string[];
  hasCursorMoved: boolean;
}

/** In each document, the schema that was picked, or else the one at the cursor. */
export class Choices implements vscode.Disposable {
  private previewed: vscode.Uri | undefined;
  private readonly kept = new Map<string, Kept>();
  /** A hidden tab has no editor to ask. */
  private readonly cursors = new Map<string, Position>();
  private readonly withSeveral = new Set<string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  /** Fires when the user may have chosen another schema in a document. */
  readonly onDidChange = this.changed.event;
  private readonly listeners = vscode.Disposable.from(
    this.changed,
    vscode.window.onDidChangeTextEditorSelection((event) => this.cursorMoved(event)),
    vscode.workspace.onDidChangeTextDocument((event) => {
      const key = event.document.uri.toString();
      const cursor = this.cursors.get(key);
      if (cursor) this.cursors.set(key, editsOf(event).reduce(carry, cursor));
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.length > 0) this.forgetClosed();
    }),
  );

  constructor(private readonly server: Server) {}

  /** Null for a document that holds no schema. */
  async of(uri: vscode.Uri): Promise<Choice | null> {
    const key = uri.toString();
    const editor = editorOf(uri);
    if (editor) this.noteCursor(editor);
    const status = await this.server.request("status", uri, { position: this.cursors.get(key) });
    if (status && status.list.length > 1) this.withSeveral.add(key);
    else this.withSeveral.delete(key);
    return status && choose(status, this.kept.get(key));
  }

  /** Without an id, the choice follows the cursor again. */
  keep(uri: vscode.Uri, id: string | undefined): void {
    if (id === undefined) this.kept.delete(uri.toString());
    else this.kept.set(uri.toString(), { id, ids: [], hasCursorMoved: false });
    this.changed.fire(uri);
  }

  /** The choice in the preview's document outlasts that document's tab. */
  setPreviewed(uri: vscode.Uri | undefined): void {
    this.previewed = uri;
    this.forgetClosed();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Goes by tabs, since a document may stay open for minutes after its tab has closed. */
  private forgetClosed(): void {
    const open = new Set([this.previewed, ...filesInTabs()].map((uri) => uri?.toString()));
    for (const memory of [this.kept, this.cursors, this.withSeveral]) {
      for (const key of memory.keys()) if (!open.has(key)) memory.delete(key);
    }
  }

  private noteCursor({ document, selection: { active } }: vscode.TextEditor): void {
    this.cursors.set(document.uri.toString(), { line: active.line, character: active.character });
  }

  private cursorMoved({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const { uri } = textEditor.document;
    this.noteCursor(textEditor);
    const kept = this.kept.get(uri.toString());
    if (kept) kept.hasCursorMoved ||= kind !== undefined;
    else if (this.withSeveral.has(uri.toString())) this.changed.fire(uri);
  }
}

function choose({ profile, list, chosen }: Status, kept: Kept | undefined): Choice {
  if (kept) followRename(kept, list);
  const id = kept?.id ?? chosen ?? undefined;
  const find = (wanted: unknown) => list.find((schema) => schema.id === wanted);
  const rival = kept?.hasCursorMoved && chosen !== id ? find(chosen) : undefined;
  return { profile, list, id, schema: find(id), isKept: kept !== undefined, rival };
}

/** If only the kept schema's id has changed, it is the same schema under a new name. */
function followRename(kept: Kept, list: ListedSchema[]): void {
  const ids = list.map(({ id }) => id);
  const place = kept.ids.indexOf(kept.id);
  const areOthersSame = ids.length === kept.ids.length && ids.every((id, at) => at === place || id === kept.ids[at]);
  if (areOthersSame) kept.id = ids[place] ?? kept.id;
  if (ids.includes(kept.id)) kept.ids = ids;
}

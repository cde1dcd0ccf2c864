import { posix } from "node:path";
import * as vscode from "vscode";
import { carryLocations, type Edit, editsOf, locationsIn, nameFiles } from "./locations";
import type { Content } from "./messages";
import type { Location } from "./protocol";
import type { Services } from "./services";
import { load } from "./source";

/** Works out what the preview shows. Text is broken for most of the time that someone types in it, so this keeps the
 * last content that converted, and moves its rows with the text. */
export class PreviewContent implements vscode.Disposable {
  private lastGood: { content: Content; locations: Location[] } | undefined;
  /** The edits since the request that is under way. */
  private missed: Edit[] | undefined;
  private readonly listener = vscode.workspace.onDidChangeTextDocument((event) => {
    const edits = editsOf(event);
    this.missed &&= this.missed.concat(edits);
    carryLocations(this.lastGood?.locations ?? [], edits);
  });

  constructor(private readonly services: Services) {}

  /** Calls must not overlap. */
  async of(source: vscode.Uri): Promise<Content> {
    const content = await this.fetch(source);
    const last = this.lastGood?.content;
    const { uri, id = last?.subject.id } = content.subject;
    const isInterrupted = !content.schema && (content.errors.length > 0 || content.failure !== undefined);
    if (isInterrupted && last?.subject.uri === uri && last.subject.id === id) {
      const list = content.list.length > 0 ? content.list : last.list;
      const { errors, failure } = content;
      return { ...last, subject: { ...content.subject, id }, list, errors, failure, isStale: true };
    }
    if (content.schema) this.lastGood = { content, locations: locationsIn([content.schema, content.sentBy]) };
    return content;
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async fetch(source: vscode.Uri): Promise<Content> {
    const { server, choices } = this.services;
    await load(source);
    const choice = await choices.of(source);
    // With nothing listed the text is broken, and the syntax error is the one to show.
    const schema = choice?.list.length ? choice.id : undefined;
    this.missed = [];
    const preview = choice && (await server.request("preview", source, { schema }));
    const locations = locationsIn(preview);
    nameFiles(locations, source);
    carryLocations(locations, this.missed);
    this.missed = undefined;

    const listed = preview?.list.find(({ id }) => id === schema);
    return {
      subject: { uri: source.toString(), id: choice?.id, isKept: choice?.isKept ?? false },
      fileName: posix.basename(source.path),
      profile: preview?.profile ?? "",
      list: preview?.list ?? [],
      // The server's word for a lone schema with no name says less than the file's name does.
      name: preview?.list.length === 1 && listed?.name === "schema" ? undefined : listed?.name,
      sentBy: listed?.sentBy,
      schema: preview?.schemas.find(({ id }) => id === schema),
      isStale: false,
      errors: preview?.errors ?? [],
      failure: server.failure,
    };
  }
}

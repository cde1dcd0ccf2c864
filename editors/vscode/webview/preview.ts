// The script of the preview's page.

import type { ToPage } from "../src/messages";
import type { Preview } from "../src/protocol";
import { answerView, focusAnswer, setSchemaCount, showDecoded } from "./answer-view";
import { element, isRepeat, prose, row } from "./dom";
import { send } from "./host";
import { schemaView } from "./schema-view";

const header = element("header", "");
const schemas = element("main", "");
const errors = Object.assign(element("footer", "errors"), { role: "status" });
document.body.append(header, answerView, schemas, errors);

let shownUri: string | undefined;

function showPreview(uri: string, fileName: string, preview: Preview | null): void {
  if (isRepeat(schemas, [uri, preview])) return;
  header.replaceChildren(element("h1", "", fileName), element("span", "note", preview?.profile ?? ""));
  // Text is broken for most of the time that someone types in it.
  const isBroken = preview?.schemas.length === 0 && preview.errors.length > 0;
  const keepsLastGood = isBroken && uri === shownUri;
  schemas.classList.toggle("stale", keepsLastGood);
  if (!keepsLastGood) {
    const views = preview?.schemas.map(schemaView) ?? [];
    const nothing = element("p", "note", "There is nothing to preview: the file is closed, or holds no schema.");
    schemas.replaceChildren(...(views.length > 0 || isBroken ? views : [nothing]));
    setSchemaCount(views.length);
    shownUri = views.length > 0 ? uri : undefined;
  }
  const rows = preview?.errors.map(({ location, text }) => row(location, [prose(text)])) ?? [];
  const verdict = keepsLastGood ? "Showing the last version that converted." : "Cannot convert:";
  errors.replaceChildren(...(rows.length > 0 ? [element("p", "verdict invalid", verdict), ...rows] : []));
}

window.addEventListener("message", ({ data: message }: MessageEvent<ToPage>) => {
  switch (message.kind) {
    case "preview":
      showPreview(message.uri, message.fileName, message.preview);
      break;
    case "decoded":
      showDecoded(message.decoded);
      break;
    case "focusAnswer":
      focusAnswer();
  }
});
send({ kind: "ready" });

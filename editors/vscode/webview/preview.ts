// The script of the preview's page.

import type { Content, ToPage } from "../src/messages";
import { answerView, focusAnswer, showDecoded, showSchemaName } from "./answer-view";
import { element, isRepeat } from "./dom";
import { errorsView, failureView, showErrors, showFailure } from "./errors-view";
import { headerView, showHeader } from "./header-view";
import { save, saved, send } from "./host";
import { schemaView } from "./schema-view";

const main = element("main", "", [element("p", "note", "Waiting for the server…")]);
document.body.append(failureView, headerView, answerView, main, errorsView);

function show(content: Content): void {
  const { subject, schema, errors, failure } = content;
  // With no server or no list, nothing is known of the choice, and the saved one still holds.
  if (subject.id !== undefined || subject.uri !== saved().subject?.uri) save({ subject });
  showHeader(content);
  showSchemaName(content.name);
  showFailure(failure);
  showErrors(content);
  main.classList.toggle("stale", content.isStale);
  const isExplained = errors.length > 0 || failure !== undefined;
  if (isRepeat(main, schema ?? isExplained)) return;
  const nothing = element("p", "note", "There is nothing to preview: the file is gone, or holds no schema.");
  main.replaceChildren(...(schema ? [schemaView(schema, Boolean(content.sentBy))] : isExplained ? [] : [nothing]));
}

window.addEventListener("message", ({ data: message }: MessageEvent<ToPage>) => {
  switch (message.kind) {
    case "content":
      show(message.content);
      break;
    case "decoded":
      showDecoded(message.decoded);
      break;
    case "focusAnswer":
      focusAnswer();
  }
});
send({ kind: "ready", answer: saved().answer ?? "" });

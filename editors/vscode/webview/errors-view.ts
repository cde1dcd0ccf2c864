import type { Content, Remedy } from "../src/messages";
import { element, isRepeat, prose, row } from "./dom";
import { send } from "./host";

const REMEDIES: Remedy[] = ["Open Settings", "Restart Server", "Show Log"];

/** At the top, since a notification covers the bottom. */
export const failureView = Object.assign(element("div", "failure"), { role: "alert" });
export const errorsView = Object.assign(element("footer", "errors"), { role: "status" });

export function showFailure(failure: string | undefined): void {
  if (isRepeat(failureView, failure ?? null)) return;
  const remedies = element("p", "remedies", REMEDIES.map(remedyButton));
  failureView.replaceChildren(
    ...(failure ? [verdict("schema-lsp is not running."), row(null, [failure]), remedies] : []),
  );
}

export function showErrors({ errors, isStale }: Content): void {
  if (isRepeat(errorsView, [errors, isStale])) return;
  const heading = verdict(isStale ? "Showing the last version that converted." : "Cannot convert:");
  const rows = errors.map(({ location, text }) => row(location, [prose(text)]));
  errorsView.replaceChildren(...(rows.length > 0 ? [heading, ...rows] : []));
}

function verdict(text: string): HTMLElement {
  return element("p", "verdict invalid", text);
}

function remedyButton(remedy: Remedy): HTMLElement {
  const button = element("button", "action", remedy);
  button.addEventListener("click", () => send({ kind: "remedy", remedy }));
  return button;
}

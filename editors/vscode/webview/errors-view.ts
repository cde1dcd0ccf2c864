import type { Content, Remedy } from "../src/messages";
import { element, isRepeat, prose, row } from "./dom";
import { send } from "./host";

const REMEDIES: Remedy[] = ["Open Settings", "Restart Server", "Show Log"];

export const errorsView = Object.assign(element("footer", "errors"), { role: "status" });

export function showErrors({ errors, isStale, failure }: Content): void {
  if (isRepeat(errorsView, [errors, isStale, failure])) return;
  if (failure) {
    const remedies = element("p", "remedies", REMEDIES.map(remedyButton));
    errorsView.replaceChildren(verdict("schema-lsp is not running."), row(null, [failure]), remedies);
  } else if (errors.length > 0) {
    const rows = errors.map(({ location, text }) => row(location, [prose(text)]));
    errorsView.replaceChildren(
      verdict(isStale ? "Showing the last version that converted." : "Cannot convert:"),
      ...rows,
    );
  } else {
    errorsView.replaceChildren();
  }
}

function verdict(text: string): HTMLElement {
  return element("p", "verdict invalid", text);
}

function remedyButton(remedy: Remedy): HTMLElement {
  const button = element("button", "action", remedy);
  button.addEventListener("click", () => send({ kind: "remedy", remedy }));
  return button;
}

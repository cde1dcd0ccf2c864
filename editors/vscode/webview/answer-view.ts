import type { Decoded } from "../src/protocol";
import { element, isRepeat, prose, row, section } from "./dom";
import { save, saved, send } from "./host";
import { jsonBlock } from "./json";

const input = Object.assign(element("textarea", ""), {
  placeholder: "Paste the JSON that a model returned",
  ariaLabel: "A model's answer",
  spellcheck: false,
  rows: 4,
  value: saved().answer ?? "",
});
input.addEventListener("input", () => {
  save({ answer: input.value });
  send({ kind: "answer", text: input.value });
});

const note = element("span", "note");
const outcome = Object.assign(element("div", "outcome"), { ariaLive: "polite" });

/** Made once, so that edits to the schema leave the pasted answer alone. */
export const answerView = Object.assign(section("Try an answer", [note], [input, outcome]), {
  open: input.value !== "",
});

export function focusAnswer(): void {
  answerView.open = true;
  input.focus();
  input.select();
}

export function showSchemaName(name = "this schema"): void {
  note.textContent = `decode it with ${name}`;
}

export function showDecoded(decoded: Decoded | null): void {
  if (isRepeat(outcome, decoded)) return;
  outcome.replaceChildren(...(decoded ? describe(decoded) : []));
}

function describe(decoded: Decoded): HTMLElement[] {
  switch (decoded.status) {
    case "ok":
      return [element("p", "verdict valid", "Valid. It decodes to:"), jsonBlock(decoded.valueText)];
    case "invalid":
      return [
        element("p", "verdict invalid", "Invalid:"),
        ...decoded.errors.map(({ location, message }) => row(location, [prose(message)])),
      ];
    case "unusable":
      return [element("p", "verdict invalid", ["Cannot decode: ", prose(decoded.error)])];
  }
}

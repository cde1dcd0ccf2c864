import { element } from "./dom";

/** Colouring more than this on every keystroke would make typing lag. */
const MOST_CHARACTERS_COLOURED = 100_000;
const TOKEN = /("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|true|false|null)/;

/** Colours JSON as text. Parsing it would round large numbers and reorder numeric keys. */
export function jsonBlock(json: string): HTMLElement {
  if (json.length > MOST_CHARACTERS_COLOURED) return element("pre", "json", json);
  const parts = json.split(TOKEN);
  const coloured = parts.map((part, index) => (index % 2 ? element("span", kind(part, parts[index + 1]), part) : part));
  return element("pre", "json", coloured);
}

function kind(token: string, following = ""): string {
  if (token.startsWith('"')) return following.startsWith(":") ? "key" : "string";
  return /^[a-z]/.test(token) ? "constant" : "number";
}

import type { Location } from "../src/protocol";
import { send } from "./host";

type Child = Node | string;

/** A string among the children becomes a text node, so nothing in it can act as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  children: Child[] | string = [],
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of typeof children === "string" ? [children] : children) made.append(child);
  return made;
}

/** The server's messages put names between backticks. */
export function prose(text: string): HTMLElement {
  const parts = text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", "", part) : part));
  return element("span", "prose", parts);
}

/** A row of a list. With a location, selecting it reveals that place in the source. */
export function row(location: Location | null | undefined, lines: Child[]): HTMLElement {
  const body = element("span", "row-body", lines);
  if (!location) return element("div", "row", [body]);
  const place = `${location.file ?? ""}:${location.range.start.line + 1}`;
  const button = element("button", "row", [body, element("span", "place", place)]);
  button.addEventListener("click", () => send({ kind: "reveal", location }));
  return button;
}

const drawn = new Map<HTMLElement, string>();

/** Whether `place` was last drawn from the same data. Drawing it again would lose a selection or a click under way. */
export function isRepeat(place: HTMLElement, data: unknown): boolean {
  const [before, now] = [drawn.get(place), JSON.stringify(data)];
  drawn.set(place, now);
  return before === now;
}

/** The page is rebuilt on every edit, so what the user has folded is kept here, by title. */
const folded = new Set<string>();

export function section(title: string, note: Child[], content: Child[]): HTMLDetailsElement {
  const details = element("details", "", [element("summary", "", [element("h3", "", title), ...note]), ...content]);
  details.open = !folded.has(title);
  details.addEventListener("toggle", () => (details.open ? folded.delete(title) : folded.add(title)));
  return details;
}

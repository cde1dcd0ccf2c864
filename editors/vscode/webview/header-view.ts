import type { Content } from "../src/messages";
import { element, isRepeat, prose, row } from "./dom";
import { send } from "./host";

const title = element("div", "title");
const chooser = element("div", "chooser");
const sender = element("div", "sender");

/** Says which schema is shown and who sends it, and lets the user pick another. */
export const headerView = element("header", "", [title, chooser, sender]);

export function showHeader({ subject, fileName, profile, list, name, sentBy }: Content): void {
  const heading = name ?? fileName;
  if (!isRepeat(title, [heading, fileName, profile])) {
    const notes = [heading === fileName ? "" : fileName, profile].filter(Boolean);
    title.replaceChildren(element("h1", "", heading), element("span", "note", notes.join(" · ")));
  }
  const options = optionsOf(list);
  if (!isRepeat(chooser, [subject, options])) {
    const hadFocus = chooser.contains(document.activeElement);
    chooser.replaceChildren(...(list.some(({ id }) => id !== subject.id) ? controls(options, subject) : []));
    if (hadFocus) chooser.querySelector("select")?.focus();
  }
  if (!isRepeat(sender, sentBy ?? null)) {
    sender.replaceChildren(...(sentBy ? [row(sentBy.location, [prose(sentBy.summary)])] : []));
  }
}

/** Two sites may send one model, and then only their lines tell them apart. */
function optionsOf(list: Content["list"]): [id: string, label: string][] {
  const counts = new Map<string, number>();
  for (const { name } of list) counts.set(name, (counts.get(name) ?? 0) + 1);
  return list.map(({ id, name, range }) => [
    id,
    counts.get(name) === 1 ? name : `${name}, line ${range.start.line + 1}`,
  ]);
}

function controls(options: [string, string][], { id, isKept }: Content["subject"]): HTMLElement[] {
  const choices = options.map(([value, label]) => new Option(label, value));
  const select = Object.assign(element("select", "", choices), { ariaLabel: "Schema", value: id ?? "" });
  select.addEventListener("change", () => send({ kind: "choose", id: select.value }));
  const follows = Object.assign(element("input", ""), { type: "checkbox", checked: !isKept });
  follows.addEventListener("change", () => send({ kind: "choose", id: follows.checked ? undefined : id }));
  return [select, element("label", "note", [follows, "Follow the cursor"])];
}

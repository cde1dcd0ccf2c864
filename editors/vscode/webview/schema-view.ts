import type { ChangedShape, EmptiedPart, LimitUse, Remark, ResidualCheck, SchemaPreview } from "../src/protocol";
import { element, prose, row, section } from "./dom";
import { send } from "./host";
import { jsonBlock } from "./json";

/** A longer list is no longer read, and would slow down every keystroke. */
const MOST_ROWS = 500;
const NOT_AS_SENT = "The SDK does not make the changes below. To get them, send the provider schema instead.";

export function schemaView(schema: SchemaPreview, isInCode: boolean): HTMLElement {
  const { emptied = [], unread = [] } = schema;
  const pointer = (full: string) => {
    const within = full.startsWith(schema.pointer) ? full.slice(schema.pointer.length) : full;
    return element("span", "pointer", within || "(root)");
  };
  const residual = ({ check, pointer: at, location }: ResidualCheck) => row(location, [pointer(at), prose(check)]);
  const reshape = ({ summary, before, after, pointer: at, location }: ChangedShape) => {
    const example = element("span", "example", [element("code", "", before), " → ", element("code", "", after)]);
    return row(location, [pointer(at), element("span", "", [prose(summary), " ", example])]);
  };
  const empty = ({ summary, pointer: at, location }: EmptiedPart) => row(location, [pointer(at), prose(summary)]);
  const remark = ({ text, location }: Remark) => row(location, [prose(text)]);
  const isChanged = emptied.length + schema.residuals.length + schema.reshapes.length > 0;
  return element("article", "", [
    ...(isInCode && isChanged ? [element("p", "note caveat", NOT_AS_SENT)] : []),
    ...(emptied.length > 0 ? [list("Emptied", "no value satisfies these", emptied, empty)] : []),
    ...(unread.length > 0 ? [list("Not read", "left empty below", unread, remark)] : []),
    list("Residual checks", "only the codec enforces these", schema.residuals, residual),
    list("Changed shapes", "the codec turns these back", schema.reshapes, reshape),
    section(
      "Provider schema",
      [note(isInCode ? "converted for strict mode" : "what the model gets")],
      [providerSchema(schema.schemaText)],
    ),
    section("Limits", [], [element("div", "limits", schema.limits.map(limit))]),
  ]);
}

function note(text: string): HTMLElement {
  return element("span", "note", text);
}

function list<Item>(title: string, meaning: string, items: Item[], show: (item: Item) => HTMLElement): HTMLElement {
  const rows = items.slice(0, MOST_ROWS).map(show);
  if (items.length > MOST_ROWS) {
    rows.push(row(null, [`and ${items.length - MOST_ROWS} more`]));
  }
  const count = element("span", "count", String(items.length));
  return section(title, items.length > 0 ? [count, note(meaning)] : [note("none")], rows);
}

function providerSchema(text: string): HTMLElement {
  const copy = element("button", "action copy", "Copy");
  copy.addEventListener("click", () => send({ kind: "copy", text }));
  return element("div", "provider-schema", [copy, jsonBlock(text)]);
}

function limit({ name, used, limit }: LimitUse): HTMLElement {
  const bar = Object.assign(element("progress", ""), { max: limit, value: used });
  return element("label", "limit", [name, note(`${used.toLocaleString()} of ${limit.toLocaleString()}`), bar]);
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./eventually.js";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const CLOSED = /"additionalProperties": false/;

const { host, code } = useVsCode();

test("a quick fix edits the text, and the title of Ignore says how much it covers", async () => {
  await code.openSchema("emoji.json");
  await code.squiggles.first().waitFor();
  await code.showQuickFixes("uniqueItems", /uniqueItems|description/);
  await expectText(code.actions, /Ignore .* (on|in all of) `/);
  await code.page.keyboard.press("Enter");
  await expectText(code.lines, /items\s+are\s+unique/);
  await code.squiggles.first().waitFor({ state: "detached" });
});

test("the first fix is the likely intent: remove a leftover name, widen a type", async () => {
  await code.openSchema("leftover.json");
  await code.goTo(5);
  await code.run("Delete Line");
  await code.showQuickFixes("age", /Remove/);
  await code.page.keyboard.press("Enter");
  await expectText(code.lines, /\["name", "size"\]/);
  await code.showQuickFixes("2", /Widen the type/);
  await code.page.keyboard.press("Enter");
  await expectText(code.lines, /"string",\s+"(integer|number)".*"small",\s+2/s);
});

test("saving fixes a strict schema", async () => {
  await code.openSchema("strict.json");
  await code.run("File: Save");
  await eventually(() => assert.match(host.read("strict.json"), CLOSED));
});

test("saving spares a bare schema, which Apply All Safe Fixes then fixes", async () => {
  await code.openSchema("bare.json");
  await code.selectWord("string");
  await code.page.keyboard.insertText("number");
  await code.run("File: Save");
  await eventually(() => assert.match(host.read("bare.json"), /number/));
  assert.doesNotMatch(host.read("bare.json"), CLOSED);
  await code.run("schema-lsp: Apply All Safe Fixes");
  await expectText(code.lines, CLOSED);
});

test("Apply All Safe Fixes works from the preview, and says why when it has nothing to do", async () => {
  await code.openWithPreview("tools.json");
  await code.focusPreview();
  await code.run("schema-lsp: Apply All Safe Fixes");
  await expectText(code.lines, /additionalProperties/);
  await code.run("schema-lsp: Apply All Safe Fixes");
  await expectText(code.notifications, /nothing to fix/);
});

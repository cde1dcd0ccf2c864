import assert from "node:assert/strict";
import { test } from "node:test";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const { code } = useVsCode();

test("the preview changes after an edit, and outlasts a syntax error", async () => {
  await code.openWithPreview("emoji.json");
  await code.selectWord("string");
  await code.page.keyboard.insertText("integer");
  await expectText(code.preview, /"type": "integer"/);
  await code.page.keyboard.insertText("\\");
  await expectText(code.preview, /"type": "integer".*Showing the last version/s);
  await code.page.keyboard.press("Backspace");
  await code.preview.locator(".errors").waitFor({ state: "hidden" });
});

test("selecting a check reveals its keyword", async () => {
  await code.openWithPreview("emoji.json");
  await code.reveal("items are unique", /Ln 4, .*\(19 selected\)/);
});

test("rows name their file, and the preview stays when one leads to another file", async () => {
  await code.openWithPreview("order.json");
  await code.reveal(/items are unique.*address\.json:5/, /Ln 5, .*\(19 selected\)/);
  await code.replaceWord("string", "integer");
  await expectText(code.preview, /^order\.json.*"type": "integer"/s);
});

test("rows follow the text while it is broken", async () => {
  await code.openWithPreview("emoji.json");
  await code.goTo(2);
  await code.page.keyboard.insertText("oops");
  await expectText(code.preview, /Showing the last version/);
  await code.page.keyboard.insertText("\n\n");
  await code.reveal(/items are unique.*emoji\.json:6/, /Ln 6, .*\(19 selected\)/);
});

test("the preview lists what became null, and follows the active schema", async () => {
  await code.openWithPreview("never.json");
  await expectText(code.preview, /Emptied.*\/properties\/count.*null.*never\.json:4/s);
  await code.openSchema("emoji.json");
  await expectText(code.preview, /^emoji\.json.*items are unique/s);
});

test("Try an Answer shows the failed check, and then the value", async () => {
  await code.openSchema("emoji.json");
  await code.run("schema-lsp: Try an Answer");
  await code.preview.locator("textarea:focus").fill('{"tags": ["a", "a"]}');
  await expectText(code.preview.locator(".outcome"), /Invalid.*\/tags.*unique/s);
  await code.preview.locator("textarea").fill('{"tags": ["a", "b"]}');
  await expectText(code.preview.locator(".outcome"), /Valid.*"a",\s+"b"/s);
});

test("each copy command puts its form on the clipboard", async () => {
  await code.openSchema("emoji.json");
  const schemaIn = {
    "Copy Provider Schema": (copied) => copied,
    "Copy as Responses Format": (copied) => copied.schema,
    "Copy as Chat Format": (copied) => copied.json_schema.schema,
    "Copy as Responses Function Tool": (copied) => copied.parameters,
    "Copy as Chat Function Tool": (copied) => copied.function.parameters,
  };
  for (const [title, find] of Object.entries(schemaIn)) {
    const { tags } = find(await code.copy(title)).properties;
    assert.deepEqual([tags.type, tags.uniqueItems], ["array", undefined]);
  }
});

test("markup in a schema is shown as text, in the preview and in hovers", async () => {
  await code.openWithPreview("markup.json");
  await expectText(code.preview, /<img src=x>.*<\/pre><i>slanted<\/i>/s);
  assert.equal(await code.preview.locator("img, i, a").count(), 0);
  await code.showHover("img");
  await expectText(code.hover, /Changed shape:.*<img src=x>.*\[link\]\(command:x\)/);
  assert.equal(await code.hover.locator('img, a[data-href="command:x"]').count(), 0);
});

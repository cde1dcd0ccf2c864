import assert from "node:assert/strict";
import { test } from "node:test";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const { code } = useVsCode();

const copiedName = async (answerPrompt) => (await code.copy("Copy as Responses Function Tool", answerPrompt)).name;

test("the cursor chooses a tool from column 1 on, also one with no parameters", async () => {
  await code.openSchema("tools.json");
  for (const [line, name] of [
    [9, "fetch"],
    [8, "ping"],
    [2, "search"],
  ]) {
    await code.goTo(line);
    await expectText(code.chosen, new RegExp(name));
    assert.equal(await copiedName(), name);
    await expectText(code.page.locator(".statusbar"), new RegExp(`Copied ${name}`));
  }
});

test("Copy and Try an Answer keep to the tool while the list's tab is hidden", async () => {
  await code.openWithPreview("tools.json");
  await code.goTo(13);
  await code.openFile("package.json");
  await code.focusPreview();
  assert.equal(await copiedName(), "fetch");
  await code.run("schema-lsp: Try an Answer");
  await code.preview.locator("textarea:focus").fill('{"address": "here"}');
  await expectText(code.preview, /decode it with fetch.*Valid/s);
});

test("a lens opens its own schema, which stays through a rename", async () => {
  await code.openSchema("tools.yaml");
  await code.lens.nth(1).click();
  await expectText(code.preview, /^fetch.*uri format/s);
  await code.replaceWord("fetch", "download");
  await expectText(code.preview, /^download.*uri format/s);
});

test("a picked tool is kept, and Copy asks once the cursor has gone to another", async () => {
  await code.openWithPreview("tools.json");
  await code.preview.getByLabel("Schema", { exact: true }).selectOption({ label: "fetch" });
  await expectText(code.chosen, /fetch/);
  assert.equal(await copiedName(), "fetch");
  await code.selectWord("ping");
  const pickPing = async () => {
    await expectText(code.picks, /^fetch.*chosen.*ping.*at the cursor/s);
    await expectText(code.preview, /^fetch/);
    await code.picks.getByText("ping", { exact: true }).click();
  };
  assert.equal(await copiedName(pickPing), "ping");
  await code.selectWord("query");
  await code.run("schema-lsp: Choose Schema");
  await code.picks.getByText("Follow the cursor").click();
  await expectText(code.preview, /^search/);
});

test("no other tool takes the place of a picked one that is deleted", async () => {
  await code.openSchema("tools.json");
  await code.chosen.click();
  await code.picks.getByText("ping", { exact: true }).click();
  await code.goTo(8);
  await code.run("Delete Line");
  await expectText(code.chosen, /Choose a schema/);
  assert.equal(await copiedName(() => code.picks.getByText("search", { exact: true }).click()), "search");
});

test("a reload brings back the preview, its tool and the answer, though the list's tab is hidden", async () => {
  await code.openWithPreview("tools.json");
  await code.goTo(13);
  await code.run("schema-lsp: Try an Answer");
  await expectText(code.preview, /^fetch/);
  await code.preview.locator("textarea:focus").fill('{"address": "here"}');
  await expectText(code.preview, /Valid/);
  await code.lines.click();
  await code.openFile("package.json");
  await Promise.all([code.page.waitForEvent("load"), code.run("Developer: Reload Window")]);
  await expectText(code.preview, /^fetch.*Valid.*"here".*Provider schema/s);
  assert.equal(await code.preview.locator("textarea").inputValue(), '{"address": "here"}');
});

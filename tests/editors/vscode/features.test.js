import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import { CodeServer } from "./code-server.js";
import { eventually } from "./eventually.js";
import { expectText, Workbench } from "./workbench.js";

const CLOSED = /"additionalProperties": false/;

describe("VS Code", () => {
  const host = new CodeServer();
  let code;

  before(async () => {
    host.write(".vscode/settings.json", "{}");
    code = await Workbench.open(await host.start());
    await code.openSchema("bare.json");
  });
  beforeEach(() => code.reset());
  after(async () => {
    await code?.browser.close();
    await host.stop();
  });

  async function openWithPreview(name) {
    await code.openSchema(name);
    await code.run("schema-lsp: Open Preview to the Side");
    await expectText(code.preview, /Provider schema/);
  }

  test("a diagnostic is on the right range after an emoji", async () => {
    await code.openSchema("emoji.json");
    await eventually(async () => {
      const [squiggle, key] = [await code.squiggles.boundingBox(), await code.boxOf('"uniqueItems"')];
      const value = await code.boxOf("true");
      assert.ok(Math.abs(squiggle.x - key.left) < 3, "it starts at the key");
      assert.ok(Math.abs(squiggle.x + squiggle.width - value.right) < 3, "it ends with the value");
    });
  });

  test("a quick fix edits the text", async () => {
    await code.openSchema("emoji.json");
    await code.squiggles.waitFor();
    await code.selectWord("uniqueItems");
    await code.page.keyboard.press("ControlOrMeta+.");
    await expectText(code.page.locator(".action-widget .monaco-list-row.focused"), /uniqueItems|description/);
    await code.page.keyboard.press("Enter");
    await expectText(code.lines, /items\s+are\s+unique/);
    await code.squiggles.waitFor({ state: "detached" });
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

  test("hover says who enforces a keyword", async () => {
    await code.openSchema("emoji.json");
    await code.showHover("uniqueItems");
    await expectText(code.hover, /Left to the codec: items are unique/);
  });

  test("the preview changes after an edit, and outlasts a syntax error", async () => {
    await openWithPreview("emoji.json");
    await code.selectWord("string");
    await code.page.keyboard.insertText("integer");
    await expectText(code.preview, /"type": "integer"/);
    await code.page.keyboard.insertText("\\");
    await expectText(code.preview, /"type": "integer".*Showing the last version/s);
    await code.page.keyboard.press("Backspace");
    await code.preview.locator(".errors").waitFor({ state: "hidden" });
  });

  test("selecting a check reveals its keyword", async () => {
    await openWithPreview("emoji.json");
    await code.preview.getByRole("button", { name: "items are unique" }).click();
    await expectText(code.page.locator('[id="status.editor.selection"]'), /Ln 4, .*\(19 selected\)/);
  });

  test("the code lens opens the preview, which follows the active schema", async () => {
    await code.openSchema("tools.yaml");
    await code.lens.first().click();
    await expectText(code.preview, /search.*fetch.*uri format/s);
    await code.openSchema("emoji.json");
    await expectText(code.preview, /emoji\.json.*items are unique/s);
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
      await code.run(`schema-lsp: ${title}`);
      const tags = await eventually(async () => find(JSON.parse(await code.clipboard())).properties.tags);
      assert.deepEqual([tags.type, tags.uniqueItems], ["array", undefined]);
    }
  });

  test("markup in a schema is shown as text, in the preview and in hovers", async () => {
    await openWithPreview("markup.json");
    await expectText(code.preview, /<img src=x>.*<\/pre><i>slanted<\/i>/s);
    assert.equal(await code.preview.locator("img, i, a").count(), 0);
    await code.showHover("img");
    await expectText(code.hover, /Changed shape:.*<img src=x>.*\[link\]\(command:x\)/);
    assert.equal(await code.hover.locator('img, a[data-href="command:x"]').count(), 0);
  });

  test("nothing of ours shows on package.json", async () => {
    const button = code.page.locator('.editor-actions [aria-label^="Open Preview to the Side"]');
    await code.openSchema("emoji.json");
    await button.waitFor();
    await code.openFile("package.json");
    await code.status.waitFor({ state: "hidden" });
    await button.waitFor({ state: "hidden" });
    const commands = await code.search("schema-lsp: ");
    await expectText(commands, /schema-lsp: Restart Server/);
    assert.doesNotMatch((await commands.allInnerTexts()).join(), /schema-lsp: (Open|Copy|Try|Apply)/);
    assert.equal(await code.squiggles.or(code.lens).count(), 0);
  });

  test("settings take effect without a restart", async () => {
    await code.openSchema("emoji.json");
    await expectText(code.lines, /codec/);
    const servers = host.bundledServers();
    host.write(".vscode/settings.json", '{"schema-lsp.profile": "openai-fine-tuned", "schema-lsp.hints": false}');
    await expectText(code.status, /openai-fine-tuned/);
    await expectText(code.lines, /^(?!.*codec).*uniqueItems/s);
    assert.deepEqual(host.bundledServers(), servers);
  });

  test("a missing binary gets a message that says what to do", async () => {
    await code.openSchema("emoji.json");
    host.write(".vscode/settings.json", JSON.stringify({ "schema-lsp.path": `${host.home}/missing` }));
    await expectText(code.page.locator(".notification-list-item"), /Cannot run the server.*schema-lsp\.path/);
    await code.status.waitFor({ state: "hidden" });
    host.write(".vscode/settings.json", "{}");
    await code.status.waitFor();
  });

  test("Restart Server replaces the process, and Show Log names it", async () => {
    await code.openSchema("emoji.json");
    const [old] = host.bundledServers();
    await code.run("schema-lsp: Restart Server");
    await eventually(() => {
      const servers = host.bundledServers();
      assert.ok(servers.length === 1 && servers[0] !== old);
    });
    await code.squiggles.waitFor();
    await code.run("schema-lsp: Show Log");
    await expectText(code.page.locator(".output-view .view-lines"), /Running schema-lsp \d/);
  });

  test("no process is left after the window closes", async () => {
    assert.equal(host.bundledServers().length, 1);
    await code.page.goto("about:blank");
    await eventually(() => assert.deepEqual(host.bundledServers(), []));
  });
});

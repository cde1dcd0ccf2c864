import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { eventually } from "./eventually.js";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

/** Longer than the extension waits for VS Code's own report. */
const HEAD_START_MS = 1500;

const { host, code } = useVsCode((host) => host.write(".vscode/settings.json", "{}"));

test("a diagnostic is on the right range after an emoji", async () => {
  await code.openSchema("emoji.json");
  await eventually(async () => {
    const [squiggle, key] = [await code.squiggles.boundingBox(), await code.boxOf('"uniqueItems"')];
    const value = await code.boxOf("true");
    assert.ok(Math.abs(squiggle.x - key.left) < 3, "it starts at the key");
    assert.ok(Math.abs(squiggle.x + squiggle.width - value.right) < 3, "it ends with the value");
  });
});

test("hover says who enforces a keyword", async () => {
  await code.openSchema("emoji.json");
  await code.showHover("uniqueItems");
  await expectText(code.hover, /Left to the codec: items are unique/);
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
  assert.doesNotMatch((await commands.allInnerTexts()).join(), /schema-lsp: (Open|Choose|Copy|Try|Apply|Generate)/);
  assert.equal(await code.squiggles.or(code.lens).count(), 0);
});

test("a slip in the root's type is reported, and the other findings stay", async () => {
  await code.openSchema("bare.json");
  const problems = await code.problems();
  await code.replaceWord("object", "Object");
  await expectText(problems, /`"?Object"?`/);
  await code.replaceWord("Object", "objet");
  await expectText(problems, /objet/);
  await code.status.waitFor();
  await code.openSchema("emoji.json");
  await code.replaceWord("object", "objct");
  await expectText(problems, /^(?=.*objct).*uniqueItems/s);
});

test("a syntax error or a comment that VS Code reports is not shown twice", async () => {
  await code.openSchema("emoji.json");
  const problems = await code.problems();
  await code.goTo(2);
  await code.page.keyboard.insertText("/* note */");
  await expectText(problems, /Comments are not permitted/);
  await setTimeout(HEAD_START_MS);
  await expectText(problems, /^(?!.*nonstandard-json).*Comments are not permitted/s);
  await code.page.keyboard.insertText('"title": "t"');
  await expectText(problems, /Expected comma/);
  await setTimeout(HEAD_START_MS);
  await expectText(problems, /^(?!.*syntax-error).*Expected comma/s);
  await code.reset();
  await code.openSchema("emoji.json");
  await code.goTo(8);
  await code.run("Delete Line");
  await expectText(problems, /closing brace/);
  await setTimeout(HEAD_START_MS);
  await expectText(problems, /^(?!.*syntax-error).*closing brace/s);
});

test("a syntax error that VS Code does not report is shown", async () => {
  await code.openSchema("tools.yaml");
  const problems = await code.problems();
  await code.replaceWord("search", '"a" b');
  await expectText(problems, /syntax-error/);
  await code.reset();

  await code.openSchema("batch.jsonl");
  await code.replaceWord("true", "tru");
  await expectText(problems, /batch\.jsonl.*syntax-error/s);
  await code.reset();

  host.write(".vscode/settings.json", '{"json.validate.enable": false}');
  await code.openSchema("emoji.json");
  await code.replaceWord("true", "tru");
  await expectText(problems, /emoji\.json.*syntax-error/s);
});

test("Find References crosses into a closed file", async () => {
  await code.openFile("address.json");
  await code.selectWord("Address");
  await code.run("References: Find All References");
  await expectText(code.page.locator(".sidebar .monaco-list-row"), /order\.json/);
});

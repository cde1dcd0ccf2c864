import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./eventually.js";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const MODELS = `from pydantic import BaseModel, Field


class Person(BaseModel):
    name: str = Field(description=input())
`;
const SENDER = `from openai import OpenAI
from models import Person

OpenAI().responses.parse(model="gpt-5", input="", text_format=Person)
`;

const { host, code } = useVsCode((host) => {
  host.write("models.py", MODELS);
  host.write("sender.py", SENDER);
});

test("Python: findings come and go as you type, with a hover", async () => {
  await code.openSchema("invoice.py");
  await code.squiggles.first().waitFor();
  await code.showHover("totals");
  await expectText(code.hover, /free-form keys.*Refused by the provider/s);
  await code.replaceWord("dict", "str  # ");
  await code.squiggles.first().waitFor({ state: "detached" });
});

test("Python: a lens opens its site's preview, which names the SDK; Copy and Try an Answer use it", async () => {
  await code.openSchema("invoice.py");
  await code.lens.nth(1).click();
  await expectText(code.preview, /^Receipt.*OpenAI SDK.*chat\.completions\.parse.*, strict.*invoice\.py:19.*"shop"/s);
  assert.deepEqual((await code.copy("Copy Provider Schema")).required, ["shop"]);
  await code.run("schema-lsp: Try an Answer");
  await code.preview.locator("textarea:focus").fill('{"shop": 7}');
  await expectText(code.preview.locator(".outcome"), /Invalid.*shop.*invoice\.py:11/s);
  await code.replaceWord("shop", "store");
  await expectText(code.preview, /"store"/);
  await code.page.keyboard.insertText("(");
  await expectText(code.preview, /^Receipt.*"store".*Showing the last version/s);
});

test("Python: a model that a closed file sends is checked, and the preview says what was not read", async () => {
  await code.openWithPreview("models.py");
  await expectText(code.preview, /^Person.*sender\.py:4.*Not read.*models\.py:5/s);
  await code.replaceWord("str", "set[int]");
  await code.squiggles.first().waitFor();
});

test("TypeScript: a finding stands beside the language's own, a save leaves it, and a quick fix mends it", async () => {
  await code.openWithPreview("ticket.ts");
  await expectText(code.preview, /OpenAI SDK.*, strict.*does not make the changes/s);
  const problems = await code.problems();
  await expectText(problems, /^(?=.*Cannot find module).*optional-property/s);
  await code.replaceWord("title", "subject");
  await code.run("File: Save");
  await eventually(() => assert.match(host.read("ticket.ts"), /subject.*\.optional\(\)/s));
  await code.showQuickFixes("assignee", /nullable/);
  await code.page.keyboard.press("Enter");
  await expectText(code.lines, /z\.string\(\)\.nullable\(\)/);
  await expectText(problems, /^(?!.*optional-property).*Cannot find module/s);
});

test("code with no schema shows nothing", async () => {
  await code.openSchema("invoice.py");
  await code.openFile("plain.py");
  await code.status.waitFor({ state: "hidden" });
  await eventually(async () => assert.equal(await code.squiggles.or(code.lens).count(), 0));
});

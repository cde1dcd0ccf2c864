import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { eventually } from "./eventually.js";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const CONFIG = '[generate]\n"order.json" = "order.openai.json"\n';

const { host, code } = useVsCode((host) => {
  host.write("schema-lsp.toml", CONFIG);
  execFileSync(process.env.SCHEMA_LSP_BINARY, ["--check", "--fix", "order.json"], {
    cwd: host.workspace,
    stdio: "ignore",
  });
});

test("an edit to a part shows that the provider file is stale, and the command saves and renews", async () => {
  await code.openFile("address.json");
  const problems = await code.problems();
  await code.replaceWord("string", "integer");
  await expectText(problems, /order\.openai\.json.*stale-generated/s);
  assert.doesNotMatch((await problems.allInnerTexts()).join(), /schema-lsp\s--/);
  await code.run("schema-lsp: Generate Provider Files");
  await expectText(code.dialog, /Unsaved: address\.json/);
  await code.dialog.getByRole("button", { name: "Save and Generate" }).click();
  await eventually(() => assert.match(host.read("order.openai.json"), /integer/));
  await expectText(problems, /^(?!.*stale-generated)/s);
});

test("generating does not write under an unsaved schema-lsp.toml", async () => {
  await code.openFile("schema-lsp.toml");
  await code.goTo(1);
  await code.page.keyboard.insertText("# Unsaved\n");
  await code.openSchema("emoji.json");
  await code.run("schema-lsp: Generate Provider Files");
  await expectText(code.dialog, /^(?!.*Without Saving).*Unsaved: schema-lsp\.toml/s);
  await code.dialog.getByRole("button", { name: "Cancel" }).click();
  await code.run("schema-lsp: Generate Provider Files");
  await code.dialog.waitFor();
  assert.equal(host.read("schema-lsp.toml"), CONFIG);
  await code.dialog.getByRole("button", { name: "Save and Generate" }).click();
  await eventually(() => assert.match(host.read("schema-lsp.toml"), /# Unsaved.*emoji\.openai\.json/s));
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const { host, code } = useVsCode((host) => {
  const settings = { "schema-lsp.path": `${host.home}/missing`, "schema-lsp.profile": "openai-fine-tuned" };
  host.write(".vscode/settings.json", JSON.stringify(settings));
  return { trusted: false };
});

test("an untrusted workspace does not choose the binary", async () => {
  await code.openSchema("emoji.json");
  await expectText(code.page.locator(".statusbar"), /Restricted Mode.*openai-fine-tuned/s);
  assert.equal(host.bundledServers().length, 1);
});

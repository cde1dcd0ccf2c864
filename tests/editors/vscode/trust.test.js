import assert from "node:assert/strict";
import { test } from "node:test";
import { CodeServer } from "./code-server.js";
import { expectText, Workbench } from "./workbench.js";

test("an untrusted workspace does not choose the binary", async (context) => {
  const host = new CodeServer();
  let code;
  context.after(async () => {
    await code?.browser.close();
    await host.stop();
  });
  const settings = { "schema-lsp.path": `${host.home}/missing`, "schema-lsp.profile": "openai-fine-tuned" };
  host.write(".vscode/settings.json", JSON.stringify(settings));
  code = await Workbench.open(await host.start({ trusted: false }));
  await code.openSchema("emoji.json");
  await expectText(code.page.locator(".statusbar"), /Restricted Mode.*openai-fine-tuned/s);
  assert.equal(host.bundledServers().length, 1);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const FINE_TUNED = '{"schema-lsp.profile": "openai-fine-tuned"}';
const folders = (...paths) => JSON.stringify({ folders: paths.map((path) => ({ path })) });

const { host, code } = useVsCode((host) => {
  for (const [folder, settings] of Object.entries({ plain: "{}", tuned: FINE_TUNED, later: FINE_TUNED })) {
    host.write(`${folder}/${folder}.json`, host.read("emoji.json"));
    host.write(`${folder}/.vscode/settings.json`, settings);
  }
  host.write("all.code-workspace", folders("plain", "tuned"));
  return { workspaceFile: "all.code-workspace" };
});

test("each folder gets its own settings, also one that is added later", async () => {
  await code.openSchema("tuned.json");
  await expectText(code.status, /openai-fine-tuned/);
  await code.openSchema("plain.json");
  await expectText(code.status, /openai$/);
  host.write("all.code-workspace", folders("plain", "tuned", "later"));
  await code.openSchema("later.json");
  await expectText(code.status, /openai-fine-tuned/);
});

test("settings take effect without a restart", async () => {
  await code.openSchema("plain.json");
  await expectText(code.lines, /codec/);
  const servers = host.bundledServers();
  host.write("plain/.vscode/settings.json", '{"schema-lsp.profile": "openai-fine-tuned", "schema-lsp.hints": false}');
  await expectText(code.status, /openai-fine-tuned/);
  await expectText(code.lines, /^(?!.*codec).*uniqueItems/s);
  assert.deepEqual(host.bundledServers(), servers);
});

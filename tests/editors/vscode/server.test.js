import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "./eventually.js";
import { useVsCode } from "./fixture.js";
import { expectText } from "./workbench.js";

const { host, code } = useVsCode((host) => host.write(".vscode/settings.json", "{}"));

function usePath(path) {
  host.write(".vscode/settings.json", JSON.stringify({ "schema-lsp.path": path }));
}

function script(name, body) {
  host.write(`../${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return `${host.home}/${name}`;
}

/** A program that passes for the server until it is started. */
const impostor = (name, body) => script(name, `[ "$1" = --version ] && echo schema-lsp 0.0.0 && exit\n${body}`);

async function expectFailure(reason) {
  await expectText(code.status, /not running.*schema-lsp\.path/);
  await expectText(code.preview.locator(".failure"), new RegExp(`not running.*${reason}.*schema-lsp\\.path`, "s"));
}

async function expectRecovery() {
  await expectText(code.status, /schema-lsp: openai/);
  await code.preview.locator(".failure").waitFor({ state: "hidden" });
  await code.squiggles.first().waitFor();
}

test("with a path to the wrong program, the status item and the preview say so and name the setting", async () => {
  await code.openWithPreview("emoji.json");
  usePath(`${host.home}/[missing](command:x)`);
  await expectFailure("was not found");
  await expectText(code.notifications, /missing.*was not found.*schema-lsp\.path/);
  assert.equal(await code.notifications.locator('a[href^="command:"]').count(), 0);
  usePath(script("other", "echo other 1.0"));
  await expectFailure("is not schema-lsp");
  usePath(impostor("quits", "exit 1"));
  await expectFailure("did not start");
  usePath(impostor("hangs", "exec sleep 600"));
  await expectFailure("does not answer");
  usePath("");
  await expectRecovery();
});

test("a server that dies is started again, and one that keeps dying is reported", async () => {
  await code.openWithPreview("emoji.json");
  for (const [from, to] of [
    ["string", "integer"],
    ["integer", "boolean"],
    ["boolean", "number"],
  ]) {
    // The preview changes only once a server is at work.
    await code.replaceWord(from, to);
    await expectText(code.preview, new RegExp(`"type": "${to}"`));
    process.kill(Number(host.bundledServers()[0]), "SIGKILL");
  }
  await expectFailure("stopped");
  await code.preview.getByRole("button", { name: "Restart Server" }).click();
  await expectRecovery();
});

test("Restart Server replaces the process, and Show Log names it", async () => {
  await code.openSchema("emoji.json");
  const [old] = host.bundledServers();
  await code.run("schema-lsp: Restart Server");
  await eventually(() => {
    const servers = host.bundledServers();
    assert.ok(servers.length === 1 && servers[0] !== old);
  });
  await code.squiggles.first().waitFor();
  await code.run("schema-lsp: Show Log");
  await expectText(code.page.locator(".output-view .view-lines"), /Running schema-lsp \d/);
});

test("no process is left after the window closes", async () => {
  assert.equal(host.bundledServers().length, 1);
  await code.page.goto("about:blank");
  await eventually(() => assert.deepEqual(host.bundledServers(), []));
});

// The package as it is installed: from CommonJS, from ESM, and as a command.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import * as required from "schema-lsp";

const command = "node_modules/.bin/schema-lsp";
const schema = { type: "object", properties: { a: { type: "string" } } };

it("works from CommonJS", () => {
  assert.deepEqual(new required.Codec(schema).decode('{"a":null}'), {});
});

it("has the same exports for import and require, with no loader", () => {
  const program = `
    import assert from "node:assert/strict";
    import { createRequire } from "node:module";
    import * as imported from "schema-lsp";
    const required = createRequire(import.meta.url)("schema-lsp");
    assert.ok(required.CodecError);
    for (const name of Object.keys(required)) assert.equal(imported[name], required[name], name);`;
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", program], {
    encoding: "utf8",
  });
  assert.deepEqual([status, stderr], [0, ""]);
});

it("provides the command, with its streams and its exit status", () => {
  const input = JSON.stringify(schema);
  const converted = spawnSync(command, ["convert", "-"], { input, encoding: "utf8" });
  assert.deepEqual(JSON.parse(converted.stdout), new required.Codec(schema).schema);
  assert.equal(spawnSync(command, ["--check", "-"], { input }).status, 1);
  assert.equal(spawnSync(command, ["--check", "-"], { input: converted.stdout }).status, 0);
});

it("has the command's version", () => {
  const { version } = JSON.parse(readFileSync(require.resolve("schema-lsp/package.json"), "utf8")) as {
    version: string;
  };
  assert.equal(spawnSync(command, ["--version"], { encoding: "utf8" }).stdout.trim(), `schema-lsp ${version}`);
});

it("stops the language server when the command is stopped", async () => {
  const server = spawn(command);
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } });
  server.stdin.write(`Content-Length: ${String(request.length)}\r\n\r\n${request}`);
  await once(server.stdout, "data");
  server.kill();
  // The streams close only when the binary has ended too.
  assert.deepEqual(await once(server, "close"), [143, null]);
});

// Runs each `console` block of docs/node.md that starts a program, with the programs as the page has them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { it } from "node:test";

const page = readFileSync("node.md", "utf8");
const programs = [...page.matchAll(/^```ts title="(.+)"\n([^]*?)^```/gm)];
const runs = [...page.matchAll(/^```console\n\$ npx tsx (.+)\n([^]*?)^```/gm)];
for (const [, name, program] of programs) writeFileSync(name, program);

it("runs or imports every example", () => {
  assert.equal(programs.length, page.match(/^```ts/gm)?.length);
  for (const [, name] of programs) {
    assert.ok(page.includes(`$ npx tsx ${name}\n`) || page.includes(`"./${name.replace(/ts$/, "js")}"`), name);
  }
});

for (const [, name, expected] of runs) {
  it(name, () => {
    const options = ["--import", "tsx", "--import", "./manual-mock.ts", name];
    const env = { PATH: process.env.PATH, OPENAI_API_KEY: "mock" };
    assert.equal(execFileSync(process.execPath, options, { env, encoding: "utf8" }), expected);
  });
}

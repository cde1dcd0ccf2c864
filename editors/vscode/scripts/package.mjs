// Builds schema-lsp-TARGET-VERSION.vsix with the server inside. Options: --target TARGET, --out FILE.

import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

const host = `${process.platform}-${process.arch}`;
const options = { target: { type: "string", default: host }, out: { type: "string" } };
const { target, out } = parseArgs({ options }).values;
const name = target.startsWith("win32") ? "schema-lsp.exe" : "schema-lsp";

function buildServer() {
  if (target !== host) {
    process.stderr.write(`This machine builds for ${host}. Set SCHEMA_LSP_BINARY to a server built for ${target}.\n`);
    process.exit(2);
  }
  execFileSync("cargo", ["build", "--release", "--locked"], { cwd: "../..", stdio: "inherit" });
  return resolve("../..", process.env.CARGO_TARGET_DIR ?? "target", "release", name);
}

// npm moves to the package's folder, and keeps the caller's in INIT_CWD.
const given = process.env.SCHEMA_LSP_BINARY;
const server = given ? resolve(process.env.INIT_CWD ?? ".", given) : buildServer();

rmSync("bin", { recursive: true, force: true });
mkdirSync("bin");
copyFileSync(server, `bin/${name}`);
chmodSync(`bin/${name}`, 0o755);
copyFileSync("../../LICENSE", "LICENSE");
await createVSIX({ target, packagePath: out, dependencies: false, allowMissingRepository: true });

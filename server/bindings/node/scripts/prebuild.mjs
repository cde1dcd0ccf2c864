// Builds the addon and the command for this machine, and puts them where the package looks for them.
// SCHEMA_LSP_PROFILE names a Cargo profile other than `release`, and SCHEMA_LSP_BINARY a command that is already built.

import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL("..", import.meta.url));
const root = resolve(here, "../../..");
const profile = process.env.SCHEMA_LSP_PROFILE ?? "release";
const target = resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target"));
const command = process.platform === "win32" ? "schema-lsp.exe" : "schema-lsp";

function libraryName() {
  if (process.platform === "win32") return "schema_lsp_node.dll";
  return process.platform === "darwin" ? "libschema_lsp_node.dylib" : "libschema_lsp_node.so";
}

/**
 * @param {string} crate its folder
 * @param {string} product the name of the file that it makes
 */
function build(crate, product) {
  const options = ["--locked", "--profile", profile, "--target-dir", target];
  execFileSync("cargo", ["build", ...options], { cwd: crate, stdio: "inherit" });
  return join(target, profile === "dev" ? "debug" : profile, product);
}

const addon = build(here, libraryName());
const binary = process.env.SCHEMA_LSP_BINARY ?? build(join(root, "server"), command);

const folder = join(here, "prebuilt", `${process.platform}-${process.arch}`);
// Writing over a library that a process has loaded would crash that process.
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
copyFileSync(addon, join(folder, "schema-lsp.node"));
copyFileSync(binary, join(folder, command));
chmodSync(join(folder, command), 0o755);
copyFileSync(join(root, "LICENSE"), join(here, "LICENSE"));

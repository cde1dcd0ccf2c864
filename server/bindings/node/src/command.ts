#!/usr/bin/env node
// Runs the packed binary with this process's arguments and streams, and ends as it does.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { prebuilt } from "./prebuilt.js";

function giveUp(error: unknown): never {
  console.error(`schema-lsp: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(2);
}

try {
  const binary = prebuilt(process.platform === "win32" ? "schema-lsp.exe" : "schema-lsp");
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  // An editor that stops its server signals only this process.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", giveUp);
  child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
} catch (error) {
  giveUp(error);
}

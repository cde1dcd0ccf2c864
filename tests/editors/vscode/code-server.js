// A private VS Code on loopback, with the packaged extension installed and its network features off.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { eventually } from "./eventually.js";

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "js/ts.tsserver.automaticTypeAcquisition.enabled": false,
  "workbench.enableExperiments": false,
  "chat.disableAIFeatures": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "editor.wordWrap": "on",
  "editor.codeActionsOnSave": { "source.fixAll": "explicit" },
};

export class CodeServer {
  home = realpathSync(mkdtempSync(join(tmpdir(), "editor-test-")));
  workspace = join(this.home, "workspace");
  #process;

  constructor() {
    cpSync(new URL("../workspace", import.meta.url), this.workspace, { recursive: true });
  }

  /** Gives the address of the workspace, or of a `.code-workspace` file in it. */
  async start({ trusted = true, settings = {}, workspaceFile } = {}) {
    const { CODE_SERVER, VSIX } = process.env;
    const node = join(CODE_SERVER, "bin/node");
    const entry = join(CODE_SERVER, "share/code-server/out/node/entry.js");
    const own = [entry, `--user-data-dir=${this.home}/data`, `--extensions-dir=${this.home}/extensions`];
    const folders = ["CONFIG", "DATA", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, join(this.home, kind)]);
    const env = { PATH: process.env.PATH, HOME: this.home, EXTENSIONS_GALLERY: "{}", ...Object.fromEntries(folders) };
    this.write("../data/User/settings.json", JSON.stringify({ ...SETTINGS, ...settings }));
    execFileSync(node, [...own, "--install-extension", VSIX], { env });

    const off = ["telemetry", "update-check", "proxy", ...(trusted ? ["workspace-trust"] : [])];
    const serve = ["--bind-addr=127.0.0.1:0", "--auth=none", ...off.map((feature) => `--disable-${feature}`)];
    this.#process = spawn(node, [...own, ...serve], { env, stdio: ["ignore", "pipe", "ignore"] });
    let log = "";
    this.#process.stdout.on("data", (chunk) => (log += chunk));
    const address = await eventually(() => log.match(/listening on (http:\S+)/)[1]);
    if (workspaceFile) return `${address}?workspace=${encodeURIComponent(join(this.workspace, workspaceFile))}`;
    return `${address}?folder=${encodeURIComponent(this.workspace)}`;
  }

  read(name) {
    return readFileSync(join(this.workspace, name), "utf8");
  }

  write(name, text, options) {
    const path = join(this.workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, options);
  }

  /** The ids of the processes that run the binary which came in the .vsix. */
  bundledServers() {
    const { stdout, error } = spawnSync("pgrep", ["-f", `^${this.home}/extensions/.*/bin/schema-lsp --stdio`]);
    if (error) throw error;
    return String(stdout).split("\n").filter(Boolean);
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, "exit");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}

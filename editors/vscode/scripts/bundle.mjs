import { build } from "esbuild";

const shared = { bundle: true, minify: true, outdir: "dist", logLevel: "warning" };

await build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"] });
await build({ ...shared, entryPoints: ["webview/preview.ts", "webview/preview.css"], target: "es2022" });

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, outdir: "dist", logLevel: "warning" };
const forNode = { platform: "node", target: "node20", external: ["vscode"], metafile: true };

const { metafile } = await build({ ...shared, ...forNode, entryPoints: ["src/extension.ts"] });
await build({ ...shared, entryPoints: ["webview/preview.ts", "webview/preview.css"], target: "es2022" });

// The bundled packages' licences ask for their notices to go with them.
const packageOf = (file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [];
const notice = (folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
};
const packages = new Set(Object.keys(metafile.inputs).flatMap(packageOf));
writeFileSync("dist/third-party-notices.txt", [...packages].map(notice).join("\n\n"));

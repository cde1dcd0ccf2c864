import { existsSync } from "node:fs";
import { join } from "node:path";

/** The path of a file that was built for this machine. */
export function prebuilt(name: string): string {
  const platform = `${process.platform}-${process.arch}`;
  const path = join(__dirname, "..", "prebuilt", platform, name);
  if (existsSync(path)) return path;
  throw new Error(
    `This copy of schema-lsp has no build for ${platform}: ${path} is missing. ` +
      "If you use a bundler, mark schema-lsp as external.",
  );
}

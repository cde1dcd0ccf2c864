import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(javascript.configs.recommended, typescript.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  // tsc checks names, and knows Node's globals.
  rules: { "no-undef": "off" },
});

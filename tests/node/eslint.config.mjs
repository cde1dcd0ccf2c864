import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const project = ["../../server/bindings/node/tsconfig.json", "tsconfig.lint.json"];
const registrations = { from: "package", package: "node:test", name: ["describe", "it"] };

export default defineConfig(javascript.configs.recommended, typescript.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { project, tsconfigRootDir: import.meta.dirname } },
  rules: {
    // tsc checks names, and knows Node's globals.
    "no-undef": "off",
    "@typescript-eslint/no-floating-promises": ["error", { allowForKnownSafeCalls: [registrations] }],
  },
});

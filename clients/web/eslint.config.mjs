// For the SDK, the viewer, and their tests.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
    { ignores: ["**/dist"] },
    js.configs.recommended,
    ...typescript.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
    { files: ["**/*.ts"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
    { files: ["**/*.{js,mjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

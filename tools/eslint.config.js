import js from "@eslint/js";
import globals from "globals";

const page = "internal/adapter/dashboard/web/**/*.js";

export default [
  { ignores: ["dist/"] },
  js.configs.recommended,
  { ignores: [page], languageOptions: { globals: globals.node } },
  { files: [page], languageOptions: { globals: globals.browser } },
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
];

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, Plotly: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", { property: "innerHTML", message: "A visitor's text must stay text." }],
    },
  },
];

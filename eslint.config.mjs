// For the scripts that the build and the benchmarks run under Node.
const rules = ["no-undef", "no-unused-vars", "no-unreachable", "no-shadow", "no-var", "prefer-const", "eqeqeq"];

export default [
    {
        languageOptions: { globals: { console: "readonly", process: "readonly", WebAssembly: "readonly" } },
        rules: Object.fromEntries(rules.map((rule) => [rule, "error"])),
    },
];

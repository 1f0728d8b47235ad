// Bundles the viewer into a folder, beside served_files.c, which builds those files into the program.
// usage: node bundle.mjs FOLDER [kerf_predict.wasm]
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
};

const here = dirname(fileURLToPath(import.meta.url));
const [folder, wasm] = process.argv.slice(2).map((path) => resolve(path));
const files = [];

const source = (name) => readFileSync(join(here, "src", name), "utf8");
const hashOf = (content) => createHash("sha256").update(content).digest("hex").slice(0, 16);

/** Its name gets a hash of its content, so that browsers may keep it. */
function addLasting(name, content) {
    files.push({ name: name.replace(".", `-${hashOf(content)}.`), content, lasting: true });
    return files.at(-1).name;
}

async function bundle(entry, options) {
    const { outputFiles, metafile } = await build({
        absWorkingDir: here,
        entryPoints: [join("src", entry)],
        bundle: true,
        minify: true,
        format: "esm",
        target: ["es2022", "safari16"],
        metafile: true,
        write: false,
        ...options,
    });
    return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

function wasiNotice() {
    const debians = "/usr/share/doc/wasi-libc/copyright";
    return existsSync(debians)
        ? readFileSync(debians, "utf8")
        : "Under the MIT, BSD and CC0 licences: https://github.com/WebAssembly/wasi-libc/blob/main/LICENSE\n";
}

/** Of every package that has gone into the script. */
function licences(inputs) {
    const packages = new Set(inputs.flatMap((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
    const notices = [...packages].sort().map((path) => {
        const root = resolve(here, path);
        const { name, version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
        const licence = readdirSync(root).find((file) => /^licen[cs]e/i.test(file));
        return `${name} ${version}\n\n${readFileSync(join(root, licence), "utf8")}`;
    });
    if (wasm) notices.push(`wasi-libc, of which predict.wasm holds parts\n\n${wasiNotice()}`);
    return [`Kerf\n\n${readFileSync(join(here, "../../../LICENSE"), "utf8")}`, ...notices].join(
        `\n${"-".repeat(80)}\n\n`,
    );
}

/** The assembler takes a megabyte in at once, where the compiler would parse each byte. */
function embed(symbol, name, content) {
    const path = join(folder, name);
    writeFileSync(path, content);
    const assembly = `.pushsection .rodata\n${symbol}: .incbin ${JSON.stringify(path)}\n.popsection`;
    return {
        definition: `/* ${hashOf(content)} */\n__asm__(${JSON.stringify(assembly)});\nextern const unsigned char ${symbol}[] __attribute__((visibility("hidden")));\n`,
        value: `{${symbol}, ${Buffer.byteLength(content)}}`,
    };
}

function writeTable() {
    let definitions = "";
    const rows = files.map(({ name, content, lasting = false }, index) => {
        const plain = embed(`kerf_plain_${index}`, name, content);
        const gzip = embed(`kerf_gzip_${index}`, `${name}.gz`, gzipSync(content, { level: 9 }));
        definitions += plain.definition + gzip.definition;
        const path = name === "index.html" ? "/" : `/${name}`;
        return `    {"${path}", "${TYPES[extname(name)]}", ${plain.value}, ${gzip.value}, ${lasting}},\n`;
    });
    const table = `const kerf_served_file kerf_served_files[] = {\n${rows.join("")}    {0}};\n`;
    writeFileSync(join(folder, "served_files.c"), `#include "http/files.h"\n\n${definitions}\n${table}`);
}

const wasmName = wasm ? addLasting("predict.wasm", readFileSync(wasm)) : "";
const script = await bundle("main.ts", {
    define: { PREDICT_WASM: JSON.stringify(wasmName) },
    banner: { js: "// Holds three.js and other libraries, whose licences are in licenses.txt." },
});
const page = source("page/index.html")
    .replace("main.ts", addLasting("viewer.js", script.text))
    .replace("style.css", addLasting("viewer.css", (await bundle("page/style.css")).text))
    .replaceAll("icon.svg", addLasting("icon.svg", source("page/icon.svg")))
    .replaceAll("symbols.svg", addLasting("symbols.svg", source("page/symbols.svg")));
files.push({ name: "index.html", content: page }, { name: "licenses.txt", content: licences(script.inputs) });

mkdirSync(folder, { recursive: true });
for (const name of readdirSync(folder)) rmSync(join(folder, name));
writeTable();

// The package as its users get it: packed, and installed outside the checkout. The code comes from the manual.
import { build } from "esbuild";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratch, serve } from "./support.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const manual = readFileSync(join(root, "../../docs/typescript.md"), "utf8");
const blocks = (language) =>
    [...manual.matchAll(new RegExp("^```" + language + "\n(.*?)^```", "gms"))].map((match) => match[1]);

const typos = `import { connect } from "@kerf/client";
const client = await connect();
const state = await client.request({ type: "get_state" });
await client.request({ type: "impulse", target: state.bodies[0].id, impulse: client.frame().bodies[0].position });
// @ts-expect-error
await client.request({ type: "cut", point: [0, 0, 0], nromal: [1, 0, 0] });
// @ts-expect-error
await client.request({ type: "spawn", body: { shape: { type: "sphere", size: [1, 1, 1] } } });
// @ts-expect-error
client.on("event", (event) => event.event === "hit" && event.pieces);
`;

const walk = `import { connect } from "@kerf/client";
const client = await connect("ws://" + process.argv[2]);
const shape = { type: "capsule", radius: 0.3, height: 1.8 };
const { id } = await client.request({ type: "spawn", body: { shape, position: [0, 50, 0], character: {} } });
const predictor = await client.predict({ target: id });
while (!predictor.state) await client.next("snapshot");
predictor.step({ velocity: [1, 0, 0] });
console.log(predictor.state.position[0]);
await client.close();
`;

test("the installed package", async (t) => {
    const game = scratch(t);
    const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: game })).stdout;
    const write = (name, text) => (writeFileSync(join(game, name), text), name);

    // Its dependencies are packed from those that are here, so that no registry is asked.
    const npm = ["--ignore-scripts", "--offline", "--no-audit", "--no-update-notifier", "--cache", join(game, "cache")];
    const tarballs = [(await run("npm", "pack", root, ...npm)).trim()];
    for (const name of Object.keys(JSON.parse(readFileSync(join(root, "package.json"))).dependencies)) {
        const folder = join(root, "node_modules", name);
        tarballs.push(`${basename(name)}.tgz`);
        await run("tar", "-czf", tarballs.at(-1), "-C", dirname(folder), basename(folder));
    }
    write("package.json", '{ "private": true, "type": "module" }');
    await run("npm", "install", ...tarballs.map((name) => `./${name}`), ...npm);
    const { address } = await serve(t, "demo");

    await t.test("runs the manual's ten lines, which connect and cut", async () => {
        const [example] = blocks("js");
        assert.ok(example.trim().split("\n").length <= 10);
        assert.match(
            await run(process.execPath, write("cut.mjs", example), address),
            /^(piece \d+ has [1-9]\d+ triangles\n){2,}$/,
        );
    });

    await t.test("finds its wasm, and predicts", async () => {
        assert.ok(Number(await run(process.execPath, write("walk.mjs", walk), address)) > 0);
    });

    await t.test("has types that take the manual's code, and refuse typos", async () => {
        const files = [...blocks("ts"), typos].map((text, i) => write(`use${i}.ts`, text));
        const options =
            "--noEmit --strict --skipDefaultLibCheck --target es2022 --module nodenext --lib es2022,dom".split(" ");
        assert.equal(
            await run(process.execPath, join(root, "node_modules/typescript/bin/tsc"), ...options, ...files),
            "",
        );
    });

    await t.test("bundles for a browser, with nothing of Node's", async () => {
        const entryPoints = [write("page.js", 'export * from "@kerf/client";')];
        const { metafile } = await build({
            absWorkingDir: game,
            entryPoints,
            bundle: true,
            format: "esm",
            write: false,
            metafile: true,
        });
        const inputs = Object.keys(metafile.inputs);
        assert.ok(inputs.includes("node_modules/@kerf/client/dist/browser.js"));
        assert.ok(!inputs.some((name) => name.startsWith("node_modules/ws/")));
    });
});

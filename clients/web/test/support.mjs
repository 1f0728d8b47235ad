// What the tests share: a real server, a mock one, and assertions about vectors.
import { decode, encode } from "@msgpack/msgpack";
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect } from "../dist/node.js";

export const program = process.env.KERF_PROGRAM ?? fileURLToPath(new URL("../../../build/kerf", import.meta.url));
export const ground = {
    name: "ground",
    motion: "static",
    shape: { type: "box", size: [100, 1, 100] },
    position: [0, -0.5, 0],
};
/** So that a loaded machine causes no drops of its own. */
export const patient = { connectTimeout: 120, silenceTimeout: 120, reconnectTimeout: 120 };

export function scratch(t) {
    const folder = mkdtempSync(join(tmpdir(), "kerf-web-"));
    t.after(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
}

export function sceneFile(t, scene) {
    const file = join(scratch(t), "scene.json");
    writeFileSync(file, JSON.stringify(scene));
    return file;
}

export function kerf(args, env = {}) {
    return execFileSync(program, args, { env, encoding: "utf8" }).trim();
}

/** The scene is an object, a built-in one's name or a file's. The server ends with the test. */
export async function serve(t, scene, flags = [], env = {}) {
    const file = typeof scene === "string" ? scene : sceneFile(t, scene);
    const child = spawn(program, ["serve", file, "--port", "0", "--log-level", "error", ...flags], {
        env: { KERF_IDLE_TIMEOUT: "600", ...env }, // a tab is silent while it compiles shaders
        stdio: ["ignore", "pipe", "inherit"],
    });
    const exit = once(child, "exit");
    const stop = () => (child.kill("SIGKILL"), exit);
    const drain = () => (child.kill("SIGTERM"), exit);
    t.after(stop);
    process.once("exit", stop).setMaxListeners(Infinity); // for a test that crashes
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const line = (await lines.next()).value;
    assert.match(String(line), /^listening on /);
    return { address: line.split(" ")[2], link: (await lines.next()).value.split(" ").at(-1), stop, drain };
}

/** Nodes with one directory and one folder, once they know of one another. The first has the room `default`. */
export async function fleet(t, scene, hosts) {
    const [folder, free] = [scratch(t), createServer()];
    await once(free.listen(0, "127.0.0.1"), "listening");
    const { port } = free.address();
    await once(free.close(), "close");
    const script = 'exec "$(command -v valkey-server || command -v redis-server)" --bind 127.0.0.1 --save "" --port $0';
    const directory = spawn("/bin/sh", ["-c", script, port], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
    const stop = () => directory.kill("SIGKILL");
    t.after(stop);
    process.once("exit", stop);
    for await (const line of createInterface(directory.stdout)) if (line.includes("Ready to accept")) break;
    const flags = ["--directory", `redis://127.0.0.1:${port}`, "--record", folder, "--lease", "1"];
    const nodes = [];
    for (const host of hosts) {
        nodes.push(await serve(t, scene, [...flags, "--host", host]));
        await (await enter(t, nodes.at(-1).address, { subscribe: false })).close();
    }
    for (const { address } of nodes)
        while ((await (await fetch(`http://${address}/healthz`)).json()).nodes !== nodes.length) await sleep(50);
    return nodes;
}

export async function enter(t, address, options = {}) {
    const client = await connect(address, { ...patient, ...options });
    t.after(() => client.close());
    return client;
}

export function framed(message) {
    const bytes = message instanceof Uint8Array ? message : encode(message);
    const header = Buffer.alloc(4);
    header.writeUInt32BE(bytes.length);
    return Buffer.concat([header, bytes]);
}

/** The whole messages at the start of some bytes, and what is left. */
export function unframed(bytes) {
    const messages = [];
    while (bytes.length >= 4 && bytes.length >= 4 + bytes.readUInt32BE()) {
        messages.push(bytes.subarray(4, 4 + bytes.readUInt32BE()));
        bytes = bytes.subarray(4 + bytes.readUInt32BE());
    }
    return [messages, bytes];
}

export function onMessages(socket, take) {
    let rest = Buffer.alloc(0);
    socket.setNoDelay().on("error", () => {});
    socket.on("data", (chunk) => {
        let messages;
        [messages, rest] = unframed(Buffer.concat([rest, chunk]));
        for (const bytes of messages) take(decode(bytes), bytes);
    });
}

/** A bare connection to a server. */
export function upstreamOf(address) {
    const [host, port] = address.split(":");
    return createConnection(Number(port), host);
}

/** Listens on a free port until the test ends, and gives the address. */
export async function listen(t, accept) {
    const sockets = new Set();
    const server = createServer((socket) => {
        sockets.add(socket.on("error", () => {}));
        accept(socket);
    });
    t.after(() => {
        server.close();
        for (const socket of sockets) socket.destroy();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${server.address().port}`;
}

export const welcome = {
    type: "welcome",
    protocol: 1,
    client: 1,
    room: "default",
    role: "admin",
    tick: 0,
    tick_rate: 60,
    paused: true,
};

/** A server that admits everyone, answers pings and goodbyes, and hands all else to `answer`. */
export function mock(t, answer, greeting = welcome) {
    return listen(t, (socket) =>
        onMessages(socket, (request) => {
            const send = (message) => socket.write(framed(message));
            if (request.type === "hello") send(greeting);
            else if (request.type === "goodbye" || request.type === "ping")
                send({ type: "ok", req: request.req, tick: 0 });
            else answer(request, send, socket);
        }),
    );
}

export function distance(a, b) {
    return Math.hypot(...a.map((value, i) => value - b[i]));
}

export function assertNear(actual, expected, tolerance, what = "") {
    const [a, b] = [[actual].flat(), [expected].flat()];
    assert.ok(
        a.length === b.length && distance(a, b) <= tolerance,
        `${what} [${a}] is not within ${tolerance} of [${b}]`,
    );
}

export function assertSameRotation(a, b, degrees = 0.1) {
    const cosine = Math.abs(a.reduce((sum, value, i) => sum + value * b[i], 0)) / Math.hypot(...b);
    assert.ok(
        2 * Math.acos(Math.min(cosine, 1)) <= (degrees * Math.PI) / 180,
        `[${a}] is not within ${degrees}° of [${b}]`,
    );
}

/** Item `index` of a typed array with `width` numbers for each. */
export function item(array, index, width = 3) {
    return [...array.subarray(width * index, width * (index + 1))];
}

export function particlesOf(soft) {
    return Array.from({ length: soft.positions.length / 3 }, (_, i) =>
        item(soft.positions, i).map((x, k) => x + soft.origin[k]),
    );
}

/** Numbers from 0 to 1, the same for each seed. */
export function seeded(seed) {
    return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

// Times the SDK's own work on streams that a real server has sent: `npm run bench`, after `npm run build`.
import { readFileSync } from "node:fs";
import { getHeapStatistics } from "node:v8";
import { Fields } from "../dist/fields.js";
import { decodeMessage } from "../dist/net/codec.js";
import { PredictionCore } from "../dist/prediction/core.js";
import { loadLibrary } from "../dist/prediction/library.js";
import { Mirror } from "../dist/world/mirror.js";
import { Picture } from "../dist/world/picture.js";
import { framed, onMessages, seeded, serve, upstreamOf } from "./support.mjs";

const BODIES = Number(process.argv[2] ?? 5000);
const TICKS = 300;

/** All that a subscriber gets while a room takes some steps. */
async function capture(scene, ticks) {
    const endings = [];
    const { address } = await serve({ after: (ending) => endings.push(ending) }, scene, ["--paused"]);
    const socket = upstreamOf(address);
    const messages = [];
    for (const request of [{ type: "hello", protocol: 1 }, { type: "subscribe" }, { type: "step", ticks, req: 1 }])
        socket.write(framed(request));
    await new Promise((resolve) => onMessages(socket, ({ req }, bytes) => (req ? resolve() : messages.push(bytes))));
    for (const ending of endings) await ending();
    return messages;
}

function feed(mirror, bytes) {
    const message = new Fields(decodeMessage(bytes), "message");
    if (message.keys.type === "snapshot") mirror.apply(message, 60);
    else mirror.prepare(message.keys.type, message, bytes.length);
}

const samples = new Map();

function measure(name, work) {
    const [heap, start] = [getHeapStatistics().used_heap_size, performance.now()];
    work();
    const sample = [performance.now() - start, getHeapStatistics().used_heap_size - heap];
    samples.set(name, [...(samples.get(name) ?? []), sample]);
}

async function tumble() {
    const random = seeded(1);
    const noise = (size) => [0, 0, 0].map(() => size * (random() - 0.5));
    const bodies = Array.from({ length: BODIES }, (_, i) => ({
        shape: { type: "box", size: [0.5, 0.5, 0.5] },
        position: [2 * (i % 70), 0, 2 * Math.floor(i / 70)],
        velocity: noise(1),
        angular_velocity: noise(8),
    }));
    bodies.push({
        name: "hero",
        shape: { type: "capsule", radius: 0.3, height: 1.8 },
        character: {},
        position: [41, 0, 41],
    });
    const messages = await capture({ bodies }, TICKS);
    const mirror = Object.assign(new Mirror(2 ** 30), { memory: 40 });
    const picture = new Picture(mirror);
    const core = new PredictionCore(
        await loadLibrary(readFileSync(new URL("../dist/kerf_predict.wasm", import.meta.url))),
    );
    for (const bytes of messages) {
        const { snapshots } = mirror;
        measure(`a snapshot of ${BODIES} tumbling bodies`, () => feed(mirror, bytes));
        if (mirror.snapshots === snapshots) continue;
        for (const back of [4.5, 3.5, 2.5]) measure("a frame of them", () => picture.draw(mirror.tick - back));
        while (core.pending < 18 && mirror.snapshots > 1) core.advance([4, 0, 0], [0, 0, 0], false);
        measure("a reconciliation among them, of 18 moves", () =>
            core.reconcile(mirror, mirror.findBody("hero"), 60, 1),
        );
    }
}

async function terrain() {
    const heights = Array.from({ length: 225 }, (_, z) =>
        Array.from({ length: 225 }, (_, x) => Math.sin(x / 7) * Math.cos(z / 9)),
    );
    const messages = await capture(
        { bodies: [{ motion: "static", shape: { type: "heightfield", heights, size: [100, 100] } }] },
        0,
    );
    for (let round = 0; round < 5; round++) {
        const mirror = new Mirror(2 ** 30);
        measure("decoding a shape of 100,352 triangles", () => messages.forEach((bytes) => feed(mirror, bytes)));
        measure("making its mesh", () => mirror.findBody(1).shape.mesh);
    }
}

await tumble();
await terrain();
for (const [name, list] of samples) {
    const median = (index) => list.map((sample) => sample[index]).sort((a, b) => a - b)[list.length >> 1];
    const garbage = list.length > 5 ? `, ${(median(1) / 1000).toFixed(1)} kB of heap` : "";
    console.log(`${name}: ${median(0).toFixed(2)} ms${garbage}`);
}

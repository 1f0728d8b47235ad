// A predicted character against a real server, through proxies that delay its messages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../dist/node.js";
import {
    assertNear,
    distance,
    enter,
    framed,
    ground,
    listen,
    onMessages,
    seeded,
    serve,
    upstreamOf,
} from "./support.mjs";

const TICK = 1 / 60;
const LAG = 9; // ticks each way: 150 ms
const STANDING = 0.91; // half its height, and its skin
const character = { shape: { type: "capsule", radius: 0.3, height: 1.8 }, character: {}, position: [0, STANDING, 0] };
const block = (x, length, height) => ({
    motion: "static",
    shape: { type: "box", size: [length, height, 8] },
    position: [x, height / 2, 0],
});
const ramp = [-4, 4].flatMap((z) => [
    [7, 1.2, z],
    [9, 1.2, z],
    [9, 1.6, z],
    [12, 1.2, z],
    [12, 1.6, z],
]);
// Two steps, a ledge that takes a jump, a ramp that is no primitive, and a wall whose face is at x = 11.
const course = [
    ground,
    block(7, 10, 0.2),
    block(7.5, 9, 0.4),
    block(8.5, 7, 1.2),
    { motion: "static", shape: { type: "hull", points: ramp } },
    block(11.5, 1, 5),
];
const AT_THE_WALL = [11 - 0.31, 1.6 + STANDING];
const overTheCourse = (tick) => ({
    velocity: tick < 230 ? [4, 0, 0.5] : [0, 0, 0],
    facing: [1, 0, 0],
    jump: tick === 55,
});

/**
 * Plays a paused room tick by tick, so that the delays are exact however loaded the machine is. The client is told
 * that the room runs. `lag` gives the ticks that each move takes to arrive.
 */
async function lockstep(t, bodies, { lag = () => LAG, scene = {} } = {}) {
    const { address } = await serve(t, { bodies: [...bodies, { name: "hero", ...character }], ...scene }, ["--paused"]);
    const server = upstreamOf(address);
    t.after(() => server.destroy());
    const [up, down] = [[], []];
    let [tick, holding, game, moved, answered] = [0, false];
    onMessages(server, (message, bytes) => {
        if (message.req === "own") answered(message);
        else if (message.type === "welcome") game.write(framed({ ...message, paused: false }));
        else if (holding && message.type !== "heartbeat") down.push({ due: tick + LAG, bytes });
        else if (message.type !== "heartbeat") game.write(framed(bytes));
    });
    const proxy = await listen(t, (socket) =>
        onMessages((game = socket), (message, bytes) => {
            if (message.type === "goodbye") return socket.destroy();
            if (message.type !== "move") return server.write(framed(bytes));
            up.push({ due: tick + lag(), bytes });
            moved();
        }),
    );
    const release = (queue, socket) => {
        while (queue[0]?.due <= tick) socket.write(framed(queue.shift().bytes));
    };
    const ask = (request) =>
        new Promise((resolve) => ((answered = resolve), server.write(framed({ ...request, req: "own" }))));
    const client = await enter(t, proxy);
    const predictor = await client.predict({ target: "hero" });
    holding = true;

    /** Gives what the game saw at once, and the server's character after the same tick. */
    async function play(input, command) {
        await new Promise((resolve) => ((moved = resolve), predictor.update(input, TICK)));
        const seen = { predicted: [...predictor.state.position], drawn: [...client.frame().body("hero").position] };
        if (command) server.write(framed(command));
        release(up, server);
        await ask({ type: "step" });
        const real = (await ask({ type: "get_state" })).bodies.find(({ name }) => name === "hero").position;
        tick++;
        release(down, game);
        game.write(framed({ type: "flushed" }));
        await client.next("message", { where: ({ type }) => type === "flushed" });
        return { ...seen, real };
    }
    return async (ticks, inputAt, commandAt = () => undefined) => {
        const log = [];
        for (let i = 0; i < ticks; i++) log.push(await play(inputAt(i), commandAt(i)));
        return log;
    };
}

const strides = (log) => log.slice(1).map(({ drawn }, i) => distance(drawn, log[i].drawn));

test("up steps, through a jump and along a wall, each prediction is within 1 cm of what the server does 150 ms later", async (t) => {
    const log = await (await lockstep(t, course))(260, overTheCourse);
    // From rest at 50 m/s², the first tick goes 50 / 60² m.
    assertNear(distance(log[0].drawn, character.position), 50 * TICK * TICK, 0.001);
    assertNear(log[LAG - 1].real, character.position, 1e-6);
    const errors = log
        .slice(LAG)
        .map(({ real }, i) => Math.max(distance(real, log[i].predicted), distance(real, log[i].drawn)));
    t.diagnostic(`greatest error: ${(1000 * Math.max(...errors)).toFixed(1)} mm`);
    assert.ok(Math.max(...errors) < 0.01);
    assertNear(log.at(-1).real.slice(0, 2), AT_THE_WALL, 0.01);
    assert.ok(log.at(-1).real[2] > 1.5);
});

test("a platform carries the prediction, in slow motion too", async (t) => {
    const platform = {
        motion: "kinematic",
        shape: { type: "box", size: [9, 1, 9] },
        position: [0, -0.5, 0],
        velocity: [1, 0, 0],
    };
    const log = await (
        await lockstep(t, [platform], { scene: { time_scale: 0.5 } })
    )(90, () => ({ velocity: [0, 0, 1] }));
    for (let i = 45; i + LAG < log.length; i++) assertNear(log[i].predicted, log[i + LAG].real, 0.01);
    assertNear(log.at(-1).real[0], 90 * TICK * 0.5, 0.02);
});

test("a correction fades, and a teleport does not", async (t) => {
    const shoves = { 30: [0, STANDING, 1], 90: [30, STANDING, 1] };
    const set = (tick) => shoves[tick] && { type: "set", target: "hero", position: shoves[tick] };
    const log = await (await lockstep(t, [ground]))(110, () => ({}), set);
    assertNear(log[45].predicted, shoves[30], 0.001);
    assert.ok(Math.max(...strides(log.slice(0, 90))) < 0.2);
    assertNear(log[89].drawn, shoves[30], 0.001);
    assert.ok(Math.max(...strides(log)) > 29.99);
});

test("moves that arrive unevenly do not shake a steady walk", async (t) => {
    const random = seeded(7);
    const run = await lockstep(t, [ground], { lag: () => LAG - 2 + Math.floor(5 * random()) });
    const log = await run(240, (tick) => ({ velocity: [tick >= 30 && tick < 190 ? 4 : 0, 0, 0] }));
    const steady = strides(log.slice(80, 190)).filter((stride) => Math.abs(stride - 4 * TICK) < 0.002);
    t.diagnostic(`steady strides: ${steady.length} of 109`);
    assert.ok(steady.length > 85);
    assertNear(log.at(-1).drawn, log.at(-1).real, 0.01);
});

/** Adds `seconds` each way, by the clock. */
function delaying(t, address, seconds) {
    return listen(t, (game) => {
        const server = upstreamOf(address).on("error", () => {});
        for (const [from, to] of [
            [game, server],
            [server, game],
        ]) {
            from.setNoDelay().on("data", (chunk) => setTimeout(() => to.write(chunk), 1000 * seconds));
            from.on("close", () => setTimeout(() => to.destroy(), 1000 * seconds));
        }
    });
}

test("through a proxy that adds 150 ms, a player moves in the next frame and ends within 1 cm of the server's", async (t) => {
    const { address } = await serve(t, { bodies: course, players: { character } });
    const admin = await enter(t, address, { subscribe: false });
    const client = await enter(t, `ws://${await delaying(t, address, 0.15)}`, { role: "player" });
    const predictor = await client.predict();
    while (!predictor.state) await client.next("snapshot");
    const drawn = () => client.frame().body(client.welcome.character).position;
    const real = async () => (await admin.request({ type: "get_state" })).bodies.at(-1);

    predictor.update({}, TICK / 2);
    const start = [...drawn()];
    predictor.update({ velocity: [4, 0, 0] }, TICK / 4);
    assert.ok(drawn()[0] > start[0]);
    assert.ok(client.clock.roundTrip > 0.29);

    let last = performance.now();
    const frame = async (input) => {
        await sleep(1000 * TICK);
        predictor.update(input, (performance.now() - last) / 1000);
        last = performance.now();
    };
    // It asks for more than the scene's max_speed, and jumps whenever the ledge is ahead.
    while ((await real()).position[0] < AT_THE_WALL[0] - 0.005) {
        const [x, y] = predictor.state.position;
        await frame({ velocity: [20, 0, 0], jump: x > 3.5 && y < 1.2 + STANDING - 0.1 });
    }
    const stop = predictor.state.sequence + 30;
    while (predictor.state.sequence - predictor.pending < stop || !predictor.state.grounded) await frame({});
    for (let i = 0; i < 30; i++) predictor.update({}, TICK);
    const { position } = await real();
    t.diagnostic(`final error: ${(1000 * distance(drawn(), position)).toFixed(1)} mm`);
    assertNear(drawn(), position, 0.01);
    assertNear(position.slice(0, 2), AT_THE_WALL, 0.01);
});

test("a move that is refused is told of, and taken back", async (t) => {
    const { address } = await serve(t, { bodies: [ground, { name: "hero", ...character }] });
    const client = await enter(t, address, { role: "spectator" });
    const predictor = await client.predict({
        target: "hero",
        wasm: readFileSync(new URL("../dist/kerf_predict.wasm", import.meta.url)),
    });
    predictor.step({ velocity: [4, 0, 0] });
    assert.ok(predictor.state.position[0] > 0);
    assert.equal((await client.next("refusal")).code, "forbidden");
    await client.next("snapshot");
    assertNear(predictor.state.position, character.position, 0.001);

    assert.throws(() => predictor.step({ velocity: [NaN, 0, 0] }), UsageError);
    await assert.rejects(client.predict(), /no character of its own/);
    await assert.rejects(client.predict({ target: "hero", wasm: new Uint8Array(8) }), /can't be loaded/);
    predictor.stop();
    assert.equal(predictor.state, undefined);
});

test("prediction follows a name to a new character, and rests while there is none", async (t) => {
    const { address } = await serve(t, { bodies: [ground, { name: "hero", ...character }] });
    const client = await enter(t, address);
    const predictor = await client.predict({ target: "hero" });
    await client.request({ type: "remove", target: "hero" });
    while (predictor.state) await client.next("snapshot");
    predictor.update({ velocity: [4, 0, 0] }, 0.1);
    assert.equal(predictor.pending, 0);
    await client.request({ type: "spawn", body: { name: "hero", ...character, position: [5, STANDING, 0] } });
    while (!predictor.state) await client.next("snapshot");
    assertNear(client.frame().body("hero").position, [5, STANDING, 0], 0.001);
});

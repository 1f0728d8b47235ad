// The conformance vectors that the server made; and the same bytes, damaged.
import { decode, encode } from "@msgpack/msgpack";
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { Fields } from "../dist/fields.js";
import { decodeMessage } from "../dist/net/codec.js";
import { ProtocolError } from "../dist/node.js";
import { Mirror } from "../dist/world/mirror.js";
import { Picture } from "../dist/world/picture.js";
import { assertNear, assertSameRotation, item, particlesOf, seeded, unframed } from "./support.mjs";

const folder = new URL("../../../tests/conformance/vectors/", import.meta.url);
const namesIn = (path) =>
    readdirSync(new URL(path, folder))
        .filter((name) => name.endsWith(".frames"))
        .map((name) => path + name.slice(0, -7));
const framesOf = (name) => unframed(readFileSync(new URL(`${name}.frames`, folder)))[0];
const WHOLE = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
];

function feed(mirror, bytes) {
    const message = new Fields(decodeMessage(bytes), "message");
    const type = message.text("type");
    if (type === "snapshot") mirror.apply(message, 60);
    else mirror.prepare(type, message, bytes.length);
    return message.keys;
}

function assertEach(actual, expected, tolerance) {
    expected.forEach((value, i) => assertNear(actual[i], value, tolerance));
}

function checkShape({ mesh, radius }, plain) {
    assert.equal(mesh.indices.length, 3 * plain.triangles.length);
    assert.deepEqual([...mesh.sources], plain.sources);
    const caps = mesh.groups
        .filter(({ cap }) => cap)
        .flatMap(({ start, count }) => Array.from({ length: count / 3 }, (_, i) => start / 3 + i));
    assert.deepEqual(caps, plain.caps);
    plain.triangles.forEach((corners, t) =>
        corners.forEach((vertex, k) => {
            const own = mesh.indices[3 * t + k];
            // A float rounds a vast shape's vertices, and its UVs.
            assertNear(item(mesh.positions, own), plain.vertices[vertex], 0.00025 + radius * 2 ** -23);
            assertEach(
                item(mesh.uvs, own, 2),
                plain.uvs[vertex],
                0.00004 + Math.hypot(...plain.uvs[vertex]) * 2 ** -23,
            );
            assertEach(item(mesh.barycentrics, 3 * t + k), (plain.barycentrics[t] ?? WHOLE)[k], 0.0001);
            assertNear(Math.hypot(...item(mesh.normals, own)), 1, 1e-6);
        }),
    );
}

function checkPose(actual, plain) {
    assertNear(actual.position, plain.position, 0.001);
    assertSameRotation(actual.rotation, plain.rotation);
}

function checkDetails(actual, plain, steps) {
    for (const [key, step] of Object.entries(steps))
        assertEach([actual[key.replace(/_./, (x) => x[1].toUpperCase())]].flat(), [plain[key] ?? 0].flat(), step);
}

function checkBody(body, plain) {
    checkPose(body, plain);
    assert.equal(body.character?.grounded, plain.character?.grounded);
    assert.equal(body.vehicle?.wheels.length, plain.vehicle?.wheels.length);
    if (plain.character)
        checkDetails(body.character, plain.character, {
            sequence: 0,
            ground: 0,
            velocity: 0.001,
            ground_normal: 0.001,
            ground_velocity: 0.001,
        });
    if (plain.vehicle)
        checkDetails(body.vehicle, plain.vehicle, { speed: 0.001, engine_speed: 0.25, gear: 0, steer_angle: 0.001 });
    plain.vehicle?.wheels.forEach((wheel, i) => {
        checkPose(body.vehicle.wheels[i], wheel);
        checkDetails(body.vehicle.wheels[i], wheel, {
            index: 0,
            radius: 0.001,
            ground: 0,
            slip: 0.01,
            slip_angle: 0.01,
        });
    });
}

function checkList(actual, plain, check) {
    const sorted = [...actual].sort((a, b) => a.id - b.id);
    assert.deepEqual(
        sorted.map(({ id }) => id),
        plain.map(({ id }) => id),
    );
    sorted.forEach((entity, i) => check(entity, plain[i]));
}

function checkFrame(frame, plain) {
    assert.equal(frame.tick, plain.tick);
    checkList(frame.bodies, plain.bodies, checkBody);
    checkList(frame.softBodies, plain.soft_bodies, (soft, { positions }) => {
        assert.equal(soft.positions.length, 3 * positions.length);
        assertEach(particlesOf(soft), positions, 0.001);
    });
    checkList(frame.projectiles, plain.projectiles, (projectile, { position, velocity, weapon, shooter = 0 }) => {
        assertNear(projectile.position, position, 0.001);
        assertEach(projectile.velocity, velocity, 1 / 32);
        assert.deepEqual([projectile.weapon, projectile.shooter], [weapon, shooter]);
    });
}

test("there are vectors", () => assert.ok(namesIn("./").length && namesIn("refused/").length));

for (const name of namesIn("./"))
    test(`${name} decodes to what a plain subscriber saw`, () => {
        const lines = readFileSync(new URL(`${name}.jsonl`, folder), "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line));
        const mirror = new Mirror(1 << 26);
        const picture = new Picture(mirror);
        for (const bytes of framesOf(name)) {
            const { type, id } = feed(mirror, bytes);
            if (type === "shape") checkShape(mirror.stock.shape(id), lines.shift());
            if (type === "snapshot") checkFrame(picture.draw(Infinity), lines.shift());
        }
        assert.deepEqual(lines, []);
    });

for (const name of namesIn("refused/"))
    test(`${name} is refused`, () => {
        const frames = framesOf(name);
        const mirror = new Mirror(1 << 26);
        for (const bytes of frames.slice(0, -1)) feed(mirror, bytes);
        assert.throws(() => feed(mirror, frames.at(-1)), ProtocolError);
    });

test("a mirror that is emptied gives all its memory back", () => {
    for (const name of namesIn("./")) {
        const mirror = new Mirror(1 << 26);
        for (const bytes of framesOf(name)) feed(mirror, bytes);
        assert.ok(mirror.allowance.used > 0);
        mirror.restart(true);
        feed(mirror, encode({ type: "snapshot", tick: 0, full: true, jumped: true, data: Uint8Array.of(0xe0) }));
        assert.equal(mirror.allowance.used, 0, name);
    }
});

function damaged(bytes, random) {
    const message = decode(Uint8Array.from(bytes));
    const inside = message.data instanceof Uint8Array && random() < 0.7;
    const target = inside ? message.data : Uint8Array.from(bytes);
    for (let left = 1 + Math.floor(3 * random()); left; left--)
        target[Math.floor(random() * target.length)] ^= 1 << (8 * random());
    return inside ? encode(message) : target;
}

test("damaged messages are refused as such, or give a picture that can be drawn", () => {
    const random = seeded(Number(process.env.KERF_FUZZ_SEED ?? 1));
    const streams = namesIn("./").map(framesOf);
    const rounds = Number(process.env.KERF_FUZZ_ROUNDS ?? 400);
    let refused = 0;
    for (let round = 0; round < rounds; round++) {
        const frames = streams[round % streams.length];
        const victim = Math.floor(random() * frames.length);
        const mirror = new Mirror(1 << 22);
        const picture = new Picture(mirror);
        try {
            frames.forEach(
                (bytes, i) =>
                    feed(mirror, i === victim ? damaged(bytes, random) : bytes).type === "snapshot" &&
                    picture.draw(mirror.tick - 1),
            );
        } catch (error) {
            assert.ok(error instanceof ProtocolError, error);
            refused++;
            continue;
        }
        for (const { position, rotation, shape } of picture.draw(Infinity).bodies) {
            assert.ok([...position, ...rotation, ...shape.mesh.normals].every(Number.isFinite));
            assert.ok(shape.mesh.indices.every((index) => 3 * index < shape.mesh.positions.length));
        }
    }
    assert.ok(refused > rounds / 10 && refused < rounds);
});

// Frames and meshes from a real server, whose paused room the tests step.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, distance, enter, item, kerf, particlesOf, sceneFile, scratch, serve } from "./support.mjs";

const space = { gravity: [0, 0, 0], air: { density: 0 }, sleep: false };
const cube = { name: "cube", shape: { type: "box", size: [1, 1, 1] } };
const ids = (entities) => entities.map(({ id }) => id).sort((a, b) => a - b);

async function paused(t, scene) {
    const client = await enter(t, (await serve(t, scene, ["--paused"])).address);
    /** Commands in a paused room are answered in its next step. */
    const step = (ticks, ...commands) =>
        Promise.all([...commands, { type: "step", ticks }].map((request) => client.request(request)));
    return { client, step };
}

function cornersOf(mesh, { start, count }) {
    return [...mesh.indices.subarray(start, start + count)].map((i) => ({
        position: item(mesh.positions, i),
        normal: item(mesh.normals, i),
    }));
}

function volumeOf({ positions, indices }) {
    let volume = 0;
    for (let i = 0; i < indices.length; i += 3) {
        const [a, b, c] = [0, 1, 2].map((k) => item(positions, indices[i + k]));
        for (let k = 0; k < 3; k++)
            volume += (a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3])) / 6;
    }
    return volume;
}

test("between snapshots, bodies, particles, projectiles and time move evenly, in the same objects", async (t) => {
    const { client, step } = await paused(t, {
        ...space,
        time_scale: 0.5,
        bodies: [
            { ...cube, velocity: [6, 0, 0], angular_velocity: [0, 6, 0], data: { team: "<b>red</b>" } },
            { ...cube, name: "still", position: [0, 9, 0] },
        ],
        soft_bodies: [{ name: "sheet", type: "cloth", size: [1, 1], resolution: [2, 2], position: [1e6, 0, 0] }],
        weapons: { dart: { speed: 60 } },
    });
    const first = client.frame();
    const body = first.body("cube");
    assert.deepEqual(
        [ids(first.added), body.data, body.shape.primitive, body.shape.size],
        [[1, 2, 3], { team: "<b>red</b>" }, "box", [1, 1, 1]],
    );
    await step(
        9,
        { type: "fire", weapon: "dart", origin: [0, -9, 0], direction: [0, 0, 1] },
        { type: "set", target: "sheet", velocity: [0, 12, 0] },
    );

    const frame = client.frameAt(4.5);
    const seconds = (4.5 / 60) * 0.5;
    assert.equal(frame.body(1), body);
    assert.deepEqual(
        [frame.tick, frame.timeScale, body.moved, frame.body("still").moved, ids(frame.added)],
        [4.5, 0.5, true, false, [4]],
    );
    assertNear(frame.time, seconds, 1e-6);
    assertNear(body.position, [6 * seconds, 0, 0], 0.001);
    assertNear(body.rotation, [0, Math.sin(3 * seconds), 0, Math.cos(3 * seconds)], 0.001);
    assertNear(frame.projectiles[0].position, [0, -9, 60 * seconds], 0.001);
    const sheet = frame.softBody("sheet");
    assertNear(particlesOf(sheet)[3], [1e6 + 0.5, 12 * seconds, 0.5], 0.001);
    assertNear(item(sheet.normals, 0).map(Math.abs), [0, 1, 0], 0.001);
    assert.deepEqual([sheet.indices.length, sheet.uvs.length], [6, 8]);
    assert.equal(client.frameAt(1e9).tick, 9);
});

test("a cut's pieces take the body's place, its joint and its event in one frame, and its shape is dropped", async (t) => {
    const { client, step } = await paused(t, {
        ...space,
        bodies: [cube],
        joints: [{ name: "pin", type: "ball", b: "cube", anchor: [0.5, 0, 0] }],
    });
    const { shape } = client.frame().body("cube");
    const notice = client.next("pieces");
    await step(6, { type: "cut", point: [0.25, 0, 0], normal: [1, 0, 0] });
    const { event, bodies } = await notice;
    assert.deepEqual(ids(bodies), event.pieces);
    assertNear(bodies.map(({ shape }) => volumeOf(shape.mesh)).sort(), [0.25, 0.75], 0.001);

    const before = client.frameAt(2.9);
    assert.deepEqual([ids(before.bodies), before.events, before.joints.map(({ b }) => b)], [[1], [], [1]]);
    const after = client.frameAt(3);
    assert.deepEqual([ids(after.removed), ids(after.added), after.events[0]], [[1], event.pieces, event]);
    assertNear(after.body("cube").position, [-0.125, 0, 0], 0.001);
    assert.deepEqual(
        after.joints.map(({ name }) => name),
        ["pin"],
    );
    assertNear(after.body(after.joints[0].b).position, [0.375, 0, 0], 0.001);
    assertNear(after.joints[0].anchorB, [0.5, 0, 0], 0.002);
    assert.deepEqual([client.frameAt(4).events, client.frameAt(4).added], [[], []]);

    await step(1200, { type: "remove", target: "pin" });
    const later = client.frameAt();
    assert.deepEqual([later.droppedShapes, later.joints, later.events], [[shape], [], []]);
});

test("a body that is cut in flight flies and turns on until its pieces are shown", async (t) => {
    const { client, step } = await paused(t, {
        ...space,
        bodies: [{ ...cube, velocity: [0, 30, 0], angular_velocity: [0, 6, 0] }],
    });
    await step(6);
    await step(3, { type: "cut", point: [0, 0, 0], normal: [1, 0, 0] });
    for (const tick of [1.5, 4.5, 7, 8.9]) {
        const { position, rotation } = client.frameAt(tick).body(1);
        assertNear(position, [0, tick / 2, 0], 0.003);
        assertNear(rotation, [0, Math.sin(tick / 20), 0, Math.cos(tick / 20)], 0.003);
    }
});

test("a body that is wounded keeps its old shape until the frame that shows the wound", async (t) => {
    const { client, step } = await paused(t, { ...space, bodies: [cube] });
    const whole = client.frame().body(1);
    await step(3, { type: "carve", shape: { type: "box", size: [1, 1, 1] }, position: [0.5, 0.5, 0.5] });
    assert.equal(client.frameAt(2).body(1), whole);
    const { removed, added } = client.frameAt(3);
    assert.deepEqual([removed, ids(added)], [[whole], [1]]);
    assertNear(volumeOf(added[0].shape.mesh), 7 / 8, 0.001);
});

test("normals are round on a ball, sharp on a box and flat on each cap, which has its look", async (t) => {
    const material = { color: "#0f08", cap: [1, 0, 0] };
    const { client, step } = await paused(t, {
        ...space,
        bodies: [
            { name: "ball", shape: { type: "sphere", radius: 0.5 }, material },
            { ...cube, position: [0, 9, 0] },
        ],
    });
    const box = client.frame().body("cube").shape.mesh;
    assert.equal(box.positions.length, 3 * 24);
    for (const { position, normal } of cornersOf(box, box.groups[0]))
        assertNear(
            normal.reduce((sum, x, i) => sum + x * position[i], 0),
            0.5,
            1e-6,
        );

    const planes = [
        [0.6, 0.8, 0],
        [0.8, 0.48, 0.36],
    ];
    for (const normal of planes)
        await step(3, { type: "cut", target: "ball", point: normal.map((x) => 0.2 * x), normal });
    const ball = client.frameAt().body("ball");
    const { mesh } = ball.shape;
    assert.deepEqual(ball.material.color, [0, 1, 0, 0x88 / 255]);
    const seen = new Set();
    for (const group of mesh.groups) {
        assert.deepEqual(group.look?.color, group.cap ? [1, 0, 0, 1] : undefined);
        for (const { position, normal } of cornersOf(mesh, group)) {
            const plane = planes.find((plane) => distance(plane, normal) < 0.002);
            if (group.cap) seen.add(plane);
            else
                assertNear(
                    normal,
                    position.map((x, i) => 2 * (x + ball.position[i])),
                    0.15,
                );
        }
    }
    assert.deepEqual(seen, new Set(planes));
});

test("cloth that is cut becomes new soft bodies, whose triangles fit their particles", async (t) => {
    const { client, step } = await paused(t, {
        ...space,
        soft_bodies: [{ type: "cloth", size: [2, 2], resolution: [4, 4] }],
    });
    client.frame();
    const notice = client.next("pieces");
    await step(3, { type: "cut", point: [0.1, 0, 0], normal: [1, 0, 0] });
    const { softBodies } = await notice;
    assert.deepEqual([ids(client.frameAt(2).softBodies), softBodies.length], [[1], 2]);
    assert.deepEqual(ids(client.frameAt(3).softBodies), ids(softBodies));
    for (const piece of softBodies) {
        assert.equal(Math.max(...piece.indices), piece.positions.length / 3 - 1);
        const sides = particlesOf(piece).map(([x]) => x - 0.1);
        assert.ok(sides.every((x) => x < 0.02) || sides.every((x) => x > -0.02));
    }
});

test("a soft solid's caps lie in its cuts, with the look for their angle", async (t) => {
    const material = { cap: "#ff0000", cap_by_angle: [{ max_angle: 0.5, cap: "rings" }] };
    const { client, step } = await paused(t, {
        ...space,
        soft_bodies: [{ type: "solid", shape: { type: "box", size: 1 }, resolution: 2, material }],
    });
    assert.deepEqual(client.frame().softBodies[0].caps, []);
    await step(3, { type: "cut", point: [0.1, 0, 0], normal: [1, 0, 0] });
    await step(3, { type: "cut", point: [0, 0.1, 0], normal: [0, 1, 0] });
    const { softBodies } = client.frameAt(6);
    assert.equal(softBodies.length, 4);
    for (const piece of softBodies) {
        const [across, along] = piece.caps;
        const corners = ({ triangles }) =>
            [...triangles].flatMap((at) => item(piece.indices, at)).map((at) => particlesOf(piece)[at]);
        assert.deepEqual([across.look.name, along.look.color], ["rings", [1, 0, 0, 1]]);
        assert.ok(corners(across).every(([, y]) => Math.abs(y - 0.1) < 0.04));
        // Mending the second cut's slivers may shift a corner of the first's.
        assert.ok(corners(along).filter(([x]) => Math.abs(x - 0.1) < 0.04).length > 0.7 * corners(along).length);
    }
});

test("the clock follows the room's pause and speed", async (t) => {
    const { client } = await paused(t, { bodies: [cube] });
    const heartbeat = (request) => Promise.all([client.next("message"), client.request(request)]);
    assert.deepEqual([client.clock.paused, client.clock.tick], [true, 0]);
    await heartbeat({ type: "speed", speed: 4 });
    await heartbeat({ type: "play" });
    assert.deepEqual([client.clock.paused, client.clock.speed], [false, 4]);
    while (client.frame().tick < 30) await client.next("snapshot");
    const frame = client.frame();
    assertNear(frame.body("cube").position[1], -0.5 * 9.81 * frame.time ** 2, 0.02 * (1 + frame.time) + 0.01);
});

test("a seek in a recording brings back what was cut, and leaves nothing of the future", async (t) => {
    const file = join(scratch(t), "cut.kerf");
    const scene = {
        ...space,
        bodies: [{ ...cube, velocity: [0, 6, 0] }],
        script: [{ tick: 30, type: "cut", point: [0, 0, 0], normal: [1, 0, 0] }],
    };
    kerf(["run", sceneFile(t, scene), "--ticks", "90", "--quiet", "--record", file]);
    const { client, step } = await paused(t, file);
    client.frame();
    await step(45);
    assert.deepEqual(ids(client.frameAt().bodies), [2, 3]);
    await client.request({ type: "seek", tick: 10 });
    const back = client.frame();
    assert.deepEqual(
        [back.tick, back.jumped, ids(back.removed), ids(back.bodies), back.events],
        [10, true, [2, 3], [1], []],
    );
    assertNear(back.body("cube").position, [0, 1, 0], 0.002);
    assert.equal(client.frame().jumped, false);
    await client.request({ type: "seek", tick: 80 });
    assertNear([client.frame().tick, client.frame().body(2).position[1]], [80, 8], 0.002);
});

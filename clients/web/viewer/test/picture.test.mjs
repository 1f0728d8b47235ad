// The parts of the picture that need no GPU: what they would hand to one, the cloud, and the choice of quality.
import { buildSync } from "esbuild";
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertNear, enter, ground, seeded, serve } from "../../test/support.mjs";

const modules = `noise quality uniforms effects/effects effects/slash effects/smoke_art effects/vortex solids/model
    solids/paints solids/patterns solids/solids world/creases world/joint world/world`.split(/\s+/);
const { outputFiles } = buildSync({
    stdin: {
        contents: `export { Ray, Vector3 } from "three"; ${modules.map((name) => `export * from "./${name}.ts";`).join("")}`,
        resolveDir: fileURLToPath(new URL("../src/picture", import.meta.url)),
    },
    bundle: true,
    minify: true,
    write: false,
    globalName: "picture",
});
const picture = new Function(`${outputFiles[0].text}; return picture;`)();
const { PATTERNS, Ray, Solids, VERTEX, Vector3 } = picture;

/** A paused room, and a picture of it that keeps up with each step. */
async function watch(t, scene) {
    const { address } = await serve(t, scene, ["--paused"]);
    const client = await enter(t, address, { subscribe: { rate: 60 } });
    const solids = new Solids(picture.makeUniforms());
    const world = new picture.World(solids);
    const effects = new picture.Effects(solids, world);
    const show = () => {
        const frame = client.frameAt();
        effects.prepare(frame);
        world.update(frame);
        effects.update(frame);
        return frame;
    };
    const step = async (ticks, ...commands) => {
        const goal = client.frameAt().tick + ticks;
        const seen = client.next("snapshot", { where: ({ tick }) => tick >= goal });
        await Promise.all([...commands, { type: "step", ticks }].map((request) => client.request(request)));
        await seen;
        return show();
    };
    show();
    return { solids, world, effects, step };
}

/** How many triangles the GPU would draw at each row of the pose table. */
function trianglesByPose(solids) {
    const counts = new Map();
    const count = (pose, more) => counts.set(pose, (counts.get(pose) ?? 0) + more);
    for (const { geometry } of solids.opaque.children) {
        const { index, attributes, instanceCount, drawRange } = geometry;
        for (let i = 0; i < instanceCount; i++) count(attributes.pose.getX(i), index.count / 3);
        for (let i = 0; instanceCount === undefined && i < drawRange.count; i += 3)
            if (index.getX(i) !== index.getX(i + 1)) count(attributes.pose.getX(index.getX(i)), 1);
    }
    return counts;
}

function fanModel(triangles) {
    const positions = new Float32Array(3 * (triangles + 2));
    const indices = Uint32Array.from({ length: 3 * triangles }, (_, i) => (i % 3 ? Math.floor(i / 3) + (i % 3) : 0));
    const block = picture.blockOf("mesh", new Vector3(), new Vector3(1, 1, 1));
    const paint = picture.paintOf(PATTERNS.plain);
    return { coats: [picture.coatOf({ paint, block, positions, normals: positions, indices })] };
}

test("as solids come and go, each is drawn once, and at the end the GPU holds nothing", () => {
    const random = seeded(1);
    const solids = new Solids(picture.makeUniforms());
    const shared = [fanModel(3), fanModel(3000), fanModel(9000)];
    const [live, held] = [[], new Set()];
    for (let round = 1; round <= 900; round++) {
        const model = random() < 0.4 ? shared[Math.floor(3 * random())] : fanModel(Math.ceil(300 * random()));
        if (random() < (round < 600 ? 0.3 : 0.8))
            live.splice(live.length * random(), 1).map((old) => solids.remove(old));
        else live.push(solids.add(model));
        for (const { geometry } of solids.opaque.children)
            if (!held.has(geometry)) geometry.addEventListener("dispose", () => held.delete(geometry));
        for (const { geometry } of solids.opaque.children) held.add(geometry);
        if (round % 100) continue;
        const expected = new Map(live.map(({ pose, model }) => [pose, model.coats[0].indices.length / 3]));
        assert.deepEqual(trianglesByPose(solids), expected);
    }
    for (const solid of live) solids.remove(solid);
    assert.deepEqual([held.size, solids.opaque.children.length, solids.poses.used, solids.coats.used], [0, 0, 0, 0]);
});

test("thousands of solids, alike or not, take a few draw calls", () => {
    const solids = new Solids(picture.makeUniforms());
    const crate = fanModel(12);
    for (let i = 0; i < 2000; i++) for (const model of [crate, fanModel(12)]) solids.add(model);
    assert.equal(trianglesByPose(solids).size, 4000);
    assert.equal(solids.opaque.children.length, 2);
});

test("a solid far from the world's origin keeps its place to a micron, once the view is near", () => {
    const solids = new Solids(picture.makeUniforms());
    const solid = solids.add(fanModel(1));
    solids.move(solid, [9e8 + 0.125, -9e8, 3.001]);
    solids.rebase(new Vector3(9e8, -9e8 + 1, 0));
    assertNear([...solids.poses.data.subarray(0, 3)], [0.125, -1, 3.001], 1e-6);
});

test("a material's skin names its pattern, or else its name does, and nonsense is passed over", () => {
    const skin = (name, skin, color) => picture.skinPaint({ name, color, keys: { skin } });
    assert.equal(skin("Oak").pattern, PATTERNS.wood);
    assert.equal(skin("oak", "melon").pattern, PATTERNS.melon);
    assert.equal(skin("oak", { roughness: 0.1 }).roughness, 0.1);
    assertNear(skin("oak", "log", [0.5, 1, 0, 1]).color.toArray(), [0.214, 1, 0], 1e-3); // sRGB's middle grey
    for (const nonsense of [null, 7, [], "constructor", { name: {}, roughness: "x", glow: -1, accent: "red-ish" }])
        assert.deepEqual(skin("__proto__", nonsense), skin());
    assert.equal(picture.capPaint(skin("orange"), { name: "segments", keys: {} }).pattern, PATTERNS.orange);
    assert.equal(picture.capPaint(skin("cloth"), { name: "flesh", keys: {} }).pattern, PATTERNS.flesh);
});

test("a pattern's y lies along the material's axis", () => {
    const plank = picture.blockOf("box", new Vector3(), new Vector3(2, 4, 6), undefined, new Vector3(0, 0, 3));
    assertNear(new Vector3(0, 1, 0).applyQuaternion(plank.rotation).toArray(), [0, 0, 1], 1e-9);
    assertNear(plank.half.toArray(), [1, 3, 2], 1e-9);
    assert.equal(plank.form, "box");
});

test("pieces wear their parent's pattern, flash along the new cut alone, and can be picked", async (t) => {
    const ball = { name: "ball", position: [5, 2, 0], shape: { type: "sphere", radius: 1 } };
    const { world, effects, step } = await watch(t, { gravity: [0, 0, 0], bodies: [ground, ball] });
    const cut = async (point, normal) => {
        const parent = world.view((await step(1)).body("ball").id);
        const piece = world.view((await step(1, { type: "cut", target: "ball", point, normal })).body("ball").id);
        const edges = picture.freshOutline(parent.solid.model.coats, piece.solid.model.coats);
        assert.equal(piece.seed, parent.seed);
        return { piece, outline: edges.reduce((sum, { from, to }) => sum + from.distanceTo(to), 0) };
    };
    assertNear(world.bounds().min.toArray(), [4, 1, -1], 0.02); // without the ground
    assertNear((await cut([5.6, 2, 0], [1, 0, 0])).outline, 2 * Math.PI * 0.8, 0.05);
    const { piece, outline } = await cut([5, 2.1, 0], [0, 1, 0]);
    const radius = Math.sqrt(0.99);
    assertNear(outline, 2 * radius * (Math.PI - Math.acos(0.6 / radius)) + 2 * Math.sqrt(0.99 - 0.36), 0.05);
    for (const { vertices } of piece.solid.model.coats)
        for (let at = 0; at < vertices.length; at += VERTEX.stride) {
            const rest = new Vector3().fromArray(vertices, at + VERTEX.rest).add(new Vector3(5, 2, 0));
            assertNear(piece.toWorld(new Vector3().fromArray(vertices, at)).toArray(), rest.toArray(), 0.003);
        }

    const hit = world.pick(new Ray(new Vector3(5.1, 1.8, 9), new Vector3(0, 0, -1)));
    assert.equal(hit.id, piece.id);
    assertNear(hit.distance, 9 - Math.sqrt(0.95), 0.01);
    assertNear(world.pick(new Ray(new Vector3(0, 3, 0), new Vector3(0, -1, 0))).normal.toArray(), [0, 1, 0], 1e-6);
    assert.equal(effects.animating, true);
    await step(60);
    assert.equal(effects.animating, false);
});

test("all that a room shows is given back when it is cleared", async (t) => {
    const { solids, world, effects, step } = await watch(t, {
        weapons: { grenade: { speed: 5, bounce: 0.3 } },
        bodies: [
            ground,
            {
                name: "car",
                position: [0, 1, 0],
                shape: { type: "box", size: 1 },
                vehicle: { wheels: [{ position: [0, -0.5, 0] }] },
            },
            { position: [4, 0.91, 0], character: {}, shape: { type: "capsule", radius: 0.3, height: 1.8 } },
        ],
        joints: [{}, { spring: { frequency: 1 } }].map((more) => ({
            type: "distance",
            b: "car",
            anchor: [0, 3, 0],
            ...more,
        })),
        soft_bodies: [
            { type: "cloth", position: [9, 2, 0], size: [1, 1], resolution: [3, 3] },
            { type: "rope", from: [-4, 2, 0], to: [-6, 2, 0], segments: 3 },
        ],
    });
    await step(3, { type: "fire", weapon: "grenade", origin: [0, 9, 0], direction: [0, 1, 0] });
    // Three bodies, the apron, a wheel, a visor, two joints, the cloth, three rods with four knots, and the grenade.
    assert.equal(trianglesByPose(solids).size, 17);
    assert.equal(world.pick(new Ray(new Vector3(9.1, 5, 0.2), new Vector3(0, -1, 0))).soft, true);
    effects.clear();
    world.clear();
    assert.deepEqual([solids.opaque.children.length, solids.poses.used, solids.coats.used], [0, 0, 0]);
});

test("a soft surface is creased at a right angle, and smooth over a gentle bend", () => {
    const hinge = (y, z) =>
        picture.crease(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 0, -1, 0, y, z), Uint32Array.of(0, 1, 2, 1, 0, 3), 1);
    assert.equal(hinge(-1, 0).particles.length, 6);
    assert.equal(hinge(-0.2, 1).particles.length, 4);
});

test("a slack rope's sag keeps its length", () => {
    const sag = picture.sagOf(10.2, 10);
    const slope = (4 * sag) / 10;
    assertNear(5 * (Math.hypot(1, slope) + Math.asinh(slope) / slope), 10.2, 0.01); // a parabola's
    assert.equal(picture.sagOf(4, 0), 2);
});

const cloud = { position: [0, 0, 0], up: [0, 1, 0], drift: [2, 0, 0], height: 90, radius: 25, duration: 12, seed: 7 };

test("the cloud's flow neither gathers nor thins the air, and its puffs rise with its cap", () => {
    const vortex = new picture.Vortex(cloud, 200);
    const random = seeded(2);
    for (let i = 0; i < 100; i++) {
        const point = new Vector3(random() * 20, random() * 70, random() * 10);
        const along = (k, step) =>
            vortex.flow(6, point.clone().setComponent(k, point.getComponent(k) + step), new Vector3()).getComponent(k);
        assertNear(
            [0, 1, 2].reduce((sum, k) => sum + (along(k, 1e-4) - along(k, -1e-4)) / 2e-4, 0),
            0,
            1e-3,
        );
    }
    vortex.seek(6);
    const fireball = vortex.puffs.filter((_, i) => i % 2 === 0);
    const inCap = fireball.filter(({ position }) => position.distanceTo(new Vector3(12, 67.5, 0)) < 1.2 * 21.25);
    assert.ok(inCap.length > 0.9 * fireball.length, `${inCap.length} puffs`);
});

test("a cloud that is wound back is the cloud that was played forwards", () => {
    const [played, wound] = [new picture.Vortex(cloud, 20), new picture.Vortex(cloud, 20)];
    for (let frame = 0; frame <= 125; frame++) played.seek(frame / 60);
    wound.seek(9);
    wound.seek(125 / 60);
    assert.deepEqual(wound.puffs, played.puffs);
});

test("the flipbook moves and loops, and leaves each page's edge clear", () => {
    const random = seeded(3);
    let change = 0;
    for (let i = 0; i < 100; i++) {
        const [x, y] = [random() - 0.5, random() - 0.5];
        assertNear(picture.puffThickness(x, y, 1 - 1e-6), picture.puffThickness(x, y, 0), 1e-3);
        assert.equal(picture.puffThickness(0.97, 2 * y, random()), 0);
        change += Math.abs(picture.puffThickness(x, y, 0.5) - picture.puffThickness(x, y, 0));
    }
    assert.ok(change > 5);
});

test("the gradient map burns where smoke is young and dense, and is clear where it is thin or old", () => {
    const fire = (density, age) => picture.gradientAt(density, age)[0] - picture.gradientAt(density, age)[2];
    assert.ok(fire(0.8, 0.25) > 0.5 && fire(0.1, 0.25) < 0.1 && fire(0.8, 0.6) < 0.1);
    for (let share = 0; share <= 1; share += 0.125)
        assert.deepEqual([picture.gradientAt(0, share)[3], picture.gradientAt(share, 1)[3]], [0, 0]);
    assert.equal(picture.gradientAt(1, 0.4)[3], 1);
});

test("quality falls while frames are slow, rises while they are fast, and never goes back to what was slow", () => {
    const after = (governor, milliseconds, frames) => {
        for (let i = 0; i < frames; i++) governor.frame(milliseconds);
        return governor.level;
    };
    const phone = picture.governorFor("Adreno", true);
    assert.equal(after(phone, 60000, 1), "medium"); // a hidden tab
    assert.equal(after(phone, 16, 1000), "high");
    assert.equal(after(phone, 50, 60), "medium");
    assert.equal(after(phone, 16, 5000), "medium");
    assert.equal(after(phone, 2000, 100), "low");
    assert.equal(after(picture.governorFor("ANGLE (SwiftShader Device)", false), 1, 1e4), "low");
    assertNear(picture.pixelRatioFor(picture.SETTINGS.low, 4000, 1000, 3), 0.5, 1e-9);
});

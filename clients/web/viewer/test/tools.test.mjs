// Each tool, by mouse and by keys, checked against the server's own state.
import assert from "node:assert/strict";
import { test } from "node:test";
import { distance, ground, serve } from "../../test/support.mjs";
import { DESKTOP, launch, Tab, until } from "./browser.mjs";
import { joinAsAdmin } from "./server.mjs";

const cube = (name, position, more) => ({ name, position, shape: { type: "box", size: 1 }, ...more });
const SCENE = {
    bodies: [
        ground,
        cube("left", [-2, 0.5, 0]),
        cube("anvil", [0, 0.5, 0], { material: { hardness: 5 } }),
        cube("right", [2, 0.5, 0]),
    ],
};
/** A tetrahedron with legs of 50 units, far from its origin. */
const OBJ = "v 900 0 0\nv 950 0 0\nv 900 50 0\nv 900 0 50\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

function splitGltf() {
    const corners = [
        [0, 0, 0],
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
    ];
    const bin = Buffer.from(new Float32Array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].flatMap((i) => corners[i])).buffer);
    const gltf = {
        asset: { version: "2.0" },
        buffers: [{ uri: "my%20model.bin", byteLength: bin.length }],
        bufferViews: [{ buffer: 0, byteLength: bin.length }],
        accessors: [{ bufferView: 0, componentType: 5126, count: 12, type: "VEC3" }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        nodes: [{ mesh: 0 }],
        scenes: [{ nodes: [0] }],
    };
    return [file("my model.gltf", JSON.stringify(gltf)), file("my model.bin", bin)];
}

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

test("an admin has every tool in a scene of its own", async (t) => {
    const server = await serve(t, SCENE, ["--paused"]);
    const admin = await joinAsAdmin(t, server);
    const tab = await Tab.join(await (await launch(t)).newContext(DESKTOP), server.link);
    const { page } = tab;
    const { mouse, keyboard } = page;
    const rendered = () => page.evaluate(() => globalThis.kerf.view.picture.renderer.info.render.frame);
    const settle = async (ticks) => tab.shows((await admin.ask({ type: "step", ticks })).tick);
    await settle(60);

    await t.test("nothing is drawn while nothing changes", async () => {
        const before = await rendered();
        await admin.ask({ type: "play" });
        await tab.until(() => globalThis.kerf.room.frame.tick > 80);
        await admin.ask({ type: "pause" });
        assert.equal(await rendered(), before);
    });

    await t.test("each overlay adds its lines, or its figures", async () => {
        const ends = () =>
            page.evaluate(() =>
                globalThis.kerf.view.picture.scene.children.reduce(
                    (sum, lines) => sum + (lines.visible ? lines.geometry.drawRange.count : 0),
                    0,
                ),
            );
        await keyboard.press("o");
        /* Four boxes have 12 edges each. Each cube rests on four corners, which get four lines. Two tiles hold it all. */
        for (const [label, lines] of [
            ["Collision parts", 4 * 12],
            ["Contacts", 3 * 4 * 4],
            ["Interest tiles", 2 * 12],
        ]) {
            await page.getByLabel(label).check();
            await until(async () => (await ends()) === 2 * lines);
            await page.getByLabel(label).uncheck();
            await until(async () => (await ends()) === 0);
        }
        await settle(0);
        const before = await rendered();
        await page.getByLabel("Sleep").check();
        await until(async () => (await rendered()) > before);
        await page.getByLabel("Tick time and bandwidth").check();
        await tab.says("0 of 4", "#meters");
        assert.match(await page.locator("#meters").innerText(), /Tick time\s+[\d.]+ ms[^]*Received\s+[\d.]+ kB\/s/);
        await page.getByLabel("Tick time and bandwidth").uncheck();
        await keyboard.press("Escape");
        await page.locator("#view").focus();
    });

    await t.test("Enter cuts at the middle, where only the laser gets through", async () => {
        await keyboard.press("Enter");
        await tab.notes("“anvil” is too hard for this blade");
        await tab.press("Laser");
        await keyboard.press("Enter");
        assert.equal((await until(() => admin.heard("cut"))).body, 3);
    });

    await t.test("a shot hits what was tapped", async () => {
        await keyboard.press("3");
        const { x, y } = await tab.pixelOf([2, 0.5, 0.5]);
        await mouse.click(x, y);
        await until(() => admin.heard("fired"));
        await settle(20);
        assert.equal(admin.heard("hit").body, 4);
        assert.ok(distance(admin.heard("hit").point, [2, 0.5, 0.5]) < 0.15);
    });

    await t.test("a grenade flies along the arc that was shown", async () => {
        await tab.press("Throw");
        const place = [-1, 0, -8];
        await page.evaluate(() => {
            const { picture } = globalThis.kerf.view;
            const showArc = picture.showArc.bind(picture);
            picture.showArc = (points, options) => showArc(points && (globalThis.arc = points), options);
        });
        const { x, y } = await tab.pixelOf(place);
        await mouse.move(x, y);
        const arc = await tab.until(() => globalThis.arc);
        assert.ok(distance(arc.at(-1), place) < 0.2);
        await mouse.click(x, y);
        await until(async () => (await admin.ask({ type: "get_state" })).projectiles.length);
        await admin.ask({ type: "step", ticks: 20 });
        const [{ id, position }] = (await admin.ask({ type: "get_state" })).projectiles;
        assert.ok(Math.min(...arc.map((point) => distance(point, position))) < 0.2);
        await Promise.all([admin.ask({ type: "remove", target: id }), settle(300)]);
    });

    await t.test("a dropped file is fitted, and a bad one is explained", async () => {
        const dataTransfer = await page.evaluateHandle((text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "far.OBJ"));
            return transfer;
        }, OBJ);
        const { x, y } = await tab.pixelOf([-4, 0, -8]);
        await page.locator("#view").dispatchEvent("drop", { dataTransfer, clientX: x, clientY: y });
        await tab.notes("Added far.OBJ");
        const model = (await admin.bodies()).find(({ data }) => data?.file === "far.OBJ");
        assert.ok(
            Math.abs(Math.log(Math.cbrt(6 * model.volume))) < Math.log(2),
            "its legs are about as long as a cube's",
        );
        assert.ok(distance(model.center, [-4, 0, -8]) < 2);

        const [gltf, bin] = splitGltf();
        for (const [files, answer] of [
            [[gltf], "needs my%20model.bin"],
            [[gltf, bin], "Added my model.gltf"],
            [[file("notes.obj", "nothing here\n")], /^notes\.obj: /],
            [[file("photo.png", "")], "is not an OBJ"],
        ]) {
            await page.locator("#file").setInputFiles(files);
            await tab.notes(answer);
        }
        await settle(400);
    });

    await t.test("a grabbed body follows the pointer, and falls when it is let go", async () => {
        await tab.press("Grab");
        await tab.press("Play");
        await page.getByRole("button", { name: "Pause" }).waitFor();
        await tab.drag(await tab.pixelOf([-2, 0.5, 0.5]), await tab.pixelOf([-2, 2, 0.5]));
        await until(async () => (await admin.body("left")).center[1] > 1.1);
        await mouse.up();
        await until(async () => (await admin.body("left")).center[1] < 0.9);
    });

    await t.test("a grabbed body that another cuts is let go", async () => {
        const joints = async () => (await admin.ask({ type: "get_state" })).joints;
        const { center } = await admin.body("right");
        await tab.drag(await tab.pixelOf(center), await tab.pixelOf(center));
        const [{ b, anchor_b }] = await until(async () => (await joints()).length && joints());
        const point = (await admin.bodies())
            .find(({ id }) => id === b)
            .center.map((x, axis) => (x + anchor_b[axis]) / 2);
        await admin.ask({ type: "cut", target: b, point, normal: [1, 0, 0] });
        await until(async () => !(await joints()).length);
        await mouse.up();
    });

    await t.test("a grabbed soft body follows the pointer", async () => {
        const jelly = { type: "solid", name: "jelly", shape: { type: "box", size: 0.8 }, resolution: 2 };
        const { id } = await admin.ask({ type: "spawn", soft_body: { ...jelly, position: [0, 1.41, 0] } });
        const state = () => admin.ask({ type: "get_state" });
        await tab.until((id) => globalThis.kerf.view.picture.boundsOf(id), id);
        await tab.drag(await tab.pixelOf([0, 1.4, 0.4]), await tab.pixelOf([0, 2.6, 0.4]));
        await until(async () => (await state()).soft_bodies[0].positions.every(([, y]) => y > 1.3));
        await mouse.up();
        await until(async () => !(await state()).joints.length);
        await admin.ask({ type: "remove", target: id });
    });

    await t.test("slow motion slows the room's clock", async () => {
        for (const speed of [0.2, 1]) {
            await keyboard.press("t");
            await tab.until((speed) => globalThis.kerf.client.clock.speed === speed, speed);
        }
    });

    for (const [button, kind] of [
        ["Walk", "character"],
        ["Drive", "vehicle"],
    ]) {
        await t.test(`S moves a ${kind} of the user's own towards the camera`, async () => {
            await tab.press(button);
            await tab.until((kind) => globalThis.kerf.room.ownBody?.[kind], kind);
            const start = await admin.body("guest:");
            await keyboard.down("s");
            await until(async () => (await admin.body("guest:")).position[2] > start.position[2] + 0.5);
            await keyboard.up("s");
            const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
            assert.ok(
                loaded.some((name) => name.endsWith(".wasm")),
                "walking is predicted",
            );
            assert.doesNotMatch(String(await page.evaluate(() => globalThis.notices)), /not predicted/);
            await tab.press(button);
            await until(async () => !(await admin.body("guest:")));
        });
    }

    await tab.close();
});

// A player on a phone, who needs a token.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ground, kerf, serve } from "../../test/support.mjs";
import { launch, PHONE, Tab, until } from "./browser.mjs";
import { joinAsAdmin } from "./server.mjs";

const SECRET = { KERF_SECRET: "a secret that is long enough for this test" };
const SCENE = {
    bodies: [ground, { name: "post", position: [1.2, 0.75, 0], shape: { type: "box", size: [0.3, 1.5, 0.3] } }],
    players: {
        character: { shape: { type: "capsule", radius: 0.3, height: 1.8 }, character: {} },
        spawn_points: [[0, 0.91, 0]],
        commands: ["move", "cut"],
    },
};

const tokenFor = (role) => kerf(["token", "--role", role], SECRET);

test("a player plays by touch", async (t) => {
    const server = await serve(t, SCENE, [], SECRET);
    const admin = await joinAsAdmin(t, server, tokenFor("admin"));
    const context = await (await launch(t)).newContext(PHONE);
    const token = tokenFor("player");
    const tab = await Tab.open(context, `${server.link}#token=stale`);
    const { page } = tab;

    await t.test("the link's token leaves the address, and another is asked for if it is refused", async () => {
        await tab.says(/^token: /, "#gate");
        assert.doesNotMatch(page.url(), /stale/);
        await page.getByLabel("Token", { exact: true }).fill(token);
        await page.locator("#enter").tap();
        await tab.says("Playing", "header");
    });

    const screen = await context.newCDPSession(page);
    /** Each step lists the fingers. They stay down. */
    const touch = async (...steps) => {
        for (const fingers of steps) {
            const touchPoints = fingers.map((finger, id) => ({ ...finger, id }));
            await screen.send("Input.dispatchTouchEvent", {
                type: fingers === steps[0] ? "touchStart" : "touchMove",
                touchPoints,
            });
        }
    };
    const lift = () => screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.locator("#stick").waitFor();

    await t.test("only its own tools show, and all controls fit the screen and a finger", async () => {
        assert.deepEqual(await page.locator("#tools button:visible").allInnerTexts(), ["Look", "Cut"]);
        for (const button of await page.locator("button:visible").all()) {
            const { x, y, width, height } = await button.boundingBox();
            assert.ok(x >= 0 && y >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height);
            assert.ok(width >= 40 && height >= 40);
        }
    });

    await t.test("one finger cuts", async () => {
        await page.locator("#cut").tap();
        await tab.until(() => {
            const { now, goal } = globalThis.kerf.view.orbit;
            return Math.abs(now.distance - goal.distance) + now.target.distanceTo(goal.target) < 0.01;
        });
        await touch([await tab.pixelOf([0.7, 0.6, 0])], [await tab.pixelOf([1.6, 1, 0])]);
        await lift();
        assert.equal((await until(() => admin.heard("cut"))).body, 2);
    });

    await t.test("and cuts what its own character hides", async () => {
        const [x, y, z] = await page.evaluate(() => globalThis.kerf.view.picture.camera.position.toArray());
        const position = [x, y - 0.91, z].map((way, axis) => (axis === 1 ? 0.91 : 0) - way / Math.hypot(x, z));
        const body = { motion: "static", cuttable: true, position, shape: { type: "box", size: 0.2 } };
        const { id } = await admin.ask({ type: "spawn", body });
        await until(async () => (await tab.drawn()).includes(id));
        const middle = await tab.pixelOf(position);
        await touch(...[-40, 40].map((down) => [{ x: middle.x, y: middle.y + down }]));
        await lift();
        await until(async () => !(await admin.bodies()).some((each) => each.id === id));
    });

    await t.test("two fingers zoom", async () => {
        const distance = () => page.evaluate(() => globalThis.kerf.view.orbit.goal.distance);
        const before = await distance();
        const apart = (half) => [-half, half].map((side) => ({ x: 160 + side, y: 300 }));
        await touch(apart(40), apart(80));
        await lift();
        await until(async () => Math.abs((await distance()) / before - 0.5) < 0.01);
    });

    await t.test("the stick walks, until it is let go", async () => {
        const { x, y, width } = await page.locator("#stick").boundingBox();
        await touch([{ x: x + 5, y: y + width / 2 }]);
        await until(async () => (await admin.body("guest:")).position[0] < -0.5);
        await lift();
        await until(async () => Math.hypot(...(await admin.body("guest:")).character.velocity) < 0.01);
    });
    await tab.close();
});

test("a browser without WebGL is told so", async (t) => {
    const { link } = await serve(t, "demo", ["--paused"]);
    const tab = await Tab.open(await (await launch(t, ["--disable-3d-apis"])).newContext(PHONE), link);
    await tab.says("needs WebGL 2", "#gate");
});

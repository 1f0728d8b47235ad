// A newcomer and a friend, in two tabs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../test/support.mjs";
import { DESKTOP, launch, Tab, until } from "./browser.mjs";
import { joinAsAdmin, relay } from "./server.mjs";

const MARKUP = '<img src="x" onerror="alert(1)"><b>bold</b>';

test("two tabs share a room", async (t) => {
    const server = await serve(t, "demo", ["--paused"]);
    const admin = await joinAsAdmin(t, server);
    const network = await relay(t, server);
    const context = await (await launch(t)).newContext(DESKTOP);
    const newcomer = await Tab.join(context, server.link);
    await newcomer.shows(0);
    const friend = await Tab.join(context, `${network.link}#role=spectator`);

    await t.test("a swipe slices the melon alone, and both see its pieces", async () => {
        await friend.shows(0);
        const melon = await admin.body("melon");
        const middle = await newcomer.pixelOf(melon.center);
        const before = await friend.redPixels(middle, 90);
        await newcomer.drag({ x: middle.x - 60, y: middle.y - 45 }, { x: middle.x + 60, y: middle.y + 35 });
        assert.equal(
            await newcomer.page.locator("#stroke.drawn .edge").getAttribute("x2"),
            String(Math.fround(middle.x + 60)),
        );
        await newcomer.page.mouse.up();
        const { body, pieces } = await until(() => admin.heard("cut"));
        assert.deepEqual([body, pieces.length], [melon.id, 2]);

        /* Its ping follows the impulses that open the halves. */
        await newcomer.shows(1);
        await newcomer.page.evaluate(() => globalThis.kerf.client.request({ type: "ping" }));
        const { tick } = await admin.ask({ type: "step", ticks: 15 });
        for (const tab of [newcomer, friend]) {
            await tab.shows(tick);
            const drawn = await tab.drawn();
            assert.ok(pieces.every((id) => drawn.includes(id)) && !drawn.includes(melon.id));
            assert.ok((await tab.redPixels(middle, 90)) > before + 300, "the melon's flesh shows");
        }
    });

    await t.test("a spectator has no tools", async () => {
        for (const id of ["#tools", "#clock", "#open"]) assert.ok(await friend.page.locator(id).isHidden());
        assert.ok(await friend.page.locator("#scene").isDisabled());
    });

    await t.test("others' names, data and messages stay text", async () => {
        const position = [0, 1.5, 1.5];
        const body = { name: MARKUP, data: [MARKUP], motion: "static", position, shape: { type: "box", size: 0.4 } };
        const [, { tick }] = await Promise.all([admin.ask({ type: "spawn", body }), admin.ask({ type: "step" })]);
        await friend.shows(tick);
        const { x, y } = await friend.pixelOf(position);
        await friend.page.mouse.click(x, y);
        assert.equal(await friend.page.locator("#card h2").textContent(), MARKUP);
        await friend.says(JSON.stringify([MARKUP]), "#card");
        await Promise.all([
            friend.notes(`${MARKUP}: ${MARKUP}`),
            admin.ask({ type: "message", from: MARKUP, data: MARKUP }),
            admin.ask({ type: "step" }),
        ]);
        assert.equal(await friend.page.locator("b, img[onerror]").count(), 0);
    });

    await t.test("a dropped connection is told of, and comes back to what has happened since", async () => {
        network.cut();
        await friend.notes("Connection lost");
        const [, { tick }] = await Promise.all([
            admin.ask({ type: "remove", target: MARKUP }),
            admin.ask({ type: "step" }),
        ]);
        network.mend();
        await friend.notes("Connected again");
        await friend.shows(tick);
        assert.ok(await friend.page.evaluate((name) => !globalThis.kerf.room.frame.body(name), MARKUP));
    });

    await t.test("the friend follows to another scene, in the same room", async () => {
        await newcomer.page.locator("#scene").click();
        await newcomer.page.getByRole("button", { name: /^Pyramid/ }).click();
        for (const tab of [newcomer, friend]) {
            await tab.says("Pyramid", "#scene");
            assert.equal((await tab.drawn()).length, 56);
        }
        const { rooms } = await (await joinAsAdmin(t, server)).ask({ type: "list_rooms" });
        assert.equal(rooms.length, 1);
    });

    await newcomer.close();
    await friend.close();
});

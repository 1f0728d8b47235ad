// A recording's timeline.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ground, kerf, sceneFile, scratch, serve } from "../../test/support.mjs";
import { DESKTOP, launch, Tab } from "./browser.mjs";

const [CUT_TICK, LAST_TICK] = [120, 240];
const SCENE = {
    bodies: [
        ground,
        { position: [0, 0.5, 0], material: { color: "#3f8f43", cap: "#ff0000" }, shape: { type: "box", size: 1 } },
    ],
    script: [
        { tick: CUT_TICK - 1, type: "cut", point: [0, 0, 0], normal: [0, 0, 1], push: 6 },
        { tick: 100, type: "explode", position: [0, 0, 40], radius: 1, impulse: 1, cloud: true },
    ],
};

test("a recording is scrubbed, and played at another speed", async (t) => {
    const recording = join(scratch(t), "match.kerf");
    kerf(["run", sceneFile(t, SCENE), "--ticks", String(LAST_TICK), "--record", recording, "--quiet"]);
    const { link } = await serve(t, recording, ["--paused"]);
    const tab = await Tab.join(await (await launch(t)).newContext(DESKTOP), link);
    const { page } = tab;
    const slider = await page.getByRole("slider").boundingBox();
    const along = (share) => ({ x: slider.x + share * slider.width, y: slider.y + 0.65 * slider.height });
    const shownTick = async (share) => {
        const tick = await tab.until((wanted) => {
            const { tick } = globalThis.kerf.room.frame;
            return Math.abs(tick - wanted) < 15 && tick === document.querySelector("#scrub").valueAsNumber && tick;
        }, share * LAST_TICK);
        await tab.shows(tick);
    };

    const mark = await page.locator("#marks [data-event=cut]").boundingBox();
    assert.ok(Math.abs(mark.x - along(CUT_TICK / LAST_TICK).x) < 4, "the cut has its mark");
    assert.ok(await page.locator("#tools").isHidden());

    const middle = await tab.pixelOf([0, 0.5, 0]);
    await tab.drag(along(0.02), along(0.8));
    await shownTick(0.8);
    assert.deepEqual((await tab.drawn()).sort(), [1, 3, 4]);
    assert.ok((await tab.redPixels(middle, 120)) > 30, "the cut face shows");
    await tab.until(() => globalThis.kerf.view.picture.animating); // the cloud, whose explosion was skipped

    await page.mouse.move(along(0.2).x, along(0.2).y, { steps: 2 });
    await page.mouse.up();
    await shownTick(0.2);
    assert.deepEqual((await tab.drawn()).sort(), [1, 2]);
    assert.equal(await tab.redPixels(middle, 120), 0);
    assert.equal(await page.evaluate(() => globalThis.kerf.view.picture.animating), false);

    await page.keyboard.press("o");
    assert.ok(await page.getByLabel("Contacts").isHidden());
    await page.getByLabel("Tick time and bandwidth").check();
    await tab.says(/^[01] of 2$/, "#meters");
    await page.keyboard.press("Escape");

    await page.getByLabel("Speed").selectOption("8");
    await tab.until(() => globalThis.kerf.client.clock.speed === 8);
    await tab.press("Play");
    await tab.says("0:04.0 / 0:04.0", "#timeline");
    assert.deepEqual((await tab.drawn()).sort(), [1, 3, 4]);
    await tab.close();
});

// Chromium, and tabs that are worked as a user would. Each fails its test on a console error or a request to elsewhere.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

/* On a busy machine, a tab may take over a minute to compile its shaders. */
const PATIENCE_MILLISECONDS = 300000;
/* WebGL is drawn in software, so each pixel counts. */
export const DESKTOP = { viewport: { width: 600, height: 480 }, deviceScaleFactor: 0.5 };
export const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 0.4, hasTouch: true, isMobile: true };

/** Gives the first truthy result. */
export async function until(look) {
    for (const deadline = Date.now() + PATIENCE_MILLISECONDS; Date.now() < deadline;) {
        const result = await look();
        if (result) return result;
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    assert.fail(`it never held that ${look}`);
}

export async function launch(t, flags = []) {
    const browser = await chromium.launch({
        executablePath: process.env.KERF_CHROMIUM ?? String(execSync("command -v chromium")).trim(),
        args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", ...flags],
    });
    t.after(() => browser.close());
    return browser;
}

function keepNotices() {
    const notices = (globalThis.notices = []);
    new MutationObserver((changes) => {
        for (const { target, addedNodes } of changes)
            if (target.closest?.("#notices")) notices.push(...[...addedNodes].map((node) => node.textContent));
    }).observe(document, { childList: true, subtree: true });
}

export class Tab {
    problems = [];

    /** A context's tabs share their compiled shaders. */
    static async open(context, link) {
        const tab = new Tab();
        const page = (tab.page = await context.newPage());
        const { host } = new URL(link);
        const check = (url) =>
            (new URL(url).host === host && !url.includes("token")) || tab.problems.push(`a request to ${url}`);
        page.setDefaultTimeout(PATIENCE_MILLISECONDS);
        page.on("console", (message) => message.type() === "error" && tab.problems.push(message.text()));
        page.on("pageerror", (error) => tab.problems.push(error.stack));
        page.on("request", (request) => check(request.url()));
        page.on("request", (request) => request.headers().referer && tab.problems.push("a request with a Referer"));
        page.on("websocket", (socket) => check(socket.url()));
        await page.addInitScript(keepNotices);
        await page.goto(`${link}${link.includes("#") ? "&" : "#"}quality=low`);
        return tab;
    }

    static async join(context, link) {
        const tab = await Tab.open(context, link);
        await tab.until(() => globalThis.kerf);
        return tab;
    }

    /** `look` runs in the page. */
    until(look, argument) {
        const ask = async () => {
            assert.deepEqual(this.problems, []);
            return this.page.evaluate(look, argument);
        };
        ask.toString = () => `${look} for ${JSON.stringify(argument)}`;
        return until(ask);
    }

    press(name) {
        return this.page.getByRole("button", { name, exact: true }).click();
    }

    says(text, where) {
        return this.page.locator(where).getByText(text).first().waitFor();
    }

    /** Waits for a notice, which may have come and gone already. */
    async notes(pattern) {
        const fits = (notice) => (pattern.test ? pattern.test(notice) : notice.includes(pattern));
        await until(async () => (await this.page.evaluate(() => globalThis.notices)).some(fits));
    }

    /** Waits until it has drawn that tick, with its camera at rest. */
    shows(tick) {
        return this.until((tick) => {
            const { room, view } = globalThis.kerf;
            const { now, goal } = view.orbit;
            const resting = now.distance === goal.distance && now.yaw === goal.yaw && now.target.equals(goal.target);
            return room.frame.tick === tick && resting && !view.stale;
        }, tick);
    }

    /** The ids of the bodies that are drawn. */
    drawn() {
        return this.page.evaluate(() => {
            const { room, view } = globalThis.kerf;
            return room.frame.bodies.map(({ id }) => id).filter((id) => view.picture.boundsOf(id));
        });
    }

    /** The pixel that shows a point of the world. */
    pixelOf(point) {
        return this.page.evaluate((point) => {
            const { picture, size } = globalThis.kerf.view;
            const { x, y } = picture.focus.clone().fromArray(point).project(picture.camera);
            return { x: ((1 + x) * size.x) / 2, y: ((1 - y) * size.y) / 2 };
        }, point);
    }

    /** Leaves the button down. */
    async drag(from, to) {
        await this.page.mouse.move(from.x, from.y);
        await this.page.mouse.down();
        await this.page.mouse.move(to.x, to.y, { steps: 2 });
    }

    /** How many pixels on the screen, within `reach` of one, are red, and not brown or orange. */
    async redPixels({ x, y }, reach) {
        const png = await this.page.screenshot({
            clip: { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach },
        });
        return this.page.evaluate(
            async (bytes) => {
                const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
                const paper = new OffscreenCanvas(image.width, image.height).getContext("2d", {
                    willReadFrequently: true,
                });
                paper.drawImage(image, 0, 0);
                const { data } = paper.getImageData(0, 0, image.width, image.height);
                const isRed = (red, green, blue) =>
                    red > 70 && red > 1.6 * green && red > 1.6 * blue && blue > 0.8 * green - 5;
                return data.filter((_, at) => at % 4 === 0 && isRed(...data.subarray(at, at + 3))).length;
            },
            [...png],
        );
    }

    async close() {
        await this.page.close();
        assert.deepEqual(this.problems, []);
    }
}

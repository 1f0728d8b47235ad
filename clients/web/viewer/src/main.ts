// The viewer's start, and its loop of frames.
import { type Address, readAddress } from "./address.js";
import { attend } from "./attendance.js";
import { Controls } from "./input/controls.js";
import { byId } from "./page/dom.js";
import { closeGate } from "./page/notices.js";
import { wirePage } from "./page/wiring.js";
import type { Quality } from "./picture/picture.js";
import { View } from "./view.js";
import { Visit } from "./visit.js";

function openView(quality: Quality): View | undefined {
    try {
        return new View(byId<HTMLCanvasElement>("view"), quality);
    } catch {
        closeGate(
            "This browser can't draw the scene",
            "The viewer needs WebGL 2. Turn on hardware acceleration, or try another browser. The server itself is running.",
        );
        return undefined;
    }
}

function run(address: Address, view: View): void {
    const controls = new Controls();
    let visit: Visit | undefined;
    let lastScene: string | undefined | null = null;
    wirePage((files, point) => visit?.addFiles(files, point));

    const quality = byId<HTMLSelectElement>("quality");
    quality.value = address.quality;
    quality.onchange = () => {
        view.picture.quality = quality.value as Quality;
        view.fit();
    };
    addEventListener("resize", () => {
        view.fit();
        visit?.director.refit();
    });
    addEventListener("hashchange", () => location.reload());
    addEventListener("pagehide", ({ persisted }) => {
        if (!persisted) void visit?.room.client.close();
    });

    /* A browser calls for no frames in a hidden tab. */
    let then = performance.now();
    const frame = (): void => {
        requestAnimationFrame(frame);
        const now = performance.now();
        visit?.advance((now - then) / 1000);
        then = now;
        if (visit) view.draw();
    };
    requestAnimationFrame(frame);

    void attend(address, async (client) => {
        const keepsCamera = lastScene === client.welcome.scene && view.orbit.handledAt > 0;
        lastScene = client.welcome.scene;
        visit = new Visit(client, view, controls, keepsCamera);
        Object.assign(globalThis, { kerf: { client, view, room: visit.room } }); /* for the browser's console */
        const end = await client.closed;
        if (visit.room.ownBody) lastScene = null;
        visit.close();
        visit = undefined;
        return end;
    });
}

const address = readAddress();
const view = openView(address.quality);
if (view) run(address, view);

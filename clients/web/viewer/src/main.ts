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

/** A slow frame is followed by a rest. With no GPU, drawing would else leave no time for messages and input. */
const SLOW_FRAME_MILLISECONDS = 120;
const LONGEST_REST_MILLISECONDS = 500;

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

/** `frame` returns whether it has drawn. A browser calls for none in a hidden tab. */
function runFrames(frame: (seconds: number) => boolean): void {
    let then = performance.now();
    let drew = false;
    let restUntil = 0;
    const next = (): void => {
        requestAnimationFrame(next);
        const now = performance.now();
        if (drew && now - then > SLOW_FRAME_MILLISECONDS)
            restUntil = now + Math.min((now - then) / 2, LONGEST_REST_MILLISECONDS);
        drew = false;
        if (now < restUntil) return;
        drew = frame((now - then) / 1000);
        then = now;
    };
    requestAnimationFrame(next);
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

    runFrames((seconds) => {
        visit?.advance(seconds);
        return visit !== undefined && view.draw();
    });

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

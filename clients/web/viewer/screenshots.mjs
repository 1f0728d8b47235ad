// Takes screenshots of the viewer, from build/kerf or KERF_PROGRAM. See docs/picture.md.
// usage: node screenshots.mjs                    remakes the README's picture
//        node screenshots.mjs FOLDER [SCENE...]  puts one of each built-in scene there
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Quaternion, Vector3 } from "three";
import { enter, serve } from "../test/support.mjs";
import { Tab, launch } from "./test/browser.mjs";

const README_PICTURE = fileURLToPath(new URL("../../../docs/images/viewer.jpg", import.meta.url));
/** The tick at which a scene is best seen. */
const TICKS = {
    rubble: 300,
    slicing: 330,
    fruit: 213,
    tower: 480,
    laser: 108,
    dismemberment: 270,
    ship: 390,
    ragdoll: 60,
    course: 120,
    car: 300,
    glider: 390,
    curtain: 225,
    jelly: 300,
    guard_rail: 78,
    log_bridge: 210,
    wing: 300,
    range: 444,
    grenades: 255,
    crossbow: 147,
    blast: 300,
};
const USUAL_TICK = 120;

const endings = [];
const run = { after: (ending) => endings.unshift(ending) };

/** Calls `play` with an admin of a paused room of the scene, and saves what a tab shows at the tick that this gives. */
async function shoot(context, address, scene, path, play) {
    const room = `shot_${scene}`;
    await (await enter(run, address, { subscribe: false })).request({ type: "create_room", room, scene, paused: true });
    const admin = await enter(run, address, { room, subscribe: false });
    const tab = await Tab.join(context, `http://${address}/#room=${room}&quality=high`);
    await tab.shows(await play(admin));
    await tab.page.screenshot({ path, quality: 88 });
    await tab.close();
    console.log(path);
}

async function step(admin, ticks) {
    return (await admin.request({ type: "step", ticks })).tick;
}

/** Halves a body, and turns both caps up and towards the camera. */
async function layOpen(admin, name, normal, gap) {
    const { bodies } = await admin.request({ type: "get_state" });
    const { id, center, rotation } = bodies.find((body) => body.name === name);
    await Promise.all([admin.request({ type: "cut", target: id, point: center, normal }), step(admin, 1)]);
    const halves = (await admin.request({ type: "get_state" })).bodies.slice(-2);
    const settings = halves.map((half) => {
        const side = Math.sign(new Vector3(...half.center).sub(new Vector3(...center)).dot(new Vector3(...normal)));
        const facing = new Vector3(-0.3 * side, 0.75, 0.65).normalize();
        const turn = new Quaternion().setFromUnitVectors(new Vector3(...normal).multiplyScalar(-side), facing);
        const position = [center[0] + side * gap, center[1], center[2]];
        return {
            type: "set",
            target: half.id,
            position,
            rotation: turn.multiply(new Quaternion(...rotation)).toArray(),
        };
    });
    await Promise.all([...settings.map((setting) => admin.request(setting)), step(admin, 1)]);
}

async function sliceMelon(admin) {
    await step(admin, 150);
    await layOpen(admin, "orange", [0, 1, 0], 0.25);
    await step(admin, 10);
    await layOpen(admin, "melon", [1, 0, 0], 0.55);
    return step(admin, 13);
}

try {
    const [folder, ...asked] = process.argv.slice(2);
    const { address } = await serve(run, "demo", ["--paused"]);
    const viewport = folder ? { width: 960, height: 540 } : { width: 1280, height: 720 };
    const context = await (await launch(run)).newContext({ viewport });
    if (folder) {
        const { scenes } = await (await enter(run, address, { subscribe: false })).request({ type: "list_scenes" });
        mkdirSync(folder, { recursive: true });
        for (const scene of asked.length ? asked : scenes.map(({ name }) => name))
            await shoot(context, address, scene, join(folder, `${scene}.jpg`), (admin) =>
                step(admin, TICKS[scene] ?? USUAL_TICK),
            );
    } else {
        await shoot(context, address, "demo", README_PICTURE, sliceMelon);
    }
} finally {
    for (const ending of endings) await ending();
}

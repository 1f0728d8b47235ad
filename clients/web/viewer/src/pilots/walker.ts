// Walks a character. It is predicted, so it answers at once, if the server was built with the wasm for that.
import type { BodyDef, Predictor, Vec3 } from "@kerf/client";
import type { Controls } from "../input/controls.js";
import { toast } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { type Pilot, Reins, spawnStandIn } from "./pilot.js";

/** The bundler's name for it, or "". */
declare const PREDICT_WASM: string;

const SPEEDS = { walk: 3.5, run: 7 };
const HEIGHT = 1.8;
const RUN_UP = 4;
const FIGURE: BodyDef = {
    shape: { type: "capsule", radius: 0.3, height: HEIGHT },
    material: { color: "#3d8bfd", cap: "#cfe2ff" },
    character: { push_force: 5000 },
    cuttable: false,
};

async function predictor(room: Room, target: number | string): Promise<Predictor | undefined> {
    try {
        return PREDICT_WASM
            ? await room.client.predict({ target, wasm: new URL(PREDICT_WASM, location.href) })
            : undefined;
    } catch (error) {
        toast(`Walking is not predicted: ${error instanceof Error ? error.message : error}`);
        return undefined;
    }
}

export async function startWalking(room: Room, view: View): Promise<Pilot> {
    const { character, max_speed = Infinity } = room.client.welcome;
    const target = character ?? (await spawnStandIn(room, view, FIGURE, HEIGHT / 2 + 0.02, RUN_UP));
    const prediction = await predictor(room, target);
    const reins = new Reins(room);
    return {
        target,
        hint: "W A S D to walk, Shift to run, Space to jump.",
        action: "Jump",
        distance: 7,
        steer(controls: Controls, seconds: number): void {
            const way = controls.way.rotateAround({ x: 0, y: 0 }, view.orbit.now.yaw);
            const moving = way.lengthSq() > 0;
            const facing: Vec3 | undefined = moving ? [way.x, 0, -way.y] : undefined;
            way.multiplyScalar(Math.min(controls.hurry ? SPEEDS.run : SPEEDS.walk, max_speed));
            const input = { velocity: [way.x, 0, -way.y] as Vec3, facing, jump: controls.takeAction() };
            if (prediction) prediction.update(input, seconds);
            else reins.hold({ type: "move", target, ...input }, moving, input.jump);
        },
        stop(): void {
            prediction?.stop();
            room.tell(character ? { type: "move", target } : { type: "remove", target });
        },
    };
}

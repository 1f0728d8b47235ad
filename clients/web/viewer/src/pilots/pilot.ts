// What walking and driving share: a body of the user's own, and commands that hold until the next.
import type { BodyDef, GameRequest } from "@kerf/client";
import { Vector3 } from "three";
import type { Controls } from "../input/controls.js";
import { complain } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";

export interface Pilot {
    /** The body's id or name. */
    readonly target: number | string;
    readonly hint: string;
    /** The label of the button beside the stick. */
    readonly action: string;
    /** Metres from the camera. */
    readonly distance: number;
    /** In each frame, before the world is read. */
    steer(controls: Controls, seconds: number): void;
    stop(): void;
}

const REPEAT_MILLISECONDS = 250;
const LEAST_MILLISECONDS = 30;

/**
 * Spawns it `height` above the ground, and `back` metres towards the camera from what that looks at. Its name has the
 * server remove it if this tab goes.
 */
export async function spawnStandIn(
    room: Room,
    view: View,
    body: BodyDef,
    height: number,
    back: number,
): Promise<number> {
    const { target, yaw, distance } = view.orbit.now;
    const origin = new Vector3(Math.sin(yaw) * back, distance, Math.cos(yaw) * back).add(target).toArray();
    const { hits = [] } = await room.client.request({ type: "raycast", origin, direction: [0, -1, 0], max_hits: 1 });
    if (!hits.length) throw new Error("There is no ground here to stand on.");
    const [x, y, z] = hits[0].point;
    const { id } = await room.act({
        type: "spawn",
        body: {
            ...body,
            name: `guest:${room.client.welcome.client}`,
            position: [x, y + height, z],
            rotation: [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)],
        },
    });
    return id!;
}

/** Sends a command when it changes. While it asks for anything it is repeated, so that a script can't take over. */
export class Reins {
    private last = "";
    private sentAt = 0;

    constructor(private readonly room: Room) {}

    hold(command: GameRequest, active: boolean, urgent = false): void {
        const { client } = this.room;
        if (client.clock.paused || client.status !== "connected" || !this.room.ownBody) {
            this.last = "";
            return;
        }
        const text = JSON.stringify(command);
        const waited = performance.now() - this.sentAt;
        const due = text === this.last ? active && waited > REPEAT_MILLISECONDS : urgent || waited > LEAST_MILLISECONDS;
        if (!due) return;
        this.last = text;
        this.sentAt = performance.now();
        client.request(command).catch((error: { code?: string }) => error.code !== "not_found" && complain(error));
    }
}

// Drives a player's own vehicle, or the scene's car or aircraft. Where there is none, it brings a car.
import type { Body, BodyDef } from "@kerf/client";
import { Quaternion, Vector3 } from "three";
import { shortestTurn } from "../camera/orbit.js";
import type { Controls } from "../input/controls.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { type Pilot, Reins, spawnStandIn } from "./pilot.js";

/** Only a whole state tells which bodies have wings, so a larger room is not searched for one. */
const MAX_SEARCHED_BODIES = 200;
/** The camera swings in behind at this rate in 1/s, once the user has left it alone for so long. */
const CHASE = { rate: 2, afterMilliseconds: 1500 };
/** m/s, above which pulling against the way of travel brakes. */
const ROLLING = 1;
const RUN_UP = 12;

const CAR: BodyDef = {
    material: { color: "#f2b134", cap: "#4a4f57" },
    mass: 1300,
    cuttable: false,
    shape: {
        type: "compound",
        parts: [
            { shape: { type: "box", size: [1.6, 0.5, 3.8] } },
            {
                shape: { type: "box", size: [1.4, 0.45, 1.8] },
                position: [0, 0.475, 0.25],
                material: { color: "#2b3440", density: 100 },
            },
        ],
    },
    vehicle: {
        wheels: [-1.25, 1.25].flatMap((z) =>
            [-0.85, 0.85].map((x) => ({ position: [x, -0.25, z] as [number, number, number] })),
        ),
    },
};

const isTaken = ({ name }: Body): boolean => /^(guest|player):/.test(name ?? "");

async function findVehicle(room: Room): Promise<Body | undefined> {
    const { frame, client } = room;
    if (client.welcome.character) return frame.body(client.welcome.character);
    const car = frame.bodies.find((body) => body.vehicle && !isTaken(body));
    if (car || frame.bodies.length > MAX_SEARCHED_BODIES) return car;
    const state = await client.request({ type: "get_state" });
    const aircraft = state.bodies.find((body) => body.aero?.wings.length && body.motion === "dynamic");
    return aircraft && room.frame.body(aircraft.id);
}

function chase(view: View, body: Body, seconds: number): void {
    const { goal, handledAt } = view.orbit;
    if (!body.moved || performance.now() - handledAt < CHASE.afterMilliseconds) return;
    const back = new Vector3(0, 0, 1).applyQuaternion(new Quaternion(...body.rotation));
    goal.yaw += shortestTurn(goal.yaw, Math.atan2(back.x, back.z)) * (1 - Math.exp(-CHASE.rate * seconds));
}

export async function startDriving(room: Room, view: View): Promise<Pilot> {
    const found = await findVehicle(room);
    const own = room.client.welcome.character;
    const target = own ?? found?.id ?? (await spawnStandIn(room, view, CAR, 1, RUN_UP));
    const flies = found !== undefined && !found.vehicle;
    const reins = new Reins(room);
    return {
        target,
        hint: flies ? "W and S to dive and climb, A and D to bank." : "W A S D to drive, Space for the handbrake.",
        action: flies ? "Thrust" : "Brake",
        distance: 4.5 * (found?.shape.radius ?? 2.2),
        steer(controls: Controls, seconds: number): void {
            const { x, y } = controls.way;
            const action = Number(controls.takeAction());
            const speed = room.ownBody?.vehicle?.speed ?? 0;
            const brakes = Math.abs(speed) > ROLLING && y * speed < 0;
            const input = flies
                ? { pitch: -y, roll: x, yaw: 0.3 * x, throttle: action }
                : { steer: x, throttle: brakes ? 0 : y, brake: brakes ? Math.abs(y) : y ? 0 : 0.15, handbrake: action };
            reins.hold({ type: "drive", target, ...input }, true);
            if (room.ownBody) chase(view, room.ownBody, seconds);
        },
        stop(): void {
            room.tell(own || found ? { type: "drive", target, brake: 1 } : { type: "remove", target });
        },
    };
}

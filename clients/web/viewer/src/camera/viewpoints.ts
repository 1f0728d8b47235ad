// Where the camera starts in each built-in scene. Any other is framed by its bodies.
import type { Vec3 } from "@kerf/client";

export interface Viewpoint {
    /** What must be in view: a box, or as much around a body that the camera follows. */
    low: Vec3;
    high: Vec3;
    /** Radians from +z towards +x, and above the horizon. */
    yaw: number;
    pitch: number;
    follow?: string;
}

export const USUAL_ANGLES = { yaw: 0.4, pitch: 0.32 };

function box(low: Vec3, high: Vec3, yaw = USUAL_ANGLES.yaw, pitch = USUAL_ANGLES.pitch, follow?: string): Viewpoint {
    return { low, high, yaw, pitch, follow };
}

export const VIEWPOINTS = new Map<string, Viewpoint>([
    ["demo", box([-1.5, -0.5, -0.5], [1.5, 2.1, 0.5], 0.2, 0.26)],
    ["pyramid", box([-5.5, -2.5, -1], [5.5, 10.5, 1], 0.45, 0.15)],
    ["rubble", box([-6, -0.9, -4], [6, 5, 4], 0.4, 0.24)],
    ["slicing", box([-5.5, -0.9, 0], [5, 3.2, 3.5], 0.2, 0.28)],
    ["fruit", box([-1.8, 0.9, -0.3], [1.8, 3.4, 0.3], 0, 0.16)],
    ["tower", box([-2, -0.9, -2], [2.5, 5.6, 2], 0.6, 0.22)],
    ["laser", box([-3.5, -0.9, -2], [3.5, 3.6, 1], 0.35, 0.24)],
    ["dismemberment", box([-1, -0.35, -0.3], [1, 2.1, 0.8], 0.35, 0.15)],
    ["ship", box([-2.5, -2.5, -1.5], [3.5, 3, 1.5], 0.6)],
    ["ragdoll", box([-0.5, -0.7, 0], [0.5, 3.6, 3.5], 0.8, 0.2)],
    ["rope_bridge", box([-7, 1, -1], [7, 5, 1], 0.35, 0.25)],
    ["course", box([-5, -1, -2], [5, 2, 2], -0.35, 0.35, "walker")],
    ["car", box([-3.5, -1.2, -3], [3.5, 1.8, 3], 0.6, 0.22, "car")],
    ["glider", box([-8, -3, -4], [8, 3, 4], 0.45, 0.25, "glider")],
    ["flag", box([-0.6, 3.7, -0.5], [2.4, 6.3, 0.5], 0.2, -0.08)],
    ["curtain", box([-2, -0.6, -0.3], [2, 3.3, 0.7], 0.3, 0.12)],
    ["jelly", box([-0.6, -0.3, -0.4], [0.6, 0.9, 0.4], 0.45, 0.3)],
    ["guard_rail", box([-3.5, -0.6, -1], [3.5, 1.5, 4], -2.3, 0.3)],
    ["log_bridge", box([-5.5, 0, -1], [5.5, 3.2, 1], 0.3, 0.2)],
    ["wing", box([-0.8, 0.3, -0.8], [5.3, 3, 0.8], 0.35, 0.2)],
    ["range", box([0, -0.9, -4], [14, 3, 6], -1.45, 0.14)],
    ["grenades", box([-5, -0.9, -3], [12, 6, 6], 0.02, 0.3)],
    ["crossbow", box([0, -0.9, -7], [14, 2.5, 1], -1.3, 0.14)],
    ["blast", box([-45, -18, -30], [45, 108, 30], 0.3, 0.02)],
]);

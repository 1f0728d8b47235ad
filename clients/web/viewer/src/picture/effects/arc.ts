// The arc of a throw that is being aimed: dots, and a ring where it ends.
import { Vector3 } from "three";
import type { Brushes, Ink } from "./brushes.js";

const CLEAR: Ink = [1, 1, 1, 0.95];
const BLOCKED: Ink = [1, 0.35, 0.25, 0.95];
const OUTLINE: Ink = [0.05, 0.07, 0.1, 0.45];
const RING_SIDES = 32;
const from = new Vector3();
const to = new Vector3();

export function drawArc(brushes: Brushes, points: readonly Vector3[], blocked: boolean): void {
    const end = points.at(-1);
    if (!end) return;
    const radius = 0.12 + 0.015 * end.distanceTo(points[0]);
    for (const [ink, pixels] of [
        [OUTLINE, 1.5],
        [blocked ? BLOCKED : CLEAR, 0],
    ] as const) {
        for (const point of points.slice(1)) brushes.streak(point, point, 0, 3.5 + pixels, ink);
        for (let i = 0; i < RING_SIDES; i++) {
            from.setFromCylindricalCoords(radius, (2 * Math.PI * i) / RING_SIDES, 0.03).add(end);
            to.setFromCylindricalCoords(radius, (2 * Math.PI * (i + 1)) / RING_SIDES, 0.03).add(end);
            brushes.link(from, to, 0, 2 + pixels, ink);
        }
    }
}

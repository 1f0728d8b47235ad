// How contacts and interest tiles are drawn, as pairs of lines' ends.
import type { ContactPoint, Tile } from "@kerf/client";
import { Color, MathUtils, Vector3 } from "three";

type Add = (end: Vector3, color: Color) => void;

const LIGHT = new Color("#ffe14d");
const HEAVY = new Color("#ff2a2a");
/** The powers of ten, in newtons, between which a contact goes from short and light to long and heavy. */
const FORCES = [0, 5] as const;
const TILE = new Color("#3dffb0");
const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

/** A small cross, and a line along the normal. `size` is the metres of the longest. */
export function drawContacts(contacts: readonly ContactPoint[], size: number, add: Add): void {
    const [point, end, color] = [new Vector3(), new Vector3(), new Color()];
    for (const contact of contacts) {
        const weight = MathUtils.clamp(MathUtils.inverseLerp(...FORCES, Math.log10(contact.force)), 0, 1);
        color.lerpColors(LIGHT, HEAVY, weight);
        add(point.fromArray(contact.point), color);
        add(
            end
                .fromArray(contact.normal)
                .multiplyScalar(size * (0.3 + 0.7 * weight))
                .add(point),
            color,
        );
        for (const axis of AXES)
            for (const way of [-1, 1]) add(end.copy(point).addScaledVector(axis, (way * size) / 8), color);
    }
}

export function drawTiles(tiles: readonly Tile[], add: Add): void {
    const end = new Vector3();
    for (const { center, size } of tiles) {
        const corner = (bits: number): Vector3 =>
            end.fromArray(center.map((middle, axis) => middle + ((bits >> axis) & 1 ? size : -size) / 2));
        for (let bits = 0; bits < 8; bits++) {
            for (const axis of [1, 2, 4].filter((bit) => !(bits & bit))) {
                add(corner(bits), TILE);
                add(corner(bits | axis), TILE);
            }
        }
    }
}

// Carries a wide ground on to the horizon, a little darker, since nothing can stand there.
import { Color, Vector3 } from "three";
import { coatOf } from "../solids/model.js";
import type { Solid, Solids } from "../solids/solids.js";
import type { BodyView } from "./body.js";
import { shapeBounds } from "./shapes.js";

/** Metres across, below which a ground is a platform in the open. */
const MIN_WIDTH = 100;
const REACH = 2e5;
/** Rings, each this much wider than the last, keep triangles small where they are near. */
const GROWTH = 3;
const BLACK = new Color(0, 0, 0);
const CORNERS = [
    [-1, -1],
    [-1, 1],
    [1, 1],
    [1, -1],
];

export function addApron(solids: Solids, ground: BodyView): Solid | undefined {
    const bounds = shapeBounds(ground.body.shape);
    const [center, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
    if (Math.min(size.x, size.z) < MIN_WIDTH) return undefined;
    const height = ground.body.shape.primitive ? bounds.max.y : bounds.min.y;
    const positions: number[] = [];
    const indices: number[] = [];
    for (
        let scale = 0.5, first = 0;
        first < 8 || scale * Math.min(size.x, size.z) < GROWTH * REACH;
        scale *= GROWTH, first += 4
    ) {
        for (const [x, z] of CORNERS)
            positions.push(center.x + x * scale * size.x, height, center.z + z * scale * size.z);
        for (let k = 0; first && k < 4; k++) {
            const [here, next] = [first + k, first + ((k + 1) % 4)];
            indices.push(here - 4, here, next, here - 4, next, next - 4);
        }
    }
    const { paint, block } = ground.solid.model.coats[0];
    const normals = positions.map((_, i) => Number(i % 3 === 1));
    const coat = coatOf({
        paint,
        block: { ...block, form: "mesh" },
        positions,
        normals,
        indices: Uint32Array.from(indices),
    });
    const apron = solids.add({ coats: [coat], role: "ground" }, ground.seed);
    solids.move(apron, ground.body.position, ground.body.rotation);
    solids.tint(apron, BLACK, 0.12);
    return apron;
}

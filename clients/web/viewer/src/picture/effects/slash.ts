// The flash along a cut, and the juice, chips or sparks that fly from it.
import { Vector3 } from "three";
import { random } from "../noise.js";
import { VERTEX } from "../solids/model.js";
import type { Coat } from "../solids/model.js";
import type { BodyView } from "../world/body.js";
import type { Brushes, Effect, Ink } from "./brushes.js";
import { drawSpark, drawSpeck, scattered } from "./bursts.js";

const LIFE = 0.7;
const FLASH_LIFE = 0.22;
const FLASH: Ink = [1.5, 1.35, 1, 0];
/** Past these, a cut is drawn with no flash, or a part of one. */
const MAX_CAP_INDICES = 6000;
const MAX_EDGES = 200;
const a = new Vector3();
const b = new Vector3();

/** Names a vertex by its place in the uncut model, which is the same in a body and its pieces. */
function keyOf({ vertices, block }: Coat, vertex: number): string {
    const at = vertex * VERTEX.stride + VERTEX.rest;
    return a
        .fromArray(vertices, at)
        .multiplyScalar(2000 / block.half.length())
        .round()
        .toArray()
        .join();
}

function capsOf(coats: readonly Coat[]): readonly Coat[] | undefined {
    const caps = coats.filter((coat) => coat.paint.cap);
    return caps.reduce((sum, cap) => sum + cap.indices.length, 0) <= MAX_CAP_INDICES ? caps : undefined;
}

export interface Edge {
    readonly coat: Coat;
    /** In the piece's frame. */
    readonly from: Vector3;
    readonly to: Vector3;
}

/** The outline of the caps that a piece has and its parent lacked: those with no corner on any of the parent's. */
export function freshOutline(parent: readonly Coat[], piece: readonly Coat[]): Edge[] {
    const [before, after] = [capsOf(parent), capsOf(piece)];
    if (!before || !after) return [];
    const old = new Set(before.flatMap((cap) => Array.from(cap.indices, (vertex) => keyOf(cap, vertex))));
    const edges = new Map<string, Edge>();
    for (const coat of after) {
        const place = (vertex: number): Vector3 => new Vector3().fromArray(coat.vertices, vertex * VERTEX.stride);
        for (let first = 0; first < coat.indices.length; first += 3) {
            const corners = coat.indices.subarray(first, first + 3);
            const keys = Array.from(corners, (vertex) => keyOf(coat, vertex));
            if (keys.some((key) => old.has(key))) continue;
            for (let k = 0; k < 3; k++) {
                const next = (k + 1) % 3;
                if (edges.delete(`${keys[next]} ${keys[k]}`)) continue; // it lies between two triangles
                edges.set(`${keys[k]} ${keys[next]}`, { coat, from: place(corners[k]), to: place(corners[next]) });
            }
        }
    }
    return [...edges.values()];
}

export function slash(parent: readonly Coat[], piece: BodyView): Effect | undefined {
    const edges = freshOutline(parent, piece.solid.model.coats).slice(0, MAX_EDGES);
    if (!edges.length) return undefined;
    const seed = piece.id + edges.length;
    const length = edges.reduce((sum, edge) => sum + edge.from.distanceTo(edge.to), 0);
    const size = Math.min(length / 6, 1);
    const middle = edges.reduce((sum, edge) => sum.add(edge.from), new Vector3()).divideScalar(edges.length);
    piece.toWorld(middle);
    const specks = Array.from({ length: Math.ceil(10 + 50 * size) }, (_, i) => {
        const { coat, from, to } = edges[Math.floor(random(seed, i) * edges.length)];
        const start = piece.toWorld(from.clone().lerp(to, random(~seed, i)));
        const luck = random(seed + 1, i);
        const velocity = start
            .clone()
            .sub(middle)
            .setLength(0.4 + 2 * luck)
            .addScaledVector(scattered(seed + 2, i, a), 0.6);
        velocity.y += 0.8;
        const { r, g, b: blue } = coat.paint.color.clone().convertLinearToSRGB();
        const hot = coat.paint.glow > 0 || coat.paint.pattern.spray === "sparks";
        const radius = Math.sqrt(size) * (coat.paint.pattern.spray === "juice" ? 0.016 : 0.008) * (1.2 - luck);
        return { start, velocity, luck, hot, radius, ink: [r, g, blue, 0.9] as const };
    });

    function draw(brushes: Brushes, age: number): void {
        const strength = (1 - age / FLASH_LIFE) ** 2;
        for (const { from, to } of age < FLASH_LIFE ? edges : [])
            brushes.link(piece.toWorld(a.copy(from)), piece.toWorld(b.copy(to)), 0.025 * size, 3, FLASH, strength);
        for (const { start, velocity, luck, hot, radius, ink } of specks) {
            if (hot) drawSpark(brushes, start, a.copy(velocity).multiplyScalar(1.6), age, LIFE * (0.3 + 0.7 * luck));
            else drawSpeck(brushes, start, velocity, age, radius * (1 - (age / LIFE) ** 3), ink, 1 - (age / LIFE) ** 4);
        }
    }
    return { life: LIFE, draw };
}

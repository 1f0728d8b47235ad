// Draws one soft body: a surface that bends, and rods for a rope's or a frame's segments.
import type { SoftBody } from "@kerf/client";
import { Box3, Quaternion, Vector3 } from "three";
import { VERTEX, blockOf } from "../solids/model.js";
import type { Block, Coat } from "../solids/model.js";
import { capPaint, skinPaint } from "../solids/paints.js";
import type { Paint } from "../solids/paints.js";
import { PATTERNS } from "../solids/patterns.js";
import type { Solid, Solids } from "../solids/solids.js";
import { crease, deform } from "./creases.js";
import type { Creased } from "./creases.js";
import { beadModel, rodModel, span } from "./props.js";
import type { Drawn } from "./roster.js";

const CREASE_ANGLE = 1;
const USUAL_PATTERNS = {
    cloth: PATTERNS.fabric,
    balloon: PATTERNS.paint,
    rope: PATTERNS.rope,
    solid: PATTERNS.plain,
    frame: PATTERNS.metal,
};
const UP = new Vector3(0, 1, 0);
const from = new Vector3();
const to = new Vector3();

/** The metres that one unit of u, and one of v, span on a cloth. */
function sheetSize({ positions, indices }: SoftBody, uvs: Float32Array): Vector3 {
    const sum = new Vector3();
    let weight = 0;
    for (let i = 0; i < indices.length; i += 3) {
        const [a, b, c] = indices.subarray(i, i + 3);
        const [ub, vb, uc, vc] = [b, c].flatMap((corner) => [0, 1].map((k) => uvs[2 * corner + k] - uvs[2 * a + k]));
        const [toB, toC] = [b, c].map((corner) =>
            new Vector3().fromArray(positions, 3 * corner).sub(from.fromArray(positions, 3 * a)),
        );
        sum.x += to.copy(toB).multiplyScalar(vc).addScaledVector(toC, -vb).length();
        sum.y += to.copy(toC).multiplyScalar(ub).addScaledVector(toB, -uc).length();
        weight += Math.abs(ub * vc - uc * vb);
    }
    return sum.divideScalar(weight);
}

/** The way along which points spread most, by power iteration; or up, if that is not most of their spread. */
function longAxis(points: readonly Vector3[]): Vector3 {
    const mean = points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
    const offsets = points.map((point) => point.clone().sub(mean));
    let axis = new Vector3(0.8, 0.5, 0.3);
    for (let round = 0; round < 6; round++) {
        const way = axis.normalize();
        axis = offsets.reduce((sum, offset) => sum.addScaledVector(offset, offset.dot(way)), new Vector3());
    }
    return axis.length() > 0.6 * offsets.reduce((sum, offset) => sum + offset.lengthSq(), 0) ? axis.normalize() : UP;
}

/** Cloth wears its pattern by its UVs. Any other wears it as it is first seen, with a long one's axis along it. */
function restFrame(body: SoftBody): { block: Block; restOf(particle: number): Vector3 } {
    const { uvs, positions } = body;
    const sheet = uvs && sheetSize(body, uvs);
    if (uvs && sheet && sheet.x * sheet.y > 0) {
        const restOf = (i: number): Vector3 => from.set(uvs[2 * i] - 0.5, uvs[2 * i + 1] - 0.5, 0).multiply(sheet);
        return { block: blockOf("mesh", new Vector3(), sheet), restOf };
    }
    const points = Array.from({ length: positions.length / 3 }, (_, i) => new Vector3().fromArray(positions, 3 * i));
    const turn = new Quaternion().setFromUnitVectors(UP, longAxis(points));
    const back = turn.clone().invert();
    const bounds = new Box3().setFromPoints(points.map((point) => point.applyQuaternion(back)));
    const middle = bounds.getCenter(new Vector3());
    const block = blockOf("mesh", middle.clone().applyQuaternion(turn), bounds.getSize(new Vector3()), turn);
    return { block, restOf: (i) => points[i].clone().sub(middle) };
}

/** The skin, and then each of the caps; but for any that has no triangles. */
function patchesOf({ indices, caps }: SoftBody, skin: Paint): { paint: Paint; indices: Uint32Array }[] {
    const coats = new Uint32Array(indices.length / 3);
    caps.forEach(({ triangles }, i) => triangles.forEach((triangle) => (coats[triangle] = i + 1)));
    return [skin, ...caps.map(({ look }) => capPaint(skin, look))]
        .map((paint, coat) => ({ paint, indices: indices.filter((_, i) => coats[Math.floor(i / 3)] === coat) }))
        .filter((patch) => patch.indices.length);
}

function coatsOf(body: SoftBody, paints: readonly Paint[], creased: readonly Creased[]): Coat[] {
    const { block, restOf } = restFrame(body);
    return creased.map(({ particles, indices }, i) => {
        const vertices = new Float32Array(particles.length * VERTEX.stride);
        particles.forEach((particle, at) => restOf(particle).toArray(vertices, at * VERTEX.stride + VERTEX.rest));
        return { paint: paints[i], block, vertices, indices };
    });
}

export class SoftBodyView implements Drawn<SoftBody> {
    /** For each coat of the surface. */
    private readonly creased: Creased[];
    private readonly surface: Solid | undefined;
    private readonly rods: Solid[];
    private readonly knots: Solid[];
    private placed = false;

    constructor(
        private readonly solids: Solids,
        readonly body: SoftBody,
        readonly seed: number,
    ) {
        const sheet = body.type === "cloth" || body.type === "frame";
        const paint = { ...skinPaint(body.material, USUAL_PATTERNS[body.type]), sheet };
        const sharp = body.type === "solid" || body.type === "frame";
        const patches = patchesOf(body, paint);
        const paints = patches.map((patch) => patch.paint);
        this.creased = patches.map(({ indices }) => crease(body.positions, indices, sharp ? CREASE_ANGLE : Infinity));
        if (patches.length)
            this.surface = solids.add({ coats: coatsOf(body, paints, this.creased), role: "deforming" }, seed);
        const [rod, bead] = [rodModel(paint), beadModel(paint)];
        const knots = body.segments.length ? body.positions.length / 3 : 0;
        this.rods = Array.from({ length: body.segments.length / 2 }, () => solids.add(rod, seed));
        this.knots = Array.from({ length: knots }, () => solids.add(bead, seed));
    }

    get id(): number {
        return this.body.id;
    }

    get parts(): readonly Solid[] {
        return [...(this.surface ? [this.surface] : []), ...this.rods, ...this.knots];
    }

    update(body: SoftBody): void {
        if (this.placed && !body.moved) return;
        this.placed = true;
        if (this.surface) {
            this.surface.model.coats.forEach(({ vertices }, i) => deform(vertices, this.creased[i], body.positions));
            this.solids.deformed(this.surface.model);
            this.solids.move(this.surface, body.origin);
        }
        this.knots.forEach((knot, i) => {
            const { origin, positions } = body;
            this.solids.move(
                knot,
                origin.map((coordinate, k) => coordinate + positions[3 * i + k]),
            );
            this.solids.scale(knot, 0.98 * body.thickness);
        });
        this.rods.forEach((rod, i) => {
            const [a, b] = [this.knots[body.segments[2 * i]], this.knots[body.segments[2 * i + 1]]];
            span(this.solids, rod, a.position, b.position, body.thickness);
        });
    }

    /** In the world. */
    bounds(): Box3 {
        return new Box3().setFromArray(this.body.positions).translate(from.fromArray(this.body.origin));
    }

    dispose(): void {
        for (const part of this.parts) this.solids.remove(part);
    }
}

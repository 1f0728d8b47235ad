// Splits a soft body's particles where its surface has a crease, and works out normals as it bends.
import { Triangle, Vector3 } from "three";
import { VERTEX } from "../solids/model.js";

export interface Creased {
    /** For each vertex. */
    readonly particles: readonly number[];
    readonly indices: Uint32Array;
}

const triangle = new Triangle();
const normal = new Vector3();
const side = new Vector3();

/** Twice as long as the triangle's area. */
function faceNormal(points: Float32Array, stride: number, indices: Uint32Array, first: number): Vector3 {
    triangle.a.fromArray(points, stride * indices[first]);
    triangle.b.fromArray(points, stride * indices[first + 1]);
    triangle.c.fromArray(points, stride * indices[first + 2]);
    return normal.subVectors(triangle.b, triangle.a).cross(side.subVectors(triangle.c, triangle.a));
}

/** A particle gets one vertex for each bundle of its triangles that face within `angle` of each other. */
export function crease(positions: Float32Array, indices: Uint32Array, angle: number): Creased {
    const bundles = new Map<number, { vertex: number; facing: Vector3 }[]>();
    const particles: number[] = [];
    const own = indices.map((particle, corner) => {
        const facing = faceNormal(positions, 3, indices, corner - (corner % 3));
        const list = bundles.get(particle) ?? [];
        let bundle = list.find((other) => other.facing.angleTo(facing) <= angle);
        if (!bundle) list.push((bundle = { vertex: particles.push(particle) - 1, facing: new Vector3() }));
        bundles.set(particle, list);
        bundle.facing.add(facing);
        return bundle.vertex;
    });
    return { particles, indices: own };
}

/** Writes the vertices' positions, and their normals, which the shader brings to unit length. */
export function deform(vertices: Float32Array, { particles, indices }: Creased, positions: Float32Array): void {
    particles.forEach((particle, vertex) => {
        const at = vertex * VERTEX.stride;
        for (let k = 0; k < 3; k++) {
            vertices[at + VERTEX.position + k] = positions[3 * particle + k];
            vertices[at + VERTEX.normal + k] = k === 1 ? 1e-12 : 0; // so that none is zero
        }
    });
    for (let first = 0; first < indices.length; first += 3) {
        const { x, y, z } = faceNormal(vertices, VERTEX.stride, indices, first);
        for (let corner = first; corner < first + 3; corner++) {
            const at = indices[corner] * VERTEX.stride + VERTEX.normal;
            vertices[at] += x;
            vertices[at + 1] += y;
            vertices[at + 2] += z;
        }
    }
}

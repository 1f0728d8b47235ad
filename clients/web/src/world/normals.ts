// Normals for a shape's corners. Its vertices are rounded to steps, so a thin triangle's own normal can't be trusted:
// it takes that of its neighbours.
import { type PackedMesh, TRIANGLE_SIZE, VERTEX_SIZE } from "../packed/mesh.js";

const CREASE = (40 * Math.PI) / 180; // edges that are sharper stay sharp
const FLAT = 0.01; // radians within which caps lie in one plane
const ROUNDING = 1.5; // steps by which one corner may be out of its triangle's true plane
const MOST_NEIGHBOURS = 32; // that one corner's normal is made from, so that a fan's tip costs no more

/** For each vertex, the first with the same place. */
function weld(vertices: Float64Array): Int32Array {
    const first = new Int32Array(vertices.length / VERTEX_SIZE);
    const table = new Int32Array(2 << (32 - Math.clz32(first.length))).fill(-1);
    for (let i = 0; i < first.length; i++) {
        const at = i * VERTEX_SIZE;
        let slot = 0;
        for (let k = 0; k < 3; k++) slot = Math.imul(slot ^ (slot >>> 15) ^ vertices[at + k], 0x9e3779b1);
        for (slot ^= slot >>> 16; ; slot++) {
            slot &= table.length - 1;
            if (table[slot] < 0) table[slot] = i;
            const other = table[slot] * VERTEX_SIZE;
            if (
                vertices[other] === vertices[at] &&
                vertices[other + 1] === vertices[at + 1] &&
                vertices[other + 2] === vertices[at + 2]
            )
                break;
        }
        first[i] = table[slot];
    }
    return first;
}

/** Triangles are numbered from 0, and corner k of triangle t is 3t + k. */
export class Shading {
    /** x, y, z of each corner's normal, once its triangle has been shaded. */
    readonly normals: Float32Array;
    private readonly faces: Float64Array;
    private readonly areas: Float64Array;
    /** Radians by which each face's normal may be wrong. */
    private readonly doubts: Float64Array;
    private readonly angles: Float32Array;
    /** Each corner's place. The corners at place p are around[starts[p]] up to around[starts[p + 1]]. */
    private readonly places: Int32Array;
    private readonly starts: Int32Array;
    private readonly around: Int32Array;
    private readonly sum = new Float64Array(3);

    constructor(private readonly mesh: PackedMesh) {
        const count = mesh.triangles.length / TRIANGLE_SIZE;
        this.normals = new Float32Array(9 * count);
        this.faces = new Float64Array(3 * count);
        this.areas = new Float64Array(count);
        this.doubts = new Float64Array(count);
        this.angles = new Float32Array(3 * count);
        for (let t = 0; t < count; t++) this.measure(t);

        const welded = weld(mesh.vertices);
        this.places = new Int32Array(3 * count);
        this.starts = new Int32Array(welded.length + 1);
        this.around = new Int32Array(3 * count);
        for (let corner = 0; corner < 3 * count; corner++) {
            this.places[corner] = welded[mesh.triangles[Math.floor(corner / 3) * TRIANGLE_SIZE + (corner % 3)]];
            this.starts[this.places[corner]]++;
        }
        for (let p = 1; p <= welded.length; p++) this.starts[p] += this.starts[p - 1];
        for (let corner = 3 * count - 1; corner >= 0; corner--)
            this.around[--this.starts[this.places[corner]]] = corner;
    }

    private measure(t: number): void {
        const { vertices: v, triangles } = this.mesh;
        const a = triangles[t * TRIANGLE_SIZE] * VERTEX_SIZE;
        const b = triangles[t * TRIANGLE_SIZE + 1] * VERTEX_SIZE;
        const c = triangles[t * TRIANGLE_SIZE + 2] * VERTEX_SIZE;
        const ux = v[b] - v[a],
            uy = v[b + 1] - v[a + 1],
            uz = v[b + 2] - v[a + 2];
        const wx = v[c] - v[a],
            wy = v[c + 1] - v[a + 1],
            wz = v[c + 2] - v[a + 2];
        const x = uy * wz - uz * wy,
            y = uz * wx - ux * wz,
            z = ux * wy - uy * wx;
        const area = (this.areas[t] = Math.sqrt(x * x + y * y + z * z));
        this.doubts[t] = Math.PI;
        if (!area) return;
        const uu = ux * ux + uy * uy + uz * uz,
            ww = wx * wx + wy * wy + wz * wz,
            uw = ux * wx + uy * wy + uz * wz;
        this.faces[3 * t] = x / area;
        this.faces[3 * t + 1] = y / area;
        this.faces[3 * t + 2] = z / area;
        this.doubts[t] = Math.min((ROUNDING * Math.sqrt(Math.max(uu, ww, uu + ww - 2 * uw))) / area, Math.PI);
        this.angles[3 * t] = Math.atan2(area, uw);
        this.angles[3 * t + 1] = Math.atan2(area, uu - uw);
        this.angles[3 * t + 2] = Math.atan2(area, ww - uw);
    }

    private cosine(s: number, t: number): number {
        const { faces } = this;
        return faces[3 * s] * faces[3 * t] + faces[3 * s + 1] * faces[3 * t + 1] + faces[3 * s + 2] * faces[3 * t + 2];
    }

    private addFace(t: number, weight: number): void {
        for (let i = 0; i < 3; i++) this.sum[i] += weight * this.faces[3 * t + i];
    }

    private putSum(corner: number): void {
        const { sum } = this;
        const length = Math.sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
        for (let i = 0; i < 3; i++) this.normals[3 * corner + i] = length ? sum[i] / length : i === 1 ? 1 : 0;
    }

    /** Shades the triangles from `first` to before `end` as a curved surface with creases. */
    smooth(first: number, end: number): void {
        for (let corner = 3 * first; corner < 3 * end; corner++) {
            const own = Math.floor(corner / 3);
            const least = Math.cos(Math.min(Math.max(CREASE, this.doubts[own]), Math.PI));
            const start = this.starts[this.places[corner]];
            const stop = this.starts[this.places[corner] + 1];
            this.sum.fill(0);
            for (let i = start; i < stop; i += Math.ceil((stop - start) / MOST_NEIGHBOURS)) {
                const other = Math.floor(this.around[i] / 3);
                if (other >= first && other < end && this.cosine(own, other) >= least)
                    this.addFace(other, this.angles[this.around[i]] / (1 + 100 * this.doubts[other] ** 2));
            }
            if (!this.sum[0] && !this.sum[1] && !this.sum[2]) this.addFace(own, 1);
            this.putSum(corner);
        }
    }

    /** Shades them as flat faces: each grows from its largest triangle, over all that may lie in its plane. */
    flat(first: number, end: number): void {
        const seeds = Int32Array.from({ length: end - first }, (_, i) => first + i);
        seeds.sort((s, t) => this.areas[t] - this.areas[s]);
        const taken = new Uint8Array(end - first);
        const searched = new Set<number>();
        for (const seed of seeds) {
            if (taken[seed - first]) continue;
            taken[seed - first] = 1;
            const face = [seed];
            searched.clear();
            this.sum.fill(0);
            for (const t of face) {
                this.addFace(t, this.areas[t]);
                for (let corner = 3 * t; corner < 3 * t + 3; corner++) {
                    const place = this.places[corner];
                    if (searched.has(place)) continue;
                    searched.add(place);
                    for (let i = this.starts[place]; i < this.starts[place + 1]; i++) {
                        const other = Math.floor(this.around[i] / 3);
                        if (other < first || other >= end || taken[other - first]) continue;
                        const slack = Math.min(FLAT + this.doubts[seed] + this.doubts[other], Math.PI);
                        if (this.cosine(seed, other) < Math.cos(slack)) continue;
                        taken[other - first] = 1;
                        face.push(other);
                    }
                }
            }
            for (const t of face) for (let k = 0; k < 3; k++) this.putSum(3 * t + k);
        }
    }
}

/** Of a surface whose triangles share their vertices, weighted by area. */
export function putVertexNormals(positions: Float32Array, indices: Uint32Array, normals: Float32Array): void {
    const p = positions;
    normals.fill(0);
    for (let i = 0; i < indices.length; i += 3) {
        const a = 3 * indices[i],
            b = 3 * indices[i + 1],
            c = 3 * indices[i + 2];
        for (let k = 0; k < 3; k++) {
            const m = (k + 1) % 3,
                n = (k + 2) % 3;
            const part = (p[b + m] - p[a + m]) * (p[c + n] - p[a + n]) - (p[b + n] - p[a + n]) * (p[c + m] - p[a + m]);
            normals[a + k] += part;
            normals[b + k] += part;
            normals[c + k] += part;
        }
    }
    for (let i = 0; i < normals.length; i += 3) {
        const length = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2);
        for (let k = 0; k < 3; k++) normals[i + k] = length ? normals[i + k] / length : k === 1 ? 1 : 0;
    }
}

// The `data` of a packed shape: ranges of triangles that are kept from its parent, and new ones.
import { Bits, MAX_STEPS, bounded, expect } from "./bits.js";

/** A vertex is x, y, z, u, v. */
export const VERTEX_SIZE = 5;
export const UV = 3;
/** A triangle is three vertices' indices, its source, and two weights for each corner. */
export const TRIANGLE_SIZE = 10;
export const SOURCE = 3;
export const WEIGHTS = 4;
/** The steps in a whole, of UVs and of weights. */
export const UNIT = 16384;

const WHOLE = [0, 0, UNIT, 0, 0, UNIT];
const MAX_WEIGHT = 8 * UNIT;
const MAX_SOURCE = 2 ** 31 - 1;
const RECENT_VERTICES = 16;
const LEAST_TRIANGLE_BITS = 6;
const [NEW_CORNER, RECENT_CORNER, INDEXED_CORNER] = [0, 1, 2];
const [PLACE_LEVEL, UV_LEVEL, INDEX_LEVEL, SOURCE_LEVEL, SHARE_LEVEL] = [0, 1, 2, 3, 4];
const [EDGE_PLACE_LEVEL, EDGE_UV_LEVEL, EDGE_WEIGHT_LEVEL] = [5, 6, 7];

/** A shape in whole numbers. */
export interface PackedMesh {
    readonly vertices: Float64Array;
    readonly triangles: Int32Array;
}

const NO_PARENT: PackedMesh = { vertices: new Float64Array(0), triangles: new Int32Array(0) };

function along(from: number, to: number, share: number): number {
    return from + Math.floor(((to - from) * share + UNIT / 2) / UNIT);
}

/** Triangles are named by their offsets in `triangles`, and vertices by their indices in the pool. */
class MeshReader {
    private pool: Float64Array;
    private poolCount: number;
    private readonly levels = [4096, 4096, 0, 0, 0, 0, 0, 0];
    private readonly recent: number[] = [];
    private readonly vertex = new Float64Array(VERTEX_SIZE);
    private index = 0;
    private source = 0;
    private next = 0;
    /** The triangle being read, and the last two that were. */
    private own = 0;
    private readonly before = [-1, -1];

    constructor(
        private readonly bits: Bits,
        private readonly parent: PackedMesh,
        private readonly triangles: Int32Array,
    ) {
        this.poolCount = parent.vertices.length / VERTEX_SIZE;
        this.pool = new Float64Array(parent.vertices.length + 64 * VERTEX_SIZE);
        this.pool.set(parent.vertices);
    }

    read(): PackedMesh {
        const { bits, parent, triangles } = this;
        while (this.own < triangles.length) {
            const kept = bits.flag();
            if (kept) this.next += bits.signed(2);
            const run = 1 + bits.number(kept ? 1 : 0);
            const end = this.own + run * TRIANGLE_SIZE;
            expect(end <= triangles.length, "a shape has more triangles than it says");
            if (kept) {
                const last = (this.next + run) * TRIANGLE_SIZE;
                expect(this.next >= 0 && last <= parent.triangles.length, "a shape keeps what its parent lacks");
                triangles.set(parent.triangles.subarray(this.next * TRIANGLE_SIZE, last), this.own);
                this.next += run;
                this.own = end;
            }
            for (; this.own < end; this.own += TRIANGLE_SIZE) this.readTriangle();
        }
        return { vertices: this.takeUsedVertices(), triangles };
    }

    private takeUsedVertices(): Float64Array {
        const { triangles, pool } = this;
        const renamed = new Int32Array(this.poolCount).fill(-1);
        let count = 0;
        for (let at = 0; at < triangles.length; at += TRIANGLE_SIZE)
            for (let k = at; k < at + 3; k++) {
                if (renamed[triangles[k]] < 0) renamed[triangles[k]] = count++;
                triangles[k] = renamed[triangles[k]];
            }
        const vertices = new Float64Array(count * VERTEX_SIZE);
        for (let i = 0; i < renamed.length; i++)
            for (let k = 0; k < VERTEX_SIZE && renamed[i] >= 0; k++)
                vertices[renamed[i] * VERTEX_SIZE + k] = pool[i * VERTEX_SIZE + k];
        return vertices;
    }

    private readTriangle(): void {
        const { bits, triangles, own } = this;
        triangles.set(WHOLE, own + WEIGHTS);
        if (this.parent.triangles.length && bits.flag()) {
            this.next += bits.signed();
            const host = this.next * TRIANGLE_SIZE;
            expect(host >= 0 && host < this.parent.triangles.length, "a triangle's host is not there");
            triangles[own + SOURCE] = this.parent.triangles[host + SOURCE];
            for (let k = 0; k < 3; k++) this.readHostedCorner(host, k);
        } else {
            this.source += this.adaptive(SOURCE_LEVEL, 1)[0];
            expect(this.source >= -2 && this.source <= MAX_SOURCE, "a triangle's source is out of range");
            triangles[own + SOURCE] = this.source;
            for (let k = 0; k < 3; k++) this.readCorner(k);
            if (this.source >= 0 && !bits.flag()) for (let k = 0; k < 3; k++) this.readWeights(k);
        }
        this.before[1] = this.before[0];
        this.before[0] = own;
    }

    private adaptive(level: number, count: number): Float64Array {
        this.levels[level] = this.bits.adaptive(this.levels[level], count);
        return this.bits.values;
    }

    private changeVertex(level: number, first: number, count: number): void {
        const change = this.adaptive(level, count);
        for (let i = 0; i < count; i++) this.vertex[first + i] = bounded(this.vertex[first + i] + change[i], MAX_STEPS);
    }

    private appendVertex(): number {
        if (this.poolCount * VERTEX_SIZE === this.pool.length) {
            const pool = new Float64Array(2 * this.pool.length);
            pool.set(this.pool);
            this.pool = pool;
        }
        this.pool.set(this.vertex, this.poolCount * VERTEX_SIZE);
        return this.poolCount++;
    }

    private useVertex(corner: number, index: number): void {
        const { recent } = this;
        let rank = recent.indexOf(index);
        if (rank < 0) rank = Math.min(recent.length, RECENT_VERTICES - 1);
        for (; rank; rank--) recent[rank] = recent[rank - 1];
        recent[0] = this.triangles[this.own + corner] = index;
        for (let i = 0; i < VERTEX_SIZE; i++) this.vertex[i] = this.pool[index * VERTEX_SIZE + i];
    }

    private readCorner(corner: number): void {
        const kind = this.bits.bits(2);
        if (kind === RECENT_CORNER) {
            const rank = this.bits.number(1);
            expect(rank < this.recent.length, "a recent vertex is not there");
            return this.useVertex(corner, this.recent[rank]);
        }
        if (kind === NEW_CORNER) this.changeVertex(PLACE_LEVEL, 0, 3);
        else {
            this.index += this.adaptive(INDEX_LEVEL, 1)[0];
            expect(this.index >= 0 && this.index < this.poolCount, "a vertex is not there");
            if (kind === INDEXED_CORNER) return this.useVertex(corner, this.index);
            for (let i = 0; i < 3; i++) this.vertex[i] = this.pool[this.index * VERTEX_SIZE + i];
        }
        this.changeVertex(UV_LEVEL, UV, 2);
        this.useVertex(corner, this.appendVertex());
    }

    private setWeights(corner: number, s: number, t: number): void {
        this.triangles[this.own + WEIGHTS + 2 * corner] = bounded(s, MAX_WEIGHT);
        this.triangles[this.own + WEIGHTS + 2 * corner + 1] = bounded(t, MAX_WEIGHT);
    }

    private readEarlierWeights(corner: number): boolean {
        const { triangles, own } = this;
        for (const other of this.before)
            for (let k = 0; k < 3 && other >= 0 && triangles[other + SOURCE] === triangles[own + SOURCE]; k++) {
                if (triangles[other + k] !== triangles[own + corner]) continue;
                if (!this.bits.flag()) return false;
                this.setWeights(corner, triangles[other + WEIGHTS + 2 * k], triangles[other + WEIGHTS + 2 * k + 1]);
                return true;
            }
        return false;
    }

    private readWeights(corner: number): void {
        const { bits } = this;
        if (this.readEarlierWeights(corner)) return;
        const whole = bits.bits(2);
        if (whole < 3) return this.setWeights(corner, WHOLE[2 * whole], WHOLE[2 * whole + 1]);
        const side = bits.bits(2);
        if (side === 3) return this.setWeights(corner, bits.signed(13), bits.signed(13));
        const weight = bits.bits(14);
        this.setWeights(corner, side === 1 ? 0 : weight, side === 0 ? UNIT - weight : side === 1 ? weight : 0);
    }

    private readHostedCorner(host: number, corner: number): void {
        const hosts = this.parent.triangles;
        const weighted = hosts[host + SOURCE] >= 0;
        const same = this.bits.bits(2);
        if (same < 3) {
            this.triangles[this.own + corner] = hosts[host + same];
            if (weighted)
                this.setWeights(corner, hosts[host + WEIGHTS + 2 * same], hosts[host + WEIGHTS + 2 * same + 1]);
            return;
        }
        const edge = this.bits.bits(2);
        if (edge < 3) return this.readCornerOnEdge(host, edge, corner, weighted);
        this.readCorner(corner);
        if (weighted) this.readWeights(corner);
    }

    private readCornerOnEdge(host: number, edge: number, corner: number, weighted: boolean): void {
        const { vertices, triangles: hosts } = this.parent;
        const end = (edge + 1) % 3;
        const from = hosts[host + edge] * VERTEX_SIZE;
        const to = hosts[host + end] * VERTEX_SIZE;
        let share: number;
        if (this.bits.flag()) {
            share = this.bits.bits(14);
            for (let i = 0; i < VERTEX_SIZE; i++) this.vertex[i] = along(vertices[from + i], vertices[to + i], share);
            this.changeVertex(EDGE_PLACE_LEVEL, 0, 3);
            this.changeVertex(EDGE_UV_LEVEL, UV, 2);
            this.useVertex(corner, this.appendVertex());
            if (!weighted) return;
        } else {
            this.readCorner(corner);
            if (!weighted || this.readEarlierWeights(corner)) return;
            share = bounded(this.shareOfVertex(from, to) + this.adaptive(SHARE_LEVEL, 1)[0], UNIT);
        }
        const change = this.adaptive(EDGE_WEIGHT_LEVEL, 2);
        const a = host + WEIGHTS + 2 * edge;
        const b = host + WEIGHTS + 2 * end;
        this.setWeights(
            corner,
            along(hosts[a], hosts[b], share) + change[0],
            along(hosts[a + 1], hosts[b + 1], share) + change[1],
        );
    }

    /** How far the last vertex is along an edge, by the axis on which that is longest. */
    private shareOfVertex(from: number, to: number): number {
        const { vertices } = this.parent;
        let span = 0;
        let gone = 0;
        for (let i = 0; i < 3; i++) {
            if (Math.abs(vertices[to + i] - vertices[from + i]) <= span) continue;
            span = Math.abs(vertices[to + i] - vertices[from + i]);
            gone = Math.abs(this.vertex[i] - vertices[from + i]);
        }
        return gone >= span ? UNIT - 1 : Math.floor((gone * UNIT) / span);
    }
}

/** `reserve` is told the number of triangles before any memory is taken for them. */
export function decodeMesh(
    data: Uint8Array,
    parent: PackedMesh | undefined,
    reserve: (triangles: number) => void,
): PackedMesh {
    const bits = new Bits(data);
    parent ??= NO_PARENT;
    const count = bits.count(0, parent.triangles.length / TRIANGLE_SIZE + bits.left / LEAST_TRIANGLE_BITS);
    reserve(count);
    return new MeshReader(bits, parent, new Int32Array(count * TRIANGLE_SIZE)).read();
}

// The two ways in which many things become one draw call: copies of one mesh, and a pool of different meshes.
import {
    BufferAttribute,
    BufferGeometry,
    DynamicDrawUsage,
    InstancedBufferAttribute,
    InstancedBufferGeometry,
    InterleavedBuffer,
    InterleavedBufferAttribute,
    Sphere,
} from "three";
import { VERTEX } from "./model.js";
import type { Coat } from "./model.js";

/** Indices of 16 bits hold a pool's vertices. */
export const POOL_VERTICES = 1 << 15;
export const POOL_INDICES = 3 * POOL_VERTICES;

function bind(geometry: BufferGeometry, vertices: Float32Array, indices: Uint16Array | Uint32Array): InterleavedBuffer {
    const buffer = new InterleavedBuffer(vertices, VERTEX.stride);
    for (const name of ["position", "normal", "rest", "coat", "pose"] as const)
        geometry.setAttribute(
            name,
            new InterleavedBufferAttribute(buffer, VERTEX[name] < VERTEX.coat ? 3 : 1, VERTEX[name]),
        );
    geometry.setIndex(new BufferAttribute(indices, 1));
    geometry.boundingSphere = new Sphere(); // three.js would work out one that means nothing here
    return buffer;
}

/** One mesh, drawn at many poses. */
export class Copies {
    readonly geometry = new InstancedBufferGeometry();
    readonly buffer: InterleavedBuffer;
    private poses = new InstancedBufferAttribute(new Float32Array(1), 1);
    private readonly places = new Map<number, number>();

    constructor(coat: Coat) {
        this.buffer = bind(this.geometry, coat.vertices, coat.indices);
        this.geometry.setAttribute("pose", this.poses);
        this.geometry.instanceCount = 0;
    }

    add(pose: number): void {
        const place = this.geometry.instanceCount++;
        if (place === this.poses.count) {
            const grown = new Float32Array(4 * place);
            grown.set(this.poses.array);
            this.geometry.dispose(); // or the GPU would keep the old list
            this.poses = new InstancedBufferAttribute(grown, 1);
            this.geometry.setAttribute("pose", this.poses);
        }
        this.put(pose, place);
    }

    /** False if it isn't here. */
    remove(pose: number): boolean {
        const place = this.places.get(pose);
        if (place === undefined) return false;
        this.put(this.poses.getX(--this.geometry.instanceCount), place);
        return this.places.delete(pose);
    }

    private put(pose: number, place: number): void {
        this.places.set(pose, place);
        this.poses.setX(place, pose);
        this.poses.needsUpdate = true;
    }
}

export interface Tenant {
    readonly coat: Coat;
    readonly pose: number;
    firstIndex: number;
}

/** Different meshes, end to end in one buffer. One that leaves becomes empty triangles, until the rest close up. */
export class Pool {
    readonly geometry = new BufferGeometry();
    private readonly vertices = new Float32Array(POOL_VERTICES * VERTEX.stride);
    private readonly indices = new Uint16Array(POOL_INDICES);
    private readonly buffer = bind(this.geometry, this.vertices, this.indices).setUsage(DynamicDrawUsage);
    private readonly tenants = new Set<Tenant>();
    private vertexCount = 0;
    private indexCount = 0;
    private deadIndices = 0;

    constructor() {
        this.geometry.setDrawRange(0, 0);
    }

    get empty(): boolean {
        return this.tenants.size === 0;
    }

    fits(coat: Coat): boolean {
        return (
            this.vertexCount + coat.vertices.length / VERTEX.stride <= POOL_VERTICES &&
            this.indexCount + coat.indices.length <= POOL_INDICES
        );
    }

    add(coat: Coat, pose: number): Tenant {
        const tenant = { coat, pose, firstIndex: 0 };
        this.tenants.add(tenant);
        this.append(tenant);
        return tenant;
    }

    remove(tenant: Tenant): void {
        const count = tenant.coat.indices.length;
        this.tenants.delete(tenant);
        this.indices.fill(0, tenant.firstIndex, tenant.firstIndex + count);
        touch(this.geometry.index, tenant.firstIndex, count);
        this.deadIndices += count;
        if (2 * this.deadIndices <= this.indexCount) return;
        this.vertexCount = this.indexCount = this.deadIndices = 0;
        this.geometry.setDrawRange(0, 0);
        for (const other of this.tenants) this.append(other);
    }

    private append(tenant: Tenant): void {
        const { vertices, indices } = tenant.coat;
        const start = this.vertexCount * VERTEX.stride;
        this.vertices.set(vertices, start);
        for (let at = VERTEX.pose; at < vertices.length; at += VERTEX.stride) this.vertices[start + at] = tenant.pose;
        for (let i = 0; i < indices.length; i++) this.indices[this.indexCount + i] = this.vertexCount + indices[i];
        touch(this.buffer, start, vertices.length);
        touch(this.geometry.index, this.indexCount, indices.length);
        tenant.firstIndex = this.indexCount;
        this.vertexCount += vertices.length / VERTEX.stride;
        this.indexCount += indices.length;
        this.geometry.setDrawRange(0, this.indexCount);
    }
}

/** Keeps one range to upload, so that none pile up while nothing is drawn. */
function touch(buffer: InterleavedBuffer | BufferAttribute | null, start: number, count: number): void {
    if (!buffer) return;
    const old = buffer.updateRanges.pop() ?? { start, count };
    const first = Math.min(start, old.start);
    buffer.addUpdateRange(first, Math.max(start + count, old.start + old.count) - first);
    buffer.needsUpdate = true;
}

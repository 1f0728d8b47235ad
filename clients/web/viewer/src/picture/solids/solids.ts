// Keeps all that is solid on the GPU. A model that few use is copied into pools, and one that many use is instanced.
// Poses count from an origin that follows the view, so that floats hold them anywhere in a world.
import { Group, Mesh, Scene, Vector3 } from "three";
import type { BufferGeometry, Color, ShaderMaterial } from "three";
import { COAT_TEXELS, POSE_TEXELS } from "../shaders/solid.js";
import type { Uniforms } from "../uniforms.js";
import { Copies, POOL_INDICES, POOL_VERTICES, Pool } from "./batches.js";
import type { Tenant } from "./batches.js";
import { VERTEX, coatRow } from "./model.js";
import type { Coat } from "./model.js";
import { Programs } from "./programs.js";
import { Table } from "./table.js";

/** What can be placed. It holds nothing on the GPU while nothing shows it. */
export interface Model {
    readonly coats: readonly Coat[];
    /** `deforming` has buffers of its own, for `deformed`. `ground` casts no shadow, and is drawn last. */
    readonly role?: "deforming" | "ground";
}

export interface Solid {
    readonly model: Model;
    readonly pose: number;
    readonly position: Vector3;
    readonly tenancies: { pool: Pool; tenant: Tenant }[];
}

interface Loaded {
    users: number;
    readonly rows: readonly number[];
    readonly copies: (Copies | undefined)[];
}

const POOLED_USERS = 8;
/** Floats into a row of the pose table. */
const POSE = { position: 0, seed: 3, rotation: 4, scale: 8, cutTime: 11, tint: 12 } as const;
const LONG_AGO = -1e6;
const FRESH_POSE = [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, LONG_AGO, 0, 0, 0, 0];

export class Solids {
    /** A scene of its own, so that its depth can be drawn alone. */
    readonly opaque = new Scene();
    readonly clear = new Group();
    readonly programs: Programs;
    readonly poses: Table;
    readonly coats: Table;
    private readonly origin = new Vector3();
    private readonly all = new Set<Solid>();
    private readonly loaded = new Map<Model, Loaded>();
    private readonly pools = new Map<ShaderMaterial, Set<Pool>>();
    private readonly meshes = new Map<BufferGeometry, Mesh>();

    constructor(uniforms: Uniforms) {
        this.programs = new Programs(uniforms);
        this.poses = new Table(POSE_TEXELS, uniforms.poseTable);
        this.coats = new Table(COAT_TEXELS, uniforms.coatTable);
    }

    /** `seed` is a whole number under 256, by which its pattern varies. */
    add(model: Model, seed = 0): Solid {
        const loaded = this.loaded.get(model) ?? this.load(model);
        const solid: Solid = { model, pose: this.poses.take(), position: new Vector3(), tenancies: [] };
        const few = ++loaded.users <= POOLED_USERS && !model.role;
        model.coats.forEach((coat, i) => {
            if (few && !loaded.copies[i] && isSmall(coat)) {
                const pool = this.poolFor(coat);
                solid.tenancies.push({ pool, tenant: pool.add(coat, solid.pose) });
            } else {
                (loaded.copies[i] ??= this.show(new Copies(coat), coat, model)).add(solid.pose);
            }
        });
        this.all.add(solid);
        this.write(solid, 0, FRESH_POSE);
        this.write(solid, POSE.seed, [seed]);
        return solid;
    }

    remove(solid: Solid): void {
        const loaded = this.loaded.get(solid.model);
        if (!loaded || !this.all.delete(solid)) return;
        for (const { pool, tenant } of solid.tenancies) {
            pool.remove(tenant);
            if (!pool.empty) continue;
            this.pools.get(this.programs.of(tenant.coat.paint))?.delete(pool);
            this.free(pool.geometry);
        }
        for (const copies of loaded.copies) copies?.remove(solid.pose);
        this.poses.give(solid.pose);
        if (--loaded.users > 0) return;
        for (const copies of loaded.copies) if (copies) this.free(copies.geometry);
        for (const row of loaded.rows) this.coats.give(row);
        this.loaded.delete(solid.model);
    }

    move(solid: Solid, position: ArrayLike<number>, rotation?: ArrayLike<number>): void {
        solid.position.fromArray(position);
        this.place(solid);
        if (rotation) this.write(solid, POSE.rotation, rotation);
    }

    /** Zeros hide it. */
    scale(solid: Solid, x: number, y = x, z = x): void {
        this.write(solid, POSE.scale, [x, y, z]);
    }

    /** A `share` from 0 to 1 mixes the colour in, and -1 lights the outline with it. */
    tint(solid: Solid, color: Color, share: number): void {
        this.write(solid, POSE.tint, [color.r, color.g, color.b, share]);
    }

    /** Caps that glow cool from this time on. */
    heat(solid: Solid, time: number): void {
        this.write(solid, POSE.cutTime, [time]);
    }

    /** After a change to the vertices of a model that is `deforming`. */
    deformed(model: Model): void {
        for (const copies of this.loaded.get(model)?.copies ?? []) if (copies) copies.buffer.needsUpdate = true;
    }

    rebase(origin: Vector3): void {
        if (origin.equals(this.origin)) return;
        this.origin.copy(origin);
        for (const solid of this.all) this.place(solid);
    }

    dispose(): void {
        for (const solid of this.all) this.remove(solid);
        this.programs.dispose();
        this.poses.dispose();
        this.coats.dispose();
    }

    private place({ pose, position }: Solid): void {
        const { data, stride } = this.poses;
        data[pose * stride + POSE.position] = position.x - this.origin.x;
        data[pose * stride + POSE.position + 1] = position.y - this.origin.y;
        data[pose * stride + POSE.position + 2] = position.z - this.origin.z;
        this.poses.touch();
    }

    private write(solid: Solid, offset: number, values: ArrayLike<number>): void {
        const { data, stride } = this.poses;
        for (let i = 0; i < values.length; i++) data[solid.pose * stride + offset + i] = values[i];
        this.poses.touch();
    }

    private load(model: Model): Loaded {
        const rows = model.coats.map((coat) => {
            const row = this.coats.take();
            this.coats.data.set(coatRow(coat), row * this.coats.stride);
            for (let at = VERTEX.coat; at < coat.vertices.length; at += VERTEX.stride) coat.vertices[at] = row;
            return row;
        });
        this.coats.touch();
        const loaded = { users: 0, rows, copies: [] };
        this.loaded.set(model, loaded);
        return loaded;
    }

    private poolFor(coat: Coat): Pool {
        const material = this.programs.of(coat.paint);
        const pools = this.pools.get(material) ?? new Set();
        for (const pool of pools) if (pool.fits(coat)) return pool;
        const pool = this.show(new Pool(), coat);
        this.pools.set(material, pools.add(pool));
        return pool;
    }

    private show<Batch extends Pool | Copies>(batch: Batch, coat: Coat, model?: Model): Batch {
        const mesh = new Mesh(batch.geometry, this.programs.of(coat.paint));
        const opaque = !mesh.material.transparent;
        mesh.frustumCulled = mesh.matrixAutoUpdate = false;
        mesh.castShadow = opaque && model?.role !== "ground";
        mesh.renderOrder = Number(model?.role === "ground");
        mesh.customDepthMaterial = this.programs.depth;
        (opaque ? this.opaque : this.clear).add(mesh);
        this.meshes.set(batch.geometry, mesh);
        return batch;
    }

    private free(geometry: BufferGeometry): void {
        this.meshes.get(geometry)?.removeFromParent();
        this.meshes.delete(geometry);
        geometry.dispose();
    }
}

function isSmall(coat: Coat): boolean {
    return coat.vertices.length / VERTEX.stride <= POOL_VERTICES / 4 && coat.indices.length <= POOL_INDICES / 4;
}

// A shape as it came, and the buffers that are made of it for drawing.
import type { Allowance } from "../allowance.js";
import { type Fields, isObject } from "../fields.js";
import { type PackedMesh, SOURCE, TRIANGLE_SIZE, UNIT, UV, VERTEX_SIZE, WEIGHTS, decodeMesh } from "../packed/mesh.js";
import type { Mesh, MeshGroup, Shape } from "../scene.js";
import type { Vec3 } from "../wire.js";
import { readLook, readMaterial } from "./material.js";
import { Shading } from "./normals.js";

export const PRIMITIVES = ["box", "sphere", "capsule", "cylinder"] as const;

const MAX_PRECISION = 40;
const TRIANGLE_BYTES = 200; // that one typically takes, packed and drawn
const OBJECT_BYTES = 1024;
const MOST_TWINS = 8; // earlier copies of a vertex that are searched for one with the same normal

function readGroups(fields: Fields, triangles: number): MeshGroup[] {
    let next = 0;
    const groups = fields.objects("groups").map((group): MeshGroup => {
        const material = group.json("material");
        const first = group.whole("first");
        if (first !== next) group.fail("first");
        next += group.whole("count", undefined, triangles - first);
        return {
            start: 3 * first,
            count: 3 * (next - first),
            cap: group.flag("cap"),
            look: readLook(group.json("look")),
            part: group.optionalText("part"),
            material: isObject(material) ? readMaterial(0, material) : undefined,
            uvsFromTop: group.flag("uvs_from_top"),
            keys: group.keys,
        };
    });
    return next === triangles ? groups : fields.fail("groups");
}

/** Gives each corner a vertex: one for each of the shape's in each group, and more where their normals differ. */
function splitVertices(
    packed: PackedMesh,
    groups: readonly MeshGroup[],
    normals: Float32Array,
    indices: Uint32Array,
): Int32Array {
    const corners = new Int32Array(indices.length); // the first to use each new vertex
    const earlier = new Int32Array(indices.length);
    const latest = new Int32Array(packed.vertices.length / VERTEX_SIZE).fill(-1);
    let count = 0;
    for (const group of groups) {
        const first = count;
        for (let corner = group.start; corner < group.start + group.count; corner++) {
            const vertex = vertexOf(packed, corner);
            let twin = latest[vertex];
            for (let left = MOST_TWINS; twin >= first; twin = --left ? earlier[twin] : -1) {
                const a = 3 * corner,
                    b = 3 * corners[twin];
                if (normals[a] === normals[b] && normals[a + 1] === normals[b + 1] && normals[a + 2] === normals[b + 2])
                    break;
            }
            if (twin < first) {
                corners[count] = corner;
                earlier[count] = latest[vertex];
                twin = latest[vertex] = count++;
            }
            indices[corner] = twin;
        }
    }
    return corners.subarray(0, count);
}

function vertexOf(packed: PackedMesh, corner: number): number {
    return packed.triangles[Math.floor(corner / 3) * TRIANGLE_SIZE + (corner % 3)];
}

let shapesMade = 0;

export class StockedShape implements Shape {
    readonly id: number;
    /** Unlike the id, never used again by a later connection. */
    readonly serial = ++shapesMade;
    readonly primitive: Shape["primitive"];
    readonly size: Vec3 | undefined;
    readonly radius: number;
    readonly packed: PackedMesh;
    /** What it has taken of the allowance. */
    bytes: number;
    /** The bodies that have it, and 1 until the server drops it. */
    users = 1;
    /** Whether a frame has held it. */
    shown = false;
    private readonly origin: Vec3;
    private readonly step: number;
    private readonly groups: MeshGroup[];
    private made: Mesh | undefined;

    constructor(fields: Fields, messageBytes: number, parent: StockedShape | undefined, allowance: Allowance) {
        this.id = fields.whole("id");
        this.primitive = PRIMITIVES.find((name) => name === fields.json("primitive"));
        this.size = this.primitive && fields.vec3("size");
        this.origin = fields.vec3("origin");
        this.step = 2 ** -fields.whole("precision", undefined, MAX_PRECISION);
        this.bytes = allowance.take(OBJECT_BYTES + messageBytes);
        this.packed = decodeMesh(fields.bytes("data"), parent?.packed, (triangles) => {
            this.bytes += allowance.take(triangles * TRIANGLE_BYTES);
        });
        this.groups = readGroups(fields, this.triangleCount);
        let square = 0;
        for (let i = 0; i < this.vertexCount; i++)
            square = Math.max(square, this.place(i, 0) ** 2 + this.place(i, 1) ** 2 + this.place(i, 2) ** 2);
        this.radius = Math.sqrt(square);
    }

    get vertexCount(): number {
        return this.packed.vertices.length / VERTEX_SIZE;
    }

    get triangleCount(): number {
        return this.packed.triangles.length / TRIANGLE_SIZE;
    }

    /** One coordinate of a packed vertex, in the body's frame. */
    place(vertex: number, axis: number): number {
        return this.origin[axis] + this.packed.vertices[vertex * VERTEX_SIZE + axis] * this.step;
    }

    /** The packed vertex of corner k of triangle t, given as 3t + k. */
    vertexAt(corner: number): number {
        return vertexOf(this.packed, corner);
    }

    get mesh(): Mesh {
        return (this.made ??= this.makeMesh());
    }

    private makeMesh(): Mesh {
        const { packed, groups, triangleCount } = this;
        const shading = new Shading(packed);
        for (const { cap, start, count } of groups) shading[cap ? "flat" : "smooth"](start / 3, (start + count) / 3);
        const indices = new Uint32Array(3 * triangleCount);
        const corners = splitVertices(packed, groups, shading.normals, indices);

        const positions = new Float32Array(3 * corners.length);
        const normals = new Float32Array(3 * corners.length);
        const uvs = new Float32Array(2 * corners.length);
        for (let i = 0; i < corners.length; i++) {
            const vertex = vertexOf(packed, corners[i]);
            for (let k = 0; k < 3; k++) positions[3 * i + k] = this.place(vertex, k);
            for (let k = 0; k < 3; k++) normals[3 * i + k] = shading.normals[3 * corners[i] + k];
            for (let k = 0; k < 2; k++) uvs[2 * i + k] = packed.vertices[vertex * VERTEX_SIZE + UV + k] / UNIT;
        }

        const sources = new Int32Array(triangleCount);
        const barycentrics = new Float32Array(9 * triangleCount);
        for (let t = 0; t < triangleCount; t++) {
            sources[t] = packed.triangles[t * TRIANGLE_SIZE + SOURCE];
            for (let k = 0, to = 9 * t, at = t * TRIANGLE_SIZE + WEIGHTS; k < 3; k++, to += 3, at += 2) {
                barycentrics[to + 1] = packed.triangles[at] / UNIT;
                barycentrics[to + 2] = packed.triangles[at + 1] / UNIT;
                barycentrics[to] = 1 - barycentrics[to + 1] - barycentrics[to + 2];
            }
        }
        return { positions, normals, uvs, indices, groups, sources, barycentrics };
    }
}

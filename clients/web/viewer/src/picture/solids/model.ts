// Turns painted triangles into the vertices that the solid shaders take.
import { Quaternion, Vector3 } from "three";
import type { Paint } from "./paints.js";

/** Floats in a vertex: position, normal, place in the uncut model, and the rows of its coat and its pose. */
export const VERTEX = { position: 0, normal: 3, rest: 6, coat: 9, pose: 10, stride: 11 } as const;

/** In the order of the shaders' constants. */
export const FORMS = ["mesh", "box", "sphere", "capsule", "cylinder"] as const;
export type Form = (typeof FORMS)[number];

/** Where a pattern lies: the uncut model's bounds, turned so that y is the material's axis. */
export interface Block {
    readonly form: Form;
    readonly center: Vector3;
    readonly half: Vector3;
    readonly rotation: Quaternion;
}

/** Triangles with one paint. */
export interface Patch {
    readonly paint: Paint;
    readonly block: Block;
    readonly positions: ArrayLike<number>;
    readonly normals: ArrayLike<number>;
    readonly indices: Uint32Array | Uint16Array;
}

/** A patch with only its own vertices. */
export interface Coat {
    readonly paint: Paint;
    readonly block: Block;
    readonly vertices: Float32Array;
    readonly indices: Uint32Array;
}

const UP = new Vector3(0, 1, 0);
const point = new Vector3();
const normal = new Vector3();
const round = new Vector3();

export function blockOf(form: Form, center: Vector3, size: Vector3, rotation = new Quaternion(), axis = UP): Block {
    const way = axis.lengthSq() > 0 ? axis.clone().normalize() : UP;
    const turn = new Quaternion().setFromUnitVectors(UP, way);
    const half = new Vector3();
    for (let k = 0; k < 3; k++) {
        point.set(0, 0, 0).setComponent(k, 1).applyQuaternion(turn);
        const reach = [point.x * size.x, point.y * size.y, point.z * size.z];
        half.setComponent(k, (form === "sphere" ? size.x : Math.hypot(...reach)) / 2);
    }
    const square = Math.max(Math.abs(way.x), Math.abs(way.y), Math.abs(way.z)) > 0.9999;
    const holds = form === "sphere" || (form === "box" ? square : Math.abs(way.y) > 0.9999);
    return { form: holds ? form : "mesh", center, half, rotation: rotation.clone().multiply(turn) };
}

/** A cut leaves slivers whose mean normals are uneven, so a round primitive gets its true ones. */
function roundOff(block: Block, rest: Vector3): void {
    const { form, half } = block;
    if (form === "mesh" || form === "box") return;
    const straight = form === "cylinder" ? Infinity : half.y - half.x;
    round.set(rest.x, Math.sign(rest.y) * Math.max(Math.abs(rest.y) - straight, 0), rest.z);
    round.normalize().applyQuaternion(block.rotation);
    if (round.dot(normal) > 0.9) normal.copy(round);
}

export function coatOf({ paint, block, positions, normals, indices }: Patch): Coat {
    const numbers = new Map<number, number>();
    const own = new Uint32Array(indices.length);
    for (let i = 0; i < own.length; i++) {
        own[i] = numbers.get(indices[i]) ?? numbers.size;
        numbers.set(indices[i], own[i]);
    }
    const vertices = new Float32Array(numbers.size * VERTEX.stride);
    const back = block.rotation.clone().invert();
    for (const [vertex, number] of numbers) {
        const at = number * VERTEX.stride;
        point.fromArray(positions, 3 * vertex).toArray(vertices, at + VERTEX.position);
        point
            .sub(block.center)
            .applyQuaternion(back)
            .toArray(vertices, at + VERTEX.rest);
        normal.fromArray(normals, 3 * vertex);
        if (!paint.cap) roundOff(block, point);
        normal.toArray(vertices, at + VERTEX.normal);
    }
    return { paint, block, vertices, indices: own };
}

/** A row of the coat table, as the solid shaders read it. */
export function coatRow({ paint, block }: Coat): number[] {
    return [
        ...[...paint.color, paint.opacity],
        ...[...paint.outer, Number(paint.cap)],
        ...[...paint.accent, Number(paint.motley)],
        ...[paint.roughness, paint.metalness, paint.glow, 0],
        ...[...block.half, FORMS.indexOf(block.form)],
        ...block.rotation,
    ];
}

// Reads a shape of the SDK as a model to draw.
import type { Body, Keys, Material, MeshGroup, Shape } from "@kerf/client";
import { Box3, Color, Quaternion, Vector3 } from "three";
import { FORMS, blockOf, coatOf } from "../solids/model.js";
import type { Block, Form, Patch } from "../solids/model.js";
import { capPaint, skinPaint } from "../solids/paints.js";
import type { Paint } from "../solids/paints.js";
import { PATTERNS } from "../solids/patterns.js";
import type { Model } from "../solids/solids.js";

/** A group's `model`. */
interface Uncut {
    form: Form;
    center: Vector3;
    size: Vector3;
    rotation: Quaternion;
}

/** Metres across, from which a flat static body counts as the ground. */
const GROUND_WIDTH = 20;
const SENSOR_OPACITY = 0.3;
const SENSOR_COLOR = 0x4fc38a;
const STATIC_COLOR = 0x9d9fa3;

const boundsOfShapes = new WeakMap<Shape, Box3>();

/** In the body's frame. */
export function shapeBounds(shape: Shape): Box3 {
    let bounds = boundsOfShapes.get(shape);
    if (!bounds) boundsOfShapes.set(shape, (bounds = new Box3().setFromArray(shape.mesh.positions)));
    return bounds;
}

export function isGround(body: Body): boolean {
    if (body.motion !== "static" || body.sensor || Math.hypot(body.rotation[0], body.rotation[2]) > 0.01) return false;
    const size = shapeBounds(body.shape).getSize(new Vector3());
    const width = Math.min(size.x, size.z);
    return width >= GROUND_WIDTH && size.y <= 0.15 * width;
}

function numbers(value: unknown, count: number): number[] | undefined {
    const sound = Array.isArray(value) && value.length === count && value.every((item) => typeof item === "number");
    return sound ? value : undefined;
}

function readUncut(group: MeshGroup): Uncut | undefined {
    const model = (group.keys.model ?? {}) as Keys;
    const [center, size, rotation] = [numbers(model.center, 3), numbers(model.size, 3), numbers(model.rotation, 4)];
    if (!center || !size || !rotation) return undefined;
    return {
        form: FORMS.find((form) => form === model.type) ?? "mesh",
        center: new Vector3().fromArray(center),
        size: new Vector3().fromArray(size),
        rotation: new Quaternion().fromArray(rotation),
    };
}

function paintFor(body: Body, material: Material): Paint {
    let paint = skinPaint(material, isGround(body) ? PATTERNS.tiles : PATTERNS.plain);
    if (paint.motley && (body.sensor || body.motion === "static")) {
        const color = new Color(body.sensor ? SENSOR_COLOR : STATIC_COLOR);
        paint = { ...paint, color, outer: color, motley: false };
    }
    return body.sensor && paint.opacity === 1 ? { ...paint, opacity: SENSOR_OPACITY } : paint;
}

/** One for each group of a body's mesh. */
export function patchesOf(body: Body): Patch[] {
    const { positions, normals, indices, groups } = body.shape.mesh;
    const bounds = shapeBounds(body.shape);
    let uncut: Uncut = {
        form: body.shape.primitive ?? "mesh",
        center: bounds.getCenter(new Vector3()),
        size: bounds.getSize(new Vector3()),
        rotation: new Quaternion(),
    };
    return groups.map((group) => {
        uncut = readUncut(group) ?? uncut;
        const material = group.material ?? body.material;
        // Level geometry need not be closed.
        const skin = { ...paintFor(body, material), sheet: body.motion !== "dynamic" && uncut.form === "mesh" };
        const axis = new Vector3().fromArray(material.axis);
        const block: Block = blockOf(uncut.form, uncut.center, uncut.size, uncut.rotation, axis);
        const own = indices.subarray(group.start, group.start + group.count);
        return { paint: group.cap ? capPaint(skin, group.look) : skin, block, positions, normals, indices: own };
    });
}

/** Gives bodies that look alike the same model. An entry goes with its shape or its material. */
export class Models {
    private readonly byShape = new WeakMap<Shape, WeakMap<Material, Model[]>>();

    of(body: Body): Model {
        const byMaterial = this.byShape.get(body.shape) ?? new WeakMap<Material, Model[]>();
        const variants = byMaterial.get(body.material) ?? [];
        this.byShape.set(body.shape, byMaterial.set(body.material, variants));
        const ground = isGround(body);
        const variant = Number(body.sensor) + 2 * Number(body.motion === "static") + 4 * Number(ground);
        const flat = ground && body.shape.primitive === "box";
        return (variants[variant] ??= { coats: patchesOf(body).map(coatOf), role: flat ? "ground" : undefined });
    }
}

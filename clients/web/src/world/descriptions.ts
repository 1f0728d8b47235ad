// What the server says once of each body, soft body, projectile and joint.
import type { Fields } from "../fields.js";
import type { Body, Joint, Material, Projectile, SoftBody, SoftCap } from "../scene.js";
import type { Vec3 } from "../wire.js";
import { readLook } from "./material.js";
import type { Stock } from "./stock.js";
import type { StockedShape } from "./shape.js";

const MAX_PARTICLES = 1_000_000;
const ALL_LAYERS = 2 ** 32 - 1;
const MOTIONS = ["dynamic", "static", "kinematic"] as const;
const CONTROLLER_KEYS = [
    "radius",
    "height",
    "gravity",
    "step_height",
    "max_slope",
    "jump_speed",
    "acceleration",
    "air_acceleration",
    "push_force",
];

/** A character's settings, in the order of CONTROLLER_KEYS, which is that of kerf_predict_character. */
export type Controller = readonly number[];

export interface BodyProfile extends Pick<
    Body,
    "kind" | "id" | "name" | "data" | "motion" | "mass" | "sensor" | "layers" | "collidesWith"
> {
    readonly shape: StockedShape;
    readonly material: Material;
    readonly controller: Controller | undefined;
}
export interface SoftProfile extends Omit<SoftBody, "origin" | "positions" | "normals" | "moved"> {
    readonly particles: number;
}
export type ProjectileProfile = Pick<Projectile, "kind" | "id" | "weapon" | "shooter">;
export type Profile = BodyProfile | SoftProfile | ProjectileProfile;

/** Its ends are in its bodies' frames. */
export interface JointProfile extends Pick<Joint, "id" | "name" | "type" | "a" | "b" | "spring"> {
    readonly localA: Vec3;
    readonly localB: Vec3;
}

export function readBody(fields: Fields, stock: Stock): BodyProfile {
    const controller = fields.has("controller") ? fields.object("controller") : undefined;
    return {
        kind: "body",
        id: fields.whole("id"),
        name: fields.optionalText("name"),
        data: fields.json("data"),
        motion: MOTIONS.find((motion) => motion === fields.json("motion")) ?? fields.fail("motion"),
        mass: fields.number("mass", 0),
        sensor: fields.flag("sensor"),
        layers: fields.whole("layers", 1, ALL_LAYERS),
        collidesWith: fields.whole("collides_with", ALL_LAYERS, ALL_LAYERS),
        shape: stock.shape(fields.whole("shape")) ?? fields.fail("shape"),
        material: stock.material(fields.whole("material")) ?? fields.fail("material"),
        controller: controller && CONTROLLER_KEYS.map((key) => controller.number(key)),
    };
}

function readSoftCap(fields: Fields, triangleCount: number): SoftCap {
    const triangles = fields.ids("triangles");
    if (triangles.some((triangle) => triangle >= triangleCount)) fields.fail("triangles");
    return { triangles: Uint32Array.from(triangles), look: readLook(fields.json("look")) };
}

export function readSoftBody(fields: Fields, stock: Stock): SoftProfile {
    const particles = fields.whole("particles", undefined, MAX_PARTICLES);
    const uvs = fields.rows("uvs", 2);
    if (uvs.length && uvs.length !== 2 * particles) fields.fail("uvs");
    const indices = fields.indices("triangles", 3, particles);
    return {
        kind: "soft_body",
        id: fields.whole("id"),
        name: fields.optionalText("name"),
        data: fields.json("data"),
        type: fields.text("type") as SoftBody["type"],
        mass: fields.number("mass"),
        thickness: fields.number("thickness"),
        material: stock.material(fields.whole("material")) ?? fields.fail("material"),
        particles,
        uvs: uvs.length ? Float32Array.from(uvs) : undefined,
        indices,
        segments: fields.indices("segments", 2, particles),
        caps: fields.objects("caps").map((cap) => readSoftCap(cap, indices.length / 3)),
    };
}

export function readProjectile(fields: Fields): ProjectileProfile {
    return {
        kind: "projectile",
        id: fields.whole("id"),
        weapon: fields.text("weapon"),
        shooter: fields.whole("shooter", 0),
    };
}

export function readJoint(fields: Fields): JointProfile {
    return {
        id: fields.whole("id"),
        name: fields.optionalText("name"),
        type: fields.text("type") as Joint["type"],
        a: fields.whole("a", 0),
        b: fields.whole("b", 0),
        spring: fields.flag("spring"),
        localA: fields.vec3("anchor_a"),
        localB: fields.vec3("anchor_b"),
    };
}

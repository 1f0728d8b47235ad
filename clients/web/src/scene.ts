// What a game draws: the entities of a frame, and the shapes and materials that they share.
// Units are SI, and axes are right-handed with y up, as in three.js.
import type { Json, KerfEvent, Quat, Vec3 } from "./wire.js";

/** sRGB and alpha, each from 0 to 1. */
export type Rgba = readonly [number, number, number, number];

/** An object as the server sent it, with the keys that this version doesn't know too. */
export type Keys = Readonly<Record<string, Json | undefined>>;

export interface Material {
    /** 0 for a compound's part's own. */
    readonly id: number;
    readonly name: string | undefined;
    readonly color: Rgba | undefined;
    /** The grain, in the frame of the body or part. */
    readonly axis: Readonly<Vec3>;
    /** Metres that a cap's texture spans. */
    readonly capSize: number;
    /** All that it has, such as `skin` and `hardness`. */
    readonly keys: Keys;
}

/** How to draw caps: what the server chose of the material's `cap` and `cap_by_angle`. */
export interface Look {
    readonly name: string | undefined;
    readonly color: Rgba | undefined;
    readonly keys: Keys;
}

/** Triangles of a soft solid that cuts and tears made, and that are drawn alike. */
export interface SoftCap {
    /** Triangle t is the body's `indices` from 3t to 3t + 2. */
    readonly triangles: Uint32Array;
    readonly look: Look | undefined;
}

/** A run of triangles that are drawn alike. `start` and `count` are in indices, three to a triangle. */
export interface MeshGroup {
    readonly start: number;
    readonly count: number;
    /** Whether cuts made these triangles. */
    readonly cap: boolean;
    readonly look: Look | undefined;
    /** The name of a compound's part. */
    readonly part: string | undefined;
    /** That part's own material; else the body's holds. */
    readonly material: Material | undefined;
    /** Whether v runs down the texture, as in glTF. */
    readonly uvsFromTop: boolean;
    /** All that it has, such as `model`. */
    readonly keys: Keys;
}

/** Buffers for a GPU, in the body's frame. No vertex is in two groups. */
export interface Mesh {
    /** x, y, z of each vertex. */
    readonly positions: Float32Array;
    /** Of unit length: smooth across edges of up to 40°, and flat on caps. */
    readonly normals: Float32Array;
    /** u, v of each vertex. */
    readonly uvs: Float32Array;
    /** Three to a triangle, counter-clockwise from outside. */
    readonly indices: Uint32Array;
    readonly groups: readonly MeshGroup[];
    /** For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch. */
    readonly sources: Int32Array;
    /** Nine to a triangle: each corner as weights of its source's three. */
    readonly barycentrics: Float32Array;
}

/** Bodies share shapes, so upload each once. */
export interface Shape {
    /** It starts anew with each connection: key a cache by the object. */
    readonly id: number;
    /** What an uncut primitive is. It has a mesh too. */
    readonly primitive: "box" | "sphere" | "capsule" | "cylinder" | undefined;
    /** A primitive's full lengths. */
    readonly size: Readonly<Vec3> | undefined;
    /** Metres from the body's origin to its furthest vertex. */
    readonly radius: number;
    /** Made when it is first read. */
    readonly mesh: Mesh;
}

export interface Character {
    /** Of the last `move` that has been applied. */
    readonly sequence: number;
    readonly grounded: boolean;
    /** The body that it stands on, or 0. */
    readonly ground: number;
    readonly velocity: Readonly<Vec3>;
    readonly groundNormal: Readonly<Vec3>;
    readonly groundVelocity: Readonly<Vec3>;
}

export interface Wheel {
    readonly index: number;
    /** Of its hub, in the world. */
    readonly position: Readonly<Vec3>;
    /** In the world: the body's own, steered and then rolled. */
    readonly rotation: Readonly<Quat>;
    readonly radius: number;
    /** The body that it is on, or 0. */
    readonly ground: number;
    readonly slip: number;
    readonly slipAngle: number;
}

export interface Vehicle {
    readonly speed: number;
    readonly engineSpeed: number;
    readonly gear: number;
    readonly steerAngle: number;
    readonly wheels: readonly Wheel[];
}

/**
 * One object stands for a body from frame to frame, and its pose is updated in place. When its shape or motion changes,
 * a new object with the same id takes its place.
 */
export interface Body {
    readonly kind: "body";
    readonly id: number;
    readonly name: string | undefined;
    readonly data: Json | undefined;
    readonly motion: "dynamic" | "static" | "kinematic";
    /** kg; 0 if it is static. */
    readonly mass: number;
    readonly sensor: boolean;
    readonly layers: number;
    readonly collidesWith: number;
    readonly shape: Shape;
    readonly material: Material;
    readonly position: Readonly<Vec3>;
    readonly rotation: Readonly<Quat>;
    /** Whether its pose may differ from that in the frame before. */
    readonly moved: boolean;
    readonly character: Character | undefined;
    readonly vehicle: Vehicle | undefined;
}

/** As with a body, a new object takes its place when a cut or a tear changes its triangles. */
export interface SoftBody {
    readonly kind: "soft_body";
    readonly id: number;
    readonly name: string | undefined;
    readonly data: Json | undefined;
    readonly type: "cloth" | "balloon" | "rope" | "solid" | "frame";
    readonly mass: number;
    /** Metres; a rope's radius. */
    readonly thickness: number;
    readonly material: Material;
    /** Near its particles. Their positions count from here, so that floats hold them anywhere in a world. */
    readonly origin: Readonly<Vec3>;
    /** x, y, z of each particle, from `origin`. */
    readonly positions: Float32Array;
    /** Of its surface at each particle; worked out when read. */
    readonly normals: Float32Array;
    /** Of cloth: u, v of each particle. */
    readonly uvs: Float32Array | undefined;
    /** Its surface: three particles to a triangle. */
    readonly indices: Uint32Array;
    /** Of a rope or a frame: two particles to a segment. */
    readonly segments: Uint32Array;
    /** Of a solid: the triangles that cuts and tears made, by their look. */
    readonly caps: readonly SoftCap[];
    readonly moved: boolean;
}

export interface Projectile {
    readonly kind: "projectile";
    readonly id: number;
    readonly weapon: string;
    /** A body's id, or 0. */
    readonly shooter: number;
    readonly position: Readonly<Vec3>;
    readonly velocity: Readonly<Vec3>;
    readonly moved: boolean;
}

export interface Joint {
    readonly id: number;
    readonly name: string | undefined;
    readonly type: "ball" | "hinge" | "slider" | "fixed" | "distance" | "wheel";
    /** The first body's id, or 0 for the world. */
    readonly a: number;
    readonly b: number;
    readonly spring: boolean;
    /** Its ends, in the world. */
    readonly anchorA: Readonly<Vec3>;
    readonly anchorB: Readonly<Vec3>;
}

export type Entity = Body | SoftBody | Projectile;

/** The world at a tick between two snapshots. The next frame reuses this object and its lists. */
export interface Frame {
    /** It has a fraction. Send it, rounded, as the `seen_tick` of a cut or a shot. */
    readonly tick: number;
    /** Simulated seconds, which slow motion slows and a pause stops. A tick adds `timeScale` / `tickRate`. */
    readonly time: number;
    readonly timeScale: number;
    readonly tickRate: number;
    readonly bodies: readonly Body[];
    readonly softBodies: readonly SoftBody[];
    readonly projectiles: readonly Projectile[];
    /** Those whose bodies are both in the frame. */
    readonly joints: readonly Joint[];
    /** What the frame before lacked. */
    readonly added: readonly Entity[];
    /** What the frame before had, and this one lacks. Handle these first: an id may be in both lists. */
    readonly removed: readonly Entity[];
    /** Shapes that no later frame will use: free their buffers. */
    readonly droppedShapes: readonly Shape[];
    /** The events whose ticks the picture has reached since the frame before. A cut's pieces are in this frame. */
    readonly events: readonly KerfEvent[];
    /** Whether time has jumped since the frame before, as after a seek: clear trails and effects. */
    readonly jumped: boolean;
    /** By id or name. */
    body(target: number | string): Body | undefined;
    softBody(target: number | string): SoftBody | undefined;
}

// Finds what a ray meets, among the triangles that are drawn.
import type { Body, Mesh, SoftBody } from "@kerf/client";
import { Box3, Quaternion, Ray, Sphere, Triangle, Vector3 } from "three";

export interface Pick {
    readonly id: number;
    /** In the world. The normal faces the ray. */
    readonly point: Vector3;
    readonly normal: Vector3;
    readonly distance: number;
    readonly soft: boolean;
}

/** Indices in a run that shares one box, so that a large mesh is mostly passed over. */
const RUN = 3 * 64;
/** Radians by which a rope may be missed. */
const ROPE_SLACK = 0.006;

const runsOfMeshes = new WeakMap<Mesh, Box3[]>();
const local = new Ray();
const sphere = new Sphere();
const triangle = new Triangle();
const point = new Vector3();
const turn = new Quaternion();

function runsOf(mesh: Mesh): Box3[] {
    let runs = runsOfMeshes.get(mesh);
    if (runs) return runs;
    runs = Array.from({ length: Math.ceil(mesh.indices.length / RUN) }, () => new Box3());
    for (let i = 0; i < mesh.indices.length; i++)
        runs[Math.floor(i / RUN)].expandByPoint(point.fromArray(mesh.positions, 3 * mesh.indices[i]));
    runsOfMeshes.set(mesh, runs);
    return runs;
}

class Nearest {
    distance = Infinity;
    entity: Body | SoftBody | undefined;
    /** In the entity's frame. */
    readonly normal = new Vector3();

    tryTriangles(entity: Body | SoftBody, positions: Float32Array, indices: Uint32Array): void {
        for (let i = 0; i < indices.length; i += 3) {
            const a = triangle.a.fromArray(positions, 3 * indices[i]);
            const b = triangle.b.fromArray(positions, 3 * indices[i + 1]);
            const c = triangle.c.fromArray(positions, 3 * indices[i + 2]);
            if (local.intersectTriangle(a, b, c, false, point) && this.take(entity)) triangle.getNormal(this.normal);
        }
    }

    trySegments(body: SoftBody): void {
        for (let i = 0; i < body.segments.length; i += 2) {
            const a = triangle.a.fromArray(body.positions, 3 * body.segments[i]);
            const b = triangle.b.fromArray(body.positions, 3 * body.segments[i + 1]);
            const miss = Math.sqrt(local.distanceSqToSegment(a, b, point));
            const near = miss <= body.thickness + ROPE_SLACK * point.distanceTo(local.origin);
            if (near && this.take(body)) this.normal.copy(local.direction);
        }
    }

    private take(entity: Body | SoftBody): boolean {
        const distance = point.distanceTo(local.origin);
        if (distance >= this.distance) return false;
        this.distance = distance;
        this.entity = entity;
        return true;
    }
}

/** The ray's direction must be of unit length. */
export function pick(ray: Ray, bodies: Iterable<Body>, softBodies: Iterable<SoftBody>): Pick | undefined {
    const nearest = new Nearest();
    for (const body of bodies) {
        sphere.center.fromArray(body.position);
        sphere.radius = body.shape.radius;
        if (!ray.intersectsSphere(sphere) || sphere.distanceToPoint(ray.origin) > nearest.distance) continue;
        turn.fromArray(body.rotation).invert();
        local.origin.subVectors(ray.origin, sphere.center).applyQuaternion(turn);
        local.direction.copy(ray.direction).applyQuaternion(turn);
        const { mesh } = body.shape;
        runsOf(mesh).forEach((box, i) => {
            if (local.intersectsBox(box))
                nearest.tryTriangles(body, mesh.positions, mesh.indices.subarray(i * RUN, (i + 1) * RUN));
        });
    }
    for (const body of softBodies) {
        local.copy(ray).origin.sub(point.fromArray(body.origin));
        nearest.tryTriangles(body, body.positions, body.indices);
        nearest.trySegments(body);
    }
    const { entity, distance, normal } = nearest;
    if (!entity) return undefined;
    if (entity.kind === "body") normal.applyQuaternion(turn.fromArray(entity.rotation));
    if (normal.dot(ray.direction) > 0) normal.negate();
    return { id: entity.id, point: ray.at(distance, new Vector3()), normal, distance, soft: entity.kind !== "body" };
}

// Turns a stroke on the screen into blades: one for each thing that it was seen to cross, and no deeper than that.
import type { Frame, Vec3 } from "@kerf/client";
import { Box3, Line3, Plane, type Ray, Sphere, Triangle, type Vector2, Vector3 } from "three";
import type { View } from "../view.js";

export interface Blade {
    corners: Vec3[];
    /** A joint has none. */
    target?: number;
    /** Metres: of what it cuts; 0 for cloth and ropes, which are slit no further than the stroke. */
    radius: number;
    /** Where the stroke met it. */
    point: Vector3;
}

const MAX_BLADES = 64;
const SAMPLES = { pixelsApart: 3, most: 160 };
/** Metres: a static body larger than this is scenery. */
const SCENERY_RADIUS = 20;
/** Metres across, of the blade that parts a joint. */
const SNIP = 0.2;

/** The part of the world that a stroke hides: a wedge from the eye. */
class Wedge {
    readonly plane = new Plane();
    private readonly ahead: Vector3;

    constructor(
        private readonly from: Ray,
        private readonly to: Ray,
    ) {
        this.ahead = from.direction.clone().add(to.direction).normalize();
        this.plane.setFromNormalAndCoplanarPoint(from.direction.clone().cross(to.direction).normalize(), from.origin);
    }

    /** The corners of as much of it as lies within `radius` of a point's depth. */
    around(center: Vector3, radius: number): Vec3[] {
        const depth = this.depthOf(center);
        const [near, far] = [Math.max(depth - radius, 0.01), depth + radius];
        return [this.at(this.from, near), this.at(this.to, near), this.at(this.to, far), this.at(this.from, far)].map(
            (corner) => corner.toArray(),
        );
    }

    /** A small square in its plane. */
    square(center: Vector3, side: number): Vec3[] {
        const across = this.ahead.clone().cross(this.plane.normal);
        const ways = [this.ahead, across, this.ahead.clone().negate(), across.clone().negate()];
        return ways.map((way) =>
            center
                .clone()
                .addScaledVector(way, side * Math.SQRT1_2)
                .toArray(),
        );
    }

    crossing(line: Line3): Vector3 | undefined {
        const point = this.plane.intersectLine(line, new Vector3());
        const far = point ? 2 * this.depthOf(point) : 0;
        if (!point || far <= 0) return undefined;
        return Triangle.containsPoint(point, this.from.origin, this.at(this.from, far), this.at(this.to, far))
            ? point
            : undefined;
    }

    private depthOf(point: Vector3): number {
        return point.clone().sub(this.from.origin).dot(this.ahead);
    }

    private at(ray: Ray, depth: number): Vector3 {
        return ray.at(depth / ray.direction.dot(this.ahead), new Vector3());
    }
}

function surfacesUnder(view: View, frame: Frame, from: Vector2, to: Vector2, own?: number): Map<number, Vector3> {
    const count = Math.min(Math.ceil(from.distanceTo(to) / SAMPLES.pixelsApart), SAMPLES.most);
    const picks = Array.from({ length: count + 1 }, (_, i) => view.pick(from.clone().lerp(to, i / count), own));
    const found = new Map<number, Vector3>();
    for (const pick of picks) {
        if (!pick) continue;
        const body = frame.body(pick.id);
        const spansStroke = picks[0]?.id === pick.id && picks[count]?.id === pick.id;
        const backdrop = body?.motion === "static" && (spansStroke || body.shape.radius > SCENERY_RADIUS);
        if (!backdrop) found.set(pick.id, pick.point.clone());
    }
    return found;
}

/** Ropes and joints are too thin for the samples to find. */
function linesAcross(wedge: Wedge, frame: Frame): Blade[] {
    const blades: Blade[] = [];
    const line = new Line3();
    for (const joint of frame.joints) {
        line.start.fromArray(joint.anchorA);
        line.end.fromArray(joint.anchorB);
        const point = joint.type === "distance" ? wedge.crossing(line) : undefined;
        if (point) blades.push({ corners: wedge.square(point, SNIP), radius: 0, point });
    }
    for (const { id, type, segments, positions, origin } of frame.softBodies) {
        const offset = new Vector3(...origin);
        for (let i = 0; type === "rope" && i < segments.length; i += 2) {
            line.start.fromArray(positions, 3 * segments[i]).add(offset);
            line.end.fromArray(positions, 3 * segments[i + 1]).add(offset);
            const point = wedge.crossing(line);
            if (point) blades.push({ corners: wedge.square(point, SNIP), target: id, radius: 0, point });
        }
    }
    return blades;
}

/** `own` is the user's body, which stands between the camera and whatever it has walked up to. */
export function bladesFor(view: View, frame: Frame, from: Vector2, to: Vector2, own?: number): Blade[] {
    const wedge = new Wedge(view.rayThrough(from), view.rayThrough(to));
    const blades = linesAcross(wedge, frame);
    for (const [target, point] of surfacesUnder(view, frame, from, to, own)) {
        const type = frame.softBody(target)?.type;
        if (type === "rope") continue;
        const box = view.picture.boundsOf(target) ?? new Box3(point, point);
        const { center, radius } = box.getBoundingSphere(new Sphere());
        blades.push({ corners: wedge.around(center, radius), target, radius: type === "cloth" ? 0 : radius, point });
    }
    return blades.slice(0, MAX_BLADES);
}

/** For a player, whose one blade must lie within its reach: the largest square there in the stroke's plane. */
export function bladeWithin(reach: Sphere, view: View, from: Vector2, to: Vector2): Vec3[] | undefined {
    const wedge = new Wedge(view.rayThrough(from), view.rayThrough(to));
    const squared = reach.radius ** 2 - wedge.plane.distanceToPoint(reach.center) ** 2;
    if (squared <= 0) return undefined;
    return wedge.square(wedge.plane.projectPoint(reach.center, new Vector3()), Math.sqrt(2 * squared));
}

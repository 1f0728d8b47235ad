// A camera that circles a point, and glides to where it is told to be.
import { Box3, MathUtils, type PerspectiveCamera, Vector3 } from "three";
import type { Viewpoint } from "./viewpoints.js";

const FOV_DEGREES = 42;
const MAX_PITCH = 1.5;
const MIN_PITCH = -0.6;
const DISTANCES = { least: 0.05, most: 2e4 };
const GLIDE_RATE = 14; // 1/s
/** The share of the view's height and width that is framed; the rest lies behind the controls. */
const FRAMED = { height: 0.8, width: 0.94 };

interface Stance {
    target: Vector3;
    yaw: number;
    pitch: number;
    distance: number;
}

function backwards({ yaw, pitch }: Pick<Stance, "yaw" | "pitch">): Vector3 {
    return new Vector3().setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
}

export class Orbit {
    readonly now: Stance = { target: new Vector3(), yaw: 0, pitch: 0.3, distance: 10 };
    readonly goal: Stance = { ...this.now, target: new Vector3() };
    /** The body that it follows, by id or name. */
    follow: number | string | undefined;
    /** When the user last moved it, by `performance.now`; or 0, if not since it was framed. */
    handledAt = 0;
    /** It stays above this height, so that it doesn't sink through the floor. */
    private floor = -Infinity;

    constructor(private readonly camera: PerspectiveCamera) {
        camera.fov = FOV_DEGREES;
        camera.updateProjectionMatrix();
    }

    /** Backs away until all the corners of the box are in view. */
    frame(viewpoint: Viewpoint): void {
        const box = new Box3(new Vector3(...viewpoint.low), new Vector3(...viewpoint.high));
        const half = box.getSize(new Vector3()).multiplyScalar(0.5);
        const back = backwards(viewpoint);
        const right = new Vector3(0, 1, 0).cross(back).normalize();
        const up = back.clone().cross(right);
        const slope = Math.tan(MathUtils.degToRad(FOV_DEGREES) / 2);
        let distance = DISTANCES.least;
        for (let bits = 0; bits < 8; bits++) {
            const corner = new Vector3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1).multiply(half);
            const across = Math.abs(corner.dot(right)) / (slope * this.camera.aspect * FRAMED.width);
            const along = Math.abs(corner.dot(up)) / (slope * FRAMED.height);
            distance = Math.max(distance, corner.dot(back) + Math.max(across, along));
        }
        this.follow = viewpoint.follow;
        if (this.follow === undefined) box.getCenter(this.goal.target);
        this.floor = this.follow === undefined && Math.abs(box.min.y) < 1 ? 0.1 : -Infinity;
        this.goal.yaw += shortestTurn(this.goal.yaw, viewpoint.yaw);
        Object.assign(this.goal, { pitch: viewpoint.pitch, distance });
        this.handledAt = 0;
    }

    turn(yaw: number, pitch: number): void {
        this.goal.yaw += yaw;
        this.goal.pitch = MathUtils.clamp(this.goal.pitch + pitch, MIN_PITCH, MAX_PITCH);
        this.handledAt = performance.now();
    }

    zoom(factor: number): void {
        this.goal.distance = MathUtils.clamp(this.goal.distance * factor, DISTANCES.least, DISTANCES.most);
        this.handledAt = performance.now();
    }

    /** In heights of the view: to its right, to its top, and ahead over the ground. */
    slide(right: number, up: number, ahead = 0): void {
        const height = 2 * this.now.distance * Math.tan(MathUtils.degToRad(FOV_DEGREES) / 2);
        const step = new Vector3(right, up, 0).applyQuaternion(this.camera.quaternion);
        step.addScaledVector(backwards({ yaw: this.now.yaw, pitch: 0 }), -ahead);
        this.goal.target.addScaledVector(step, height);
        this.follow = undefined;
        this.handledAt = performance.now();
    }

    /** Moves the camera on, or with Infinity all the way. Returns whether it has moved. */
    advance(seconds: number): boolean {
        const { now, goal, camera } = this;
        const off = Math.hypot(
            now.target.distanceTo(goal.target) / goal.distance,
            now.distance / goal.distance - 1,
            now.yaw - goal.yaw,
            now.pitch - goal.pitch,
        );
        if (off === 0 && seconds !== Infinity) return false;
        const share = off < 3e-4 ? 1 : 1 - Math.exp(-GLIDE_RATE * seconds);
        if (share === 1) now.target.copy(goal.target);
        else now.target.lerp(goal.target, share);
        for (const key of ["yaw", "pitch", "distance"] as const) now[key] = MathUtils.lerp(now[key], goal[key], share);
        camera.position.copy(now.target).addScaledVector(backwards(now), now.distance);
        if (now.target.y > this.floor) camera.position.y = Math.max(camera.position.y, this.floor);
        camera.lookAt(now.target);
        camera.updateMatrixWorld();
        return true;
    }
}

export function shortestTurn(from: number, to: number): number {
    return MathUtils.euclideanModulo(to - from + Math.PI, 2 * Math.PI) - Math.PI;
}

// The canvas and its camera: what lies under a point of it, and whether it must be drawn again.
import type { Interest } from "@kerf/client";
import { MathUtils, Ray, Vector2, Vector3 } from "three";
import { Orbit } from "./camera/orbit.js";
import { type Pick, Picture, type Quality } from "./picture/picture.js";

/** The interest is wider than the view, so that bodies are there before a turn brings them in. */
const INTEREST = { widening: 1.4, leastRadius: 2000, radiusInDistances: 40, aroundInDistances: 1.5 };

/** Its points are in CSS pixels from the top left. */
export class View {
    readonly picture: Picture;
    readonly orbit: Orbit;
    readonly size = new Vector2(1, 1);
    stale = true;

    /** Throws if there is no WebGL. */
    constructor(
        readonly canvas: HTMLCanvasElement,
        quality: Quality,
    ) {
        this.picture = new Picture(canvas, { quality });
        this.orbit = new Orbit(this.picture.camera);
        this.picture.onStale = () => (this.stale = true);
        this.fit();
    }

    get middle(): Vector2 {
        return this.size.clone().multiplyScalar(0.5);
    }

    /** Takes the canvas's size on the page. */
    fit(): void {
        this.size.set(Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1));
        this.picture.resize(this.size.x, this.size.y, devicePixelRatio);
        this.stale = true;
    }

    rayThrough(point: Vector2): Ray {
        const { camera } = this.picture;
        const slope = Math.tan(MathUtils.degToRad(camera.fov) / 2) / this.size.y;
        const way = new Vector3((2 * point.x - this.size.x) * slope, (this.size.y - 2 * point.y) * slope, -1);
        return new Ray(camera.position.clone(), way.applyQuaternion(camera.quaternion).normalize());
    }

    pick(point: Vector2, through?: number): Pick | undefined {
        return this.picture.pick(this.rayThrough(point), through);
    }

    /** The surface under a point or, against the sky, a place as far off as what the camera looks at. */
    placeUnder(point: Vector2): Vector3 {
        return this.pick(point)?.point.clone() ?? this.rayThrough(point).at(this.orbit.now.distance, new Vector3());
    }

    interest(): Interest {
        const { camera } = this.picture;
        const { distance } = this.orbit.now;
        return {
            center: camera.position.toArray(),
            rotation: [camera.quaternion.x, camera.quaternion.y, camera.quaternion.z, camera.quaternion.w],
            fov: MathUtils.degToRad(camera.fov) * INTEREST.widening,
            aspect: MathUtils.clamp(camera.aspect, 0.01, 100),
            radius: Math.max(INTEREST.leastRadius, INTEREST.radiusInDistances * distance),
            around: INTEREST.aroundInDistances * distance,
        };
    }

    /** Returns whether there was any need to. */
    draw(): boolean {
        if (!this.stale) return false;
        this.stale = false;
        this.picture.focus.copy(this.orbit.now.target);
        this.picture.render();
        return true;
    }
}

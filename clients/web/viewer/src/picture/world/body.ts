// Draws one rigid body, with its wheels, its visor if it is a character, and its bullet holes.
import type { Body, Vec3, Wheel } from "@kerf/client";
import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import type { Model, Solid, Solids } from "../solids/solids.js";
import { PROPS, resize } from "./props.js";
import type { Drawn } from "./roster.js";
import { isGround, shapeBounds } from "./shapes.js";

/** A prop that is fixed in the body's frame. */
interface Fitting {
    readonly solid: Solid;
    readonly place: Vector3;
    readonly rotation: Quaternion;
    readonly size: Vector3;
}

const MAX_HOLES = 128;
const HOLE_RADIUS = 0.014;
const UP = new Vector3(0, 1, 0);
const ONE = new Vector3(1, 1, 1);
const point = new Vector3();
const turn = new Quaternion();

export class BodyView implements Drawn<Body> {
    readonly solid: Solid;
    readonly ground: boolean;
    private readonly rotation = new Quaternion();
    private readonly wheels: Solid[] = [];
    private readonly fittings: Fitting[] = [];
    private axle: Quaternion | undefined;
    private placed = false;
    private shown = 1;

    constructor(
        private readonly solids: Solids,
        readonly body: Body,
        model: Model,
        readonly seed: number,
    ) {
        this.solid = solids.add(model, seed);
        this.ground = isGround(body);
        if (!body.character) return;
        const { x: radius, y: top } = shapeBounds(body.shape).max;
        const size = new Vector3(0.78, 0.4, 0.62).multiplyScalar(radius);
        this.fit(PROPS.visor, new Vector3(0, top - 1.05 * radius, -0.52 * radius), new Quaternion(), size);
    }

    get id(): number {
        return this.body.id;
    }

    get parts(): readonly Solid[] {
        return [this.solid];
    }

    update(body: Body): void {
        if (body.moved || !this.placed) {
            this.placed = true;
            this.rotation.fromArray(body.rotation);
            this.solids.move(this.solid, body.position, body.rotation);
            for (const fitting of this.fittings) this.carry(fitting);
        }
        if (body.vehicle || this.wheels.length) this.roll(body.vehicle?.wheels ?? []);
    }

    setHidden(hidden: boolean): void {
        this.shown = Number(!hidden);
        this.solids.scale(this.solid, this.shown);
        for (const fitting of this.fittings) this.carry(fitting);
    }

    /** From the body's frame to the world's, in place. */
    toWorld(local: Vector3): Vector3 {
        return local.applyQuaternion(this.rotation).add(this.solid.position);
    }

    /** In the world. */
    bounds(): Box3 {
        const pose = new Matrix4().compose(this.solid.position, this.rotation, ONE);
        return new Box3().copy(shapeBounds(this.body.shape)).applyMatrix4(pose);
    }

    /** Marks a static body where it was shot. One that moves is no longer where the event says. */
    pock(where: Readonly<Vec3>, normal: Readonly<Vec3>): void {
        if (this.body.motion !== "static") return;
        if (this.fittings.length >= MAX_HOLES)
            for (const old of this.fittings.splice(0, 1)) this.solids.remove(old.solid);
        const back = this.rotation.clone().invert();
        const place = new Vector3().fromArray(where).sub(this.solid.position).applyQuaternion(back);
        const facing = new Quaternion().setFromUnitVectors(UP, point.fromArray(normal).applyQuaternion(back));
        this.fit(PROPS.hole, place, facing, new Vector3(1, 0.25, 1).multiplyScalar(HOLE_RADIUS));
    }

    dispose(): void {
        for (const solid of [this.solid, ...this.wheels, ...this.fittings.map((fitting) => fitting.solid)])
            this.solids.remove(solid);
    }

    private fit(model: Model, place: Vector3, rotation: Quaternion, size: Vector3): void {
        const fitting = { solid: this.solids.add(model), place, rotation, size };
        this.fittings.push(fitting);
        this.carry(fitting);
    }

    private carry({ solid, place, rotation, size }: Fitting): void {
        turn.multiplyQuaternions(this.rotation, rotation);
        this.solids.move(solid, this.toWorld(point.copy(place)).toArray(), turn.toArray());
        this.solids.scale(solid, this.shown * size.x, this.shown * size.y, this.shown * size.z);
    }

    private roll(wheels: readonly Wheel[]): void {
        resize(this.solids, this.wheels, wheels.length, PROPS.wheel);
        wheels.forEach((wheel, i) => {
            turn.fromArray(wheel.rotation).multiply((this.axle ??= this.findAxle(wheels)));
            this.solids.move(this.wheels[i], wheel.position, turn.toArray());
            this.solids.scale(this.wheels[i], wheel.radius);
        });
    }

    /** Clients aren't told which way is forward. It is along z, unless four hubs or more spread further along x. */
    private findAxle(wheels: readonly Wheel[]): Quaternion {
        const back = this.rotation.clone().invert();
        const hubs = wheels.map((wheel) => new Vector3().fromArray(wheel.position).applyQuaternion(back));
        const spread = new Box3().setFromPoints(hubs).getSize(new Vector3());
        const sideways = wheels.length >= 4 && spread.x > 1.1 * spread.z;
        return new Quaternion().setFromUnitVectors(UP, sideways ? new Vector3(0, 0, 1) : new Vector3(1, 0, 0));
    }
}

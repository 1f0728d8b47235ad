// The joints of the mirror. One that a cut passes to a piece is shown on the old body for as long as that is.
import type { Allowance } from "../allowance.js";
import type { Body, Joint } from "../scene.js";
import type { Vec3 } from "../wire.js";
import type { JointProfile } from "./descriptions.js";
import { Lifespan, newVec3 } from "./entities.js";

const JOINT_BYTES = 768;

function putInWorld(body: Body | undefined, local: Vec3, out: Vec3): void {
    for (let i = 0; i < 3; i++) out[i] = local[i];
    if (!body) return;
    const q = body.rotation;
    const x = 2 * (q[1] * local[2] - q[2] * local[1]);
    const y = 2 * (q[2] * local[0] - q[0] * local[2]);
    const z = 2 * (q[0] * local[1] - q[1] * local[0]);
    out[0] += body.position[0] + q[3] * x + q[1] * z - q[2] * y;
    out[1] += body.position[1] + q[3] * y + q[2] * x - q[0] * z;
    out[2] += body.position[2] + q[3] * z + q[0] * y - q[1] * x;
}

export class MirroredJoint extends Lifespan implements Joint {
    readonly id: number;
    readonly name: string | undefined;
    readonly type: Joint["type"];
    readonly a: number;
    readonly b: number;
    readonly spring: boolean;
    readonly anchorA = newVec3();
    readonly anchorB = newVec3();

    constructor(private readonly profile: JointProfile) {
        super();
        ({ id: this.id, name: this.name, type: this.type, a: this.a, b: this.b, spring: this.spring } = profile);
    }

    /** A missing body is the world. */
    place(a: Body | undefined, b: Body | undefined): void {
        putInWorld(a, this.profile.localA, this.anchorA);
        putInWorld(b, this.profile.localB, this.anchorB);
    }
}

export class Joints {
    /** Those that have lately gone too. */
    all: MirroredJoint[] = [];
    private readonly live = new Map<number, MirroredJoint>();
    private described: MirroredJoint[] = [];
    private departed = 0;
    private stale = false;

    constructor(private readonly allowance: Allowance) {}

    describe(profile: JointProfile): void {
        this.allowance.take(JOINT_BYTES);
        this.described.push(new MirroredJoint(profile));
    }

    /** A new connection describes all joints again. */
    restart(): void {
        this.allowance.give(JOINT_BYTES * this.described.length);
        this.described = [];
        this.stale = true;
    }

    /** For a snapshot. After a jump, there is no past to show. */
    apply(tick: number, dropped: readonly number[], horizon: number, jumped: boolean): void {
        for (const id of this.stale ? this.live.keys() : dropped) this.retire(id, tick);
        this.stale = false;
        for (const joint of this.described) {
            this.retire(joint.id, tick);
            joint.firstTick = tick;
            this.live.set(joint.id, joint);
            this.all.push(joint);
        }
        this.described.length = 0;
        if (jumped) for (const joint of this.live.values()) joint.firstTick = 0;
        if (!this.departed) return;
        const count = this.all.length;
        this.all = this.all.filter(({ goneTick }) => (jumped ? goneTick === Infinity : goneTick > horizon));
        this.departed -= count - this.all.length;
        this.allowance.give(JOINT_BYTES * (count - this.all.length));
    }

    private retire(id: number, tick: number): void {
        const joint = this.live.get(id);
        if (!joint) return;
        joint.goneTick = tick;
        this.live.delete(id);
        this.departed++;
    }
}

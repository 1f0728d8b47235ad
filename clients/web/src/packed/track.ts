// One entity's state in a stream of packed snapshots.
import type { Allowance } from "../allowance.js";
import { type Bits, MAX_STEPS, bounded } from "./bits.js";
import {
    POINT_SIZE,
    ROTATION_SIZE,
    putRotation,
    readPoint,
    readRotation,
    restPoint,
    restRotation,
    stepPoint,
    stepRotation,
} from "./motion.js";

export const POSE_WIDTH = 7;
export const CHARACTER_DETAILS = 12;
export const VEHICLE_DETAILS = 4;
export const WHEEL_DETAILS = 5;

const POSITION_STEPS = 900;
const VELOCITY_STEPS = 32;
const MAX_WHEELS = 64;
const MAX_PARTICLES = 1_000_000;
const PARTICLE_LEVEL = 32;
const POSE_SIZE = POINT_SIZE + ROTATION_SIZE;
const OBJECT_BYTES = 256;
const ORIGIN = new Float64Array(3);
const NO_DETAILS = new Float64Array(0);

export abstract class Track {
    abstract readonly kind: "body" | "soft_body" | "projectile";
    /** The numbers that `put` writes. */
    abstract readonly width: number;
    protected readonly state: Float64Array;
    readonly bytes: number;

    constructor(
        readonly id: number,
        size: number,
        allowance: Allowance,
    ) {
        this.bytes = allowance.take(OBJECT_BYTES + 8 * size);
        this.state = new Float64Array(size);
    }

    abstract step(bits: Bits): void;
    abstract rest(): void;
    /** Writes all that frames interpolate, in metres and seconds. */
    abstract put(out: Float64Array, to: number): void;
}

/** It puts its own position and rotation, and then each wheel's. */
export class BodyTrack extends Track {
    readonly kind = "body";
    readonly width: number;
    /** The whole numbers of its character, vehicle and wheels, in that order. */
    readonly details: Float64Array;

    constructor(
        id: number,
        readonly character: boolean,
        readonly vehicle: boolean,
        readonly wheels: number,
        allowance: Allowance,
    ) {
        const details = (character ? CHARACTER_DETAILS : 0) + (vehicle ? VEHICLE_DETAILS : 0) + wheels * WHEEL_DETAILS;
        super(id, (1 + wheels) * POSE_SIZE + details, allowance);
        this.width = (1 + wheels) * POSE_WIDTH;
        this.details = details ? this.state.subarray(-details) : NO_DETAILS;
    }

    read(bits: Bits, near: Float64Array): this {
        for (let i = 0; i <= this.wheels; i++) {
            readPoint(bits, this.state, i * POSE_SIZE, near);
            for (let k = 0; k < 3; k++) near[k] = this.state[k];
            readRotation(bits, this.state, i * POSE_SIZE + POINT_SIZE);
        }
        this.addToDetails(bits);
        return this;
    }

    private addToDetails(bits: Bits): void {
        for (let i = 0; i < this.details.length; i++)
            this.details[i] = bounded(this.details[i] + bits.signed(), Number.MAX_SAFE_INTEGER);
    }

    step(bits: Bits): void {
        for (let i = 0; i <= this.wheels; i++) {
            stepPoint(bits, this.state, i * POSE_SIZE);
            stepRotation(bits, this.state, i * POSE_SIZE + POINT_SIZE);
        }
        if (this.details.length && bits.flag()) this.addToDetails(bits);
    }

    rest(): void {
        for (let i = 0; i <= this.wheels; i++) {
            restPoint(this.state, i * POSE_SIZE);
            restRotation(this.state, i * POSE_SIZE + POINT_SIZE);
        }
    }

    put(out: Float64Array, to: number): void {
        for (let i = 0; i <= this.wheels; i++, to += POSE_WIDTH) {
            for (let k = 0; k < 3; k++) out[to + k] = this.state[i * POSE_SIZE + k] / POSITION_STEPS;
            putRotation(this.state, i * POSE_SIZE + POINT_SIZE, out, to + 3);
        }
    }
}

/** Its state is its particles' places, and then their paces. It puts the places. */
export class SoftTrack extends Track {
    readonly kind = "soft_body";
    readonly width: number;
    private resting = false;

    constructor(id: number, particles: number, allowance: Allowance) {
        super(id, 6 * particles, allowance);
        this.width = 3 * particles;
    }

    read(bits: Bits, near: Float64Array): this {
        const { state, width } = this;
        let placeLevel = PARTICLE_LEVEL;
        let paceLevel = PARTICLE_LEVEL;
        for (let at = 0; at < width; at += 3) {
            placeLevel = bits.adaptive(placeLevel, 3);
            for (let k = 0; k < 3; k++)
                state[at + k] = bounded((at ? state[at + k - 3] : near[k]) + bits.values[k], MAX_STEPS);
            paceLevel = bits.adaptive(paceLevel, 3);
            for (let k = 0, i = width + at; k < 3; k++, i++)
                state[i] = bounded((at ? state[i - 3] : 0) + bits.values[k], 2 * MAX_STEPS);
        }
        return this;
    }

    step(bits: Bits): void {
        const { state, width } = this;
        const chained = bits.flag();
        const last = [0, 0, 0];
        this.resting = false;
        for (let at = 0, level = PARTICLE_LEVEL; at < width; at += 3) {
            level = bits.adaptive(level, 3);
            for (let k = 0; k < 3; k++) {
                const change = last[k] + bits.values[k];
                if (chained) last[k] = change;
                state[width + at + k] += change;
                state[at + k] = bounded(state[at + k] + state[width + at + k], MAX_STEPS);
            }
        }
    }

    rest(): void {
        if (!this.resting) this.state.fill(0, this.width);
        this.resting = true;
    }

    put(out: Float64Array, to: number): void {
        for (let i = 0; i < this.width; i++) out[to + i] = this.state[i] / POSITION_STEPS;
    }
}

/** It puts its position and its velocity. */
export class ProjectileTrack extends Track {
    readonly kind = "projectile";
    readonly width = 6;

    constructor(id: number, allowance: Allowance) {
        super(id, 2 * POINT_SIZE, allowance);
    }

    read(bits: Bits, near: Float64Array): this {
        readPoint(bits, this.state, 0, near);
        for (let k = 0; k < 3; k++) near[k] = this.state[k];
        readPoint(bits, this.state, POINT_SIZE, ORIGIN);
        return this;
    }

    step(bits: Bits): void {
        stepPoint(bits, this.state, 0);
        stepPoint(bits, this.state, POINT_SIZE);
    }

    rest(): void {
        restPoint(this.state, 0);
        restPoint(this.state, POINT_SIZE);
    }

    put(out: Float64Array, to: number): void {
        for (let k = 0; k < 3; k++) {
            out[to + k] = this.state[k] / POSITION_STEPS;
            out[to + 3 + k] = this.state[POINT_SIZE + k] / VELOCITY_STEPS;
        }
    }
}

/** Reads one that enters a stream. `near` is the place of the one before, and becomes its own. */
export function readTrack(bits: Bits, id: number, near: Float64Array, allowance: Allowance): Track {
    const kind = bits.count(0, 2);
    if (kind === 1) return new SoftTrack(id, bits.count(2, MAX_PARTICLES), allowance).read(bits, near);
    if (kind === 2) return new ProjectileTrack(id, allowance).read(bits, near);
    const character = bits.flag();
    const vehicle = bits.flag();
    return new BodyTrack(id, character, vehicle, vehicle ? bits.count(1, MAX_WHEELS) : 0, allowance).read(bits, near);
}

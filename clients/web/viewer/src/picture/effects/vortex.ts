// The server's flow round a mushroom cloud, and puffs that ride on it. docs/ballistics.md gives the formulas.
import type { Cloud } from "@kerf/client";
import { MathUtils, Vector3 } from "three";
import { random } from "../noise.js";

/** Seconds. Puffs take whole steps, so their paths don't depend on the frames that show them. */
const STEP = 1 / 20;
const MAX_STEPS = 400;

const offset = new Vector3();
const velocity = new Vector3();
const trial = new Vector3();

export interface Puff {
    /** The cloud's age at which it starts. */
    readonly start: number;
    /** From the explosion. */
    readonly position: Vector3;
    readonly before: Vector3;
    readonly after: Vector3;
}

export class Vortex {
    readonly up: Vector3;
    readonly drift: Vector3;
    readonly puffs: Puff[];
    private readonly step: number;
    private steps = 0;

    constructor(
        readonly cloud: Cloud,
        count: number,
    ) {
        this.up = new Vector3().fromArray(cloud.up);
        this.drift = new Vector3().fromArray(cloud.drift);
        this.step = Math.max(STEP, cloud.duration / MAX_STEPS);
        this.puffs = Array.from({ length: count }, (_, i) => ({
            start: i % 2 ? 0.6 * random(cloud.seed, 3 * i + 2) * cloud.duration : 0,
            position: new Vector3(),
            before: new Vector3(),
            after: new Vector3(),
        }));
        this.restart();
    }

    heightAt(age: number): number {
        return this.cloud.height * this.grownAt(age);
    }

    radiusAt(age: number): number {
        return this.cloud.radius * (0.4 + 0.6 * this.grownAt(age));
    }

    /** Without the drift, at a point that counts from the explosion. */
    flow(age: number, point: Vector3, out: Vector3): Vector3 {
        const { height, duration } = this.cloud;
        const radius = this.radiusAt(age);
        offset.copy(point).addScaledVector(this.drift, -age).divideScalar(radius);
        const z = offset.dot(this.up);
        const q = offset.addScaledVector(this.up, -z).lengthSq();
        const h = this.heightAt(age) / radius;
        const y = z - h;
        const n = q + y * y;
        const far = 1 / (n * n * Math.sqrt(n));
        let a = n < 1 ? 2.5 - 3 * q - 1.5 * y * y : (y * y - q / 2) * far;
        let b = n < 1 ? 1.5 * y : 1.5 * y * far;
        const s = (z + 0.4) / (h + 0.4);
        if (s > 0 && s < 1) {
            const c = 1 / (1 + q / 0.16);
            a += 13.5 * s * (1 - s) ** 2 * c * c;
            b -= (6.75 * (1 - s) * (1 - 3 * s) * c) / (h + 0.4);
        }
        const fade = MathUtils.clamp((9 - q - Math.max(-z, y, 0) ** 2) / 8, 0, 1);
        const speed = ((2 * height * Math.max(1 - age / duration, 0)) / duration) * fade;
        return out
            .copy(offset)
            .multiplyScalar(speed * b)
            .addScaledVector(this.up, speed * a);
    }

    /** Brings each puff's `position` to an age, which may lie before the last. */
    seek(age: number): void {
        const steps = Math.floor(age / this.step) + 1;
        if (steps < this.steps) this.restart();
        for (; this.steps < steps; this.steps++)
            for (const puff of this.puffs) this.advance(puff, this.steps * this.step);
        for (const puff of this.puffs) puff.position.lerpVectors(puff.before, puff.after, age / this.step - steps + 1);
    }

    private grownAt(age: number): number {
        return 1 - Math.max(1 - age / this.cloud.duration, 0) ** 2;
    }

    private restart(): void {
        const across = new Vector3(...(Math.abs(this.up.x) >= 0.9 ? [0, 1, 0] : [1, 0, 0]))
            .projectOnPlane(this.up)
            .normalize();
        this.steps = 0;
        this.puffs.forEach((puff, i) => {
            const [turn, out, rise] = [0, 1, 2].map((j) => random(this.cloud.seed, 3 * i + j));
            const z = i % 2 ? 0 : 1.6 * rise - 0.8;
            const reach = i % 2 ? 0.2 * Math.sqrt(out) : Math.sqrt(out * (0.9 - z * z));
            puff.after
                .copy(across)
                .applyAxisAngle(this.up, 2 * Math.PI * turn)
                .multiplyScalar(reach);
            puff.after.addScaledVector(this.up, z).multiplyScalar(this.radiusAt(puff.start));
            puff.before.copy(puff.after.addScaledVector(this.drift, puff.start));
        });
    }

    /** By the midpoint method. */
    private advance({ start, before, after }: Puff, age: number): void {
        const from = Math.max(age, start);
        const span = age + this.step - from;
        before.copy(after);
        if (span <= 0) return;
        trial.copy(after).addScaledVector(this.flow(from, after, velocity).add(this.drift), span / 2);
        after.addScaledVector(this.flow(from + span / 2, trial, velocity).add(this.drift), span);
    }
}

// Projectiles: a tracer for what is fast, and a grenade with its arc for what is thrown.
import type { Projectile } from "@kerf/client";
import { Vector3 } from "three";
import type { Solid, Solids } from "../solids/solids.js";
import { PROPS } from "../world/props.js";
import type { Drawn } from "../world/roster.js";
import type { Brushes, Effect, Ink } from "./brushes.js";

/** m/s, below which a projectile is seen as a thing. */
export const THROWN_SPEED = 30;
const GRENADE_RADIUS = 0.05;
const TRACER: Ink = [1, 0.72, 0.25, 0.95];
const GLOW: Ink = [1.2, 0.6, 0.15, 0];
const TRAIL: Ink = [1, 0.97, 0.9, 0.75];
/** Seconds that a trail lasts. */
const THROWN_TRAIL = 2.5;
const FAST_TRAIL = 0.3;
const TRAIL_POINTS = 40;
const tail = new Vector3();

export interface Sighting {
    readonly time: number;
    readonly place: Vector3;
}

export class Shot implements Drawn<Projectile> {
    private readonly trail: Sighting[];
    private readonly place = new Vector3();
    private readonly velocity = new Vector3();
    private readonly grenade: Solid | undefined;
    private readonly lasts: number;

    /** `fired` is its muzzle, if that was seen. */
    constructor(
        private readonly solids: Solids,
        private readonly now: () => number,
        projectile: Projectile,
        fired: Sighting | undefined,
    ) {
        const thrown = Math.hypot(...projectile.velocity) < THROWN_SPEED;
        this.trail = fired ? [fired] : [];
        this.lasts = thrown ? THROWN_TRAIL : FAST_TRAIL;
        this.grenade = thrown ? solids.add(PROPS.grenade) : undefined;
        if (this.grenade) solids.scale(this.grenade, GRENADE_RADIUS);
    }

    update(projectile: Projectile): void {
        const time = this.now();
        this.place.fromArray(projectile.position);
        this.velocity.fromArray(projectile.velocity);
        if (this.grenade) this.solids.move(this.grenade, projectile.position);
        while (this.trail.length > 1 && this.trail[1].time < time - this.lasts) this.trail.shift();
        const last = this.trail.at(-1);
        if (!last || time - last.time >= this.lasts / TRAIL_POINTS)
            this.trail.push({ time, place: this.place.clone() });
    }

    /** `trail` is how strong that is, from 0 to 1. */
    draw(brushes: Brushes, trail: number): void {
        const time = this.now();
        for (let i = 0; trail > 0 && i < this.trail.length; i++) {
            const to = this.trail[i + 1] ?? { time, place: this.place };
            const strength = Math.max(1 - (time - to.time) / this.lasts, 0) * (this.grenade ? 1 : 0.4 * trail);
            brushes.link(this.trail[i].place, to.place, 0.006, 1.3, TRAIL, strength);
        }
        if (this.grenade) {
            brushes.streak(this.place, this.place, 0.02, 5, GLOW, 0.5 + 0.5 * Math.cos(18 * time));
            return;
        }
        const flown = this.place.distanceTo(this.trail[0].place) / this.velocity.length();
        tail.copy(this.place).addScaledVector(this.velocity, -Math.min(0.02, flown || 0.005));
        brushes.streak(this.place, tail, 0.03, 5, GLOW);
        brushes.streak(this.place, tail, 0.008, 1.5, TRACER);
    }

    dispose(): void {
        if (this.grenade) this.solids.remove(this.grenade);
    }
}

/** The path of a shot that came and went between two snapshots, as a hitscan does. */
export function beam(from: Vector3, to: Vector3): Effect {
    const life = 0.25;
    function draw(brushes: Brushes, age: number): void {
        const strength = (1 - age / life) ** 2;
        brushes.streak(tail.lerpVectors(from, to, age / life), to, 0.004, 1.2, TRACER, strength);
    }
    return { life, draw };
}

// Short effects that fly out from a point: an explosion, a hit, and a muzzle's flash.
import { Color, MathUtils, Vector3 } from "three";
import { random } from "../noise.js";
import type { Brushes, Effect, Ink } from "./brushes.js";

const GRAVITY = 9.81;
const FIRE: Ink = [2, 1.1, 0.35, 0];
const DUST = new Color(1.25, 1.15, 1.02);
const { smoothstep } = MathUtils;
const way = new Vector3();
const head = new Vector3();
const tail = new Vector3();

/** The `index`th of a seed's directions, which cover a sphere evenly. */
export function scattered(seed: number, index: number, out: Vector3): Vector3 {
    const polar = Math.acos(2 * random(seed, 2 * index) - 1);
    return out.setFromSphericalCoords(1, polar, 2 * Math.PI * random(seed, 2 * index + 1));
}

/** A speck that was thrown `age` seconds ago, blurred over the last hundredth or so. */
export function drawSpeck(
    brushes: Brushes,
    from: Vector3,
    velocity: Vector3,
    age: number,
    radius: number,
    ink: Ink,
    strength: number,
): void {
    const before = Math.max(age - (ink[3] ? 0.008 : 0.03), 0);
    const gravity = GRAVITY * brushes.uniforms.daylight.value; // none in space
    head.copy(from).addScaledVector(velocity, age).y -= (gravity * age * age) / 2;
    tail.copy(from).addScaledVector(velocity, before).y -= (gravity * before * before) / 2;
    brushes.streak(head, tail, radius, ink[3] ? 0.8 : 2, ink, strength);
}

export function drawSpark(brushes: Brushes, from: Vector3, velocity: Vector3, age: number, life: number): void {
    if (age < life) drawSpeck(brushes, from, velocity, age, 0.006, FIRE, 1 - age / life);
}

function drawFireball(brushes: Brushes, center: Vector3, size: number, seed: number, share: number): void {
    const swell = 1 - Math.exp(-22 * share);
    for (let i = 0; i < 36; i++) {
        const luck = random(~seed, i);
        scattered(seed, i, way).y = Math.abs(way.y);
        head.copy(center).addScaledVector(way, size * (0.2 + 0.8 * luck) * (swell + 0.4 * share));
        head.y += size * share * (0.8 + 1.2 * way.y);
        brushes.puff(head, {
            radius: size * (0.15 + 0.5 * swell + 0.45 * share),
            age: Math.min(share ** 0.8 * (0.9 + 0.7 * luck), 1),
            phase: luck + share,
            turn: 50 * luck,
            opacity: 0.85 * (1 - smoothstep(share, 0.6, 1)),
            sun: 0.55 + 0.45 * way.dot(brushes.uniforms.toSun.value),
        });
    }
}

/** The dust that a blast drives along the ground. */
function drawSurge(brushes: Brushes, center: Vector3, reach: number, seed: number, share: number): void {
    const count = 48;
    for (let i = 0; i < count; i++) {
        const luck = random(seed + 1, i);
        const out = reach * (1 - Math.exp(-7 * share)) * (0.6 + 0.2 * luck);
        const radius = 0.03 * reach + 0.2 * out * (0.7 + 0.6 * luck);
        head.setFromCylindricalCoords(out, (2 * Math.PI * (i + luck)) / count, 0.4 * radius).add(center);
        const opacity = 0.45 * (1 - smoothstep(share, 0.1, 1));
        brushes.puff(head, { radius, age: 0.7, phase: luck + share, turn: 50 * luck, opacity, tint: DUST, sun: 0.8 });
    }
}

/** `ground` is the height of the ground under it, if that is known. With a cloud, that is the fireball. */
export function explosion(
    center: Vector3,
    radius: number,
    seed: number,
    ground: number | undefined,
    cloud: boolean,
): Effect {
    const life = 1.3 * Math.sqrt(radius);
    const low = ground !== undefined && Math.abs(center.y - ground) < 0.25 * radius;
    const foot = low ? center.clone().setY(ground) : undefined;

    function draw(brushes: Brushes, age: number): void {
        const share = age / life;
        const flash = Math.exp(-30 * share);
        brushes.light(center, 2 * radius, 10 * flash + 2 * Math.exp(-8 * share));
        brushes.streak(center, center, 0.6 * radius, 0, FIRE, flash);
        if (!cloud) drawFireball(brushes, center, 0.28 * radius, seed, share);
        if (foot) drawSurge(brushes, foot, radius, seed, share);
        for (let i = 0; i < 70; i++) {
            scattered(seed + 2, i, way).multiplyScalar((3 + 6 * random(seed + 3, i)) * Math.sqrt(radius));
            if (low) way.y = Math.abs(way.y);
            drawSpark(brushes, center, way, age, 0.4 * life * random(seed + 4, i));
        }
    }
    return { life, draw };
}

/** Dust of the colour of what was hit, and sparks if that is hard. `strength` is from 0 to 1. */
export function impact(
    point: Vector3,
    normal: Vector3,
    color: Color,
    sparks: boolean,
    strength: number,
    seed: number,
): Effect {
    const life = 0.9;
    const tint = color.clone().lerp(DUST, 0.3).multiplyScalar(2);
    const chip: Ink = [...color.clone().convertLinearToSRGB().toArray(), 1] as [number, number, number, number];

    function draw(brushes: Brushes, age: number): void {
        const share = age / life;
        const swell = Math.sqrt(share) * (0.3 + 0.7 * strength);
        if (sparks) brushes.streak(point, point, 0.25 * strength, 9 * strength, FIRE, Math.exp(-25 * age));
        for (let i = 0; i < 1 + 9 * strength; i++) {
            const luck = random(~seed, i);
            scattered(seed, i, way).addScaledVector(normal, 1.2);
            if (i % 3 === 0) {
                head.copy(point).addScaledVector(way, 0.25 * swell);
                const opacity = 0.6 * (1 - share) ** 2;
                brushes.puff(head, {
                    radius: 0.03 + 0.35 * swell,
                    age: 0.7,
                    phase: luck + share,
                    turn: 50 * luck,
                    opacity,
                    tint,
                    sun: 0.8,
                });
            } else if (sparks) {
                drawSpark(brushes, point, way.multiplyScalar(2 + 3 * luck), age, 0.15 + 0.3 * luck);
            } else if (share < 0.5) {
                drawSpeck(brushes, point, way.multiplyScalar(1 + 1.5 * luck), age, 0.008, chip, 1 - 2 * share);
            }
        }
    }
    return { life, draw };
}

export function muzzleFlash(muzzle: Vector3, velocity: Vector3): Effect {
    const life = 0.07;
    const [from, to] = [0.4, 0.9].map((far) => velocity.clone().setLength(far).add(muzzle));
    return { life, draw: (brushes, age) => brushes.streak(from, to, 0.05, 3, FIRE, 1 - age / life) };
}

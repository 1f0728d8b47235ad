// The mushroom cloud: puffs on the server's vortex, which burn longest in its ring and fade once it has stopped.
import type { Cloud } from "@kerf/client";
import { Color, MathUtils, Vector3 } from "three";
import { noiseAt, random } from "../noise.js";
import type { Brushes, Effect } from "./brushes.js";
import { scattered } from "./bursts.js";
import { Vortex } from "./vortex.js";

/** Of its duration: it hangs on in the still air. */
const LINGER = 1.7;
const SKIRT_PUFFS = 60;
const DUST = new Color(1.05, 0.92, 0.78);
const { clamp, lerp, smoothstep } = MathUtils;
const place = new Vector3();
const foot = new Vector3();
const cap = new Vector3();
const outward = new Vector3();
const lump = new Vector3();

function lumpAt(position: Vector3, radius: number): Vector3 {
    const { x, y, z } = lump.copy(position).multiplyScalar(1.6 / radius);
    return lump.set(noiseAt(x, y, z), noiseAt(x + 5, y, z), noiseAt(x + 10, y, z));
}

/** The dust round its foot, which the stem leaves behind. */
function drawSkirt(brushes: Brushes, cloud: Cloud, base: Vector3, up: Vector3, spent: number): void {
    const radius = cloud.radius * smoothstep(spent, -0.15, 0.5);
    for (let i = 0; i < SKIRT_PUFFS; i++) {
        const [rise, luck] = [(i / SKIRT_PUFFS) ** 2, random(cloud.seed + 9, i)];
        scattered(cloud.seed, i, outward).projectOnPlane(up).normalize();
        place
            .copy(base)
            .addScaledVector(up, 0.9 * radius * rise)
            .addScaledVector(outward, radius * luck * (0.08 + 0.7 * (1 - rise) ** 6));
        brushes.puff(place, {
            radius: radius * (0.22 + 0.1 * luck),
            age: Math.max(0.6, spent),
            phase: luck + 3 * spent,
            turn: 40 * luck,
            opacity: 0.6 * smoothstep(spent, 0.05, 0.3),
            tint: DUST,
            sun: 0.5 + 0.4 * outward.dot(brushes.uniforms.toSun.value),
        });
    }
}

export function mushroom(cloud: Cloud, count: number): Effect {
    const vortex = new Vortex(cloud, count);
    const { up } = vortex;
    const center = new Vector3().fromArray(cloud.position);
    const life = LINGER * cloud.duration;
    const size = 2.4 / Math.cbrt(count);

    function draw(brushes: Brushes, age: number): void {
        const radius = vortex.radiusAt(age);
        const spent = age / life;
        const toSun = brushes.uniforms.toSun.value;
        vortex.seek(age);
        foot.copy(center).addScaledVector(vortex.drift, age);
        cap.copy(foot).addScaledVector(up, vortex.heightAt(age));
        brushes.light(cap, 6 * radius, 5 * (1 - smoothstep(spent, 0, 0.3)));
        brushes.shade(cap, 1.3 * radius, 0.8 * smoothstep(spent, 0.1, 0.25) * (1 - smoothstep(spent, 0.6, 1)));
        drawSkirt(brushes, cloud, foot, up, spent);
        vortex.puffs.forEach(({ start, position }, i) => {
            if (age < start) return;
            const luck = random(~cloud.seed, i);
            const stem = i % 2 === 1;
            const far = outward.subVectors(place.addVectors(center, position), cap).length() / radius;
            const inCap = 1 - smoothstep(far, 0.9, 1.5);
            const above = outward.dot(up) / radius;
            // The vortex is a ball. Its smoke is drawn a little flatter, and lumpy.
            const spread = 0.35 * inCap * smoothstep(spent, 0, 0.4);
            place.addScaledVector(outward, spread).addScaledVector(up, -2 * spread * above * radius);
            place.addScaledVector(lumpAt(position, radius), 0.25 * radius * smoothstep(age - start, 0, 1));
            place.addScaledVector(up, Math.max(center.dot(up) - place.dot(up), 0));
            if (inCap < 0.5) outward.projectOnPlane(up);
            // The top meets the cold air first, and the stem is lit only by the first of the fire.
            const burnt = stem ? 0.15 + 2.5 * (start / life) + 1.6 * spent : (1.25 + 0.5 * above + 0.7 * luck) * spent;
            brushes.puff(place, {
                radius:
                    radius *
                    size *
                    lerp(0.7, 1.25, inCap) *
                    (0.6 + 0.8 * luck) *
                    (1 + 0.4 * spent) *
                    smoothstep(age - start, -0.1, 0.25),
                age: Math.max(Math.min(burnt, 0.5 + 0.15 * luck), spent),
                phase: luck + (3 * age) / cloud.duration,
                turn: 40 * luck + (luck - 0.5) * 4 * spent,
                opacity: 0.9 * smoothstep(age - start, 0, stem ? 0.3 : 0.01) * (1 - smoothstep(spent, 0.65, 1)) ** 2,
                tint: stem ? DUST : undefined,
                sun: clamp(0.45 + 0.65 * outward.normalize().dot(toSun), 0, 1),
            });
        });
    }
    return { life, draw };
}

// The two pictures that smoke and fire are drawn from: a flipbook that loops, and a gradient map.
import { MathUtils } from "three";
import { noiseAt } from "../noise.js";

/** The flipbook is a square of PAGES x PAGES frames, each PAGE_SIDE texels across. */
export const PAGES = 4;
export const PAGE_SIDE = 80;
export const GRADIENT_SIDE = 64;

const { clamp, lerp, smoothstep } = MathUtils;

/**
 * The thickness of a puff, from 0 to 1, with x and y from -1 to 1. Each octave of billows goes once round a circle in
 * the noise as `phase` goes from 0 to 1, so the last frame leads into the first.
 */
export function puffThickness(x: number, y: number, phase: number): number {
    let billows = 0;
    for (let octave = 0; octave < 3; octave++) {
        const scale = 1.5 * 2.2 ** octave;
        const angle = 2 * Math.PI * (phase + octave / 3);
        const swing = 0.45 + 0.2 * octave;
        const value = noiseAt(scale * x + swing * Math.cos(angle), scale * y + 5 * octave, swing * Math.sin(angle));
        billows += (Math.hypot(value, 0.06) - 0.25) * 0.42 ** octave;
    }
    const radius = Math.hypot(x, y);
    return clamp(0.72 - 1.15 * radius * radius + 0.75 * billows, 0, 1) * (1 - smoothstep(radius, 0.75, 0.95));
}

/** Red is the thickness, and green and blue its slope along x and y, with 128 for level. */
export function flipbookTexels(): Uint8Array {
    const side = PAGES * PAGE_SIDE;
    const within = (texel: number): number => (((texel % PAGE_SIDE) + 0.5) * 2) / PAGE_SIDE - 1;
    const thickness = new Float32Array(side * side).map((_, i) => {
        const [x, y] = [i % side, Math.floor(i / side)];
        const page = Math.floor(y / PAGE_SIDE) * PAGES + Math.floor(x / PAGE_SIDE);
        return puffThickness(within(x), within(y), page / PAGES ** 2);
    });
    const texels = new Uint8ClampedArray(4 * side * side);
    const slope = (i: number, stride: number): number =>
        128 + 10 * PAGE_SIDE * ((thickness[i + stride] ?? 0) - (thickness[i - stride] ?? 0));
    thickness.forEach((value, i) => texels.set([255 * value, slope(i, 1), slope(i, side), 255], 4 * i));
    return new Uint8Array(texels.buffer);
}

/** The light of a flame, from cold to white heat. */
const FLAME = [
    [0, 0, 0],
    [0.25, 0.015, 0],
    [0.85, 0.13, 0],
    [1.05, 0.45, 0.02],
    [1.3, 1.1, 0.35],
];

/**
 * Linear colour, and alpha, for a density and an age from 0 to 1. Young smoke burns, and longest where it is dense.
 * It then pales from soot to ash, and wears away from its thin edges inwards.
 */
export function gradientAt(density: number, age: number): number[] {
    const heat = clamp(0.5 + 0.95 * density - 3 * age, 0, 0.999) * (FLAME.length - 1);
    const [cooler, hotter] = FLAME.slice(Math.floor(heat));
    const grey = lerp(0.04, 0.56, smoothstep(age, 0.2, 0.8)) * (0.75 + 0.35 * density);
    const color = [1.04, 0.97, 0.9].map((tone, k) => grey * tone + lerp(cooler[k], hotter[k], heat % 1));
    const worn = 0.5 * smoothstep(age, 0.5, 1);
    return [...color, smoothstep(density, worn, worn + 0.3 + 0.4 * age) * (1 - smoothstep(age, 0.7, 1))];
}

/** Density runs along each row, and age from row to row. */
export function gradientTexels(): number[] {
    return Array.from({ length: GRADIENT_SIDE ** 2 }, (_, i) =>
        gradientAt((i % GRADIENT_SIDE) / (GRADIENT_SIDE - 1), Math.floor(i / GRADIENT_SIDE) / (GRADIENT_SIDE - 1)),
    ).flat();
}

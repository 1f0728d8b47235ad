// Points and rotations of the packed format. Each is a run of numbers, at an offset in its track's state.
import { type Bits, MAX_LEVEL, MAX_STEPS, bounded } from "./bits.js";

const PACE = 3;
const GAIN = 6;
const STEADY = 9;
const POINT_LEVEL = 10;
export const POINT_SIZE = 11;

const TURN = 4;
const ROTATION_LEVEL = 7;
export const ROTATION_SIZE = 8;

const MAX_TURN = 2048;
const MAX_PART = 131072;

function readRates(bits: Bits, order: number, state: Float64Array, at: number, limit: number): void {
    if (bits.flag()) for (let i = 0; i < 3; i++) state[at + i] = bounded(bits.signed(order), limit);
}

/** The state must be zeroed. */
export function readPoint(bits: Bits, state: Float64Array, at: number, from: ArrayLike<number>): void {
    for (let i = 0; i < 3; i++) state[at + i] = bounded(from[i] + bits.signed(10), MAX_STEPS);
    readRates(bits, 5, state, at + PACE, 2 * MAX_STEPS);
    readRates(bits, 2, state, at + GAIN, 4 * MAX_STEPS);
    state[at + STEADY] = bits.bits(1);
    state[at + POINT_LEVEL] = bounded(bits.number(4), MAX_LEVEL);
}

/** The state must be zeroed. */
export function readRotation(bits: Bits, state: Float64Array, at: number): void {
    if (bits.flag()) for (let i = 0; i < 4; i++) state[at + i] = bounded(bits.signed(15), MAX_PART);
    else state[at + 3] = 65536;
    readRates(bits, 5, state, at + TURN, MAX_TURN);
    state[at + ROTATION_LEVEL] = bounded(bits.number(4), MAX_LEVEL);
}

export function stepPoint(bits: Bits, state: Float64Array, at: number): void {
    state[at + POINT_LEVEL] = bits.adaptive(state[at + POINT_LEVEL], 3);
    const change = bits.values;
    let surprise = 0;
    let size = 0;
    for (let i = 0; i < 3; i++) {
        change[i] += state[at + STEADY] * state[at + GAIN + i];
        state[at + PACE + i] += change[i];
        state[at + i] = bounded(state[at + i] + state[at + PACE + i], MAX_STEPS);
        surprise += Math.abs(change[i] - state[at + GAIN + i]);
        size += Math.abs(change[i]);
    }
    const steady = 2 * surprise < size;
    state[at + STEADY] = steady ? 1 : 0;
    for (let i = 0; i < 3; i++)
        state[at + GAIN + i] = steady ? Math.trunc((state[at + GAIN + i] + change[i]) / 2) : change[i];
}

export function stepRotation(bits: Bits, state: Float64Array, at: number): void {
    state[at + ROTATION_LEVEL] = bits.adaptive(state[at + ROTATION_LEVEL], 3);
    let square = 0;
    for (let i = 0; i < 3; i++) {
        const turn = (state[at + TURN + i] = bounded(state[at + TURN + i] + bits.values[i], MAX_TURN));
        square += turn * turn;
    }
    const a = 4096 * state[at + TURN],
        b = 4096 * state[at + TURN + 1],
        c = 4096 * state[at + TURN + 2];
    const d = 4194304 - square,
        n = 4194304 + square;
    const x = state[at],
        y = state[at + 1],
        z = state[at + 2],
        w = state[at + 3];
    state[at] = Math.floor((2 * (d * x + a * w + b * z - c * y) + n) / (2 * n));
    state[at + 1] = Math.floor((2 * (d * y - a * z + b * w + c * x) + n) / (2 * n));
    state[at + 2] = Math.floor((2 * (d * z + a * y - b * x + c * w) + n) / (2 * n));
    state[at + 3] = Math.floor((2 * (d * w - a * x - b * y - c * z) + n) / (2 * n));
    for (let i = 0; i < 4; i++) bounded(state[at + i], MAX_PART);
}

export function restPoint(state: Float64Array, at: number): void {
    for (let i = PACE; i <= STEADY; i++) state[at + i] = 0;
}

export function restRotation(state: Float64Array, at: number): void {
    for (let i = 0; i < 3; i++) state[at + TURN + i] = 0;
}

/** Writes it as a unit quaternion. */
export function putRotation(state: Float64Array, at: number, out: Float64Array, to: number): void {
    let square = 0;
    for (let i = 0; i < 4; i++) square += state[at + i] * state[at + i];
    const scale = square ? 1 / Math.sqrt(square) : 0;
    for (let i = 0; i < 4; i++) out[to + i] = state[at + i] * scale;
    if (!square) out[to + 3] = 1;
}

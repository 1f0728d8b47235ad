// Seeded numbers, and the one volume of smooth noise that every texture is made from.

/** Texels along each side. Shaders take four of them as one unit, which is about the size of a blob. */
export const NOISE_SIDE = 64;

/** From 0 to 1: the `index`th number of a seed. It is the server's own rule for a cloud's puffs. */
export function random(seed: number, index: number): number {
    let x = (seed + Math.imul(index, 0x9e3779b9)) | 0;
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
}

const STRIDES = [1, NOISE_SIDE, NOISE_SIDE ** 2];
const TEXELS = NOISE_SIDE ** 3;

/** The texel that lies some steps from another, round the volume's edge. */
function beside(texel: number, stride: number, steps: number): number {
    const mask = (NOISE_SIDE - 1) * stride;
    return (texel & ~mask) | ((texel + steps * stride) & mask);
}

function blurred(values: Float32Array, stride: number): Float32Array {
    const out = new Float32Array(TEXELS);
    for (let i = 0; i < TEXELS; i++) out[i] = values[beside(i, stride, -1)] + values[i] + values[beside(i, stride, 1)];
    return out;
}

let volume: Uint8Array | undefined;

/** It tiles. Each texel is a slope along x, y and z, and then the value, with 128 for zero. */
export function noiseVolume(): Uint8Array {
    if (volume) return volume;
    let values: Float32Array = new Float32Array(TEXELS).map((_, i) => random(1, i) - 0.5);
    for (const stride of [...STRIDES, ...STRIDES, ...STRIDES]) values = blurred(values, stride);
    const scale = 127 / (3 * Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / TEXELS));
    const texels = new Uint8ClampedArray(4 * TEXELS);
    for (let i = 0; i < TEXELS; i++) {
        for (let k = 0; k < 3; k++)
            texels[4 * i + k] = 128 + scale * (values[beside(i, STRIDES[k], 1)] - values[beside(i, STRIDES[k], -1)]);
        texels[4 * i + 3] = 128 + scale * values[i];
    }
    return (volume = new Uint8Array(texels.buffer));
}

/** From -1 to 1, at a point in the shaders' units. */
export function noiseAt(x: number, y: number, z: number): number {
    const texels = noiseVolume();
    const [i, j, k] = [Math.floor(4 * x), Math.floor(4 * y), Math.floor(4 * z)];
    const [u, v, w] = [4 * x - i, 4 * y - j, 4 * z - k];
    const last = NOISE_SIDE - 1;
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
        const a = corner & 1;
        const b = (corner >> 1) & 1;
        const c = corner >> 2;
        const texel = ((i + a) & last) + ((j + b) & last) * STRIDES[1] + ((k + c) & last) * STRIDES[2];
        sum += texels[4 * texel + 3] * (a ? u : 1 - u) * (b ? v : 1 - v) * (c ? w : 1 - w);
    }
    return (sum - 128) / 127;
}

// Materials and caps' looks. Games put their own values in these, so what makes no sense is left out, not refused.
import { isNumbers, isObject } from "../fields.js";
import type { Keys, Look, Material, Rgba } from "../scene.js";

function readColor(value: unknown): Rgba | undefined {
    if (isNumbers(value, 3) || isNumbers(value, 4)) return [value[0], value[1], value[2], value[3] ?? 1];
    if (typeof value !== "string" || !/^#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})$/i.test(value)) return undefined;
    const digits = (value.length < 7 ? value.slice(1).replace(/./g, "$&$&") : value.slice(1)) + "ff";
    const channel = (index: number): number => parseInt(digits.slice(2 * index, 2 * index + 2), 16) / 255;
    return [channel(0), channel(1), channel(2), channel(3)];
}

function lookOf(keys: Keys): Look {
    return { name: typeof keys.name === "string" ? keys.name : undefined, color: readColor(keys.color), keys };
}

export function readLook(value: unknown): Look | undefined {
    return isObject(value) ? lookOf(value) : undefined;
}

export function readMaterial(id: number, keys: Keys): Material {
    const { axis, cap_size: capSize } = keys;
    return {
        id,
        ...lookOf(keys),
        axis: isNumbers(axis, 3) ? [axis[0], axis[1], axis[2]] : [0, 1, 0],
        capSize: typeof capSize === "number" ? capSize : 1,
    };
}

// Checked reading of what the server sent. A key that is missing or of the wrong kind ends the client with its name.
import { ProtocolError } from "./errors.js";
import type { Keys } from "./scene.js";
import type { Json, Vec3 } from "./wire.js";

export function isObject(value: unknown): value is Keys {
    return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

export function isNumbers(value: unknown, length: number): value is number[] {
    return Array.isArray(value) && value.length === length && value.every(Number.isFinite);
}

function isWhole(value: unknown): value is number {
    return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** A reader with a `fallback` takes the key as optional. */
export class Fields {
    readonly keys: Keys;

    /** `place` names the object in errors. */
    constructor(
        value: unknown,
        private readonly place: string,
    ) {
        if (!isObject(value)) throw new ProtocolError(`the server sent a "${place}" that is no object`);
        this.keys = value;
    }

    fail(key: string): never {
        throw new ProtocolError(`the server sent a "${this.place}" whose "${key}" is missing or makes no sense`);
    }

    has(key: string): boolean {
        return this.keys[key] !== undefined;
    }

    json(key: string): Json | undefined {
        return this.keys[key];
    }

    flag(key: string): boolean {
        return this.keys[key] === true;
    }

    number(key: string, fallback?: number, least = -Infinity, most = Infinity): number {
        const value = this.keys[key] ?? fallback;
        return typeof value === "number" && Number.isFinite(value) && value >= least && value <= most
            ? value
            : this.fail(key);
    }

    whole(key: string, fallback?: number, most = Infinity): number {
        const value = this.keys[key] ?? fallback;
        return isWhole(value) && value <= most ? value : this.fail(key);
    }

    text(key: string): string {
        return this.optionalText(key) ?? this.fail(key);
    }

    optionalText(key: string): string | undefined {
        const value = this.keys[key];
        return typeof value === "string" ? value : undefined;
    }

    vec3(key: string, fallback?: Vec3): Vec3 {
        const value = this.keys[key] ?? fallback;
        return isNumbers(value, 3) ? [value[0], value[1], value[2]] : this.fail(key);
    }

    bytes(key: string): Uint8Array {
        const value: unknown = this.keys[key];
        return value instanceof Uint8Array ? value : this.fail(key);
    }

    /** A missing list is empty. */
    list(key: string): readonly unknown[] {
        const value = this.keys[key] ?? [];
        return Array.isArray(value) ? value : this.fail(key);
    }

    ids(key: string): readonly number[] {
        const list = this.list(key);
        return list.every(isWhole) ? list : this.fail(key);
    }

    object(key: string): Fields {
        return new Fields(this.keys[key], `${this.place}.${key}`);
    }

    objects(key: string): Fields[] {
        const place = `${this.place}.${key}`;
        return this.list(key).map((item) => new Fields(item, place));
    }

    /** A list of lists of `width` numbers, as one list. */
    rows(key: string, width: number): number[] {
        const list = this.list(key);
        return list.every((row) => isNumbers(row, width)) ? list.flat() : this.fail(key);
    }

    /** The same, of indices below `limit`. */
    indices(key: string, width: number, limit: number): Uint32Array {
        const list = this.rows(key, width);
        return list.every((index) => isWhole(index) && index < limit) ? Uint32Array.from(list) : this.fail(key);
    }
}

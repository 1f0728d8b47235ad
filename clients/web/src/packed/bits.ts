// The codes of the packed format (docs/packed.md). Numbers reach 2^53, so shifts are used only on what is known to be small.
import { ProtocolError } from "../errors.js";

/** The furthest that a place may be from the origin, in steps. */
export const MAX_STEPS = 2 ** 42;
export const MAX_LEVEL = 2 ** 28;
const QUIET_LEVEL = 6;
const WINDOW = 24; // bits that one read can take

export function expect(condition: boolean, cause: string): asserts condition {
    if (!condition) throw new ProtocolError(`the server sent damaged packed data: ${cause}`);
}

export function bounded(value: number, limit: number): number {
    expect(Math.abs(value) <= limit, "a number is out of range");
    return value;
}

function unfold(folded: number): number {
    if (folded < 2 ** 31) return (folded >> 1) ^ -(folded & 1);
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
}

export class Bits {
    /** What `adaptive` last read. */
    readonly values = new Float64Array(3);
    private byte = 0;
    private bit = 0;

    constructor(private readonly bytes: Uint8Array) {}

    get left(): number {
        return 8 * (this.bytes.length - this.byte) - this.bit;
    }

    /** The next WINDOW bits, with zeros past the end. */
    private peek(): number {
        const { bytes, byte } = this;
        let word = 0;
        if (byte + 4 <= bytes.length)
            word = (bytes[byte] << 24) | (bytes[byte + 1] << 16) | (bytes[byte + 2] << 8) | bytes[byte + 3];
        else for (let i = byte; i < bytes.length; i++) word |= bytes[i] << (24 - 8 * (i - byte));
        return (word << this.bit) >>> (32 - WINDOW);
    }

    private skip(count: number): void {
        expect(count <= this.left, "it ends too soon");
        this.byte += (this.bit + count) >> 3;
        this.bit = (this.bit + count) & 7;
    }

    bits(count: number): number {
        if (count > WINDOW) return this.bits(count - WINDOW) * 2 ** WINDOW + this.bits(WINDOW);
        const value = this.peek() >> (WINDOW - count);
        this.skip(count);
        return value;
    }

    flag(): boolean {
        return this.bits(1) === 1;
    }

    number(order = 0): number {
        let zeros = 0;
        for (let run = WINDOW; run === WINDOW; zeros += run) {
            run = Math.clz32(this.peek()) - (32 - WINDOW);
            expect(zeros + run + order < 55, "a number is too long");
            this.skip(run === WINDOW ? run : run + 1);
        }
        if (zeros <= 2) return zeros * (1 << order) + this.bits(order);
        const quotient = 1 + (zeros < 32 ? 1 << (zeros - 2) : 2 ** (zeros - 2)) + this.bits(zeros - 2);
        return bounded(quotient * (1 << order) + this.bits(order), Number.MAX_SAFE_INTEGER);
    }

    signed(order = 0): number {
        return unfold(this.number(order));
    }

    /** A number of items that each take at least `itemBits`, so that a short message can't ask for much memory. */
    count(itemBits: number, limit = Infinity): number {
        const count = this.number();
        expect(count <= limit && count * itemBits <= this.left, "a count is too large");
        return count;
    }

    idAfter(previous: number): number {
        return bounded(previous + 1 + this.number(), Number.MAX_SAFE_INTEGER);
    }

    align(): void {
        if (this.bit) this.skip(8 - this.bit);
    }

    /** Reads `count` signed numbers into `values`, and returns the new level. */
    adaptive(level: number, count: number): number {
        if (level < QUIET_LEVEL && !this.flag()) {
            this.values[0] = this.values[1] = this.values[2] = 0;
            return level >> 1;
        }
        for (let i = 0; i < count; i++) {
            const folded = this.number(32 - Math.clz32(level >> 4));
            this.values[i] = unfold(folded);
            level = Math.min(Math.floor((3 * level + 8 * folded) / 4), MAX_LEVEL);
        }
        return level;
    }
}

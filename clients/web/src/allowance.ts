// A bound on the memory that a server can make its client use.
import { ProtocolError } from "./errors.js";

export class Allowance {
    used = 0;

    constructor(private readonly limit: number) {}

    /** Call it before allocating. It returns `bytes`, to be given back later. */
    take(bytes: number): number {
        if (this.used + bytes > this.limit)
            throw new ProtocolError(`the world needs more than maxWorldBytes (${this.limit})`);
        this.used += bytes;
        return bytes;
    }

    give(bytes: number): void {
        this.used -= bytes;
    }
}

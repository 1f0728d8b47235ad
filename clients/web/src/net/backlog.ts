// The requests that the server has not answered, kept to be sent again after a drop.
import { type KerfError, UsageError } from "../errors.js";
import type { Fields } from "../fields.js";
import { encodeMessage } from "./codec.js";

const MAX_BYTES = 64 << 20;
const MAX_REQUESTS = 65536;

/** They are called while the reply is handled, before any later message is. */
export interface Callbacks {
    resolve(reply: Fields): void;
    reject(error: KerfError): void;
}

interface Kept {
    readonly bytes: Uint8Array;
    readonly callbacks: Callbacks;
    readonly lasting: boolean;
}

export class Backlog {
    /** The server hangs up on a longer request. Its welcome says how long. */
    maxRequestBytes = 16 << 20;
    private readonly requests = new Map<number, Kept>();
    private size = 0;
    private last = 0;

    /** Numbers a request, and returns its bytes. One that is not `lasting` is of no use to a later connection. */
    add(request: object, callbacks: Callbacks, lasting: boolean): Uint8Array {
        const number = this.last + 1;
        const bytes = encodeMessage({ ...request, req: number, seq: lasting ? number : undefined });
        if (bytes.length > this.maxRequestBytes)
            throw new UsageError(
                `the request has ${bytes.length} bytes, past this client's limit of ${this.maxRequestBytes}`,
            );
        if (this.size + bytes.length > MAX_BYTES || this.requests.size >= MAX_REQUESTS)
            throw new UsageError("too many requests are unanswered: the server is not taking them so fast");
        this.requests.set(number, { bytes, callbacks, lasting });
        this.size += bytes.length;
        this.last = number;
        return bytes;
    }

    take(number: number): Callbacks | undefined {
        const request = this.requests.get(number);
        this.requests.delete(number);
        this.size -= request?.bytes.length ?? 0;
        return request?.callbacks;
    }

    /** Oldest first. */
    unanswered(): Uint8Array[] {
        return Array.from(this.requests.values(), ({ bytes }) => bytes);
    }

    reject(error: KerfError, lastingToo: boolean): void {
        for (const [number, { lasting }] of [...this.requests])
            if (lastingToo || !lasting) this.take(number)?.reject(error);
    }
}

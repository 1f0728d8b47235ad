// A link over Node's TCP or TLS: each message follows its length, in 4 bytes.
import { type Socket, connect, isIP } from "node:net";
import { connect as connectSecurely } from "node:tls";
import { DEFAULT_PORT, type Link, type LinkListener } from "./link.js";
import { tooLong } from "./websocket.js";

const HEADER = 4;
const READ_AHEAD = 1 << 20; // bytes past which it stops reading, so that the server sees a slow client as slow

export class TcpLink implements Link {
    private readonly socket: Socket;
    private chunks: Buffer[] = [];
    private size = 0;
    private delivering = false;
    private closed = false;
    private cause: Error | undefined;

    constructor(
        address: URL,
        private readonly listener: LinkListener,
        private readonly maxBytes: () => number,
    ) {
        const host = address.hostname.replace(/^\[|\]$/g, "");
        const port = address.port ? Number(address.port) : DEFAULT_PORT;
        const open = (): void => listener.open();
        this.socket =
            address.protocol === "tls:"
                ? connectSecurely({ host, port, servername: isIP(host) ? undefined : host }, open)
                : connect({ host, port }, open);
        this.socket.setNoDelay();
        this.socket.on("data", (chunk) => {
            this.chunks.push(chunk);
            this.size += chunk.length;
            listener.progress();
            this.wake();
        });
        this.socket.on("error", (cause) => (this.cause ??= cause));
        this.socket.on("close", () => {
            this.cause ??= new Error("the server hung up");
            this.wake();
        });
    }

    send(message: Uint8Array): void {
        if (!this.socket.writable) return;
        const frame = Buffer.allocUnsafe(HEADER + message.length);
        frame.writeUInt32BE(message.length);
        frame.set(message, HEADER);
        this.socket.write(frame);
    }

    close(): void {
        this.closed = true;
        this.socket.destroy();
    }

    private end(cause: Error): void {
        this.close();
        this.listener.close(cause);
    }

    private wake(): void {
        if (!this.delivering) this.deliver();
        else if (this.size > READ_AHEAD) this.socket.pause();
    }

    /** The first chunk, made to hold at least `size` bytes. */
    private front(size: number): Buffer {
        if (this.chunks[0].length < size) this.chunks = [Buffer.concat(this.chunks)];
        return this.chunks[0];
    }

    private deliver(): void {
        this.delivering = false;
        if (this.closed) return;
        const length = this.size < HEADER ? 0 : this.front(HEADER).readUInt32BE();
        if (length > this.maxBytes()) return this.end(tooLong(this.maxBytes()));
        const end = HEADER + length;
        if (this.size < end) {
            if (this.cause) this.end(this.cause);
            else this.socket.resume();
            return;
        }
        const chunk = this.front(end);
        if (chunk.length > end) this.chunks[0] = chunk.subarray(end);
        else this.chunks.shift();
        this.size -= end;
        this.delivering = true;
        setImmediate(() => this.deliver());
        this.listener.message(chunk.subarray(HEADER, end));
    }
}

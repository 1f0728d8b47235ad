// What the client needs of a platform: connections that carry whole messages, and its own files.
import { UsageError } from "../errors.js";

export const DEFAULT_PORT = 7777;

export interface LinkListener {
    open(): void;
    /** Each comes in a task of its own, so whoever awaited the one before has run. */
    message(bytes: Uint8Array): void;
    /** Part of a message has come. */
    progress(): void;
    /** A ProtocolError means that connecting again is of no use. */
    close(cause: Error): void;
}

export interface Link {
    send(message: Uint8Array): void;
    /** The listener hears no more. */
    close(): void;
}

export interface Platform {
    /** The scheme of an address that has none. */
    readonly scheme: string;
    /** `maxBytes` gives the limit for the next message, and `mostBytes` is that after the welcome. */
    dial(address: URL, listener: LinkListener, maxBytes: () => number, mostBytes: number): Link;
    load(url: string | URL): Promise<BufferSource>;
}

export function isWebSocket(address: URL): boolean {
    return address.protocol.startsWith("ws");
}

/** Gives a URL whose scheme is ws, wss, tcp or tls. */
export function parseAddress(address: string | URL, scheme: string): URL {
    const text = String(address).trim();
    const bare = !text.includes("://");
    let url: URL;
    try {
        url = new URL(
            bare
                ? `${scheme}://${text}${/:\d+(\/|$)/.test(text) || text.includes("/") ? "" : `:${DEFAULT_PORT}`}`
                : text.replace(/^http/i, "ws"),
        );
    } catch (cause) {
        throw new UsageError(`"${text}" is no address; one is like ws://host:7777 or host:7777`, { cause });
    }
    if (!["ws:", "wss:", "tcp:", "tls:"].includes(url.protocol) || !url.hostname)
        throw new UsageError(
            `"${text}" is no address; one starts with ws://, wss://, http://, https://, tcp:// or tls://`,
        );
    if (isWebSocket(url) && url.pathname.endsWith("/")) url.pathname += "ws";
    url.hash = "";
    return url;
}

export async function fetchBytes(url: string | URL): Promise<BufferSource> {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.arrayBuffer();
}

// The package's entry in Node.
import { readFile } from "node:fs/promises";
import NodeWebSocket from "ws";
import type { Client, ConnectOptions, Fresh } from "./api.js";
import { connectOn } from "./client.js";
import { type Platform, fetchBytes, isWebSocket } from "./net/link.js";
import { TcpLink } from "./net/tcp.js";
import { linkOver } from "./net/websocket.js";

export * from "./public.js";

const node: Platform = {
    scheme: "tcp",
    dial(address, listener, maxBytes, mostBytes) {
        if (!isWebSocket(address)) return new TcpLink(address, listener, maxBytes);
        const options = { maxPayload: mostBytes, allowSynchronousEvents: false, perMessageDeflate: false };
        const socket = new NodeWebSocket(address, options);
        const link = linkOver(socket as unknown as WebSocket, listener, maxBytes);
        // A polite close would keep the process alive for half a minute if the server has gone.
        return { send: link.send, close: () => (link.close(), socket.terminate()) };
    },
    load(url) {
        if (/^https?:/.test(String(url))) return fetchBytes(url);
        return readFile(String(url).startsWith("file:") ? new URL(url) : url) as Promise<BufferSource>;
    },
};

/** Joins a room. The address is `host:port` or `tcp://host:port` for TCP, `tls://host:port`, or the URL of a WebSocket. */
export function connect(
    address: Fresh<string | URL> = "127.0.0.1:7777",
    options: ConnectOptions = {},
): Promise<Client> {
    return connectOn(node, address, options);
}

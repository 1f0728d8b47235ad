// The package's entry in browsers and workers.
import type { Client, ConnectOptions, Fresh } from "./api.js";
import { connectOn } from "./client.js";
import { UsageError } from "./errors.js";
import { type Platform, fetchBytes, isWebSocket } from "./net/link.js";
import { linkOver } from "./net/websocket.js";

export * from "./public.js";

const browser: Platform = {
    get scheme() {
        return globalThis.location?.protocol === "https:" ? "wss" : "ws";
    },
    dial(address, listener, maxBytes) {
        if (!isWebSocket(address)) throw new UsageError("a browser has no TCP: use ws:// or wss://");
        return linkOver(new WebSocket(address), listener, maxBytes);
    },
    load: fetchBytes,
};

/** Joins a room over a WebSocket. The address is a URL, or `host:port`; by default, the page's own server. */
export function connect(address: Fresh<string | URL> = location.origin, options: ConnectOptions = {}): Promise<Client> {
    return connectOn(browser, address, options);
}

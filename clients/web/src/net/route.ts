// Where a client's next attempt to connect goes, and after how long: the rules of "Many nodes" in docs/protocol.md.
import { ProtocolError, RefusedError } from "../errors.js";
import { isWebSocket, parseAddress } from "./link.js";

const MAX_REDIRECTS = 4; // in a row
const MAX_NODES = 8;
const FIRST_PAUSE = 0.1; // seconds; it doubles
const LONGEST_PAUSE = 2;
const LONGEST_ANSWERED_PAUSE = 0.5; // a fleet that answers will soon have the room back
const STUMBLE = 1; // seconds within which a connection that ends counts as one
const FREE_STUMBLES = 2;

/** How a client that is connected to `from` reaches a node that it is told of. It never gives up TLS. */
export function nodeUrl(address: unknown, from: URL): URL {
    const { host, port, url } = Object(address) as Record<string, unknown>;
    const sound =
        typeof host === "string" &&
        /^([\w.-]{1,253}|[\da-f.]*:[\da-f:.]*)$/i.test(host) &&
        Number.isInteger(port) &&
        Number(port) > 0;
    if (!sound) throw new ProtocolError("the server's redirect has no host and port that make sense");
    const given = isWebSocket(from) && url !== undefined && url !== null;
    const text = given ? String(url) : `${from.protocol}//${host.includes(":") ? `[${host}]` : host}:${Number(port)}`;
    let next: URL;
    try {
        next = parseAddress(text, "");
    } catch (cause) {
        throw new ProtocolError(`the server's redirect to ${text} makes no sense`, { cause });
    }
    if (isWebSocket(next) !== isWebSocket(from) || (from.protocol === "wss:" && next.protocol !== "wss:"))
        throw new ProtocolError(`the server redirects from ${from.protocol}// to ${next.href}, which is not followed`);
    return next;
}

/** For an address that is only a hint. */
function hintedUrls(address: unknown, from: URL): URL[] {
    try {
        return [nodeUrl(address, from)];
    } catch {
        return [];
    }
}

/** `leave` and `retry` choose `next`, and return the seconds before it, which the caller cuts by chance. */
export class Route {
    /** Undefined stands for the game's own address, which is asked for anew. */
    next: URL | undefined;
    /** Whether any server has spoken of other nodes. */
    inFleet = false;
    private stops: (URL | undefined)[] = [undefined];
    private turn = 0;
    /** Redirects since the last stop. */
    private hops = 0;
    /** Stops in a row that gave no answer. */
    private misses = 0;
    /** Connections in a row that ended almost at once. */
    private stumbles = 0;
    private pause = 0;
    private arrival = 0;

    /** `next`, which turned out to be `at`, has sent a welcome with these `nodes`. */
    arrive(at: URL, nodes: unknown, now: number): void {
        this.learn(at, nodes);
        this.hops = this.misses = this.pause = 0;
        this.arrival = now;
    }

    /** Takes the `nodes` of that welcome, or of a heartbeat since. */
    learn(at: URL, nodes: unknown): void {
        const others = (Array.isArray(nodes) ? nodes.slice(0, MAX_NODES) : []).flatMap((node) => hintedUrls(node, at));
        this.stops = [...new Set([this.next, ...others, undefined])];
        this.inFleet ||= Array.isArray(nodes);
        this.turn = 0;
    }

    /** Takes a redirect's address, to be tried at once. */
    redirect(address: unknown, from: URL): void {
        this.inFleet = true;
        if (this.hops >= MAX_REDIRECTS)
            throw new RefusedError(
                `the nodes have redirected the client over ${MAX_REDIRECTS} times in a row`,
                "unavailable",
            );
        this.next = nodeUrl(address, from);
        this.hops++;
    }

    /** Takes the `address` of a goodbye, if it has one, before `leave`. */
    move(address: unknown, from: URL): void {
        this.inFleet = true;
        this.hops = 1;
        [this.next] = hintedUrls(address, from);
        if (!this.next) this.turnToNextStop();
    }

    /** A connection has ended. A node that has fallen silent is tried last. */
    leave(silent: boolean, now: number): number {
        if (silent) this.turnToNextStop();
        this.stumbles = now - this.arrival < STUMBLE ? this.stumbles + 1 : 0;
        if (this.stumbles <= FREE_STUMBLES) return 0;
        return Math.min(FIRST_PAUSE * 2 ** (this.stumbles - FREE_STUMBLES - 1), LONGEST_PAUSE);
    }

    /** An attempt has failed, with an answer that it may be made again, or with none. */
    retry(answered: boolean): number {
        answered ||= this.hops > 0;
        this.turnToNextStop();
        if (!answered && ++this.misses < this.stops.length) return 0;
        this.misses = 0;
        const longest = answered && this.inFleet ? LONGEST_ANSWERED_PAUSE : LONGEST_PAUSE;
        return (this.pause = Math.min(Math.max(2 * this.pause, FIRST_PAUSE), longest));
    }

    private turnToNextStop(): void {
        this.turn = (this.turn + 1) % this.stops.length;
        this.next = this.stops[this.turn];
        this.hops = 0;
    }
}

// A client's life on the wire: connecting, requests and their replies, pings, coming back after a drop, and its end.
import type { Fresh } from "../api.js";
import { ClosedError, KerfError, ProtocolError, RefusedError, TimeoutError, UsageError } from "../errors.js";
import { Fields } from "../fields.js";
import type { Settings } from "../settings.js";
import { Backlog, type Callbacks } from "./backlog.js";
import { decodeMessage, encodeMessage, messageOf } from "./codec.js";
import { type Link, type Platform, parseAddress } from "./link.js";
import { Route } from "./route.js";

const PROTOCOL = 1;
const MAX_WELCOME_BYTES = 1 << 20; // so that another kind of server is found out by its first bytes
const LONGEST_PING_INTERVAL = 2; // seconds
const PASSING_CODES = ["unavailable", "rate_limited", "too_large"]; // of a hello that may be said again
const TIMER_SLACK = 0.002; // seconds by which a timer may be early
const GOODBYE_PATIENCE = 1; // seconds

export function now(): number {
    return performance.now() / 1000;
}

export interface SessionListener {
    /** What it sends goes before the requests that are sent again, so it must not be `lasting`. */
    welcome(welcome: Fields): void;
    /** After those. */
    connected(): void;
    /** Any but the reply to a request. */
    message(type: string, message: Fields, bytes: number): void;
    roundTrip(seconds: number): void;
    interrupted(cause: KerfError): void;
    ended(cause: KerfError): void;
}

function refusalOf(error: Fields): RefusedError {
    return new RefusedError(error.text("message"), error.text("code"), error.optionalText("place"));
}

async function valueOf<T>(fresh: Fresh<T>): Promise<T> {
    return typeof fresh === "function" ? (fresh as () => T | Promise<T>)() : fresh;
}

export class Session {
    bytesReceived = 0;
    bytesSent = 0;
    /** Of the latest attempt. */
    url!: URL;
    private phase: "resting" | "greeting" | "admitted" | "leaving" | "ended" = "resting";
    private readonly backlog = new Backlog();
    private readonly route = new Route();
    private link: Link | undefined;
    /** One at a time: of the pause, the greeting, the next ping or the goodbye. */
    private timer: ReturnType<typeof setTimeout> | undefined;
    private attempts = 0;
    private lastChance: number;
    private welcomed = false;
    private helloTime = 0;
    private silence = 0;
    private pinging = false;
    private room: string | undefined;
    private resume: string | undefined;
    private failure: KerfError | undefined;

    /** `address` is asked before each attempt that goes there, so a client can come back to another place. */
    constructor(
        public address: Fresh<string | URL>,
        private readonly settings: Settings,
        private readonly platform: Platform,
        private readonly listener: SessionListener,
    ) {
        this.room = settings.room || undefined;
        this.lastChance = now() + Math.max(settings.connectTimeout, settings.reconnectTimeout);
    }

    get admitted(): boolean {
        return this.phase === "admitted";
    }

    /** A `lasting` request is applied and answered once, whatever drops come between. Any other ends with its link. */
    send(request: object, callbacks: Callbacks, lasting: boolean): void {
        if (this.failure) return callbacks.reject(this.failure);
        if (!lasting && !this.admitted) return callbacks.reject(new ClosedError("the connection is down", "lost"));
        let bytes: Uint8Array;
        try {
            bytes = this.backlog.add(request, callbacks, lasting);
        } catch (error) {
            return callbacks.reject(error as UsageError);
        }
        if (this.admitted) this.write(bytes);
    }

    private write(bytes: Uint8Array): void {
        this.bytesSent += bytes.length;
        this.link?.send(bytes);
    }

    private after(seconds: number, action: () => void): void {
        clearTimeout(this.timer);
        this.timer = setTimeout(action, 1000 * seconds);
    }

    async dial(): Promise<void> {
        const attempt = ++this.attempts;
        const { connectTimeout, maxMessageBytes, role } = this.settings;
        let place = "the server";
        const lapse = (cause: unknown): void => {
            if (attempt !== this.attempts) return;
            const reason = this.phase === "greeting" ? "unreachable" : "lost";
            const words = reason === "lost" ? `the connection to ${place} was lost` : `${place} can't be reached`;
            this.recover(
                cause instanceof KerfError
                    ? cause
                    : new ClosedError(`${words}: ${messageOf(cause)}`, reason, { cause }),
            );
        };
        this.phase = "greeting";
        this.after(connectTimeout, () =>
            lapse(new TimeoutError(`${place} has sent no welcome in ${connectTimeout} s`)),
        );
        try {
            const address = this.route.next ?? parseAddress(await valueOf(this.address), this.platform.scheme);
            const token = (await valueOf(this.settings.token))?.trim() || undefined;
            if (attempt !== this.attempts) return;
            this.url = address;
            place = address.host;
            const hello = encodeMessage({
                type: "hello",
                protocol: PROTOCOL,
                room: this.room,
                token,
                role,
                resume: this.resume,
            });
            this.link = this.platform.dial(
                address,
                {
                    open: () => {
                        this.helloTime = now();
                        this.write(hello);
                    },
                    message: (bytes) => this.receive(bytes),
                    progress: () => (this.silence = 0),
                    close: lapse,
                },
                () => (this.phase === "greeting" ? MAX_WELCOME_BYTES : maxMessageBytes),
                maxMessageBytes,
            );
        } catch (cause) {
            lapse(cause);
        }
    }

    private receive(bytes: Uint8Array): void {
        this.bytesReceived += bytes.length;
        this.silence = 0;
        try {
            const value = decodeMessage(bytes);
            const type = new Fields(value, "message").text("type");
            const message = new Fields(value, type);
            if (type === "heartbeat" && message.has("nodes")) this.route.learn(this.url, message.keys.nodes);
            if (this.phase === "greeting") this.takeGreeting(type, message);
            else if (type === "goodbye") this.takeGoodbye(message);
            else if (message.has("req")) this.takeReply(type, message);
            // The server could not read a request as far as its number, so that one would wait for ever.
            else if (type === "error") this.end(refusalOf(message));
            else this.listener.message(type, message, bytes.length);
        } catch (cause) {
            this.end(
                cause instanceof KerfError
                    ? cause
                    : new ProtocolError(`a message could not be taken: ${messageOf(cause)}`, { cause }),
            );
        }
    }

    private takeGreeting(type: string, message: Fields): void {
        if (type === "error") return this.takeRefusal(refusalOf(message), message);
        if (type !== "welcome") throw new ProtocolError("the server's reply to hello is no welcome");
        this.room = message.text("room");
        this.resume = message.optionalText("resume");
        this.backlog.maxRequestBytes = message.whole("max_message_bytes", this.backlog.maxRequestBytes);
        this.phase = "admitted";
        this.welcomed = true;
        this.route.arrive(this.url, message.keys.nodes, now());
        this.listener.roundTrip(now() - this.helloTime);
        this.keepAlive(Math.min(this.settings.silenceTimeout / 4, LONGEST_PING_INTERVAL));
        const unanswered = this.backlog.unanswered();
        this.listener.welcome(message);
        for (const bytes of unanswered) this.write(bytes);
        this.listener.connected();
    }

    private takeRefusal(refusal: RefusedError, error: Fields): void {
        this.route.inFleet ||= refusal.code === "unavailable";
        if (refusal.code === "redirect") {
            try {
                this.route.redirect(error.keys.address, this.url);
            } catch (cause) {
                return this.recover(cause as KerfError);
            }
            this.rest(0);
        } else if (refusal.code === "not_found" && refusal.place === "resume" && this.resume && this.settings.rejoin) {
            this.rest(0);
            this.startAnew(new ClosedError("the server no longer knows this client", "forgotten"));
        } else this.recover(refusal);
    }

    private takeGoodbye(goodbye: Fields): void {
        const reason = goodbye.text("reason");
        const cause = new ClosedError(`the server said goodbye: ${reason}`, reason);
        if (reason === "moved") this.route.move(goodbye.keys.address, this.url);
        if (reason === "moved" || reason === "timed_out") return this.recover(cause);
        if (reason !== "restarted" || !this.settings.rejoin || this.failure) return this.end(cause);
        this.phase = "resting";
        this.startAnew(cause);
        this.recover(cause, true);
    }

    /** What the old client had asked is not for the new. */
    private startAnew(cause: KerfError): void {
        this.resume = undefined;
        this.backlog.reject(cause, true);
    }

    private takeReply(type: string, reply: Fields): void {
        const refusal = type === "error" ? refusalOf(reply) : undefined;
        const callbacks = this.backlog.take(reply.whole("req"));
        try {
            if (refusal) callbacks?.reject(refusal);
            else callbacks?.resolve(reply);
        } catch (error) {
            callbacks?.reject(error as KerfError);
            throw error;
        }
    }

    /** Silence is counted in turns of the timer, so a program that was stopped for a while does not blame the server. */
    private keepAlive(interval: number): void {
        this.after(interval, () => {
            const { silenceTimeout } = this.settings;
            if (this.silence >= silenceTimeout)
                return this.recover(new TimeoutError(`the server has been silent for ${silenceTimeout} s`));
            this.silence += interval;
            this.keepAlive(interval);
            if (!this.pinging) this.ping();
        });
    }

    private ping(): void {
        const sent = now();
        const reject = (): void => void (this.pinging = false);
        const resolve = (): void => {
            this.pinging = false;
            this.listener.roundTrip(now() - sent);
        };
        this.pinging = true;
        this.send({ type: "ping" }, { resolve, reject }, false);
    }

    private hangUp(): void {
        clearTimeout(this.timer);
        this.attempts++;
        this.link?.close();
        this.link = undefined;
    }

    private rest(seconds: number): void {
        this.hangUp();
        this.phase = "resting";
        this.after(seconds, () => void this.dial());
    }

    /** After a lapse: rests before the next attempt, or ends for good. */
    private recover(cause: KerfError, dropped = this.admitted): void {
        if (this.admitted && !this.resume) return this.end(cause);
        if (dropped) this.lastChance = now() + this.settings.reconnectTimeout;
        const answered = cause instanceof RefusedError && PASSING_CODES.includes(cause.code);
        const silent = cause instanceof TimeoutError;
        // A first connection is tried again only in a fleet, where a room may be between nodes.
        const passing = (answered || silent || cause instanceof ClosedError) && (this.welcomed || this.route.inFleet);
        if (!passing || this.failure || now() >= this.lastChance - TIMER_SLACK) return this.end(cause);
        const pause = dropped ? this.route.leave(silent, now()) : this.route.retry(answered);
        // Chance keeps a server's clients from all coming back at once.
        this.rest(Math.min(pause * (0.5 + Math.random() / 2), this.lastChance - now()));
        this.backlog.reject(cause, false);
        if (dropped) this.listener.interrupted(cause);
    }

    /** Says goodbye, so that the server does not keep the client's place. */
    leave(cause: KerfError): void {
        if (this.failure) return;
        if (!this.admitted) return this.end(cause);
        const done = (): void => this.end(cause);
        this.after(GOODBYE_PATIENCE, done);
        this.send({ type: "goodbye" }, { resolve: done, reject: done }, false);
        this.failure ??= cause;
        if (this.admitted) this.phase = "leaving";
    }

    private end(cause: KerfError): void {
        if (this.phase === "ended") return;
        this.phase = "ended";
        this.failure ??= cause;
        this.hangUp();
        this.backlog.reject(this.failure, true);
        this.listener.ended(this.failure);
    }
}

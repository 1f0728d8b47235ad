// The client: it joins a session on the wire to the mirror, the clock, the picture and the game's listeners.
import type {
    Client,
    ConnectOptions,
    Fresh,
    NextOptions,
    Notices,
    PredictOptions,
    Predictor,
    Status,
    Subscription,
    Traffic,
} from "./api.js";
import { ClosedError, type KerfError, UsageError } from "./errors.js";
import type { Fields } from "./fields.js";
import type { Platform } from "./net/link.js";
import { Session, now } from "./net/session.js";
import { Listeners } from "./notices.js";
import { PredictionCore } from "./prediction/core.js";
import { loadLibrary } from "./prediction/library.js";
import { Walker } from "./prediction/walker.js";
import type { Frame } from "./scene.js";
import { type Settings, checkNames, settingsOf } from "./settings.js";
import { Subscriber } from "./subscriber.js";
import type {
    GameRequest,
    Interest,
    KerfEvent,
    PiecesEvent,
    GetStateRequest,
    OkMessage,
    StateMessage,
    ServerMessage,
    WelcomeMessage,
} from "./wire.js";
import { RoomClock } from "./world/clock.js";
import { Mirror } from "./world/mirror.js";
import { Picture } from "./world/picture.js";

const MAX_UNSHOWN_CUTS = 65536; // between two snapshots
const OWN_REQUESTS = new Map([
    ["hello", "connect"],
    ["goodbye", "close"],
    ["subscribe", "subscribe"],
    ["set_interest", "setInterest"],
]);

class RoomClient implements Client {
    welcome!: WelcomeMessage;
    status: Status = "reconnecting";
    readonly clock: RoomClock;
    readonly closed: Promise<KerfError>;
    readonly #session: Session;
    readonly #subscriber: Subscriber;
    readonly #listeners = new Listeners();
    readonly #mirror: Mirror;
    readonly #picture: Picture;
    readonly #platform: Platform;
    #walker: Walker | undefined;
    /** The events whose pieces the next snapshot will bring. */
    #cuts: PiecesEvent[] = [];

    constructor(address: Fresh<string | URL>, settings: Settings, platform: Platform) {
        let settle: (cause: KerfError) => void;
        const abort = (): void => void this.close();
        this.closed = new Promise((resolve) => (settle = resolve));
        this.clock = new RoomClock(now, settings.delay);
        this.#platform = platform;
        this.#mirror = new Mirror(settings.maxWorldBytes);
        this.#picture = new Picture(this.#mirror);
        this.#session = new Session(address, settings, platform, {
            welcome: (welcome) => this.#takeWelcome(welcome),
            connected: () => this.#setStatus("connected"),
            message: (type, message, bytes) => this.#take(type, message, bytes),
            roundTrip: (seconds) => this.clock.addRoundTrip(seconds),
            interrupted: (cause) => this.#setStatus("reconnecting", cause),
            ended: (cause) => {
                settings.signal?.removeEventListener("abort", abort);
                this.#setStatus("closed", cause);
                this.#listeners.end(cause);
                settle(cause);
            },
        });
        this.#subscriber = new Subscriber(this.#session, this.clock, (error) => this.#listeners.emit("refusal", error));
        settings.signal?.addEventListener("abort", abort);
        if (settings.signal?.aborted) abort();
        else void this.#session.dial();
    }

    get node(): string {
        return this.#session.url.href;
    }

    get traffic(): Traffic {
        const { bytesReceived, bytesSent } = this.#session;
        return { bytesReceived, bytesSent, snapshots: this.#mirror.snapshots };
    }

    request(request: GetStateRequest): Promise<StateMessage>;
    request(request: GameRequest): Promise<OkMessage>;
    request(request: GameRequest): Promise<OkMessage | StateMessage> {
        return new Promise((resolve, reject) => {
            const method = OWN_REQUESTS.get(request.type);
            if (method) throw new UsageError(`the client sends "${request.type}" itself: call ${method}()`);
            this.#session.send(
                request,
                { resolve: (reply) => resolve(reply.keys as unknown as OkMessage), reject },
                true,
            );
        });
    }

    subscribe(subscription: Subscription = {}): Promise<void> {
        return new Promise((resolve, reject) => {
            checkNames("key of a subscription", Object.keys(subscription), ["rate", "interest", "budget"]);
            const awaitSnapshot = (): void =>
                void this.next("snapshot", { where: ({ full }) => full }).then(() => resolve(), reject);
            this.#subscriber.subscribe(subscription, { resolve: awaitSnapshot, reject });
        });
    }

    setInterest(interest: Interest | undefined): void {
        this.#subscriber.setInterest(interest);
    }

    frame(): Frame {
        return this.#picture.draw(this.clock.show(), this.#walker);
    }

    frameAt(tick = Infinity): Frame {
        return this.#picture.draw(tick, this.#walker);
    }

    async predict(options: PredictOptions = {}): Promise<Predictor> {
        checkNames("option", Object.keys(options), ["target", "wasm"]);
        const { target: given, wasm } = options;
        const target = (): number | string => given ?? this.welcome.character ?? 0;
        if (!target()) throw new UsageError("this client has no character of its own: give a target");
        const core = new PredictionCore(await loadLibrary(wasm, this.#platform));
        this.#walker?.stop();
        return (this.#walker = new Walker(core, target, {
            session: this.#session,
            clock: this.clock,
            mirror: this.#mirror,
            maxSpeed: () => this.welcome.max_speed ?? Infinity,
            refused: (error) => this.#listeners.emit("refusal", error),
        }));
    }

    on<Name extends keyof Notices>(name: Name, listener: (notice: Notices[Name]) => void): () => void {
        return this.#listeners.on(name, listener);
    }

    next<Name extends keyof Notices>(name: Name, options?: NextOptions<Notices[Name]>): Promise<Notices[Name]> {
        return this.#listeners.next(name, options);
    }

    async close(): Promise<void> {
        this.#session.leave(new ClosedError("the client was closed", "closed"));
        await this.closed;
    }

    #setStatus(status: Status, error?: KerfError): void {
        this.status = status;
        this.#listeners.emit("status", { status, error });
    }

    #setClock(message: Fields): void {
        const speed = message.number("speed", 1, 1e-6, 1e6);
        this.clock.set(
            message.whole("tick"),
            message.flag("paused"),
            speed,
            Math.max(message.number("pace", 1), 0.001),
        );
    }

    #takeWelcome(welcome: Fields): void {
        this.clock.tickRate = this.#picture.tickRate = welcome.number("tick_rate", undefined, 1, 1e6);
        this.#setClock(welcome);
        this.clock.anchor(welcome.whole("tick"));
        this.welcome = welcome.keys as unknown as WelcomeMessage;
        this.#mirror.restart(welcome.flag("resumed"));
        this.#subscriber.renew();
    }

    #take(type: string, message: Fields, bytes: number): void {
        if (type === "snapshot") return this.#takeSnapshot(message);
        if (type === "event") return this.#takeEvent(message);
        if (this.#mirror.prepare(type, message, bytes)) return;
        if (type === "heartbeat") this.#setClock(message);
        this.#listeners.emit("message", message.keys as unknown as ServerMessage);
    }

    #takeEvent(message: Fields): void {
        const event = message.keys as unknown as KerfEvent;
        message.whole("tick");
        if (["cut", "carved", "torn"].includes(message.text("event")) && this.#cuts.length < MAX_UNSHOWN_CUTS)
            this.#cuts.push({ ...event, pieces: message.ids("pieces") } as PiecesEvent);
        this.#picture.hold(event);
        this.#listeners.emit("event", event);
    }

    #takeSnapshot(snapshot: Fields): void {
        const mirror = this.#mirror;
        mirror.memory = this.clock.memory;
        mirror.apply(snapshot, this.clock.tickRate);
        this.clock.timeScale = snapshot.number("time_scale", 1);
        this.clock.hear(mirror.tick, mirror.jumped);
        this.#picture.follow();
        this.#walker?.reconcile();
        const missedEvents = snapshot.has("missed") ? snapshot.object("missed").whole("events", 0) : 0;
        for (const event of this.#cuts.splice(0)) {
            const pieces = event.pieces.map((id) => mirror.live.get(id));
            const bodies = pieces.filter((piece) => piece?.kind === "body");
            this.#listeners.emit("pieces", {
                event,
                bodies,
                softBodies: pieces.filter((piece) => piece?.kind === "soft_body"),
            });
        }
        this.#listeners.emit("snapshot", { tick: mirror.tick, full: snapshot.flag("full"), missedEvents });
    }
}

export async function connectOn(
    platform: Platform,
    address: Fresh<string | URL>,
    options: ConnectOptions,
): Promise<Client> {
    const client = new RoomClient(address, settingsOf(options), platform);
    try {
        await client.next("status", { where: ({ status }) => status === "connected" });
        if (options.subscribe !== false) await client.subscribe(options.subscribe);
        return client;
    } catch (error) {
        await client.close();
        throw error;
    }
}

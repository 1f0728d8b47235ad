// The client as a game sees it.
import type { KerfError } from "./errors.js";
import type { Body, Character, Frame, SoftBody } from "./scene.js";
import type {
    GameRequest,
    Interest,
    KerfEvent,
    PiecesEvent,
    GetStateRequest,
    OkMessage,
    StateMessage,
    Quat,
    ServerMessage,
    Vec3,
    WelcomeMessage,
} from "./wire.js";

/** A value, or a function that is asked for it before each attempt to connect. */
export type Fresh<T> = T | (() => T | Promise<T>);

export interface Subscription {
    /** Snapshots a second: 20. */
    rate?: number;
    interest?: Interest;
    /** Bytes a second. */
    budget?: number;
}

/** Times are in seconds. */
export interface ConnectOptions {
    room?: string;
    token?: Fresh<string | undefined>;
    /** A lesser one than the token's. */
    role?: "spectator" | "player" | "admin";
    /** By default, the client subscribes to the whole room, and `connect` waits for the first snapshot. */
    subscribe?: Subscription | false;
    /** By how much frames trail the server. By default, one snapshot, one tick and the recent jitter. */
    delay?: number;
    /** For a welcome: 5. */
    connectTimeout?: number;
    /** Of silence after a ping, after which the connection counts as lost: 10. */
    silenceTimeout?: number;
    /** For which it tries to come back after a drop: 30. With 0, a drop ends the client. */
    reconnectTimeout?: number;
    /** Whether it joins anew, as another client, when its room is restarted or has forgotten it: true. If not, it ends. */
    rejoin?: boolean;
    /** Of one message from the server: 256 MiB. */
    maxMessageBytes?: number;
    /** Of the mirrored world, near enough: 1 GiB. */
    maxWorldBytes?: number;
    /** Gives up connecting, or later closes the client. */
    signal?: AbortSignal;
}

export type Status = "connected" | "reconnecting" | "closed";

/** A cut, carve or tear, once the snapshot with its result has come. */
export interface Pieces {
    readonly event: PiecesEvent;
    /** Those of the event's `pieces` that the client can see. */
    readonly bodies: readonly Body[];
    readonly softBodies: readonly SoftBody[];
}

/** What `on` and `next` can listen for. */
export interface Notices {
    /** At once. `Frame.events` has the same, in step with the picture. */
    event: KerfEvent;
    pieces: Pieces;
    /** `missedEvents` counts those that the server left out because the client was slow. */
    snapshot: { tick: number; full: boolean; missedEvents: number };
    /** `error` is the cause of a drop or of the end. */
    status: { status: Status; error: KerfError | undefined };
    /** Any other message that is neither a reply nor part of a snapshot, such as a `heartbeat`. */
    message: ServerMessage;
    /** Of what has no promise to reject: an interest, a renewed subscription or a predictor's move. */
    refusal: KerfError;
}

export interface NextOptions<Notice> {
    where?: (notice: Notice) => boolean;
    /** Seconds; by default, there is no limit. */
    timeout?: number;
}

export interface Clock {
    /** The server's, as it would arrive now. It has a fraction. */
    readonly tick: number;
    /** It runs at `tickRate` × `speed` × `pace` ticks a second, unless it is paused. */
    readonly tickRate: number;
    readonly speed: number;
    /** Under 1 while the room is overloaded. */
    readonly pace: number;
    readonly timeScale: number;
    readonly paused: boolean;
    /** Seconds. */
    readonly roundTrip: number;
    /** Seconds by which frames trail `tick`. */
    readonly delay: number;
}

export interface Traffic {
    readonly bytesReceived: number;
    readonly bytesSent: number;
    readonly snapshots: number;
}

/** What the player asks of its character. */
export interface Input {
    /** m/s over the ground. */
    velocity?: Readonly<Vec3>;
    facing?: Readonly<Vec3>;
    jump?: boolean;
}

/** A character that moves at once. Frames show it at its predicted place. */
export interface Predictor {
    /**
     * Call it in each frame, before `Client.frame`, with the seconds since the last. It sends one move for each tick
     * that has passed, and applies it. A jump is kept for the next move.
     */
    update(input: Input, seconds: number): void;
    /** Sends and applies exactly one move, for a game with its own fixed step at the room's tick rate. */
    step(input: Input): void;
    /** After all moves so far, without smoothing; undefined while the client doesn't have the character. */
    readonly state: (Character & { readonly position: Readonly<Vec3>; readonly rotation: Readonly<Quat> }) | undefined;
    /** Moves that no snapshot has echoed yet. */
    readonly pending: number;
    /** Frames show the server's character again. Its last move still holds. */
    stop(): void;
}

export interface PredictOptions {
    /** A character's id or name. By default, the player's own. */
    target?: number | string;
    /** `kerf_predict.wasm`: its URL, path or bytes. By default, the file beside the client's code. */
    wasm?: string | URL | ArrayBuffer | ArrayBufferView;
}

export interface Client {
    /** The latest. */
    readonly welcome: WelcomeMessage;
    readonly status: Status;
    /** The URL of its latest attempt to connect. In a fleet, that of its room's node once it is connected. */
    readonly node: string;
    readonly clock: Clock;
    readonly traffic: Traffic;
    /** Settles with the cause when the client ends. It never rejects. */
    readonly closed: Promise<KerfError>;

    /** Sends any request or command, and gives its reply. A refusal rejects with a `RefusedError`. */
    request(request: GetStateRequest): Promise<StateMessage>;
    request(request: GameRequest): Promise<OkMessage>;
    /** Starts snapshots and events, or replaces their settings; settles once the first snapshot is in. */
    subscribe(subscription?: Subscription): Promise<void>;
    /** Moves the subscription's interest. Call it as often as you like: only the latest is sent. */
    setInterest(interest: Interest | undefined): void;

    /** What to draw now. */
    frame(): Frame;
    /** The same at another recent tick; by default, the last snapshot as it came. It counts as a frame. */
    frameAt(tick?: number): Frame;
    /** Starts to predict a character, in place of any other. */
    predict(options?: PredictOptions): Promise<Predictor>;

    /** Returns a function that stops the listening. */
    on<Name extends keyof Notices>(name: Name, listener: (notice: Notices[Name]) => void): () => void;
    /** The next such notice. It rejects if the client ends, or after `timeout` seconds. */
    next<Name extends keyof Notices>(name: Name, options?: NextOptions<Notices[Name]>): Promise<Notices[Name]>;

    /** Gives up the client's place. */
    close(): Promise<void>;
}

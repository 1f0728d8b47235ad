// The player's character: its moves go to the server and to the prediction alike.
import type { Input, Predictor } from "../api.js";
import { type KerfError, RefusedError, UsageError } from "../errors.js";
import { type Session, now } from "../net/session.js";
import { inRange } from "../settings.js";
import type { Vec3 } from "../wire.js";
import { type RoomClock, clamp } from "../world/clock.js";
import { type MirroredBody, newCharacter, newQuat, newVec3 } from "../world/entities.js";
import type { Mirror } from "../world/mirror.js";
import type { Predicted } from "../world/picture.js";
import type { PredictedState, PredictionCore } from "./core.js";

const LONGEST_FRAME = 0.25; // seconds that one update makes up for
const SLACK = 1e-6; // of a tick, so that frames of exactly one tick send exactly one move
const ZERO: Readonly<Vec3> = [0, 0, 0];

export interface WalkerHost {
    readonly session: Session;
    readonly clock: RoomClock;
    readonly mirror: Mirror;
    /** m/s that a move may ask for. */
    maxSpeed(): number;
    refused(error: KerfError): void;
}

function check({ velocity = ZERO, facing = ZERO }: Input): void {
    if (![velocity, facing].every((list) => list?.length === 3 && list.every(Number.isFinite)))
        throw new UsageError("velocity and facing must each be three finite numbers");
}

export class Walker implements Predictor, Predicted {
    /** Of the character, or 0 while the mirror has none. */
    id = 0;
    #core: PredictionCore | undefined;
    readonly #target: () => number | string;
    readonly #host: WalkerHost;
    readonly #state: PredictedState = { ...newCharacter(), position: newVec3(), rotation: newQuat() };
    /** Ticks by which the moves are ahead of the game's time: from 0 to 1. */
    #lead = 0;
    /** When `step` was last called, unless `update` has been since. */
    #stepTime: number | undefined;
    #jump = false;
    /** Whether the last move asked it to go anywhere. */
    #asking = false;

    constructor(core: PredictionCore, target: () => number | string, host: WalkerHost) {
        this.#core = core;
        this.#target = target;
        this.#host = host;
        this.reconcile();
    }

    get state(): PredictedState | undefined {
        return this.#core?.readState(this.#state) ? this.#state : undefined;
    }

    get pending(): number {
        return this.#core?.pending ?? 0;
    }

    /** Moves that piled up in a pause or a drop would all be applied in one tick. */
    get #walking(): boolean {
        return this.id !== 0 && this.#host.session.admitted && !this.#host.clock.paused;
    }

    update(input: Input, seconds: number): void {
        check(input);
        inRange("seconds", seconds, -Infinity, Infinity);
        const { jump, velocity } = input;
        this.#stepTime = undefined;
        this.#jump = this.#walking && (this.#jump || jump === true);
        // One that stands still has nothing to show for the rest of its tick, and can start at once.
        const starting = jump || velocity?.[0] || velocity?.[2];
        if (starting && this.state?.velocity.every((part) => !part) && !this.#asking) this.#lead = 0;
        this.#lead -= clamp(seconds, 0, LONGEST_FRAME) * this.#host.clock.rate;
        if (!this.#walking) this.#lead = Math.max(this.#lead, 0);
        for (; this.#lead < -SLACK; this.#lead++) {
            this.#move(input, this.#jump);
            this.#jump = false;
        }
    }

    step(input: Input): void {
        check(input);
        if (!this.#walking) return;
        this.#move(input, input.jump === true);
        this.#stepTime = now();
    }

    #move(input: Input, jump: boolean): void {
        const core = this.#core;
        if (!core) return;
        const [x, , z] = input.velocity ?? ZERO;
        const facing = input.facing ?? ZERO;
        const share = Math.min((this.#host.maxSpeed() * (1 - SLACK)) / Math.hypot(x, z) || 0, 1);
        const velocity: Vec3 = [x * share, 0, z * share];
        const sequence = core.advance(velocity, facing, jump);
        const reject = (error: KerfError): void => {
            core.withdraw(sequence);
            if (error instanceof RefusedError) this.#host.refused(error);
        };
        this.#asking = jump || x !== 0 || z !== 0;
        this.#host.session.send(
            { type: "move", target: this.id, velocity, facing, jump, sequence },
            { resolve: () => {}, reject },
            false,
        );
    }

    /** After each snapshot. */
    reconcile(): void {
        if (!this.#core) return;
        const { mirror, clock } = this.#host;
        const target = this.#target();
        const known = mirror.findBody(this.id);
        const body = known && (known.id === target || known.name === target) ? known : mirror.findBody(target);
        const own = body?.motion === "kinematic" && body.character && body.controller ? body : undefined;
        if (mirror.jumped) this.#core.reconcile(mirror, undefined, clock.tickRate, clock.timeScale);
        this.#core.reconcile(mirror, own, clock.tickRate, clock.timeScale);
        this.id = own?.id ?? 0;
    }

    place(body: MirroredBody): void {
        const share = this.#stepTime === undefined ? 1 - this.#lead : (now() - this.#stepTime) * this.#host.clock.rate;
        this.#core?.readPose(share, body);
        body.moved = true;
        body.settled = false;
    }

    stop(): void {
        this.#core = undefined;
        this.id = 0;
    }
}

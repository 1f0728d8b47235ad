// A subscription and its interest. Both end with their connection, so they are kept to be renewed.
import type { Subscription } from "./api.js";
import { type KerfError, RefusedError } from "./errors.js";
import type { Fields } from "./fields.js";
import type { Callbacks } from "./net/backlog.js";
import type { Session } from "./net/session.js";
import type { Interest } from "./wire.js";
import type { RoomClock } from "./world/clock.js";

export class Subscriber {
    /** As the server has accepted it. */
    private standing: Subscription | undefined;
    /** The latest interest, while it waits for the reply to the one before. */
    private wanted: { interest: Interest | undefined } | undefined;
    private moving = false;
    private subscribing = 0;

    /** `refused` hears of what no promise is there for. */
    constructor(
        private readonly session: Session,
        private readonly clock: RoomClock,
        private readonly refused: (error: KerfError) => void,
    ) {}

    subscribe({ rate, interest, budget }: Subscription, callbacks: Callbacks, lasting = true): void {
        const subscription = structuredClone({ rate, interest, budget });
        const resolve = (reply: Fields): void => {
            this.subscribing--;
            this.standing = subscription;
            this.clock.interval = reply.number("interval", 1, 1, 2 ** 32);
            callbacks.resolve(reply);
            this.sendInterest();
        };
        const reject = (error: KerfError): void => {
            this.subscribing--;
            callbacks.reject(error);
            this.sendInterest();
        };
        this.subscribing++;
        if (lasting) this.wanted = undefined;
        this.session.send({ type: "subscribe", encoding: "packed", ...subscription }, { resolve, reject }, lasting);
    }

    /** For a new connection, before any command: so their events are heard. */
    renew(): void {
        if (!this.standing) return;
        const reject = (error: KerfError): void => void (error instanceof RefusedError && this.refused(error));
        this.subscribe(this.standing, { resolve: () => {}, reject }, false);
    }

    setInterest(interest: Interest | undefined): void {
        this.wanted = { interest: structuredClone(interest) };
        this.sendInterest();
    }

    private sendInterest(): void {
        const { wanted, standing } = this;
        if (!wanted || !standing || this.moving || this.subscribing || !this.session.admitted) return;
        const resolve = (): void => {
            this.moving = false;
            standing.interest = wanted.interest;
            this.sendInterest();
        };
        const reject = (error: KerfError): void => {
            this.moving = false;
            if (!this.session.admitted) return void (this.wanted ??= wanted);
            this.refused(error);
            this.sendInterest();
        };
        this.moving = true;
        this.wanted = undefined;
        this.session.send({ type: "set_interest", ...wanted }, { resolve, reject }, false);
    }
}

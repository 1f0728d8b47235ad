// The game's listeners.
import type { NextOptions, Notices } from "./api.js";
import { type KerfError, TimeoutError } from "./errors.js";
import { LONGEST_TIMEOUT, checkNames, inRange } from "./settings.js";

type Listener<Name extends keyof Notices> = (notice: Notices[Name]) => void;

export class Listeners {
    private readonly lists: { [Name in keyof Notices]: readonly Listener<Name>[] } = {
        event: [],
        pieces: [],
        snapshot: [],
        status: [],
        message: [],
        refusal: [],
    };
    private readonly waiting = new Set<(error: KerfError) => void>();
    private failure: KerfError | undefined;

    on<Name extends keyof Notices>(name: Name, listener: Listener<Name>): () => void {
        checkNames("notice", [name], Object.keys(this.lists));
        const lists: Record<Name, readonly Listener<Name>[]> = this.lists;
        const own: Listener<Name> = (notice) => listener(notice);
        lists[name] = [...lists[name], own];
        return () => void (lists[name] = lists[name].filter((other) => other !== own));
    }

    /** What a listener throws is reported as uncaught, as in the DOM, and harms neither the client nor the others. */
    emit<Name extends keyof Notices>(name: Name, notice: Notices[Name]): void {
        for (const listener of this.lists[name]) {
            try {
                listener(notice);
            } catch (error) {
                queueMicrotask(() => {
                    throw error;
                });
            }
        }
    }

    next<Name extends keyof Notices>(
        name: Name,
        { where, timeout }: NextOptions<Notices[Name]> = {},
    ): Promise<Notices[Name]> {
        return new Promise((resolve, reject) => {
            if (this.failure) throw this.failure;
            if (timeout !== undefined) inRange("timeout", timeout, 0, LONGEST_TIMEOUT);
            const finish = (): void => {
                stop();
                clearTimeout(timer);
                this.waiting.delete(fail);
            };
            const fail = (error: unknown): void => {
                finish();
                reject(error);
            };
            const stop = this.on(name, (notice) => {
                try {
                    if (where && !where(notice)) return;
                    finish();
                    resolve(notice);
                } catch (error) {
                    fail(error);
                }
            });
            const late = (): void => fail(new TimeoutError(`no ${name} notice has come in ${timeout} s`));
            const timer = timeout === undefined ? undefined : setTimeout(late, 1000 * timeout);
            this.waiting.add(fail);
        });
    }

    end(cause: KerfError): void {
        this.failure = cause;
        for (const fail of this.waiting) fail(cause);
    }
}

// The server's tick as it would arrive now, from when its snapshots have; and the earlier tick that a game should draw,
// so that the next snapshot is nearly always there.
import type { Clock } from "../api.js";

const LEAP = 0.5; // seconds of error past which a clock jumps rather than slews
const SLEW = 0.02; // of a late snapshot's error, that the estimate gives way
const JITTER_DECAY = 0.98; // with each snapshot
const MAX_JITTER = 0.25; // seconds
const CATCH_UP = 2; // 1/s: how fast the drawn tick closes its error
const MAX_HASTE = 0.1; // of its speed, that it may add or lose for that

export function clamp(value: number, least: number, most: number): number {
    return Math.min(Math.max(value, least), most);
}

export class RoomClock implements Clock {
    tickRate = 60;
    speed = 1;
    pace = 1;
    timeScale = 1;
    paused = true;
    roundTrip = 0;
    /** Ticks between snapshots. */
    interval = 1;

    private anchorTick = 0;
    private anchorTime = 0;
    private newest = 0;
    /** Ticks by which recent snapshots have been late. */
    private jitter = 0;
    private shown = 0;
    private shownTime = 0;

    /** `now` gives seconds. */
    constructor(
        private readonly now: () => number,
        private readonly fixedDelay?: number,
    ) {}

    /** Ticks a second, while the room runs. */
    get rate(): number {
        return this.tickRate * this.speed * this.pace;
    }

    /** The same, but no less than at the usual speed: in slow play, snapshots are no closer in ticks. */
    private get second(): number {
        return this.tickRate * Math.max(this.speed, 1);
    }

    get tick(): number {
        return this.tickAt(this.now());
    }

    get delay(): number {
        return this.paused ? 0 : this.lag / this.rate;
    }

    /** The ticks by which drawing trails. */
    private get lag(): number {
        return this.fixedDelay === undefined ? this.interval + this.jitter + 1 : this.fixedDelay * this.second;
    }

    /** The ticks of the past that `show` may ask for. */
    get memory(): number {
        return this.lag + this.interval + LEAP * this.second;
    }

    private tickAt(now: number): number {
        return this.anchorTick + (this.paused ? 0 : (now - this.anchorTime) * this.rate);
    }

    /** From a welcome: the room may have stood still since the last snapshot, as it does while it moves. */
    anchor(tick: number): void {
        this.anchorTick = tick;
        this.anchorTime = this.now();
    }

    /** From a welcome or a heartbeat. */
    set(tick: number, paused: boolean, speed: number, pace: number): void {
        if (!paused && !this.paused && speed === this.speed && pace === this.pace) return;
        this.anchor(tick);
        this.jitter *= Math.min(speed / this.speed, 1);
        this.paused = paused;
        this.speed = speed;
        this.pace = pace;
    }

    /** A snapshot can be delayed but never hastened, so the earliest are the truest. */
    hear(tick: number, jumped: boolean): void {
        const now = this.now();
        const lateness = this.tickAt(now) - tick;
        const leap = jumped || this.paused || lateness < 0 || lateness > LEAP * this.second;
        this.anchorTick = tick + (leap ? 0 : (1 - SLEW) * lateness);
        this.anchorTime = now;
        this.jitter *= JITTER_DECAY;
        if (!leap) this.jitter = clamp(lateness, this.jitter, MAX_JITTER * this.second);
        this.newest = tick;
        if (!jumped) return;
        this.shown = tick;
        this.shownTime = now;
    }

    addRoundTrip(seconds: number): void {
        this.roundTrip = this.roundTrip ? 0.75 * this.roundTrip + 0.25 * seconds : seconds;
    }

    /** The tick to draw. It never passes the newest snapshot, and goes back only if the snapshots do. */
    show(): number {
        const now = this.now();
        const elapsed = Math.max(now - this.shownTime, 0);
        // What is left to show in a pause is not worth a wait, however slowly the room plays.
        let step = elapsed * (this.paused ? this.second : this.rate);
        const error = this.tickAt(now) - (this.paused ? 0 : this.lag) - (this.shown + step);
        if (error > LEAP * this.second) step += error;
        else if (!this.paused && error < -LEAP * this.second) step = 0;
        else if (!this.paused)
            step += clamp(error * Math.min(CATCH_UP * elapsed, 1), -MAX_HASTE * step, MAX_HASTE * step);
        this.shown = Math.min(this.shown + step, this.newest);
        this.shownTime = now;
        return this.shown;
    }
}

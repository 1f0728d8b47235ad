// An entity's numbers at its last few snapshots, to interpolate between.
import type { Quat, Vec3 } from "../wire.js";

const MOST_ROWS = 1024;
const MOST_VALUES = 1 << 20; // past which it keeps only LEAST_ROWS
const LEAST_ROWS = 4;
const NEARLY_ALIGNED = 0.9999; // the cosine above which a straight blend of rotations is as good as an even turn

/** A tick with a fraction, passed in an object: on its own, each call might put it on the heap. */
export interface Moment {
    readonly tick: number;
}

/** A ring of rows, each a tick and then `width` numbers. Rows are named by the offset of their first number. */
export class History {
    rows: Float64Array;
    /** The tick of the newest row, or that to which it coasts. */
    last = -1;
    /** As `seek` left them: the rows around its tick, and how far it is from the one to the other. */
    from = 1;
    to = 1;
    share = 0.5;
    private readonly stride: number;
    private capacity = 1;
    private oldest = 0;
    private count = 0;

    constructor(readonly width: number) {
        this.stride = width + 1;
        this.rows = new Float64Array(this.stride);
    }

    /** The row that is `age` before the newest, or else the oldest. */
    row(age: number): number {
        return ((this.oldest + Math.max(this.count - 1 - age, 0)) & (this.capacity - 1)) * this.stride + 1;
    }

    tickOf(row: number): number {
        return this.rows[row - 1];
    }

    /** Forgets all but the newest row, which then holds from `tick`. */
    restart(tick: number): void {
        this.oldest = (this.row(0) - 1) / this.stride;
        this.count = Math.min(this.count, 1);
        this.rows[this.row(0) - 1] = this.last = tick;
    }

    /**
     * Returns the row to fill for `tick`. Nothing moved until `rested`, the tick of the snapshot before, and what is
     * older than `horizon` may go.
     */
    add(tick: number, rested: number, horizon: number): number {
        if (this.count && this.last === tick) return this.row(0);
        if (this.count && this.last < rested && rested < tick) {
            const copy = this.append(rested);
            this.rows.copyWithin(copy, this.row(1), this.row(1) + this.width);
        }
        const most = Math.max(Math.min(MOST_ROWS, MOST_VALUES / this.stride), LEAST_ROWS);
        while (this.count > 1 && (this.count + 1 >= most || this.tickOf(this.row(this.count - 2)) <= horizon)) {
            this.oldest = (this.oldest + 1) & (this.capacity - 1);
            this.count--;
        }
        return this.append(tick);
    }

    private append(tick: number): number {
        if (this.count === this.capacity) {
            const rows = new Float64Array(2 * this.rows.length);
            rows.set(this.rows);
            rows.set(this.rows, this.rows.length); // so the ring reads on from `oldest` without a wrap
            this.rows = rows;
            this.capacity *= 2;
        }
        this.count++;
        const row = this.row(0);
        this.rows[row - 1] = this.last = tick;
        return row;
    }

    /** Lets its last stride go on until `tick`, if that is no further than a stride or two. No more rows may follow. */
    coast(tick: number): void {
        if (tick - this.last <= 2 * (this.last - this.tickOf(this.row(1)))) this.last = tick;
    }

    /** Past either end, both rows are that end's, unless it coasts. */
    seek({ tick }: Moment): void {
        let to = this.row(0);
        let from = this.last > this.rows[to - 1] ? this.row(1) : to;
        for (let age = 1; age < this.count && this.rows[from - 1] > tick; age++) {
            to = from;
            from = this.row(age);
        }
        const start = this.rows[from - 1];
        this.from = from;
        this.to = to;
        this.share = to !== from && tick > start ? (tick - start) / (this.rows[to - 1] - start) : 0;
    }

    value(at: number): number {
        const from = this.rows[this.from + at];
        return from + (this.rows[this.to + at] - from) * this.share;
    }

    putPoint(at: number, out: Vec3): void {
        const { rows, share } = this;
        for (let i = 0, from = this.from + at, to = this.to + at; i < 3; i++)
            out[i] = rows[from + i] + (rows[to + i] - rows[from + i]) * share;
    }

    /** It turns at an even rate, the short way. */
    putRotation(at: number, out: Quat): void {
        const { rows, share } = this;
        const from = this.from + at;
        const to = this.to + at;
        let cosine = 0;
        for (let i = 0; i < 4; i++) cosine += rows[from + i] * rows[to + i];
        let early = 1 - share;
        let late = share;
        if (Math.abs(cosine) < NEARLY_ALIGNED) {
            const angle = Math.acos(Math.abs(cosine));
            early = Math.sin(early * angle);
            late = Math.sin(late * angle);
        }
        if (cosine < 0) late = -late;
        const scale = 1 / Math.sqrt(early * early + late * late + 2 * early * late * cosine);
        for (let i = 0; i < 4; i++) out[i] = (early * rows[from + i] + late * rows[to + i]) * scale;
    }
}

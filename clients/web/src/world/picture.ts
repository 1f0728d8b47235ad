// The frame that a game draws: the mirror at one tick, and what has changed since the frame before.
import type { Frame } from "../scene.js";
import type { KerfEvent } from "../wire.js";
import type { Lifespan, MirroredBody, MirroredEntity, MirroredProjectile, MirroredSoftBody } from "./entities.js";
import type { Moment } from "./history.js";
import type { MirroredJoint } from "./joints.js";
import type { Mirror } from "./mirror.js";
import type { StockedShape } from "./shape.js";

const MAX_EVENTS = 65536; // that wait for a frame
const EVENT_PATIENCE = 1; // seconds for which they still wait, once their tick can no longer be shown
/** Entities come and go only with a snapshot, so these wait for the next. */
const COMINGS_AND_GOINGS = new Set([
    "spawned",
    "removed",
    "cut",
    "carved",
    "torn",
    "severed",
    "joint_broken",
    "joined",
    "left",
]);

/** A body that frames show in the present, wherever the rest of them stands. */
export interface Predicted {
    readonly id: number;
    place(body: MirroredBody): void;
}

function holds(span: Lifespan, { tick }: Moment): boolean {
    return tick >= span.firstTick && tick < span.goneTick;
}

function empty(list: unknown[]): void {
    if (list.length) list.length = 0;
}

export class Picture implements Frame {
    tick = 0;
    time = 0;
    timeScale = 1;
    tickRate = 60;
    jumped = false;
    readonly bodies: MirroredBody[] = [];
    readonly softBodies: MirroredSoftBody[] = [];
    readonly projectiles: MirroredProjectile[] = [];
    readonly joints: MirroredJoint[] = [];
    readonly added: MirroredEntity[] = [];
    readonly removed: MirroredEntity[] = [];
    readonly droppedShapes: StockedShape[] = [];
    readonly events: KerfEvent[] = [];

    readonly #mirror: Mirror;
    readonly #shown = new Map<number | string, MirroredEntity>();
    #waiting: { event: KerfEvent; due: number }[] = [];
    #jumping = false;
    #predicted = 0;

    constructor(mirror: Mirror) {
        this.#mirror = mirror;
    }

    body(target: number | string): MirroredBody | undefined {
        const entity = this.#shown.get(target);
        return entity?.kind === "body" ? entity : undefined;
    }

    softBody(target: number | string): MirroredSoftBody | undefined {
        const entity = this.#shown.get(target);
        return entity?.kind === "soft_body" ? entity : undefined;
    }

    /** Keeps an event for the first frame that shows its result. */
    hold(event: KerfEvent): void {
        if (this.#waiting.length === MAX_EVENTS) this.#waiting = this.#waiting.slice(MAX_EVENTS / 2);
        this.#waiting.push({ event, due: COMINGS_AND_GOINGS.has(event.event) ? Infinity : event.tick });
    }

    /** After each snapshot. A game that draws nothing for a while is spared the events of that time. */
    follow(): void {
        const { jumped, horizon, tick } = this.#mirror;
        const oldest = jumped ? Infinity : horizon - EVENT_PATIENCE * this.tickRate;
        this.#jumping ||= jumped;
        if (!this.#waiting.length) return;
        for (const held of this.#waiting) held.due = Math.min(held.due, tick);
        this.#waiting = this.#waiting.filter(({ due }) => due >= oldest);
    }

    draw(wanted: number, predicted: Predicted | undefined): this {
        const mirror = this.#mirror;
        this.tick = Math.min(wanted > mirror.horizon ? wanted : mirror.horizon, mirror.tick);
        mirror.times.seek(this);
        this.time = mirror.times.value(0);
        this.timeScale = mirror.snapshots ? mirror.times.rows[mirror.times.to + 1] : 1;
        this.jumped = this.#jumping;
        this.#jumping = false;
        this.#predicted = predicted?.id ?? 0;

        empty(this.removed);
        empty(this.added);
        this.#takeOut(this.bodies);
        this.#takeOut(this.softBodies);
        this.#takeOut(this.projectiles);
        for (let i = 0; i < mirror.all.length; i++) this.#show(mirror.all[i]);
        const own = predicted && this.body(predicted.id);
        if (own) predicted.place(own);
        this.#placeJoints();
        this.#releaseEvents();
        empty(this.droppedShapes);
        for (let shape; (shape = mirror.stock.dropped.pop());) this.droppedShapes.push(shape);
        return this;
    }

    #isThere(entity: MirroredEntity): boolean {
        return entity.id === this.#predicted ? entity.goneTick === Infinity : holds(entity, this);
    }

    #takeOut(list: MirroredEntity[]): void {
        let kept = 0;
        for (let i = 0; i < list.length; i++) {
            const entity = list[i];
            if (this.#isThere(entity)) {
                list[kept++] = entity;
                continue;
            }
            entity.shown = false;
            this.removed.push(entity);
            this.#shown.delete(entity.id);
            if (entity.kind !== "projectile" && entity.name !== undefined && this.#shown.get(entity.name) === entity)
                this.#shown.delete(entity.name);
        }
        if (kept < list.length) list.length = kept;
    }

    #show(entity: MirroredEntity): void {
        if (!entity.shown) {
            if (!this.#isThere(entity)) return;
            entity.shown = true;
            entity.settled = false;
            this.added.push(entity);
            this.#shown.set(entity.id, entity);
            if (entity.kind !== "projectile" && entity.name !== undefined) this.#shown.set(entity.name, entity);
            if (entity.kind === "body") {
                entity.shape.shown = true;
                this.bodies.push(entity);
            } else if (entity.kind === "soft_body") this.softBodies.push(entity);
            else this.projectiles.push(entity);
        }
        entity.pose(this);
    }

    #placeJoints(): void {
        const { all } = this.#mirror.joints;
        let count = 0;
        for (let i = 0; i < all.length; i++) {
            const joint = all[i];
            const a = this.body(joint.a);
            const b = this.body(joint.b);
            if (!holds(joint, this) || (joint.a && !a) || (joint.b && !b)) continue;
            joint.place(a, b);
            this.joints[count++] = joint;
        }
        if (count < this.joints.length) this.joints.length = count;
    }

    #releaseEvents(): void {
        const waiting = this.#waiting;
        let kept = 0;
        empty(this.events);
        for (let i = 0; i < waiting.length; i++) {
            if (waiting[i].due <= this.tick) this.events.push(waiting[i].event);
            else waiting[kept++] = waiting[i];
        }
        if (kept < waiting.length) waiting.length = kept;
    }
}

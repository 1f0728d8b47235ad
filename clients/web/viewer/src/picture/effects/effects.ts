// Turns a room's events and projectiles into effects, and plays them on the room's clock.
import type { Frame, KerfEvent, Projectile } from "@kerf/client";
import { Color, Vector3 } from "three";
import type { Coat } from "../solids/model.js";
import type { Solids } from "../solids/solids.js";
import { BodyView } from "../world/body.js";
import { Roster } from "../world/roster.js";
import type { World } from "../world/world.js";
import type { Brushes, Effect } from "./brushes.js";
import { explosion, impact, muzzleFlash } from "./bursts.js";
import { mushroom } from "./mushroom.js";
import { Shot, THROWN_SPEED, beam } from "./shots.js";
import type { Sighting } from "./shots.js";
import { slash } from "./slash.js";

type EventOf<Name> = Extract<KerfEvent, { event: Name }>;

interface Playing {
    readonly effect: Effect;
    readonly start: number;
}

/** Past these, the oldest go. */
const MAX_EFFECTS = 400;
const MAX_CLOUDS = 3;
const MAX_MUZZLES = 64;
/** Past these, pieces have no flash, and shots no trail. */
const MAX_SLASHES_A_FRAME = 12;
const MAX_TRAILS = 300;
/** Seconds. */
const COOLING = 12;
const GREY = new Color(0.4, 0.4, 0.4);

const vector = (values: ArrayLike<number>): Vector3 => new Vector3().fromArray(values);

function keep<Item>(list: Item[], item: Item, most: number): void {
    if (list.push(item) > most) list.shift();
}

export class Effects {
    /** In each new cloud. */
    puffs = 300;
    private clock = { tick: 0, time: 0, step: 1 / 60 };
    private playing: Playing[] = [];
    private clouds: (Playing & { name: string })[] = [];
    private muzzles: (Sighting & { first: number; weapon: string })[] = [];
    private readonly shots: Roster<Projectile, Shot>;
    private shotCount = 0;
    /** When the last caps that glow will have cooled. */
    private coolTime = -Infinity;
    /** How the bodies that this frame cuts looked before. */
    private readonly parents = new Map<number, readonly Coat[]>();

    constructor(
        private readonly solids: Solids,
        private readonly world: World,
    ) {
        const now = (): number => this.clock.time;
        this.shots = new Roster(
            (shot) => new Shot(solids, now, shot, this.muzzleOf(shot.id, shot.weapon)),
            (shot) => shot.id,
        );
    }

    get animating(): boolean {
        return this.playing.length + this.clouds.length + this.shotCount > 0 || this.clock.time < this.coolTime;
    }

    /** Before the world has taken the frame. */
    prepare(frame: Frame): void {
        if (frame.jumped) this.clear();
        this.clock = { tick: frame.tick, time: frame.time, step: frame.timeScale / frame.tickRate };
        for (const event of frame.events) {
            if (event.event !== "cut" && event.event !== "carved") continue;
            const view = this.world.view(event.body);
            if (view instanceof BodyView) this.parents.set(event.body, view.solid.model.coats);
        }
    }

    /** After it has. */
    update(frame: Frame): void {
        let slashes = 0;
        for (const event of frame.events) {
            if (event.event === "fired") this.fired(event);
            if (event.event === "hit") this.hit(event);
            if (event.event === "explosion") this.exploded(event);
            if (event.event === "cut" || event.event === "carved")
                for (const piece of event.pieces) this.cut(event, piece, slashes++ < MAX_SLASHES_A_FRAME);
        }
        this.parents.clear();
        this.shots.update(frame.projectiles);
        this.shotCount = frame.projectiles.length;
        const lives = ({ effect, start }: Playing): boolean => frame.time < start + effect.life;
        this.playing = this.playing.filter(lives);
        this.clouds = this.clouds.filter(lives);
    }

    /** If the event has one. It dates from the event's own tick, and is raised once, however often this is called. */
    raiseCloud(event: KerfEvent): void {
        if (event.event !== "explosion" || !event.cloud) return;
        const name = `${event.tick} ${event.seed}`;
        const cloud = { name, effect: mushroom(event.cloud, this.puffs), start: this.timeOf(event) };
        this.clouds = this.clouds.filter((other) => other.name !== name);
        if (this.clock.time < cloud.start + cloud.effect.life) keep(this.clouds, cloud, MAX_CLOUDS);
    }

    draw(brushes: Brushes): void {
        for (const { effect, start } of [...this.clouds, ...this.playing]) {
            const age = this.clock.time - start;
            if (age >= 0 && age < effect.life) effect.draw(brushes, age);
        }
        const trail = this.shotCount <= MAX_TRAILS ? Math.min(4 / this.shotCount, 1) : 0; // pellets' trails overlap
        for (const shot of this.shots.views()) shot.draw(brushes, trail);
    }

    clear(): void {
        this.playing = [];
        this.clouds = [];
        this.muzzles = [];
        this.shots.update([]);
        this.shotCount = 0;
        this.coolTime = -Infinity;
    }

    private timeOf({ tick }: KerfEvent): number {
        return this.clock.time + (tick - this.clock.tick) * this.clock.step;
    }

    private play(event: KerfEvent, effect: Effect | undefined): void {
        if (effect) keep(this.playing, { effect, start: this.timeOf(event) }, MAX_EFFECTS);
    }

    /** A shot's pellets have the ids after its first. */
    private muzzleOf(id: number, weapon: string | undefined): Sighting | undefined {
        const muzzle = this.muzzles.filter(({ first }) => first <= id).at(-1);
        return muzzle && muzzle.weapon === weapon && this.clock.time - muzzle.time < 0.5 ? muzzle : undefined;
    }

    private cut(event: EventOf<"cut" | "carved">, id: number, flash: boolean): void {
        const piece = this.world.view(id);
        if (!(piece instanceof BodyView)) return;
        const parent = this.parents.get(event.body);
        this.solids.heat(piece.solid, this.timeOf(event));
        if (piece.solid.model.coats.some(({ paint }) => paint.cap && paint.glow > 0))
            this.coolTime = this.clock.time + COOLING;
        if (parent && flash) this.play(event, slash(parent, piece));
    }

    private fired(event: EventOf<"fired">): void {
        const [place, velocity] = [vector(event.origin), vector(event.velocity)];
        keep(
            this.muzzles,
            { first: event.projectile, weapon: event.weapon, time: this.timeOf(event), place },
            MAX_MUZZLES,
        );
        if (velocity.length() > 4 * THROWN_SPEED) this.play(event, muzzleFlash(place, velocity));
    }

    private hit(event: EventOf<"hit">): void {
        const [point, speed] = [vector(event.point), Math.hypot(...event.velocity)];
        const view = this.world.view(event.body);
        const paint = view?.parts[0]?.model.coats[0]?.paint;
        const muzzle = this.shots.get(event.projectile) ? undefined : this.muzzleOf(event.projectile, event.weapon);
        const sparks = speed > THROWN_SPEED && (event.reason === "ricocheted" || paint?.pattern.spray === "sparks");
        const strength = Math.min(Math.sqrt(event.impulse / 4), 1);
        if (muzzle && speed > THROWN_SPEED) this.play(event, beam(muzzle.place, point));
        this.play(event, impact(point, vector(event.normal), paint?.color ?? GREY, sparks, strength, event.projectile));
        if (view instanceof BodyView && (event.reason === "stopped" || event.reason === "pierced"))
            view.pock(event.point, event.normal);
    }

    private exploded(event: EventOf<"explosion">): void {
        const { ground } = this.world;
        const level = ground?.body.shape.primitive ? ground.bounds().max.y : undefined;
        this.play(event, explosion(vector(event.position), event.radius, event.seed, level, Boolean(event.cloud)));
        this.raiseCloud(event);
    }
}

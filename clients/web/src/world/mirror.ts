// The client's copy of the world, with enough of its past for frames to trail the server.
import { Allowance } from "../allowance.js";
import { ProtocolError } from "../errors.js";
import type { Fields } from "../fields.js";
import { SnapshotDecoder } from "../packed/snapshot.js";
import type { Track } from "../packed/track.js";
import { type Profile, readBody, readJoint, readProjectile, readSoftBody } from "./descriptions.js";
import { type MirroredBody, type MirroredEntity, isBodyTrack, newEntity } from "./entities.js";
import { History } from "./history.js";
import { Joints } from "./joints.js";
import { Stock } from "./stock.js";

const ENTITY_BYTES = 512;
const VALUE_BYTES = 64; // of each number in its history, over the rows that it typically keeps
const MAX_PELLETS = 1_000_000;

export class Mirror {
    readonly allowance: Allowance;
    readonly stock: Stock;
    readonly joints: Joints;
    /** Of the last snapshot, and the earliest that can still be shown. */
    tick = 0;
    horizon = 0;
    /** Ticks of the past to keep. */
    memory = 0;
    snapshots = 0;
    /** Whether the last snapshot did not follow on from the one before. */
    jumped = false;
    /** Simulated seconds, and the time scale. */
    readonly times = new History(2);
    /** As of the last snapshot. */
    readonly live = new Map<number, MirroredEntity>();
    /** With those that have lately gone, in the order that they came. */
    readonly all: MirroredEntity[] = [];

    private readonly decoder: SnapshotDecoder;
    private readonly described = new Map<number, Profile>();
    /** What each profile has taken of the allowance, and how many entities have it. */
    private readonly costs = new Map<Profile, { bytes: number; users: number }>();
    private earliestDeparture = Infinity;
    private previousTick = 0;
    /** Whether the next snapshot is of another world than the last. */
    private unrelated = true;

    constructor(maxBytes: number) {
        this.allowance = new Allowance(maxBytes);
        this.stock = new Stock(this.allowance);
        this.joints = new Joints(this.allowance);
        this.decoder = new SnapshotDecoder(this.allowance);
    }

    /** For a new connection, which describes everything again. The picture stays until its first snapshot. */
    restart(sameWorld: boolean): void {
        this.unrelated ||= !sameWorld;
        this.forgetDescriptions();
        this.stock.dropAll();
        this.joints.restart();
    }

    findBody(target: number | string): MirroredBody | undefined {
        if (typeof target === "number") {
            const entity = this.live.get(target);
            return entity?.kind === "body" ? entity : undefined;
        }
        for (const entity of this.live.values()) if (entity.kind === "body" && entity.name === target) return entity;
        return undefined;
    }

    /** Takes a message that leads up to a snapshot. False if it is none. */
    prepare(type: string, message: Fields, bytes: number): boolean {
        if (type === "shape") this.stock.addShape(message, bytes);
        else if (type === "material") this.stock.addMaterial(message, bytes);
        else if (type === "soft_body") this.describe(readSoftBody(message.object(type), this.stock), 4 * bytes);
        else if (type === "joints") for (const joint of message.objects(type)) this.joints.describe(readJoint(joint));
        else if (type === "bodies") {
            const bodies = message.objects(type);
            for (const body of bodies) this.describe(readBody(body, this.stock), Math.ceil(bytes / bodies.length));
        } else if (type === "projectiles") {
            for (const pellets of message.objects(type)) {
                const first = readProjectile(pellets);
                const count = pellets.whole("count", 1, MAX_PELLETS);
                for (let i = 0; i < count; i++) this.describe({ ...first, id: first.id + i }, 0);
            }
        } else return false;
        return true;
    }

    private describe(profile: Profile, bytes: number): void {
        this.costs.set(profile, { bytes: this.allowance.take(ENTITY_BYTES + bytes), users: 1 });
        if (profile.kind === "body") profile.shape.users++;
        const earlier = this.described.get(profile.id);
        if (earlier) this.release(earlier);
        this.described.set(profile.id, profile);
    }

    private release(profile: Profile): void {
        const cost = this.costs.get(profile);
        if (!cost || --cost.users) return;
        this.costs.delete(profile);
        this.allowance.give(cost.bytes);
        if (profile.kind === "body") this.stock.release(profile.shape);
    }

    private forgetDescriptions(): void {
        for (const profile of this.described.values()) this.release(profile);
        this.described.clear();
    }

    apply(snapshot: Fields, tickRate: number): void {
        const tick = snapshot.whole("tick");
        const full = snapshot.flag("full");
        const { removed, tracks } = this.decoder.decode(snapshot.bytes("data"), full);
        this.snapshots++;
        this.jumped = this.unrelated || snapshot.flag("jumped") || tick < this.tick;
        this.unrelated = false;
        this.previousTick = this.jumped ? tick : this.tick;
        this.tick = tick;
        this.horizon = this.jumped ? tick : Math.max(this.horizon, Math.min(tick - this.memory, this.previousTick));
        if (this.jumped) this.forgetThePast();
        this.takeTime(snapshot, tickRate);

        for (const track of tracks) this.move(track);
        for (const id of removed) this.retireUnheard(this.live.get(id));
        if (full) for (const entity of this.live.values()) this.retireUnheard(entity);
        for (const profile of this.described.values()) this.describeAgain(profile);
        this.forgetDescriptions();

        for (const id of snapshot.ids("dropped_shapes")) this.stock.dropShape(id);
        for (const id of snapshot.ids("dropped_materials")) this.stock.dropMaterial(id);
        this.joints.apply(tick, snapshot.ids("dropped_joints"), this.horizon, this.jumped);
        this.bury(this.jumped ? Number.MAX_VALUE : this.horizon);
    }

    private forgetThePast(): void {
        this.times.restart(this.tick);
        for (const entity of this.live.values()) {
            entity.firstTick = 0;
            entity.history.restart(this.tick);
        }
    }

    private takeTime(snapshot: Fields, tickRate: number): void {
        const row = this.times.add(this.tick, this.previousTick, this.horizon);
        this.times.rows[row] = snapshot.number("time", this.tick / tickRate);
        this.times.rows[row + 1] = snapshot.number("time_scale", 1, 0);
    }

    /** One that was never described is left out: there is nothing to draw it by. */
    private move(track: Track): void {
        const old = this.live.get(track.id);
        const profile = (this.described.size ? this.described.get(track.id) : undefined) ?? old?.profile;
        if (!profile) return;
        if (profile.kind !== track.kind || (profile.kind === "soft_body" && 3 * profile.particles !== track.width))
            throw new ProtocolError(`the server sent a snapshot that contradicts its description of ${track.id}`);
        const fits = old?.kind === track.kind && old.history.width === track.width;
        const entity =
            fits && old.profile === profile ? old : this.admit(profile, fits ? old.history : new History(track.width));
        const row = entity.history.add(this.tick, this.previousTick, this.horizon);
        track.put(entity.history.rows, row);
        if (entity.kind === "body" && isBodyTrack(track)) entity.takeDetails(track);
        if (entity !== old) entity.pose(this);
        entity.heard = this.snapshots;
        entity.settled = false;
    }

    /** For one that has changed without moving. A soft body whose particles have not come too can't be shown. */
    private describeAgain(profile: Profile): void {
        const old = this.live.get(profile.id);
        if (!old || old.profile === profile) return;
        if (old.kind !== profile.kind || (profile.kind === "soft_body" && 3 * profile.particles !== old.history.width))
            return this.retire(old, this.tick);
        const entity = this.admit(profile, old.history);
        if (entity.kind === "body" && old.kind === "body") {
            entity.character = old.character;
            entity.vehicle = old.vehicle && structuredClone(old.vehicle);
        }
        entity.pose(this);
        entity.settled = false;
    }

    private admit(profile: Profile, history: History): MirroredEntity {
        this.allowance.take(VALUE_BYTES * history.width);
        const old = this.live.get(profile.id);
        if (old) this.retire(old, this.tick);
        if (old && old.history !== history) this.coast(old);
        const cost = this.costs.get(profile);
        if (cost) cost.users++;
        const entity = newEntity(profile, history);
        entity.firstTick = this.jumped ? 0 : this.tick;
        this.live.set(entity.id, entity);
        this.all.push(entity);
        return entity;
    }

    private retireUnheard(entity: MirroredEntity | undefined): void {
        if (!entity || entity.heard === this.snapshots) return;
        // Rather than hang in the air after its last snapshot.
        const flying = entity.kind === "projectile" && entity.history.last === this.previousTick;
        this.retire(entity, flying ? this.previousTick : this.tick);
        this.coast(entity);
    }

    /** One that is cut in flight has no last pose to go to, and would stop dead until its pieces are shown. */
    private coast({ history }: MirroredEntity): void {
        if (history.last === this.previousTick) history.coast(this.tick);
    }

    private retire(entity: MirroredEntity, tick: number): void {
        entity.goneTick = tick;
        this.earliestDeparture = Math.min(this.earliestDeparture, tick);
        this.live.delete(entity.id);
    }

    private bury(horizon: number): void {
        if (this.earliestDeparture > horizon) return;
        this.earliestDeparture = Infinity;
        let kept = 0;
        for (const entity of this.all) {
            if (entity.goneTick > horizon) {
                this.all[kept++] = entity;
                this.earliestDeparture = Math.min(this.earliestDeparture, entity.goneTick);
                continue;
            }
            entity.goneTick = -Infinity;
            this.allowance.give(VALUE_BYTES * entity.history.width);
            this.release(entity.profile);
        }
        this.all.length = kept;
    }
}

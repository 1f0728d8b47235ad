// The bodies, soft bodies and projectiles of the mirror. Each is one description of an entity, for the ticks that it holds.
import {
    type BodyTrack,
    CHARACTER_DETAILS,
    POSE_WIDTH,
    type Track,
    VEHICLE_DETAILS,
    WHEEL_DETAILS,
} from "../packed/track.js";
import type { Body, Character, Material, Projectile, SoftBody, Vehicle, Wheel } from "../scene.js";
import type { Json, Quat, Vec3 } from "../wire.js";
import type { BodyProfile, Controller, Profile, ProjectileProfile, SoftProfile } from "./descriptions.js";
import type { History, Moment } from "./history.js";
import { putVertexNormals } from "./normals.js";
import type { StockedShape } from "./shape.js";

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };
export type OwnCharacter = Writable<Character> & { velocity: Vec3; groundNormal: Vec3; groundVelocity: Vec3 };
type OwnWheel = Writable<Wheel> & { position: Vec3; rotation: Quat };
type OwnVehicle = Writable<Omit<Vehicle, "wheels">> & { wheels: OwnWheel[] };

/** Lists that are born with a fraction hold doubles from the start, so the code that fills them sees one kind. */
export function newVec3(): Vec3 {
    return [0.5, 0, 0].fill(0) as Vec3;
}

export function newQuat(): Quat {
    return [0.5, 0, 0, 1].fill(0, 0, 1) as Quat;
}

export function newCharacter(): OwnCharacter {
    return {
        sequence: 0,
        grounded: false,
        ground: 0,
        velocity: newVec3(),
        groundNormal: newVec3(),
        groundVelocity: newVec3(),
    };
}

/** The ticks in which frames show something. */
export class Lifespan {
    firstTick = 0;
    goneTick = Infinity;
}

abstract class Mirrored<Own extends Profile> extends Lifespan {
    readonly id: number;
    moved = true;
    /** Whether the last frame had it. */
    shown = false;
    /** Whether it shows the newest row of its history. */
    settled = false;
    /** The number of the last snapshot that had its track. */
    heard = 0;

    constructor(
        readonly profile: Own,
        readonly history: History,
    ) {
        super();
        this.id = profile.id;
    }

    /** Shows it as it was at a tick. */
    pose(moment: Moment): void {
        const ended = moment.tick >= this.history.last;
        this.moved = !(ended && this.settled);
        this.settled = ended;
        if (!this.moved) return;
        this.history.seek(moment);
        this.blend();
    }

    /** Takes its numbers from where the history stands. */
    protected abstract blend(): void;
}

export class MirroredBody extends Mirrored<BodyProfile> implements Body {
    readonly kind = "body";
    readonly name: string | undefined;
    readonly data: Json | undefined;
    readonly motion: Body["motion"];
    readonly mass: number;
    readonly sensor: boolean;
    readonly layers: number;
    readonly collidesWith: number;
    readonly shape: StockedShape;
    readonly material: Material;
    readonly controller: Controller | undefined;
    readonly position = newVec3();
    readonly rotation = newQuat();
    character: OwnCharacter | undefined;
    vehicle: OwnVehicle | undefined;

    constructor(profile: BodyProfile, history: History) {
        super(profile, history);
        this.name = profile.name;
        this.data = profile.data;
        this.motion = profile.motion;
        this.mass = profile.mass;
        this.sensor = profile.sensor;
        this.layers = profile.layers;
        this.collidesWith = profile.collidesWith;
        this.shape = profile.shape;
        this.material = profile.material;
        this.controller = profile.controller;
    }

    takeDetails({ character, vehicle, wheels, details }: BodyTrack): void {
        if (character) readCharacter(details, (this.character ??= newCharacter()));
        else this.character = undefined;
        if (vehicle) readVehicle(details, character ? CHARACTER_DETAILS : 0, (this.vehicle ??= newVehicle(wheels)));
        else this.vehicle = undefined;
    }

    protected blend(): void {
        this.history.putPoint(0, this.position);
        this.history.putRotation(3, this.rotation);
        const wheels = this.vehicle?.wheels;
        for (let i = 0; wheels && i < wheels.length; i++) {
            this.history.putPoint((i + 1) * POSE_WIDTH, wheels[i].position);
            this.history.putRotation((i + 1) * POSE_WIDTH + 3, wheels[i].rotation);
        }
    }
}

function readCharacter(details: Float64Array, character: OwnCharacter): void {
    character.sequence = details[0] >>> 0;
    character.grounded = details[1] !== 0;
    character.ground = details[2];
    for (let i = 0; i < 3; i++) {
        character.velocity[i] = details[3 + i] / 1000;
        character.groundNormal[i] = details[6 + i] / 1000;
        character.groundVelocity[i] = details[9 + i] / 1000;
    }
}

function newVehicle(count: number): OwnVehicle {
    const wheel = (): OwnWheel => ({
        index: 0,
        position: newVec3(),
        rotation: newQuat(),
        radius: 0,
        ground: 0,
        slip: 0,
        slipAngle: 0,
    });
    return { speed: 0, engineSpeed: 0, gear: 0, steerAngle: 0, wheels: Array.from({ length: count }, wheel) };
}

function readVehicle(details: Float64Array, at: number, vehicle: OwnVehicle): void {
    vehicle.speed = details[at] / 1000;
    vehicle.engineSpeed = details[at + 1] / 4;
    vehicle.gear = details[at + 2];
    vehicle.steerAngle = details[at + 3] / 1000;
    at += VEHICLE_DETAILS;
    for (const wheel of vehicle.wheels) {
        wheel.index = details[at];
        wheel.radius = details[at + 1] / 1000;
        wheel.ground = details[at + 2];
        wheel.slip = details[at + 3] / 100;
        wheel.slipAngle = details[at + 4] / 100;
        at += WHEEL_DETAILS;
    }
}

export class MirroredSoftBody extends Mirrored<SoftProfile> implements SoftBody {
    readonly kind = "soft_body";
    readonly name = this.profile.name;
    readonly data = this.profile.data;
    readonly type = this.profile.type;
    readonly mass = this.profile.mass;
    readonly thickness = this.profile.thickness;
    readonly material = this.profile.material;
    readonly uvs = this.profile.uvs;
    readonly indices = this.profile.indices;
    readonly segments = this.profile.segments;
    readonly caps = this.profile.caps;
    readonly origin = newVec3();
    readonly positions = new Float32Array(this.history.width);
    private shading: Float32Array | undefined;
    private shaded = false;

    get normals(): Float32Array {
        this.shading ??= new Float32Array(this.positions.length);
        if (!this.shaded) putVertexNormals(this.positions, this.indices, this.shading);
        this.shaded = true;
        return this.shading;
    }

    protected blend(): void {
        const { positions, origin, history } = this;
        if (positions.length) history.putPoint(0, origin);
        for (let i = 0; i < positions.length; i += 3)
            for (let k = 0; k < 3; k++) positions[i + k] = history.value(i + k) - origin[k];
        this.shaded = false;
    }
}

export class MirroredProjectile extends Mirrored<ProjectileProfile> implements Projectile {
    readonly kind = "projectile";
    readonly weapon = this.profile.weapon;
    readonly shooter = this.profile.shooter;
    readonly position = newVec3();
    readonly velocity = newVec3();

    protected blend(): void {
        this.history.putPoint(0, this.position);
        this.history.putPoint(3, this.velocity);
    }
}

export type MirroredEntity = MirroredBody | MirroredSoftBody | MirroredProjectile;

export function newEntity(profile: Profile, history: History): MirroredEntity {
    if (profile.kind === "body") return new MirroredBody(profile, history);
    return profile.kind === "soft_body"
        ? new MirroredSoftBody(profile, history)
        : new MirroredProjectile(profile, history);
}

export function isBodyTrack(track: Track): track is BodyTrack {
    return track.kind === "body";
}

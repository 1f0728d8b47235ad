// The weapons at hand: the scene's own and, for an admin, a kit that is added to any room on first use.
import { RefusedError, type WeaponDef } from "@kerf/client";
import { Vector3 } from "three";
import type { Room } from "../room.js";
import type { View } from "../view.js";

/** They are far heavier than real ones, since a crate of a cubic metre weighs 600 kg. */
export const GUNS: Record<string, WeaponDef> = {
    Cannon: { speed: 70, mass: 40, radius: 0.1, gravity_scale: 0.3, lifetime: 5 },
    Rifle: { speed: 250, mass: 0.4, lifetime: 4, ricochet: 0.15, wound: { type: "carve", volume: 2e-3 } },
    Shotgun: { speed: 150, mass: 0.3, lifetime: 2, pellets: 24, spread: 0.05 },
};

export const MISSILES: Record<string, WeaponDef> = {
    Grenade: { speed: 15, mass: 1, radius: 0.08, bounce: 0.25, fuse: 2.5, explosion: { radius: 5, impulse: 4000 } },
    Bomb: { speed: 15, mass: 5, radius: 0.12, explosion: { radius: 10, impulse: 8000, cloud: true } },
};

const KIT = new Map(Object.entries({ ...GUNS, ...MISSILES }));
const KIT_PREFIX = "viewer_";

export class Armoury {
    /** The names of the scene's. */
    own: readonly string[];
    private readonly added = new Map<string, Promise<unknown>>();

    constructor(private readonly room: Room) {
        this.own = room.client.welcome.weapons ?? [];
    }

    /** Asks the room what it has, if this client may. */
    async takeStock(): Promise<void> {
        if (!this.room.isAdmin || this.room.isRecording) return;
        const { weapons = [] } = await this.room.client.request({ type: "inspect" });
        this.own = weapons.filter((name) => !name.startsWith(KIT_PREFIX) && !KIT.has(name));
        for (const name of weapons) this.added.set(name, Promise.resolve());
    }

    kinds(kit: Record<string, WeaponDef>): string[] {
        return [...(this.room.isAdmin ? Object.keys(kit) : []), ...this.own];
    }

    isKit(kind: string): boolean {
        return this.room.isAdmin && KIT.has(kind);
    }

    /** Gives the name for `fire`, once the room has that weapon. */
    async ready(kind: string): Promise<string> {
        const weapon = KIT.get(kind);
        if (!weapon || !this.isKit(kind)) return kind;
        const name = KIT_PREFIX + kind.toLowerCase();
        if (!this.added.has(name)) this.added.set(name, this.room.act({ type: "add_weapon", name, weapon }));
        try {
            await this.added.get(name);
        } catch (error) {
            /* Another viewer may have been first. */
            if (error instanceof RefusedError && error.code === "conflict") return name;
            this.added.delete(name);
            throw error;
        }
        return name;
    }
}

/** Over the user's own body or, with none, in the corner of the view, from where a shot's path can be seen. */
export function muzzle(room: Room, view: View): Vector3 {
    const body = room.ownBody;
    if (body) return new Vector3(0, 0.6, 0).add(new Vector3(...body.position));
    const corner = view.rayThrough(view.size.clone().multiplyScalar(0.95));
    const clear = view.picture.pick(corner)?.distance ?? Infinity;
    return corner.at(Math.min(0.25 * view.orbit.now.distance, 0.6 * clear), new Vector3());
}
